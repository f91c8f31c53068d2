//! The gate's rules, as `docs/gate.md` words them. Each row is a history and what the gate makes of it.
//!
//! pat writes the pull request. ana, ben and cho have write permission, and `reader` and
//! `robot[bot]` have not. `a`, `b` and `c` are sections of one document, `s` is a section under
//! `safety/`, and `f` is a function. Each push is a commit: `c1`, `c2` and so on.
//!
//! | A step | Means |
//! |---|---|
//! | `edit a`, `add n`, `remove a`, `move a to x.md` | A push |
//! | `undo a`, `restore a c1` | A push that puts back the base's text, or that commit's |
//! | `main edits a and we rebase`, `merge`, `overwrite` | The base moves; the last merge drops its edit |
//! | `reset to c1` | A force-push of that very commit |
//! | `main takes a`, `main moves f to x.py` | The base makes the same change, or renames a file |
//! | `build` | A build reports a changed `page` and an `input` |
//! | `ana approves`, `requests changes`, `comments`, `is dismissed` | A review on GitHub |
//! | `ana oks a`, `objects a`, `waives a` | A verdict tag, perhaps `as` a role or `at` a commit |
//! | `ana faults a`, `queries a`, `says resolved` | A defect, a question, a decision on the first comment |
//! | `ana deletes it`, `touches it`, `rewrites it to …` | Something happens to the last comment |
//! | `sync`, `lose c1`, `retarget`, `gap` | A record; a commit that cannot be fetched; an unknown former base; a missing answer |
//! | `ana pushes edit a` | Any push, by someone other than pat. `anybody` is a pusher who is not known |
//! | `pushes are attributed`, `pushes are unknown` | The forge tells only whose the commits are; nothing tells |
//! | `owners` and lines with commas between | The base's `CODEOWNERS` |
//! | `team acme/x is ana ben` | The forge's answer about a team |
//! | `ana overrides`, perhaps `at` a commit | An override |
//!
//! After the blocks, an outcome lists what else holds, and whether anything is reported as
//! `discounted` or `refused`.
//!
//! Three kinds of rule are settled before this crate is asked, so their rows are in `tests/scenarios`:
//! what is only a re-wrap (`pull_texts.rs`), what an earlier base was (`pull_bases.rs`), and which
//! permissions an ended pull request had (`pull_reviews.rs`).

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod branch;
mod story;
mod teams;

use review_coverage::Report;
use story::{Story, outcome};

#[track_caller]
fn under(policy: &str, rows: &[(&str, &str)]) {
    compare(policy, outcome, rows);
}

