//! Recording a decision in the todos graph.

use std::path::PathBuf;

use review_git::{FeatureBranch, Tree};
use review_kg::{Declaration, Shelf, Store};
use review_model::{
    Decision, Ledger, Login, Move, Outcome, ReviewComment, ReviewCommentId, Status, Timestamp,
};

use super::load_records;
use crate::{FlowError, Warnings, Workspace};

/// Moves one review comment, as a task of the review process.
pub struct MoveJob {
    /// The comment.
    pub id: ReviewCommentId,
    /// The status to move it to.
    pub to: Status,
    /// The BPMN process that makes the move.
    pub process: String,
    /// Its task.
    pub task: String,
    /// Where the decision is recorded.
    pub reference: Option<String>,
    /// Who decides; by default git's `user.name`.
    pub by: Option<Login>,
    /// Why.
    pub reason: Option<String>,
    /// What became of the remark.
    pub outcome: Option<Outcome>,
    /// The ledger, for a comment that the store does not have yet.
    pub published: Option<PathBuf>,
    /// The todos graph; by default the one that the repository declares.
    pub todos: Option<PathBuf>,
    /// To commit the move: the base branch, on which that is refused.
    pub commit_unless_on: Option<String>,
    /// The time.
    pub now: Timestamp,
}

/// What a [`MoveJob`] did.
pub struct Moved {
    /// The status before.
    pub from: Status,
    /// The record's file.
    pub file: PathBuf,
    /// The branch that it was committed to.
    pub branch: Option<String>,
}

impl MoveJob {
    /// Makes the move. If anything refuses it, the store is as it was.
    ///
    /// A move that an interrupted run wrote and did not commit is committed as it stands.
    pub fn run(self, workspace: &Workspace, warnings: &mut Warnings) -> Result<Moved, FlowError> {
        let branch = self
            .commit_unless_on
            .as_ref()
            .map(|base| FeatureBranch::current(workspace.directory(), base))
            .transpose()?;
        let root = self.todos.clone().map_or_else(|| declared_todos(workspace), Ok)?;
        let store = Store::lock(&root)?;
        let file =
            root.join(store.graph().directory(Shelf::Feedback)?).join(format!("{}.json", self.id));

        let mut comment = self.find(&store, warnings)?;
        let refused = |cause| FlowError::Refused { id: self.id, cause };
        let action = Move::by_task(self.to, &self.process, &self.task).map_err(refused)?;
        let from = match (self.made_already(&comment), &branch) {
            (Some(from), Some(branch)) if !store.has_committed(&comment, branch)? => from,
            _ => {
                let from = comment.status();
                comment.decide(self.decision(action, workspace)).map_err(refused)?;
                from
            }
        };

        match &branch {
            Some(branch) => {
                store.commit_comment(comment, &self.now, branch, &self.message(from, branch))?
            }
            None => drop(store.write_comments(vec![comment], &self.now)?),
        }
        Ok(Moved { from, file, branch: branch.map(|branch| branch.name().to_owned()) })
    }

    /// The stored record, which is the reviewed one, or else the published one.
    fn find(&self, store: &Store, warnings: &mut Warnings) -> Result<ReviewComment, FlowError> {
        if let Some(stored) =
            load_records(store.graph(), self.id.pull(), warnings)?.comment(self.id)
        {
            return Ok(stored.clone());
        }
        let ledger: Option<Ledger> =
            self.published.as_deref().map(review_files::read_json).transpose()?;
        let published = ledger.and_then(|ledger| ledger.records().comment(self.id).cloned());
        published.ok_or_else(|| FlowError::UnknownComment {
            id: self.id,
            published: self.published.clone(),
        })
    }

    /// The status that `comment` came from, if its last move is the very one that is asked for.
    fn made_already(&self, comment: &ReviewComment) -> Option<Status> {
        fn filled(text: Option<&String>) -> Option<&str> {
            text.map(|text| text.trim()).filter(|text| !text.is_empty())
        }
        let last = comment.history().last()?;
        let is_same = (last.to(), comment.status()) == (self.to, self.to)
            && last.url().is_none()
            && last.reference() == filled(self.reference.as_ref())
            && last.reason() == filled(self.reason.as_ref())
            && last.outcome() == self.outcome;
        is_same.then(|| last.from())
    }

    fn decision(&self, action: Move, workspace: &Workspace) -> Decision {
        let by = self
            .by
            .clone()
            .or_else(|| workspace.repository().ok()?.setting("user.name")?.parse().ok());
        Decision::new(
            action,
            by.unwrap_or_else(|| "unknown".parse().expect("this is not empty")),
            self.now.clone(),
        )
        .with_reference(self.reference.as_deref().unwrap_or_default())
        .with_reason(self.reason.as_deref().unwrap_or_default())
        .with_outcome(self.outcome)
    }

    fn message(&self, from: Status, branch: &FeatureBranch) -> String {
        let Self { id, to, process, task, .. } = self;
        let reference = self
            .reference
            .as_ref()
            .map(|reference| format!(", decision {reference}"))
            .unwrap_or_default();
        format!(
            "review({id}): {from} → {to}\n\nby {process}#{task}{reference}, on feature branch {}",
            branch.name()
        )
    }
}

/// The graph that the nearest declaration names, or else a `todos` directory here.
fn declared_todos(workspace: &Workspace) -> Result<PathBuf, FlowError> {
    let repository = workspace.repository().ok();
    let in_repository = repository
        .as_ref()
        .and_then(|found| Some((found.workdir()?, found.locate(workspace.directory())?)));
    let (top, here) = in_repository.unwrap_or((workspace.directory(), String::new()));
    let declared = Declaration::nearest(&Tree::of_directory(top), &here)?
        .directories_of("todos")
        .next()
        .map(|root| top.join(root));
    declared
        .or_else(|| Some(workspace.directory().join("todos")).filter(|usual| usual.is_dir()))
        .ok_or_else(|| workspace.explain(FlowError::NoTodos))
}
