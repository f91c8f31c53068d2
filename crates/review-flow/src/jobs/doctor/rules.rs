//! The checks of the forge's own rules: those on the default branch, and on the state branch.

use review_forge::{BranchRule, Partly, Protection};

use super::check::{Finding, after, ok, problem, unknown, warning};
use crate::jobs::init::setup::Setup;
use crate::jobs::init::words::Words;

/// The App that every workflow's token and every job belong to, on github.com.
const ACTIONS_APP: u64 = 15_368;
const STATUS: &str = "revpin";
const WITH_AN_APP: &str = "install a GitHub App of your own with \"Commit statuses: write\" and \"Members: read\", run `revpin init --update --app ID`, and import the ruleset again";

/// The rules on one branch, as far as they can be seen.
pub(super) struct Rules<'a> {
    pub(super) branch: &'a str,
    pub(super) words: &'a Words,
    pub(super) seen: Partly<Vec<Protection>>,
}

impl Rules<'_> {
    fn each(&self) -> impl Iterator<Item = (&Protection, &BranchRule)> {
        self.seen.found.iter().flat_map(|set| set.rules.iter().map(move |rule| (set, rule)))
    }

    fn has(&self, wanted: &BranchRule) -> bool {
        self.each().any(|(_, rule)| rule == wanted)
    }

    /// Each place that requires our status, with the App that it must come from.
    fn requiring(&self) -> impl Iterator<Item = (&Protection, Option<u64>)> {
        self.each().filter_map(|(set, rule)| match rule {
            BranchRule::Status(name, app) if name.eq_ignore_ascii_case(STATUS) => Some((set, *app)),
            _ => None,
        })
    }

    /// `finding` rests on a rule's absence, which is not known while some are unseen.
    fn if_all_is_seen(&self, finding: Finding) -> Finding {
        let remedy =
            format!("run this with an administrator's token, or look under {}", self.words.rules);
        finding.unless(self.seen.errors.first().map(|why| unknown(why, remedy)))
    }

    pub(super) fn required_check(&self, setup: &Setup) -> Finding {
        let branch = self.branch;
        let advisory = warning(
            "the workflows are advisory, so the status is always green and holds nothing",
            "when the team is ready, run `revpin init --update --enforce`, and merge that",
        );
        match self.requiring().next() {
            Some((set, _)) => ok(format!("{branch} requires `{STATUS}`, by {}", set.place))
                .unless(setup.is_advisory.then_some(advisory)),
            None if self.seen.errors.iter().any(|why| why.contains("Upgrade to GitHub")) => {
                problem(
                    "GitHub enforces no rules in a private repository on this plan, so anything can merge unread",
                    "change to a paid plan, or make the repository public",
                )
            }
            None if setup.is_advisory => advisory,
            None => self.if_all_is_seen(problem(
                format!(
                    "{branch} does not require the status `{STATUS}`, so anything can merge unread"
                ),
                (self.words.require_status)(branch),
            )),
        }
    }

    /// `is_self_hosted` sites number the App of Actions as they please.
    pub(super) fn check_source(&self, setup: &Setup, is_self_hosted: bool) -> Finding {
        let forgeable = |what: &str| {
            format!(
                "{what}, so a pull request's own workflow, a fork's too, can pass a check of that name"
            )
        };
        let fault = |(set, required): (&Protection, Option<u64>)| {
            let choose = format!("choose the App as the source of `{STATUS}` in {}", set.place);
            Some(match (required, setup.app) {
                (Some(required), Some(app)) if required == app => return None,
                (Some(required), Some(app)) => problem(
                    format!(
                        "the App {required} must set it, but the App {app} does, so nothing can merge"
                    ),
                    choose,
                ),
                (None, Some(_)) if self.requiring().any(|(_, other)| other == setup.app) => {
                    return None;
                }
                (None, Some(_)) => {
                    warning(forgeable("any source may set it, not only your App"), choose)
                }
                (Some(required), None) if required != ACTIONS_APP && !is_self_hosted => problem(
                    format!(
                        "the App {required} must set it, but the workflows use no App, so nothing can merge"
                    ),
                    format!(
                        "run `revpin init --update --app {required}`, or choose any source in {}",
                        set.place
                    ),
                ),
                (_, None) => warning(
                    forgeable("no App of its own sets it"),
                    format!(
                        "{WITH_AN_APP}; until then, require approval for all external contributors under Settings > Actions > General"
                    ),
                ),
            })
        };
        match (self.requiring().next(), self.words.any_source) {
            (None, _) => after("required-check"),
            (_, Some((why, remedy))) => warning(why, remedy),
            _ => ok("only your App can set it").unless(self.requiring().filter_map(fault)),
        }
    }

    pub(super) fn stale_approvals(&self) -> Finding {
        let on =
            self.each().filter(|(_, rule)| **rule == BranchRule::DismissStale).map(|(set, _)| {
                problem(
                    "each push dismisses every approval, so reviewers must read all of it again",
                    format!("turn off \"{}\" in {}", self.words.dismiss_stale, set.place),
                )
            });
        self.if_all_is_seen(ok("a push dismisses no approval")).unless(on)
    }

    pub(super) fn other_rules(&self) -> Finding {
        let clash = |(set, rule): (&Protection, &BranchRule)| {
            let (effect, setting) = match rule {
                BranchRule::Approvals(_) => (
                    "{forge} counts approvals too, but takes no tag or word for one",
                    "set \"Required approvals\" to 0, and count readers with `[[require]]`",
                ),
                BranchRule::OwnerApproval => (
                    "{forge} waits for an owner's Approve, as `codeowners` does block by block",
                    "turn off \"Require review from Code Owners\"",
                ),
                BranchRule::LastPushApproval => (
                    "every push takes a new Approve, also a clean rebase, where `two_people` asks only for what was edited",
                    "turn off \"Require approval of the most recent reviewable push\"",
                ),
                BranchRule::ResolvedThreads => (
                    "{forge} waits for every thread, as `threads = \"all\"` does",
                    "turn off \"Require conversation resolution before merging\"",
                ),
                _ => return None,
            };
            Some(warning(
                effect.replace("{forge}", self.words.name),
                format!("in {}, {setting}", set.place),
            ))
        };
        self.if_all_is_seen(ok("no other rule repeats or fights the gate"))
            .unless(self.each().filter_map(clash))
    }

    /// Every set of rules that requires the status must be got past, so one with no bypass is enough.
    pub(super) fn bypass(&self) -> Finding {
        let strictest = self
            .requiring()
            .map(|(set, _)| set)
            .min_by_key(|set| set.has_bypass.map_or(1, |has| 2 * u8::from(has)));
        let Some(Protection { place, has_bypass, .. }) = strictest else {
            return after("required-check");
        };
        let remedy = format!(
            "let nobody bypass {place}, and name a role for `override` in the policy, which leaves a record"
        );
        let bypass = match has_bypass {
            Some(false) => None,
            Some(true) => Some(warning("some people may merge past the required check", remedy)),
            None => Some(unknown("only an administrator can see who may bypass it", remedy)),
        };
        let direct = (!self.has(&BranchRule::PullRequest)).then(|| {
            self.if_all_is_seen(warning(
                format!("a commit with a green status can be pushed straight to {}", self.branch),
                format!("turn on \"{}\" in {place}", self.words.require_pull),
            ))
        });
        ok("nobody can merge past it").unless(bypass.into_iter().chain(direct))
    }

    /// For the state branch, beside which another branch may be `in_the_way`.
    pub(super) fn lets_sync_write(&self, in_the_way: Option<String>) -> Finding {
        let branch = self.branch;
        let refusal = |(set, rule): (&Protection, &BranchRule)| {
            let setting = match rule {
                BranchRule::Status(..) => self.words.status_on_push?,
                BranchRule::PullRequest => self.words.require_pull,
                BranchRule::RefusesPushes(setting) => setting,
                _ => return None,
            };
            Some(problem(
                format!("\"{setting}\" refuses the workflow's pushes to {branch}"),
                format!("leave {branch} out of {}", set.place),
            ))
        };
        let other = in_the_way.map(|other| {
            problem(
                format!("git cannot hold {branch} beside the branch {other}"),
                format!("rename or delete {other}"),
            )
        });
        self.if_all_is_seen(ok(format!("no rule keeps the workflow from writing {branch}")))
            .unless(self.each().filter_map(refusal).chain(other))
    }

    pub(super) fn keeps_history(&self) -> Finding {
        let branch = self.branch;
        match self.has(&BranchRule::NoDeletion) && self.has(&BranchRule::NoForcePush) {
            true => ok(format!("{branch} can be neither deleted nor force-pushed")),
            false => self.if_all_is_seen(warning(
                format!(
                    "anyone with write permission can delete or rewrite the record on {branch}"
                ),
                (self.words.protect_record)(branch),
            )),
        }
    }
}
