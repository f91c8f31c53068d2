//! The checks of what the default branch holds, and of what its workflows are given.

use review_coverage::{CodeOwners, Policy};
use review_forge::{Able, Forge};
use review_model::Team;

use super::check::{Finding, ok, problem, unknown, warning};
use crate::jobs::init::setup::{Managed, ON_GITEA, SCHEDULE, SYNC, Setup, Standing, WAKE};
use crate::jobs::init::words::Words;
use crate::loading::owners;
use crate::loading::policy::FILE;
use crate::{FlowError, Kind};

/// The names of the secrets and variables that the workflows get.
type Values = Able<Vec<String>>;

pub(super) fn policy(read: &Result<(Policy, Option<String>), FlowError>, branch: &str) -> Finding {
    match read {
        Ok((policy, _)) if ["README.md", "src/a.c", "b"].iter().all(|it| policy.ignores(it)) => {
            warning(
                "`ignore` takes in files of every kind, so next to nothing needs review",
                format!("narrow `ignore` in {FILE}"),
            )
        }
        Ok((policy, _)) if !policy.needs_verdicts() => warning(
            "`verdicts` is off, so a change can merge unread",
            format!("unless you work alone, set `verdicts = true` under `[gate]` in {FILE}"),
        ),
        Ok((_, Some(_))) => ok(format!("{FILE} on {branch} is valid")),
        Ok((_, None)) => warning(
            format!("{branch} has no {FILE}, so the defaults apply"),
            format!("run `revpin init`, and merge what it writes into {branch}"),
        ),
        Err(error) => problem(
            format!("no pull request can be judged: {error}"),
            format!(
                "mend that on {branch}, for which an administrator must suspend the rule that requires the check"
            ),
        ),
    }
}

pub(super) fn codeowners(
    found: &Result<Option<CodeOwners>, FlowError>,
    kind: Kind,
    are_needed: bool,
) -> Finding {
    let fault = if are_needed { problem } else { warning };
    let turn = |value| format!("set `codeowners = {value}` under `[gate]` in {FILE}");
    match found {
        Err(error) => fault(error.to_string(), "mend that file".to_owned()),
        Ok(None) if are_needed => problem(
            "the policy asks for owners, but there is no CODEOWNERS, so no file has one",
            format!("add {}, or {}", owners::syntax(kind).0[0], turn(false)),
        ),
        Ok(None) => ok("there is none, and the policy asks for none"),
        Ok(Some(owners)) => match owners.faults() {
            [] if are_needed => ok(format!("{} is valid", owners.path())),
            [] => warning(
                format!("the owners in {} are only shown", owners.path()),
                format!("to wait for them, {}", turn(true)),
            ),
            [first, ..] => {
                fault(first.clone(), "mend each line that `revpin owners` warns of".to_owned())
            }
        },
    }
}

/// This token is not the workflow's, so both are asked about.
pub(super) async fn teams(
    forge: &dyn Forge,
    policy: &Policy,
    setup: &Setup,
    values: &Values,
) -> Finding {
    let teams =
        Vec::from_iter(policy.named_teams().into_iter().filter(|it| !policy.lists_team(it)));
    let Some(first) = teams.first() else {
        return ok("the rules name no team that must be looked up");
    };
    let mut faults = Vec::from_iter(
        setup
            .app
            .is_none()
            .then(|| {
                secret(
                    (values, setup),
                    Words::of(setup.kind).teams_secret,
                    &format!("the workflow's own token cannot read `@{first}`"),
                )
            })
            .flatten(),
    );
    for team in &teams {
        faults.extend(fault_of_team(forge, team).await);
    }
    ok("every team that the rules name can be seen with the token at hand").unless(faults)
}

async fn fault_of_team(forge: &dyn Forge, team: &Team) -> Option<Finding> {
    let why = match forge.team_members(team).await {
        Ok(Ok(Some(members))) if members.is_empty() => {
            return Some(problem(
                format!("`@{team}` has no members"),
                format!("add someone to `@{team}`"),
            ));
        }
        Ok(Ok(Some(_))) => return None,
        Ok(Ok(None)) => {
            return Some(problem(
                format!("there is no team `@{team}`"),
                format!("correct `@{team}` in CODEOWNERS or {FILE}"),
            ));
        }
        Ok(Err(why)) => why.to_string(),
        Err(error) => error.to_string(),
    };
    let remedy = format!(
        "check the name, and run this with the token that the workflow has as {}",
        Words::of(forge.kind()).teams_secret.0
    );
    Some(unknown(format!("`@{team}` cannot be seen from here ({why})"), remedy))
}

