//! From what judges said to what is done, thread by thread in their order.

use std::collections::{BTreeMap, BTreeSet};

use review_flow::Code;
use review_git::ObjectId;
use review_model::Timestamp;
use review_triage::{Assessed, Assessment, Citation, Disposition, Gate, LocalPaths, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::result::Bundle;
use super::{Facts, Judged, JudgedBy, Triage};
use crate::fixes::History;
use crate::listing::author_of;
use crate::topic::Topic;

/// A judge's answer about one thread.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Assessed")] // The title that agents are sent.
#[non_exhaustive]
pub struct Answer {
    /// What it makes of the remark.
    #[serde(flatten)]
    pub assessed: Assessed,
    /// The id of a pushed commit that has already done what the remark asks. Otherwise null.
    #[schemars(length(max = 64))]
    pub(super) fixed_in: Option<String>,
}

impl Answer {
    /// The commit that it names. Models also write "null" or "n/a" for none.
    pub fn fixed_in(&self) -> Option<&str> {
        self.fixed_in.as_deref().filter(|named| Self::is_commit(named))
    }

    fn is_commit(named: &str) -> bool {
        !named.trim().is_empty() && named.trim().bytes().all(|digit| digit.is_ascii_hexdigit())
    }
}

/// What came of asking about one thread.
pub(super) enum Opinion {
    Given(Answer),
    Failed(String),
    None,
}

pub(super) fn rule(
    code: &Code,
    history: &History,
    facts: &[Facts<'_>],
    opinions: Vec<Opinion>,
    now: &Timestamp,
) -> Triage {
    let (mut gate, mut audit, mut threads) = (Gate::default(), Audit::new(now), Vec::new());
    for (facts, opinion) in facts.iter().zip(opinions) {
        let start = Judged::unjudged(code, facts);
        let judged = match opinion {
            Opinion::Given(Answer { assessed, fixed_in }) => {
                match fixed_in.filter(|it| Answer::is_commit(it)) {
                    Some(named) => as_fixed(start, assessed, &named, facts.topic, code, history),
                    None => through(&mut gate, start, assessed, facts.topic, code),
                }
            }
            Opinion::Failed(why) => Judged {
                judged_by: JudgedBy::Failure,
                reason: Some(format!("the agent gave no answer: {why}")),
                ..start
            },
            Opinion::None => by_code(start, facts),
        };
        audit.note(&judged, &gate);
        threads.push(judged);
    }
    let bundles = bundles(&threads);
    Triage::new(threads, bundles, audit.finish())
}

impl Judged {
    pub(crate) fn unjudged(code: &Code, facts: &Facts<'_>) -> Self {
        Self {
            spot: facts.topic.spot(code),
            severity: facts.severity,
            reviewer: author_of(facts.topic.first()),
            summary: facts.topic.summary(),
            last_comment_id: Some(facts.topic.last().id()),
            digest: Some(facts.topic.digest()),
            lean: facts.lean.clone(),
            previously_addressed: facts.addressed.clone(),
            ..Self::default()
        }
    }
}

impl Triage {
    /// Adds a topic that needs no judge, since a person has chosen it or it is fixed already.
    pub(crate) fn accept(&mut self, code: &Code, facts: &Facts<'_>) {
        let (assessment, disposition) = (Assessment::Valid, Disposition::Fix);
        self.threads.push(Judged {
            assessment,
            disposition,
            judged_by: JudgedBy::Code,
            ..Judged::unjudged(code, facts)
        });
    }
}

/// Code alone never settles a thread: at most it makes a case for a person to confirm.
fn by_code(start: Judged, facts: &Facts<'_>) -> Judged {
    let (assessment, reason, reply) = match (&facts.lean, &facts.addressed) {
        (Some(lean), _) if facts.has_only_a_lean() => (
            lean.towards,
            format!("it has no words to judge, only {}: confirm that", lean.signal),
            (lean.towards == Assessment::Invalid)
                .then(|| "Thank you. This suggestion is declined.".to_owned()),
        ),
        (_, Some(addressed)) => (
            Assessment::Invalid,
            format!("{} says that a like remark is fixed: confirm that", addressed.url),
            Some(format!(
                "This was addressed in {}: see {}",
                addressed.commit.short(),
                addressed.url
            )),
        ),
        _ => return Judged { reason: Some("no agent judged it".to_owned()), ..start },
    };
    let disposition =
        if reply.is_some() { Disposition::DismissCandidate } else { Disposition::NeedsHuman };
    Judged {
        assessment,
        disposition,
        reply,
        reason: Some(reason),
        judged_by: JudgedBy::Code,
        ..start
    }
}

/// That a remark is fixed sets nothing aside, so it meets no bar. The commit is checked instead.
fn as_fixed(
    start: Judged,
    answer: Assessed,
    named: &str,
    topic: &Topic,
    code: &Code,
    history: &History,
) -> Judged {
    let (assessment, confidence) = (answer.assessment, answer.confidence);
    // A draft that calls the remark wrong must not follow "Fixed in".
    let reply = answer.reply.clone().filter(|_| assessment == Assessment::Valid);
    let valid = Assessed { assessment: Assessment::Valid, reply, ..answer };
    let mut judged = through(&mut Gate::default(), start, valid, topic, code);
    let is_sure = Gate::is_sure_enough(confidence)
        && assessment != Assessment::Uncertain
        && !(judged.severity.is_serious() && judged.evidence.is_empty());
    match history.check_fix(named, topic, &judged.evidence) {
        Ok(commit) if is_sure => judged.set_fixed_in(commit),
        // The remark is right, and so it is still to be fixed.
        Err(why) if assessment == Assessment::Valid => {
            (judged.reason, judged.reply) = (Some(why), None)
        }
        checked => {
            let unsure = |commit: ObjectId| {
                format!("the judge is not sure, or cites no line, that {} fixed it", commit.short())
            };
            judged.disposition = Disposition::NeedsHuman;
            judged.reason = Some(checked.map_or_else(|why| why, unsure));
        }
    }
    judged
}

fn through(gate: &mut Gate, start: Judged, answer: Assessed, topic: &Topic, code: &Code) -> Judged {
    let Assessed { assessment, confidence, category, effort, .. } = answer;
    let severity = answer.severity.map_or(start.severity, |raised| raised.min(start.severity));
    let (evidence, discarded_evidence) = checked(answer.evidence, code);
    let (least_confidence, least_lines) = gate.bar(severity);
    // With no severity from the judge or the reviewer, a grave remark would meet the bar of a slight one.
    let is_unweighed = assessment == Assessment::Invalid
        && answer.severity.or(Severity::stated_in(topic.first().body())).is_none();
    let weighed = if is_unweighed { Assessment::Uncertain } else { assessment };
    let disposition = gate.decide(severity, weighed, confidence, evidence.len());
    let reason = match (disposition, assessment) {
        _ if is_unweighed => {
            Some("a dismissal must state a severity, and this one does not".to_owned())
        }
        (Disposition::DismissCandidate, _) => {
            Some(format!("only a person can set a {severity} remark aside"))
        }
        (Disposition::NeedsHuman, Assessment::Uncertain) => {
            Some("the judge could not tell".to_owned())
        }
        (Disposition::NeedsHuman, _) if Gate::is_gated(severity, assessment) => Some(format!(
            "setting a {severity} remark aside needs confidence {least_confidence:.2} and {least_lines} cited lines with content; it has {confidence} and {}",
            evidence.len()
        )),
        (Disposition::NeedsHuman, _) => {
            Some(format!("the judge's confidence is only {confidence}"))
        }
        _ => None,
    };
    let said = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    Judged {
        severity,
        assessment,
        disposition,
        reason,
        judged_by: JudgedBy::Agent,
        confidence: Some(confidence),
        explanation: answer.explanation,
        evidence,
        discarded_evidence,
        category,
        effort,
        mistake: (assessment == Assessment::Invalid).then(|| answer.mistake.unwrap_or_default()),
        reply: said(answer.reply),
        feature: said(answer.feature).filter(|_| assessment == Assessment::Yagni),
        ..start
    }
}

/// The distinct cited lines that the head has and that say something, and the citations of others.
fn checked(cited: Vec<Citation>, code: &Code) -> (Vec<Citation>, Vec<Citation>) {
    let (mut real, mut unreal) = (BTreeSet::new(), Vec::new());
    for citation in cited {
        let has_line = |path: &String| {
            let bytes = code.tree().read(path).ok().flatten().unwrap_or_default();
            let index = usize::try_from(citation.line).ok().and_then(|line| line.checked_sub(1));
            let line = index.and_then(|index| bytes.split(|&byte| byte == b'\n').nth(index));
            line.is_some_and(|line| String::from_utf8_lossy(line).contains(char::is_alphanumeric))
        };
        match path_in_tree(&citation.path).filter(has_line) {
            Some(path) => _ = real.insert(Citation { path, ..citation }),
            None => unreal.push(citation),
        }
    }
    (real.into_iter().collect(), unreal)
}

/// An agent may cite a file by where it is in the snapshot, or from `./`.
pub(super) fn path_in_tree(cited: &str) -> Option<String> {
    LocalPaths::default().relative(cited)
}

/// Judges do not see each other's answers, so a feature's name is compared by its letters and digits alone.
fn bundles(threads: &[Judged]) -> Vec<Bundle> {
    let mut bundles: BTreeMap<String, Bundle> = BTreeMap::new();
    for judged in threads.iter().filter(|judged| judged.disposition == Disposition::Remove) {
        let feature =
            judged.feature.clone().unwrap_or_else(|| format!("the code at {}", judged.spot));
        let name = feature.to_lowercase();
        let key =
            name.trim_start_matches("the ").chars().filter(|it| it.is_alphanumeric()).collect();
        let bundle = bundles.entry(key).or_insert(Bundle { feature, threads: Vec::new() });
        bundle.threads.push(judged.spot.id.clone());
    }
    bundles.into_values().collect()
}
