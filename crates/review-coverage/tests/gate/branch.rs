//! A pull request's commits, with no git behind them. A block is a name and two numbers.

use std::collections::BTreeMap;
use std::sync::Arc;

use review_coverage::{Past, Policy};
use review_model::{
    Aspect, Block, Change, Changeset, Comment, Commit, CommitPrefix, Hash, History, Label,
    Location, Pin, Place, Revision, Snapshot, Trail,
};

/// The blocks that the base starts with. Any other is added to `doc.md`.
const BASE: [(&str, &str); 9] = [
    ("a", "doc.md"),
    ("b", "doc.md"),
    ("c", "doc.md"),
    ("f", "mill.py"),
    ("s", "safety/rules.md"),
    ("lock", "Cargo.lock"),
    ("policy", "revpin.toml"),
    ("owners", ".github/CODEOWNERS"),
    ("workflow", ".github/workflows/revpin.yml"),
];

/// The author's line and main's line never conflict.
#[derive(Clone, PartialEq)]
pub(crate) struct Text {
    pub(crate) file: String,
    pub(crate) own: usize,
    pub(crate) mains: usize,
}

pub(crate) type Tree = BTreeMap<String, Text>;

/// The pull request at one commit.
#[derive(Clone)]
pub(crate) struct Push {
    pub(crate) base: Tree,
    pub(crate) head: Tree,
    /// Nothing after a force-push.
    pub(crate) parent: Option<usize>,
    /// The id that the next comment was to get.
    pub(crate) before: u64,
    pub(crate) is_lost: bool,
    /// The earlier commit that this push went back to, if it made none of its own.
    pub(crate) reset_to: Option<usize>,
}

pub(crate) struct Branch {
    /// The first is the base itself.
    pub(crate) pushes: Vec<Push>,
    pub(crate) policy: Policy,
    /// What was said before this id was said of a base that is not known.
    pub(crate) retargeted_before: u64,
}

impl Text {
    pub(crate) fn in_file(file: &str) -> Self {
        Self { file: file.to_owned(), own: 0, mains: 0 }
    }

    fn pin(&self, name: &str) -> Hash {
        Hash::of(format!("{name} {} {}", self.own, self.mains))
    }

    fn label(&self, name: &str) -> Label {
        format!("{}#{name}", self.file).parse().unwrap()
    }

    fn place(&self, name: &str) -> (Label, Place) {
        let mut place =
            Place::new(&self.file, if self.is_prose() { "section" } else { "function" });
        place.pin = Some(self.pin(name));
        (self.label(name), place)
    }

    fn is_prose(&self) -> bool {
        self.file.rsplit('.').next() == Some("md")
    }
}

pub(crate) fn name(label: &Label) -> &str {
    label.as_str().rsplit('#').next().unwrap()
}

pub(crate) fn commit(position: usize) -> Commit {
    format!("{position:x<40}").replace('x', "f").parse().unwrap()
}

impl Branch {
    pub(crate) fn new(policy: Policy) -> Self {
        let base: Tree = BASE.map(|(name, file)| (name.to_owned(), Text::in_file(file))).into();
        let first = Push {
            head: base.clone(),
            base,
            parent: None,
            before: 0,
            is_lost: false,
            reset_to: None,
        };
        Self { pushes: vec![first], policy, retargeted_before: 0 }
    }

    pub(crate) fn last(&self) -> &Push {
        self.pushes.last().unwrap()
    }

    pub(crate) fn head(&self) -> Commit {
        commit(self.tip())
    }

    pub(crate) fn tip(&self) -> usize {
        self.last().reset_to.unwrap_or(self.pushes.len() - 1)
    }

    pub(crate) fn reset(&mut self, position: usize, before: u64) {
        let earlier = self.pushes[position].clone();
        self.pushes.push(Push { reset_to: Some(position), before, ..earlier });
    }

    /// The label that the block has, or last had.
    pub(crate) fn label(&self, name: &str) -> Label {
        self.pushes.iter().rev().find_map(|push| push.head.get(name)).unwrap().label(name)
    }

    fn position(&self, id: &Commit) -> Result<usize, String> {
        let is_it = |&position: &usize| commit(position) == *id && !self.pushes[position].is_lost;
        (0..self.pushes.len()).find(is_it).ok_or_else(|| "it is not to be had".to_owned())
    }

    fn at(&self, id: &Commit) -> Option<&Push> {
        Some(&self.pushes[self.position(id).ok()?])
    }

