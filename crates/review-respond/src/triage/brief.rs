//! What the judge of one thread is told: facts, and never our own opinion.
//!
//! What all threads share comes first, so that a vendor's cache of prompts can serve it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use review_agent::Prompt;
use review_flow::Code;
use review_git::{FileDiff, Logged, Mention};
use review_lanes::{Rejection, rules_for};
use review_model::{Comment, Thread};
use review_triage::{Gate, Severity, cut};

use super::excerpt::{Files, around};
use super::names::{Names, block_of};
use super::{Case, Facts};
use crate::RespondError;
use crate::fixes::{History, is_ours};
use crate::listing::author_of;
use crate::topic::Topic;

const TASK: &str = "You are judging one remark from the review of a pull request. You have no stake in the outcome. \
    Change no file, and run no test or build. If you can read the files of the pull request's head, look at whatever you need.";
const RULES: &str = include_str!("../../prompts/triage.md");
const LINES_AROUND: usize = 50;
/// Of the other changed lines in a thread's file.
const NEAREST_EDITS: usize = 20;
const COMMITS: usize = 8;
/// In characters. A judge that can read files finds the rest there.
const LONGEST_PART: usize = 8_000;
const LONGEST_RULES: usize = 3_000;
const ROOM_FOR_BLOCK: usize = 6_000;
const ROOM_FOR_OTHER_EDITS: usize = 1_500;
pub(crate) const LEFT_OUT: &str = "\n(The rest is left out here.)";

/// How much of a brief is wanted.
#[derive(Clone, Copy)]
pub(super) enum Extent<'a> {
    /// All, with what the user wants the judge to know.
    Whole(&'a str),
    /// Only what is particular to the thread.
    Own,
}

/// The rules of judgement, with the bars as the gate has them.
pub(super) fn rules() -> String {
    let bar = |severity| {
        let (confidence, lines) = Gate::default().bar(severity);
        format!(
            "- {severity}: confidence {confidence:.2}, and {lines} cited {}",
            if lines == 1 { "line" } else { "lines" }
        )
    };
    RULES.replace(
        "BARS",
        &[Severity::P0, Severity::P1, Severity::P2, Severity::P3].map(bar).join("\n"),
    )
}

/// Adds what the change is for, and the rules that hold for `files`.
pub(crate) fn with_background<'a>(
    prompt: Prompt,
    code: &Code,
    goal: &str,
    files: impl IntoIterator<Item = &'a str>,
) -> Result<Prompt, RespondError> {
    let all = rules_for(code, files)?;
    let rules = all
        .iter()
        .map(|(path, text)| format!("--- {path}\n{}\n", cut(text.trim(), LONGEST_RULES, LEFT_OUT)));
    Ok(prompt
        .with_fenced("The goal of the change", goal)
        .with_fenced("The repository's rules", &rules.collect::<String>()))
}

/// The prompt for each of `facts`. The tree is searched once for all of them.
pub(super) fn briefs(
    case: &Case<'_>,
    facts: &[&Facts<'_>],
    extent: Extent<'_>,
) -> Result<Vec<Prompt>, RespondError> {
    let names = Vec::from_iter(facts.iter().map(|facts| Names::of(facts.topic, case.code)));
    let mentions = case.code.tree().mentions(&names.iter().flat_map(Names::all).collect())?;
    let mut briefing =
        Briefing { case, mentions, history: case.history()?, files: Files::of(case.code) };
    let brief = |(facts, names): (&&Facts<'_>, _)| {
        let start = match extent {
            Extent::Own => Prompt::new(""),
            Extent::Whole(context) => {
                let start = Prompt::new(&format!("{TASK}\n\n{}", rules()))
                    .with("From the person who asks", context);
                with_background(
                    start,
                    case.code,
                    &case.goal,
                    facts.topic.thread().map(|it| &*it.path),
                )?
            }
        };
        briefing.brief(start, facts, names)
    };
    facts.iter().zip(&names).map(brief).collect()
}

struct Briefing<'a> {
    case: &'a Case<'a>,
    mentions: BTreeMap<String, Vec<Mention>>,
    history: History,
    files: Files<'a>,
}