/// Nothing if it is set.
fn secret(
    (values, setup): (&Values, &Setup),
    (name, what): (&str, &str),
    need: &str,
) -> Option<Finding> {
    let remedy = format!("{} with {what}", (Words::of(setup.kind).set_secret)(name));
    match values {
        Ok(names) if names.iter().any(|it| it == name) => None,
        Ok(_) => Some(problem(format!("the secret {name} is not set, though {need}"), remedy)),
        Err(why) => Some(unknown(
            format!("{why}, so it is not known if {name} is set, though {need}"),
            format!("unless it is set, {remedy}"),
        )),
    }
}

pub(super) fn workflows(
    files: &[Managed],
    disabled: &Able<Vec<String>>,
    branch: &str,
    words: &Words,
) -> Finding {
    let workflows = Vec::from_iter(files.iter().filter(|file| file.path.ends_with(".yml")));
    let off = disabled.iter().flatten().filter(|path| workflows.iter().any(|it| it.path == *path));
    let off = off.map(|path| {
        let fault = if path == SCHEDULE { warning } else { problem };
        fault(format!("{} is turned off", name(path)), (words.enable_workflow)(name(path)))
    });
    let faults = workflows.iter().filter_map(|file| fault_of_workflow(file, branch, words));
    let unseen =
        if disabled.is_ok() { "" } else { ", though this token cannot tell if they are turned on" };
    ok(format!("they are on {branch}, and current{unseen}")).unless(faults.chain(off))
}

fn fault_of_workflow(file: &Managed, branch: &str, words: &Words) -> Option<Finding> {
    let needed: &[&str] = match file.path {
        SYNC | SCHEDULE => {
            &["revpin sync", "contents: write", "pull-requests: write", "statuses: write"]
        }
        ON_GITEA => &["revpin sync", "pull_request_target:", "pull_request_review:"],
        WAKE => &["name: revpin wake", "pull_request_review:"],
        _ => &[],
    };
    let lacks = |part: &&&str| file.found.as_ref().is_some_and(|text| !text.contains(**part));
    let (name, init) = (name(file.path), |flags| {
        format!("run `revpin init{}{flags}`, and merge what it writes into {branch}", words.init)
    });
    Some(match (file.standing(), needed.iter().find(lacks)) {
        (Standing::Missing, _) if [SYNC, WAKE].contains(&file.path) => {
            problem(format!("{branch} has no {name}"), init(""))
        }
        (Standing::Missing, _) if file.path == ON_GITEA => warning(
            format!("{branch} has no {name}"),
            format!("unless another CI runs `revpin sync`, {}", init("")),
        ),
        (Standing::Missing, _) if file.path == SCHEDULE => {
            warning(format!("{branch} has no {name}"), init(" --update"))
        }
        (Standing::Missing | Standing::Current, _) => return None,
        (Standing::Outdated, _) => warning(format!("{name} is out of date"), init(" --update")),
        (Standing::Edited, Some(part)) => {
            problem(format!("{name} was edited, and lacks `{part}`"), init(" --update --force"))
        }
        (Standing::Edited, None) => warning(
            format!("{name} was edited"),
            "run `revpin init --update` to see how it differs, and add `--force` to give the edits up",
        ),
    })
}

fn name(path: &str) -> &str {
    review_git::path::split(path).1
}

/// Whether the workflows can get revpin, and sign in as their App.
pub(super) fn install(setup: &Setup, values: &Values) -> Finding {
    let has = |name: &str| values.as_ref().map(|all| all.iter().any(|it| it == name));
    let name_it = "run `revpin init --update --source GIT_URL`";
    let source = match (setup.source.is_named(), has("REVPIN_SOURCE")) {
        _ if setup.kind == Kind::Gitea => (!setup.source.has_archives()).then(|| {
            let remedy = "unless it has, run `revpin init --update --release URL`";
            warning(
                format!("no archive is pinned, so {}", Words::of(setup.kind).no_archive),
                remedy,
            )
        }),
        (false, Ok(false)) => Some(problem("nothing says where revpin is installed from", name_it)),
        (false, Err(why)) => Some(unknown(
            format!("only the variable REVPIN_SOURCE can say where revpin is, and {why}"),
            name_it,
        )),
        _ if !setup.source.has_archives() => Some(warning(
            "the workflows build revpin, which takes many minutes whenever the cache lacks it",
            format!("publish a release of your copy of revpin, and {name_it}"),
        )),
        _ => has("REVPIN_REV").unwrap_or(false).then(|| {
            warning(
                "the variable REVPIN_REV makes the workflows build revpin",
                "run `gh variable delete REVPIN_REV`",
            )
        }),
    };
    let secrets = setup
        .secrets()
        .into_iter()
        .filter_map(|it| secret((values, setup), it, "the workflows need it"));
    ok("the workflows download a release archive, and check its SHA-256")
        .unless(source.into_iter().chain(secrets))
}
