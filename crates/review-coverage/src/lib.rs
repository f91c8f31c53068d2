//! The gate of accountable pull-request review, with no I/O, async or clock.
//!
//! A [`Case`] holds what is known about a pull request. Judging it by a [`Policy`] gives a
//! [`Report`]: whether the change is covered, the [`Facts`], and the state of each changed block.
//!
//! ```
//! use review_coverage::{BlockState, Case, People, Permission, Policy};
//! use review_model::{Association, Comment, Conversation, PullRequest, Snapshot, json};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! // As `revpin blocks --json` and `revpin changes --json` print them.
//! let blocks = json::from_str(r#"{"guide.md#dose": {"hash": "9f2c"}}"#)?;
//! let changes = json::from_str(r#"{"changes": [{"change": "added", "label": "guide.md#dose"}]}"#)?;
//! let head = Snapshot::new("3f2a1c9".parse()?, blocks).with_changeset(changes);
//!
//! let url = "https://github.com/acme/handbook/pull/7#issuecomment-1";
//! let tag = "block: guide.md#dose\nverdict: ok";
//! let comment = Comment::new(1.try_into()?, url, "2026-03-01T08:00:00Z".parse()?, tag);
//! let conversation = Conversation::from_iter([comment.by("ana".parse()?, Association::Member)]);
//!
//! let pull = PullRequest::new("acme/handbook".parse()?, "7".parse()?);
//! // Name the author, whose own verdicts must not count.
//! let people = People::new(Some("cho".parse()?));
//! let mut case = Case::new(pull, &head, &conversation, people, "2026-03-02T09:00:00Z".parse()?);
//! let (report, _warnings) = case.judge(&Policy::default());
//! assert_eq!(report.blocks()[0].state(), BlockState::Unreviewed);
//!
//! // A verdict counts only from someone with write permission or a role.
//! case.people.set(&"ana".parse()?, Permission::Write);
//! assert!(case.judge(&Policy::default()).0.is_covered());
//! # Ok(())
//! # }
//! ```
//!
//! If you have a ledger that was ingested earlier, and no conversation, judge its [`Evidence`]:
//!
//! ```
//! use review_coverage::{BlockState, Evidence, Policy};
//! use review_model::{Blocks, Changeset, Ledger, json};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let changeset: Changeset = json::from_str(r#"{"changes": [{"change": "added", "label": "prose:dose"}]}"#)?;
//! let blocks: Blocks = json::from_str(r#"{"prose:dose": {"hash": "9f2c"}}"#)?;
//! let ledger: Ledger = json::from_str(
//!     r#"{"$schema": "folio-review-comments/v1", "repo": "acme/handbook", "pr": 7, "commit": "3f2a1c9",
//!         "generatedAt": "2026-03-02T09:00:00.000Z", "comments": [], "malformed": [], "untagged": 0}"#,
//! )?;
//!
//! let report = Evidence::new(&changeset, &blocks, ledger).judge(&Policy::default());
//!
//! assert!(!report.is_covered());
//! assert_eq!(report.blocks()[0].state(), BlockState::Unreviewed);
//! # Ok(())
//! # }
//! ```

mod approving;
pub mod audit;
mod blocks;
mod case;
mod evidence;
mod facts;
mod holds;
mod merged;
mod overriding;
mod owners;
mod pages;
mod past;
mod people;
mod placing;
mod policy;
mod progress;
mod pushes;
mod renewing;
mod report;
mod reverts;
mod reviews;
mod seen;
mod signoff;
mod tally;
mod trust;
mod turn;

pub use approving::Approving;
pub use blocks::{BlockReport, BlockState, VerdictOnBlock};
pub use case::Case;
pub use evidence::{Evidence, Limits};
pub use facts::{Facts, Measured, MoreFacts, Prediction};
pub use holds::{ChangeRequest, Discounted, ThreadReport, ThreadState};
pub use merged::{Landing, Merged};
pub use owners::{CodeOwners, Ownership};
pub use past::Past;
use past::lines_in;
pub use people::{People, Permission};
pub use policy::{Policy, PolicyError};
pub use progress::ReviewerProgress;
pub use report::{FolioCoverage, Report};
pub use seen::{LastSeen, Seen};
pub use signoff::Standing;
pub use tally::{OwnerNeeded, Shortfall};
pub use trust::{Claim, Trust};
pub use turn::{Left, Share, Turn};
