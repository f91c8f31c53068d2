//! Commit statuses, which a branch's rules can require.

use reqwest::Method;
use review_model::{Commit, Repo};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::client::Request;
use crate::{Client, GitHubError};

/// A status's state, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CommitState {
    /// The change is covered.
    Success,
    /// It is not.
    Failure,
    /// It could not be judged.
    Error,
}

impl std::fmt::Display for CommitState {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// One named status of a commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct CommitStatus {
    /// Its name.
    pub context: String,
    /// Its state.
    pub state: CommitState,
    description: String,
    /// Where it leads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_url: Option<String>,
}

impl CommitStatus {
    /// GitHub takes 140 characters of `description`, and none of four bytes.
    pub fn new(context: String, state: CommitState, description: &str) -> Self {
        const LONGEST: usize = 140;
        let allowed = description.chars().filter(|character| character.len_utf8() < 4);
        let mut kept: Vec<char> =
            allowed.map(|character| if character.is_control() { ' ' } else { character }).collect();
        if kept.len() > LONGEST {
            kept.splice(LONGEST - 1.., ['…']);
        }
        let description = String::from_iter(kept).trim().to_owned();
        Self { context, state, description, target_url: None }
    }

    /// What it says.
    pub fn description(&self) -> &str {
        &self.description
    }
}

impl Client {
    /// Whether the latest status of that name on `commit` says what `status` does.
    pub async fn has_status(
        &self,
        repo: &Repo,
        commit: &Commit,
        status: &CommitStatus,
    ) -> Result<bool, GitHubError> {
        #[derive(Deserialize)]
        struct Combined {
            statuses: Vec<Latest>,
        }
        #[derive(Deserialize)]
        struct Latest {
            context: String,
            state: serde_json::Value,
            description: Option<String>,
        }

        let path = format!("/repos/{repo}/commits/{commit}/status?per_page=100");
        let combined: Combined = self.get(&path, &format!("commit {commit} in {repo}")).await?;
        Ok(combined.statuses.iter().any(|latest| {
            latest.context.eq_ignore_ascii_case(&status.context)
                && CommitState::deserialize(&latest.state).ok() == Some(status.state)
                && latest.description.as_deref() == Some(&status.description)
        }))
    }

    /// Sets `status` on `commit`.
    pub async fn set_status(
        &self,
        repo: &Repo,
        commit: &Commit,
        status: &CommitStatus,
    ) -> Result<(), GitHubError> {
        let url = self.access.url(&format!("/repos/{repo}/statuses/{commit}"));
        let request = Request::repeatable(Method::POST, url, Some(serde_json::json!(status)));
        let set = self.fetch::<IgnoredAny>(&request, &format!("commit {commit} in {repo}")).await;
        set.map(drop).map_err(|error| error.needing("`statuses: write`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_cut_to_what_github_takes() {
        let describe = |text: &str| CommitStatus::new("revpin".into(), CommitState::Error, text);
        assert_eq!(describe("a💧\nb").description(), "a b");
        assert_eq!(describe(&"水".repeat(140)).description(), "水".repeat(140));
        assert_eq!(describe(&"水".repeat(141)).description(), "水".repeat(139) + "…");
    }
}
