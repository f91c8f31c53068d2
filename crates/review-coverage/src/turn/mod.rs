//! Whose turn it is.

mod asking;
mod fewest;
mod nobody;

use std::collections::{BTreeMap, BTreeSet};

use asking::{Asking, Task};
use review_model::{Label, Login, ReviewComment, Status};
use serde::{Deserialize, Serialize};

use crate::holds::Holds;
use crate::people::Rights;
use crate::{BlockReport, BlockState, LastSeen, Past, lines_in};

/// With more files left to read than this, their lines are not counted: each would be read again.
const MOST_FILES_MEASURED: usize = 100;

/// Who can move the pull request on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Turn {
    /// Whether the author has something to answer or to change.
    pub author: bool,
    /// Those who have something to read, or an answer to confirm.
    pub reviewers: BTreeSet<Login>,
    /// Whether something waits for anyone who counts.
    pub any_reviewer: bool,
    /// Where nobody can: why, and what would help.
    pub nobody: BTreeSet<String>,
    /// The fewest people who could cover what is unread, each with their share. The last may be anyone's.
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub readers: Vec<Share>,
    /// Those whose remarks or requests for changes have had an answer.
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub confirming: BTreeSet<Login>,
    /// Each unread block, with all who could read it.
    #[serde(skip)]
    pub left: Vec<Left>,
}

/// What is left for one person to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Share {
    /// Who. Null for anyone who counts.
    pub login: Option<Login>,
    /// For anyone's share: one of the other readers who could take it too, so that nobody more is needed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggested: Option<Login>,
    /// The blocks.
    pub blocks: Vec<Label>,
    /// How many lines were added and removed there since that person last looked, if that is known.
    pub lines: Option<usize>,
}

/// An unread block, and who could read it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Left {
    label: Label,
    candidates: Vec<Login>,
    /// Where anyone who counts would help: those who would not.
    anyone_but: Option<Vec<Login>>,
    lines: Option<usize>,
    /// The lines that have changed since each of these people last looked.
    lines_since: Vec<(Login, usize)>,
    #[serde(skip)]
    diff: Option<String>,
}

impl Share {
    /// What `login`, or anyone, has to read of `blocks`.
    pub fn of(login: Option<&Login>, blocks: &[&Left]) -> Self {
        let lines = blocks.iter().map(|left| {
            let own = left
                .lines_since
                .iter()
                .find(|(who, _)| login.is_some_and(|it| it.is_same_person(who)));
            own.map(|(_, lines)| *lines).or(left.lines)
        });
        let labels = blocks.iter().map(|left| left.label.clone());
        Self {
            login: login.cloned(),
            suggested: None,
            blocks: labels.collect(),
            lines: lines.sum(),
        }
    }
}

impl Left {
    fn new(task: &Task<'_>, past: Option<&dyn Past>, rights: Rights<'_>) -> Self {
        let block = task.block;
        let judged = block.verdicts().iter().map(|verdict| (&verdict.reviewer, &verdict.since));
        let seen = block.seen().iter().map(|seen| (&seen.reviewer, &seen.since));
        let lines_since: Vec<_> = (seen.chain(judged))
            .filter_map(|(who, since)| Some((who.clone(), lines_in(since.as_ref()?))))
            .collect();
        let author = rights.people.author().filter(|author| rights.is_barred_author(author));
        let is_open = task.is_for_anyone || !block.wants.name_people();
        let past = past.filter(|_| !block.is_reverted());
        let diff = past.and_then(|past| past.whole_diff(block.change(), None));
        Self {
            label: block.label().clone(),
            candidates: [&task.picked[..], &task.candidates].concat(),
            anyone_but: is_open.then(|| task.done.iter().copied().chain(author).cloned().collect()),
            lines: match block.is_reverted() {
                true => lines_since.last().map(|(_, lines)| *lines),
                false => diff.as_deref().map(lines_in),
            },
            diff,
            lines_since,
        }
    }

    /// The block.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Its whole change, as the hunks of a unified diff, if that was worked out.
    pub fn diff(&self) -> Option<&str> {
        self.diff.as_deref()
    }

