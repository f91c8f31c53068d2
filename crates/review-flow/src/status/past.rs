//! A pull request's head and its earlier commits, each read at most once.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use review_blocks::Text;
use review_coverage::Past;
use review_model::{
    Change, Changeset, Comment, Commit, CommitPrefix, History, Label, Pin, Place, Sighting,
    Snapshot, Trail,
};

use crate::memo::Memo;
use crate::pull::Loaded;
use crate::scope::{Detail, Lens};
use crate::workspace::{Version, to_commit};
use crate::{Code, FlowError, Warnings};

pub(crate) struct Versions<'a> {
    pub(crate) lens: Lens<'a>,
    pub(super) loaded: &'a Loaded,
    /// Labels whose blocks are read even in files that the change leaves alone.
    named: BTreeSet<Label>,
    now: Arc<Stage>,
    /// By commit, and by merge base where that is one that was recorded.
    stages: Memo<(Commit, Option<Commit>), Result<Arc<Stage>, String>>,
    pub(crate) code: Code,
    texts: Memo<(String, String), Arc<HashMap<Label, Text>>>,
}

/// The pull request at one commit.
pub(super) struct Stage {
    pub(super) merge_base: Version,
    pub(super) version: Version,
    snapshot: Arc<Snapshot>,
}

impl Stage {
    fn read(
        lens: Lens<'_>,
        base: &Version,
        version: Version,
        named: &BTreeSet<Label>,
        warnings: &mut Warnings,
    ) -> Result<Arc<Self>, FlowError> {
        let merge_base = lens.workspace.fork_point(base, &version)?;
        let compared = lens.compare(&merge_base, &version, Detail::Pins, warnings)?;
        let blocks = lens.with_named(compared.blocks, &version, named)?;
        let snapshot =
            Snapshot::new(version.commit_id().map_or_else(Commit::unknown, to_commit), blocks)
                .with_changeset(compared.changeset);
        Ok(Arc::new(Self { merge_base, version, snapshot: Arc::new(snapshot) }))
    }
}

impl<'a> Versions<'a> {
    pub(super) fn read(
        lens: Lens<'a>,
        loaded: &'a Loaded,
        named: BTreeSet<Label>,
        warnings: &mut Warnings,
    ) -> Result<Self, FlowError> {
        let now = Stage::read(lens, &loaded.base, loaded.head.clone(), &named, warnings)?;
        let (stages, texts) = Default::default();
        let code = Code::new(lens, loaded.base.clone(), loaded.head.clone());
        Ok(Self { lens, loaded, named, now, stages, code, texts })
    }

    pub(crate) fn head(&self) -> &Snapshot {
        &self.now.snapshot
    }

    /// The merge base and the head.
    pub(crate) fn ends(&self) -> [&Version; 2] {
        [&self.now.merge_base, &self.now.version]
    }

    pub(crate) fn changeset(&self) -> &Changeset {
        self.head().changeset().expect("every stage has a changeset")
    }

    /// What is doubtful about an earlier version is no longer anyone's concern.
    fn stage(&self, commit: &Commit) -> Result<Arc<Stage>, String> {
        if commit == self.head().commit() {
            return Ok(self.now.clone());
        }
        self.stage_against(commit, None)
    }

    fn stage_against(&self, commit: &Commit, base: Option<&Commit>) -> Result<Arc<Stage>, String> {
        self.stages.get((commit.clone(), base.cloned()), || {
            let read = || {
                let base =
                    base.map_or(Ok(self.loaded.base.clone()), |base| self.code.version(base))?;
                Stage::read(
                    self.lens,
                    &base,
                    self.code.version(commit)?,
                    &self.named,
                    &mut Warnings::default(),
                )
            };
            read().map_err(|error| format!("{} cannot be read ({error})", commit.short()))
        })
    }

    fn sightings_of(&self, commit: &Commit) -> impl DoubleEndedIterator<Item = &Sighting> {
        self.loaded.kept.journal.heads().iter().filter(move |sighting| sighting.commit == *commit)
    }

    fn text(&self, version: &Version, file: &str, label: &Label) -> Option<Text> {
        let read = || Arc::new(self.lens.texts(version, [file]).unwrap_or_default());
        self.texts.get((version.identity(), file.to_owned()), read).get(label).cloned()
    }

    /// A change's text in the merge base and in the head of `stage`.
    fn texts_of(&self, stage: &Stage, change: &Change) -> [Option<Text>; 2] {
        let in_base = |place: &Place| {
            self.text(
                &stage.merge_base,
                &place.file,
                change.renamed_from().unwrap_or(change.label()),
            )
        };
        [
            change.base().and_then(in_base),
            change.head().and_then(|place| self.text(&stage.version, &place.file, change.label())),
        ]
    }
}

impl History for Versions<'_> {
    fn commit_read(
        &self,
        comment: &Comment,
        at: Option<&CommitPrefix>,
        _: &Commit,
    ) -> Result<Option<Commit>, String> {
        self.read_by(comment, at)
    }

    fn snapshot(&self, commit: &Commit) -> Result<Arc<Snapshot>, String> {
        Ok(self.stage(commit)?.snapshot.clone())
    }

    fn before_retargeting(
        &self,
        comment: &Comment,
        commit: &Commit,
    ) -> Result<Option<Arc<Snapshot>>, String> {
        let Some(timeline) = &self.loaded.timeline else { return Ok(None) };
        let then = timeline.retargetings_before(comment.created_at());
        if then == timeline.retargetings() {
            return Ok(None);
        }
        let sighting = self.sightings_of(commit).rfind(|sighting| sighting.retargetings == then);
        let sighting = sighting.ok_or("the pull request got another base after it, and what was compared then was not recorded")?;
        Ok(Some(self.stage_against(commit, Some(&sighting.merge_base))?.snapshot.clone()))
    }

    fn trail(&self, commit: &Commit) -> Option<Arc<Trail>> {
        self.code.trail(commit)
    }
}

impl Past for Versions<'_> {
    /// The commit's merge base may have been another when it was read, so the pin says which change it was.
    fn carries(&self, pin: &Pin, then: &Label, today: &Change) -> bool {
        let commit = pin.commit();
        let recorded = self
            .sightings_of(commit)
            .map(|seen| self.stage_against(commit, Some(&seen.merge_base)));
        let read = [self.stage(commit)].into_iter().chain(recorded).flatten().find_map(|stage| {
            let read = stage.snapshot.changes_of(then).find(|change| pin.is_on(change))?;
            Some(self.texts_of(&stage, read))
        });
        match (read, self.texts_of(&self.now, today)) {
            (Some([Some(old_base), Some(read)]), [Some(new_base), Some(result)]) => {
                old_base.replays(&read, &new_base, &result)
            }
            _ => false,
        }
    }

    fn diff(&self, commit: &Commit, then: &Label, today: &Change) -> Option<String> {
        let stage = self.stage(commit).ok()?;
        let read =
            self.text(&stage.version, stage.snapshot.blocks().get(then.as_str())?.file()?, then)?;
        let [_, now] = self.texts_of(&self.now, today);
        Some(read.diff(&now.or_else(|| today.head().is_none().then(Text::default))?))
    }
}
