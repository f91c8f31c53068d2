//! The tools that take the client's judgement, and those that post what comes of it.

use std::collections::HashMap;

use review_flow::{OnGitHub, Warnings};
use review_lanes::{Dropped, FindingsFile, PublishJob, PublishedFinding, Rounds, Synthesis};
use review_respond::{Given, Judge, Judged, Judging, Progress, Reply, ReplyJob, TriageJob};
use review_triage::{Disposition, Finding};
use serde_json::{Value, json};

use crate::catalogue::{Answering, Assessments, Findings, Publishing, Submitted};
use crate::error::ToolError;
use crate::session::Session;

impl Session<'_> {
    pub(crate) fn triage_job(
        &self,
        source: OnGitHub,
        only: Vec<String>,
        answers: HashMap<String, Given>,
    ) -> TriageJob {
        let judging = Judging {
            judge: Judge::Caller(answers),
            context: String::new(),
            snapshots: Default::default(),
            temp: self.server.temp.clone(),
            now: (self.server.now)(),
        };
        TriageJob { source, only, judging }
    }

    pub(crate) async fn assess(
        &mut self,
        Assessments { assessments, pr }: Assessments,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let (source, pull) = self.find(pr).await?;
        let (number, ids) =
            (Some(pull.id.number()), Vec::from_iter(assessments.iter().map(|it| it.id.clone())));
        // Whoever names the commit of a fix has seen that push, but has read nothing else of the new head.
        let only_names_fixes = assessments.iter().all(|it| it.answer.fixed_in().is_some());
        let (mut answers, mut fixed_in) = match self.desk_at(number, &pull.head_commit) {
            Ok(desk) => (desk.answers.clone(), desk.fixed_in.clone()),
            Err(_) if only_names_fixes => Default::default(),
            Err(moved) => return Err(moved),
        };
        for Submitted { id, answer } in assessments {
            fixed_in.remove(&id);
            fixed_in.extend(answer.fixed_in().map(|commit| (id.clone(), commit.to_owned())));
            answers.insert(id, Given { answer: answer.assessed, earlier: None });
        }
        let job = self.triage_job(source, answers.keys().cloned().collect(), answers.clone());
        let triage = job.run_naming(fixed_in.clone(), &self.server.workspace, warnings).await?;

        let item = |it: &Judged| {
            let trailer = it
                .trailer()
                .filter(|_| it.disposition == Disposition::Fix && it.fixed_in().is_none());
            let (id, evidence) = (&it.spot.id, &it.discarded_evidence);
            json!({ "id": id, "severity": it.severity, "assessment": it.assessment, "disposition": it.disposition, "reason": it.reason, "discardedEvidence": evidence, "trailer": trailer, "fixedIn": it.fixed_in() })
        };
        let is_asked =
            |it: &&Judged| ids.contains(&it.spot.id) || !answers.contains_key(&it.spot.id);
        let alarms = Vec::from_iter(triage.alarms());
        let answer = json!({ "head": triage.head, "threads": Vec::from_iter(triage.threads.iter().filter(is_asked).map(item)), "alarms": alarms });
        for (id, given) in answers.iter_mut().filter(|(_, given)| given.earlier.is_none()) {
            given.earlier = triage.threads.iter().find(|judged| judged.spot.id == *id).cloned();
        }
        match self.desk_at(number, triage.head.as_ref().unwrap_or(&pull.head_commit)) {
            Ok(desk) => (desk.answers, desk.fixed_in) = (answers, fixed_in),
            Err(_) if only_names_fixes => {}
            Err(moved) => return Err(moved),
        }
        let earlier = self.triages.remove(&pull.id.number());
        self.triages.insert(pull.id.number(), triage.with_fixes_of(earlier));
        Ok(answer)
    }

    pub(crate) async fn report(
        &mut self,
        Findings { mut findings, pr, base }: Findings,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let (code, number, head) = self.code(pr, base.as_deref(), warnings).await?;
        let roots = self.server.workspace.checkout().map(|root| root.display().to_string());
        findings
            .iter_mut()
            .filter(|finding| finding.lane.is_empty())
            .for_each(|finding| finding.lane = "agent".to_owned());
        let Synthesis { findings, dropped, disagreements } =
            Synthesis::of(findings, &code, roots.into_iter().collect())?;

        let kept = findings.iter().map(|it: &Finding| json!({ "place": it.place(), "severity": it.severity, "block": it.block }));
        let lost = dropped.iter().map(
            |Dropped { finding, reason }| json!({ "place": finding.place(), "reason": reason }),
        );
        let answer = json!({ "head": head, "findings": Vec::from_iter(kept), "dropped": Vec::from_iter(lost), "disagreements": disagreements });
        // With every finding dropped, publishing would call the change clean.
        let is_whole = !findings.is_empty() || dropped.is_empty();
        self.desk_at(number, &head)?.findings = is_whole.then(|| FindingsFile {
            head: head.to_string(),
            findings,
            ..FindingsFile::default()
        });
        Ok(answer)
    }

    pub(crate) async fn reply(
        &mut self,
        Answering { pr, threads, resolve }: Answering,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let (source, pull) = self.find(pr).await?;
        let triage = self.triages.get(&pull.id.number()).cloned();
        let triage = triage.ok_or(ToolError::NothingSubmitted("submit_assessments"))?;
        let job = ReplyJob {
            source,
            triage: Some(triage),
            only: threads,
            post: true,
            resolve,
            person: None,
            now: (self.server.now)(),
        };
        let replies = job.run(&self.server.workspace, warnings).await?;
        let item = |it: &Reply| json!({ "id": it.spot.id, "status": it.status, "resolution": it.resolution, "reason": it.reason });
        let threads = Vec::from_iter(replies.threads.iter().filter(|it| it.is_news()).map(item));
        Ok(
            json!({ "threads": threads, "postedBefore": replies.count(Progress::DoneBefore), "unresolved": replies.unresolved }),
        )
    }

    pub(crate) async fn publish(
        &mut self,
        Publishing { pr, preview, duplicates }: Publishing,
        warnings: &mut Warnings,
    ) -> Result<Value, ToolError> {
        let ((source, pull), workspace) = (&self.find(pr).await?, &self.server.workspace);
        let file = self.desk(pull.id.number()).and_then(|desk| desk.findings.clone());
        let file = file.ok_or(ToolError::NothingSubmitted("submit_findings"))?;
        let rejections = Rounds::rejections_on(pull, self.server.temp.as_deref(), workspace)?;
        let job = PublishJob {
            source,
            pull,
            file,
            rejections,
            agent: None,
            voice: None,
            post: !preview,
            approve: false,
        };
        let mut options = review_lanes::PublishOptions::default();
        options.duplicates = Some(duplicates);
        let publication = job.run_with(&options, workspace, warnings).await;
        let published = &publication.published;
        let item = |it: &PublishedFinding| {
            let mut item = json!({ "place": it.finding.place(), "fate": it.fate, "line": it.posted_line, "reason": it.reason, "url": it.url });
            if preview && it.is_new() {
                item["text"] = review_triage::quiet(&it.finding.text()).into();
            }
            item
        };
        let doubt = |it: &review_lanes::Doubt| json!({ "id": it.id, "place": it.place, "finding": it.finding, "comment": crate::page::marked(&it.comment), "url": it.url });
        Ok(json!({
            "preview": preview,
            "wouldComment": published.would_comment,
            "doubtful": Vec::from_iter(publication.doubts.iter().map(doubt)),
            "outcome": published.outcome,
            "blocker": published.blocker,
            "totalFindings": published.total_findings,
            "commentedFindings": published.commented_findings,
            "findings": Vec::from_iter(published.findings.iter().map(item)),
        }))
    }
}
