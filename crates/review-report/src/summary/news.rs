//! For each reviewer, a fold with the diff since they last looked.

use std::collections::HashMap;

use review_coverage::{BlockReport, Left, Report};
use review_model::{Commit, Label, Login};

use super::{clip, links};
use crate::markdown::fenced_diff;
use crate::words::count;

/// Of one block's diff, in characters. A paragraph of prose may be a single line.
const LONGEST_DIFF: usize = 6_000;
/// What a fold takes besides its diffs.
const FRAME: usize = 400;

/// What one reviewer has not seen of the blocks that are still to be read.
pub(super) struct News {
    title: String,
    /// Each block's label and diff, in Markdown.
    entries: Vec<String>,
}

/// Someone who has looked at the pull request.
struct Looker<'a> {
    login: &'a Login,
    commit: Option<&'a Commit>,
    /// An approval is of all there was, so a block that it is not on has changed since.
    saw_all: bool,
}

impl News {
    pub(super) fn of(report: &Report) -> Vec<Self> {
        let judging = report.reviewers().iter().filter(|it| {
            !report.last_seen().iter().any(|seen| seen.reviewer.is_same_person(&it.reviewer))
        });
        let judging = judging.map(|it| Looker {
            login: &it.reviewer,
            commit: it.commit.as_ref(),
            saw_all: it.approved,
        });
        let looking = report.last_seen().iter().map(|it| Looker {
            login: &it.reviewer,
            commit: Some(&it.commit),
            saw_all: false,
        });
        let left = report.turn().left.iter().map(|left| (left.label(), left)).collect();
        judging.chain(looking).filter_map(|looker| looker.news(report, &left)).collect()
    }

    /// How many characters all of it would take.
    pub(super) fn size(&self) -> usize {
        FRAME + self.entries.iter().map(|it| size_of_entry(it)).sum::<usize>()
    }

    /// As many blocks as fit in `room`. Nothing if not even the title does.
    pub(super) fn fold(&self, room: usize) -> Option<String> {
        let mut room = room.checked_sub(FRAME)?;
        let fits =
            |entry: &&String| room.checked_sub(size_of_entry(entry)).map(|it| room = it).is_some();
        let mut parts = Vec::from_iter(self.entries.iter().filter(fits).cloned());
        let more = self.entries.len() - parts.len();
        parts.extend((more > 0).then(|| {
            format!(
                "… and {}, which `revpin status --diff --all` shows.",
                count(more, "more block")
            )
        }));
        Some(format!(
            "<details><summary>{}</summary>\n\n{}\n\n</details>",
            self.title,
            parts.join("\n\n")
        ))
    }
}

fn size_of_entry(entry: &str) -> usize {
    entry.chars().count() + "\n\n".len()
}

impl<'a> Looker<'a> {
    fn news(&self, report: &'a Report, left: &HashMap<&Label, &'a Left>) -> Option<News> {
        let entry = |block: &'a BlockReport| {
            let whole = left.get(block.label()).and_then(|left| left.diff());
            let shown = match self.unseen(block, whole)?.filter(|diff| !diff.is_empty()) {
                Some(diff) => shortened(diff),
                None => "There is no diff to show here: read it behind the link.".to_owned(),
            };
            Some(format!("{}\n\n{shown}", links::label(block, report)))
        };
        let entries = Vec::from_iter(report.blocks().iter().filter_map(entry));
        let at = self.commit.and_then(Commit::as_prefix).and(self.commit);
        let title = maud::html! {
            b { "For " (clip(self.login.as_str(), 50)) } ": what has changed since you last looked"
            @if let Some(commit) = at { ", at " code { (commit.short()) } }
            " (" (count(entries.len(), "block")) ")"
        };
        (!entries.is_empty()).then(|| News { title: title.into_string(), entries })
    }

    /// Nothing if they have nothing new to read there. Otherwise the diff, if there is one.
    fn unseen(&self, block: &'a BlockReport, whole: Option<&'a str>) -> Option<Option<&'a str>> {
        let is_theirs = |login: &Login| login.is_same_person(self.login);
        let theirs = Vec::from_iter(block.verdicts().iter().filter(|it| is_theirs(&it.reviewer)));
        if let Some(seen) = block.seen().iter().find(|seen| is_theirs(&seen.reviewer)) {
            return seen.edited.then_some(seen.since.as_deref());
        }
        let has_read = theirs.iter().any(|verdict| verdict.standing.stands());
        let diff = theirs.last().map(|last| last.since.as_deref().or(whole));
        diff.or(self.saw_all.then_some(whole)).filter(|_| block.is_uncovered() && !has_read)
    }
}

fn shortened(diff: &str) -> String {
    let shown = clip(diff.trim_end_matches('\n'), LONGEST_DIFF);
    let is_cut = shown != diff.trim_end_matches('\n');
    let note =
        if is_cut { "\n\n**This diff is cut short**: read the rest behind the link." } else { "" };
    fenced_diff(&shown) + note
}
