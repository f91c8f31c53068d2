//! The text of a reply. What a model wrote is made quiet here, whichever way it came.

use review_git::ObjectId;
use review_model::Commit;
use review_triage::{Citation, Stance, cut, marker, quiet};

use crate::Judged;
use crate::topic::Topic;

/// In characters, and far below GitHub's limit.
const LONGEST: usize = 8_000;
const MOST_EVIDENCE: usize = 20;

pub(super) fn fixed_in(commit: ObjectId) -> String {
    format!("Fixed in {}.", commit.short())
}

/// What `judged` has to say from this `stance`, with its evidence linked under `files`, if that is known.
pub(super) fn reasoned(judged: &Judged, stance: Stance, files: Option<&str>) -> String {
    let own =
        judged.reply.as_ref().filter(|_| stance != Stance::Flagged).unwrap_or(&judged.explanation);
    let opening = match (stance, &judged.feature) {
        (Stance::Deferred, _) => {
            "This goes beyond the pull request, and is left for a later one.".to_owned()
        }
        (Stance::ToRemove, feature) => format!(
            "That is right, but {} is not needed for this pull request's goal, so removing it is proposed.",
            feature.as_deref().unwrap_or("this code")
        ),
        (Stance::Flagged, _) => format!(
            "This is left for a person to decide: {}.",
            judged.reason.as_deref().unwrap_or("nothing was changed")
        ),
        _ if own.trim().is_empty() => "This was looked into, and needs no change.".to_owned(),
        _ => String::new(),
    };
    let evidence: Vec<String> =
        judged.evidence.iter().take(MOST_EVIDENCE).map(|cited| cite(cited, files)).collect();
    let evidence = if evidence.is_empty() {
        String::new()
    } else {
        format!("\n\nEvidence: {}", evidence.join(", "))
    };
    quiet(&cut(&format!("{opening}\n\n{own}"), LONGEST, "…")) + &evidence
}

/// Where GitHub shows the files of `commit`, given the address of a pull request.
pub(super) fn files_at(pull_url: &str, commit: &Commit) -> Option<String> {
    Some(format!("{}/blob/{commit}", pull_url.rsplit_once("/pull/")?.0))
}

fn cite(cited: &Citation, files: Option<&str>) -> String {
    let shown = cited.to_string().replace(|it: char| it == '`' || it.is_control(), "'");
    let is_plain = cited.path.chars().all(|it| it.is_alphanumeric() || "/._-+".contains(it));
    match files.filter(|_| is_plain) {
        Some(files) => format!("[`{shown}`]({files}/{}?plain=1#L{})", cited.path, cited.line),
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
