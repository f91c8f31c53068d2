//! The main job: what is read, what is not, and what holds the merge.

use review_coverage::{Policy, Report, Review};
use review_github::Saved;
use review_kg::{Declaration, Graph, KgError};
use review_model::tag::{self, Reading, Tag};
use review_model::{Commit, Ingest, PullNumber, PullRequest, Records, Repo, Snapshot, Timestamp};

use crate::folio::load_records;
use crate::scope::FolioHistory;
use crate::workspace::{Version, to_commit};
use crate::{ConversationSource, FlowError, Scope, Warnings, Workspace};

/// Judges the review of a change. It writes nothing.
pub struct StatusJob {
    /// What to read.
    pub scope: Scope,
    /// The version that the change will land on.
    pub base: String,
    /// The version under review.
    pub head: String,
    /// What was said.
    pub conversation: ConversationSource,
    /// The repository, where the conversation's own addresses are not to be used.
    pub repo: Option<Repo>,
    /// The pull request's number, likewise.
    pub number: Option<PullNumber>,
    /// The time.
    pub now: Timestamp,
}

impl StatusJob {
    /// The report.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Report, FlowError> {
        let head = workspace.version(&self.head)?;
        let base = workspace.fork_point(&workspace.version(&self.base)?, &head)?;
        let saved = self.conversation.fetch().await?.parse()?;
        let pull = identify(self.repo, self.number, &saved);

        let (changeset, folio) = self.scope.compare(workspace, &base, &head, warnings)?;
        let root = self.scope.root_in(workspace, &head)?;
        let snapshot = Snapshot::new(
            head.commit_id().map_or_else(Commit::unknown, to_commit),
            folio.blocks()?,
        );
        let stored = records_in(&head, &root, &pull, warnings)?;
        let history = FolioHistory::new(
            workspace.repository().ok().map(|repository| (repository, root)),
            self.scope.reader(),
        );

        let ingested = Ingest::new(pull, &snapshot, self.now)
            .stored(stored)
            .history(&history)
            .run(&saved.conversation);
        warnings.add_about_tags(&ingested.warnings);
        Ok(Review::new(&changeset, snapshot.blocks(), ingested.ledger).judge(&Policy::folio()))
    }
}

/// The pull request that a conversation belongs to. Its number is part of every record's id.
fn identify(repo: Option<Repo>, number: Option<PullNumber>, saved: &Saved) -> PullRequest {
    let in_decisions = || {
        saved.conversation.comments().iter().find_map(|comment| match tag::read(comment.body()) {
            Reading::Tagged { tag: Tag::Decision(tag), .. } => {
                tag.ids().first().map(|id| id.pull())
            }
            _ => None,
        })
    };
    let repo = repo.or_else(|| saved.pull.as_ref().map(|pull| pull.repo().clone()));
    let number = number.or(saved.pull.as_ref().map(PullRequest::number)).or_else(in_decisions);
    PullRequest::new(
        repo.unwrap_or_else(|| "local/local".parse().expect("this is OWNER/NAME")),
        number.unwrap_or_else(|| 1.try_into().expect("this is not zero")),
    )
}

/// The records that `version` holds in the todos graph of the folio at `root`, if it has one.
fn records_in(
    version: &Version,
    root: &str,
    pull: &PullRequest,
    warnings: &mut Warnings,
) -> Result<Records, FlowError> {
    let declaration = Declaration::nearest(&version.tree, root)?;
    let beside = review_git::path::join(review_git::path::split(root).0, "todos");
    match Graph::open(
        version.tree.clone(),
        declaration.directories_of("todos").next().unwrap_or(&beside),
    ) {
        Err(KgError::NoGraph(_)) => Ok(Records::default()),
        graph => load_records(&graph?, pull.number(), warnings),
    }
}
