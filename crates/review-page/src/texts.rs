//! `changeset-text.json`: each changed block as it reads, and how its versions differ.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexMap;
use review_flow::{ChangedText, Excerpt, Text};
use review_model::ChangeKind;
use serde::Serialize;

use crate::images::Images;
use crate::prose::{self, Definitions, Rendered, Renderer, Surroundings};
use crate::source;

/// The text of a changeset's blocks, in the format `folio-changeset-text/v1`.
#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct ChangesetText {
    #[serde(rename = "$schema")]
    format: &'static str,
    /// Always true. The folio platform's own file is not sanitised, and the page shows that as source.
    sanitised: bool,
    /// By label. A removed block whose label another has taken has `removed:` before it.
    blocks: IndexMap<String, Entry>,
    /// The repository's images that the prose shows, by path, as data addresses.
    images: BTreeMap<String, String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Entry {
    /// Its place in reading order, from 0.
    position: usize,
    /// Its heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// How it changed, in words.
    change: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<Side>,
    /// From the base to the head.
    diff: Diff,
    /// From each earlier commit that a reviewer read to the head.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    since: BTreeMap<String, Diff>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Side {
    /// Its Markdown, as written.
    prose: String,
    /// That, rendered and sanitised.
    html: String,
    /// The block itself as a data address, if it is an image.
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<String>,
}

/// Each part is HTML.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Diff {
    /// The Markdown, rendered.
    #[serde(skip_serializing_if = "Option::is_none")]
    rendered: Option<String>,
    /// The Markdown, line by line.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    /// The code, or a folio block's manifest, line by line.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    /// The earlier version as a data address, if it is an image and is not the base's.
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<String>,
    /// Whether the source has a change that does not show when it is rendered.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    unseen: bool,
}

/// One version of a block. One that is absent is empty.
#[derive(Default)]
struct Version {
    text: Text,
    /// Nothing where there is Markdown that cannot be rendered.
    rendered: Option<Rendered>,
}

struct Builder {
    renderer: Renderer,
    room: Images,
    images: BTreeMap<String, String>,
    definitions: HashMap<String, Definitions>,
}

struct InFile<'a> {
    excerpt: &'a Excerpt,
    definitions: &'a mut HashMap<String, Definitions>,
}

impl ChangesetText {
    /// Renders and compares `texts`, which are in reading order.
    pub fn of(texts: &[ChangedText]) -> Self {
        let (images, definitions) = Default::default();
        let mut builder =
            Builder { renderer: Renderer::new(), room: Images::new(), images, definitions };
        let present: HashSet<_> = texts
            .iter()
            .filter(|text| text.head.is_some())
            .map(|text| text.change.label())
            .collect();
        let entry = |(position, text): (usize, &ChangedText)| {
            let label = text.change.label();
            let is_taken = text.change.kind() == ChangeKind::Removed && present.contains(label);
            (
                format!("{}{label}", if is_taken { "removed:" } else { "" }),
                builder.entry(position, text),
            )
        };
        let blocks = texts.iter().enumerate().map(entry).collect();
        Self { format: "folio-changeset-text/v1", sanitised: true, blocks, images: builder.images }
    }
}

impl Builder {
    fn entry(&mut self, position: usize, text: &ChangedText) -> Entry {
        // The head is first, so that its images are the ones that are shown.
        let (head, base) = (self.version(text.head.as_ref()), self.version(text.base.as_ref()));
        let compare = |(commit, then): &(_, Excerpt)| {
            let image = self.room.embed(then, &then.file);
            let differs =
                image.is_some() || then.text.as_ref().is_some_and(|then| *then != head.text);
            differs.then(|| {
                (
                    ToString::to_string(commit),
                    Diff { image, ..self.version(Some(then)).diff(&head) },
                )
            })
        };
        let since = text.earlier.iter().filter_map(compare).collect();
        Entry {
            position,
            title: [&head, &base].iter().find_map(|version| version.rendered.as_ref()?.title()),
            change: review_report::words::change(&text.change),
            diff: base.diff(&head),
            base: text.base.as_ref().map(|excerpt| self.side(excerpt, &base)),
            head: text.head.as_ref().map(|excerpt| self.side(excerpt, &head)),
            since,
        }
    }

    fn version(&mut self, excerpt: Option<&Excerpt>) -> Version {
        let text = excerpt.and_then(|excerpt| excerpt.text.clone()).unwrap_or_default();
        let Some(excerpt) = excerpt.filter(|_| !text.prose().is_empty()) else {
            return Version { text, rendered: Some(Rendered::default()) };
        };
        let rendered = self
            .renderer
            .render(text.prose(), &mut InFile { excerpt, definitions: &mut self.definitions });
        for path in rendered.iter().flat_map(|rendered| &rendered.images) {
            if !self.images.contains_key(path) {
                self.images
                    .extend(self.room.embed(excerpt, path).map(|image| (path.clone(), image)));
            }
        }
        Version { text, rendered }
    }

    fn side(&mut self, excerpt: &Excerpt, version: &Version) -> Side {
        Side {
            prose: version.text.prose().to_owned(),
            html: version.rendered.as_ref().map(Rendered::html).unwrap_or_default(),
            image: self.room.embed(excerpt, &excerpt.file),
        }
    }
}

impl Version {
    fn diff(&self, later: &Self) -> Diff {
        let (old, new) = (self.text.prose_lines(), later.text.prose_lines());
        let (old_code, new_code) = (self.text.code(), later.text.code());
        let has_prose = !(old.is_empty() && new.is_empty());
        let has_code = old_code != new_code || !(has_prose || new_code.is_empty());
        let rendered = self.rendered.as_ref().zip(later.rendered.as_ref()).filter(|_| has_prose);
        let html = rendered.map(|(old, new)| prose::diff(old, new));
        let shows_nothing =
            html.as_ref().is_some_and(|html| !html.contains("<ins>") && !html.contains("<del>"));
        let is_rewritten = || !old.split_whitespace().eq(new.split_whitespace());
        Diff {
            unseen: rendered.is_some_and(|(old, new)| old.unseen.differs_from(&new.unseen))
                || (shows_nothing && is_rewritten()),
            rendered: html,
            image: None,
            source: has_prose.then(|| source::diff(&old, &new)),
            code: has_code.then(|| source::diff(old_code, new_code)),
        }
    }
}

impl Surroundings for InFile<'_> {
    fn link_target(&mut self, label: &str) -> Option<String> {
        let excerpt = self.excerpt;
        let read = || {
            Definitions::of(&String::from_utf8_lossy(
                &excerpt.read(&excerpt.file).unwrap_or_default(),
            ))
        };
        self.definitions.entry(excerpt.place()).or_insert_with(read).target(label)
    }

    fn path_of(&self, link: &str) -> Option<String> {
        self.excerpt.resolve(link)
    }
}
