//! Finding fields in TypeScript without parsing it, as the folio format defines.
//!
//! Searches run on a mask: a copy of the same length in which comments and the insides of strings
//! are spaces. Values are cut from the text at the same offsets.

use std::ops::Range;

use review_model::tag::is_whitespace;

pub(super) struct Masked<'a> {
    pub(super) text: &'a str,
    pub(super) mask: String,
    /// Where a string or a comment opens that nothing closes.
    pub(super) unterminated: Option<usize>,
}

/// `name: "value"`.
#[derive(Clone, Copy)]
pub(super) struct StringField<'a> {
    pub(super) start: usize,
    /// As written: escapes are not decoded.
    pub(super) value: &'a str,
}

/// `name: [`.
#[derive(Clone, Copy)]
pub(super) struct ListField {
    pub(super) start: usize,
    pub(super) bracket: usize,
}

impl<'a> Masked<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let (mut mask, mut unterminated, mut at) = (bytes.to_vec(), None, 0);
        while at < bytes.len() {
            // What to blank, and how long the delimiter after it is.
            let (from, end, closer) = match bytes[at..] {
                [b'/', b'/', ..] => (
                    at,
                    Some(memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end)),
                    0,
                ),
                [b'/', b'*', ..] => (at, text[at + 2..].find("*/").map(|end| at + end + 4), 0),
                [quote @ (b'"' | b'\'' | b'`'), ..] => {
                    (at + 1, closing_quote(bytes, at + 1, quote), 1)
                }
                _ => {
                    at += 1;
                    continue;
                }
            };
            unterminated = end.is_none().then_some(at);
            let end = end.unwrap_or(bytes.len());
            mask[from..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
            at = end + closer;
        }
        let mask = String::from_utf8(mask).expect("only whole characters are blanked");
        Self { text, mask, unterminated }
    }

    /// The offset of each `word` in the code.
    pub(super) fn words(&self, word: &'static str) -> impl Iterator<Item = usize> {
        let candidates = memchr::memchr_iter(word.as_bytes()[0], self.mask.as_bytes());
        candidates.filter(move |&at| self.mask[at..].starts_with(word))
    }

    /// The offset after `word` at `at`, a colon, and the whitespace around that.
    pub(super) fn value_of(&self, word: &str, at: usize) -> Option<usize> {
        let colon = self.skip_whitespace(at + word.len());
        self.mask[colon..].starts_with(':').then(|| self.skip_whitespace(colon + 1))
    }

    pub(super) fn skip_whitespace(&self, at: usize) -> usize {
        self.mask.len() - self.mask[at..].trim_start_matches(is_whitespace).len()
    }

    /// Whether `at` follows `{`, `,` or whitespace.
    pub(super) fn starts_member(&self, at: usize) -> bool {
        self.mask[..at].ends_with(|before| matches!(before, '{' | ',') || is_whitespace(before))
    }

    pub(super) fn string_fields(
        &self,
        name: &'static str,
    ) -> impl Iterator<Item = StringField<'a>> {
        self.words(name).filter_map(move |start| {
            let is_whole_word = !self.mask[..start].ends_with(is_identifier_part);
            let is_colon_on_line =
                self.mask[start + name.len()..].trim_start_matches([' ', '\t']).starts_with(':');
            let quote = self.value_of(name, start).filter(|_| is_whole_word && is_colon_on_line)?;
            Some(StringField { start, value: &self.text[self.string_at(quote)?] })
        })
    }

    pub(super) fn list_fields(&self, name: &'static str) -> impl Iterator<Item = ListField> {
        self.words(name).filter(|&start| start == 0 || self.starts_member(start)).filter_map(
            move |start| {
                let bracket = self
                    .value_of(name, start)
                    .filter(|&value| self.mask[value..].starts_with('['))?;
                Some(ListField { start, bracket })
            },
        )
    }

    /// Each `open` in the code with the `close` that matches it, in order of opening.
    pub(super) fn pairs(&self, open: u8, close: u8) -> Vec<(usize, Option<usize>)> {
        let (mut pairs, mut unclosed) = (Vec::new(), Vec::new());
        for at in memchr::memchr2_iter(open, close, self.mask.as_bytes()) {
            if self.mask.as_bytes()[at] == open {
                unclosed.push(pairs.len());
                pairs.push((at, None));
            } else if let Some(index) = unclosed.pop() {
                pairs[index].1 = Some(at);
            }
        }
        pairs
    }

    /// What is between a list's brackets, given the file's [`pairs`](Self::pairs) of them.
    pub(super) fn inside(list: ListField, brackets: &[(usize, Option<usize>)]) -> Range<usize> {
        let pair = brackets.binary_search_by_key(&list.bracket, |(open, _)| *open).ok();
        list.bracket..pair.and_then(|pair| brackets[pair].1).unwrap_or(list.bracket)
    }

    /// The `"` and `'` strings in `range`, at any depth.
    pub(super) fn strings(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> {
        let mut at = range.start;
        std::iter::from_fn(move || {
            let inside = self.string_at(at + self.mask.get(at..range.end)?.find(['"', '\''])?)?;
            at = inside.end + 1;
            Some(&self.text[inside])
        })
    }

    /// The inside of the string whose `"` or `'` is at `at`.
    fn string_at(&self, at: usize) -> Option<Range<usize>> {
        let quote = self.mask[at..].chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        Some(at + 1..at + 1 + self.mask[at + 1..].find(quote)?)
    }

    pub(super) fn line_of(&self, at: usize) -> usize {
        self.text[..at].split('\n').count()
    }
}

pub(super) fn is_identifier_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$')
}

fn closing_quote(bytes: &[u8], mut at: usize, quote: u8) -> Option<usize> {
    loop {
        at += memchr::memchr2(quote, b'\\', bytes.get(at..)?)?;
        if bytes[at] == quote {
            return Some(at);
        }
        at += 2;
    }
}
