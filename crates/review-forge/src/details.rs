//! What the commands that review and answer read from a forge, and write to it.

use review_model::Login;
use serde::Deserialize;

/// A file, as the forge's own diff has it.
#[derive(Clone, Debug, Deserialize)]
pub struct ChangedFile {
    /// Its path.
    #[serde(rename = "filename")]
    pub path: String,
    /// Its path before, if it was renamed.
    #[serde(rename = "previous_filename")]
    pub renamed_from: Option<String>,
    /// Its hunks. A binary or a large file has none.
    pub patch: Option<String>,
}

/// A check run or a commit status.
#[derive(Clone, Debug)]
pub struct Check {
    /// Its name.
    pub name: String,
    /// The forge's word for how it ended, or for how far it is.
    pub state: String,
    /// What it says of itself.
    pub summary: String,
}

/// An issue.
#[derive(Clone, Debug, Deserialize)]
pub struct Issue {
    /// Its title.
    #[serde(default)]
    pub title: String,
    /// Its description.
    pub body: Option<String>,
}

/// An inline comment that is yet to be posted.
#[derive(Clone, Debug)]
pub struct InlineDraft {
    /// Its file.
    pub path: String,
    /// Its line, or its last.
    pub line: u32,
    /// Its first line, if it is on several of one hunk.
    pub start_line: Option<u32>,
    /// Whether the lines are the base's, which the change removes.
    pub is_on_base: bool,
    /// Its text.
    pub body: String,
}

/// Someone's emoji on a comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reaction {
    /// Who.
    pub by: Login,
    /// The forge's name for it, such as `+1`.
    pub content: String,
}
