//! The blocks added, removed or changed between two versions: `changeset.json`.

use serde::{Deserialize, Serialize};

use crate::{Commit, Hash, Label};

format_name!(ChangesetFormat, "folio-changeset/v1");

words! {
    /// What happened to a block. There will be no fourth case: finer points are [`Aspect`]s.
    pub ChangeKind, "a kind of change", {
        /// Only the head has it.
        Added = "added",
        /// Only the base has it.
        Removed = "removed",
        /// Both have it, and it differs.
        Changed = "changed",
    }
}

words! {
    /// One way in which two versions of a block differ.
    #[non_exhaustive]
    pub Aspect, "an aspect", {
        /// Its label.
        Renamed = "renamed",
        /// Its text.
        Prose = "prose",
        /// Its manifest: the title, caption and other fields of a folio block.
        Manifest = "manifest",
        /// Its section, or its order within it.
        Moved = "moved",
        /// Its file's mode, or its byte-order mark.
        Mode = "mode",
        /// The blank lines beside it.
        Spacing = "spacing",
    }
}

/// Where a block is in one version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Place {
    /// Its file. For a folio block that is its manifest; in a folio's own changeset, from the folio's root.
    pub file: String,
    /// What it is, such as `prose` or `table`.
    pub kind: String,
    /// The section that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// Its position in that section, counted from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// Its first and last line in `file`, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<[u32; 2]>,
    /// The hash that a verdict on this version is pinned to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pin: Option<Hash>,
    /// The pin that releases which read every line break as a space gave it, where that is another.
    #[serde(default, rename = "formerPin", skip_serializing_if = "Option::is_none")]
    pub former_pin: Option<Hash>,
    /// For a folio block that has prose, the Markdown file beside its manifest.
    #[serde(default, rename = "proseFile", skip_serializing_if = "Option::is_none")]
    pub prose_file: Option<String>,
    /// The version of the rules by which its file was split. A folio's blocks have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub splitter: Option<u32>,
}

/// What was one block under a file's bare path, until revpin learned to split it further.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Whole {
    /// That path.
    pub(crate) label: Label,
    /// The pins that it had in the base and in the head.
    pub(crate) pins: [Option<Hash>; 2],
}

impl Whole {
    /// The block `label`, with the `pins` that it had in the base and in the head.
    pub fn new(label: Label, pins: [Option<Hash>; 2]) -> Self {
        Self { label, pins }
    }
}

impl Place {
    /// A block of this `kind` in `file`, in no section.
    pub fn new(file: impl Into<String>, kind: impl Into<String>) -> Self {
        Self { file: file.into(), kind: kind.into(), ..Self::default() }
    }

    /// Its file, and a folio block's prose.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        [&self.file].into_iter().chain(&self.prose_file).map(String::as_str)
    }
}

/// One block that is not the same in base and head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(expecting = "a change, which is an object with `change` and `label`")]
pub struct Change {
    change: ChangeKind,
    /// Its label in the head; for a removed block, in the base.
    label: Label,
    /// Its label in the base, if it was renamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<Label>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    aspects: Vec<Aspect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<Place>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    head: Option<Place>,
    /// The wider block that it is part of. A verdict on that is on this too.
    #[serde(default, rename = "partOf", skip_serializing_if = "Option::is_none")]
    pub(crate) part_of: Option<Box<Whole>>,
}

impl Change {
    /// A block that only the head has.
    pub fn added(label: Label, head: Place) -> Self {
        Self {
            change: ChangeKind::Added,
            label,
            from: None,
            aspects: Vec::new(),
            base: None,
            head: Some(head),
            part_of: None,
        }
    }

    /// A block that only the base has.
    pub fn removed(label: Label, base: Place) -> Self {
        Self {
            change: ChangeKind::Removed,
            label,
            from: None,
            aspects: Vec::new(),
            base: Some(base),
            head: None,
            part_of: None,
        }
    }

    /// A block that both have, each with its label and place. Differing labels add [`Aspect::Renamed`].
    pub fn changed(
        base: (Label, Place),
        head: (Label, Place),
        aspects: impl IntoIterator<Item = Aspect>,
    ) -> Self {
        let from = Some(base.0).filter(|from| *from != head.0);
        let mut aspects: Vec<Aspect> =
            aspects.into_iter().chain(from.as_ref().map(|_| Aspect::Renamed)).collect();
        aspects.sort();
        aspects.dedup();
        Self {
            change: ChangeKind::Changed,
            label: head.0,
            from,
            aspects,
            base: Some(base.1),
            head: Some(head.1),
            part_of: None,
        }
    }

