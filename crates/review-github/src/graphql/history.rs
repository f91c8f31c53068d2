//! What happened to a pull request and its comments.

use std::collections::HashMap;

use review_model::{CommentId, Commit, Course, Edit, Login, PullRequest, Pushed, Timestamp};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::{Partly, about};
use crate::conversation::Rewriting;
use crate::wire::{Author, Id, Oid, review_state};
use crate::{Client, Events, GitHubError, Push};

const EDITORS: (&str, &str) = (include_str!("editors.graphql"), "/repository/pullRequest/comments");
const EVENTS: (&str, &str) = (
    concat!(include_str!("events.graphql"), include_str!("course.graphql")),
    "/repository/pullRequest/timelineItems",
);

/// How many versions of a comment are asked for.
const MOST_VERSIONS: usize = 100;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Event {
    #[serde(rename = "__typename")]
    kind: String,
    created_at: Option<Timestamp>,
    actor: Option<Author>,
    before_commit: Option<Oid>,
    after_commit: Option<Oid>,
    previous_ref_name: Option<String>,
    old_base: Option<String>,
    review: Option<Numbered>,
    previous_review_state: Option<String>,
    /// The push that dismissed the review, if one did.
    pull_request_commit: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Numbered {
    full_database_id: Option<Id>,
}

impl Event {
    pub(super) fn add_to(self, course: &mut Course) {
        let commit = |commit: Option<Oid>| -> Option<Commit> { commit?.oid.parse().ok() };
        let (before, after) = (commit(self.before_commit), commit(self.after_commit));
        match (&*self.kind, self.created_at) {
            ("HeadRefForcePushedEvent", Some(at)) => {
                let by = Author::known(self.actor).zip(after.clone());
                course
                    .force_pushers
                    .extend(by.map(|(by, to)| Pushed::new(Some(by), before.clone(), to)));
                course.force_pushes.push(Push { before, after, at })
            }
            ("BaseRefForcePushedEvent", Some(at)) => {
                course.base_force_pushes.push(Push { before, after, at })
            }
            ("BaseRefChangedEvent" | "AutomaticBaseChangeSucceededEvent", Some(at)) => {
                course.retargetings.push((at, self.previous_ref_name.or(self.old_base)));
            }
            ("ReviewDismissedEvent", at) => {
                let id = self.review.and_then(|review| review.full_database_id?.0);
                let state = self.previous_review_state.as_deref().and_then(review_state);
                course.dismissed_by_push.extend(id.filter(|_| self.pull_request_commit.is_some()));
                course.dismissals.extend(id.zip(at.zip(state)));
            }
            _ => {}
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Edited {
    full_database_id: Option<Id>,
    author: Option<Author>,
    last_edited_at: Option<Timestamp>,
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

    /// Nothing if the first version, or someone else's edit, may be among those that were not listed.
    fn rewriting(self) -> Option<Rewriting> {
        // A comment's time of update also moves when it is only hidden.
        let Some(last_edited_at) = self.last_edited_at else { return Some(Rewriting::default()) };
        let listed = self.user_content_edits.and_then(|edits| edits.nodes);
        let mut listed = Vec::from_iter(listed.into_iter().flatten().flatten().rev());
        if listed.len() >= MOST_VERSIONS {
            return None;
        }
        listed.sort_by_key(|version| version.edited_at.clone());
        let (editors, mut versions): (Vec<_>, Vec<_>) = listed
            .into_iter()
            .map(|it| (it.editor, (it.edited_at.unwrap_or(last_edited_at.clone()), it.diff)))
            .unzip();
        let first = versions.first().and_then(|(_, text)| text.clone());
        if versions.len() < 2 {
            versions = vec![(last_edited_at, None); 2];
        }
        let author = Author::login(self.author);
        let mut editors = editors.into_iter().rev().chain([self.editor]).map(Author::login);
        let other = editors.find(|editor| !editor.is_same_person(&author));
        Some(Rewriting { edit: Some(other.map_or(Edit::ByAuthor(first), Edit::ByOther)), versions })
    }
}

impl Client {
    /// Settles each of `edits`. One that GitHub does not tell about stays as it is.
    pub(crate) async fn find_editors(
        &self,
        pull: &PullRequest,
        edits: &mut HashMap<CommentId, Rewriting>,
    ) {
        let Some(&last) = edits.keys().max() else { return };
        let is_enough = |seen: &[Edited]| seen.last().and_then(Edited::id) >= Some(last);
        let Ok(answer) = self.pages(EDITORS, about(pull), None, is_enough).await else { return };
        for comment in answer.found.into_iter().filter(|_| answer.errors.is_empty()) {
            if let Some(edit) = comment.id().and_then(|id| edits.get_mut(&id))
                && let Some(told) = comment.rewriting()
            {
                *edit = told;
            }
        }
    }

    /// The force-pushes and retargetings.
    pub async fn events(&self, pull: &PullRequest) -> Result<Partly<Events>, GitHubError> {
        let Partly { found, errors } = self.course_by_graphql(pull).await?;
        Ok(Partly { found: found.into(), errors })
    }

    /// All that happened to it that bears on an earlier verdict.
    pub(crate) async fn course_by_graphql(
        &self,
        pull: &PullRequest,
    ) -> Result<Partly<Course>, GitHubError> {
        let Partly { found, errors } =
            self.pages::<Event>(EVENTS, about(pull), None, |_| false).await?;
        let mut course = Course::default();
        found.into_iter().for_each(|event| event.add_to(&mut course));
        Ok(Partly { found: course, errors })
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
