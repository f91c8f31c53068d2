//! From a conversation to records.

use review_model::{Change, Changeset, Ledger, Outcome, Place, Revision, Status, reanchor_through};

use crate::{conversation, head, ingest};

const DEFECT: (&str, &str) = ("ana", "block: a\nkind: defect\n\nWrong.");
const ADDRESSED: (&str, &str) = ("editor", "resolve: review-pr7-c1\ndecision: addressed");
const RESOLVED: (&str, &str) = ("editor", "resolve: review-pr7-c1\ndecision: resolved");

fn first_run(said: &[(&str, &str)]) -> Ledger {
    ingest(&head(&[("a", "1", &[])]), None, &conversation(said))
}

fn next_run(ledger: &Ledger, said: &[(&str, &str)]) -> Ledger {
    ingest(&head(&[("a", "1", &[])]), Some(ledger), &conversation(said))
}

fn statuses(ledger: &Ledger) -> Vec<Status> {
    ledger.records().comments().iter().map(|comment| comment.status()).collect()
}

fn refused(ledger: &Ledger) -> Vec<u64> {
    ledger.malformed().iter().map(|entry| entry.comment_id().get()).collect()
}

#[test]
fn one_decision_moves_several_comments_and_each_keeps_who_when_and_why() {
    let decision = "resolve: review-pr7-c1, review-pr7-c9 review-pr7-c2\ndecision: adjudicated\noutcome: rejected\n\nOut of scope.";
    let ledger = first_run(&[DEFECT, DEFECT, ("editor", decision)]);

    assert_eq!((statuses(&ledger), refused(&ledger)), (vec![Status::Adjudicated; 2], vec![3]));
    for comment in ledger.records().comments() {
        let [entry] = comment.history() else { panic!("one move") };
        assert_eq!((entry.by().as_str(), entry.at().as_str()), ("editor", "2026-03-01T08:00:03Z"));
        assert_eq!(
            (entry.reason(), entry.outcome(), entry.url()),
            (Some("Out of scope."), Some(Outcome::Rejected), Some("url:3"))
        );
    }
}

#[test]
fn an_outsider_may_only_withdraw_their_own_comment() {
    let withdraw = "resolve: review-pr7-c1\ndecision: withdrawn";
    let ledger = first_run(&[DEFECT, ("ana", ADDRESSED.1), ("ben", withdraw), ("ANA", withdraw)]);
    assert_eq!((statuses(&ledger), refused(&ledger)), (vec![Status::Withdrawn], vec![2, 3]));
    assert!(ledger.malformed()[1].error().contains("one of them decides, and ana may withdraw it"));
}

#[test]
fn a_refused_decision_is_not_tried_again_on_a_later_status() {
    let said = [DEFECT, RESOLVED, ADDRESSED];
    let remembered = first_run(&said);
    let mut forgotten = serde_json::to_value(&remembered).unwrap();
    forgotten["comments"][0]["review"].as_object_mut().unwrap().remove("refused").unwrap();

    for ledger in [remembered, serde_json::from_value(forgotten).unwrap()] {
        let again = next_run(&ledger, &said);
        assert_eq!((statuses(&again), refused(&again)), (vec![Status::Addressed], vec![2]));
    }
}

#[test]
fn a_refused_decision_that_is_edited_into_another_is_judged_anew() {
    let ledger = next_run(&first_run(&[DEFECT, RESOLVED]), &[DEFECT, ADDRESSED]);
    assert_eq!((statuses(&ledger), refused(&ledger)), (vec![Status::Addressed], vec![]));
}

#[test]
fn a_record_keeps_its_first_reading_whatever_happens_to_its_comment() {
    let ledger = first_run(&[DEFECT]);
    for (edit, reported) in [
        ("block: b\n\nOther.", 0),
        ("Never mind.", 0),
        ("block: a b", 1),
        ("block: a\nverdict: ok", 1),
    ] {
        let again = next_run(&ledger, &[("ana", edit)]);
        assert_eq!(
            (again.records(), again.malformed().len()),
            (ledger.records(), reported),
            "{edit}"
        );
    }
    assert_eq!(next_run(&ledger, &[]).records(), ledger.records());
}