    /// Says which wider block it is part of.
    #[must_use]
    pub fn with_part_of(self, whole: Option<Whole>) -> Self {
        Self { part_of: whole.map(Box::new), ..self }
    }

    /// What happened.
    pub fn kind(&self) -> ChangeKind {
        self.change
    }

    /// Its label in the head; for a removed block, in the base.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Its label in the base, if it was renamed.
    pub fn renamed_from(&self) -> Option<&Label> {
        self.from.as_ref()
    }

    /// Whether it takes a block to another file or past another block, and that matters: it does
    /// for all but prose, which means the same wherever it stands.
    pub fn displaces(&self) -> bool {
        let Some((base, head)) = self.base().zip(self.head()) else { return false };
        matches!(&*head.kind, "file" | "rest" | "function" | "method" | "type")
            && (base.file != head.file || self.aspects.contains(&Aspect::Moved))
    }

    /// How a changed block differs.
    pub fn aspects(&self) -> &[Aspect] {
        &self.aspects
    }

    /// Where it was.
    pub fn base(&self) -> Option<&Place> {
        self.base.as_ref()
    }

    /// Where it is.
    pub fn head(&self) -> Option<&Place> {
        self.head.as_ref()
    }

    /// Where it is, or for a removed block where it was.
    pub fn place(&self) -> Option<&Place> {
        self.head().or(self.base())
    }
}

/// One side of a comparison.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Revision {
    #[serde(rename = "ref")]
    name: String,
    /// Null for the working tree or a directory.
    commit: Option<Commit>,
}

impl Revision {
    /// The version that the user called `name`, which is at `commit` unless it is files on disk.
    pub fn new(name: impl Into<String>, commit: Option<Commit>) -> Self {
        Self { name: name.into(), commit }
    }

    /// What the user called it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its commit, unless it is files on disk.
    pub fn commit(&self) -> Option<&Commit> {
        self.commit.as_ref()
    }
}

/// A changeset in numbers. `renamed`, `prose`, `manifest` and `moved` count aspects, so they overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Summary {
    /// Blocks that only the head has.
    pub added: usize,
    /// Blocks that only the base has.
    pub removed: usize,
    /// Blocks that differ.
    pub changed: usize,
    /// Blocks that were compared and are the same.
    pub unchanged: usize,
    /// Changed blocks with a new label.
    pub renamed: usize,
    /// Changed blocks with other text.
    pub prose: usize,
    /// Changed blocks with another manifest.
    pub manifest: usize,
    /// Changed blocks in another place.
    pub moved: usize,
    /// Changed files that need no review: the store's records, and what the policy ignores.
    #[serde(skip_serializing_if = "is_zero")]
    pub ignored: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The blocks added, removed or changed between base and head, in the format `folio-changeset/v1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(expecting = "the object of a changeset.json")]
pub struct Changeset {
    #[serde(rename = "$schema", default)]
    format: ChangesetFormat,
    /// The directory that was compared, from the repository's root.
    #[serde(default)]
    folio: String,
    #[serde(default)]
    base: Revision,
    #[serde(default)]
    head: Revision,
    #[serde(default)]
    summary: Summary,
    changes: Vec<Change>,
}

impl Changeset {
    /// The `changes` found in the directory `folio`, beside `unchanged` blocks that are the same.
    pub fn new(
        folio: impl Into<String>,
        base: Revision,
        head: Revision,
        changes: Vec<Change>,
        unchanged: usize,
    ) -> Self {
        let of_kind = |kind| changes.iter().filter(|change| change.change == kind).count();
        let with_aspect =
            |aspect| changes.iter().filter(|change| change.aspects.contains(&aspect)).count();
        let summary = Summary {
            added: of_kind(ChangeKind::Added),
            removed: of_kind(ChangeKind::Removed),
            changed: of_kind(ChangeKind::Changed),
            unchanged,
            renamed: with_aspect(Aspect::Renamed),
            prose: with_aspect(Aspect::Prose),
            manifest: with_aspect(Aspect::Manifest),
            moved: with_aspect(Aspect::Moved),
            ignored: 0,
        };
        Self { format: ChangesetFormat, folio: folio.into(), base, head, summary, changes }
    }

    /// Says how many changed files were left out because they need no review.
    #[must_use]
    pub fn with_ignored(self, ignored: usize) -> Self {
        Self { summary: Summary { ignored, ..self.summary }, ..self }
    }

    /// The directory that was compared, from the repository's root.
    pub fn folio(&self) -> &str {
        &self.folio
    }

    /// The earlier version.
    pub fn base(&self) -> &Revision {
        &self.base
    }

    /// The later version.
    pub fn head(&self) -> &Revision {
        &self.head
    }

    /// The counts.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// The blocks that differ.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}
