//! A heading's title, and the name that GitHub gives it.

use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

pub(super) struct Heading {
    pub(super) level: HeadingLevel,
    pub(super) range: Range<usize>,
    /// What a reader sees of it.
    text: String,
    open_images: usize,
}

impl Heading {
    pub(super) fn new(level: HeadingLevel, range: Range<usize>) -> Self {
        Self { level, range, text: String::new(), open_images: 0 }
    }

    pub(super) fn see(&mut self, event: &Event<'_>) {
        match event {
            Event::Start(Tag::Image { .. }) => self.open_images += 1,
            Event::End(TagEnd::Image) => self.open_images -= 1,
            _ if self.open_images > 0 => {}
            Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => {
                self.text.push_str(text)
            }
            Event::SoftBreak => self.text.push(' '),
            _ => {}
        }
    }

    /// Cuts off a closing `{#id}`. The parser's own option would cut off any braces, as in `/users/{id}`.
    pub(super) fn title_and_id(&self) -> (&str, Option<&str>) {
        let with_id = || {
            let (title, attributes) = self.text.strip_suffix('}')?.rsplit_once('{')?;
            let id = attributes
                .trim_start_matches(':')
                .split_whitespace()
                .find_map(|attribute| attribute.strip_prefix('#'));
            Some((title.trim_end(), Some(id.filter(|id| !id.is_empty())?)))
        };
        with_id().unwrap_or((&self.text, None))
    }
}

/// Lower case, with a hyphen for each space, and without punctuation or symbols.
pub(super) fn slug(title: &str) -> String {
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
