//! The audit trail: a line for each judgement, with places and never code.

use review_model::Timestamp;
use review_triage::{Disposition, Gate, is_over_dismissal};

use super::{Judged, JudgedBy};

pub(super) struct Audit<'a> {
    now: &'a Timestamp,
    lines: Vec<String>,
    judged: usize,
    dismissed: usize,
    has_warned: bool,
}

impl<'a> Audit<'a> {
    pub(super) fn new(now: &'a Timestamp) -> Self {
        Self { now, lines: Vec::new(), judged: 0, dismissed: 0, has_warned: false }
    }

    /// Notes a judgement, which has just been through `gate`.
    pub(super) fn note(&mut self, judged: &Judged, gate: &Gate) {
        if !matches!(judged.judged_by, JudgedBy::Agent | JudgedBy::Failure) {
            return;
        }
        let needs_person = matches!(
            judged.disposition,
            Disposition::DismissCandidate | Disposition::NeedsHuman | Disposition::Remove
        );
        let authorization = if needs_person { "human-required" } else { "automated" };
        self.lines.push(line(judged, judged.audit_word(), authorization, self.now));
        self.judged += 1;
        self.dismissed += usize::from(judged.disposition == Disposition::Dismiss);
        if let Some(streak) = gate.heightened_by().filter(|_| !self.has_warned) {
            self.has_warned = true;
            self.lines.push(format!(
                "[DISMISS_PATTERN_WARN] streak={streak} | scope=all-severity | reason=systematic-over-dismiss-risk | action=heightened-scrutiny | timestamp={}",
                self.now
            ));
        }
    }

    pub(super) fn finish(mut self) -> Vec<String> {
        let Self { dismissed, judged, now, .. } = self;
        self.lines.extend(is_over_dismissal(dismissed, judged).then(|| {
            format!("[VERDICT_TRIAGE_WARN] dismissed={dismissed} | judged={judged} | reason=more-than-60-percent-dismissed | timestamp={now}")
        }));
        self.lines
    }
}

impl Judged {
    /// The audit trail's word for its disposition.
    pub fn audit_word(&self) -> &'static str {
        match self.disposition {
            Disposition::Fix | Disposition::Remove => "FIX_REQUIRED",
            Disposition::Dismiss => "DISMISS_VERIFIED",
            Disposition::DismissCandidate => "DISMISS_CANDIDATE",
            Disposition::Answer => "ANSWER",
            Disposition::Defer => "DEFER",
            Disposition::NeedsHuman => "NEED_HUMAN",
        }
    }
}

/// The line that records a person's yes to `question`.
pub(crate) fn confirmation(judged: &Judged, question: &str, now: &Timestamp) -> String {
    let line = line(judged, "DISMISS_VERIFIED", "human-confirmed", now);
    format!(
        "{line} | confirmed_by=human | confirmation_prompt_hash={}",
        crate::digest(question.as_bytes())
    )
}

fn line(judged: &Judged, verdict: &str, authorization: &str, now: &Timestamp) -> String {
    // Readers split on ` | `, so no field may hold that.
    let field = |text: &str| {
        text.replace(|character: char| character == '|' || character.is_control(), "/")
    };
    let evidence: Vec<String> =
        judged.evidence.iter().map(|cited| field(&cited.to_string())).collect();
    format!(
        "[DISMISS_VERDICT] key={}|{} | severity={} | verdict={verdict} | confidence={} | codex_thread={} | evidence={} | timestamp={now} | intent=dismiss | authorization={authorization}",
        field(judged.spot.path.as_deref().unwrap_or("-")),
        field(&judged.summary),
        judged.severity,
        judged.confidence.unwrap_or(0.0),
        field(&judged.spot.id),
        evidence.join(","),
    )
}

impl crate::Triage {
    /// The audit lines that warn of dismissing too much.
    pub fn alarms(&self) -> impl Iterator<Item = &String> {
        self.audit.iter().filter(|line| !line.starts_with("[DISMISS_VERDICT]"))
    }
}
