//! What holds the gate besides unread blocks: open comments, requests for changes, and threads.

use review_model::tag::{self, Reading};
use review_model::{
    Comment, Kind, Label, Login, Malformed, Resolution, Review, ReviewComment, ReviewCommentId,
    Thread,
};
use serde::Serialize;

use crate::Evidence;
use crate::people::Rights;
use crate::policy::{HoldingComments, HoldingThreads};
use crate::reviews::standing_requests;

/// Something that was said by someone whom the policy does not count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Discounted {
    /// What it is, such as `verdict` or `defect`.
    pub what: &'static str,
    /// Who said it.
    pub by: Login,
    /// Where.
    pub url: String,
    /// Why it does not count, and the line of policy that would admit it.
    pub reason: String,
}

impl Discounted {
    pub(crate) fn new(what: &'static str, by: &Login, url: &str, reason: String) -> Self {
        Self { what, by: by.clone(), url: url.to_owned(), reason }
    }

    /// The approval `review`, if GitHub dismissed it because of a push.
    pub(crate) fn on_push(review: &Review) -> Option<Self> {
        let reason = "it was dismissed on a push, as \"Dismiss stale pull request approvals\" (on Gitea, \
            \"Dismiss stale approvals\") is on in the branch's rules; turn that off, and a push \
            reopens only the blocks that it edits";
        let said = &review.said;
        review
            .was_dismissed_by_push
            .then(|| Self::new("approval", said.author(), said.url(), reason.to_owned()))
    }
}

/// GitHub's Request changes, or a `changes` verdict on a block that has not changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChangeRequest {
    /// Who asked.
    pub reviewer: Login,
    /// The block, for a verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Label>,
    /// Where.
    pub url: String,
}

/// Where an inline thread stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ThreadState {
    /// Nobody has resolved it.
    Unresolved,
    /// The pull request's author resolved it with neither a reply nor an edit to its lines.
    Unanswered,
    /// It is settled.
    Resolved,
    /// GitHub did not say.
    Unknown,
}

/// An inline thread, on its block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ThreadReport {
    /// GitHub's node id.
    pub id: String,
    /// Its block, or failing that its file's label.
    pub label: Label,
    /// Its file.
    pub path: String,
    /// Its line now. An outdated thread, and one on a whole file, has none.
    pub line: Option<u32>,
    /// Whether its lines were edited since.
    pub outdated: bool,
    /// Who started it.
    pub author: Login,
    /// The first line of what they said.
    pub summary: String,
    /// Where.
    pub url: String,
    /// How many comments it has.
    pub comments: usize,
    /// Whether the pull request's author had the last word.
    pub answered: bool,
    /// Where it stands.
    pub state: ThreadState,
    /// Whether it holds the gate.
    pub holds: bool,
}

pub(crate) struct Holds {
    pub(crate) comments: Vec<ReviewCommentId>,
    pub(crate) requests: Vec<ChangeRequest>,
    pub(crate) threads: Vec<ThreadReport>,
    pub(crate) discounted: Vec<Discounted>,
}

impl Holds {
    pub(crate) fn of(evidence: &Evidence<'_>, rights: Rights<'_>) -> Self {
        let threads = &evidence.threads;
        let (comments, mut discounted) = (evidence.ledger.records().comments(), Vec::new());
        let mut counts = |what, by: &Login, url: &str, files: &[&str]| {
            let objection =
                rights.objection_to_hold(by, files).map(|why| Discounted::new(what, by, url, why));
            objection.map(|objection| discounted.push(objection)).is_none()
        };
        let (gate, changed) = (&rights.policy.gate, Vec::from_iter(evidence.files()));

        let open = comments.iter().filter(|comment| !comment.status().is_final());
        let could_hold = open.filter(|comment| {
            comment.kind() == Kind::Defect || gate.comments == HoldingComments::All
        });
        let comments = could_hold.filter(|comment| {
            let files = evidence.files_of(comment.label());
            counts(comment.kind().as_str(), comment.reviewer(), comment.url(), &files)
        });
        let comments = comments.map(ReviewComment::id).collect();

        let requests = standing_requests(evidence)
            .map(|review| &review.said)
            .filter(|said| counts("request for changes", said.author(), said.url(), &changed));
        let requests = requests
            .map(|said| ChangeRequest {
                label: None,
                reviewer: said.author().clone(),
                url: said.url().to_owned(),
            })
            .collect();

        let report = |(thread, label): &(Thread, Label)| {
            let mut report = ThreadReport::new(thread, label, rights);
            report.holds = report.state != ThreadState::Resolved
                && match gate.threads {
                    HoldingThreads::Counted => {
                        let files = [evidence.files_of(label), vec![&thread.path]].concat();
                        counts("thread", &report.author, &report.url, &files)
                    }
                    HoldingThreads::All => true,
                    HoldingThreads::None => false,
                };
            report
        };
        Self { comments, requests, threads: threads.iter().map(report).collect(), discounted }
    }
}

impl ThreadReport {
    fn new(thread: &Thread, label: &Label, Rights { policy, people }: Rights<'_>) -> Self {
        const LONGEST_SUMMARY: usize = 120;
        let is_authors = |comment: &Comment| people.is_author(comment.author());
        let is_brushed_off = !policy.gate.self_review
            && !thread.anchor.is_outdated
            && !thread.comments().any(is_authors);
        let first_line = thread
            .first
            .body()
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty())
            .unwrap_or_default();
        Self {
            id: thread.id.clone(),
            label: label.clone(),
            path: thread.path.clone(),
            line: thread.anchor.line,
            outdated: thread.anchor.is_outdated,
            author: thread.first.author().clone(),
            summary: first_line.chars().take(LONGEST_SUMMARY).collect(),
            url: thread.first.url().to_owned(),
            comments: thread.comments().count(),
            answered: thread.replies.last().is_some_and(is_authors),
            state: match &thread.resolution {
                Resolution::Unresolved => ThreadState::Unresolved,
                Resolution::Resolved(by) if people.is_author(by) && is_brushed_off => {
                    ThreadState::Unanswered
                }
                Resolution::Resolved(_) => ThreadState::Resolved,
                _ => ThreadState::Unknown,
            },
            holds: false,
        }
    }
}

/// Tags that were typed where they are not read.
pub(crate) fn misplaced_tags<'a>(
    reviews: &'a [Review],
    threads: &'a [(Thread, Label)],
) -> impl Iterator<Item = Malformed> {
    let in_reviews = reviews.iter().map(|review| (&review.said, "a review's text"));
    let inline = threads
        .iter()
        .flat_map(|(thread, _)| thread.comments())
        .map(|comment| (comment, "an inline comment"));
    let tags = in_reviews
        .chain(inline)
        .filter(|(said, _)| matches!(tag::read(said.body()), Reading::Tagged { .. }));
    tags.map(|(said, place)| {
        Malformed::at(
            said.id(),
            said.url(),
            format!("a tag in {place} is not read: post it as a conversation comment"),
        )
    })
}
