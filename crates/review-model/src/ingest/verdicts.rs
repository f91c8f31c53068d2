//! Recording verdicts, each against the version that its author read.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Run;
use crate::id::excerpt;
use crate::tag::VerdictTag;
use crate::verdict::Signing;
use crate::{Comment, CommitPrefix, Hash, Label, Pin, Snapshot, Target, Verdict};

/// A tag, with those of its targets that have no record yet.
struct Pending<'a> {
    comment: &'a Comment,
    tag: &'a VerdictTag,
    targets: Vec<&'a (Target, Label)>,
}

impl Run<'_> {
    pub(super) fn add_verdicts(&mut self, tags: &[(&Comment, VerdictTag)]) {
        let known = self.records.verdicts.len();
        let said: HashMap<_, _> = self
            .records
            .verdicts
            .iter()
            .map(|verdict| (verdict.comment_id(), verdict.judgement()))
            .collect();
        let (edited, tags): (Vec<_>, Vec<_>) = tags.iter().partition(|(comment, tag)| {
            said.get(&comment.id()).is_some_and(|&said| said != tag.judgement())
        });
        for (comment, _) in edited {
            self.report(comment, "its verdict was recorded, and then edited, which does not change it: post a new comment");
        }
        // Grouped by commit, so that each is looked up once and only one is in memory at a time.
        for (at, pending) in self.pending_by_commit(&tags) {
            match at.map(|at| self.look_up(at)).transpose() {
                Ok(earlier) => {
                    pending.iter().for_each(|pending| self.record(pending, earlier.as_ref()))
                }
                Err(error) => {
                    pending.iter().for_each(|pending| self.report(pending.comment, &error))
                }
            }
        }
        let position = |verdict: &Verdict| self.conversation.position(verdict.comment_id());
        self.records.verdicts[known..].sort_by_cached_key(position);
    }

    /// The key is the earlier commit that a tag names, or nothing for the head.
    fn pending_by_commit<'t>(
        &self,
        tags: &[&'t (&Comment, VerdictTag)],
    ) -> BTreeMap<Option<&'t CommitPrefix>, Vec<Pending<'t>>> {
        let recorded: HashSet<_> = self
            .records
            .verdicts
            .iter()
            .map(|verdict| (verdict.comment_id(), verdict.target(), verdict.label()))
            .collect();
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (comment, tag) in tags {
            let is_new = |(target, label): &&(Target, Label)| {
                !recorded.contains(&(comment.id(), *target, label))
            };
            let targets: Vec<_> = tag.targets().iter().filter(is_new).collect();
            if !targets.is_empty() {
                let earlier = tag.at().filter(|at| !at.names(self.head.commit()));
                groups.entry(earlier).or_default().push(Pending { comment, tag, targets });
            }
        }
        groups
    }

    fn look_up(&self, at: &CommitPrefix) -> Result<Snapshot, String> {
        let found = match self.history {
            Some(history) => history.snapshot(at),
            None => Err("only the head's blocks are at hand".to_owned()),
        };
        found.map_err(|why| {
            let fresh = self.head.commit().as_prefix().map(|head| format!(" with `at: {head}`")).unwrap_or_default();
            format!("`at: {at}` is not the head, and {why}: read the head, and post a new verdict{fresh}")
        })
    }

    fn record(&mut self, pending: &Pending<'_>, earlier: Option<&Snapshot>) {
        let &Pending { comment, tag, .. } = pending;
        let signing = Signing { pull: self.pull, run_commit: self.head.commit(), comment, tag };
        let read = earlier.unwrap_or(self.head);
        for (target, label) in &pending.targets {
            let hash = match target {
                Target::Block => self.block_hash(read, label),
                _ if earlier.is_some() => Err(format!(
                    "{target}s are known only at the head: read it, and post a new verdict"
                )),
                _ => self.rendered_pin(*target, label),
            };
            match hash {
                Ok(hash) => {
                    let pin = tag.at().map(|_| Pin::new(read.commit().clone()));
                    self.records.verdicts.push(signing.sign(*target, label, hash, pin));
                }
                Err(why) => self
                    .report(comment, format!("no verdict on `{}`: {why}", excerpt(label.as_str()))),
            }
        }
    }

    fn block_hash(&self, read: &Snapshot, label: &Label) -> Result<Hash, String> {
        match read.blocks().get(label.as_str()) {
            Some(block) => Ok(block.hash().clone()),
            None if self.head.blocks().get(label.as_str()).is_some() => Err(format!(
                "that block did not exist at {}: read it, and post a new verdict",
                read.commit().short()
            )),
            None => Err(format!("no block has that label{}", self.nearest.hint(label))),
        }
    }

    fn rendered_pin(&self, target: Target, path: &Label) -> Result<Hash, String> {
        let rendered = self
            .rendered
            .ok_or_else(|| format!("this run has no rendered impact to find that {target} in"))?;
        rendered.pin(target, path).cloned().ok_or_else(|| {
            if rendered.lists(target, path) {
                format!("the rendered impact gives that {target} no hash to pin a verdict to")
            } else {
                format!("the rendered impact lists no such {target}")
            }
        })
    }
}
