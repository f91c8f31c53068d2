//! How much a remark matters.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::text::prose_of;
use crate::words;

/// How bad it would be if the remark were right. The worst sorts first.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
pub enum Severity {
    /// A crash, lost data or a vulnerability.
    P0,
    /// Wrong behaviour, or severe slowness.
    P1,
    /// Harder to maintain or to understand.
    #[default]
    P2,
    /// Style.
    P3,
}

impl Severity {
    /// The explicit tag, or the bot's badge, that a comment opens with.
    pub fn stated_in(text: &str) -> Option<Self> {
        const TAGGED_LINES: usize = 2;
        let opening =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).take(TAGGED_LINES);
        opening.map(str::to_lowercase).find_map(|line| Self::tagged_in(&line))
    }

    /// Where a comment starts: an explicit tag or a bot's badge; else a telling whole word; else P2.
    pub fn of_comment(text: &str) -> Self {
        let (tagged, text) = (Self::stated_in(text), text.to_lowercase());
        let all: Vec<&str> = words(&text).map(|word| word.trim_matches('_')).collect();
        let is_grave = all
            .iter()
            .any(|word| matches!(*word, "security" | "crash" | "crashes" | "vulnerability"))
            || all.windows(2).any(|pair| pair == ["data", "loss"]);
        // `Optional[int]` is no opinion, so only prose can make a remark slight.
        let prose = prose_of(&text);
        let is_slight = prose
            .split('`')
            .step_by(2)
            .flat_map(words)
            .any(|word| matches!(word, "nit" | "optional" | "cosmetic"));
        match tagged {
            Some(tagged) => tagged,
            None if is_grave => Self::P1,
            None if is_slight => Self::P3,
            None => Self::P2,
        }
    }

    /// A severity that stands apart on a `line` in lower case: first, before a colon, or in brackets or emphasis.
    pub(crate) fn tagged_in(line: &str) -> Option<Self> {
        let numbered =
            words(line).next().filter(|word| word.starts_with('p')).and_then(Self::named);
        let labelled =
            || only_severity_in(line.strip_prefix("severity:").unwrap_or(line).split(':').next()?);
        let pictured = || only_severity_in(line.split_once("alt=\"")?.1.split('"').next()?);
        // A later `*minor*` is ordinary emphasis, so only the opening parts of a marked line are looked at.
        let is_marked = line.starts_with(|first: char| !first.is_alphanumeric());
        let parts = line.split(['[', ']', '(', ')', '*', '_', '|']);
        let mut opening = parts
            .take_while(|part| is_marked && (words(part).count() <= 4 || part.contains("://")));
        numbered.or_else(labelled).or_else(pictured).or_else(|| opening.find_map(only_severity_in))
    }

    /// The severity that a word such as `p1`, `major` or `info` stands for.
    pub fn named(word: &str) -> Option<Self> {
        Some(match &*word.to_lowercase() {
            "p0" | "blocker" => Self::P0,
            "p1" | "critical" | "high" | "major" => Self::P1,
            "p2" | "medium" | "warning" => Self::P2,
            "p3" | "low" | "minor" | "trivial" | "info" | "nitpick" => Self::P3,
            _ => return None,
        })
    }

    /// Whether only a person may set such a remark aside.
    pub fn is_serious(self) -> bool {
        self <= Self::P1
    }

    /// The word for it in the files of local review rounds.
    pub fn tier(self) -> &'static str {
        match self {
            Self::P0 | Self::P1 => "critical",
            Self::P2 => "warning",
            Self::P3 => "info",
        }
    }
}

/// The severity that `part` names, if it says nothing else.
fn only_severity_in(part: &str) -> Option<Severity> {
    const FILLERS: [&str; 6] = ["badge", "severity", "priority", "sub", "bug", "issue"];
    match words(part).filter(|word| !FILLERS.contains(word)).collect::<Vec<_>>()[..] {
        [only] => Severity::named(only),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Severity::{self, *};

    #[test]
    fn a_tag_wins_and_then_whole_words() {
        for (text, severity) in [
            ("[P3] This could crash.", P3),
            ("P0: nit", P0),
            (
                "**<sub><sub>![P1 Badge](https://img.example/badge/P1-orange)</sub></sub> Guard it**",
                P1,
            ),
            ("_⚠️ Potential issue_ | _🟠 Major_\n\nCheck this.", P1),
            ("![low](https://example.org/low-priority.svg)\n\nA security thought.", P3),
            ("### Off by one\n\n**High Severity**", P1),
            ("severity: critical", P1),
            ("[warning] bugs: it will crash", P2),
            ("Optional, but this risks data\nloss.", P1),
            ("nit: spacing", P3),
            ("<img alt=\"P0\" src=\"a.svg\"> **Every order is deleted**", P0),
            ("**Critical bug:** every order is deleted", P1),
            ("It is typed `Optional[int]`, so all carts are returned.", P2),
            ("The unit must never give an error; this is a bug.", P2),
            ("This is only a *minor* version, and it reads p1 twice.", P2),
            ("High memory use: why?", P2),
        ] {
            assert_eq!(Severity::of_comment(text), severity, "{text}");
        }
    }
}
