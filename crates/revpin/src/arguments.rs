//! The command line.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use review_flow::{RenderedFiles, RepoAddress, Scope, Settings, WORKTREE};
use review_model::{Kind, Label, Move, Outcome, ReviewCommentId, Role};

/// Accountable pull-request review: has every change been read, and every remark answered?
#[derive(Parser)]
#[command(
    name = "revpin",
    version,
    after_help = "Exits 0 when done, 1 for an honest no, and 2 when it could not do the job."
)]
pub(crate) struct Arguments {
    /// Run as if started in this directory
    #[arg(short = 'C', value_name = "DIR", global = true, display_order = 100)]
    pub(crate) directory: Option<PathBuf>,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say what is read, what is not, and what holds the merge
    Status(Status),
    /// Unpack a small repository with a review under way, and show its status
    Example(Example),
    /// Write revpin.toml and the workflows that make the gate a required check
    Init(Init),
    /// Store a pull request's record, and update its summary comment and commit status
    Sync(Sync),
    /// Write the page on which the change is read rendered, with its comments beside it
    Page(Page),
    /// Write the disposition of comments: every remark, and what became of it
    Report(Report),
    /// Post a review comment on a block
    Comment(Comment),
    /// Post a verdict on the blocks that you have read
    Verdict(Verdict),
    /// Post a decision on review comments
    Decide(Decide),
    /// List the blocks of one version
    Blocks(Blocks),
    /// List the blocks that differ between two versions
    Changes(Changes),
}

/// A pull request, on GitHub or saved.
#[derive(Args)]
pub(crate) struct Subject {
    /// The pull request: a number, a URL or a branch [default: the current branch's, or the event's in Actions]
    #[arg(value_name = "PR")]
    pub(crate) pull: Option<String>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// What the change will land on: a revision or a directory [default: the pull request's base]
    #[arg(long, value_name = "REV")]
    pub(crate) base: Option<String>,
    /// The version under review: a revision, a directory or `worktree` [default: the pull request's head; offline, HEAD]
    #[arg(long, value_name = "REV")]
    pub(crate) head: Option<String>,
    /// Work offline, with the conversation from this file, or from standard input for -
    #[arg(long, value_name = "FILE", requires = "base")]
    pub(crate) comments: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) build: Build,
}

impl Subject {
    pub(crate) fn is_named(&self) -> bool {
        self.pull.is_some() || self.base.is_some() || self.head.is_some()
    }
}

#[derive(Args)]
pub(crate) struct Page {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// A directory for a site that reads its JSON files when opened, or FILE.html for one file that holds it all
    #[arg(long, value_name = "PATH", required_unless_present = "open")]
    pub(crate) out: Option<PathBuf>,
    /// Show the files that the folio bins and `changes` wrote into this directory; ../.. is taken from the page
    #[arg(long, value_name = "DIR")]
    pub(crate) data_root: Option<PathBuf>,
    /// Open the one file in a browser
    #[arg(long)]
    pub(crate) open: bool,
}

#[derive(Args)]
pub(crate) struct Report {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// The format [default: that of the file's extension, else md]
    #[arg(long)]
    pub(crate) format: Option<Format>,
    /// Write it to this file, and do not print it
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Md,
    Csv,
    Xlsx,
}

#[derive(Args)]
pub(crate) struct Status {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// Exit 1 if the change is not covered
    #[arg(long)]
    pub(crate) check: bool,
    #[command(flatten)]
    pub(crate) showing: Showing,
}

#[derive(Args)]
pub(crate) struct Build {
    /// A build's rendered-impact.json, whose pages and inputs then need verdicts too
    #[arg(long, value_name = "FILE")]
    rendered: Option<PathBuf>,
    /// That build's rendered-measured.json
    #[arg(long, value_name = "FILE", requires = "rendered")]
    measured: Option<PathBuf>,
}

impl From<Build> for RenderedFiles {
    fn from(flags: Build) -> Self {
        Self { impact: flags.rendered, measurement: flags.measured }
    }
}

