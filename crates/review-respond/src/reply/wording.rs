//! The text of a reply. What a model wrote is made quiet here, whichever way it came.

use review_git::ObjectId;
use review_model::FileLinks;
use review_triage::{Citation, Stance, cut, marker, quiet};

use crate::Judged;
use crate::topic::Topic;

/// In characters, and far below GitHub's limit.
const LONGEST: usize = 8_000;
const MOST_EVIDENCE: usize = 20;

/// `what` is what changed, in a judge's or a commit's words.
pub(super) fn fixed_in(commit: ObjectId, repairs: &[ObjectId], what: &str) -> String {
    let repairs = Vec::from_iter(repairs.iter().map(|repair| repair.short())).join(" and ");
    let repairs =
        if repairs.is_empty() { repairs } else { format!(" It needed a follow-up in {repairs}.") };
    let said =
        format!("Fixed in {}.{repairs}\n\n{}", commit.short(), quiet(&cut(what, LONGEST, "…")));
    said.trim_end().to_owned()
}

/// What `judged` has to say from this `stance`, with its evidence linked under `files`, if that is known.
///
/// A drafted reply stands by itself. Why our own checks left something to a person is not the reviewer's concern.
pub(super) fn reasoned(judged: &Judged, stance: Stance, files: Option<&FileLinks>) -> String {
    let (explanation, feature) =
        (&judged.explanation, judged.feature.as_deref().unwrap_or("this code"));
    let text = match (stance, &judged.reply) {
        (Stance::Flagged, _) => {
            return "Nothing was changed for this yet: it is left for a person to decide."
                .to_owned();
        }
        (Stance::ToRemove, reply) => format!(
            "{}\n\nThis pull request's goal does not need {feature}, so removing it is proposed.",
            reply.as_ref().unwrap_or(explanation)
        ),
        (_, Some(reply)) => reply.clone(),
        (Stance::Deferred, None) => {
            format!("This goes beyond what the pull request sets out to do.\n\n{explanation}")
        }
        (_, None) if explanation.trim().is_empty() => {
            "This was looked into, and needs no change.".to_owned()
        }
        (_, None) => explanation.clone(),
    };
    let evidence: Vec<String> =
        judged.evidence.iter().take(MOST_EVIDENCE).map(|cited| cite(cited, files)).collect();
    let evidence = if evidence.is_empty() {
        String::new()
    } else {
        format!("\n\nEvidence: {}", evidence.join(", "))
    };
    quiet(&cut(text.trim(), LONGEST, "…")) + &evidence
}

fn cite(cited: &Citation, files: Option<&FileLinks>) -> String {
    let shown = cited.to_string().replace(|it: char| it == '`' || it.is_control(), "'");
    let is_plain = cited.path.chars().all(|it| it.is_alphanumeric() || "/._-+".contains(it));
    match files.filter(|_| is_plain) {
        Some(files) => {
            format!("[`{shown}`]({})", files.to(&cited.path, Some(&format!("L{}", cited.line))))
        }
        None => format!("`{shown}`"),
    }
}

/// `text` as it is posted. A reply in the conversation says what it answers.
pub(super) fn signed(text: &str, topic: &Topic, stance: Stance) -> String {
    let first = topic.first();
    let about = topic
        .thread()
        .map_or_else(|| format!("In reply to {}:\n\n", first.url()), |_| String::new());
    format!("{about}{text}\n\n{}\n{}", stance.marker(), marker::line(&marker::reply_to(first.id())))
}
