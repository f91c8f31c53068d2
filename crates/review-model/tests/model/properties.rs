//! What holds for every tag and every conversation.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use review_model::tag::{self, CommentTag, DecisionTag, Reading, Tag, VerdictTag};
use review_model::{Kind, Ledger, Move, Outcome, Snapshot, Status, TRANSITIONS, Target};

use crate::{conversation, head, ingest};

/// Text that is full of what could be taken for a header.
const TEXT: &str = r"(block: a|kind: defect|verdict: ok|[ \t\r\n\u{2028}\u{feff}]|\PC){0,8}";

fn parsed<T: std::str::FromStr<Err: std::fmt::Debug> + std::fmt::Debug>(
    pattern: &'static str,
) -> impl Strategy<Value = T> {
    pattern.prop_map(|text| text.parse().unwrap())
}

fn any_tag() -> impl Strategy<Value = Tag> {
    let (label, role, at) = (
        || parsed(r"[^\s,\u{feff}]{1,6}"),
        || parsed("[a-z][a-z0-9-]{0,5}"),
        || option::of(parsed("[0-9a-f]{7,40}")),
    );
    let comment = (label(), select(Kind::ALL), role(), at(), TEXT).prop_map(
        |(label, kind, role, at, text)| {
            Tag::Comment(CommentTag::new(label, kind, &text).unwrap().with_role(role).with_at(at))
        },
    );
    let verdict = (vec((select(Target::ALL), label()), 1..4), 0..3, role(), at(), TEXT).prop_map(
        |(targets, which, role, at, text)| {
            let tag = VerdictTag::ok(targets).unwrap().with_role(role).with_at(at);
            Tag::Verdict(match which {
                0 => tag,
                1 => tag.asking_for_changes(),
                _ => tag.clone().waived(&text).unwrap_or(tag),
            })
        },
    );
    let decision = (
        vec(parsed("review-pr[1-9]-c[1-9][0-9]{0,17}"), 1..4),
        select(Move::ALL),
        option::of(select(Outcome::ALL)),
        TEXT,
    )
        .prop_map(|(ids, action, outcome, text)| {
            Tag::Decision(
                DecisionTag::new(ids, action).unwrap().with_outcome(outcome).with_reason(&text),
            )
        });
    prop_oneof![comment, verdict, decision]
}

/// Conversations that keep coming back to the same few blocks and comments.
fn any_talk() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    let raise = "block: (a|old|gone)(\nkind: defect)?";
    let body = prop_oneof![
        1 => raise,
        1 => "block: (a|old|gone)( b)?(\npage: p)?\n(verdict: ok|verdict: changes|waive: x)(\nat: (3f2a1c9|0123456))?",
        5 => "resolve: review-pr7-c[1-4]( review-pr7-c[1-9])?\ndecision: (addressed|addressed|reopened|resolved|adjudicated|withdrawn)",
        1 => "((block|kind|page|verdict|resolve|decision|note):( a| ok| defect| review-pr7-c1)?\n){0,4}",
    ];
    let login = || select(&["editor", "editor", "ana", "ghost"][..]);
    (vec((login(), raise), 0..3), vec((login(), body), 0..20))
        .prop_map(|(first, rest)| [first, rest].concat())
}

fn blocks() -> Snapshot {
    head(&[("a", "1", &[]), ("b", "2", &["old"])])
}

/// Ingests the first `early` comments, and then all of them on top of that.
fn in_two_runs(said: &[(&str, String)], early: usize) -> Ledger {
    let first = ingest(&blocks(), None, &conversation(&said[..early.min(said.len())]));
    ingest(&blocks(), Some(&first), &conversation(said))
}

proptest! {
    #![proptest_config(review_testkit::seeded(256))]

    #[test]
    fn a_printed_tag_reads_back(printed in any_tag()) {
        let read = tag::read(&printed.to_string());
        prop_assert!(matches!(&read, Reading::Tagged { tag, .. } if *tag == printed), "{read:?}");
    }

    #[test]
    fn no_sequence_of_tags_leaves_the_table(said in any_talk(), early in 0..20usize) {
        for comment in in_two_runs(&said, early).records().comments() {
            let mut status = Status::Open;
            for entry in comment.history() {
                let row = TRANSITIONS.iter().find(|row| row.from.contains(&status) && row.to == entry.to());
                prop_assert!(entry.from() == status && row.is_some(), "{entry:?}");
                let is_own_withdrawal = entry.to() == Status::Withdrawn && entry.by().as_str() == "ana" && entry.by() == comment.reviewer();
                prop_assert!(entry.by().as_str() == "editor" || is_own_withdrawal, "{entry:?}");
                status = entry.to();
            }
            prop_assert_eq!(status, comment.status());
        }
    }

    #[test]
    fn ingesting_twice_equals_once(said in any_talk(), early in 0..20usize) {
        let once = in_two_runs(&said, early);
        prop_assert_eq!(ingest(&blocks(), Some(&once), &conversation(&said)), once);
    }

    #[test]
    fn every_comment_is_accounted_for_under_one_meaning(said in any_talk(), early in 0..20usize) {
        let ledger = in_two_runs(&said, early);
        let records = ledger.records();
        let raised: HashSet<_> = records.comments().iter().map(|comment| comment.id().comment()).collect();
        let signed: HashSet<_> = records.verdicts().iter().map(|verdict| verdict.comment_id()).collect();
        let decided: HashSet<_> = records.comments().iter().flat_map(|comment| comment.decisions().to_vec()).collect();
        prop_assert!(raised.is_disjoint(&signed) && raised.is_disjoint(&decided) && signed.is_disjoint(&decided));

        let reported = ledger.malformed().iter().map(|entry| entry.comment_id());
        let tagged: HashSet<_> = [raised, signed, decided].into_iter().flatten().chain(reported).collect();
        prop_assert_eq!(tagged.len() + ledger.untagged(), said.len());
    }
}
