//! What happened to a pull request and its comments.

use std::collections::HashMap;

use review_model::{CommentId, Commit, Edit, Login, PullRequest, Timestamp};
use serde::Deserialize;
use serde_json::json;

use super::{Partly, about};
use crate::wire::{Author, Id, Oid};
use crate::{Client, GitHubError, Push};

const EDITORS: (&str, &str) = (include_str!("editors.graphql"), "/repository/pullRequest/comments");
const EVENTS: (&str, &str) =
    (include_str!("events.graphql"), "/repository/pullRequest/timelineItems");

/// The events that change what an earlier verdict was on.
#[derive(Clone, Debug, Default)]
pub struct Events {
    /// Oldest first.
    pub force_pushes: Vec<Push>,
    /// The times at which the pull request got another base branch.
    pub retargetings: Vec<Timestamp>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    #[serde(rename = "__typename")]
    kind: String,
    created_at: Option<Timestamp>,
    before_commit: Option<Oid>,
    after_commit: Option<Oid>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Edited {
    full_database_id: Option<Id>,
    author: Option<Author>,
    last_edited_at: Option<String>,
    editor: Option<Author>,
    user_content_edits: Option<Edits>,
}

#[derive(Deserialize)]
struct Edits {
    nodes: Option<Vec<Option<OneEdit>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OneEdit {
    edited_at: Option<Timestamp>,
    /// The whole text of that version. The oldest version is the one that was posted.
    diff: Option<String>,
    editor: Option<Author>,
}

impl Edited {
    fn id(&self) -> Option<CommentId> {
        self.full_database_id.as_ref()?.0
    }

    /// A comment's time of update also moves when it is only hidden.
    fn edit(self) -> Option<Edit> {
        let author = Author::login(self.author);
        let versions: Vec<OneEdit> = self
            .user_content_edits
            .and_then(|edits| edits.nodes)
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        let first = versions
            .iter()
            .rev()
            .min_by_key(|version| &version.edited_at)
            .and_then(|version| version.diff.clone());
        let mut editors = versions
            .into_iter()
            .map(|version| version.editor)
            .chain([self.editor])
            .map(Author::login);
        let other = editors.find(|editor| !editor.is_same_person(&author));
        self.last_edited_at.map(|_| other.map_or(Edit::ByAuthor(first), Edit::ByOther))
    }
}

impl Client {
    /// Settles each of `edits`. One that GitHub does not tell about stays as it is.
    pub(crate) async fn find_editors(
        &self,
        pull: &PullRequest,
        edits: &mut HashMap<CommentId, Option<Edit>>,
    ) {
        let Some(&last) = edits.keys().max() else { return };
        let is_enough = |seen: &[Edited]| seen.last().and_then(Edited::id) >= Some(last);
        let Ok(answer) = self.pages(EDITORS, about(pull), None, is_enough).await else { return };
        for comment in answer.found.into_iter().filter(|_| answer.errors.is_empty()) {
            if let Some(edit) = comment.id().and_then(|id| edits.get_mut(&id)) {
                *edit = comment.edit();
            }
        }
    }

    /// The force-pushes and retargetings.
    pub async fn events(&self, pull: &PullRequest) -> Result<Partly<Events>, GitHubError> {
        let Partly { found, errors } =
            self.pages::<Event>(EVENTS, about(pull), None, |_| false).await?;
        let commit = |commit: Option<Oid>| -> Option<Commit> { commit?.oid.parse().ok() };
        let mut events = Events::default();
        for Event { kind, created_at, before_commit, after_commit } in found {
            match (&*kind, created_at) {
                ("HeadRefForcePushedEvent", Some(at)) => {
                    events.force_pushes.push(Push {
                        before: commit(before_commit),
                        after: commit(after_commit),
                        at,
                    });
                }
                ("BaseRefChangedEvent" | "AutomaticBaseChangeSucceededEvent", at) => {
                    events.retargetings.extend(at)
                }
                _ => {}
            }
        }
        Ok(Partly { found: events, errors })
    }

    /// The trunk of the stack that GitHub has the pull request in. Older servers know no stacks.
    pub async fn stack_trunk(&self, pull: &PullRequest) -> Option<String> {
        let pointer = "/repository/pullRequest/stack/baseRefName";
        Some(self.query(include_str!("stack.graphql"), &about(pull), pointer).await.ok()?.found)
    }

    pub(crate) async fn graphql_viewer(&self) -> Option<Login> {
        Some(
            self.query("query Viewer { viewer { login } }", &json!({}), "/viewer/login")
                .await
                .ok()?
                .found,
        )
    }
}
