//! The gate's rule, written the slow and obvious way, and the exceptions that the manual lists.

use super::rules::{ROBOT, Rules};

/// Blocks 0 to 2 are the sections of one document, and 3 to 5 the functions of one program.
pub(super) const BLOCKS: usize = 6;

pub(super) fn is_prose(block: usize) -> bool {
    block < BLOCKS / 2
}

/// The author's line and the base's line are far enough apart to merge cleanly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Text {
    pub(super) own: usize,
    pub(super) bases: usize,
    pub(super) is_rewrapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tree {
    pub(super) texts: [Option<Text>; BLOCKS],
    /// The numbers in the names of the program's file and of the document's.
    pub(super) files: [usize; 2],
}

impl Tree {
    pub(super) fn file(&self, block: usize) -> usize {
        self.files[usize::from(is_prose(block))]
    }
}

/// A block in the base and in the head.
#[derive(Clone, Copy, PartialEq)]
struct Change {
    texts: [Option<Text>; 2],
    files: [usize; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub(super) base: Tree,
    pub(super) head: Tree,
}

impl Pull {
    fn change(&self, block: usize) -> Change {
        let trees = [self.base, self.head];
        Change { texts: trees.map(|it| it.texts[block]), files: trees.map(|it| it.file(block)) }
    }

