//! `comment`, `verdict`, `decide` and `override`.

use clap::{ArgGroup, Args};
use review_flow::PullAddress;
use review_model::{InvalidValue, Kind, Label, Move, Outcome, ReviewCommentId, Role};

use super::subject::Reading;

#[derive(Args)]
pub(crate) struct Comment {
    /// The block: its label, or its #fragment if that is unique
    pub(crate) label: Label,
    /// What you want to say; - reads it from standard input
    #[arg(required_unless_present = "message")]
    pub(crate) text: Option<String>,
    /// The same, as a flag
    #[arg(
        short,
        long,
        visible_alias = "body",
        value_name = "TEXT",
        conflicts_with = "text",
        allow_hyphen_values = true
    )]
    pub(crate) message: Option<String>,
    /// question, defect, suggestion or editorial
    #[arg(long, default_value = "question")]
    pub(crate) kind: Kind,
    #[command(flatten)]
    pub(crate) reader: Reader,
    #[command(flatten)]
    pub(crate) posting: Posting,
}

#[derive(Args)]
#[command(group(ArgGroup::new("blocks").required(true).args(["labels", "all"])))]
pub(crate) struct Verdict {
    /// The blocks: labels, unique #fragments, or PATH#* for a file's changed blocks
    #[arg(value_name = "LABEL")]
    pub(crate) labels: Vec<Label>,
    /// Every changed block
    #[arg(long)]
    pub(crate) all: bool,
    /// Say that they need changing, and not that they are ok
    #[arg(long)]
    pub(crate) changes: bool,
    /// Say that they need no review, and why
    #[arg(long, value_name = "REASON", conflicts_with = "changes")]
    pub(crate) waive: Option<String>,
    #[command(flatten)]
    pub(crate) reader: Reader,
    #[command(flatten)]
    pub(crate) posting: Posting,
}

#[derive(Args)]
pub(crate) struct Decide {
    /// The review comments, by ids such as review-pr7-c123 or by their URLs
    #[arg(value_name = "ID", required = true, value_parser = review_comment)]
    pub(crate) ids: Vec<ReviewCommentId>,
    /// addressed, reopened, resolved, adjudicated or withdrawn
    #[arg(value_name = "WORD")]
    pub(crate) action: Move,
    /// What became of the remarks: accepted, modified, rejected, deferred or noted
    #[arg(long, value_name = "WORD")]
    pub(crate) outcome: Option<Outcome>,
    /// Why
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) reason: Option<String>,
    #[command(flatten)]
    pub(crate) posting: Posting,
}

#[derive(Args)]
pub(crate) struct Override {
    /// Why it cannot wait for a review
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) reason: String,
    /// The commit that you mean, which must be the head [default: the one that is checked out, else the head]
    #[arg(long, value_name = "REV")]
    pub(crate) at: Option<String>,
    /// The pull request, as for --pr
    #[arg(value_name = "PR", conflicts_with = "pull")]
    pub(crate) named: Option<String>,
    #[command(flatten)]
    pub(crate) posting: Posting,
}

#[derive(Args, Default)]
pub(crate) struct Reader {
    /// The capacity in which you review
    #[arg(long)]
    pub(crate) role: Option<Role>,
    /// The commit that you read [default: the one that is checked out]
    #[arg(long, value_name = "REV")]
    pub(crate) at: Option<String>,
}

#[derive(Args)]
pub(crate) struct Posting {
    /// The pull request: a number, a URL or a branch [default: the current branch's]
    #[arg(long = "pr", value_name = "PR")]
    pub(crate) pull: Option<String>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Check the tag and print it, and post nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

fn review_comment(text: &str) -> Result<ReviewCommentId, InvalidValue> {
    let linked = PullAddress::parse(text).zip(text.rsplit_once("#issuecomment-"));
    linked.map_or_else(
        || text.parse(),
        |(address, (_, id))| Ok(ReviewCommentId::new(address.pull.number(), id.parse()?)),
    )
}
