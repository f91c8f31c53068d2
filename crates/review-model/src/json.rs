//! Reading the JSON that JavaScript tools write.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error, Visitor};

/// Parses `text` as [`serde_json::from_str`] does, but also takes half a surrogate pair.
///
/// # Errors
///
/// If `text` is not JSON, or not a `T`. The error has the line and column.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    serde_json::from_str(&mend(text))
}

/// Turns each escape that is half a surrogate pair into that of U+FFFD, so that positions stay.
///
/// JavaScript leaves one behind when it cuts a string inside an emoji, and strict parsers refuse it.
pub fn mend(text: &str) -> Cow<'_, str> {
    const ESCAPE: usize = r"\ud83d".len();
    let unit_at =
        |at: usize| u16::from_str_radix(text.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok();
    let mut mended = Cow::Borrowed(text);
    let mut unread = 0;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < unread {
            continue;
        }
        unread = at + 2;
        match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + ESCAPE), Some(0xDC00..=0xDFFF)) => {
                unread = at + 2 * ESCAPE;
            }
            Some(0xD800..=0xDFFF) => mended.to_mut().replace_range(at..at + ESCAPE, r"\ufffd"),
            _ => {}
        }
    }
    mended
}

/// Why a `$schema` of `found` cannot be read where `known` is expected.
pub(crate) fn unknown_format(found: &str, known: &str) -> String {
    let is_same_family = found.split('/').next() == known.split('/').next();
    let remedy = if is_same_family {
        "upgrade to a version that reads it"
    } else {
        "check that this is the right file"
    };
    format!("the format is `{}`, not `{known}`: {remedy}", crate::id::excerpt(found))
}

/// Deserializes a string through `FromStr`, without first copying it.
pub(crate) struct Parsed<T> {
    expected: &'static str,
    value: PhantomData<T>,
}

impl<T> Parsed<T> {
    pub(crate) fn expecting(expected: &'static str) -> Self {
        Self { expected, value: PhantomData }
    }
}

impl<T: FromStr<Err: fmt::Display>> Visitor<'_> for Parsed<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.expected)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_half_pairs_are_replaced() {
        for (json, text) in [
            (r#""a\ud83d…""#, "a\u{fffd}…"),
            (r#""\uDCA7b""#, "\u{fffd}b"),
            (r#""\ud83d\ud83d\udca7""#, "\u{fffd}💧"),
            (r#""\ud83d\udca7""#, "💧"),
            (r#""\\ud83d""#, r"\ud83d"),
            (r#""\\\ud83d""#, "\\\u{fffd}"),
        ] {
            assert_eq!(from_str::<String>(json).unwrap(), text, "{json}");
        }
    }
}
