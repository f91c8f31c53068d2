//! The gate of accountable pull-request review, with no I/O, async or clock.
//!
//! [`Evidence`] holds what is known about a pull request. Judging it by a [`Policy`] gives a
//! [`Report`]: whether the change is covered, the [`Facts`], and the state of each changed block.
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
//!
//! Under any policy but [`Policy::folio`], a verdict counts only if [`People`] gives its author
//! write permission or the policy gives them a role. Ingest with [`People::authority`] to match:
//!
//! ```
//! use review_coverage::{Evidence, People, Permission, Policy};
//! use review_model::{Association, Blocks, Changeset, Comment, Conversation, Ingest, PullRequest, Snapshot, json};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let changeset: Changeset = json::from_str(r#"{"changes": [{"change": "added", "label": "prose:dose"}]}"#)?;
//! # let blocks: Blocks = json::from_str(r#"{"prose:dose": {"hash": "9f2c"}}"#)?;
//! let (policy, mut people) = (Policy::default(), People::new(Some("cho".parse()?)));
//! people.set(&"ana".parse()?, Permission::Write);
//!
//! let url = "https://github.com/acme/handbook/pull/7#issuecomment-1";
//! let said = Comment::new(1.try_into()?, url, "2026-03-01T08:00:00Z".parse()?, "block: prose:dose\nverdict: ok");
//! let conversation = Conversation::from_iter([said.by("ana".parse()?, Association::Member)]);
//!
//! let pull = PullRequest::new("acme/handbook".parse()?, "7".parse()?);
//! let head = Snapshot::new("3f2a1c9".parse()?, blocks.clone());
//! let ingest = Ingest::new(pull, &head, "2026-03-02T09:00:00.000Z".parse()?);
//! let ledger = ingest.authority(&people.authority(&policy)).run(&conversation).ledger;
//!
//! let evidence = Evidence::new(&changeset, &blocks, ledger).people(people).conversation(&conversation);
//! assert!(evidence.judge(&policy).is_covered());
//! # Ok(())
//! # }
//! ```

mod blocks;
mod evidence;
mod facts;
mod holds;
mod pages;
mod past;
mod people;
mod placing;
mod policy;
mod progress;
mod report;
mod reverts;
mod reviews;
mod seen;
mod signoff;
mod tally;
mod trust;

pub use blocks::{BlockReport, BlockState, VerdictOnBlock};
pub use evidence::{Evidence, Limits};
pub use facts::{Facts, Measured, MoreFacts, Prediction};
pub use holds::{ChangeRequest, Discounted, ThreadReport, ThreadState};
pub use past::Past;
pub use people::{People, Permission};
pub use policy::{Policy, PolicyError};
pub use progress::{ReviewerProgress, Turn};
pub use report::{FolioCoverage, Report};
pub use seen::{LastSeen, Seen};
pub use signoff::Standing;
pub use tally::Shortfall;
pub use trust::{Claim, Trust};
