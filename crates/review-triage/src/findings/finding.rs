//! A problem that a review lane or another tool reports.

use review_model::Hash;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lenient;
use crate::Severity;

/// The titles of what follows a finding's point.
const TITLES: [&str; 5] =
    ["Why it matters", "Required fix", "Also put as", "Also on lines", "Prevention"];

/// Which version a line number counts in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Side {
    /// The old file: for a line that the change removes.
    #[serde(alias = "left")]
    Left,
    /// The new file: for any other line.
    #[default]
    #[serde(alias = "right")]
    Right,
}

/// How the breach of a repository's rule could be kept from happening again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Prevention {
    /// A check exists, and missed it or was ignored.
    AlreadyAutomatedButFailed,
    /// A lint or a test could catch it.
    AutomatableNow,
    /// The rule is only written down.
    DocsOnlyRule,
    /// It takes judgement.
    NotAutomatable,
}

/// A problem that is not yet on the pull request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(
    rename_all = "camelCase",
    expecting = "a finding, which is an object with `path`, `line` and `body`"
)]
pub struct Finding {
    /// Its file, from the repository's root.
    pub path: String,
    /// Its line, or its last. A finding on a whole file has none.
    #[serde(default, deserialize_with = "lenient::line")]
    pub line: Option<u32>,
    /// Its first line, if it is on several.
    #[serde(default, alias = "start_line", skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "lenient::line")]
    pub start_line: Option<u32>,
    /// Further lines of the file that show the same problem.
    #[serde(default, alias = "other_lines", skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "lenient::lines")]
    pub other_lines: Vec<u32>,
    /// Which version the lines count in.
    #[serde(default, deserialize_with = "lenient::word")]
    pub side: Side,
    /// How bad it is.
    #[serde(default, deserialize_with = "lenient::word")]
    pub severity: Severity,
    /// The lane or the tool that found it.
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub lane: String,
    /// The others that found it too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "lenient::or_default")]
    pub also_by: Vec<String>,
    /// What is wrong, in Markdown.
    pub body: String,
    /// Whether the body is plain text instead, which is still to be escaped.
    #[serde(skip)]
    pub is_plain: bool,
    /// How the others put it, where they said more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "lenient::or_default")]
    pub also_said: Vec<String>,
    /// Why it matters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// What would mend it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// For the breach of a rule, how to prevent the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prevention: Option<Prevention>,
    /// The label of the block that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
}

impl Finding {
    /// Its first and its last line.
    pub fn lines(&self) -> Option<[u32; 2]> {
        let (line, start) = (self.line?, self.start_line.or(self.line)?);
        Some([start.min(line), start.max(line)])
    }

    /// Whether any of its lines is among these.
    pub fn is_on(&self, [first, last]: [u32; 2]) -> bool {
        self.lines().is_some_and(|[start, end]| start <= last && first <= end)
            || self.other_lines.iter().any(|line| (first..=last).contains(line))
    }

    /// `path:line`, or `path:first-last`.
    pub fn place(&self) -> String {
        let old = if self.side == Side::Left { " (old)" } else { "" };
        match self.lines() {
            Some([first, last]) if first < last => format!("{}:{first}-{last}{old}", self.path),
            Some([_, line]) => format!("{}:{line}{old}", self.path),
            None => self.path.clone(),
        }
    }

    /// All that it says, in Markdown.
    pub fn text(&self) -> String {
        let lines: Vec<String> = self.other_lines.iter().map(u32::to_string).collect();
        let parts = [
            self.why.clone(),
            self.fix.clone(),
            Some(self.also_said.join("\n\n")),
            Some(lines.join(", ")),
            self.prevention.map(|status| format!("`{status}`")),
        ];
        let mut text = self.body.trim().to_owned();
        for (title, part) in TITLES.iter().zip(parts) {
            if let Some(part) = part.filter(|part| !part.trim().is_empty()) {
                text.push_str(&format!("\n\n{title}: {}", part.trim()));
            }
        }
        text
    }

    /// What comes before the titled parts and the small print, in a comment that was made of [`Self::text`].
    pub(crate) fn point_in(comment: &str) -> &str {
        let starts = TITLES.iter().map(|title| format!("\n\n{title}:")).chain(["\n\n<sub>".into()]);
        &comment[..starts.filter_map(|start| comment.find(&start)).min().unwrap_or(comment.len())]
    }

    /// Everyone who found it.
    pub fn lanes(&self) -> impl Iterator<Item = &str> {
        [&self.lane]
            .into_iter()
            .chain(&self.also_by)
            .map(String::as_str)
            .filter(|lane| !lane.is_empty())
    }

    /// What its marker says. It stays the same however the finding is worded or anchored on GitHub.
    pub fn marker(&self) -> String {
        let words: Vec<&str> = self.body.split_whitespace().collect();
        let digest = Hash::of(format!("{}\0{}", self.place(), words.join(" ")));
        format!("{}{}", Self::MARKER_KIND, &digest.as_str()[..16])
    }

    /// A digest of its words, wherever it stands. Bare numbers are left out: they are lines and lengths, which edits change.
    pub fn gist(&self) -> String {
        let is_number =
            |word: &str| word.chars().all(|it| it.is_ascii_digit() || "(),.:;/".contains(it));
        let words = Vec::from_iter(self.body.split_whitespace().filter(|word| !is_number(word)));
        Hash::of(words.join(" ")).as_str()[..16].to_owned()
    }

    /// How every finding's marker starts.
    pub const MARKER_KIND: &str = "finding ";
}

/// `text` as a Markdown code span that nothing in it can end.
pub fn code_span(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (marks, padding) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{marks}{padding}{}{padding}{marks}", text.replace(char::is_control, " "))
}
