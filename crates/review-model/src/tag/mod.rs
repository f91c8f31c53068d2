//! Tags: the header lines that give a conversation comment its one meaning.
//!
//! [`read`] takes time in proportion to the comment's length. Each tag prints, through `Display`,
//! as text that reads back as the same tag.
//!
//! ```
//! use review_model::Kind;
//! use review_model::tag::{self, Reading, Tag};
//!
//! let Reading::Tagged { tag: Tag::Comment(comment), .. } = tag::read("block: a\nkind: defect\n\nWrong.") else {
//!     panic!("this is a review comment");
//! };
//! assert_eq!((comment.kind(), comment.text()), (Kind::Defect, "Wrong."));
//!
//! assert_eq!(tag::read("> block: a\n\nAgreed."), Reading::Conversation);
//! assert!(matches!(tag::read("**block:** a"), Reading::Malformed(_)));
//! ```

mod comment;
mod decision;
mod error;
mod header;
mod near_miss;
mod overriding;
mod verdict;

use std::fmt;

pub use comment::CommentTag;
pub use decision::DecisionTag;
pub use error::{TagError, TagWarning};
use header::{Header, Key};
pub use overriding::OverrideTag;
pub use verdict::VerdictTag;

/// What a conversation comment means. There will be no fourth case: a new kind of tag goes into [`Tag`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Nothing to revpin: people talking.
    Conversation,
    /// A well-formed tag.
    Tagged {
        /// The tag.
        tag: Tag,
        /// A line that its author may have meant otherwise.
        warning: Option<TagWarning>,
    },
    /// Meant as a tag, but not one.
    Malformed(TagError),
}

/// A well-formed tag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tag {
    /// Raises a review comment.
    Comment(CommentTag),
    /// Gives verdicts.
    Verdict(VerdictTag),
    /// Moves review comments.
    Decision(DecisionTag),
    /// Lets one commit through unread.
    Override(OverrideTag),
}

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Comment(tag) => tag.fmt(formatter),
            Self::Verdict(tag) => tag.fmt(formatter),
            Self::Decision(tag) => tag.fmt(formatter),
            Self::Override(tag) => tag.fmt(formatter),
        }
    }
}

/// Reads a comment's body.
pub fn read(body: &str) -> Reading {
    if let Some(Ok(tag)) = OverrideTag::read(body) {
        return Reading::Tagged { tag: Tag::Override(tag), warning: None };
    }
    let header = Header::of(without_marker(body));
    let is_verdict = header.has(Key::Verdict) || header.has(Key::Waive);
    let result = match (header.has(Key::Resolve), is_verdict, header.has(Key::Block)) {
        (false, false, false) => {
            return near_miss::find(body).map_or(Reading::Conversation, Reading::Malformed);
        }
        (false, false, true) => CommentTag::read(&header),
        (false, true, _) => VerdictTag::read(&header),
        (true, false, false) => DecisionTag::read(&header),
        (true, ..) => Err(TagError::TwoMeanings),
    };
    match result {
        Ok((tag, warning)) => Reading::Tagged { tag, warning },
        Err(error) => Reading::Malformed(error),
    }
}

/// What is written below the tag of a verdict, which no record keeps.
pub fn below_verdict(body: &str) -> Option<String> {
    let header = Header::of(without_marker(body));
    let is_verdict = header.has(Key::Verdict) || header.has(Key::Waive);
    let text = header.fields(|_, _| true).ok()?.text();
    Some(text).filter(|text| is_verdict && !text.is_empty())
}

/// How the hidden last line of a comment that revpin posted starts. It is no part of the tag's text.
pub const MARKER: &str = "<!-- revpin:";

/// What follows [`MARKER`] where revpin posted a person's own words, and not an account of its own.
pub const SAID: &str = "said ";

fn without_marker(body: &str) -> &str {
    let last = trim(body)
        .rsplit_once('\n')
        .filter(|(_, last)| last.starts_with(MARKER) && last.ends_with("-->"));
    last.map_or(body, |(rest, _)| rest)
}

type Read = Result<(Tag, Option<TagWarning>), TagError>;

/// JavaScript's whitespace, which the tag and folio formats are defined by.
///
/// It is Unicode's, with U+FEFF and without U+0085.
pub fn is_whitespace(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_whitespace)
}

/// Free text as a tag holds it: trimmed, with LF line endings.
fn normalise(text: &str) -> String {
    let text = trim(text);
    if !text.contains('\r') {
        return text.to_owned();
    }
    text.split('\n').map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>().join("\n")
}

/// A reason as a header line holds it, unless it is blank.
fn one_line(reason: &str) -> Option<String> {
    Some(trim(reason).replace(['\n', '\r', '\u{2028}', '\u{2029}'], " "))
        .filter(|it| !it.is_empty())
}

/// The items of a line that takes several.
fn items(value: &str) -> impl Iterator<Item = &str> {
    value
        .split(|character| character == ',' || is_whitespace(character))
        .filter(|item| !item.is_empty())
}

/// Writes `key: a b c`.
fn write_list<T: fmt::Display>(
    formatter: &mut fmt::Formatter<'_>,
    key: Key,
    items: impl Iterator<Item = T>,
) -> fmt::Result {
    write!(formatter, "{key}:")?;
    items.into_iter().try_for_each(|item| write!(formatter, " {item}"))
}

/// Writes the lines that may end a header, and the text below it.
fn write_rest(
    formatter: &mut fmt::Formatter<'_>,
    lines: &[(Key, Option<&str>)],
    text: &str,
) -> fmt::Result {
    for (key, value) in lines {
        if let Some(value) = value {
            write!(formatter, "\n{key}: {value}")?;
        }
    }
    if text.is_empty() { Ok(()) } else { write!(formatter, "\n\n{text}") }
}

/// The role, unless it goes without saying.
fn stated(role: &crate::Role) -> Option<&str> {
    Some(role.as_str()).filter(|_| *role != crate::Role::default())
}
