//! The rows of review comments, and of all else that people said.

use std::collections::{HashMap, HashSet};

use review_model::tag::{self, MARKER, Reading};
use review_model::{Comment, HistoryEntry, ReviewComment, ReviewState, Status};

use super::{Row, Sources};

/// Such a review has a row even with no text, since it holds the gate.
const REQUESTS: &str = "changes requested";

pub(super) fn of_comment(comment: &ReviewComment) -> Row {
    let history = comment.history();
    // Reopening a comment takes back what had become of it.
    let mut standing = history.iter().rev().take_while(|entry| entry.to() != Status::Open);
    let reasons: Vec<_> =
        history.iter().filter_map(|entry| Some((entry.by().as_str(), entry.reason()?))).collect();
    let last = |part: fn(&HistoryEntry) -> String| {
        history.last().filter(|entry| entry.to() != Status::Open).map(part).unwrap_or_default()
    };
    Row {
        id: comment.id().to_string(),
        block: comment.label().to_string(),
        reviewer: comment.reviewer().to_string(),
        role: comment.role().to_string(),
        kind: comment.kind().to_string(),
        text: comment.text().to_owned(),
        status: format!(
            "{}{}",
            comment.status(),
            if comment.is_orphaned() { "; there is no such block" } else { "" }
        ),
        outcome: standing
            .find_map(HistoryEntry::outcome)
            .map(|outcome| outcome.to_string())
            .unwrap_or_default(),
        answer: exchange(&reasons),
        decided_by: last(|entry| entry.by().to_string()),
        decided_at: last(|entry| entry.at().to_string()),
        link: comment.url().to_owned(),
        raised_at: comment.created_at().to_string(),
        version: String::new(),
    }
}

/// What several people said, each with their name.
pub(super) fn exchange(said: &[(&str, impl AsRef<str>)]) -> String {
    said.iter()
        .map(|(by, text)| format!("{by}: {}", text.as_ref()))
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// What someone wrote, with LF line endings and without revpin's hidden lines.
pub(super) fn written(body: &str) -> String {
    body.lines()
        .filter(|line| !line.starts_with(MARKER))
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .to_owned()
}

/// Untagged comments, tags that were not applied, what follows a verdict, and the texts of reviews.
pub(super) fn general(Sources { report, conversation, reviews, .. }: Sources<'_>) -> Vec<Row> {
    let faults: HashMap<_, _> =
        report.malformed().iter().map(|entry| (entry.comment_id(), entry.error())).collect();
    let raised: HashSet<_> =
        report.records().comments().iter().map(|comment| comment.id().comment()).collect();
    let in_conversation = |comment: &Comment| {
        let text = written(comment.body());
        let (kind, text, status) = match (tag::read(comment.body()), faults.get(&comment.id())) {
            _ if comment.body().starts_with(MARKER) || raised.contains(&comment.id()) => {
                return None;
            }
            (_, Some(fault)) => ("tag", text, format!("not applied, or only in part: {fault}")),
            (Reading::Conversation, _) => ("remark", text, String::new()),
            _ => ("remark", tag::below_verdict(comment.body())?, String::new()),
        };
        Some(Row { id: comment.id().to_string(), status, ..row(comment, kind, text) })
    };
    let in_reviews = reviews.iter().filter(|review| !review.said.is_by_bot()).map(|review| {
        let status = match review.state {
            ReviewState::Approved => "approved",
            ReviewState::ChangesRequested => REQUESTS,
            _ => "",
        };
        Row {
            status: status.to_owned(),
            ..row(&review.said, "review", written(review.said.body()))
        }
    });
    let by_people = conversation.comments().iter().filter(|comment| !comment.is_by_bot());
    let mut rows: Vec<Row> = by_people
        .filter_map(in_conversation)
        .chain(in_reviews)
        .filter(|row| !row.text.is_empty() || row.status == REQUESTS)
        .collect();
    rows.sort_by_cached_key(Row::time);
    rows
}

pub(super) fn row(said: &Comment, kind: &str, text: String) -> Row {
    Row {
        reviewer: said.author().to_string(),
        kind: kind.to_owned(),
        text,
        link: said.url().to_owned(),
        raised_at: said.created_at().to_string(),
        ..Row::default()
    }
}
