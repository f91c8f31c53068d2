//! The tools that show a review.

use review_agent::Prompt;
use review_flow::{RenderedFiles, Scope, Settings, Source, StatusJob, Text, Warnings};
use review_model::Change;
use review_report::lists::{self, Items, List};
use review_report::words;
use review_respond::{Listed, ThreadsJob, TriageJob};
use serde_json::{Value, json};
use similar::TextDiff;

use crate::catalogue::{OfBlock, OfChange, OfPull, OfThread};
use crate::error::ToolError;
use crate::page::{marked, of_text, quoted, with_items};
use crate::session::Session;

impl Session<'_> {
    pub(crate) async fn status(
        &mut self,
        OfPull { pr, cursor }: OfPull,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let settings = Settings {
            scope: Scope::default(),
            config: None,
            rendered: RenderedFiles::default(),
            now: (self.server.now)(),
        };
        let job = StatusJob { source: Source::GitHub(Box::new(self.source(pr)?)), settings };
        let report = job.run(&self.server.workspace, warnings).await?;
        let answer = json!({
            "pr": report.pull().number(),
            "covered": report.is_covered(),
            "override": report.overridden(),
            "why": words::why(&report),
            "progress": words::progress(&report),
            "waitingFor": words::waiting_for(&report),
        });
        Ok(with_items(answer, lists::of(&report).iter().flat_map(left_to_do).collect(), cursor))
    }

    pub(crate) async fn changes(
        &mut self,
        OfChange { pr, base, cursor }: OfChange,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let (code, number, head) = self.code(pr, base.as_deref(), warnings).await?;
        self.show(number, &head);
        let item = |change: &Change| {
            let place = change.place();
            json!({ "label": change.label(), "change": words::change(change), "file": place.map(|it| &it.file), "lines": place.and_then(|it| it.lines) })
        };
        Ok(with_items(
            json!({ "pr": number, "head": head }),
            code.changeset()?.changes().iter().map(item).collect(),
            cursor,
        ))
    }

    pub(crate) async fn block(
        &mut self,
        OfBlock { label, pr, base, cursor }: OfBlock,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let (code, number, head) = self.code(pr, base.as_deref(), warnings).await?;
        self.show(number, &head);
        let versions = code.texts_of(&label)?.ok_or(ToolError::NoBlock(label.clone()))?;
        let has_text = versions.iter().any(Option::is_some);
        let [old, new] = versions.map(|text| text.as_ref().map(numbered).unwrap_or_default());
        let diff = diff(&old, &new);
        let row =
            |(number, line): &Line| number.map_or(line.clone(), |it| format!("[L{it}] {line}"));
        let new = String::from_iter(new.iter().map(row));

        // The text comes first, and the diff follows it on the same run of pages.
        let both = format!("{new}{diff}");
        let (page, next) = of_text(&both, cursor);
        let (text, diff) = page
            .split_at(new.len().saturating_sub(both.floor_char_boundary(cursor)).min(page.len()));
        let [text, diff] = [text, diff].map(|part| (!part.is_empty()).then(|| marked(part)));
        Ok(
            json!({ "label": label, "head": head, "hasText": has_text, "text": text, "diff": diff, "next": next }),
        )
    }

    pub(crate) async fn threads(
        &mut self,
        OfPull { pr, cursor }: OfPull,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let job = ThreadsJob { source: self.source(pr)?, all: false, budget: Some(usize::MAX) };
        let listing = job.run(&self.server.workspace, warnings).await?;
        self.show(Some(listing.pr.number), &listing.head);
        let item = |Listed { spot, comments, answered, .. }: &Listed| {
            let (first, place) = (&comments[0], spot.to_string());
            let last = comments[1..]
                .last()
                .map(|it| json!({ "author": it.author, "says": quoted(&it.summary) }));
            json!({ "id": spot.id, "place": place, "lastReply": last, "block": spot.block, "author": first.author, "says": quoted(&first.summary), "replies": comments.len() - 1, "answered": answered })
        };
        let answer = json!({ "pr": listing.pr.number, "head": listing.head, "degraded": listing.summary.degraded });
        Ok(with_items(answer, listing.threads.iter().map(item).collect(), cursor))
    }

    pub(crate) async fn thread(
        &mut self,
        OfThread { id, pr, cursor }: OfThread,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let (source, pull) = self.find(pr).await?;
        self.show(Some(pull.id.number()), &pull.head_commit);
        let job = self.triage_job(source, vec![id.clone()], Default::default());
        let briefs = job.short_briefs(&self.server.workspace, warnings).await?;
        let mut answer = page_of(&String::from_iter(briefs.iter().map(Prompt::as_str)), cursor);
        (answer["id"], answer["head"]) = (id.into(), json!(pull.head_commit));
        if cursor == 0 && !std::mem::replace(&mut self.knows_the_rules, true) {
            answer["howToJudge"] = TriageJob::rules().into();
        }
        Ok(answer)
    }

    pub(crate) async fn background(
        &mut self,
        OfChange { pr, base, cursor }: OfChange,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let (code, number, _) = self.code(pr, base.as_deref(), warnings).await?;
        let goal = match number {
            Some(_) => {
                self.find(number).await.map(|(_, it)| format!("{}\n\n{}", it.title, it.body))?
            }
            None => String::new(),
        };
        // A client that starts over reads this first, and has forgotten how to judge.
        self.knows_the_rules &= cursor > 0;
        Ok(page_of(TriageJob::background(&code, &goal)?.as_str(), cursor))
    }
}

