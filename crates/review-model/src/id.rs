//! Checked text: labels, logins, hashes and the like.

use std::fmt::Write;

/// Text that is not the kind of value that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{found}` is not {expected}")]
pub struct InvalidValue {
    found: String,
    expected: String,
}

impl InvalidValue {
    pub(crate) fn new(found: &str, expected: &str) -> Self {
        Self { found: excerpt(found), expected: expected.to_owned() }
    }

    pub(crate) fn among(found: &str, expected: &str, words: &[&str]) -> Self {
        Self::new(found, &format!("{expected}: use {}", alternatives(words)))
    }
}

/// Shortens other people's text for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 200;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "a, b or c".
pub(crate) fn alternatives(words: &[impl std::fmt::Display]) -> String {
    let mut list = String::new();
    for (index, word) in words.iter().enumerate() {
        let separator = match index {
            0 => "",
            _ if index + 1 == words.len() => " or ",
            _ => ", ",
        };
        let _ = write!(list, "{separator}{word}");
    }
    list
}

fn is_filled(text: &str) -> bool {
    !text.is_empty()
}

checked_text! {
    /// The name of a block, or the path of a rendered page or input. Case matters.
    Label, "a label, which cannot be empty", is_filled
}

checked_text! {
    /// The hash of one version of a block, page or input. It is only ever compared.
    Hash, "a hash, which cannot be empty", is_filled
}

checked_text! {
    /// The commit that a run worked on, as its caller named it. Usually a full git id.
    Commit, "a commit, which cannot be empty", is_filled
}

checked_text! {
    /// A commit id as a tag's `at:` line gives it: whole, or its first seven or more digits.
    CommitPrefix, "a commit id: use 7 to 64 hexadecimal digits",
    |text| (7..=64).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

checked_text! {
    /// A GitHub login.
    Login, "a login, which cannot be empty", is_filled
}

checked_text! {
    /// The capacity in which someone reviews, such as `clinical-sme`.
    Role, "a role: use lower-case letters, digits and hyphens, starting with a letter",
    |text| text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

checked_text! {
    /// A team of an organisation, as `organisation/team` in lower case.
    Team, "a team: write ORGANISATION/TEAM",
    |text| text.split_once('/').is_some_and(|(owner, slug)| is_team_part(owner) && is_team_part(slug))
}

fn is_team_part(part: &str) -> bool {
    !matches!(part, "" | "." | "..")
        && part.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.'))
}

checked_text! {
    /// The id of a verdict, such as `verdict-pr7-c12-prose:dose`.
    VerdictId, "a verdict's id, which cannot be empty", is_filled
}

impl Hash {
    /// The SHA-256 of `bytes`.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::from_digest(<sha2::Sha256 as sha2::Digest>::digest(bytes).into())
    }

    /// A digest's bytes, as lower-case hexadecimal digits.
    pub fn from_digest(digest: [u8; 32]) -> Self {
        const DIGITS: &[u8; 16] = b"0123456789abcdef";
        let digits =
            digest.map(|byte| [DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]);
        Self(String::from_utf8_lossy(digits.as_flattened()).into())
    }
}

impl Commit {
    /// Stands in where a run has no commit, as when it reads a plain directory.
    pub fn unknown() -> Self {
        Self("unknown".into())
    }

    /// The commit as an `at:` line would name it, if it is a git id.
    pub fn as_prefix(&self) -> Option<CommitPrefix> {
        self.0.to_ascii_lowercase().parse().ok()
    }

    /// The first seven digits of a git id, or the whole of any other name.
    pub fn short(&self) -> &str {
        if self.as_prefix().is_some() { &self.0[..7] } else { &self.0 }
    }
}

impl CommitPrefix {
    /// Whether it is a whole id, which no other commit can be made to have.
    pub fn is_whole(&self) -> bool {
        self.0.len() >= 40
    }

    /// Whether this can be `commit`. Either may be the shorter.
    pub fn names(&self, commit: &Commit) -> bool {
        commit
            .as_prefix()
            .is_some_and(|id| id.0.starts_with(&*self.0) || self.0.starts_with(&*id.0))
    }
}

impl Login {
    const GHOST: &str = "ghost";
    const BOT: &str = "[bot]";

    /// What GitHub shows in place of a deleted account.
    pub fn ghost() -> Self {
        Self(Self::GHOST.into())
    }

    /// Whether the account was deleted.
    pub fn is_ghost(&self) -> bool {
        self.0.eq_ignore_ascii_case(Self::GHOST)
    }

    /// Whether it is an app's, and not a person's.
    pub fn is_bot(&self) -> bool {
        self.0.ends_with(Self::BOT)
    }

    /// The login of the app that has this name.
    #[must_use]
    pub fn into_bot(self) -> Self {
        if self.is_bot() { self } else { Self(format!("{self}{}", Self::BOT).into()) }
    }

    /// One spelling for all that are the same person's, to look them up by.
    #[must_use]
    pub fn folded(&self) -> Self {
        Self(self.0.to_ascii_lowercase().into())
    }

    /// Whether both are one person. Case is ignored, and no two deleted accounts are the same.
    pub fn is_same_person(&self, other: &Self) -> bool {
        !self.is_ghost() && self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl Team {
    /// The organisation, and the team's name there.
    pub fn parts(&self) -> (&str, &str) {
        self.0.split_once('/').unwrap_or_default()
    }
}

impl Default for Role {
    fn default() -> Self {
        Self("reviewer".into())
    }
}