impl Briefing<'_> {
    fn brief(
        &mut self,
        prompt: Prompt,
        facts: &Facts<'_>,
        names: &Names,
    ) -> Result<Prompt, RespondError> {
        let (case, topic) = (self.case, facts.topic);
        self.files.start_prompt();
        let trusted = topic.comments().filter(|it| !case.distrusted.contains(it.author()));
        let prompt = prompt.with_fenced("The remark, and any replies", &transcript(trusted));
        let (prompt, paths) = match topic.thread() {
            Some(thread) => (self.with_code(prompt, thread)?, vec![thread.path.clone()]),
            None => (prompt, self.changed_files(topic)?),
        };
        let definitions = names.definitions(&self.mentions, case.code, &mut self.files)?;
        let room = &mut if topic.thread().is_some() { ROOM_FOR_OTHER_EDITS } else { LONGEST_PART };
        let mut edits = String::new();
        for path in &paths {
            let mut changed = Vec::from_iter(self.files.changed(path)?);
            if let Some(own) = topic.thread().and_then(|thread| case.code.line_of(thread)) {
                changed.retain(|line| !self.files.has_shown(path, *line));
                changed.sort_by_key(|line| line.abs_diff(own));
                changed.truncate(NEAREST_EDITS);
            }
            let changed = changed.into_iter();
            edits += &self.files.show(path, changed.flat_map(|line| around([line; 2], 2)), room)?;
        }
        let addressed = facts.addressed.as_ref().map(|it| {
            format!("{} says that commit {} fixes a like remark.", it.url, it.commit.short())
        });
        Ok(prompt
            .with_fenced("The definitions of the names in it", &definitions)
            .with_fenced(
                if topic.thread().is_some() {
                    "What else the change does to this file"
                } else {
                    "The change"
                },
                &edits,
            )
            .with_fenced("Callers, and other uses", &names.uses(&self.mentions, &mut self.files)?)
            .with_fenced(
                "The file's latest commits before the remark",
                &self.earlier_commits(topic)?,
            )
            .with_fenced("The commits since the remark", &commits_since(&self.history, topic))
            .with_fenced(
                "Remarks on this file that earlier rounds found to be wrong",
                &rejected(case, facts),
            )
            .with("Another thread", &addressed.unwrap_or_default()))
    }

    /// Its whole block if that is short, and otherwise the lines near it.
    fn with_code(&mut self, prompt: Prompt, thread: &Thread) -> Result<Prompt, RespondError> {
        const LONGEST_BLOCK: u32 = 90;
        let (code, anchor) = (self.case.code, &thread.anchor);
        let last = code.line_of(thread).or(anchor.original_line).unwrap_or(1);
        let own = [last.saturating_sub(anchor.lines_before.min(LONGEST_BLOCK)), last];
        let wanted = match block_of(thread, code).filter(|(_, it)| it[1] - it[0] <= LONGEST_BLOCK) {
            Some((_, block)) => around(block, 0).chain(around(own, 8)),
            None => around(own, 30).chain(around(own, 0)),
        };
        // The lines above must not use up the room of the remark's own.
        let mut wanted = Vec::from_iter(wanted);
        let lines = self.files.lines(&thread.path)?;
        let above = (1..own[0]).rev().scan(0, |sum, number| {
            *sum += lines.get(number as usize - 1).map_or(0, |line| line.len() + 10);
            (*sum <= ROOM_FOR_BLOCK / 2).then_some(number)
        });
        let first = above.last().unwrap_or(own[0]);
        wanted.retain(|number| *number >= first);
        let shown = self.files.show(&thread.path, wanted, &mut { ROOM_FOR_BLOCK })?;

        let now = self.files.lines(&thread.path)?;
        let now = HashSet::<&str>::from_iter(now.iter().map(|line| line.trim()));
        let rows = anchor.hunk.lines().rev().take(12 + anchor.lines_before as usize);
        let rows = rows
            .filter(|row| !row.starts_with("@@"))
            .map(|row| row.strip_prefix(['+', '-', ' ']).unwrap_or(row));
        let mut then = Vec::from_iter(
            rows.filter(|row| !now.contains(row.trim()) && !shown.contains(&format!("-{row}\n"))),
        );
        then.reverse();
        Ok(prompt
            .with_fenced("Where it was made", &place(thread, code.line_of(thread)))
            .with_fenced(
                "Lines that its author saw there, and that the head no longer has",
                &shortened(&then.join("\n")),
            )
            .with_fenced(
                "The code there in the head",
                if shown.is_empty() { "(The head has no such lines.)" } else { &shown },
            ))
    }

    /// Their messages may say why the code is as it is.
    fn earlier_commits(&self, topic: &Topic) -> Result<String, RespondError> {
        let Some(thread) = topic.thread() else { return Ok(String::new()) };
        let code = self.case.code;
        let all = code.repository()?.log(None, code.span()?[1], Some(&thread.path), COMMITS)?;
        let earlier = all.iter().filter(|it| !self.history.came_after(it, topic)).take(3);
        Ok(earlier.map(commit_line).collect())
    }

    /// Those that `topic` names come first.
    fn changed_files(&self, topic: &Topic) -> Result<Vec<String>, RespondError> {
        const MOST: usize = 40;
        let [base, head] = self.case.code.span()?;
        let changed = self.case.code.repository()?.diff(Some(base), head, &[], 0)?;
        let mut paths = Vec::from_iter(changed.into_iter().map(|file| file.path));
        paths.sort_by_key(|path| !topic.first().body().contains(path));
        paths.truncate(MOST);
        Ok(paths)
    }
}

