//! The command line.

mod agent;
mod audit;
mod fix;
mod listing;
mod mcp;
mod people;
mod review;
mod setup;
mod status;
mod subject;
mod tags;
mod threads;

use std::path::PathBuf;

pub(crate) use agent::AgentFlags;
pub(crate) use audit::{Audit, AuditFormat};
use clap::{Parser, Subcommand};
pub(crate) use fix::{Fix, Mode};
pub(crate) use listing::{Blocks, Changes, Output};
pub(crate) use mcp::Mcp;
pub(crate) use people::{Inbox, Owners};
pub(crate) use review::{Publish, Review, ReviewFormat, ReviewMode, ReviewSources, ReviewTarget};
pub(crate) use setup::{Doctor, Forge, Init, Store, Sync};
pub(crate) use status::{Example, Format, Open, Page, Report, Showing, Status};
pub(crate) use subject::Subject;
pub(crate) use tags::{Comment, Decide, Override, Posting, Reader, Verdict};
pub(crate) use threads::{Only, Remote, Reply, Threads, Triage};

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
    /// Log each request, each git command, and why each verdict stands or falls
    #[arg(short, long, global = true, display_order = 101)]
    pub(crate) verbose: bool,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say what is read, what is not, and what holds the merge
    Status(Status),
    /// Unpack a small repository with a review under way, and show its status
    Example(Example),
    /// Write revpin.toml, and the workflows and rulesets that make the gate a required check
    Init(Init),
    /// Check a repository's set-up, and say what to change
    Doctor(Doctor),
    /// Store a pull request's record, and update its summary comment and commit status
    Sync(Sync),
    /// List the open pull requests that wait for you to read or to answer
    Inbox(Inbox),
    /// Read, comment and sign off in the browser
    Open(Open),
    /// Write the page on which the change is read rendered, with its comments beside it
    Page(Page),
    /// Write the disposition of comments: every remark, and what became of it
    Report(Report),
    /// Account for every change in a range of commits: was it read before it merged?
    Audit(Audit),
    /// Post a review comment on a block
    Comment(Comment),
    /// Post a verdict on the blocks that you have read
    Verdict(Verdict),
    /// Post a decision on review comments
    Decide(Decide),
    /// Let the head merge unread, on the record, if the policy gives you that role
    Override(Override),
    /// List the inline threads, and the remarks outside them that ask for something
    Threads(Threads),
    /// Judge each open thread on evidence, and say what to do about it
    Triage(Triage),
    /// Answer the threads of a triage, each once
    Reply(Reply),
    /// Fix the accepted threads, a commit each, and run the tests
    Fix(Fix),
    /// Have an agent review a change in independent lanes
    Review(Box<Review>),
    /// Post a review's or a linter's findings, each once and on its line
    Publish(Publish),
    /// Serve these commands to a coding agent, over MCP on standard input and output
    Mcp(Mcp),
    /// Say who owns each path, and by which line of CODEOWNERS
    Owners(Owners),
    /// List the blocks of one version
    Blocks(Blocks),
    /// List the blocks that differ between two versions
    Changes(Changes),
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}
