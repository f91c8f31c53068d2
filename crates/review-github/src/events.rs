//! What happened to a pull request.

use review_model::{CommentId, Commit, Course, PullRequest, Timestamp};
use serde::Deserialize;

use crate::{Client, GitHubError, Push};

/// The events that change what an earlier verdict was on.
#[derive(Clone, Debug, Default)]
pub struct Events {
    /// Oldest first.
    pub force_pushes: Vec<Push>,
    /// The times at which the pull request got another base branch.
    pub retargetings: Vec<Timestamp>,
}

impl From<Course> for Events {
    fn from(course: Course) -> Self {
        let retargetings = course.retargetings.into_iter().map(|(at, _)| at).collect();
        Self { force_pushes: course.force_pushes, retargetings }
    }
}

#[derive(Deserialize)]
struct Event {
    event: String,
    created_at: Timestamp,
    commit_id: Option<Commit>,
    dismissed_review: Option<Dismissal>,
}

#[derive(Deserialize)]
struct Dismissal {
    review_id: Option<CommentId>,
    dismissal_commit_id: Option<String>,
    state: Option<String>,
}

impl Client {
    /// The events. A force-push says here only where it led.
    pub async fn events_by_rest(&self, pull: &PullRequest) -> Result<Events, GitHubError> {
        self.course_by_rest(pull).await.map(Events::from)
    }

    /// A force-push says here only where it led, and no old base is named.
    pub(crate) async fn course_by_rest(&self, pull: &PullRequest) -> Result<Course, GitHubError> {
        let path = format!("/repos/{}/issues/{}/events?per_page=100", pull.repo(), pull.number());
        let mut course = Course::default();
        course.degraded = true;
        for Event { event, created_at: at, commit_id: after, dismissed_review } in
            self.list(&path, &format!("events of {pull}")).await?
        {
            match &*event {
                "head_ref_force_pushed" => {
                    course.force_pushes.push(Push { before: None, after, at })
                }
                "base_ref_force_pushed" => {
                    course.base_force_pushes.push(Push { before: None, after, at })
                }
                "base_ref_changed" | "automatic_base_change_succeeded" => {
                    course.retargetings.push((at, None))
                }
                _ => {
                    let Some(it) = dismissed_review else { continue };
                    let state = it.state.as_deref().and_then(crate::wire::review_state);
                    course.dismissed_by_push.extend(it.dismissal_commit_id.and(it.review_id));
                    course.dismissals.extend(it.review_id.zip(state.map(|state| (at, state))));
                }
            }
        }
        Ok(course)
    }
}
