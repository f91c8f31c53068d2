//! The gate of accountable pull-request review, with no I/O, async or clock.
//!
//! A [`Review`] holds what is known about a pull request. Judging it gives a [`Report`]: the
//! [`Facts`], whether the change is covered, and the state of each changed block.
//!
//! ```
//! use review_coverage::{BlockState, Policy, Review};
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
//! let report = Review::new(&changeset, &blocks, ledger).judge(&Policy::folio());
//!
//! assert!(!report.is_covered());
//! assert_eq!(report.blocks()[0].state(), BlockState::Unreviewed);
//! # Ok(())
//! # }
//! ```

mod blocks;
mod facts;
mod pages;
mod policy;
mod report;
mod review;

pub use blocks::{BlockReport, BlockState, VerdictOnBlock};
pub use facts::{Facts, Measured, Prediction};
pub use policy::Policy;
pub use report::{FolioCoverage, Report};
pub use review::Review;
