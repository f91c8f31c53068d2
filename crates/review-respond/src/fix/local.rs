//! A round that uses no GitHub: the findings come from a file, and what is not fixed goes into others.

use std::collections::HashSet;

use review_flow::{Code, Warnings, Workspace, to_commit};
use review_git::{FeatureBranch, ObjectId};
use review_lanes::{ContextEntry, DiffContext, LocalFinding, LocalFindings, Rounds};
use review_model::{
    Association, Comment, CommentId, Commit, PullNumber, Resolution, Thread, ThreadAnchor,
};
use review_triage::{Disposition, Severity};

use super::deferred::{Observation, defer};
use super::round::{Item, Round};
use super::{FixJob, FixOutcome, Fixed};
use crate::RespondError;
use crate::topic::Topic;
use crate::triage::{Case, Facts};

/// A finding, as a thread.
struct Local {
    topic: Topic,
    severity: Severity,
    dimension: String,
}

impl FixJob {
    pub(super) async fn locally(
        &self,
        number: Option<PullNumber>,
        wanted: Option<&str>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Fixed, RespondError> {
        let repository = workspace.repository()?;
        let base = self.base.clone().or_else(|| workspace.trunk()).ok_or(RespondError::NoBase)?;
        let branch = self.ready(FeatureBranch::of(&repository, Some(&base))?, warnings)?;
        if let Some(wanted) = wanted.filter(|wanted| *wanted != branch.name()) {
            return Err(RespondError::OtherBranch(wanted.to_owned()));
        }
        let tip = repository.resolve(&repository.here_or_on_origin(&base))?;
        let code = &Code::between(&repository, tip, branch.head()?)?;
        let (rounds, file) = self.latest_round(&branch, number, workspace)?;
        let suite = self.tests.suite(code, branch.workdir())?;
        let round = Round {
            job: self,
            branch: &branch,
            code,
            rounds: &rounds,
            suite,
            distrusted: HashSet::new(),
        };

        let (locals, history) = (round.locals(&file, warnings)?, round.history()?);
        let fix_of = |topic: &Topic| history.fix_of(topic, |_| false);
        let (accepted, open): (Vec<&Local>, Vec<&Local>) =
            locals.iter().partition(|it| self.is_accepted(&it.topic, fix_of(&it.topic)));
        self.check_judge(&Vec::from_iter(open.iter().map(|local| &local.topic)))?;
        let facts: Vec<Facts<'_>> = open
            .iter()
            .map(|local| Facts { severity: local.severity, ..Facts::of(&local.topic) })
            .collect();
        let case = Case {
            code,
            goal: branch.name().to_owned(),
            rejections: rounds.rejections()?,
            distrusted: HashSet::new(),
        };
        let mut triage = self.judging.judge(&case, &facts).await?;
        accepted.iter().for_each(|local| {
            triage.accept(code, &Facts { severity: local.severity, ..Facts::of(&local.topic) })
        });

        let items = Item::all(locals.iter().map(|local| &local.topic), &triage, fix_of);
        let mut fixed = round.run(&triage, &items, workspace, warnings).await?;
        let left = locals.iter().filter_map(|local| {
            let item = items.iter().find(|item| item.topic.id() == local.topic.id())?;
            observation(item, local, &fixed, &file, triage.head.as_ref())
        });
        fixed.deferred_observations_path = Some(defer(&rounds, left.collect())?);
        round.close(Fixed { pr: number, base_branch: base, ..fixed }, &items)
    }

    fn latest_round(
        &self,
        branch: &FeatureBranch,
        number: Option<PullNumber>,
        workspace: &Workspace,
    ) -> Result<(Rounds, LocalFindings), RespondError> {
        let named =
            |number| Rounds::new(self.judging.temp.as_deref(), workspace, number, branch.name());
        for rounds in [named(number), named(None)] {
            if let Some(findings) = rounds.findings()? {
                return Ok((rounds, findings));
            }
        }
        Err(RespondError::NoFindings(named(number).findings_file()?))
    }
}

impl Round<'_> {
    /// The chosen findings of `file`. Their severities and dimensions come from the round's context first.
    fn locals(
        &self,
        file: &LocalFindings,
        warnings: &mut Warnings,
    ) -> Result<Vec<Local>, RespondError> {
        let context = self.rounds.context().unwrap_or_else(|error| {
            warnings.add(format!("the round's context is left out: {error}"));
            None
        });
        let (mut locals, reviewed) = (Vec::new(), self.reviewed(file)?);
        for (index, finding) in file.findings.iter().enumerate() {
            let entry = context.as_ref().and_then(|context| entry_of(finding, context));
            let severities =
                entry.map(|entry| &entry.severity).into_iter().chain([&finding.severity]);
            let mut dimensions =
                entry.map(|entry| &entry.dimension).into_iter().chain([&finding.dimension]);
            locals.push(Local {
                topic: Topic::Thread(self.thread(file, index, entry, reviewed)?),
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
        let only = &self.job.choosing.only;
        if let Some(name) =
            only.iter().find(|name| !locals.iter().any(|local| local.topic.is_named(name)))
        {
            return Err(RespondError::UnknownFinding { name: name.clone(), round: file.iteration });
        }
        locals.retain(|local| local.topic.is_selected_by(only));
        Ok(locals)
    }

    /// The commit that the findings' lines count in. Other writers do not say, but it was before the round's first fix.
    fn reviewed(&self, file: &LocalFindings) -> Result<ObjectId, RespondError> {
        let (repository, roots) = (
            self.branch.repository(),
            Vec::from_iter(file.findings.iter().map(|it| id_of(it, file))),
        );
        let named = file.head.as_ref().and_then(|head| repository.find_commit(head).ok()?);
        let otherwise =
            self.history()?.first_for(&roots).map_or("HEAD".to_owned(), |fix| format!("{fix}^"));
        Ok(named.map_or_else(|| repository.resolve(&otherwise), Ok)?)
    }

    fn thread(
        &self,
        file: &LocalFindings,
        index: usize,
        entry: Option<&ContextEntry>,
        reviewed: ObjectId,
    ) -> Result<Thread, RespondError> {
        let LocalFinding { path, line, body, side, .. } = &file.findings[index];
        let judged = self.code.span()?[1];
        let mut anchor = ThreadAnchor::default();
        (anchor.commit, anchor.original_line) = (Some(to_commit(reviewed)), *line);
        (anchor.is_on_file, anchor.is_on_base) =
            (line.is_none(), side.eq_ignore_ascii_case("left"));
        anchor.line = match line.filter(|_| !anchor.is_on_base && reviewed != judged) {
            Some(line) => self.follow(reviewed, path, [line; 2])?.map(|[line, _]| line),
            None => *line,
        };
        anchor.is_outdated = anchor.line.is_none() && line.is_some();
        anchor.hunk = entry.map(|entry| entry.code_region.clone()).unwrap_or_default();

        let id = id_of(&file.findings[index], file);
        let said = Comment::new(id, "", self.job.judging.now.clone(), body.clone());
        let said = said.by("review".parse().expect("it is a login"), Association::default());
        Ok(Thread::new(
            format!("local_{}_{index}", file.iteration),
            path.clone(),
            anchor,
            Resolution::Unresolved,
            said,
        ))
    }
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

/// What is left for people to discuss. A point of style is not worth their time.
fn observation(
    item: &Item<'_>,
    local: &Local,
    fixed: &Fixed,
    file: &LocalFindings,
    head: Option<&Commit>,
) -> Option<Observation> {
    let (judged, handled) = (item.judged, fixed.of(item)?);
    let is_open = match handled.outcome {
        FixOutcome::NotChosen => {
            !matches!(judged.disposition, Disposition::Fix | Disposition::Dismiss)
        }
        outcome => outcome == FixOutcome::LeftForPerson,
    };
    (is_open && judged.severity != Severity::P3).then(|| Observation {
        round: file.iteration,
        path: judged.spot.path.clone().unwrap_or_default(),
        line: judged
            .spot
            .line
            .filter(|_| item.topic.thread().is_some_and(|it| !it.anchor.is_on_base)),
        body: item.topic.first().body().to_owned(),
        evidence: handled
            .reason
            .clone()
            .filter(|_| judged.disposition == Disposition::Fix)
            .unwrap_or_else(|| judged.grounds()),
        severity: judged.severity.tier().to_owned(),
        dimension: local.dimension.clone(),
        verdict: "DISCUSS".to_owned(),
        category: "design_decision".to_owned(),
        head: head.map(ToString::to_string),
        ..Observation::default()
    })
}
