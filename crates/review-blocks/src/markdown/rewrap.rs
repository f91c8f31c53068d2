//! Undoing the wrapping of paragraphs, and nothing else.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

/// Collects, from a parser's events, the edits that put each paragraph on one line.
#[derive(Default)]
pub(super) struct Unwrapper {
    /// In order, and apart from each other.
    edits: Vec<(Range<usize>, String)>,
    /// A line break whose next line has not been seen yet.
    open_break: Option<Range<usize>>,
    /// Where the last event ended, or for one that opens something, where it started.
    seen: usize,
    is_verbatim: bool,
}

impl Unwrapper {
    pub(super) fn see(&mut self, source: &str, event: &Event<'_>, range: &Range<usize>) {
        if let Some(line_break) = self.open_break.take() {
            let content = if matches!(event, Event::End(_)) { range.end } else { range.start };
            let before_content = source.get(line_break.end..content).unwrap_or_default();
            let indent =
                before_content.len() - before_content.trim_start_matches([' ', '\t', '>']).len();
            let start = source[..line_break.start].trim_end_matches([' ', '\t']).len();
            self.edit(start..line_break.end + indent, " ");
        }
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Table(_)) => self.is_verbatim = true,
            Event::End(TagEnd::CodeBlock | TagEnd::Table) => self.is_verbatim = false,
            _ if self.is_verbatim => {}
            Event::SoftBreak => self.open_break = Some(range.clone()),
            Event::Code(code) if source[range.clone()].contains('\n') => {
                let span = &source[range.clone()];
                let ticks = &span[..span.len() - span.trim_start_matches('`').len()];
                self.edit(range.clone(), &[ticks, code, ticks].concat());
            }
            Event::Text(_) => self.see_sentence_ends(source, range),
            Event::InlineHtml(_) => self.see_breaks(source, range.clone()),
            // A link's address, title and reference have no events of their own.
            Event::End(TagEnd::Link | TagEnd::Image) => {
                self.see_breaks(source, self.seen.min(range.end)..range.end)
            }
            _ => {}
        }
        self.seen = if matches!(event, Event::Start(_)) { range.start } else { range.end };
    }

    fn see_breaks(&mut self, source: &str, range: Range<usize>) {
        for at in source[range.clone()].match_indices('\n').map(|(at, _)| range.start + at) {
            self.edit(at..source.len() - source[at + 1..].trim_start_matches(' ').len(), " ");
        }
    }

    /// Some editors put two spaces after a sentence, and add or drop one when they wrap there.
    fn see_sentence_ends(&mut self, source: &str, range: &Range<usize>) {
        for at in source[range.clone()].match_indices("  ").map(|(at, _)| range.start + at) {
            let before = source[..at].trim_end_matches([')', ']', '"', '\'', '*', '_', '”', '’']);
            if before.ends_with(['.', '?', '!']) && !source[at + 2..].starts_with([' ', '\n']) {
                self.edit(at..at + 2, " ");
            }
        }
    }

    fn edit(&mut self, range: Range<usize>, text: &str) {
        if self.edits.last().is_none_or(|(last, _)| last.end <= range.start) {
            self.edits.push((range, text.to_owned()));
        }
    }

    /// The `range` of `source`, unwrapped.
    pub(super) fn text(&self, source: &str, range: Range<usize>) -> String {
        let first = self.edits.partition_point(|(edit, _)| edit.start < range.start);
        let (mut text, mut copied) = (String::with_capacity(range.len()), range.start);
        for (edit, replacement) in
            self.edits[first..].iter().take_while(|(edit, _)| edit.end <= range.end)
        {
            text.extend([&source[copied..edit.start], replacement]);
            copied = edit.end;
        }
        text + &source[copied..range.end]
    }
}