#[track_caller]
fn compare(policy: &str, describe: fn(&Report) -> String, rows: &[(&str, &str)]) {
    let wrong = rows.iter().filter_map(|(history, expected)| {
        let found = describe(&Story::told(policy, history).judge());
        (found != *expected)
            .then(|| format!("\n{history}\n  expected {expected}\n  found    {found}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

#[track_caller]
fn by_default(rows: &[(&str, &str)]) {
    under("", rows);
}

#[test]
#[rustfmt::skip]
fn every_changed_block_needs_a_verdict() {
    by_default(&[
        ("edit a b",                            "shut: a unread, b unread"),
        ("edit a b; ana oks a",                 "shut: a read, b unread"),
        ("edit a b; ana oks a; ben oks b",      "open: a read, b read"),
        ("edit a b; ana approves",              "open: a read, b read"),
        ("edit a b; ana oks a; ana waives b",   "open: a read, b waived"),
        ("edit a; ana waives a; ben oks a",     "open: a read"),
        ("add n; remove a",                     "shut: n unread, a unread"),
        ("add n; remove a; ana oks n a",        "open: n read, a read"),
        ("edit a; ana approves; gap",           "shut: a read"),
        ("build",                               "shut: page, input"),
        ("build; ana oks page; ben oks input",  "open: "),
        ("build; ana oks page; sync; build",    "shut: page, input"),
        ("edit a; ana comments",                "shut: a unread"),
        ("edit a; ana approves by model",       "shut: a unread, discounted"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_verdict_is_made_at_a_commit() {
    by_default(&[
        ("edit a; ana approves; edit b",                    "shut: a read, b unread"),
        ("edit a; edit b; ana approves at c1",              "shut: a read, b unread"),
        ("edit a; edit a; ana oks a at c1",                 "shut: a stale"),
        ("edit a; edit a; ana oks a",                       "open: a read"),
        ("edit a; ana oks a at c2; edit a",                 "shut: a unread, refused"),
        ("edit a; ana approves at c2; edit a",              "shut: a unread, refused"),
        ("edit a; ana oks a; edit b; lose c1",              "shut: a unread, b unread, refused"),
        ("edit a; ana approves; edit b; lose c1",           "shut: a unread, b unread, refused"),
        ("edit a; ana oks a; sync; edit b; lose c1",        "shut: a read, b unread"),
        ("edit a; ana approves; sync; edit b; lose c1",     "shut: a read, b unread"),
        ("edit a; ana objects a; edit a; lose c1",          "shut: a objected"),
        ("edit a; ana approves; retarget",                  "shut: a unread, refused"),
        ("edit a; ana oks a; retarget",                     "shut: a unread, refused"),
        ("edit a; ana approves; sync; retarget",            "open: a read"),
        ("edit a; retarget; ana approves",                  "open: a read"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_verdict_is_on_a_change() {
    by_default(&[
        ("edit a b; ana approves; edit a",                          "shut: a stale, b read"),
        ("edit a; ana approves; edit a; restore a c1",              "open: a read"),
        ("edit a; ana approves; remove a",                          "shut: a stale"),
        ("edit a; ana approves; main edits b and we rebase",        "open: a read"),
        ("edit a; ana approves; main edits a and we rebase",        "open: a read"),
        ("edit a; ana approves; main edits a and we merge",         "open: a read"),
        ("edit a; ana approves; main edits a and we overwrite",     "shut: a stale"),
        ("edit a; ana approves; main edits b and we overwrite",     "shut: a read, b unread"),
        ("edit a; ana approves; move a to other.md",                "open: a read"),
        ("edit f; ana approves; move f to other.py",                "shut: f stale"),
        ("edit f; ana approves; main moves f to other.py",          "open: f read"),
        ("remove a; ana oks a; edit b; ana oks b",                  "open: b read, a read"),
        ("edit a; ana oks b; edit b; ana oks a",                    "shut: a read, b stale"),
        ("edit a; ana oks a; ana objects a",                        "shut: a objected"),
        ("edit a; Ana objects a; ana oks a",                        "open: a read"),
    ]);
}

#[test]
#[rustfmt::skip]
fn taking_approved_work_out_is_a_change() {
    by_default(&[
        ("edit a b; ana approves; undo a",                      "shut: b read, a reverted stale"),
        ("edit a b; ana oks a b; undo a",                       "shut: b read, a reverted stale"),
        ("edit a b; ana oks b; ana waives a; undo a",           "shut: b read, a reverted stale"),
        ("edit a; ana approves; undo a",                        "shut: a reverted stale"),
        ("edit b; add n; ana approves; undo n",                 "shut: b read, n reverted stale"),
        ("edit b; remove a; ana approves; undo a",              "shut: b read, a reverted stale"),
        ("edit a b; ana approves; edit a; undo a",              "shut: b read, a reverted stale"),
        ("edit a b; ana approves; sync; undo a; lose c1",       "shut: b read, a reverted stale"),
        ("edit a b; ana approves; undo a; ana approves at c1",  "shut: b read, a reverted stale"),
        ("edit a b; ana approves; undo a; ben oks a at c1",     "shut: b read, a reverted stale"),
        ("edit a b; ana approves; undo a; pat oks a",           "shut: b read, a reverted stale, discounted"),
        ("edit a b; ana approves; undo a; ben objects a",       "shut: b read, a reverted objected"),
        ("edit a b c; ana approves; undo a; ben oks b",         "shut: b read, c read, a reverted stale"),
        // It is signed off like any other block.
        ("edit a b; ana approves; undo a; ben oks a",           "open: b read, a reverted read"),
        ("edit a b; ana approves; undo a; ben waives a",        "open: b read, a reverted waived"),
        ("edit b; add n; ana approves; undo n; ben oks n",      "open: b read, n reverted read"),
        ("edit a; ana approves; undo a; ben approves",          "open: a reverted read"),
        // It is no news to someone who has read all the rest since.
        ("edit a b; ana approves; undo a; ben approves",        "open: b read"),
        ("edit a b; ana approves; undo a; ben oks b",           "open: b read"),
        ("edit b; edit a; ana approves; reset to c1",           "shut: b read, a reverted stale"),
        ("edit b; edit a; ana approves; ben approves at c1; undo a",
                                                                "shut: b read, a reverted stale"),
        ("edit b; edit a; ana approves; reset to c1; ana approves; main edits c and we merge",
                                                                "open: b read"),
        ("edit b; edit a; ana approves; reset to c1; ana oks a; main edits c and we rebase",
                                                                "open: b read, a reverted read"),
        // Only a verdict that counts makes a revert.
        ("edit a b; ben oks b; ana approves; undo a; ana is dismissed",     "open: b read"),
        ("edit a b; ben oks b; ana oks a; undo a; ana loses write",         "open: b read, discounted"),
        ("edit b; ben oks b; edit a; ana approves; undo a; lose c2",        "open: b read, refused"),
        ("edit a b; ben oks b; ana oks a; sync; undo a; ana deletes it",    "shut: b read, a reverted stale"),
        // Nothing that was approved is missing.
        ("edit a b; ana approves; main takes a",                "open: b read"),
        ("edit a b; ana approves; undo a; restore a c1",        "open: a read, b read"),
        ("edit b; ana approves; edit a; undo a",                "open: b read"),
        ("edit a b; ana oks b; ana objects a; undo a",          "open: b read"),
        // Each revert needs its own verdict.
        ("edit a b; ana approves; undo a; ben oks a; edit a; ben oks a; undo a",
                                                                "shut: b read, a reverted stale"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_persons_latest_review_decides() {
    by_default(&[
        ("edit a; ana approves; ana comments",                              "open: a read"),
        ("edit a; ana approves; ana is dismissed",                          "shut: a unread"),
        ("edit a; ana approves; sync; ana is dismissed",                    "shut: a unread"),
        ("edit a; ana approves; ana is dismissed on a push",                "shut: a unread, discounted"),
        ("edit a; ana approves; ana requests changes",                      "shut: a unread, request"),
        ("edit a; ana approves; ana requests changes; ana is dismissed",    "shut: a unread"),
        ("edit a; ana approves; ana approves; ana is dismissed",            "shut: a unread"),
        ("edit a; ben approves; ana requests changes",                      "shut: a read, request"),
        ("edit a; ben approves; ana requests changes; ana comments",        "shut: a read, request"),
        ("edit a; ana requests changes; edit a; ben approves",              "shut: a read, request"),
        ("edit a; ben approves; ana requests changes; ana is dismissed",    "open: a read"),
        ("edit a; ana requests changes; ana approves",                      "open: a read"),
        ("edit a; ana requests changes; ana approves by model",             "shut: a unread, request, discounted"),
    ]);
}

#[test]
#[rustfmt::skip]
fn writers_and_members_of_roles_count() {
    by_default(&[
        ("edit a; pat oks a",                               "shut: a unread, discounted"),
        ("edit a; reader approves",                         "shut: a unread, discounted"),
        ("edit a; robot[bot] approves",                     "shut: a unread, discounted"),
        ("edit a; unknown approves",                        "shut: a unread, discounted"),
        ("edit a; ana approves; sync; ana loses write",     "shut: a unread, discounted"),
        ("edit a; ana approves; reader faults a",           "open: a read, discounted"),
        ("edit a; ana approves; reader requests changes",   "open: a read, discounted"),
        ("edit a; ana approves; reader starts a thread",    "open: a read, discounted"),
        ("edit a; ana approves; unknown faults a",          "shut: a read, defect"),
    ]);
    under("[roles]\nguests = ['reader', 'robot[bot]']", &[
        ("edit a; reader approves",                         "open: a read"),
        ("edit a; robot[bot] oks a",                        "open: a read"),
        ("edit a; ana approves; reader faults a",           "shut: a read, defect"),
        ("edit a; ana oks a as guests",                     "shut: a unread, discounted"),
    ]);
    under("[gate]\nself_review = true", &[("edit a; pat oks a", "open: a read")]);
    under("[gate]\napprovals = false", &[("edit a; ana approves", "shut: a unread, discounted")]);
    under("[gate]\nverdicts = false", &[("edit a", "open: a unread")]);
}

#[test]
#[rustfmt::skip]
fn a_requirement_asks_for_members_of_a_role() {
    under("[roles]\nsme = ['ana', 'ben']\n[[require]]\npaths = ['safety/**']\nrole = 'sme'\ncount = 2", &[
        ("edit s; ana approves; cho approves",                      "shut: s unread"),
        ("edit s; ana approves; ana oks s",                         "shut: s unread"),
        ("edit s; ana approves; ben oks s",                         "open: s read"),
        ("edit s; cho waives s",                                    "shut: s unread"),
        ("move s to doc.md; cho approves",                          "shut: s unread"),
        ("edit a; ana approves; ben approves; move a to safety/a.md", "shut: a stale"),
        ("edit f; cho approves; main moves f to safety/f.py",       "shut: f unread"),
        ("edit a s; ana approves; ben approves; undo s; cho oks s", "shut: a read, s reverted stale"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_gates_own_rules_need_a_person_with_write_permission() {
    under("ignore = ['**']\n[roles]\nguests = ['reader', 'robot[bot]']", &[
        ("edit lock",                                       "open: "),
        ("edit policy",                                     "shut: policy unread"),
        ("edit owners workflow",                            "shut: owners unread, workflow unread"),
        ("edit policy; reader approves",                    "shut: policy unread"),
        ("edit owners workflow; robot[bot] approves",       "shut: owners unread, workflow unread"),
        ("remove policy; robot[bot] waives policy",         "shut: policy unread"),
        ("edit policy; ana approves; undo policy; reader approves", "shut: policy reverted stale"),
        ("edit owners policy; ana approves",                "open: owners read, policy read"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_defect_holds_until_someone_who_may_closes_it() {
    by_default(&[
        ("edit a; ana faults a; ben approves",                          "shut: a read, defect"),
        ("edit a; ana queries a; ben approves",                         "open: a read"),
        ("edit a; ana faults a; edit a; ben approves",                  "shut: a read, defect"),
        ("edit a; ana faults a; ben approves; pat says addressed",      "shut: a read, defect"),
        ("edit a; ana faults a; ben approves; ana says resolved",       "open: a read"),
        ("edit a; ana faults a; ben approves; ana says withdrawn",      "open: a read"),
        ("edit a; ana faults a; ben approves; ben says adjudicated",    "open: a read"),
        ("edit a; ana faults a; ben approves; pat says withdrawn",      "shut: a read, defect, refused"),
        ("edit a; ana faults a; ben approves; reader says withdrawn",   "shut: a read, defect, refused"),
        ("edit a; ana faults a; pat says addressed; ben says resolved", "shut: a unread"),
        ("edit a; ana faults a; pat says addressed; pat says resolved", "shut: a unread, defect, refused"),
        ("edit a; ana faults a; pat says addressed; ana says reopened", "shut: a unread, defect"),
        ("edit a; ana faults a; pat says resolved; ana says resolved",  "shut: a unread"),
    ]);
    under("[gate]\ncomments = 'all'", &[("edit a; ana queries a; ben approves", "shut: a read, comment")]);
}

#[test]
#[rustfmt::skip]
fn a_changes_verdict_holds_until_an_edit_an_ok_or_a_waiver() {
    by_default(&[
        ("edit a; ana objects a; ben approves",                         "shut: a objected"),
        ("edit a; ana objects a; ana oks a",                            "open: a read"),
        ("edit a; ana objects a; ben waives a",                         "open: a waived"),
        ("edit a; ana objects a; pat waives a",                         "shut: a objected, discounted"),
        ("edit a; ana objects a; edit a; ben approves",                 "open: a read"),
        ("edit a; ana objects a; move a to other.md; ben approves",     "shut: a objected"),
        ("edit a; ben approves; ana objects b",                         "shut: a read, request"),
        ("edit a; ana objects b; edit b; ben approves",                 "open: a read, b read"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_thread_holds_until_it_is_resolved() {
    const READ: &str = "edit a; ben approves; ana starts a thread";
    by_default(&[
        (READ,                                                                  "shut: a read, thread"),
        (&format!("{READ}; pat answers the thread"),                            "shut: a read, thread"),
        (&format!("{READ}; ana resolves the thread"),                           "open: a read"),
        (&format!("{READ}; pat resolves the thread"),                           "shut: a read, thread"),
        (&format!("{READ}; pat answers the thread; pat resolves the thread"),   "open: a read"),
        (&format!("{READ}; pat outdates the thread; pat resolves the thread"),  "open: a read"),
    ]);
    under("[gate]\nthreads = 'none'", &[(READ, "open: a read")]);
    under("[gate]\nthreads = 'all'", &[("edit a; ben approves; reader starts a thread", "shut: a read, thread")]);
}

#[test]
#[rustfmt::skip]
fn an_edited_or_deleted_comment_never_opens_the_gate() {
    by_default(&[
        ("edit a b; ana oks a; pat rewrites it to oks a b",             "shut: a unread, b unread, refused"),
        ("edit a b; ana oks a; ana rewrites it to oks a b",             "shut: a read, b unread, refused"),
        ("edit a; ana objects a; ana rewrites it to oks a",             "shut: a objected, refused"),
        ("edit a; ana garbles a; ana rewrites it to oks a",             "open: a read"),
        ("edit a; ana garbles a; edit a; ana rewrites it to oks a",     "shut: a stale"),
        ("edit a b; ana oks a; sync; pat rewrites it to oks a b",       "shut: a read, b unread, refused"),
        ("edit a; ana faults a; sync; pat rewrites it to queries a",    "shut: a unread, defect, refused"),
        ("edit a; ana faults a; ana says addressed; pat rewrites it to says withdrawn",
                                                                        "shut: a unread, defect, refused"),
        ("edit a; ana oks a; sync; ana deletes it",                     "shut: a stale"),
        ("edit a; ana faults a; sync; pat deletes it",                  "shut: a unread, defect"),
    ]);
}
