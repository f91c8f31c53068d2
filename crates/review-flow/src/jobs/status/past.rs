//! A pull request's head and its earlier commits, each read at most once.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use review_blocks::Text;
use review_coverage::Past;
use review_model::{
    Block, Change, Changeset, Comment, Commit, CommitPrefix, Commits, History, Label, Pin, Place,
    Review, Snapshot, Statement, Trail,
};

use crate::loading::Loaded;
use crate::reading::memo::Memo;
use crate::reading::scope::{BlockReader, Detail};
use crate::reading::workspace::{Version, to_commit};
use crate::{Code, FlowError, Warnings};

pub(crate) struct Versions<'a> {
    pub(crate) reader: BlockReader<'a>,
    pub(super) loaded: &'a Loaded,
    /// Labels whose blocks are read even in files that the change leaves alone.
    named: BTreeSet<Label>,
    pub(super) now: Arc<Stage>,
    /// By commit, and by merge base where that is one that was recorded.
    stages: Memo<(Commit, Option<Commit>), Result<Arc<Stage>, String>>,
    pub(crate) code: Code,
    texts: Memo<(String, String), Arc<HashMap<Label, Text>>>,
    descents: Memo<[Commit; 2], bool>,
}

/// The pull request at one commit.
pub(super) struct Stage {
    pub(super) merge_base: Version,
    pub(super) version: Version,
    snapshot: Arc<Snapshot>,
}

impl Stage {
    fn read(
        reader: BlockReader<'_>,
        base: &Version,
        version: Version,
        named: &BTreeSet<Label>,
        warnings: &mut Warnings,
    ) -> Result<Arc<Self>, FlowError> {
        let merge_base = reader.workspace.fork_point(base, &version)?;
        let compared = reader.compare(&merge_base, &version, Detail::Pins, warnings)?;
        let blocks = reader.with_named(compared.blocks, &version, named)?;
        let snapshot =
            Snapshot::new(version.commit_id().map_or_else(Commit::unknown, to_commit), blocks)
                .with_changeset(compared.changeset);
        Ok(Arc::new(Self { merge_base, version, snapshot: Arc::new(snapshot) }))
    }
}

impl<'a> Versions<'a> {
    pub(super) fn read(
        reader: BlockReader<'a>,
        loaded: &'a Loaded,
        named: BTreeSet<Label>,
        warnings: &mut Warnings,
    ) -> Result<Self, FlowError> {
        let now = Stage::read(reader, &loaded.base, loaded.head.clone(), &named, warnings)?;
        let (stages, texts, descents) = Default::default();
        let ends = [loaded.base.clone(), loaded.head.clone()];
        let code =
            Code::new(loaded.workspace.clone(), reader.scope.clone(), loaded.policy.clone(), ends)
                .naming(&named);
        Ok(Self { reader, loaded, named, now, stages, code, texts, descents })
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
                    self.reader,
                    &base,
                    self.code.version(commit)?,
                    &self.named,
                    &mut Warnings::default(),
                )
            };
            read().map_err(|error| format!("{} cannot be read ({error})", commit.short()))
        })
    }

    fn read_by(&self, statement: Statement<'_>) -> Result<Option<Commit>, String> {
        statement.commit_read(
            self.head().commit(),
            self.loaded.timeline.as_ref(),
            self.reader.workspace,
        )
    }

    /// The pull request at `commit`, against each base that it may have had when that was read.
    fn stages_of(&self, commit: &Commit) -> impl Iterator<Item = Arc<Stage>> {
        let seen =
            self.loaded.stored.journal.heads().iter().filter(move |seen| seen.commit == *commit);
        let recorded = seen.map(|seen| &seen.merge_base);
        let former = self.loaded.timeline.iter().flat_map(|timeline| timeline.former_tips());
        let others = recorded.chain(former).map(|base| self.stage_against(commit, Some(base)));
        [self.stage(commit)].into_iter().chain(others).flatten()
    }

    /// The change that `pin` is on.
    pub(super) fn change_read(&self, pin: &Pin, then: &Label) -> Option<(Arc<Stage>, Change)> {
        self.stages_of(pin.commit()).find_map(|stage| {
            let read = stage.snapshot.changes_of(then).find(|change| pin.is_on(change))?.clone();
            Some((stage, read))
        })
    }

    pub(super) fn text(&self, version: &Version, file: &str, label: &Label) -> Option<Text> {
        let read = || Arc::new(self.reader.texts(version, [file]).unwrap_or_default());
        self.texts.get((version.identity(), file.to_owned()), read).get(label).cloned()
    }

    /// A change's text in the merge base and in the head of `stage`.
    pub(super) fn texts_of(&self, stage: &Stage, change: &Change) -> [Option<Text>; 2] {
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
        self.read_by(Statement::Tag(comment, at))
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
        let Some(base) = timeline.base_at(comment.created_at(), commit)? else { return Ok(None) };
        Ok(Some(self.stage_against(commit, Some(base))?.snapshot.clone()))
    }

    fn trail(&self, commit: &Commit) -> Option<Arc<Trail>> {
        self.code.trail(commit)
    }
}

