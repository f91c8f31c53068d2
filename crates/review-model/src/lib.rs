//! The rules of accountable pull-request review, with no I/O, async or clock.
//!
//! People write ordinary pull-request comments that start with a [`tag`]. [`Ingest`] turns a
//! [`Conversation`] into a [`Ledger`] of records:
//!
//! - a [`ReviewComment`] is a todo about one block. Its [`Status`] moves only through a
//!   [`Decision`], along a row of [`TRANSITIONS`];
//! - a [`Verdict`] says "I read this version", and is pinned to that version's hash;
//! - a tag that cannot be read or applied is kept as [`Malformed`], with the reason.
//!
//! The caller supplies the [`Blocks`] under review, the conversation and the time.
//!
//! ```
//! use review_model::{Block, Blocks, Comment, Conversation, Ingest, PullRequest, Snapshot, Status};
//! use review_model::{Association, CommentId};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let pull = PullRequest::new("acme/handbook".parse()?, "7".parse()?);
//! let blocks = Blocks::from_iter([("prose:dose".parse()?, Block::new("9f2c".parse()?))]);
//! let head = Snapshot::new("3f2a1c9".parse()?, blocks);
//!
//! let say = |id: u64, login: &str, body: &str| -> Result<Comment, Box<dyn std::error::Error>> {
//!     let url = format!("https://github.com/acme/handbook/pull/7#issuecomment-{id}");
//!     let comment = Comment::new(CommentId::try_from(id)?, url, "2026-03-01T08:00:00Z".parse()?, body);
//!     Ok(comment.by(login.parse()?, Association::Member))
//! };
//! let conversation = Conversation::from_iter([
//!     say(1, "ana", "block: prose:dose\nkind: defect\n\nThis contradicts table 3.")?,
//!     say(2, "ben", "resolve: review-pr7-c1\ndecision: addressed")?,
//!     say(3, "ana", "block: prose:dose\nverdict: ok")?,
//! ]);
//!
//! let ledger = Ingest::new(pull, &head, "2026-03-02T09:00:00.000Z".parse()?).run(&conversation).ledger;
//!
//! assert_eq!(ledger.records().comments()[0].status(), Status::Addressed);
//! assert_eq!(ledger.records().verdicts()[0].block_hash().as_str(), "9f2c");
//! assert!(ledger.malformed().is_empty());
//! # Ok(())
//! # }
//! ```
//!
//! Every stored type implements serde's traits in its published format, and keeps the keys that it
//! does not know. Read files with [`json::from_str`]. The `schemars` feature adds JSON Schemas.

#[macro_use]
mod macros;

mod anchor;
mod approval;
mod authority;
mod block;
mod changeset;
mod comment;
mod conversation;
mod decision;
mod discussion;
mod id;
mod ingest;
mod journal;
pub mod json;
mod label;
mod ledger;
mod links;
mod merge;
mod nearest;
mod overriding;
mod pin;
mod pull;
mod records;
mod rendered;
mod reverted;
mod snapshot;
pub mod tag;
mod time;
mod timeline;
mod todo_tags;
mod trail;
mod transition;
mod verdict;

pub use anchor::{reanchor_through, reanchor_to_blocks};
pub use approval::Approval;
pub use authority::{Authority, Ruling};
pub use block::{Block, Blocks, Location};
pub use changeset::{Aspect, Change, ChangeKind, Changeset, Place, Revision, Summary, Whole};
pub use comment::{Kind, ReviewComment};
pub use conversation::{Association, Comment, Conversation, Edit};
pub use decision::{Decision, HistoryEntry, Outcome};
pub use discussion::{Resolution, Review, ReviewState, Thread, ThreadAnchor};
pub use id::{Commit, CommitPrefix, Hash, InvalidValue, Label, Login, Role, Team, VerdictId};
pub use ingest::{Ingest, Ingested, Warning};
pub use journal::{Journal, Sighting};
pub use ledger::{Ledger, Malformed};
pub use links::FileLinks;
pub use merge::{
    Merge, MergeOutcome, MergeResult, MergedBlock, MergedVerdict, Outcomes, Readership,
};
pub use overriding::Override;
pub use pin::Pin;
pub use pull::{CommentId, PullNumber, PullRequest, Repo, ReviewCommentId};
pub use records::Records;
pub use rendered::{Impact, Input, Measurement, Page, PageRole, Rendered};
pub use reverted::Reverted;
pub use snapshot::{History, LabelError, Snapshot};
pub use time::Timestamp;
pub use timeline::{Commits, Course, FormerBase, Push, Pushed, Statement, Timeline};
pub use trail::Trail;
pub use transition::{Move, MoveError, Status, TRANSITIONS, Transition};
pub use verdict::{Judgement, Target, Verdict};

/// The keys of a stored object that this version does not know. They survive a rewrite.
type OtherKeys = serde_json::Map<String, serde_json::Value>;
