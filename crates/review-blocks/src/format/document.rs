//! What every markup shares: a part for each heading, up to the next heading of any level.

use std::ops::Range;

use super::piece::{Kind, Lines, Piece, with_lf, without_gap};
use super::{Format, extension};

/// Where a section starts, and what it is called.
#[derive(Debug)]
pub(super) struct Heading {
    /// With any line above it that gives its id.
    pub(super) range: Range<usize>,
    /// A section holds those of a higher level that follow it.
    pub(super) level: usize,
    pub(super) title: String,
    /// The anchor that the markup's usual tool makes of the title.
    pub(super) anchor: String,
    /// The one that its author chose.
    pub(super) id: Option<String>,
}

/// The preamble and the sections of `source`. `text_of` gives what is hashed of a part of it.
pub(super) fn sections(
    source: &str,
    headings: Vec<Heading>,
    text_of: impl Fn(Range<usize>) -> String,
) -> Vec<(Piece, Range<usize>)> {
    let lines = Lines::of(source);
    let starts = headings.iter().map(|heading| lines.start_of(heading.range.start));
    let starts = Vec::from_iter(starts.chain([source.len()]));
    let piece = |kind, range: Range<usize>| {
        let (text, gap) = without_gap(text_of(range.clone()));
        Piece { gap, ..Piece::new(kind, lines.spanned_by(&range), text) }
    };

    let mut pieces = vec![(piece(Kind::Preamble, 0..starts[0]), 0..starts[0])];
    let mut enclosing: Vec<(usize, usize)> = Vec::new();
    for (Heading { range, level, title, anchor, id }, bounds) in
        headings.into_iter().zip(starts.windows(2))
    {
        enclosing.truncate(enclosing.partition_point(|(outer, _)| *outer < level));
        let parent = enclosing.last().map_or(0, |(_, piece)| *piece);
        enclosing.push((level, pieces.len()));

        let section = piece(Kind::Section, bounds[0]..bounds[1]);
        let body = text_of(bounds[0]..range.end.min(bounds[1])).len().min(section.text.len());
        let (has_id, name) = (id.is_some(), id.unwrap_or(anchor));
        pieces.push((Piece { name, has_id, title, parent, body, ..section }, bounds[0]..bounds[1]));
    }
    pieces
}

/// As it is read: with LF line endings, and no byte-order mark.
pub(super) fn normal(source: &str) -> std::borrow::Cow<'_, str> {
    with_lf(source.strip_prefix('\u{feff}').unwrap_or(source))
}

/// A markup of which only the headings and the plainest paragraphs are understood.
#[derive(Debug)]
pub(super) struct Markup {
    pub(super) extensions: &'static [&'static str],
    pub(super) read: fn(&str) -> Outline,
}

#[derive(Default)]
pub(super) struct Outline {
    pub(super) headings: Vec<Heading>,
    /// The offsets of the line breaks that surely mean no more than a space.
    soft_breaks: Vec<usize>,
}

/// One line, without its break.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) start: usize,
    pub(super) text: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn all_of(source: &'a str) -> Vec<Self> {
        let line = |start: &mut usize, text: &'a str| {
            Some(Self { start: std::mem::replace(start, *start + text.len() + 1), text })
        };
        source.split_terminator('\n').scan(0, line).collect()
    }

    pub(super) fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }

    /// The character that it repeats, if it is nothing else.
    pub(super) fn rule(self) -> Option<char> {
        let first = self.text.chars().next().filter(char::is_ascii_punctuation)?;
        self.text.trim_end().chars().all(|other| other == first).then_some(first)
    }

    /// Whether its first word could number an item or label a note, as `a.`, `iv)` and `NOTE:` do.
    pub(super) fn starts_with_marker(self) -> bool {
        self.text.split_whitespace().next().is_some_and(|word| word.ends_with(['.', ')', ':', '>']))
    }
}

impl Outline {
    /// Takes the break between two lines for a space, unless it is beside white space, an escape, or
    /// a script that may put no spaces between its words.
    pub(super) fn join(&mut self, above: Line<'_>, below: Line<'_>) {
        let is_plain = |edge: Option<char>| {
            edge.is_some_and(|it| {
                matches!(it, '!'..='\u{8ff}' | '\u{2010}'..='\u{2027}') && !it.is_whitespace()
            })
        };
        let last = above.text.chars().next_back().filter(|last| *last != '\\');
        self.soft_breaks
            .extend((is_plain(last) && is_plain(below.text.chars().next())).then_some(above.end()));
    }

    fn unwrapped(&self, source: &str) -> String {
        let mut text = source.to_owned();
        self.soft_breaks.iter().for_each(|&at| text.replace_range(at..=at, " "));
        text
    }
}

impl Format for Markup {
    fn claims(&self, path: &str) -> bool {
        self.extensions.contains(&&*extension(path))
    }

    fn split(&self, _: &str, text: &str) -> Result<Vec<Piece>, String> {
        let source = normal(text);
        let outline = (self.read)(&source);
        let unwrapped = outline.unwrapped(&source);
        let sections = sections(&source, outline.headings, |range| unwrapped[range].to_owned());
        Ok(sections.into_iter().map(|(piece, _)| Piece { was_own: true, ..piece }).collect())
    }
}

/// Each section, as `name first-last`, with `=` before the name if that is its id.
#[cfg(test)]
pub(super) fn outline(format: &dyn Format, source: &str) -> Vec<String> {
    let show = |Piece { has_id, name, lines: [first, last], .. }: &Piece| {
        format!("{}{name} {first}-{last}", if *has_id { "=" } else { "" })
    };
    format.split("", source).expect("it refuses nothing")[1..].iter().map(show).collect()
}

/// Whether it matters if each `⏎` in `source` is a break or a space.
#[cfg(test)]
pub(super) fn minds_breaks(format: &dyn Format, source: &str) -> bool {
    let texts = |between| {
        let pieces = format.split("", &source.replace('⏎', between)).expect("it refuses nothing");
        Vec::from_iter(pieces.into_iter().map(|piece| piece.text))
    };
    texts("\n") != texts(" ")
}
