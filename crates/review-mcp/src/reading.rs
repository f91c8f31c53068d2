//! The tools that show a review.

use review_agent::Prompt;
use review_flow::{RenderedFiles, Scope, Settings, Source, StatusJob, Text, Warnings};
use review_model::Change;
use review_report::lists::{self, Items, List};
use review_report::words;
use review_respond::{Listed, ThreadsJob};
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
        let [old, new] = versions.map(|text| text.as_ref().map(whole).unwrap_or_default());
        let diff = TextDiff::from_lines(&old, &new).unified_diff().to_string();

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
            json!({ "id": spot.id, "place": place, "block": spot.block, "author": first.author, "says": quoted(&first.summary), "replies": comments.len() - 1, "answered": answered })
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
        let brief = String::from_iter(
            job.briefs(&self.server.workspace, warnings).await?.iter().map(Prompt::as_str),
        );
        let (page, next) = of_text(&brief, cursor);
        let text = Prompt::refence(&brief[..brief.floor_char_boundary(cursor)], page);
        Ok(json!({ "id": id, "head": pull.head_commit, "text": text, "next": next }))
    }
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

fn whole(text: &Text) -> String {
    let gap = if text.code().is_empty() || text.code().ends_with('\n') { "" } else { "\n" };
    format!("{}{gap}{}", text.code(), text.prose_lines())
}
