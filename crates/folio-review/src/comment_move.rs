//! Records a decision about one review comment.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use review_flow::Workspace;
use review_flow::folio::MoveJob;
use review_model::{Login, Outcome, Status};
use review_terminal::{Note, now, variable};

use crate::manners::with_warnings;

/// Move a review comment to another status, and record that in the todos graph
#[derive(Parser)]
#[command(name = "folio-review-comment-move", version)]
pub(crate) struct Flags {
    /// The review comment, such as review-pr7-c123
    #[arg(long)]
    id: String,
    /// The new status: open, addressed, resolved, adjudicated or withdrawn
    #[arg(long, value_name = "STATUS")]
    to: Status,
    /// The BPMN process that makes the move, such as Process_Review
    #[arg(long)]
    process: String,
    /// Its task, such as Task_EditorDecides
    #[arg(long)]
    task: String,
    /// Where the decision is recorded; needed for resolved and adjudicated
    #[arg(long, value_name = "REFERENCE", allow_hyphen_values = true)]
    decision: Option<String>,
    /// Why, kept in the comment's history
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
    /// What became of the remark: accepted, modified, rejected, deferred or noted
    #[arg(long, value_name = "WORD")]
    outcome: Option<Outcome>,
    /// Who decides [default: $GITHUB_ACTOR, else git's user.name]
    #[arg(long, value_name = "LOGIN")]
    by: Option<Login>,
    /// review-comments.json, which a comment's first move reads it from
    #[arg(long, value_name = "FILE")]
    published: Option<PathBuf>,
    /// The directory that holds todos.json [default: the one that the repository declares]
    #[arg(long, value_name = "DIR")]
    todos: Option<PathBuf>,
    /// Commit the record, and nothing else, to the current branch
    #[arg(long)]
    commit: bool,
    /// The branch on which --commit is refused
    #[arg(long, value_name = "BRANCH", default_value = "main")]
    base: String,
}

/// Runs `folio-review-comment-move`.
pub fn comment_move() -> ExitCode {
    crate::manners::run(|flags: Flags| {
        // An id that names nothing is a failure, not a usage error, whatever it looks like.
        let (id, to) = (flags.id.parse()?, flags.to);
        let job = MoveJob {
            id,
            to,
            process: flags.process,
            task: flags.task,
            reference: flags.decision,
            by: flags.by.or_else(|| variable("GITHUB_ACTOR")?.parse().ok()),
            reason: flags.reason,
            outcome: flags.outcome,
            published: flags.published,
            todos: flags.todos,
            commit_unless_on: flags.commit.then_some(flags.base),
            now: now(),
        };
        let moved = with_warnings(|warnings| job.run(&Workspace::at("."), warnings))?;
        let committed = moved
            .branch
            .map_or("not committed".to_owned(), |branch| format!("committed to {branch}"));
        Note::Done.say(format_args!(
            "{id}: {} → {to}, in {} ({committed})",
            moved.from,
            moved.file.display()
        ));
        Ok(ExitCode::SUCCESS)
    })
}
