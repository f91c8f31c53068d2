//! Cutting a comment into header lines and text.

use std::str::FromStr;

use super::{TagError, TagWarning, is_whitespace, normalise, trim};
use crate::id::excerpt;
use crate::{InvalidValue, Role};

words! {
    /// The first word of a header line.
    pub(super) Key, "a tag's key", {
        Block = "block",
        Page = "page",
        Input = "input",
        Kind = "kind",
        Role = "role",
        Verdict = "verdict",
        Waive = "waive",
        At = "at",
        Resolve = "resolve",
        Decision = "decision",
        Outcome = "outcome",
    }
}

impl Key {
    pub(super) fn named(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.as_str().eq_ignore_ascii_case(word))
    }
}

/// A line of the form `word: value`, whether or not the word is a key.
pub(super) struct Line<'a> {
    pub(super) key: Option<Key>,
    pub(super) value: &'a str,
    pub(super) word: &'a str,
    whole: &'a str,
    /// Everything after this line.
    pub(super) below: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn first_of(text: &'a str) -> Option<Self> {
        let (whole, below) = text.split_once('\n').unwrap_or((text, ""));
        let (word, value) = trim(whole).split_once(':')?;
        let value = trim(value);
        let is_word =
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
        let is_one_line = !value.contains(['\r', '\u{2028}', '\u{2029}']);
        (is_word && is_one_line).then(|| Self { key: Key::named(word), value, word, whole, below })
    }
}

/// The `word: value` lines that a comment opens with, if the first word is a key.
pub(super) struct Header<'a>(Vec<Line<'a>>);

impl<'a> Header<'a> {
    pub(super) fn of(body: &'a str) -> Self {
        let first = Line::first_of(body.trim_start_matches(is_whitespace))
            .filter(|line| line.key.is_some());
        let mut lines: Vec<Line<'a>> =
            std::iter::successors(first, |line| Line::first_of(line.below)).collect();
        // Below a line that is no key, "Verdict: must be fixed" is prose, and "kind: defect" is not.
        for line in lines.iter_mut().skip_while(|line| line.key.is_some()) {
            line.key = line.key.filter(|&key| super::near_miss::suits(key, line.value));
        }
        Self(lines)
    }

    pub(super) fn has(&self, key: Key) -> bool {
        self.0.iter().any(|line| line.key == Some(key))
    }

    /// The lines that one kind of tag takes. Those after the last of them are text.
    pub(super) fn fields(&self, takes: impl Fn(Key, &str) -> bool) -> Result<Fields<'a>, TagError> {
        let key_of = |line: &Line<'_>| line.key.filter(|&key| takes(key, line.value));
        let end = self.0.iter().rposition(|line| key_of(line).is_some()).map_or(0, |last| last + 1);
        let mut fields = Fields::default();
        for line in &self.0[..end] {
            fields.below = line.below;
            let Some(key) = key_of(line) else {
                fields.strays.push((line.word, line.whole));
                continue;
            };
            if fields.values[key as usize]
                .replace(line.value)
                .is_some_and(|earlier| earlier != line.value)
            {
                return Err(TagError::Repeated(key.as_str()));
            }
        }
        Ok(fields)
    }
}

/// A header, as one kind of tag sees it.
#[derive(Default)]
pub(super) struct Fields<'a> {
    values: [Option<&'a str>; Key::ALL.len()],
    /// The word and the whole of each line among the fields that this kind of tag does not take.
    strays: Vec<(&'a str, &'a str)>,
    below: &'a str,
}

impl<'a> Fields<'a> {
    pub(super) fn get(&self, key: Key) -> Option<&'a str> {
        self.values[key as usize]
    }

    /// The value of `key`, in any case.
    pub(super) fn word<T: FromStr<Err = InvalidValue>>(
        &self,
        key: Key,
    ) -> Result<Option<T>, TagError> {
        self.get(key).map(|value| parse(key, &value.to_ascii_lowercase())).transpose()
    }

    pub(super) fn role(&self) -> Result<Role, TagError> {
        self.get(Key::Role).map_or_else(|| Ok(Role::default()), |value| parse(Key::Role, value))
    }

    /// A verdict or a decision grants something, so it is never read past a line that may qualify it.
    pub(super) fn without_strays(self) -> Result<Self, TagError> {
        match self.strays.first() {
            Some((word, _)) => Err(TagError::StrayLine(excerpt(word))),
            None => Ok(self),
        }
    }

    /// Everything that is not a field.
    pub(super) fn text(&self) -> String {
        if self.strays.is_empty() {
            return normalise(self.below);
        }
        let lines: Vec<&str> =
            self.strays.iter().map(|(_, whole)| *whole).chain([self.below]).collect();
        normalise(&lines.join("\n"))
    }

    /// The first line of the text that looks as if it were meant for the header.
    pub(super) fn warning(&self) -> Option<TagWarning> {
        if let Some((word, _)) = self.strays.first() {
            return Some(TagWarning::UnknownKey(excerpt(word)));
        }
        let is_terse =
            |line: &Line<'_>| !line.value.contains(is_whitespace) && !line.value.starts_with("//");
        if let Some(line) = Line::first_of(self.below).filter(is_terse) {
            return Some(TagWarning::UnknownKey(excerpt(line.word)));
        }
        let paragraph = self.below.lines().skip_while(|line| trim(line).is_empty());
        let late = paragraph
            .take_while(|line| !trim(line).is_empty())
            .find_map(super::near_miss::intended_key);
        late.map(|key| TagWarning::BelowHeader(key.as_str()))
    }
}

pub(super) fn parse<T: FromStr<Err = InvalidValue>>(key: Key, value: &str) -> Result<T, TagError> {
    value.parse().map_err(|cause| match value {
        "" => TagError::Empty(key.as_str()),
        _ => TagError::Invalid { key: key.as_str(), cause },
    })
}