fn page_of(prompt: &str, cursor: usize) -> Value {
    let (page, next) = of_text(prompt, cursor);
    json!({ "text": Prompt::refence(&prompt[..prompt.floor_char_boundary(cursor)], page), "next": next })
}

fn left_to_do(List { title, holds, items }: &List<'_>) -> Vec<Value> {
    match items {
        Items::Blocks(blocks) => {
            blocks.iter().map(|it| json!({ "list": title, "holds": holds, "label": it.label(), "about": lists::about_block(it) })).collect()
        }
        Items::Others(others) => {
            let about = |it: &lists::Item<'_>| quoted(&format!("{}\n{}", it.line, it.detail.as_deref().unwrap_or_default()));
            others.iter().map(|it| json!({ "list": title, "holds": holds, "about": about(it), "url": it.url })).collect()
        }
    }
}

/// A line with its ending, and its number in its file if that is known.
type Line = (Option<u32>, String);

fn numbered(text: &Text) -> Vec<Line> {
    let (prose, numbers) = (text.prose_lines(), text.line_numbers());
    let unnumbered = if prose.is_empty() { 0 } else { text.code().lines().count() };
    let number =
        |index: usize| numbers.get(index.checked_sub(unnumbered)?).copied().filter(|&it| it > 0);
    let lines = text.code().lines().chain(prose.lines()).enumerate();
    lines.map(|(index, line)| (number(index), format!("{line}\n"))).collect()
}

/// A unified diff whose headers count the lines of the file, and not of the block.
fn diff(old: &[Line], new: &[Line]) -> String {
    let [before, after] =
        [old, new].map(|lines| Vec::from_iter(lines.iter().map(|(_, line)| &**line)));
    let range = |lines: &[Line], range: std::ops::Range<usize>| {
        let first =
            lines.get(range.clone()).and_then(|own| own.iter().find_map(|(number, _)| *number));
        format!(
            "{},{}",
            first.map_or(range.start + usize::from(!range.is_empty()), |it| it as usize),
            range.len()
        )
    };
    let (compared, mut text) = (TextDiff::from_slices(&before, &after), String::new());
    for hunk in compared.grouped_ops(3) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let in_old = range(old, first.old_range().start..last.old_range().end);
        let in_new = range(new, first.new_range().start..last.new_range().end);
        text += &format!("@@ -{in_old} +{in_new} @@\n");
        let changes = hunk.iter().flat_map(|step| compared.iter_changes(step));
        text.extend(changes.map(|change| format!("{}{}", change.tag(), change.value())));
    }
    text
}
