//! Recording verdicts, each against the version that its author read.

use std::collections::{BTreeMap, HashMap, HashSet};

use std::sync::Arc;

use super::Run;
use crate::id::excerpt;
use crate::tag::VerdictTag;
use crate::verdict::Signing;
use crate::{
    Comment, CommentId, Commit, Hash, Judgement, Label, LabelError, Pin, Snapshot, Target, Verdict,
};

/// A tag, with those of its targets that have no record yet.
struct Pending<'a> {
    comment: &'a Comment,
    tag: &'a VerdictTag,
    targets: Vec<&'a (Target, Label)>,
    /// Whether something said which commit was read.
    is_placed: bool,
}

/// Whether `tag` names all that was `recorded` of it, at the same commit.
fn still_says(tag: &VerdictTag, recorded: &[&Verdict]) -> bool {
    let named: HashSet<&Label> = tag.targets().iter().map(|(_, label)| label).collect();
    recorded.iter().all(|verdict| {
        named.contains(verdict.typed())
            && tag.at().zip(verdict.pin()).is_none_or(|(at, pin)| at.names(pin.commit()))
    })
}

/// The `blockHash` of a verdict on a reverted block that the commit does not have. No text has it.
fn no_text() -> Hash {
    Hash("reverted".into())
}

impl Run<'_> {
    pub(super) fn add_verdicts(&mut self, tags: &[(&Comment, VerdictTag)]) {
        let known = self.records.verdicts.len();
        // Grouped by commit, so that each is looked up once and only one need be in memory.
        let mut by_commit: BTreeMap<Option<Commit>, Vec<Pending<'_>>> = BTreeMap::new();
        for pending in self.pending(tags) {
            match self.version_read(&pending) {
                Ok((_, Some(then))) => {
                    self.record(&Pending { is_placed: true, ..pending }, Some(&then))
                }
                Ok((commit, None)) => {
                    let pending = Pending { is_placed: commit.is_some(), ..pending };
                    by_commit
                        .entry(commit.filter(|commit| commit != self.head.commit()))
                        .or_default()
                        .push(pending);
                }
                Err(why) => self.record_unplaced(pending, &why),
            }
        }
        for (commit, pending) in by_commit {
            let earlier = commit.map(|commit| self.history.snapshot(&commit)).transpose();
            for pending in pending {
                match &earlier {
                    Ok(earlier) => self.record(&pending, earlier.as_deref()),
                    Err(why) => self.record_unplaced(pending, why),
                }
            }
        }
        let position = |verdict: &Verdict| self.conversation.position(verdict.comment_id());
        self.records.verdicts[known..].sort_by_cached_key(position);
    }

    /// The commit that was read, and what was seen there if the pull request had another base.
    fn version_read(
        &self,
        &Pending { comment, tag, .. }: &Pending<'_>,
    ) -> Result<(Option<Commit>, Option<Arc<Snapshot>>), String> {
        let commit = self.history.commit_read(comment, tag.at(), self.head.commit())?;
        let read = commit.as_ref().unwrap_or(self.head.commit());
        Ok((commit.clone(), self.history.before_retargeting(comment, read)?))
    }

    fn pending<'t>(&mut self, tags: &'t [(&Comment, VerdictTag)]) -> Vec<Pending<'t>> {
        let verdicts = &self.records.verdicts;
        let mut said: HashMap<CommentId, Vec<&Verdict>> = HashMap::new();
        verdicts
            .iter()
            .for_each(|verdict| said.entry(verdict.comment_id()).or_default().push(verdict));
        let recorded: HashSet<_> = verdicts
            .iter()
            .map(|verdict| (verdict.comment_id(), verdict.target(), verdict.typed()))
            .collect();
        let (mut pending, mut edited) = (Vec::new(), Vec::new());
        for (comment, tag) in tags {
            let is_new = |(target, label): &&(Target, Label)| {
                !recorded.contains(&(comment.id(), *target, label))
            };
            let targets: Vec<_> = tag.targets().iter().filter(is_new).collect();
            let differs = |said: &Vec<&Verdict>| {
                let is_rewritten = || !targets.is_empty() || !still_says(tag, said);
                said[0].judgement() != tag.judgement()
                    || (self.head.changeset().is_some()
                        && comment.edit().is_some()
                        && is_rewritten())
            };
            if said.get(&comment.id()).is_some_and(differs) {
                edited.push(*comment);
            } else if !targets.is_empty() {
                pending.push(Pending { comment, tag, targets, is_placed: false });
            }
        }
        for comment in edited {
            self.report(comment, "its verdict was recorded, and then edited, which does not change it: post a new comment");
        }
        pending
    }

    /// Dropping a request for changes could open the gate, so it is taken to be on the head.
    fn record_unplaced(&mut self, pending: Pending<'_>, why: &str) {
        if self.head.changeset().is_some() && pending.tag.judgement() == Judgement::Changes {
            return self.record(&Pending { is_placed: false, ..pending }, None);
        }
        let fresh = self
            .head
            .commit()
            .as_prefix()
            .map(|head| format!(" with `at: {head}`"))
            .unwrap_or_default();
        self.report(
            pending.comment,
            format!("{why}: read the head, and post a new verdict{fresh}"),
        );
    }

    fn record(&mut self, pending: &Pending<'_>, earlier: Option<&Snapshot>) {
        let &Pending { comment, tag, is_placed, .. } = pending;
        let signing = Signing { pull: self.pull, run_commit: self.head.commit(), comment, tag };
        let (read, mut ids) = (earlier.unwrap_or(self.head), HashSet::new());
        let at_commit = is_placed.then(|| Pin::at(read.commit()));
        for (target, typed) in &pending.targets {
            let signed = match target {
                Target::Block if read.changeset().is_some() => {
                    self.on_changes(&signing, read, typed, is_placed)
                }
                Target::Block => match read.blocks().get(typed.as_str()) {
                    Some(block) => Ok(vec![signing.sign(
                        *target,
                        typed,
                        block.hash().clone(),
                        at_commit.clone(),
                    )]),
                    None => Err(self.explain(LabelError::Unknown, read, typed)),
                },
                _ if earlier.is_some() => Err(format!(
                    "{target}s are known only at the head: read it, and post a new verdict"
                )),
                _ => self
                    .rendered_pin(*target, typed)
                    .map(|hash| vec![signing.sign(*target, typed, hash, at_commit.clone())]),
            };
            match signed {
                Ok(signed) => self
                    .records
                    .verdicts
                    .extend(signed.into_iter().filter(|verdict| ids.insert(verdict.id().clone()))),
                Err(why) => self
                    .report(comment, format!("no verdict on `{}`: {why}", excerpt(typed.as_str()))),
            }
        }
    }

    fn on_changes(
        &self,
        signing: &Signing<'_>,
        read: &Snapshot,
        typed: &Label,
        is_placed: bool,
    ) -> Result<Vec<Verdict>, String> {
        let mut signed = Vec::new();
        let time = signing.comment.created_at();
        let reverted = self.reverted.iter().filter(|reverted| reverted.was_covered_by(time));
        let labels = read.resolve_with(typed, reverted);
        for label in labels.map_err(|fault| self.explain(fault, read, typed))? {
            for mut pin in Pin::all_of(&label, read) {
                let block = read.blocks().get(label.as_str()).filter(|_| !pin.is_removal());
                let hash = block.map(|block| block.hash()).or(pin.sides()[0]).cloned();
                let Some(hash) = hash.or_else(|| read.resolve(&label).is_err().then(no_text))
                else {
                    continue;
                };
                (pin.typed, pin.assumed) =
                    (Some(typed.clone()).filter(|typed| *typed != label), !is_placed);
                signed.push(signing.sign(Target::Block, &label, hash, Some(pin)));
            }
        }
        Ok(signed)
    }

    fn explain(&self, fault: LabelError, read: &Snapshot, typed: &Label) -> String {
        match fault {
            LabelError::Unknown if self.head.resolve(typed).is_ok() => {
                format!(
                    "that block did not exist at {}: read it, and post a new verdict",
                    read.commit().short()
                )
            }
            LabelError::Unknown => format!("{fault}{}", self.nearest.hint(typed)),
            _ => fault.to_string(),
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
