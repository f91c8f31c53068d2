//! Gathering a round from the findings of the latest local review.

use std::collections::HashSet;

use review_flow::{Code, Warnings, Workspace, to_commit};
use review_git::{FeatureBranch, ObjectId};
use review_lanes::{ContextEntry, DiffContext, LocalFinding, LocalFindings, Rounds};
use review_model::{Association, Comment, CommentId, PullNumber, Resolution, Thread, ThreadAnchor};
use review_triage::Severity;

use super::FixJob;
use super::checkout::{self, Checkout};
use super::deferred::LocalRound;
use super::round::{Destination, Item, Round, check_judge, is_accepted};
use crate::RespondError;
use crate::topic::Topic;
use crate::triage::{Case, Facts};

/// A finding, as a thread.
struct LocalThread {
    topic: Topic,
    severity: Severity,
    dimension: String,
}

impl LocalThread {
    fn facts(&self) -> Facts<'_> {
        Facts { severity: self.severity, ..Facts::of(&self.topic) }
    }
}

/// Reads the chosen findings, and has them judged.
pub(super) async fn gather(
    job: &FixJob,
    number: Option<PullNumber>,
    wanted: Option<&str>,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> Result<(Round, Destination<'static>), RespondError> {
    let (repository, only) = (workspace.repository()?, &job.choosing.only);
    let base_branch = job.base.clone().or_else(|| workspace.trunk()).ok_or(RespondError::NoBase)?;
    let branch = FeatureBranch::of(&repository, Some(&base_branch))?;
    checkout::prepare(&branch, &job.launcher, warnings)?;
    if let Some(wanted) = wanted.filter(|wanted| *wanted != branch.name()) {
        return Err(RespondError::OtherBranch(wanted.to_owned()));
    }
    let tip = repository.resolve(&repository.here_or_on_origin(&base_branch))?;
    let code = Code::between(&repository, tip, branch.head()?)?;
    let (files, file) = latest_round(job, branch.name(), number, workspace)?;
    let suite = job.tests.suite(&code, branch.workdir())?;
    let checkout = Checkout::new(branch, &code)?;
    let threads = chosen_threads(&file, &files, &checkout, job, warnings)?;

    let history = checkout.history()?;
    let fix_of = |topic: &Topic| history.fix_of(topic, |_| false);
    let (accepted, to_judge): (Vec<Facts<'_>>, Vec<Facts<'_>>) = threads
        .iter()
        .map(LocalThread::facts)
        .partition(|it| is_accepted(it.topic, fix_of(it.topic), only));
    check_judge(job, to_judge.len())?;
    let (goal, rejections) = (checkout.branch.name().to_owned(), files.rejections()?);
    let case = Case {
        code: &code,
        goal,
        rejections,
        distrusted: HashSet::new(),
        fixed_in: Default::default(),
    };
    let mut triage = job.judging.judge(&case, &to_judge).await?;
    accepted.iter().for_each(|facts| triage.accept(&code, facts));

    let items = Item::all(threads.iter().map(|it| &it.topic), &triage, &history, fix_of);
    let dimensions = threads.into_iter().map(|it| (it.topic.id(), it.dimension)).collect();
    let Case { distrusted, goal, .. } = case;
    Ok((
        Round {
            number,
            base_branch,
            checkout,
            code,
            goal,
            triage,
            items,
            distrusted,
            suite,
            files,
        },
        Destination::Files(LocalRound { iteration: file.iteration, dimensions }),
    ))
}

fn latest_round(
    job: &FixJob,
    branch: &str,
    number: Option<PullNumber>,
    workspace: &Workspace,
) -> Result<(Rounds, LocalFindings), RespondError> {
    let named = |number| Rounds::new(job.judging.temp.as_deref(), workspace, number, branch);
    for rounds in [named(number), named(None)] {
        if let Some(findings) = rounds.findings()? {
            return Ok((rounds, findings));
        }
    }
    Err(RespondError::NoFindings(named(number).findings_file()?))
}

/// The chosen findings of `file`. Their severities and dimensions come from the round's context first.
fn chosen_threads(
    file: &LocalFindings,
    files: &Rounds,
    checkout: &Checkout,
    job: &FixJob,
    warnings: &mut Warnings,
) -> Result<Vec<LocalThread>, RespondError> {
    let context = files.context().unwrap_or_else(|error| {
        warnings.add(format!("the round's context is left out: {error}"));
        None
    });
    let (mut threads, reviewed) = (Vec::new(), reviewed_commit(file, checkout)?);
    for (index, finding) in file.findings.iter().enumerate() {
        let entry = context.as_ref().and_then(|context| entry_of(finding, context));
        let anchor = anchor(finding, entry, reviewed, checkout)?;
        let severities = entry.map(|entry| &entry.severity).into_iter().chain([&finding.severity]);
        let mut dimensions =
            entry.map(|entry| &entry.dimension).into_iter().chain([&finding.dimension]);
        threads.push(LocalThread {
            topic: Topic::Thread(thread(file, index, anchor, job)),
            severity: severities
                .filter_map(|word| Severity::named(word))
                .next()
                .unwrap_or_else(|| Severity::of_comment(&finding.body)),
            dimension: dimensions
                .find(|it| !it.is_empty())
                .map_or("unknown", String::as_str)
                .to_owned(),
        });
    }
    let only = &job.choosing.only;
    if let Some(name) = only.iter().find(|name| !threads.iter().any(|it| it.topic.is_named(name))) {
        return Err(RespondError::UnknownFinding { name: name.clone(), round: file.iteration });
    }
    threads.retain(|it| it.topic.is_selected_by(only));
    Ok(threads)
}

/// The commit that the findings' lines count in. Other writers do not say, but it was before the round's first fix.
fn reviewed_commit(file: &LocalFindings, checkout: &Checkout) -> Result<ObjectId, RespondError> {
    let repository = checkout.repository();
    let roots = Vec::from_iter(file.findings.iter().map(|it| id_of(it, file)));
    let named = file.head.as_ref().and_then(|head| repository.find_commit(head).ok()?);
    let otherwise =
        checkout.history()?.first_for(&roots).map_or("HEAD".to_owned(), |fix| format!("{fix}^"));
    Ok(named.map_or_else(|| repository.resolve(&otherwise), Ok)?)
}

fn anchor(
    LocalFinding { path, line, side, .. }: &LocalFinding,
    entry: Option<&ContextEntry>,
    reviewed: ObjectId,
    checkout: &Checkout,
) -> Result<ThreadAnchor, RespondError> {
    let mut anchor = ThreadAnchor::default();
    (anchor.commit, anchor.original_line) = (Some(to_commit(reviewed)), *line);
    (anchor.is_on_file, anchor.is_on_base) = (line.is_none(), side.eq_ignore_ascii_case("left"));
    anchor.line = match line.filter(|_| !anchor.is_on_base && reviewed != checkout.judged_at) {
        Some(line) => checkout.follow(reviewed, path, [line; 2])?.map(|[line, _]| line),
        None => *line,
    };
    anchor.is_outdated = anchor.line.is_none() && line.is_some();
    anchor.hunk = entry.map(|entry| entry.code_region.clone()).unwrap_or_default();
    Ok(anchor)
}

fn thread(file: &LocalFindings, index: usize, anchor: ThreadAnchor, job: &FixJob) -> Thread {
    let finding = &file.findings[index];
    let first =
        Comment::new(id_of(finding, file), "", job.judging.now.clone(), finding.body.clone())
            .by("review".parse().expect("it is a login"), Association::default());
    let id = format!("local_{}_{index}", file.iteration);
    Thread::new(id, finding.path.clone(), anchor, Resolution::Unresolved, first)
}

/// It is made from what the finding says, so that a fix's trailer finds that again within the round.
fn id_of(LocalFinding { path, line, body, .. }: &LocalFinding, file: &LocalFindings) -> CommentId {
    let digest = crate::digest(format!("{}\0{path}\0{line:?}\0{body}", file.iteration).as_bytes());
    u64::from_str_radix(&digest[..12], 16)
        .map_or(1, |number| number + 1)
        .try_into()
        .expect("it is not 0")
}

/// Two findings can share a line, so the entry with its words comes first.
fn entry_of<'a>(finding: &LocalFinding, context: &'a DiffContext) -> Option<&'a ContextEntry> {
    let there = context
        .context_entries
        .iter()
        .filter(|entry| (&entry.path, entry.line) == (&finding.path, finding.line));
    there.min_by_key(|entry| !finding.body.contains(&entry.message))
}