#[derive(Args)]
pub(crate) struct Init {
    /// The git address that the workflows install revpin from [default: the repository variable REVPIN_SOURCE]
    #[arg(long, value_name = "GIT_URL")]
    pub(crate) source: Option<String>,
    /// The commit or tag that they install [default: this release, or else the source's newest commit]
    #[arg(long, value_name = "REV")]
    pub(crate) rev: Option<String>,
    /// Where records are kept [default: tree for a folio, else branch]
    #[arg(long, value_name = "WHERE")]
    pub(crate) store: Option<Store>,
    /// Ask for no verdicts, since there is nobody else to give them
    #[arg(long)]
    pub(crate) solo: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Store {
    /// On the state branch, which `sync` writes
    Branch,
    /// Also in todos/, which editors commit
    Tree,
}

#[derive(Args)]
pub(crate) struct Sync {
    /// The pull request: a number, a URL or a branch [default: the current branch's, or the event's in Actions]
    #[arg(value_name = "PR")]
    pub(crate) pull: Option<String>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    #[command(flatten)]
    pub(crate) build: Build,
    /// Also write the review page: a directory, or FILE.html
    #[arg(long, value_name = "PATH")]
    pub(crate) site: Option<PathBuf>,
    /// Also push the page to this branch, as review/pr-NUMBER/index.html. Whoever can see that site can read the change
    #[arg(long, value_name = "BRANCH", env = "REVPIN_PUBLISH_BRANCH")]
    pub(crate) publish: Option<String>,
    /// The address at which that branch is served, for the summary to link to
    #[arg(long, value_name = "URL", env = "REVPIN_PUBLISH_URL")]
    pub(crate) publish_url: Option<String>,
    /// Print the summary comment and say what would be written, and write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args, Clone, Copy, Default)]
pub(crate) struct Showing {
    /// Show what changed in each stale block since its verdict
    #[arg(long)]
    pub(crate) diff: bool,
    /// List everything, however long the lists are
    #[arg(long)]
    pub(crate) all: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Example {
    /// Where to unpack it
    #[arg(value_name = "DIR", default_value = "revpin-example")]
    pub(crate) place: PathBuf,
    #[command(flatten)]
    pub(crate) showing: Showing,
}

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
    /// The review comments, such as review-pr7-c123
    #[arg(value_name = "ID", required = true)]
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

#[derive(Args)]
pub(crate) struct Reading {
    /// The repository [default: the clone's remote]
    #[arg(short = 'R', long, value_name = "[HOST/]OWNER/NAME", env = "GH_REPO")]
    pub(crate) repo: Option<RepoAddress>,
    /// The policy, if the base has no revpin.toml
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
}

impl Reading {
    pub(crate) fn settings(self, rendered: RenderedFiles) -> Settings {
        Settings {
            scope: self.scope.into(),
            config: self.config,
            rendered,
            now: review_terminal::now(),
        }
    }
}

#[derive(Args)]
pub(crate) struct Blocks {
    /// Only these files and directories
    #[arg(value_name = "PATH", conflicts_with = "folio")]
    pub(crate) paths: Vec<PathBuf>,
    /// The version: a revision, a directory or `worktree`
    #[arg(long, value_name = "REV", default_value = WORKTREE)]
    pub(crate) rev: String,
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
pub(crate) struct Changes {
    /// The earlier version: a revision or a directory
    #[arg(long, value_name = "REV", default_value = "origin/main")]
    pub(crate) base: String,
    /// The later version: a revision, a directory or `worktree`
    #[arg(long, value_name = "REV", default_value = WORKTREE)]
    pub(crate) head: String,
    /// Start where the head branched off the base, as a pull request does
    #[arg(long)]
    pub(crate) merge_base: bool,
    /// Also write changeset-text.json, with each changed block rendered and compared, for the review page
    #[arg(long, value_name = "FILE")]
    pub(crate) text_out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
pub(crate) struct ScopeFlags {
    /// Read only this folio, as the folio platform does
    #[arg(long, value_name = "DIR")]
    pub(crate) folio: Option<PathBuf>,
    /// In a folio, take manifests made with this builder for blocks too; may be repeated
    #[arg(long, value_name = "NAME")]
    builder: Vec<String>,
}

impl From<ScopeFlags> for Scope {
    fn from(flags: ScopeFlags) -> Self {
        Self { folio: flags.folio, builders: flags.builder }
    }
}

#[derive(Args)]
pub(crate) struct Output {
    /// Write JSON to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}
