//! What maintainers' reactions to a comment suggest.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Assessment;

/// The side that reactions take. It is a hint, and never decides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lean {
    /// `valid` or `invalid`.
    pub towards: Assessment,
    /// The reaction and who gave it, such as `reaction:👍 by ana`.
    pub signal: String,
}

impl Lean {
    /// From the `(login, reaction)` pairs of people with write permission. Mixed ones give none.
    pub fn of<'a>(reactions: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        let lean = |(login, reaction): (&str, &str)| {
            let (towards, emoji) = match reaction {
                "+1" => (Assessment::Valid, "👍"),
                "heart" => (Assessment::Valid, "❤️"),
                "rocket" => (Assessment::Valid, "🚀"),
                "-1" => (Assessment::Invalid, "👎"),
                "confused" => (Assessment::Invalid, "😕"),
                _ => return None,
            };
            Some(Self { towards, signal: format!("reaction:{emoji} by {login}") })
        };
        let mut leans = reactions.filter_map(lean);
        leans.next().filter(|first| leans.all(|other| other.towards == first.towards))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn watching_and_mixed_reactions_are_no_lean() {
        let lean = |reactions: &[&str]| {
            Lean::of(reactions.iter().map(|reaction| ("ana", *reaction))).map(|lean| lean.towards)
        };
        assert_eq!(
            [lean(&["eyes", "+1", "rocket"]), lean(&["confused"])],
            [Some(Assessment::Valid), Some(Assessment::Invalid)]
        );
        assert_eq!([lean(&["eyes"]), lean(&["+1", "-1"]), lean(&[])], [None; 3]);
    }
}
