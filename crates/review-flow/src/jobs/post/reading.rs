//! Review comments and verdicts, each at the commit that the user read.

use std::sync::Arc;

use indexmap::IndexSet;
use review_coverage::BlockReport;
use review_model::tag::{CommentTag, Tag, VerdictTag};
use review_model::{Change, Commit, Commits, History, Kind, Label, LabelError, Snapshot, Target};

use super::{Check, LONGEST_COMMENT, Opinion};
use crate::reading::workspace::to_commit;
use crate::{FlowError, Warnings};

impl Check<'_> {
    /// The commit that the user has before them, unless it is the head. What covers nothing is on
    /// the head when there is no checkout of the pull request.
    pub(super) fn earlier_commit(&self) -> Result<Option<Arc<Snapshot>>, FlowError> {
        Ok(match self.commit_read() {
            Err(_) if self.at.is_none() => None,
            read => Some(read?).filter(|read| read.commit() != self.versions.head().commit()),
        })
    }

    pub(super) fn comment(&self, typed: &Label, kind: Kind, text: &str) -> Result<Tag, FlowError> {
        let earlier = self.earlier_commit()?;
        let read = earlier.as_deref().unwrap_or(self.versions.head());
        let label = read.resolve(typed).map_err(|fault| unknown(read, typed, &fault))?;
        // Without `at:`, a saved comment would be taken to be on whatever head is given later.
        let is_pinned = earlier.is_some() || self.loaded.timeline.is_none();
        let at = read.commit().as_prefix().filter(|_| is_pinned);
        Ok(Tag::Comment(
            CommentTag::new(label, kind, text)?.with_role(self.role.clone()).with_at(at),
        ))
    }

    /// More than one only where the labels do not fit into one comment.
    pub(super) fn verdicts(
        &self,
        typed: &[Label],
        opinion: &Opinion,
        warnings: &mut Warnings,
    ) -> Result<Vec<Tag>, FlowError> {
        let (read, head) = (self.commit_read()?, self.versions.head().commit());
        if read.commit() != head {
            warnings.add(format!(
                "this verdict is at {}, and does not cover what changed up to the head, {}",
                read.commit().short(),
                head.short()
            ));
        }

        let labels: Vec<Label> = if typed.is_empty() {
            let changes = read.changeset().into_iter().flat_map(|changeset| changeset.changes());
            let reverted = self.report.blocks().iter().filter(|block| block.is_reverted());
            let all = changes.chain(reverted.map(BlockReport::change)).map(Change::label);
            all.cloned().collect::<IndexSet<_>>().into_iter().collect()
        } else {
            let resolve = |typed| {
                let named = read.resolve_with(typed, self.report.reverted());
                named.map_err(|fault| unknown(&read, typed, &fault))
            };
            typed.iter().map(resolve).collect::<Result<Vec<_>, _>>()?.concat()
        };
        let longest = labels
            .iter()
            .map(|label| label.as_str().len() + 1)
            .max()
            .ok_or(FlowError::NothingChanged)?;
        let tag = |labels: &[Label]| {
            let tag = VerdictTag::ok(labels.iter().map(|label| (Target::Block, label.clone())))?;
            self.verdict(tag, opinion, read.commit())
        };
        let tags = labels.chunks((LONGEST_COMMENT * 9 / 10 / longest).max(1)).map(tag);
        let tags = tags.collect::<Result<_, FlowError>>()?;
        let objection = self.viewer.and_then(|viewer| {
            self.loaded.people.objection_to_verdict(&self.loaded.policy, viewer, self.role)
        });
        warnings.add_all(
            objection
                .map(|why| format!("this verdict will be recorded, but will not count: {why}")),
        );
        Ok(tags)
    }

    /// Says `opinion` of the targets of `tag`.
    pub(super) fn verdict(
        &self,
        tag: VerdictTag,
        opinion: &Opinion,
        at: &Commit,
    ) -> Result<Tag, FlowError> {
        let tag = match opinion {
            Opinion::Ok => tag,
            Opinion::Changes => tag.asking_for_changes(),
            Opinion::Waive(reason) => tag.waived(reason)?,
        };
        Ok(Tag::Verdict(tag.with_role(self.role.clone()).with_at(at.as_prefix())))
    }

    /// The commit that the user named or has checked out, provided that the pull request has had it.
    /// A saved conversation does not say which it has had.
    pub(super) fn commit_read(&self) -> Result<Arc<Snapshot>, FlowError> {
        let (name, repository) = (self.at.unwrap_or("HEAD"), self.loaded.workspace.repository()?);
        let local = self
            .workspace
            .repository()
            .and_then(|own| own.resolve(name))
            .map(|commit| commit.to_string());
        let commit = repository.find_commit(local.as_deref().unwrap_or(name))?.map(to_commit);
        let heads = || self.loaded.timeline.iter().flat_map(|timeline| timeline.heads());
        let base = self.loaded.base.commit_id().map(to_commit);
        let is_of_pull = |commit: &Commit| {
            let has_it = |tip: &Commit| self.loaded.workspace.reaches(tip, commit);
            !base.iter().any(has_it) && (self.loaded.timeline.is_none() || heads().any(has_it))
        };
        let head = self.versions.head().commit().clone();
        // What has merged cannot change under its reader.
        let landed = self.report.merged().map(|_| head.clone());
        let landed = landed.filter(|landed| self.at.is_none() || commit.as_ref() == Some(landed));
        let commit = commit.filter(is_of_pull).or(landed).ok_or_else(|| FlowError::NotOfPull {
            name: name.to_owned(),
            pull: self.loaded.pull.clone(),
            head,
        })?;
        self.versions.snapshot(&commit).map_err(FlowError::Refusal)
    }
}

fn unknown(read: &Snapshot, typed: &Label, fault: &LabelError) -> FlowError {
    let nearest = read
        .nearest(typed)
        .filter(|_| *fault == LabelError::Unknown)
        .map(|label| format!("; the nearest label is `{label}`"));
    FlowError::Refusal(format!(
        "`{typed}` at {}: {fault}{}",
        read.commit().short(),
        nearest.unwrap_or_default()
    ))
}
