//! Accounting for every change that reached a branch: who had read it, by the merge.

mod accounts;
mod cache;
mod direct;
mod judging;
mod range;

use accounts::Accounts;
use cache::Cache;
use judging::Judging;
use range::Line;
use rayon::prelude::*;
use review_coverage::audit::{Audit, Entry, Range};
use review_forge::{Forge, ForgeError};
use review_git::{ObjectId, Repository, branch_ref};
use review_kg::StateBranch;
use review_model::{Hash, MergeResult, Outcomes, PullNumber, PullRequest, Repo, Timestamp};

use crate::loading::objects::Objects;
use crate::loading::store;
use crate::reading::workspace::to_commit;
use crate::{FlowError, OnForge, Settings, Warnings, Workspace};

/// A range that cannot be audited. The message names the remedy.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
#[non_exhaustive]
pub enum AuditError {
    #[error(
        "name the range to audit as FROM..TO, with two dots, such as `v1.1..v1.2`, or pass `--since DATE`"
    )]
    NoRange,
    #[error("this clone has no revision `{0}`: check its spelling, or run `git fetch --tags`")]
    Unknown(String),
    #[error("there is no commit in `{0}`: start the range earlier, or run `git fetch`")]
    Empty(String),
    #[error("`{from}` comes after `{to}`: write the earlier one first, as `{to}..{from}`")]
    Reversed { from: String, to: String },
    #[error("`{from}` is not among the first parents of `{to}`, so the two are not on one branch: {}", match fork {
        Some(fork) => format!("start where they part, with `{fork}..{to}`"),
        None => "name two commits of one history, or pass `--since DATE`".to_owned(),
    })]
    OffLine { from: String, to: String, fork: Option<String> },
    #[error(
        "this clone is shallow or partial, and an audit needs the whole history: run `git fetch --unshallow`, or clone again without `--depth` and `--filter` (in GitHub Actions, check out with `fetch-depth: 0`)"
    )]
    Shallow,
    #[error(transparent)]
    Other(#[from] FlowError),
}

/// Audits a range of a clone's history.
#[non_exhaustive]
pub struct AuditJob {
    /// `FROM..TO`. With `since`, it may be just `TO`, and by default is the branch that changes land on.
    pub range: Option<String>,
    /// The time to start at.
    pub since: Option<Timestamp>,
    /// How to read a merge. A `config` is for those whose base had no policy.
    pub settings: Settings,
    /// The results that pass besides `covered` and `exempt`.
    pub allowed: Vec<MergeResult>,
    /// Whether to take nothing from the cache.
    pub refresh: bool,
    /// Whether each unread block is to have its diff.
    pub with_diffs: bool,
    /// Is told how many of how many pull requests are judged.
    pub on_progress: fn(usize, usize),
}

impl AuditJob {
    /// An audit of `range` that allows nothing.
    pub fn new(range: Option<String>, settings: Settings) -> Self {
        let (since, allowed, refresh, with_diffs) = Default::default();
        Self { range, since, settings, allowed, refresh, with_diffs, on_progress: |_, _| {} }
    }

