//! A review that stays open before someone: what they are shown, and whether it has moved on.

use review_model::{Changeset, Commit, Hash, Label, Login};
use serde::{Deserialize, Serialize};

use crate::{Dossier, FlowError, Offline, OnForge, Source, Workspace, to_commit};

/// A change as it was shown. A commit alone does not say that: against another base it is another change.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct View {
    pub(crate) commit: Commit,
    changes: Hash,
}

impl View {
    /// Nothing for files on disk, which no verdict can be pinned to.
    pub(crate) fn of(changeset: &Changeset) -> Option<Self> {
        let pinned = changeset.changes().iter().map(|change| {
            let pins = [change.base(), change.head()].map(|place| place?.pin.as_ref());
            format!("{} {} {pins:?}\n", change.kind(), change.label())
        });
        let changes = Hash::of(pinned.collect::<String>());
        Some(Self { commit: changeset.head().commit()?.clone(), changes })
    }
}

impl Dossier {
    /// The change that it shows, unless its head is no commit.
    pub fn view(&self) -> Option<View> {
        View::of(&self.changeset)
    }

    /// The blocks on which `login` could help: by reading, by answering as the author, or by
    /// looking at the answer to a remark of their own.
    pub fn left_for(&self, login: &Login) -> Vec<&Label> {
        let (report, turn) = (&self.report, self.report.turn());
        let is_author = report.author().is_some_and(|author| author.is_same_person(login));
        let is_confirming = turn.confirming.iter().any(|it| it.is_same_person(login));
        let waits = |raiser: &Login| is_author || (is_confirming && raiser.is_same_person(login));
        let unread = turn.left.iter().filter(|left| left.is_open_to(login)).map(|it| it.label());
        let comments = report.records().comments().iter();
        let comments = comments.filter(|it| !it.status().is_final() && waits(it.reviewer()));
        let threads = report.threads().iter().filter(|it| it.holds && waits(&it.author));
        let held = report.change_requests().iter().filter(|it| waits(&it.reviewer));
        (unread.chain(comments.map(|it| it.label())))
            .chain(threads.map(|it| &it.label))
            .chain(held.filter_map(|it| it.label.as_ref()))
            .collect()
    }
}

impl Source {
    /// Who is reading, if they can post: the token's owner, or whoever joined a saved conversation.
    pub async fn viewer(&self) -> Option<Login> {
        match self {
            Self::Offline(offline) => offline.conversation.pen.as_ref().map(|it| it.login.clone()),
            Self::GitHub(on_forge) => on_forge.forge().viewer().await,
        }
    }

    /// A value that is cheap to get, and that differs after a push or a comment.
    pub async fn pulse(&self, workspace: &Workspace) -> Result<Hash, FlowError> {
        Ok(Hash::of(match self {
            Self::Offline(Offline { conversation, base, head, .. }) => {
                let (base, head) = (workspace.version(base)?, workspace.version(head)?);
                let commits = [base, head].map(|version| version.commit_id().map(to_commit));
                format!("{commits:?} {}", conversation.digest())
            }
            Self::GitHub(on_forge) => format!("{:?}", on_forge.find(workspace).await?),
        }))
    }

    /// The same pull request with the head that `view` had.
    #[must_use]
    pub fn as_in(self, view: &View) -> Self {
        let head = view.commit.to_string();
        match self {
            Self::Offline(offline) => Self::Offline(Offline { head, ..offline }),
            Self::GitHub(on_forge) => {
                Self::GitHub(Box::new(OnForge { head: Some(head), ..*on_forge }))
            }
        }
    }
}
