//! What happened to a pull request.

use review_model::{Commit, PullRequest, Timestamp};
use serde::Deserialize;

use crate::{Client, Events, GitHubError, Push};

impl Client {
    /// The events. A force-push says here only where it led.
    pub async fn events_by_rest(&self, pull: &PullRequest) -> Result<Events, GitHubError> {
        #[derive(Deserialize)]
        struct Event {
            event: String,
            created_at: Timestamp,
            commit_id: Option<Commit>,
        }

        let path = format!("/repos/{}/issues/{}/events?per_page=100", pull.repo(), pull.number());
        let mut events = Events::default();
        for Event { event, created_at: at, commit_id } in
            self.list(&path, &format!("events of {pull}")).await?
        {
            match &*event {
                "head_ref_force_pushed" => {
                    events.force_pushes.push(Push { before: None, after: commit_id, at })
                }
                "base_ref_changed" | "automatic_base_change_succeeded" => {
                    events.retargetings.push(at)
                }
                _ => {}
            }
        }
        Ok(events)
    }
}
