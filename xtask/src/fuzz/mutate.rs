//! Making odd inputs of good ones, and small ones of those that break a parser.

use std::ops::Range;

use fastrand::Rng;

use super::Target;

/// What trips any parser: line ends, odd spaces, characters of every width or that change it with their case, edge numbers.
const ODD: &[&str] = &[
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    "    ",
    "\0",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "\u{200b}",
    "é",
    "İ",
    "\u{212a}",
    "語",
    "💧",
    "\\",
    "\"",
    "'",
    "`",
    ",",
    ":",
    "0",
    "-1",
    "4294967295",
    "18446744073709551616",
];

/// One of the target's samples, after a few edits.
pub(super) fn input(target: &Target, random: &mut Rng) -> String {
    let mut text = pick(target.samples, random).to_owned();
    for _ in 0..random.usize(1..=8) {
        let span = span(&text, random);
        let (point, other) = (span.start..span.start, pick(target.samples, random));
        let (span, new) = match random.u8(..16) {
            0..3 => (span, String::new()),
            3..6 => (point, pick(ODD, random).to_owned()),
            6..9 => (point, pick(target.words, random).to_owned()),
            9 => (span, pick(ODD, random).to_owned()),
            10..12 => (span, pick(target.words, random).to_owned()),
            12 => (point, other[self::span(other, random).start..].to_owned()),
            13 => (point, text[span].repeat(random.usize(1..200))),
            14 => (span.clone(), text[span].to_uppercase()),
            _ => (span.start..text.len(), String::new()),
        };
        text.replace_range(span, &new);
    }
    text
}

fn pick<'a>(texts: &[&'a str], random: &mut Rng) -> &'a str {
    texts[random.usize(..texts.len())]
}

fn span(text: &str, random: &mut Rng) -> Range<usize> {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    start..text.floor_char_boundary(start + random.usize(..12))
}

/// Takes out ever shorter stretches, while the input still `breaks` the parser.
pub(super) fn shrink(mut text: String, breaks: impl Fn(&str) -> bool) -> String {
    let mut length = text.len();
    while length > 0 {
        let mut start = 0;
        while start < text.len() {
            let end = text.ceil_char_boundary(start + length);
            let shorter = [&text[..start], &text[end..]].concat();
            if breaks(&shorter) { text = shorter } else { start = end }
        }
        length /= 2;
    }
    text
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_planted_fault_is_found_and_shrunk() {
        static SLICER: Target = Target {
            name: "slicer",
            samples: &["key: value"],
            words: &["key"],
            check: |text, _| _ = text.find("💧").map(|at| &text[at + 1..]),
        };
        let found = crate::fuzz::fuzz(&SLICER, "".as_ref(), Rng::with_seed(1), Duration::MAX);
        drop(std::panic::take_hook());
        assert_eq!(found.unwrap_err().to_string(), "slicer: it breaks on \"💧\"");
    }
}