fn place(Thread { path, anchor, .. }: &Thread, line: Option<u32>) -> String {
    match (anchor.original_line, line) {
        (None, None) => format!("{path}, as a whole"),
        (Some(then), _) if anchor.is_on_base => {
            format!("{path}, line {then} of the base, which the change removes")
        }
        (Some(then), _) if anchor.is_outdated => {
            format!("{path}, line {then} of an earlier commit; those lines were edited since")
        }
        (then, now) => format!("{path}:{}", now.or(then).unwrap_or_default()),
    }
}

/// Those that could have fixed `topic`.
pub(crate) fn commits_since(history: &History, topic: &Topic) -> String {
    let commits = history.commits().iter();
    let own =
        commits.filter(|it| topic.thread().is_none_or(|thread| it.paths.contains(&thread.path)));
    own.take(COMMITS).filter(|it| history.came_after(it, topic)).map(commit_line).collect()
}

/// The message of one of our own fixes may quote another remark, and each is to be weighed alone.
fn commit_line(commit: &Logged) -> String {
    let message =
        if is_ours(commit) { "(an earlier fix by revpin)" } else { commit.message.trim() };
    format!("{} {}\n", commit.id.short(), cut(message, 200, "…"))
}

pub(crate) fn transcript<'a>(comments: impl Iterator<Item = &'a Comment>) -> String {
    comments.map(|it| format!("{} wrote:\n{}\n\n", author_of(it), it.body().trim())).collect()
}

/// The lines near `line`, or else the first ones, each with its number.
pub(crate) fn lines_around(file: &[u8], line: Option<u32>) -> String {
    const LONGEST_LINE: usize = 2_000;
    let text = String::from_utf8_lossy(file);
    let skipped = (line.unwrap_or(0) as usize).saturating_sub(LINES_AROUND + 1);
    let near = text.lines().zip(1..).skip(skipped).take(2 * LINES_AROUND + 1);
    near.map(|(row, number): (_, u32)| format!("[L{number}] {}\n", cut(row, LONGEST_LINE, "…")))
        .collect()
}

pub(crate) fn diff_text(files: &[FileDiff]) -> String {
    files.iter().map(|file| format!("--- {}\n{}", file.path, file.hunks)).collect()
}

/// A thread's own rejection is left out: it would be our opinion of it.
fn rejected(case: &Case<'_>, facts: &Facts<'_>) -> String {
    let (path, topic) = (facts.topic.thread().map(|thread| &thread.path), facts.topic);
    let is_own =
        |it: &Rejection| it.comment_id == topic.id() || it.comment_id == topic.first().id().get();
    let earlier = case.rejections.iter().filter(|it| Some(&it.path) == path && !is_own(it));
    let entries: BTreeSet<String> = earlier
        .map(|it| format!("{}\nIt was rejected because: {}\n\n", it.body, it.evidence))
        .collect();
    shortened(&String::from_iter(entries))
}

fn shortened(text: &str) -> String {
    cut(text, LONGEST_PART, LEFT_OUT)
}