    /// By the outcomes in the clone's own copy of the state branch, and nothing else.
    pub fn run_offline(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Audit, AuditError> {
        let (repository, line, branch) = self.start(workspace)?;
        let mut accounts = Accounts::new(&repository, &line.commits);
        let tip = store::tip_in_clone(&repository, &branch);
        if tip.is_none() {
            warnings.add(format!("this clone has no branch `{}`, which holds the outcomes: fetch it, or leave out `--offline`", branch.name));
        }
        self.take_outcomes(&mut accounts, (&branch, tip), &repository, warnings)?;
        let why = "its pull request, since no outcome is on record: leave out `--offline` to ask the forge";
        give_up_on_the_rest(&mut accounts, why);
        Ok(self.finish(accounts, &line, workspace.remote().map(|it| it.repo), workspace, warnings))
    }

    /// By the outcomes on the forge, and where there is none, by working the answer out.
    pub async fn run(
        self,
        mut source: OnForge<impl AsRef<dyn Forge>>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Audit, AuditError> {
        let workspace = &workspace.clone().on(source.forge().kind());
        let (repository, line, branch) = self.start(workspace)?;
        let (progress, repo) =
            (std::mem::replace(&mut source.progress, |_| {}), source.repo.repo.clone());
        progress("Reading the outcomes");
        let (mut objects, mut accounts) = (
            Objects::for_clone(&source, workspace).await?,
            Accounts::new(&repository, &line.commits),
        );
        let tip = branch_ref(&branch.name).and_then(|name| objects.tip(&name));
        let tip = tip.map_err(|cause| FlowError::Unfetched { repo: repo.clone(), cause })?;
        self.take_outcomes(&mut accounts, (&branch, tip), &repository, warnings)?;

        progress("Finding the pull requests");
        let (positions, commits): (Vec<_>, Vec<_>) = accounts.open().into_iter().unzip();
        let found = match source.forge().merged_with(&repo, &commits).await {
            Err(error) if error.is_absence() || matches!(error, ForgeError::RateLimited { .. }) => {
                return Err(FlowError::from(error).into());
            }
            found => found
                .map_err(|error| error.to_string())
                .and_then(|it| it.map_err(|why| why.to_string())),
        };
        let found = found.inspect_err(|why| {
            give_up_on_the_rest(&mut accounts, &format!("its pull request: {why}"))
        });
        let (merges, direct) =
            accounts.group(positions.into_iter().zip(found.unwrap_or_default()).collect());

        let config = self
            .settings
            .config
            .as_deref()
            .map(review_files::read)
            .transpose()
            .map_err(FlowError::from)?;
        let cache = Cache {
            directory: source.place_in_cache(&repo, "audit"),
            config: config.map(Hash::of),
        };
        let (job, state, source) = (&self, (branch, tip), &source);
        Judging { job, source, workspace, objects, state, accounts: &mut accounts, warnings }
            .run(merges, &cache)
            .await?;
        progress("Reading the commits that had no pull request");
        self.add_direct(&mut accounts, &direct, source, workspace);
        Ok(self.finish(accounts, &line, Some(repo), workspace, warnings))
    }

    /// Checks every input. The state branch is the one that the default branch declares.
    fn start(&self, workspace: &Workspace) -> Result<(Repository, Line, StateBranch), AuditError> {
        let repository = workspace.repository().map_err(FlowError::from)?;
        let line =
            Line::of(&repository, self.range.as_deref(), self.since.as_ref(), workspace.trunk())?;
        let [nothing, last] = workspace.step(None, line.last().id)?;
        crate::loading::policy::read(
            &nothing,
            self.settings.config.as_deref(),
            &mut Warnings::default(),
        )?;
        let home =
            workspace.trunk().and_then(|trunk| workspace.version(&trunk).ok()).unwrap_or(last);
        Ok((repository, line, store::declared_in(&home).unwrap_or_default()))
    }

    /// What the defaults said is no answer to what another policy would have.
    fn take_outcomes(
        &self,
        accounts: &mut Accounts<'_>,
        (branch, tip): (&StateBranch, Option<ObjectId>),
        repository: &Repository,
        warnings: &mut Warnings,
    ) -> Result<(), FlowError> {
        let is_wanted = |it: &Outcomes| it.then.policy.is_some() || self.settings.config.is_none();
        let Some(tip) = tip else { return Ok(()) };
        accounts.take_outcomes((branch, &repository.tree(tip)?), is_wanted, warnings)
    }

    fn add_direct(
        &self,
        accounts: &mut Accounts<'_>,
        positions: &[usize],
        source: &OnForge<impl AsRef<dyn Forge>>,
        workspace: &Workspace,
    ) {
        let repo = &source.repo.repo;
        let stand_in =
            PullRequest::new(repo.clone(), PullNumber::try_from(1).expect("this is not zero"));
        let commits = Vec::from_iter(positions.iter().map(|&position| accounts.commit(position)));
        let judged = commits
            .par_iter()
            .map(|commit| direct::unread(commit, &stand_in, workspace, &self.settings));
        for (&position, judged) in positions.iter().zip(judged.collect::<Vec<_>>()) {
            let why = Vec::from_iter(
                judged.as_ref().err().map(|error| format!("what it changed: {error}")),
            );
            let mut entry =
                judged.ok().flatten().unwrap_or_else(|| accounts.unknown(position, why));
            entry.url = Some(format!("{}/commit/{}", source.address_of(repo), entry.commit));
            (entry.pr, entry.result) = (None, MergeResult::Direct);
            accounts.add(position..position + 1, entry);
        }
    }

    fn finish(
        &self,
        accounts: Accounts<'_>,
        line: &Line,
        repo: Option<Repo>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Audit {
        let mut entries = accounts.close();
        let add_diffs = |(start, entry): &mut (usize, Entry)| {
            let step =
                (line.commits[*start].parent, line.commits[*start + entry.commits.len() - 1].id);
            let failure = direct::add_diffs(entry, step, workspace, &self.settings).err();
            failure.map(|error| format!("{} has no diff: {error}", entry.commit.short()))
        };
        let wanted = entries.par_iter_mut().filter(|_| self.with_diffs);
        warnings.add_all(wanted.filter_map(add_diffs).collect::<Vec<_>>());

        let (from, to) = (line.commits[0].parent.map(to_commit), to_commit(line.last().id));
        let mut range = Range::new(line.name.clone(), from, to, self.settings.now.clone());
        range.repo = repo;
        Audit::new(range, entries.into_iter().map(|(_, entry)| entry).collect(), &self.allowed)
    }
}

fn give_up_on_the_rest(accounts: &mut Accounts<'_>, why: &str) {
    for (position, _) in accounts.open() {
        accounts.add(position..position + 1, accounts.unknown(position, vec![why.to_owned()]));
    }
}
