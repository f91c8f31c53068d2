//! Undoing the wrapping of paragraphs, and nothing else.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::breaks::{Break, Paragraph};

/// Some bytes, and what stands for them.
struct Edit {
    range: Range<usize>,
    text: String,
    /// Whether it is a line break that is no space, as all once were.
    is_no_space: bool,
}

/// Collects, from a parser's events, the edits that put each paragraph on one line.
#[derive(Default)]
pub(super) struct Unwrapper {
    /// In order, and apart from each other.
    edits: Vec<Edit>,
    paragraph: Paragraph,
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
            let range = start..line_break.end + indent;
            match self.paragraph.judge(source, &range) {
                Break::Space => self.edit(range, " "),
                Break::Nothing => self.push(Edit { range, text: String::new(), is_no_space: true }),
                Break::Markup => {
                    let text = format!("\n{}", &source[line_break.end..range.end]);
                    self.push(Edit { range, text, is_no_space: true });
                }
            }
        }
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Table(_)) => self.is_verbatim = true,
            Event::End(TagEnd::CodeBlock | TagEnd::Table) => self.is_verbatim = false,
            _ if self.is_verbatim => {}
            Event::Start(Tag::Paragraph | Tag::Item | Tag::Heading { .. }) => {
                self.paragraph = Paragraph::default();
            }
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
        self.push(Edit { range, text: text.to_owned(), is_no_space: false });
    }

    fn push(&mut self, edit: Edit) {
        if self.edits.last().is_none_or(|last| last.range.end <= edit.range.start) {
            self.edits.push(edit);
        }
    }

    /// The `range` of `source`, unwrapped.
    pub(super) fn text(&self, source: &str, range: Range<usize>) -> String {
        self.edited(source, range, |edit| &edit.text)
    }

    /// The same with every line break read as a space, if that makes a difference. Old pins are of this.
    pub(super) fn former_text(&self, source: &str, range: Range<usize>) -> Option<String> {
        let differs = self.edits_in(&range).any(|edit| edit.is_no_space);
        differs.then(|| {
            self.edited(source, range, |edit| if edit.is_no_space { " " } else { &edit.text })
        })
    }

    fn edits_in(&self, range: &Range<usize>) -> impl Iterator<Item = &Edit> {
        let first = self.edits.partition_point(|edit| edit.range.start < range.start);
        self.edits[first..].iter().take_while(|edit| edit.range.end <= range.end)
    }

    fn edited(&self, source: &str, range: Range<usize>, replacement: fn(&Edit) -> &str) -> String {
        let (mut text, mut copied) = (String::with_capacity(range.len()), range.start);
        for edit in self.edits_in(&range) {
            text.extend([&source[copied..edit.range.start], replacement(edit)]);
            copied = edit.range.end;
        }
        text + &source[copied..range.end]
    }
}
