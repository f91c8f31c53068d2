//! What a reply says of the remark that it answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Disposition, marker};

/// The position that a reply takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    /// A commit on the pull request does as asked.
    Fixed,
    /// The remark is wrong.
    Dismissed,
    /// Its question has an answer.
    Answered,
    /// It is left for a later change.
    Deferred,
    /// The code that it is about is to be taken out.
    ToRemove,
    /// A person is to decide.
    Flagged,
}

impl Stance {
    /// What can be said on a disposition alone. A fix is announced only once it is made.
    pub fn of(disposition: Disposition) -> Option<Self> {
        match disposition {
            Disposition::Dismiss => Some(Self::Dismissed),
            Disposition::Answer => Some(Self::Answered),
            Disposition::Defer => Some(Self::Deferred),
            Disposition::Remove => Some(Self::ToRemove),
            Disposition::Fix | Disposition::DismissCandidate | Disposition::NeedsHuman => None,
        }
    }

    /// The hidden line that records it.
    pub fn marker(self) -> String {
        marker::line(&format!("stance {self}"))
    }

    /// The stance that a reply records. Another tool's reply is an answer, and no more.
    pub fn in_reply(body: &str) -> Self {
        [Self::Fixed, Self::Dismissed, Self::Deferred, Self::ToRemove, Self::Flagged]
            .into_iter()
            .find(|stance| marker::is_in(body, &format!("stance {stance}")))
            .unwrap_or(Self::Answered)
    }

    /// The autoskillit workflow's word for it.
    pub fn verdict(self) -> &'static str {
        match self {
            Self::Fixed => "ACCEPT",
            Self::Dismissed => "REJECT",
            Self::Answered | Self::Deferred | Self::ToRemove | Self::Flagged => "DISCUSS",
        }
    }
}

/// Which threads may be resolved, from the fewest to the most.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Resolve {
    /// None.
    #[default]
    Never,
    /// Those that were fixed.
    Fixed,
    /// Also those that were dismissed.
    Settled,
}

impl Resolve {
    /// The least setting that resolves a thread after a reply of this `stance`, if any does.
    pub fn needed_for(stance: Stance) -> Option<Self> {
        match stance {
            Stance::Fixed => Some(Self::Fixed),
            Stance::Dismissed => Some(Self::Settled),
            _ => None,
        }
    }
}
