//! What has become of an earlier commit's blocks. Only the files at stake are compared, so that
//! whatever else the base has changed costs nothing.

use std::collections::HashMap;
use std::sync::Arc;

use review_blocks::path_of;
use review_model::{Change, ChangeKind, Commit, Label, Trail};

use super::code::Code;
use super::memo::Memo;
use super::scope::{Compared, Detail, Paths};
use super::workspace::Version;
use crate::Warnings;

/// What became of the blocks of one version that are not the same in another, by their labels in the first.
pub(crate) type Fates = HashMap<Label, Change>;

pub(super) struct Following {
    /// The files that are at stake whoever changes them. Nothing if that may be any.
    named: Option<Paths>,
    /// Those that the head changes.
    changed_now: Memo<(), Option<Arc<Paths>>>,
    at_stake: Memo<Commit, Option<Arc<Paths>>>,
    trails: Answers<Commit, Trail>,
    fates: Answers<[String; 2], Fates>,
}

/// By what was asked, and by the one file if it was about no other.
type Answers<Asked, Answer> = Memo<(Asked, Option<String>), Option<Arc<Answer>>>;

impl Following {
    /// For a pull request on which these `labels` are named. A folio's says nothing of its file.
    pub(super) fn of<'a>(labels: impl IntoIterator<Item = &'a Label>) -> Self {
        let path = |label: &Label| {
            (label.fragment().is_some() || label.path().contains(['.', '/']))
                .then(|| path_of(label))
        };
        let named =
            labels.into_iter().map(|label| path(label).filter(|_| !label.path().contains(':')));
        let (changed_now, at_stake, trails, fates) = Default::default();
        Self { named: named.collect(), changed_now, at_stake, trails, fates }
    }
}

impl Code {
    /// Where the blocks of an earlier `commit` are in the head: those that are named, or that the pull request changes.
    pub(crate) fn trail(&self, commit: &Commit) -> Option<Arc<Trail>> {
        self.trail_for(commit, None)
    }

    /// The same for those of the file at `path`.
    pub(super) fn trail_for(&self, commit: &Commit, path: Option<&str>) -> Option<Arc<Trail>> {
        let at_stake = self.following.at_stake.get(commit.clone(), || self.files_at_stake(commit));
        let other =
            path.filter(|path| at_stake.as_ref().is_some_and(|all| !all.contains(path.as_bytes())));
        self.following.trails.get((commit.clone(), other.map(str::to_owned)), || {
            let (then, alone) = (self.version(commit).ok()?, other.map(only));
            let mut paths = alone.as_ref().or(at_stake.as_deref());
            let mut compared = self.compare(&then, &self.head, paths, Detail::Changes)?;
            if paths.is_some()
                && lost_from(&compared).any(|file| self.has_base_changed(file, &then))
            {
                (compared, paths) = (self.compare(&then, &self.head, None, Detail::Changes)?, None);
            }
            let renames = || self.renamed_by_base(&then).unwrap_or_default();
            self.reader().trail(&then, &self.head, (compared, paths), renames).ok().map(Arc::new)
        })
    }

    /// Those that are named, and those that the pull request changes then or now.
    fn files_at_stake(&self, commit: &Commit) -> Option<Arc<Paths>> {
        let mut paths = self.following.named.clone()?;
        let changed_by = |version: &Version| {
            let base = self.workspace.fork_point(&self.base, version).ok()?;
            let changed = base.tree.differences(&version.tree).ok()?;
            Some(Arc::new(Paths::from_iter(
                changed.iter().map(|it| it.file().path_bytes().to_vec()),
            )))
        };
        let now = self.following.changed_now.get((), || changed_by(&self.head))?;
        paths.extend(changed_by(&self.version(commit).ok()?)?.iter().chain(&*now).cloned());
        Some(Arc::new(paths))
    }

    /// If so, it may have taken a block from there to any other file.
    fn has_base_changed(&self, file: &str, since: &Version) -> bool {
        let [old, new] =
            [since, &self.head].map(|it| self.workspace.fork_point(&self.base, it).ok());
        let changed = old
            .zip(new)
            .and_then(|(old, new)| old.tree.differences_at(&new.tree, [file.as_bytes()]).ok());
        changed.is_none_or(|changed| !changed.is_empty())
    }

    /// The files that the base has renamed since `then` branched off it, as old path and new.
    fn renamed_by_base(&self, then: &Version) -> Option<HashMap<String, String>> {
        let [old, new] =
            [then, &self.head].map(|version| self.workspace.fork_point(&self.base, version).ok());
        let (old, new) = (old?, new?);
        let mut destinations: HashMap<&str, Option<&str>> = HashMap::new();
        let fates = self.fates(&old, &new, None)?;
        for (from, to) in
            fates.values().filter_map(|fate| Some((&*fate.base()?.file, &*fate.head()?.file)))
        {
            // A file that was split up has no one new path.
            let known = destinations.entry(from).or_insert(Some(to));
            *known = known.filter(|known| *known == to);
        }
        let is_gone = |path: &str| {
            new.tree.entries_at([path.as_bytes()].into_iter()).is_ok_and(|it| it.is_empty())
        };
        let renamed = destinations.into_iter().filter(|(from, _)| is_gone(from));
        Some(renamed.filter_map(|(from, to)| Some((from.to_owned(), to?.to_owned()))).collect())
    }

    /// What `later` has made of the blocks of `earlier`, or at least of those in `file`, if both can be read.
    pub(crate) fn fates(
        &self,
        earlier: &Version,
        later: &Version,
        file: Option<&str>,
    ) -> Option<Arc<Fates>> {
        let key = ([earlier, later].map(Version::identity), file.map(str::to_owned));
        self.following.fates.get(key, || {
            let compared = self.compare(earlier, later, file.map(only).as_ref(), Detail::Pins)?;
            if file.is_some() && lost_from(&compared).next().is_some() {
                return self.fates(earlier, later, None);
            }
            let of_earlier =
                compared.changeset.changes().iter().filter(|change| change.base().is_some());
            let labelled =
                of_earlier.map(|it| (it.renamed_from().unwrap_or(it.label()).clone(), it.clone()));
            Some(Arc::new(labelled.collect()))
        })
    }

    fn compare(
        &self,
        earlier: &Version,
        later: &Version,
        paths: Option<&Paths>,
        detail: Detail,
    ) -> Option<Compared> {
        self.reader().compare_among(earlier, later, paths, detail, &mut Warnings::default()).ok()
    }
}

/// The file at `path`, and the other half of it if it should be a folio's block.
fn only(path: &str) -> Paths {
    let stem = path.strip_suffix(".md").or(path.strip_suffix(".ts"));
    let twins = stem.into_iter().flat_map(|stem| [format!("{stem}.md"), format!("{stem}.ts")]);
    twins.chain([path.to_owned()]).map(String::into_bytes).collect()
}

/// The files of the blocks that seem to be gone.
fn lost_from(compared: &Compared) -> impl Iterator<Item = &str> {
    let removed = compared.changeset.changes().iter().filter(|it| it.kind() == ChangeKind::Removed);
    removed.filter_map(Change::base).flat_map(|place| place.files())
}
