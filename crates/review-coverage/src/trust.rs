//! Whose hidden marker is believed. Anyone can copy one, so its author counts as much as its text.

use review_model::Login;

use crate::Policy;

/// What a marker says of the comment that it is in.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Claim<'a> {
    /// It has answered, fixed or reported something, which need not be done again under this policy.
    Done(&'a Policy),
    /// It is the summary, which the workflow and each writer who runs `sync` by hand share.
    Summary {
        /// Who the forge's workflows post as.
        workflow: &'a Login,
        /// Whether its last line names its own author, which a copy's does not.
        is_signed: bool,
    },
    /// It is the approval that this token gave.
    OwnApproval,
}

/// How far a marker is believed. What is left to ask is the forge's to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trust {
    /// It is.
    Given,
    /// Only if its author is whose token this is.
    IfOurs,
    /// Also if its author has write permission.
    IfOursOrWriter,
}

impl Claim<'_> {
    /// How far it is believed from `author`.
    pub fn trust(self, author: &Login) -> Trust {
        match self {
            Self::Done(policy) if policy.has_role(author) => Trust::Given,
            Self::Summary { workflow, .. } if workflow.is_same_person(author) => Trust::Given,
            Self::Done(_) if author.is_bot() || author.is_ghost() => Trust::IfOurs,
            Self::Done(_) | Self::Summary { is_signed: true, .. } => Trust::IfOursOrWriter,
            Self::Summary { is_signed: false, .. } | Self::OwnApproval => Trust::IfOurs,
        }
    }
}
