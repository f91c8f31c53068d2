//! The rules for teams, as `docs/teams.md` words them. A block is `alone` if it waits for a second person.

use review_coverage::Report;

use crate::{branch, compare, under};

const OWNERS: &str = "[gate]\ncodeowners = true";
const TWO_PEOPLE: &str = "[gate]\ntwo_people = true";
const LIMITED: &str = "[roles]\nwriters = { members = ['reader'], paths = ['*.md'] }";

/// Who is to read what, and whether anything is stuck.
fn turn(report: &Report) -> String {
    let shares = report.turn().readers.iter().map(|share| {
        let anyone =
            share.suggested.as_ref().map_or("anyone".to_owned(), |it| format!("{it} or anyone"));
        let reader = share.login.as_ref().map_or(anyone, ToString::to_string);
        format!("{reader}: {}", Vec::from_iter(share.blocks.iter().map(branch::name)).join(" "))
    });
    let stuck = report.turn().nobody.iter().map(|_| "nobody".to_owned());
    Vec::from_iter(shares.chain(stuck)).join(", ")
}

#[test]
#[rustfmt::skip]
fn a_block_needs_a_verdict_from_an_owner_of_its_file() {
    under(OWNERS, &[
        ("owners *.md @ana; edit a; ben approves",                                     "shut: a unread"),
        ("owners *.md @ana; edit a; ana approves",                                     "open: a read"),
        ("owners *.md @ANA; edit a; ana waives a",                                     "open: a waived"),
        ("owners *.md @ana; edit a; ben waives a",                                     "shut: a unread"),
        ("owners *.md @ana @ben; edit a; ben oks a",                                   "open: a read"),
        ("owners *.md @ana; edit f",                                                   "shut: f unread"),
        ("owners *.md @ana; edit f; ben approves",                                     "open: f read"),
        ("owners * @ana, doc.md; edit a; ben approves",                                "open: a read"),
        ("owners doc.md @ben, * @ana; edit a; ben approves",                           "shut: a unread"),
        ("owners *.md @ana; edit a; ana approves; edit a; ben approves",               "shut: a stale"),
        ("owners *.md @ana, *.py @ben; edit a f; ana approves; ben approves; edit f",  "shut: a read, f stale"),
        ("owners *.md @ana; remove a; ben approves",                                   "shut: a unread"),
        ("owners *.md @ana; edit a f; ana approves; undo a; ben approves",             "open: f read"),
        ("owners *.md @ana; edit a f; ana approves; undo a; ben oks a",                       "shut: f read, a reverted stale"),
        ("owners *.md @reader; edit a; reader approves",                               "shut: a unread, discounted"),
        ("owners *.md @pat; edit a; pat oks a; ana approves",                          "shut: a unread, discounted"),
        ("owners *.md ana@example.org; edit a; ana approves",                          "shut: a unread"),
    ]);
    under(OWNERS, &[
        ("owners * @ana, safety/ @ben; move s to s.md; ana approves",                             "shut: s unread"),
        ("owners * @ana, safety/ @ben; move s to s.md; ben approves",                             "shut: s unread"),
        ("owners * @ana, safety/ @ben; move s to s.md; ana approves; ben approves",               "open: s read"),
        ("owners * @ana, safety/ @ben; edit a; ana approves; move a to other.md",                 "open: a read"),
        ("owners * @ana, safety/ @ben; edit a; ana approves; ben approves; move a to safety/a.md",
                                                                                                  "shut: a stale"),
    ]);
    under("", &[
        ("owners *.md @ana; edit a; ben approves",  "open: a read"),
    ]);
    under("[gate]\ncodeowners = true\nverdicts = false", &[
        ("owners *.md @ana; edit f",  "open: f unread"),
        ("owners *.md @ana; edit a",  "shut: a unread"),
    ]);
    under(&format!("ignore = ['*.lock']\n{OWNERS}"), &[
        ("owners * @ana; edit lock",  "open: "),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_team_is_who_the_forge_says_or_else_who_the_policy_lists() {
    under(OWNERS, &[
        ("owners * @Acme/Docs; team acme/docs is ana; edit a; ana approves",        "open: a read"),
        ("owners * @acme/docs; team acme/docs is ana; edit a; ben approves",        "shut: a unread"),
        ("owners * @acme/docs; team acme/docs is reader; edit a; reader approves",  "shut: a unread, discounted"),
        ("owners * @acme/docs; team acme/docs is; edit a; ana approves",            "shut: a unread"),
        ("owners * @acme/docs; edit a; ana approves",                               "shut: a unread"),
        ("owners * @acme/docs @ana; edit a; ana approves",                          "open: a read"),
    ]);
    under(&format!("{OWNERS}\n[teams]\n'@Acme/docs' = ['ben']"), &[
        ("owners * @acme/docs; edit a; ben approves",                         "open: a read"),
        ("owners * @acme/docs; team acme/docs is ana; edit a; ben approves",  "shut: a unread"),
    ]);
    under("[roles]\nsme = ['@acme/sme']\n[[require]]\npaths = ['safety']\nrole = 'sme'", &[
        ("team acme/sme is reader; edit s; reader approves",             "open: s read"),
        ("team acme/sme is reader; edit s; ana approves",                "shut: s unread"),
        ("edit s; reader approves",                                      "shut: s unread, discounted"),
        ("edit a; ana approves; reader faults a",                        "shut: a read, defect"),
        ("team acme/sme is ben; edit a; ana approves; reader faults a",  "open: a read, discounted"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_limited_role_counts_only_in_its_paths() {
    under(LIMITED, &[
        ("edit a; reader approves",                          "open: a read"),
        ("edit a f; reader approves",                        "shut: a read, f unread, discounted"),
        ("edit f; reader waives f",                          "shut: f unread, discounted"),
        ("edit a f; reader approves; undo f",                "open: a read, discounted"),
        ("move s to s.md; reader approves",                  "shut: s unread"),
        ("edit a; reader approves; move a to safety/a.md",   "shut: a stale"),
        ("edit a f; ana approves; reader faults a",          "shut: a read, f read, defect"),
        ("edit a f; ana approves; reader faults f",          "open: a read, f read, discounted"),
        ("edit a f; ana approves; reader objects f",         "open: a read, f read, discounted"),
        ("edit a f; ana approves; reader requests changes",  "shut: a read, f read, request"),
        ("edit f; ana approves; reader requests changes",    "open: f read, discounted"),
        ("build; reader oks page",                           "shut: page, input, discounted"),
    ]);
    under(&format!("{OWNERS}\n{LIMITED}"), &[
        ("owners * @reader; edit a f; reader approves; ana approves",                         "shut: a read, f unread, discounted"),
        ("owners *.md @reader, safety/ @ana; move s to s.md; reader approves; ana approves",  "open: s read"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_requirement_with_no_role_asks_for_so_many_people() {
    under("[[require]]\ncount = 2", &[
        ("edit a; ana approves",                                      "shut: a unread"),
        ("edit a; ana approves; Ana oks a",                           "shut: a unread"),
        ("edit a; ana approves; reader approves; pat oks a",          "shut: a unread, discounted"),
        ("edit a; ana approves; ben oks a",                           "open: a read"),
        ("edit a; ana approves; ben approves; edit a; ana approves",  "shut: a stale"),
    ]);
    under("ignore = ['*.lock']\n[[require]]\ncount = 2", &[
        ("edit lock",  "open: "),
    ]);
    under("[[require]]\npaths = ['safety']\ncount = 2", &[
        ("edit a s; ana approves",  "shut: a read, s unread"),
    ]);
}

#[test]
#[rustfmt::skip]
fn whoever_pushed_an_edit_cannot_cover_it_alone() {
    under(TWO_PEOPLE, &[
        ("edit a; ana approves",                                                      "open: a read"),
        ("edit a b; ana pushes edit a; ana approves",                                 "shut: a alone, b read"),
        ("edit a; ana pushes edit a; ana waives a",                                   "shut: a alone"),
        ("edit a; ana pushes edit a; ben approves",                                   "open: a read"),
        ("edit a; ana pushes edit a; ana approves; ben oks a",                        "open: a read"),
        ("edit a; ana pushes edit a; ana approves; pat oks a",                        "open: a read"),
        ("edit a; ana pushes edit a; pat oks a",                                      "shut: a unread, discounted"),
        ("edit a; pat oks a; ana pushes edit a; ana approves",                        "shut: a alone, discounted"),
        ("edit a; ana pushes edit a; ana approves; pat oks a; pat objects a",         "shut: a alone, discounted"),
        ("edit a; ana pushes edit a; ana approves; pat oks a; pat loses write",       "shut: a alone, discounted"),
        ("edit a; ana pushes edit a; ana approves; reader approves",                  "shut: a alone, discounted"),
        ("edit a; ana pushes edit a; ben pushes edit a; ana approves; ben approves",  "open: a read"),
        ("edit a; ana pushes edit a; edit a; ana approves",                           "shut: a alone"),
        ("edit a; ana pushes edit a; move a to other.md; ana approves",               "shut: a alone"),
        ("edit a; ana pushes add n; ana pushes remove b; ana approves",               "shut: a read, n alone, b alone"),
        ("ana pushes edit a; ana approves",                                           "shut: a alone"),
        ("edit f; ana pushes move f to other.py; ana approves",                       "shut: f alone"),
        ("edit a b; ben approves; ana pushes undo a; ana approves",                   "shut: b read, a reverted alone"),
        ("edit a b; ben approves; ana pushes undo a; ben approves",                   "open: b read, a reverted read"),
        ("edit a; ana approves; edit a; ana pushes reset to c1",                      "shut: a alone"),
        ("edit a; ana pushes main edits a and we merge; ana approves",                "open: a read"),
        ("edit a; ana pushes main edits a and we rebase; edit a; ana approves",       "open: a read"),
        ("edit a; ana pushes main edits b and we merge; ana approves",                "open: a read"),
        ("edit a; ana pushes main edits a and we overwrite; ana approves",            "shut: a alone"),
        ("edit a b; anybody pushes edit a; ana approves",                             "shut: a alone, b read"),
        ("edit a b; ana pushes edit a; edit c; lose c2; ana approves",                "shut: a alone, b alone, c alone"),
        ("edit a; ana pushes edit a; pushes are attributed; ana approves",            "shut: a alone"),
        ("edit a; ana pushes edit a; pushes are unknown; ana approves",               "open: a read"),
    ]);
    under(&format!("{TWO_PEOPLE}\nself_review = true"), &[
        ("edit a; pat oks a",                "shut: a alone"),
        ("edit a; pat oks a; ana approves",  "open: a read"),
    ]);
    under(&format!("{TWO_PEOPLE}\ncodeowners = true\nverdicts = false"), &[
        ("owners *.md @ana; ana pushes edit a f; ana approves",              "shut: a alone, f unread"),
        ("owners *.md @ana; ana pushes edit a; ana approves; ben approves",  "open: a read"),
    ]);
    under("", &[
        ("edit a; ana pushes edit a; ana approves",  "open: a read"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_robots_paths_are_exempt_while_only_it_has_pushed() {
    const EXEMPT: &str = "[[exempt]]\nauthors = ['Robot[bot]']\npaths = ['*.lock', '*.toml', '*.py']";
    under(EXEMPT, &[
        ("robot[bot] pushes edit lock",                                                "open: lock exempt"),
        ("robot[bot] pushes edit lock; robot[bot] pushes main edits a and we rebase",  "open: lock exempt"),
        ("robot[bot] pushes edit lock; ana approves",                                  "open: lock read"),
        ("robot[bot] pushes edit lock a",                                              "shut: a unread, lock exempt"),
        ("robot[bot] pushes edit policy",                                              "shut: policy unread"),
        ("robot[bot] pushes move s to s.py",                                           "shut: s unread"),
        ("edit lock",                                                                  "shut: lock unread"),
        ("robot[bot] pushes edit lock; edit f",                                        "shut: f unread, lock unread"),
        ("edit lock; robot[bot] pushes edit lock",                                     "shut: lock unread"),
        ("robot[bot] pushes edit lock; edit lock; robot[bot] pushes reset to c1",      "shut: lock unread"),
        ("robot[bot] pushes edit lock; anybody pushes edit lock",                      "shut: lock unread"),
        ("robot[bot] pushes edit lock; pushes are attributed",                         "shut: lock unread"),
        ("robot[bot] pushes edit lock; pushes are unknown",                            "shut: lock unread"),
        ("robot[bot] pushes edit lock; ana objects lock",                              "shut: lock objected"),
        ("robot[bot] pushes edit lock; ana faults lock",                               "shut: lock exempt, defect"),
    ]);
    under(&format!("{OWNERS}\n{EXEMPT}"), &[
        ("owners * @ana; robot[bot] pushes edit lock",  "open: lock exempt"),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_override_lets_one_commit_through_unread() {
    under("[gate]\noverride = 'on-call'\n[roles]\non-call = ['pat', 'reader']", &[
        ("edit a; pat overrides",                        "overridden: a unread"),
        ("edit a; ana faults a; reader overrides; gap",  "overridden: a unread, defect"),
        ("edit a; pat overrides; ana approves",          "open: a read"),
        ("edit a; ana overrides",                        "shut: a unread, discounted"),
        ("edit a; pat overrides; edit b",                "shut: a unread, b unread, discounted"),
        ("edit a; edit a; pat overrides at c1",          "shut: a unread, discounted"),
        ("edit a; pat overrides at c2; edit a",          "shut: a unread, discounted"),
        ("edit a; pat overrides; pat touches it",        "shut: a unread, discounted"),
        ("edit a; pat overrides; sync; pat deletes it",  "shut: a unread"),
        ("edit a; pat overrides; retarget",              "shut: a unread, discounted"),
        ("edit policy; reader overrides",                "shut: policy unread, discounted"),
        ("edit policy; pat overrides",                   "overridden: policy unread"),
    ]);
    under(&format!("[gate]\noverride = 'writers'\n{LIMITED}"), &[
        ("edit a; reader overrides",    "overridden: a unread"),
        ("edit a f; reader overrides",  "shut: a unread, f unread, discounted"),
    ]);
    under("", &[
        ("edit a; ana overrides",  "shut: a unread, discounted"),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_approval_may_close_its_authors_defects() {
    under("[gate]\napprove_resolves = true", &[
        ("edit a; ana faults a; ana approves",                                         "open: a read"),
        ("edit a; ana faults a; pat says addressed; ana approves; sync",               "open: a read"),
        ("edit a; ana faults a; ana approves; ana says reopened",                      "shut: a read, defect, refused"),
        ("edit a; ana faults a; ana approves; sync; ana says reopened",                "shut: a read, defect, refused"),
        ("edit a; ana faults a; ana approves; sync; reader says reopened",             "open: a read, refused"),
        ("edit a; ana faults a; ana approves; sync; ana is dismissed; ben approves",   "shut: a read, defect"),
        ("edit a; ana faults a; ben approves",                                         "shut: a read, defect"),
        ("edit a; ana approves; ana faults a",                                         "shut: a read, defect"),
        ("edit a; ana faults a; ana oks a",                                            "shut: a read, defect"),
        ("edit a; ana faults a; ben approves; ana approves by model",                  "shut: a read, defect, discounted"),
        ("edit a; ana faults a; ana approves; ana is dismissed",                       "shut: a unread, defect"),
        ("edit a; ana faults a; pat says addressed; ana approves; ana says reopened",  "shut: a read, defect"),
    ]);
    under("[gate]\napprove_resolves = true\ncomments = 'all'", &[
        ("edit a; ana queries a; ana approves",  "shut: a read, comment"),
    ]);
    under("", &[
        ("edit a; ana faults a; ana approves",  "shut: a read, defect"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_turn_goes_to_the_fewest_people_who_could_open_the_gate() {
    compare(OWNERS, turn, &[
        ("owners *.md @ana @ben, *.py @ben; edit a f",                                 "ben: a f"),
        ("owners doc.md @ana @ben, *.py @cho @ben, safety/ @cho; edit a f s",          "ana: a, cho: f s"),
        ("owners *.md @ana @ben; edit a; ben approves; edit a",                        "ben: a"),
        ("owners *.md @ana, *.py @ben; edit a f; ana approves; ben approves; edit f",  "ben: f"),
        ("owners *.md @ana; edit a f",                                                 "ana: a, ana or anyone: f"),
        ("owners *.md @ana; edit f; ben approves; edit a f",                           "ana: a f"),
        ("owners * @pat @reader @cho; edit a",                                         "cho: a"),
        ("owners * @ana, safety/ @ben; move s to s.md",                                "ana: s, ben: s"),
        ("owners * @pat; edit a",                                                      "nobody"),
        ("owners * @acme/docs; edit a b",                                              "nobody"),
        ("owners * @acme/docs; team acme/docs is pat ben; edit a",                     "ben: a"),
    ]);
    compare(&format!("{TWO_PEOPLE}\ncodeowners = true"), turn, &[
        ("owners * @ana @ben; ana pushes edit a",                  "ben: a"),
        ("owners * @ana; ana pushes edit a",                       "ana: a, anyone: a"),
        ("edit a; ben approves; ana pushes edit a; ana approves",  "ben: a"),
    ]);
    compare("[[require]]\ncount = 2", turn, &[
        ("edit a; ana approves",                                      "anyone: a"),
        ("edit a; ana approves; ben approves; cho approves; edit a",  "ben: a, cho: a"),
    ]);
    compare("[roles]\nsme = ['pat', 'ana', 'ben', 'cho']\n[[require]]\nrole = 'sme'\ncount = 2", turn, &[
        ("edit a",                            "ana: a, ben: a"),
        ("edit a b; ana oks a; cho oks a b",  "ana: b"),
    ]);
}