    fn leave_out(&mut self, login: &Login) {
        self.candidates.retain(|candidate| !candidate.is_same_person(login));
        self.anyone_but.iter_mut().for_each(|people| people.push(login.clone()));
    }

    /// Whether it waits for `login`: as an owner, a member of a required role or an earlier reader.
    pub fn names(&self, login: &Login) -> bool {
        self.candidates.iter().any(|candidate| candidate.is_same_person(login))
    }

    /// Whether a verdict by `login` would help, provided that they count.
    pub fn is_open_to(&self, login: &Login) -> bool {
        let would_not = |people: &Vec<Login>| people.iter().any(|it| it.is_same_person(login));
        self.names(login) || self.anyone_but.as_ref().is_some_and(|people| !would_not(people))
    }
}

impl Turn {
    pub(crate) fn of(
        rights: Rights<'_>,
        past: Option<&dyn Past>,
        blocks: &[BlockReport],
        last_seen: &[LastSeen],
        holds: &Holds,
        holding: &[&ReviewComment],
    ) -> Self {
        let with_news: Vec<&Login> =
            last_seen.iter().filter(|seen| seen.has_news()).map(|seen| &seen.reviewer).collect();
        let mut turn = Self::to_answer(rights, &with_news, holds, holding);
        turn.author |= blocks.iter().any(|block| block.state() == BlockState::ChangesRequested);

        let asking = Asking::of(blocks, &with_news, &turn.confirming, rights);
        let tasks = &asking.tasks;
        let files = tasks.iter().filter_map(|task| Some(&task.block.change().place()?.file));
        let past = past.filter(|_| BTreeSet::from_iter(files).len() <= MOST_FILES_MEASURED);
        turn.left = tasks.iter().map(|task| Left::new(task, past, rights)).collect();
        for seen in last_seen.iter().filter(|seen| seen.awaits_answer()) {
            turn.left.iter_mut().for_each(|left| left.leave_out(&seen.reviewer));
        }
        turn.readers = shares(&asking, &turn.left);
        turn.any_reviewer = tasks.iter().any(|task| task.is_for_anyone);
        let named = turn.readers.iter().filter_map(|share| share.login.as_ref());
        let named = BTreeMap::from_iter(named.chain(&turn.confirming).map(|it| (it.folded(), it)));
        Self { reviewers: named.into_values().cloned().collect(), nobody: asking.nobody, ..turn }
    }

    /// What follows from the remarks and the requests for changes.
    fn to_answer(
        rights: Rights<'_>,
        with_news: &[&Login],
        holds: &Holds,
        holding: &[&ReviewComment],
    ) -> Self {
        // A push is the answer to Request changes.
        let requests = holds.requests.iter().map(|request| {
            let has_news = with_news.iter().any(|who| who.is_same_person(&request.reviewer));
            (&request.reviewer, request.label.is_none() && has_news)
        });
        let comments = holding
            .iter()
            .map(|comment| (comment.reviewer(), comment.status() == Status::Addressed));
        let threads = holds
            .threads
            .iter()
            .filter(|thread| thread.holds)
            .map(|thread| (&thread.author, thread.answered));
        let mut turn = Self::default();
        for (raiser, is_answered) in requests.chain(comments).chain(threads) {
            if !is_answered || rights.people.is_author(raiser) {
                turn.author = true;
            } else if !turn.confirming.iter().any(|known| known.is_same_person(raiser)) {
                turn.confirming.insert(raiser.clone());
            }
        }
        turn
    }
}

fn shares(asking: &Asking<'_>, left: &[Left]) -> Vec<Share> {
    let (mut named, mut anyones) = (BTreeMap::new(), Vec::new());
    for (task, left) in asking.tasks.iter().zip(left) {
        for reader in &task.picked {
            named.entry(reader.folded()).or_insert((reader, Vec::new())).1.push(left);
        }
        anyones.extend(task.is_for_anyone.then_some(left));
    }
    let named = named.values().map(|(reader, blocks)| Share::of(Some(reader), blocks));
    let anyones = (!anyones.is_empty())
        .then(|| Share { suggested: asking.stand_in().cloned(), ..Share::of(None, &anyones) });
    named.chain(anyones).collect()
}
