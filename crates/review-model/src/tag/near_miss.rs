//! Telling a tag that just missed the grammar from people talking.
//!
//! A line is a near miss only if its value also suits its key, so that "**Verdict:** looks good"
//! and "Blocks: #12" stay conversation. Quotes, fences and code spans never match.

use super::header::Key;
use super::{TagError, is_whitespace, items, trim};
use crate::id::excerpt;
use crate::{CommitPrefix, Judgement, Kind, Move, Outcome, Role};

/// What is wrong with a comment that is not a tag, if it was meant as one.
pub(super) fn find(body: &str) -> Option<TagError> {
    let mut lines = trim(body).lines().flat_map(|line| line.split(['\r', '\u{2028}', '\u{2029}']));
    let (first, second) = (lines.next()?, lines.next().unwrap_or_default());
    let Some(key) = intended_key(first) else {
        // As in "severity: high" above the tag.
        let is_field = field(first)
            .is_some_and(|(_, value)| !value.is_empty() && !value.contains(is_whitespace));
        return (is_field && intended_key(second).is_some())
            .then(|| TagError::NotFirst(excerpt(trim(first))));
    };
    let is_well_written =
        trim(first).split_once(':').is_some_and(|(word, _)| Key::named(word) == Some(key));
    match key {
        Key::Kind | Key::Role | Key::At if is_well_written => Some(TagError::Missing("block")),
        Key::Page | Key::Input if is_well_written => Some(TagError::Missing("verdict")),
        Key::Decision | Key::Outcome if is_well_written => Some(TagError::Missing("resolve")),
        _ => Some(TagError::NearMiss { line: excerpt(trim(first)), key: key.as_str() }),
    }
}

/// The key that `line` was meant to give, however it is decorated or spelt.
pub(super) fn intended_key(line: &str) -> Option<Key> {
    let (word, value) = field(line)?;
    let word = word.to_lowercase();
    let is_slip_for = |key: &Key| strsim::osa_distance(&word, key.as_str()) == 1;
    let key = Key::named(&word)
        .or_else(|| [Key::Block, Key::Verdict, Key::Resolve].into_iter().find(is_slip_for))?;
    // "Clock: fast" and "Lock: held" are words of their own, so a slip needs a likelier label.
    let is_other_word = key == Key::Block && !word.starts_with("block") && !is_label_like(value);
    (suits(key, value) && !is_other_word).then_some(key)
}

/// Splits `**word:** value`, `- word : value` and their like.
fn field(line: &str) -> Option<(&str, &str)> {
    const LONGEST_WORD: usize = 24;
    let is_emphasis = |character| matches!(character, '*' | '_') || is_whitespace(character);
    let line = line.trim_start_matches(|character| {
        is_emphasis(character) || matches!(character, '#' | '-' | '+')
    });
    let (word, rest) = line.split_at(line.find(|character: char| !character.is_alphabetic())?);
    let value = rest.trim_start_matches(is_emphasis).strip_prefix([':', '：', '='])?;
    (1..=LONGEST_WORD).contains(&word.len()).then(|| (word, value.trim_matches(is_emphasis)))
}

/// Whether `value` is likely to be meant for `key`.
pub(super) fn suits(key: Key, value: &str) -> bool {
    let word = value.trim_matches('`').to_ascii_lowercase();
    let is_one_item = items(value).count() == 1;
    match key {
        Key::Block => (is_one_item && !is_issue_reference(value)) || is_label_like(value),
        Key::Page | Key::Input => {
            is_one_item && value.contains(['.', '/']) && !value.contains("://")
        }
        Key::Kind => word.parse::<Kind>().is_ok(),
        Key::Role => value.parse::<Role>().is_ok(),
        Key::Verdict => word.parse::<Judgement>().is_ok(),
        Key::Waive => !value.is_empty(),
        Key::At => word.parse::<CommitPrefix>().is_ok(),
        Key::Resolve => word.starts_with("review-pr"),
        Key::Decision => word.parse::<Move>().is_ok(),
        Key::Outcome => word.parse::<Outcome>().is_ok(),
    }
}

/// Whether every item has the punctuation of a label, as `prose:dose` and `guide.md#dose` do.
fn is_label_like(value: &str) -> bool {
    let is_label = |item: &str| {
        item.contains([':', '#']) && item.contains(char::is_alphabetic) && !is_issue_reference(item)
    };
    !value.is_empty() && items(value).all(is_label)
}

/// `#12`, `owner/name#12` or an address.
fn is_issue_reference(item: &str) -> bool {
    let number = item.trim_end_matches('.').rsplit_once('#').map(|(_, number)| number);
    item.contains("://") || number.is_some_and(|number| number.parse::<u64>().is_ok())
}
