//! An agent edits a snapshot, never the checkout. Only edits that pass the checks become a commit.

use review_agent::{Launcher, Prompt, Question};
use review_git::{Edit, FileDiff, GitError, Landing, ObjectId, Snapshot};
use review_triage::{Patch, cut, is_test, weakens_test, with_endings_of};
use schemars::JsonSchema;
use serde::Deserialize;

use super::FixJob;
use super::FixOutcome::{Failed, LeftForPerson};
use super::checkout::Checkout;
use super::outcomes::Stop;

/// With its prefix, a subject then fits 72 columns.
const LONGEST_SUBJECT: usize = 59;
const NO_EDITOR: &str =
    "editing needs an agent program: pass `--agent claude`, `--agent codex` or `--agent-command`";

/// What an agent says of its edit.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Said")] // The title that agents are sent.
struct Answer {
    /// What was changed, as a commit's subject.
    #[schemars(length(max = 2000))]
    summary: Option<String>,
    /// Why nothing was changed, if a person must decide. Otherwise null.
    #[schemars(length(max = 2000))]
    declined: Option<String>,
    /// The id of a commit that has already done what is asked, if nothing was changed for that reason. Otherwise null.
    #[schemars(length(max = 64))]
    fixed_in: Option<String>,
    /// The numbers of the remarks that oppose each other, and that the edit does not settle. They count from 1. Empty if it settles all.
    #[schemars(length(max = 100))]
    left_open: Option<Vec<usize>>,
}

#[derive(Default)]
pub(super) struct Proposal {
    pub(super) edits: Vec<Edit>,
    pub(super) summary: Option<String>,
    pub(super) fixed_in: Option<String>,
    /// Nothing if the agent did not say.
    pub(super) left_open: Option<Vec<usize>>,
}

/// What a commit is for.
#[derive(Default)]
pub(super) struct Purpose<'a> {
    /// It serves where the proposal has no summary.
    pub(super) subject: String,
    pub(super) link: &'a str,
    pub(super) trailers: Vec<String>,
    /// What was asked, and on which file.
    pub(super) remark: &'a str,
    pub(super) path: Option<&'a str>,
    /// A feature that is removed takes its own tests along.
    pub(super) feature: Option<&'a str>,
}

pub(super) async fn edit(
    task: &str,
    prompt: Prompt,
    checkout: &Checkout,
    job: &FixJob,
) -> Result<Proposal, Stop> {
    let agent = job.editor().ok_or_else(|| Failed.because(NO_EDITOR))?;
    let (repository, head) = (checkout.repository(), checkout.branch.head()?);
    let snapshot = Snapshot::new(repository, head, &job.judging.snapshots, task)?;
    let before = snapshot.fingerprint()?;
    let answer: Answer = agent
        .edit(&Question { task: task.to_owned(), prompt }, snapshot.directory())
        .await
        .map_err(|error| Failed.because(format!("the agent gave no answer: {error}")))?;
    let mut edits = snapshot.edits_since(&before, repository).map_err(|why| Failed.because(why))?;
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let (fixed_in, left_open) = (given(answer.fixed_in), answer.left_open);
    let fixed_in = fixed_in.filter(|_| edits.is_empty());
    if let Some(why) = given(answer.declined).filter(|_| fixed_in.is_none()) {
        return Err(LeftForPerson.because(format!("the agent declined: {why}")));
    }
    for edit in &mut edits {
        let old = checkout.read(&edit.path)?.unwrap_or_default();
        edit.content = edit.content.take().map(|new| with_endings_of(&old, new));
    }
    Ok(Proposal { edits, summary: given(answer.summary), fixed_in, left_open })
}

pub(super) fn commit(
    proposal: Proposal,
    purpose: &Purpose<'_>,
    checkout: &Checkout,
    launcher: &Launcher,
) -> Result<ObjectId, Stop> {
    let (repository, head) = (checkout.repository(), checkout.branch.head()?);
    let message = message(proposal.summary.as_ref().unwrap_or(&purpose.subject), purpose);
    let prepared = match repository.commit_edits(head, &proposal.edits, &message) {
        Err(trespass @ GitError::Trespass(_)) => return Err(Failed.because(trespass)),
        prepared => prepared?,
    };
    let diffs = repository.diff(Some(head), prepared, &[], 1)?;
    if diffs.is_empty() {
        return Err(Failed.because("the fix changed nothing"));
    }
    if let Some(path) = weakened_test(&diffs, &proposal.edits, purpose) {
        let why =
            format!("the fix weakens or deletes a test in {path}, which the remark is not about");
        return Err(LeftForPerson.because(why));
    }
    match checkout.branch.land(prepared, &launcher.withheld)? {
        Landing::Committed(commit) => Ok(commit),
        Landing::Refused(why) => Err(Failed.because(why)),
    }
}

/// The first file in which `diffs` weaken or delete a test that nobody asked them to.
fn weakened_test<'a>(
    diffs: &'a [FileDiff],
    edits: &[Edit],
    purpose: &Purpose<'_>,
) -> Option<&'a str> {
    let Purpose { remark, path, feature, .. } = *purpose;
    let is_of_feature = |diff: &FileDiff| feature.is_some_and(|it| mentions(&diff.hunks, it));
    diffs.iter().filter(|diff| !is_of_feature(diff)).find_map(|diff| {
        let old_path = diff.renamed_from.as_deref().unwrap_or(&diff.path);
        let is_deleted = edits.iter().any(|edit| edit.path == diff.path && edit.content.is_none());
        let is_lost = is_test(old_path) && (is_deleted || !is_test(&diff.path));
        let is_meant = path == Some(old_path) || remark.contains(old_path);
        ((is_lost && !is_meant) || weakens_test(old_path, &Patch::read(&diff.hunks), remark, path))
            .then_some(old_path)
    })
}

/// Whether `text` has each longer word of `feature`, however they are joined.
fn mentions(text: &str, feature: &str) -> bool {
    let (text, feature) = (text.to_lowercase(), feature.to_lowercase());
    let mut words =
        feature.split(|it: char| !it.is_alphanumeric()).filter(|word| word.len() > 3).peekable();
    words.peek().is_some() && words.all(|word| text.contains(word))
}

/// The subject is other people's text, which must not close an issue, mention anyone or skip CI.
fn message(subject: &str, purpose: &Purpose<'_>) -> String {
    let subject = subject
        .trim_start_matches("fix(review):")
        .replace(|it: char| it.is_control() || "#@[]".contains(it), " ");
    let subject =
        cut(&subject.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_SUBJECT, "…");
    let paragraphs =
        [format!("fix(review): {subject}"), purpose.link.to_owned(), purpose.trailers.join("\n")];
    paragraphs.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}
