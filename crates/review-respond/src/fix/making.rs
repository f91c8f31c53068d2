//! Making one fix: by code for a suggestion whose lines are unchanged, and otherwise by an agent.

use review_agent::Prompt;
use review_git::{Edit, ObjectId};
use review_model::Thread;
use review_triage::{Patch, has_prose, replace_lines};

use super::FixOutcome;
use super::choice::Work;
use super::editor::{Proposal, Purpose};
use super::round::{Round, Setback};
use crate::triage::{lines_around, transcript};
use crate::{RespondError, fixes};

const INSTRUCTIONS: &str = include_str!("../../prompts/fix.md");

impl Round<'_> {
    pub(super) async fn make(
        &self,
        work: &Work<'_>,
    ) -> Result<Result<ObjectId, Setback>, RespondError> {
        let lead = work.lead();
        (self.job.progress)(&format!("Fixing {}", lead.judged.spot));
        let proposal = match self.without_agent(work)? {
            Some(settled) => settled,
            None => self.edit("fix", self.prompt(work)?).await?,
        };
        let purpose = Purpose {
            subject: work
                .feature
                .as_ref()
                .map_or(lead.judged.summary.clone(), |feature| format!("remove {feature}")),
            trailers: work
                .items
                .iter()
                .map(|item| fixes::trailer(item.topic.first().id(), item.topic.last().id()))
                .collect(),
            link: lead.topic.first().url(),
            remark: &work.items.iter().map(|item| item.topic.first().body()).collect::<String>(),
            path: lead.topic.thread().map(|thread| &*thread.path),
            feature: work.feature.as_deref(),
        };
        proposal.map_or_else(|setback| Ok(Err(setback)), |proposal| self.commit(proposal, &purpose))
    }

    /// The edit that code can make, or the reason why nobody should make one.
    fn without_agent(
        &self,
        work: &Work<'_>,
    ) -> Result<Option<Result<Proposal, Setback>>, RespondError> {
        let (lead, skip) =
            (work.lead(), |why: &str| Ok(Some(Err(Setback(FixOutcome::Skipped, why.to_owned())))));
        let Some(thread) = lead.topic.thread().filter(|_| work.feature.is_none()) else {
            return Ok(None);
        };
        let Some(file) = self.read(&thread.path)? else {
            return skip("its file does not exist on this branch");
        };
        let lines = self.lines_now(thread)?;
        let is_past_the_end = lines.is_some_and(|lines| replace_lines(&file, lines, "").is_none());
        if is_past_the_end
            || (!thread.anchor.is_on_file
                && thread.anchor.is_outdated
                && lines.is_none()
                && self.code.line_of(thread).is_none())
        {
            return skip("its lines no longer exist");
        }
        let Some(suggestion) = lead.suggestion() else { return Ok(None) };
        match lines.and_then(|lines| replace_lines(&file, lines, &suggestion)) {
            Some(content) => {
                let edit =
                    Edit { path: thread.path.clone(), content: Some(content), is_executable: None };
                let summary = (!has_prose(thread.first.body()))
                    .then(|| format!("apply the suggestion at {}", lead.judged.spot));
                Ok(Some(Ok(Proposal { edits: vec![edit], summary })))
            }
            None if has_prose(thread.first.body()) && self.editor().is_some() => Ok(None),
            None => skip("the lines of its suggestion have changed"),
        }
    }

    fn prompt(&self, work: &Work<'_>) -> Result<Prompt, RespondError> {
        let mut prompt =
            Prompt::new(INSTRUCTIONS).with("From the person who asks", &self.job.judging.context);
        if let Some(feature) = &work.feature {
            let task = "The remarks below are about a feature that this change does not need. Do not mend it: remove it, with its own tests.";
            prompt = prompt.with("This fix is a removal", task).with_fenced("The feature", feature);
        }
        for item in &work.items {
            let trusted =
                item.topic.comments().filter(|comment| !self.distrusted.contains(comment.author()));
            prompt = prompt.with_fenced("The remark, and any replies", &transcript(trusted));
            let Some(thread) = item.topic.thread() else { continue };
            let line =
                self.lines_now(thread)?.map(|[_, last]| last).or_else(|| self.code.line_of(thread));
            let around = lines_around(&self.read(&thread.path)?.unwrap_or_default(), line);
            prompt = prompt
                .with_fenced(
                    "Where it is now",
                    &line.map_or(thread.path.clone(), |line| format!("{}:{line}", thread.path)),
                )
                .with_fenced("The hunk that its author saw", &thread.anchor.hunk)
                .with_fenced("The code there now", &around);
        }
        Ok(prompt)
    }

    /// A file as the branch has it now, after the fixes so far.
    pub(super) fn read(&self, path: &str) -> Result<Option<Vec<u8>>, RespondError> {
        Ok(self.branch.repository().tree(self.branch.head()?)?.read(path)?)
    }

    /// Where a thread's lines are now, if they are what its author read.
    fn lines_now(
        &self,
        Thread { path, anchor, .. }: &Thread,
    ) -> Result<Option<[u32; 2]>, RespondError> {
        let read_at = anchor
            .commit
            .as_ref()
            .and_then(|commit| self.branch.repository().find_commit(commit.as_str()).ok()?);
        let judged_at = self.code.span()?[1];
        let start = read_at.zip(anchor.original_line).or(anchor.line.map(|line| (judged_at, line)));
        let Some((commit, last)) = start.filter(|_| !anchor.is_on_base) else { return Ok(None) };
        self.follow(commit, path, [last.saturating_sub(anchor.lines_before), last])
    }

    /// Where `lines` of `path` at `commit` are now, unless they were changed.
    pub(super) fn follow(
        &self,
        commit: ObjectId,
        path: &str,
        lines: [u32; 2],
    ) -> Result<Option<[u32; 2]>, RespondError> {
        let repository = self.branch.repository();
        if repository.tree(commit)?.read(path)?.is_none() {
            return Ok(None);
        }
        let diffs = repository.diff(Some(commit), self.branch.head()?, &[path.to_owned()], 1)?;
        Ok(diffs.first().map_or(Some(lines), |diff| {
            Patch::read(&diff.hunks).follow(lines).filter(|_| !diff.hunks.is_empty())
        }))
    }
}
