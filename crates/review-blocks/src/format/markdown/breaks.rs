//! What a line break inside a paragraph means.
//!
//! CommonMark reads it as a space. The dialects that sites are built with (MkDocs, Docusaurus, MyST,
//! Pandoc, kramdown, Hugo, Obsidian and others) put markup on lines of its own, and there it is more.

use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::{EastAsianWidth, GeneralCategory, GeneralCategoryGroup, Script};

pub(super) enum Break {
    /// It parts two words.
    Space,
    /// It is inside a run of a script that has no spaces.
    Nothing,
    /// It is markup.
    Markup,
}

/// How a line starts that is markup from end to end.
const WHOLE_LINES: &[&str] = &[
    "!!!",
    "???",
    "===",
    "::",
    "!> ",
    "?> ",
    "///",
    "@@@",
    "+++", // admonitions, tabs and containers
    "{%",
    "{{<",
    "{{%",
    "{{#",
    "{:",
    "{.",
    "{#", // templates and attributes
    "[!",
    "[TOC]",
    "[[_TOC_]]",
    "[[toc]]",
    "--8<--", // callouts and inclusions
    "| ",
    "+--",
    "+==",
    "*[",
    "% ", // line blocks, grid tables, abbreviations and comments
    "\\begin{",
    "\\end{", // mathematics
];

/// How a line starts that opens something whose text may wrap: a definition.
const OPENINGS: &[&str] = &[": ", ":\t", "~ "];

/// What the lines of a paragraph so far say about its next one.
#[derive(Default)]
pub(super) struct Paragraph {
    /// What kind of item its first line is, once that has been seen.
    first: Option<Option<Item>>,
    /// Whether it has had a line of markup, after which indentation says what is inside that.
    is_marked: bool,
}

/// A line that is an item only in a paragraph that starts with one like it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    /// `a.`, `(iv)` or `#.`
    Lettered,
    /// `Title: …`
    Field,
    /// `import` or `export`, in MDX.
    Statement,
}

impl Paragraph {
    /// `gap` is the break, with the blanks before it and the next line's indentation.
    pub(super) fn judge(&mut self, source: &str, gap: &Range<usize>) -> Break {
        let (before, after) = (&source[..gap.start], &source[gap.end..]);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let (last, next) =
            (content_of(line), after.split('\n').next().unwrap_or_default().trim_end());
        let indentation = source[gap.clone()].rsplit('\n').next().unwrap_or_default();
        let first = *self.first.get_or_insert_with(|| item(last));

        let was_marked = self.is_marked;
        self.is_marked |= is_markup(last);
        let is_option = |line: &str| was_marked && line.starts_with(':');
        let has_meaning = [last, next].into_iter().any(|line| is_markup(line) || is_option(line))
            || OPENINGS.iter().any(|start| next.starts_with(start))
            || (first.is_some() && item(next) == first)
            || (was_marked && indentation.len() != line.len() - last.len());
        match before.chars().next_back().zip(after.chars().next()) {
            _ if has_meaning => Break::Markup,
            Some((left, right)) if are_one_run(left, right) => Break::Nothing,
            _ => Break::Space,
        }
    }
}

/// A line without the marks of the quotes and lists that it is in.
fn content_of(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches([' ', '\t', '>']);
        let numbered = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let marks: &[char] =
            if numbered.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
        match numbered.strip_prefix(marks).filter(|rest| rest.starts_with([' ', '\t'])) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

fn is_markup(line: &str) -> bool {
    let is_component = line.strip_prefix('<').is_some_and(|tag| {
        tag.trim_start_matches('/').starts_with(char::is_uppercase) && tag.ends_with('>')
    });
    let is_target = line.starts_with('(') && line.ends_with(")=");
    // `[![` is a badge: an image inside a link.
    let is_listed =
        WHOLE_LINES.iter().any(|start| line.starts_with(start)) && !line.starts_with("[![");
    is_listed || is_component || is_target || line == "^"
}

fn item(line: &str) -> Option<Item> {
    let (word, _) = line.split_once(' ')?;
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
    };
    let is_ordinal = |mark: &str| {
        mark.len() == 1
            || (!mark.is_empty() && mark.chars().all(|it| "ivxIVX0123456789".contains(it)))
    };
    match word {
        "import" | "export" => Some(Item::Statement),
        _ if word.ends_with(':') && is_name(word.trim_end_matches(':')) => Some(Item::Field),
        _ => word
            .trim_start_matches('(')
            .strip_suffix(['.', ')'])
            .filter(|mark| is_ordinal(mark))
            .map(|_| Item::Lettered),
    }
}

/// Whether no space would stand between two characters. Korean has spaces, and so has Latin in Chinese.
fn are_one_run(left: char, right: char) -> bool {
    let is_shared = |character| "“”‘’…—·".contains(character);
    match [left, right].map(is_unspaced) {
        [true, true] => true,
        [true, false] => is_shared(right),
        [false, true] => is_shared(left),
        [false, false] => false,
    }
}

fn is_unspaced(character: char) -> bool {
    const SCRIPTS: &[Script] = &[
        Script::Han,
        Script::Hiragana,
        Script::Katakana,
        Script::Bopomofo,
        Script::Yi,
        Script::Thai,
        Script::Lao,
        Script::Khmer,
        Script::Myanmar,
        Script::Tibetan,
    ];
    if character.is_ascii() {
        return false;
    }
    let script = CodePointMapData::<Script>::new().get(character);
    let is_wide = [EastAsianWidth::Wide, EastAsianWidth::Fullwidth, EastAsianWidth::Halfwidth]
        .contains(&CodePointMapData::<EastAsianWidth>::new().get(character));
    let is_symbol = GeneralCategoryGroup::Symbol
        .contains(CodePointMapData::<GeneralCategory>::new().get(character));
    SCRIPTS.contains(&script) || (is_wide && script != Script::Hangul && !is_symbol)
}
