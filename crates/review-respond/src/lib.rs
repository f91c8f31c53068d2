//! One of revpin's own parts: loading, judging, answering and fixing inline threads.
//!
//! Each use case is a job with a `run` method. Only the judgement of a thread and the editing of
//! code go to an agent; what is then done is decided here, by the rules of `review-triage`.

mod cache;
mod discussion;
mod error;
mod fix;
mod fixes;
mod listing;
mod reply;
mod topic;
mod triage;

pub use discussion::Heading;
pub use error::RespondError;
pub use fix::{
    Choosing, Conclusion, FixJob, FixOutcome, Fixed, FixedThread, Origin, TestRun, Tests, Upstream,
};
pub use listing::{Counts, Listed, ListedComment, Listing, ThreadsJob};
pub use reply::{Progress, Replies, Reply, ReplyJob};
pub use topic::{Spot, SpotKind};
pub use triage::{
    Addressed, Answer, Bundle, Given, Judge, Judged, JudgedBy, Judging, Triage, TriageJob,
};

/// Someone at a terminal. If they break off, there is no answer.
#[derive(Clone, Copy)]
pub struct Person {
    /// Gets a question and the choices, each with whether it starts ticked. Gives the positions chosen.
    pub pick: fn(&str, &[Choice]) -> Option<Vec<usize>>,
    /// Gets a question to be answered with yes or no.
    pub confirm: fn(&str) -> Option<bool>,
}

type Choice = (String, bool);

/// The SHA-256 of `bytes`, in hexadecimal.
fn digest(bytes: &[u8]) -> String {
    review_model::Hash::of(bytes).to_string()
}
