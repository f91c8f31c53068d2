//! Which section lists which block.

use std::collections::HashMap;
use std::sync::Arc;

use review_git::path;

use super::manifest::Manifest;
use super::mask::{Masked, StringField};

/// A `blocks` list, under the name of the object that holds it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Section {
    pub(super) name: String,
    pub(super) items: Vec<String>,
}

pub(super) fn read(source: &Masked<'_>) -> Vec<Section> {
    let lists: Vec<_> = source.list_fields("blocks").collect();
    if lists.is_empty() {
        return Vec::new();
    }
    let brackets = source.pairs(b'[', b']');
    let [labels, titles] =
        ["label", "title"].map(|name| source.string_fields(name).collect::<Vec<_>>());
    let mut objects = Objects { source, open: Vec::new(), scanned: 0 };
    let (mut sections, mut listed_up_to) = (Vec::new(), 0);
    for (count, list) in lists.into_iter().enumerate() {
        // A list inside another adds nothing: the outer one has placed its items, and the first placement wins.
        if list.start < listed_up_to {
            continue;
        }
        let object = objects.around(list.start);
        let first_in_object = |fields: &[StringField<'_>]| {
            let field = fields.get(fields.partition_point(|field| field.start < object));
            field.filter(|field| field.start < list.start).map(|field| field.value.to_owned())
        };
        let name = first_in_object(&labels)
            .or_else(|| first_in_object(&titles))
            .unwrap_or_else(|| format!("#{count}"));
        let inside = Masked::inside(list, &brackets);
        listed_up_to = inside.end;
        sections.push(Section { name, items: source.strings(inside).map(str::to_owned).collect() });
    }
    sections
}

/// Tracks the unclosed braces in one pass over a file.
struct Objects<'a> {
    source: &'a Masked<'a>,
    open: Vec<usize>,
    scanned: usize,
}

impl Objects<'_> {
    /// Where the innermost object around `at` starts. Ask in rising order.
    fn around(&mut self, at: usize) -> usize {
        for (offset, brace) in self.source.mask[self.scanned..at].match_indices(['{', '}']) {
            if brace == "{" {
                self.open.push(self.scanned + offset);
            } else {
                self.open.pop();
            }
        }
        self.scanned = at;
        self.open.last().copied().unwrap_or_default()
    }
}

/// Where a section lists a block.
pub(super) struct Placement {
    pub(super) key: Arc<str>,
    /// Its position in that section.
    pub(super) index: usize,
    /// Its position among all placements, which within a chapter is reading order.
    pub(super) rank: usize,
}

/// The placement of each listed manifest, by its path.
pub(super) fn place<'a>(
    manifests: impl Iterator<Item = (&'a str, &'a Manifest)>,
) -> HashMap<String, Placement> {
    let mut places = HashMap::new();
    for (file, manifest) in manifests {
        let directory = path::split(file).0;
        for section in manifest.sections() {
            let key: Arc<str> =
                format!("{}::{}", if directory.is_empty() { "." } else { directory }, section.name)
                    .into();
            for (index, item) in section.items.iter().enumerate() {
                if let Some(listed) = path::resolve(directory, &format!("{item}.ts")) {
                    let rank = places.len();
                    places.entry(listed).or_insert_with(|| Placement {
                        key: key.clone(),
                        index,
                        rank,
                    });
                }
            }
        }
    }
    places
}
