//! Checking a repository's set-up. Nothing is written, on the forge or in the working tree.

mod check;
mod files;
mod machine;
mod rules;

pub use check::{Check, CheckResult};
use check::{Finding, after, ok, problem, problem_from, warning};
use review_coverage::Policy;
use review_forge::{Forge, ForgeError, Overview, Unable};
use review_kg::StateBranch;
use rules::Rules;
use serde::Serialize;

use crate::jobs::init::folios;
use crate::jobs::init::setup::{Layout, Setup};
use crate::jobs::init::words::Words;
use crate::loading::home::Home;
use crate::loading::{owners, policy};
use crate::{Client, FlowError, OnForge, Warnings, Workspace};

/// The checks that need the default branch's files, in the order in which they are listed.
const OF_FILES: [&str; 5] = ["policy", "codeowners", "teams", "workflows", "install"];
/// Those that need the forge's rules.
const OF_RULES: [&str; 7] = [
    "required-check",
    "check-source",
    "stale-approvals",
    "other-rules",
    "bypass",
    "record-writable",
    "record-protected",
];

/// Checks all that the gate needs to be a required check.
pub struct DoctorJob<F = Client> {
    source: Result<OnForge<F>, String>,
    agent: Result<Option<String>, String>,
}

/// What a [`DoctorJob`] found.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Diagnosis {
    /// Every check.
    pub checks: Vec<Check>,
}

impl Diagnosis {
    /// How many checks came out so.
    pub fn count(&self, result: CheckResult) -> usize {
        self.checks.iter().filter(|check| check.result == result).count()
    }
}

impl<F: AsRef<dyn Forge>> DoctorJob<F> {
    /// For the repository of `source`, and the user's `agent` as the caller describes it, if there is
    /// one. Either may be an error that gives its cause, a colon and its remedy.
    pub fn new(source: Result<OnForge<F>, String>, agent: Result<Option<String>, String>) -> Self {
        Self { source, agent }
    }

    /// A check that cannot be made is unknown, and names the one to mend first.
    pub async fn run(self, workspace: &Workspace) -> Diagnosis {
        let (token, others) = match self.overview().await {
            Ok((source, overview)) => (
                token(source.forge(), &overview).await,
                examine(source, &overview, workspace).await,
            ),
            Err(fault) => (fault, Vec::new()),
        };
        let first = if others.is_empty() { "token" } else { OF_FILES[0] };
        let others = others.into_iter().chain(std::iter::repeat(after(first)));
        let agent = match self.agent {
            Ok(Some(agent)) => ok(agent),
            Ok(None) => ok("none is set up, and only `triage`, `review` and `fix` ask one"),
            Err(error) => problem_from(error, "correct the agent's settings"),
        };
        let local =
            [("clone", machine::clone(workspace)), ("git", machine::git()), ("agent", agent)];
        let all = [("token", token)]
            .into_iter()
            .chain(OF_FILES.into_iter().chain(OF_RULES).zip(others))
            .chain(local);
        Diagnosis { checks: all.map(|(name, finding)| finding.named(name)).collect() }
    }

    async fn overview(&self) -> Result<(&OnForge<F>, Overview), Finding> {
        let fault =
            |error: &dyn std::fmt::Display| problem_from(error, "check the token and the network");
        let source = self.source.as_ref().map_err(|error| fault(error))?;
        (source.progress)("Reading the repository's settings");
        let overview = source.forge().overview(&source.repo.repo).await;
        match overview {
            Err(ForgeError::Unreachable { url, cause, .. }) => Err(problem(
                format!("{url} gave no answer ({cause})"),
                "check the network and any proxy",
            )),
            overview => Ok((source, overview.map_err(|it| fault(&it))?.map_err(|it| fault(&it))?)),
        }
    }
}