    fn compare(&self, base: &Tree, head: &Tree) -> Changeset {
        let kept = head.iter().filter(|(name, text)| base.get(*name) != Some(text));
        let kept = kept.map(|(name, text)| match (base.get(name), text.place(name)) {
            (None, (label, place)) => Change::added(label, place),
            (Some(old), new) => {
                let aspect = if old.file == text.file { Aspect::Prose } else { Aspect::Moved };
                Change::changed(old.place(name), new, [aspect])
            }
        });
        let gone = base.iter().filter(|(name, _)| !head.contains_key(*name));
        let gone = gone.map(|(name, text)| Change::removed(text.label(name), text.place(name).1));
        let counts = |change: &Change| !self.policy.ignores(&change.place().unwrap().file);
        let [main, edit] = ["main", "edit"].map(|branch| Revision::new(branch, None));
        Changeset::new("", main, edit, kept.chain(gone).filter(counts).collect(), 0)
    }
}

impl History for Branch {
    fn commit_read(
        &self,
        comment: &Comment,
        at: Option<&CommitPrefix>,
        _: &Commit,
    ) -> Result<Option<Commit>, String> {
        let id: u64 = comment.id().to_string().parse().unwrap();
        let had = self.pushes.iter().zip(0..).filter(|(push, _)| push.before <= id);
        let mut had =
            Vec::from_iter(had.map(|(push, it)| commit(push.reset_to.unwrap_or(it)))).into_iter();
        let read = had.rfind(|commit| at.is_none_or(|at| at.names(commit)));
        let read = read.ok_or("the pull request did not have that commit then")?;
        self.position(&read).map(|_| Some(read))
    }

    fn snapshot(&self, commit: &Commit) -> Result<Arc<Snapshot>, String> {
        let Push { base, head, .. } = &self.pushes[self.position(commit)?];
        let block = |(name, text): (&String, &Text)| {
            let location = Location::new(&text.file, [1, 1]);
            (text.label(name), Block::new(text.pin(name)).with_location(location))
        };
        let snapshot = Snapshot::new(commit.clone(), head.iter().map(block).collect());
        Ok(Arc::new(snapshot.with_changeset(self.compare(base, head))))
    }

    fn before_retargeting(
        &self,
        comment: &Comment,
        _: &Commit,
    ) -> Result<Option<Arc<Snapshot>>, String> {
        let is_before = comment.id().to_string().parse::<u64>().unwrap() < self.retargeted_before;
        if is_before { Err("the pull request got another base".to_owned()) } else { Ok(None) }
    }

    fn trail(&self, commit: &Commit) -> Option<Arc<Trail>> {
        let (then, now) = (&self.at(commit)?.head, &self.last().head);
        let is_moved_code = |(name, text): &(&String, &Text)| {
            let is_in = |tree: &Tree, file| tree.get(*name).is_some_and(|it| it.file == file);
            let is_by_author = |file: &String| !is_in(&self.last().base, file.clone());
            let new_file = now.get(*name).map(|now| &now.file).filter(|file| **file != text.file);
            !text.is_prose() && new_file.is_some_and(is_by_author)
        };
        let unsettled = then.iter().filter(is_moved_code).map(|(name, text)| text.label(name));
        Some(Arc::new(Trail::of(&self.compare(then, now)).unsettling(unsettled.collect())))
    }
}

impl Past for Branch {
    fn carries(&self, pin: &Pin, then: &Label, today: &Change) -> bool {
        self.carries_to(pin, then, &self.head(), today)
    }

    fn carries_to(&self, pin: &Pin, then: &Label, commit: &Commit, _: &Change) -> bool {
        let own_edit = |push: &Push| {
            let (base, head) = (push.base.get(name(then))?, push.head.get(name(then))?);
            (base.mains == head.mains).then_some([base.own, head.own])
        };
        self.at(pin.commit())
            .and_then(own_edit)
            .is_some_and(|it| Some(it) == self.at(commit).and_then(own_edit))
    }

    fn diff(&self, _: &Commit, _: &Label, _: &Change) -> Option<String> {
        None
    }

    fn is_in_base(&self, pin: &Pin, then: &Label) -> bool {
        let own = |tree: &Tree| tree.get(name(then)).map(|text| (text.own, text.file.clone()));
        self.at(pin.commit()).is_some_and(|push| own(&push.head) == own(&self.last().base))
    }

    fn descends(&self, later: &Commit, earlier: &Commit) -> bool {
        let parent_of_later = self.at(later).and_then(|push| push.parent);
        let mut ancestors = std::iter::successors(parent_of_later, |&it| self.pushes[it].parent);
        ancestors.any(|ancestor| commit(ancestor) == *earlier)
    }
}