    pub(super) fn changes(&self, block: usize) -> bool {
        let Change { texts: [base, head], files } =
            rewrapping_is_no_edit(self.change(block), block);
        base != head || (head.is_some() && files[0] != files[1])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word {
    Ok(usize),
    Approval,
    Request,
    Dismissed,
}

#[derive(Clone, Copy)]
pub(super) struct Said {
    pub(super) by: &'static str,
    pub(super) word: Word,
    /// The pull request as it was then.
    pub(super) of: Pull,
    /// How many of the model's `bases` there were then.
    pub(super) bases: usize,
    /// Whether anything shows what its base was. The next `sync`, or loss of that base, settles it.
    pub(super) is_base_known: Option<bool>,
}

pub(super) struct Model {
    pub(super) pull: Pull,
    /// Every tree that the base has had.
    pub(super) bases: Vec<Tree>,
    pub(super) said: Vec<Said>,
    pub(super) writers: Vec<&'static str>,
    pub(super) rules: Rules,
    /// Who made each push, and the pull request before and after it.
    pub(super) pushes: Vec<(&'static str, [Pull; 2])>,
    /// Who raised each, on the document, and how much had been `said` by then.
    pub(super) defects: Vec<(&'static str, usize)>,
    pub(super) is_overridden: bool,
}

impl Model {
    fn counts(&self, person: &str, block: usize) -> bool {
        self.writers.contains(&person)
            || (person == "kim" && self.rules.limited_role && is_prose(block))
    }

    /// Those who have pushed the author's line of `block`, since it was last in neither tree.
    fn editors(&self, block: usize) -> Vec<&'static str> {
        let own = |tree: Tree| tree.texts[block].map(|text| text.own);
        let lived = self
            .pushes
            .iter()
            .rev()
            .take_while(|(_, [_, after])| own(after.head).or(own(after.base)).is_some());
        let edits = lived.filter(|(_, [before, after])| own(before.head) != own(after.head));
        edits.map(|(by, _)| *by).collect()
    }

    /// Those who have pushed anything to `block` but a clean merge of the base's line.
    fn possible_editors(&self, block: usize) -> Vec<&'static str> {
        let touches = self.pushes.iter().filter(|(_, pulls)| {
            let [before, after] = pulls.map(|pull| pull.change(block));
            let is_update =
                before.texts[0].zip(after.texts[0]).is_some_and(|(old, new)| old.own == new.own);
            before != after && !(is_update && a_clean_merge_carries_a_verdict(before, after))
        });
        touches.map(|(by, _)| *by).collect()
    }

    fn suffice<'a>(
        &self,
        block: usize,
        said: impl Iterator<Item = &'a Said>,
        editors: &[&str],
    ) -> bool {
        let mut people = Vec::from_iter(said.map(|it| it.by).filter(|by| self.counts(by, block)));
        people.sort_unstable();
        people.dedup();
        self.rules.are_met(block, &people, editors)
    }

    fn is_exempt(&self, block: usize) -> bool {
        self.rules.exempt && !is_prose(block) && self.pushes.iter().all(|(by, _)| *by == ROBOT)
    }

    pub(super) fn open_defects(&self) -> usize {
        let is_open = |&&(by, since): &&(&str, usize)| {
            let closes = |said: &Said| said.by == by && said.word == Word::Approval;
            self.counts(by, 0)
                && !(self.rules.approve_resolves && self.said[since..].iter().any(closes))
        };
        self.defects.iter().filter(is_open).count()
    }

    /// What people who count have said and not taken back, oldest first.
    fn standing(&self) -> Vec<Said> {
        let stands = |&(index, said): &(usize, &Said)| {
            let takes_it_back = |later: &Said| match (said.word, later.word) {
                (Word::Ok(_), _) | (_, Word::Ok(_)) | (Word::Approval, Word::Approval) => false,
                _ => later.by == said.by,
            };
            self.counts(said.by, 0) && !self.said[index + 1..].iter().any(takes_it_back)
        };
        self.said.iter().enumerate().filter(stands).map(|(_, said)| *said).collect()
    }

    pub(super) fn is_held(&self) -> bool {
        self.standing().iter().any(|said| said.word == Word::Request)
    }

    /// Whether someone who counts has seen exactly today's change to `block`.
    pub(super) fn is_plainly_read(&self, block: usize) -> bool {
        let is_on_it = |said: &Said| said.of.change(block) == self.pull.change(block);
        let standing = self.standing();
        let said = standing.iter().filter(|said| said.covers(block) && is_on_it(said));
        self.is_exempt(block) || self.suffice(block, said, &self.possible_editors(block))
    }

    /// Whether `block` is changed or reverted, and neither the rule nor an exception covers it.
    pub(super) fn is_unread(&self, block: usize) -> bool {
        let standing = self.standing();
        if self.pull.changes(block) || self.is_exempt(block) {
            return !self.is_exempt(block) && !self.is_read_in(&standing, block);
        }
        let was_covered = |said: &Said| {
            said.covers(block)
                && said.by != "author"
                && self.counts(said.by, block)
                && said.of.changes(block)
                && only_a_verdict_that_counts_makes_a_revert(said)
        };
        let Some(last) = standing.iter().rposition(was_covered) else { return false };
        let after = standing[last..].iter().filter(|said| !said.of.changes(block));
        let after: Vec<Said> = after.copied().collect();
        let on_it =
            after.iter().filter(|it| it.word == Word::Approval || it.word == Word::Ok(block));
        let editors = self.editors(block);
        let is_authors = !self.rules.two_people || editors.iter().all(|editor| *editor == "author");
        !(self.suffice(block, on_it, &editors)
            || self.the_base_made_the_same_change(&standing[last], block)
            || (is_authors && self.all_the_rest_was_read_since(&after)))
    }

    fn is_read_in(&self, said: &[Said], block: usize) -> bool {
        let essence = |pull: &Pull| {
            SAME_CHANGE.iter().fold(pull.change(block), |change, allow| allow(change, block))
        };
        let today = essence(&self.pull);
        let is_todays = |read| read == today || a_clean_merge_carries_a_verdict(read, today);
        let said = said.iter().filter(|said| said.covers(block) && is_todays(essence(&said.of)));
        self.suffice(block, said, &self.editors(block))
    }

    fn the_base_made_the_same_change(&self, said: &Said, block: usize) -> bool {
        let Change { texts: [before, after], files } = said.of.change(block);
        let parts =
            |text: Option<Text>, file| [text.map(|it| it.own), text.map(|it| it.bases), file];
        let (before, wanted) = (parts(before, Some(files[0])), parts(after, Some(files[1])));
        self.bases[said.bases..].iter().any(|base| {
            let has = parts(base.texts[block], Some(base.file(block)));
            (0..3).all(|part| before[part] == wanted[part] || has[part] == wanted[part])
        })
    }

    fn all_the_rest_was_read_since(&self, after: &[Said]) -> bool {
        let mut changed = (0..BLOCKS).filter(|&block| self.pull.changes(block)).peekable();
        changed.peek().is_some() && changed.all(|block| self.is_read_in(after, block))
    }
}

impl Said {
    fn covers(&self, block: usize) -> bool {
        self.word == Word::Ok(block) || (self.word == Word::Approval && self.of.changes(block))
    }
}

/// `standing` has already left out those that were dismissed, and those of people who do not count.
fn only_a_verdict_that_counts_makes_a_revert(said: &Said) -> bool {
    said.is_base_known != Some(false)
}

/// The exceptions under which two changes count as one. Each wipes out the difference that it allows.
const SAME_CHANGE: [fn(Change, usize) -> Change; 3] = [
    rewrapping_is_no_edit,
    a_verdict_follows_prose_that_moves,
    a_rename_by_the_base_reopens_nothing,
];

fn rewrapping_is_no_edit(mut change: Change, _: usize) -> Change {
    change.texts.iter_mut().flatten().for_each(|text| text.is_rewrapped = false);
    change
}

fn a_clean_merge_carries_a_verdict(read: Change, today: Change) -> bool {
    let ([Some(old), Some(seen)], [Some(new), Some(head)]) = (read.texts, today.texts) else {
        return false;
    };
    let merges = |line: fn(Text) -> usize| {
        let [old, seen, new, head] = [old, seen, new, head].map(line);
        if seen == old { head == new } else { head == seen && (new == old || new == seen) }
    };
    read.files == today.files && merges(|text| text.own) && merges(|text| text.bases)
}

fn a_verdict_follows_prose_that_moves(change: Change, block: usize) -> Change {
    if is_prose(block) { Change { files: [0, 0], ..change } } else { change }
}

fn a_rename_by_the_base_reopens_nothing(change: Change, _: usize) -> Change {
    let [base, head] = change.files;
    let is_moved_by_author = base != head && change.texts[1].is_some();
    Change { files: [0, if is_moved_by_author { head + 1 } else { 0 }], ..change }
}
