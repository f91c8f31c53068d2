//! What one part of a file defines for the others.

use std::collections::HashMap;

use pulldown_cmark::{Event, Parser, Tag};

use super::render::OPTIONS;

/// A file's reference links and footnotes, by their labels in lower case.
#[derive(Default)]
pub(crate) struct Definitions {
    targets: HashMap<String, String>,
    footnotes: HashMap<String, String>,
}

impl Definitions {
    pub(crate) fn of(file: &str) -> Self {
        let parser = Parser::new_ext(file, OPTIONS);
        let links = parser.reference_definitions().iter();
        let targets =
            links.map(|(label, it)| (label.to_lowercase(), it.dest.to_string())).collect();
        let mut footnotes = HashMap::new();
        for (event, range) in parser.into_offset_iter() {
            if let Event::Start(Tag::FootnoteDefinition(label)) = event {
                footnotes.entry(label.to_lowercase()).or_insert_with(|| file[range].to_owned());
            }
        }
        Self { targets, footnotes }
    }

    pub(crate) fn target(&self, label: &str) -> Option<String> {
        self.targets.get(&label.to_lowercase()).cloned()
    }

    /// Its definition, as it is written.
    pub(crate) fn footnote(&self, label: &str) -> Option<String> {
        self.footnotes.get(&label.to_lowercase()).cloned()
    }
}
