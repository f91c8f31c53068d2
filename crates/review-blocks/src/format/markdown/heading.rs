//! A heading's title, and the name that GitHub gives it.

use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use crate::format::document;

pub(super) struct Heading {
    level: HeadingLevel,
    pub(super) range: Range<usize>,
    /// What a reader sees of it.
    text: String,
    /// Where in `text` the last code span ends. An id comes after that.
    code_end: usize,
    open_images: usize,
}

impl Heading {
    pub(super) fn new(level: HeadingLevel, range: Range<usize>) -> Self {
        Self { level, range, text: String::new(), code_end: 0, open_images: 0 }
    }

    pub(super) fn see(&mut self, event: &Event<'_>) {
        match event {
            Event::Start(Tag::Image { .. }) => self.open_images += 1,
            Event::End(TagEnd::Image) => self.open_images -= 1,
            _ if self.open_images > 0 => {}
            Event::Text(text) => self.text.push_str(text),
            Event::Code(text) | Event::InlineMath(text) => {
                self.text.push_str(text);
                self.code_end = self.text.len();
            }
            Event::SoftBreak => self.text.push(' '),
            _ => {}
        }
    }

    pub(in crate::format) fn named(&self, source: &str) -> document::Heading {
        let ((title, id), range) = (self.title_and_id(source), self.range.clone());
        let (anchor, id) = (slug(title), id.map(str::to_owned));
        document::Heading { range, level: self.level as usize, title: title.to_owned(), anchor, id }
    }

    /// Cuts off a closing `{#id}`. The parser's own option would cut off any braces, as in `/users/{id}`.
    fn title_and_id(&self, source: &str) -> (&str, Option<&str>) {
        let with_id = || {
            let (title, attributes) = self.text.strip_suffix('}')?.rsplit_once('{')?;
            let mut attributes = attributes.trim_start_matches(':').split_whitespace();
            let is_list = attributes
                .clone()
                .all(|attribute| attribute.starts_with(['#', '.']) || attribute.contains('='));
            let is_plain =
                title.len() >= self.code_end && !source[self.range.clone()].contains("\\{");
            let id = attributes
                .find_map(|attribute| attribute.strip_prefix('#'))
                .filter(|id| is_list && is_plain && !id.is_empty())?;
            Some((title.trim_end(), Some(id)))
        };
        with_id().unwrap_or((&self.text, None))
    }
}

/// Lower case, with a hyphen for each space, and without punctuation or symbols.
pub(crate) fn slug(title: &str) -> String {
    const KEPT: GeneralCategoryGroup = GeneralCategoryGroup::Mark
        .union(GeneralCategoryGroup::DecimalNumber)
        .union(GeneralCategoryGroup::ConnectorPunctuation);
    let categories = CodePointMapData::<GeneralCategory>::new();
    let kept = |character: char| match character {
        ' ' | '-' => Some('-'),
        _ => (character.is_alphabetic() || KEPT.contains(categories.get(character)))
            .then_some(character),
    };
    title.to_lowercase().chars().filter_map(kept).collect()
}
