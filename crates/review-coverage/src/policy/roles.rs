//! Roles, and the people and teams that a policy or `CODEOWNERS` names.

use std::str::FromStr;

use globset::GlobSet;
use review_model::{InvalidValue, Login, Team};

/// A person, or everyone in a team.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Member {
    Person(Login),
    Team(Team),
}

impl Member {
    pub(crate) fn team(&self) -> Option<&Team> {
        if let Self::Team(team) = self { Some(team) } else { None }
    }
}

impl FromStr for Member {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        if name.contains('/') {
            name.to_ascii_lowercase().parse().map(Self::Team)
        } else {
            name.parse().map(Self::Person)
        }
    }
}

/// Who is in a role, and where they count.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    pub(crate) members: Vec<Member>,
    /// Without these, everywhere.
    pub(super) paths: Option<GlobSet>,
}

impl Roster {
    pub(crate) fn is_limited(&self) -> bool {
        self.paths.is_some()
    }

    pub(crate) fn reaches(&self, file: &str) -> bool {
        self.paths.as_ref().is_none_or(|paths| paths.is_match(file))
    }
}