/// The token that this runs with. The workflows have their own.
async fn token(forge: &dyn Forge, overview: &Overview) -> Finding {
    let Some(login) = forge.viewer().await else {
        return problem(
            "there is no token, so nobody's permission can be looked up",
            Words::of(forge.kind()).get_token,
        );
    };
    let (repo, rights) = (&overview.repo, overview.permissions.filter(|_| !login.is_bot()));
    let will_do =
        |scope: &String| scope == "repo" || (scope == "public_repo" && !overview.is_private);
    let look_up = match forge.may_write(repo, &login).await {
        Ok(Ok(_)) => None,
        Ok(Err(why)) => Some(why.to_string()),
        Err(error) => Some(error.to_string()),
    };
    let as_writer = format!("use the token of someone with write permission in {repo}");
    let faults = [
        rights.filter(|it| !it.push).map(|_| {
            warning(
                format!(
                    "{login} may only read {repo}, so their verdicts count only through a role"
                ),
                &as_writer,
            )
        }),
        look_up.map(|why| {
            problem(format!("it may not look up who has write permission ({why})"), &as_writer)
        }),
        overview.scopes.as_ref().filter(|all| !all.iter().any(will_do)).map(|_| {
            problem(
                "it lacks the scope `repo`, so it can post nothing",
                "run `gh auth refresh --scopes repo`, or make a token with that scope",
            )
        }),
    ];
    let may = match rights {
        Some(rights) if rights.admin => "administers",
        Some(_) => "may write",
        None => "may read",
    };
    ok(format!("it is that of {login}, who {may} {repo}")).unless(faults.into_iter().flatten())
}

/// The findings of [`OF_FILES`] and [`OF_RULES`], or only the first if the branch cannot be had.
async fn examine<F: AsRef<dyn Forge>>(
    source: &OnForge<F>,
    overview: &Overview,
    workspace: &Workspace,
) -> Vec<Finding> {
    let Overview { repo, default_branch, clone_url, .. } = overview;
    let examined = match Home::open(source, (repo, clone_url.as_ref()), default_branch, workspace) {
        Ok(home) => examine_home(source, overview, &home).await,
        Err(FlowError::NoBase(_)) => {
            return vec![problem(format!("{repo} has no branch {default_branch} yet"), "push it")];
        }
        Err(error) => Err(error),
    };
    examined.unwrap_or_else(|error| vec![problem_from(error, "run this again with `--verbose`")])
}

async fn examine_home<F: AsRef<dyn Forge>>(
    source: &OnForge<F>,
    Overview { repo, default_branch: branch, .. }: &Overview,
    home: &Home,
) -> Result<Vec<Finding>, FlowError> {
    let (forge, tree) = (source.forge(), &home.version.tree);
    let read = policy::with_owners(&home.version, None, &mut Warnings::default());
    let policy = read.as_ref().map_or_else(|_| Policy::default(), |(policy, _)| policy.clone());
    let layout = Layout::of(tree, branch.clone(), folios::find(tree)?)?;
    let (kind, words) = (forge.kind(), Words::of(forge.kind()));
    let found = Setup::of(tree, kind)?;
    let setup = found.clone().unwrap_or(Setup { kind, ..Setup::default() });
    let managed = setup.files(&setup, &layout, tree)?;
    let values =
        match managed.iter().flat_map(|file| &file.found).any(|it| it.contains(" environment:")) {
            true => Err(Unable::because("the secrets of a job's environment are not looked at")),
            false => forge.workflow_values(repo).await,
        };
    let disabled = forge.disabled_workflows(repo).await;

    let state = StateBranch::of(tree, policy.folios())?;
    let rules = Rules { branch, words, seen: forge.protections(repo, branch).await };
    let of_record =
        Rules { branch: &state.name, words, seen: forge.protections(repo, &state.name).await };
    Ok(vec![
        files::policy(&read, branch),
        files::codeowners(&owners::find(tree, kind), kind, policy.needs_owners()),
        if read.is_ok() {
            files::teams(forge, &policy, &setup, &values).await
        } else {
            after("policy")
        },
        files::workflows(&managed, &disabled, branch, words),
        found.map_or_else(|| after("workflows"), |setup| files::install(&setup, &values)),
        rules.required_check(&setup),
        rules.check_source(&setup, source.host().is_self_hosted()),
        rules.stale_approvals(),
        rules.other_rules(),
        rules.bypass(),
        of_record.lets_sync_write(home.in_the_way_of(&state)),
        of_record.keeps_history(),
    ])
}