impl Versions<'_> {
    /// The block that was called `then` at `commit`, and `today`'s.
    fn read_and_now(&self, commit: &Commit, then: &Label, today: &Change) -> Option<[Text; 2]> {
        let stage = self.stage(commit).ok()?;
        let was_removed = stage.snapshot.changes_of(then).next().is_some();
        let in_base = today.base().filter(|_| !was_removed).map(|place| &*place.file);
        let read =
            match stage.snapshot.blocks().get(then.as_str()).and_then(Block::file).or(in_base) {
                Some(file) => self.text(&stage.version, file, then)?,
                None => Text::default(),
            };
        let now = match today.head() {
            Some(place) => self.text(&self.now.version, &place.file, today.label())?,
            None => Text::default(),
        };
        Some([read, now])
    }

    /// A merge can drop what the base has gained since `commit`. The diff since then does not show that.
    pub(crate) fn hides_an_undoing(&self, commit: &Commit, then: &Label, today: &Change) -> bool {
        let check = || {
            let (stage, [read, now]) =
                (self.stage(commit).ok()?, self.read_and_now(commit, then, today)?);
            let earlier = stage.snapshot.changes_of(then).next();
            let old_base =
                earlier.map(|change| self.texts_of(&stage, change)[0].clone().unwrap_or_default());
            let [new_base, _] = self.texts_of(&self.now, today).map(Option::unwrap_or_default);
            Some(old_base.as_ref().unwrap_or(&read).is_undone_unseen(&new_base, &read, &now))
        };
        self.head().changes_of(today.label()).next().is_some() && check().unwrap_or_default()
    }
}

impl Past for Versions<'_> {
    fn carries(&self, pin: &Pin, then: &Label, today: &Change) -> bool {
        self.carries_to(pin, then, self.head().commit(), today)
    }

    fn carries_to(&self, pin: &Pin, then: &Label, commit: &Commit, later: &Change) -> bool {
        let read = self.change_read(pin, then).map(|(stage, read)| self.texts_of(&stage, &read));
        match (read, self.stage(commit).map(|stage| self.texts_of(&stage, later))) {
            (Some([Some(old_base), Some(read)]), Ok([Some(new_base), Some(result)])) => {
                old_base.replays(&read, &new_base, &result)
            }
            _ => false,
        }
    }

    fn diff(&self, commit: &Commit, then: &Label, today: &Change) -> Option<String> {
        let [read, now] = self.read_and_now(commit, then, today)?;
        match self.hides_an_undoing(commit, then, today) {
            true => self.whole_diff(today, None),
            false => Some(read.diff(&now)),
        }
    }

    fn whole_diff(&self, change: &Change, commit: Option<&Commit>) -> Option<String> {
        let stage = self.stage(commit.unwrap_or(self.head().commit())).ok()?;
        let [base, head] = self.texts_of(&stage, change).map(Option::unwrap_or_default);
        Some(base.diff(&head))
    }

    fn commit_reviewed(&self, review: &Review, _: &Commit) -> Result<Option<Commit>, String> {
        self.read_by(Statement::Review(review))
    }

    fn left_in_place(&self, pin: &Pin, then: &Label) -> bool {
        let mut stages = self.stages_of(pin.commit());
        stages.any(|stage| !stage.snapshot.changes_of(then).any(Change::displaces))
    }

    fn is_in_base(&self, pin: &Pin, then: &Label) -> bool {
        self.is_outside_scope(pin) || self.has_base_made(pin, then)
    }

    fn label_in_base(&self, pin: &Pin, then: &Label) -> Option<Label> {
        let (stage, _) = self.change_read(pin, then)?;
        let fates = self.code.fates(&stage.merge_base, &self.now.merge_base, pin.file())?;
        Some(fates.get(then)?.label().clone())
    }

    fn block(&self, label: &Label, file: &str) -> Option<Block> {
        let own = String::from_utf8_lossy(&review_blocks::path_of(label)).into_owned();
        [&own, file].into_iter().find_map(|file| {
            self.code.blocks_in(&self.now.version, file).get(label.as_str()).cloned()
        })
    }

    fn descends(&self, later: &Commit, earlier: &Commit) -> bool {
        let look_up = || self.reader.workspace.reaches(later, earlier);
        later != earlier && self.descents.get([later.clone(), earlier.clone()], look_up)
    }
}