#[test]
fn a_verdict_that_is_edited_into_another_is_reported_and_not_applied() {
    let ledger = first_run(&[("ana", "block: a\nverdict: changes")]);
    let edited = conversation(&[("ana", "block: a b\nverdict: ok")]);
    let again = ingest(&head(&[("a", "1", &[]), ("b", "2", &[])]), Some(&ledger), &edited);
    assert_eq!((again.records(), refused(&again)), (ledger.records(), vec![1]));
}

#[test]
fn a_comment_follows_renames_and_is_orphaned_until_its_block_returns() {
    let (said, mut ledger) = (conversation(&[DEFECT]), None);
    for (head, label, is_orphaned) in [
        (head(&[("a", "1", &[])]), "a", false),
        (head(&[("b", "1", &["a"])]), "b", false),
        (head(&[]), "b", true),
        (head(&[("c", "1", &["a", "b"])]), "c", false),
    ] {
        let next = ledger.insert(ingest(&head, ledger.as_ref(), &said));
        let comment = &next.records().comments()[0];
        assert_eq!((comment.label().as_str(), comment.is_orphaned()), (label, is_orphaned));
    }
    assert_eq!(ledger.unwrap().records().comments()[0].anchored_from().len(), 2);
}

#[test]
fn through_a_changeset_a_comment_follows_its_block_and_not_its_label() {
    let said = conversation(&[("ana", "block: a"), ("ana", "block: b"), ("ana", "block: c")]);
    let ledger = ingest(&head(&[("a", "1", &[]), ("b", "2", &[]), ("c", "3", &[])]), None, &said);
    let mut comments = ledger.records().comments().to_vec();
    let at = |label: &str| (label.parse().unwrap(), Place::default());
    let changes =
        vec![Change::changed(at("b"), at("a"), []), Change::removed(at("a").0, Place::default())];

    reanchor_through(
        &mut comments,
        &Changeset::new(".", Revision::default(), Revision::default(), changes, 1),
    );

    let places: Vec<_> =
        comments.iter().map(|comment| (comment.label().as_str(), comment.is_orphaned())).collect();
    assert_eq!(places, [("a", true), ("a", false), ("c", false)]);
}

#[test]
fn a_recorded_verdict_is_neither_pinned_again_nor_reported_when_its_block_goes() {
    let said = conversation(&[("ana", "block: a\nverdict: ok\nat: 3f2a1c9")]);
    let ledger = ingest(&head(&[("a", "1", &[])]), None, &said);
    assert_eq!(ledger.records().verdicts().len(), 1);
    for later in [head(&[("a", "2", &[])]), head(&[("b", "1", &["a"])]), head(&[])] {
        assert_eq!(ingest(&later, Some(&ledger), &said), ledger);
    }
}

#[test]
fn a_verdict_at_a_commit_that_cannot_be_looked_up_is_offered_a_fresh_tag() {
    let ledger = first_run(&[("ana", "block: a\nverdict: ok\nat: 0123456")]);
    assert!(ledger.records().verdicts().is_empty());
    assert!(ledger.malformed()[0].error().ends_with("post a new verdict with `at: 3f2a1c9d`"));
}

#[test]
fn a_summary_is_cut_between_characters() {
    let x = |count| "x".repeat(count);
    for (line, summary) in [
        (x(120), x(120)),
        (x(121), x(119) + "…"),
        (x(118) + "💧💧", x(118) + "…"),
        (x(0), "(question on a)".into()),
    ] {
        let ledger = first_run(&[("ana", &format!("block: a\n\n{line}"))]);
        assert_eq!(ledger.records().comments()[0].summary(), summary);
    }
}
