//! Commit statuses, which a branch's rules can require.

use serde::{Deserialize, Serialize};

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

/// A status that a commit has, and when it was set if the forge says.
pub type DatedStatus = (CommitStatus, Option<review_model::Timestamp>);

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
