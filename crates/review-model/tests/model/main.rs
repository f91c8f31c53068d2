//! The rules, through the public API.

#![allow(clippy::unwrap_used, reason = "test support")]

mod ingestion;
mod properties;
mod tags;

use review_model::{
    Association, Block, Comment, Conversation, Ingest, Ledger, PullRequest, Snapshot,
};

/// A head with these `(label, hash, renamed from)` blocks.
fn head(blocks: &[(&str, &str, &[&str])]) -> Snapshot {
    let block = |(label, hash, earlier): &(&str, &str, &[&str])| {
        let earlier = earlier.iter().map(|label| label.parse().unwrap()).collect();
        (label.parse().unwrap(), Block::new(hash.parse().unwrap()).with_renamed_from(earlier))
    };
    Snapshot::new("3f2a1c9d".parse().unwrap(), blocks.iter().map(block).collect())
}

/// What people said, numbered from 1. Only `editor` is a member.
fn conversation<Body: AsRef<str>>(said: &[(&str, Body)]) -> Conversation {
    let comment = |((login, body), id): (&(&str, Body), u64)| {
        let association =
            if *login == "editor" { Association::Member } else { Association::Outsider };
        let time = format!("2026-03-01T08:00:{id:02}Z").parse().unwrap();
        Comment::new(id.try_into().unwrap(), format!("url:{id}"), time, body.as_ref())
            .by(login.parse().unwrap(), association)
    };
    said.iter().zip(1..).map(comment).collect()
}

/// Ingests, passing the earlier ledger through JSON as a real run does.
fn ingest(head: &Snapshot, existing: Option<&Ledger>, conversation: &Conversation) -> Ledger {
    let existing = existing.map(|ledger| {
        review_model::json::from_str(&serde_json::to_string(ledger).unwrap()).unwrap()
    });
    let pull = PullRequest::new("acme/guide".parse().unwrap(), "7".parse().unwrap());
    Ingest::new(pull, head, "2026-03-02T00:00:00.000Z".parse().unwrap())
        .existing(existing)
        .run(conversation)
        .ledger
}
