//! `changeset-text.json`: each changed block as it reads, and how its versions differ.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexMap;
use review_flow::{ChangedText, Excerpt, Text};
use review_model::{Aspect, ChangeKind, Hash};
use serde::Serialize;

use crate::highlight::Syntax;
use crate::images::{Images, Picture};
use crate::prose::{self, Definitions, Rendered, Renderer, Surroundings};
use crate::source::{self, Source};
use crate::words;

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
    /// By path: why such an image is not shown, or is not what its name says.
    #[serde(rename = "imageNotes", skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    image_notes: BTreeMap<String, String>,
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
    /// Why it is not shown though it has the name of an image, or is not what its name says.
    #[serde(rename = "imageNote", skip_serializing_if = "Option::is_none")]
    image_note: Option<String>,
    /// The footnotes that it uses and that are defined elsewhere in its file, as HTML.
    #[serde(skip_serializing_if = "Option::is_none")]
    footnotes: Option<String>,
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
    /// Whether `rendered` would mislead unless its versions stand side by side.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    apart: bool,
    /// Whether both versions read the same, as when a block only moved.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    same: bool,
    /// Two blocks have the same value here if the same words were replaced by the same, and nothing else changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<String>,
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
    images: BTreeMap<String, Picture>,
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
        let (mut images, mut image_notes) = (BTreeMap::new(), BTreeMap::new());
        for (path, Picture { address, note }) in builder.images {
            images.extend(address.map(|address| (path.clone(), address)));
            image_notes.extend(note.map(|note| (path, note)));
        }
        Self { format: "folio-changeset-text/v1", sanitised: true, blocks, images, image_notes }
    }
}

impl Builder {
    fn entry(&mut self, position: usize, text: &ChangedText) -> Entry {
        // The head is first, so that its images are the ones that are shown.
        let (head, base) = (self.version(text.head.as_ref()), self.version(text.base.as_ref()));
        let file = text.head.as_ref().or(text.base.as_ref()).map_or("", |excerpt| &excerpt.file);
        let is_only_edited = text.change.kind() == ChangeKind::Changed
            && text.change.aspects().iter().all(|aspect| *aspect == Aspect::Prose);
        let to_head = |from: &Version| Diff {
            edit: is_only_edited.then(|| from.edit(&head)).flatten(),
            ..from.diff(&head, file)
        };
        let compare = |(commit, then): &(_, Excerpt)| {
            let image = self.room.embed(then, &then.file).address;
            let differs =
                image.is_some() || then.text.as_ref().is_some_and(|then| *then != head.text);
            differs.then(|| {
                (ToString::to_string(commit), Diff { image, ..to_head(&self.version(Some(then))) })
            })
        };
        let since = text.earlier.iter().filter_map(compare).collect();
        Entry {
            position,
            title: [&head, &base].iter().find_map(|version| version.rendered.as_ref()?.title()),
            change: review_report::words::change(&text.change),
            diff: to_head(&base),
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
        let (front, body) = text.front_matter_and_body();
        Version { rendered: self.render(front, body, excerpt), text }
    }

    fn render(&mut self, front: &str, body: &str, excerpt: &Excerpt) -> Option<Rendered> {
        let around = &mut InFile { excerpt, definitions: &mut self.definitions };
        let rendered = self.renderer.render(front, body, around)?;
        for path in &rendered.images {
            self.images.entry(path.clone()).or_insert_with(|| self.room.embed(excerpt, path));
        }
        Some(rendered)
    }

    fn side(&mut self, excerpt: &Excerpt, version: &Version) -> Side {
        let (picture, rendered) =
            (self.room.embed(excerpt, &excerpt.file), version.rendered.as_ref());
        let footnotes = rendered.map(|it| &it.footnotes).filter(|notes| !notes.is_empty());
        Side {
            prose: version.text.prose().to_owned(),
            html: rendered.map(Rendered::html).unwrap_or_default(),
            image: picture.address,
            image_note: picture.note,
            footnotes: footnotes
                .and_then(|notes| Some(self.render("", notes, excerpt)?.for_reading())),
        }
    }
}

impl Version {
    fn diff(&self, later: &Self, file: &str) -> Diff {
        let (old, new) = (self.text.prose_lines(), later.text.prose_lines());
        let (old_code, new_code) = (self.text.code(), later.text.code());
        let has_prose = !(old.is_empty() && new.is_empty());
        let has_code = old_code != new_code || !(has_prose || new_code.is_empty());
        let rendered = self.rendered.as_ref().zip(later.rendered.as_ref()).filter(|_| has_prose);
        let compared = rendered.map(|(old, new)| prose::diff(old, new));
        let shows_nothing = compared.as_ref().is_some_and(|it| !it.shows_a_change());
        let is_rewritten = || !old.split_whitespace().eq(new.split_whitespace());
        let unseen = rendered.is_some_and(|(old, new)| old.unseen.differs_from(&new.unseen))
            || (shows_nothing && is_rewritten());
        let lines = |[old, new]: [&str; 2], is_numbered: bool, syntax| {
            let [old, new] = [(old, self), (new, later)].map(|(text, version)| {
                Source::new(text, Some(if is_numbered { version.text.line_numbers() } else { &[] }))
            });
            source::diff(old, new, syntax)
        };
        Diff {
            unseen,
            apart: compared.as_ref().is_some_and(|it| it.must_stand_apart),
            same: old_code == new_code
                && old == new
                && if has_prose { shows_nothing } else { has_code },
            rendered: compared.map(|it| it.html()),
            source: has_prose.then(|| lines([&old, &new], true, Syntax::default())),
            code: has_code.then(|| lines([old_code, new_code], !has_prose, Syntax::of_file(file))),
            ..Diff::default()
        }
    }

    fn edit(&self, later: &Self) -> Option<String> {
        let [old, new] = [self, later].map(|it| it.text.code().to_owned() + &it.text.prose_lines());
        const LONGEST: usize = 64 << 10;
        let replaced =
            (old.len() + new.len() <= LONGEST).then(|| words::replacements(&old, &new))?;
        let is_known = !(old.is_empty() || new.is_empty() || replaced.is_empty());
        is_known.then(|| Hash::of(format!("{replaced:?}")).as_str()[..32].to_owned())
    }
}

impl InFile<'_> {
    fn definitions(&mut self) -> &Definitions {
        let excerpt = self.excerpt;
        self.definitions.entry(excerpt.place()).or_insert_with(|| {
            Definitions::of(&String::from_utf8_lossy(
                &excerpt.read(&excerpt.file).unwrap_or_default(),
            ))
        })
    }
}

impl Surroundings for InFile<'_> {
    fn link_target(&mut self, label: &str) -> Option<String> {
        self.definitions().target(label)
    }

    fn footnote(&mut self, label: &str) -> Option<String> {
        self.definitions().footnote(label)
    }

    fn path_of(&self, link: &str) -> Option<String> {
        self.excerpt.resolve(link)
    }
}
