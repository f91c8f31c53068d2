//! Everything about a review that a page or a report shows.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use review_coverage::{BlockReport, Report, Standing, VerdictOnBlock};
use review_model::{
    Blocks, Change, Changeset, Commit, Conversation, History, Judgement, Label, Review, Thread,
    Timestamp,
};
use serde_json::Value;

use crate::jobs::status::Versions;
use crate::loading::Loaded;
use crate::reading::texts::{self, Excerpts};
use crate::{ChangedText, FlowError, Settings, Warnings};

/// A review's status, with all that was said and the text of what changed.
pub struct Dossier {
    /// The status.
    pub report: Report,
    /// When it was worked out.
    pub now: Timestamp,
    /// The pull request's title, if known.
    pub title: Option<String>,
    /// Its web address, if known.
    pub url: Option<String>,
    /// What changed.
    pub changeset: Changeset,
    /// The head's blocks, in the files that changed or were commented on.
    pub blocks: Blocks,
    /// The changed blocks in reading order, and then the reverted ones.
    pub texts: Vec<ChangedText>,
    /// Every label that anything is about, in reading order.
    pub order: Vec<Label>,
    /// The conversation.
    pub conversation: Conversation,
    /// The submitted reviews.
    pub reviews: Vec<Review>,
    /// The inline threads, in the order of the report's.
    pub threads: Vec<Thread>,
    /// `rendered-impact.json`, as it was given.
    pub impact: Option<Value>,
    /// `rendered-measured.json`, likewise.
    pub measurement: Option<Value>,
}

impl Dossier {
    pub(crate) fn gather(
        loaded: &Loaded,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Self, FlowError> {
        let versions = settings.versions(loaded, [], warnings)?;
        let report = settings.judge(loaded, &versions, settings.rendered.read()?, warnings);
        let (changeset, blocks) = (versions.changeset(), versions.head().blocks());

        let commented = report
            .records()
            .comments()
            .iter()
            .filter_map(|comment| blocks.get(comment.label().as_str())?.file());
        let reverted = report.blocks().iter().filter(|block| block.is_reverted());
        let reverted = reverted.filter_map(|block| Some(&*block.change().head()?.file));
        let discussed: Vec<&str> = commented
            .chain(reverted)
            .chain(loaded.threads.iter().map(|thread| &*thread.path))
            .collect();
        let (mut texts, order) = texts::of_changes(
            versions.reader,
            versions.ends(),
            changeset.changes(),
            "",
            &discussed,
        )?;
        texts.extend(of_reverted(&report, &versions)?);
        add_earlier(&mut texts, &report, &versions);

        let [impact, measurement] = [&settings.rendered.impact, &settings.rendered.measurement]
            .map(|path| path.as_deref().map(review_files::read_json).transpose());
        Ok(Self {
            now: settings.now.clone(),
            title: loaded.title.clone(),
            url: loaded.url.clone(),
            changeset: changeset.clone(),
            blocks: blocks.clone(),
            conversation: loaded.conversation.clone(),
            reviews: loaded.reviews.iter().filter(|it| !it.is_in_words).cloned().collect(),
            threads: loaded.threads.clone(),
            impact: impact?,
            measurement: measurement?,
            report,
            texts,
            order,
        })
    }
}

/// Each earlier commit that some reviewer last saw `block` at, with its label then.
fn last_seen(block: &BlockReport) -> impl Iterator<Item = (&Commit, &Label)> {
    let latest: BTreeMap<_, _> =
        block.verdicts().iter().map(|verdict| (&verdict.reviewer, verdict)).collect();
    let judged = latest.into_values().filter(|verdict| verdict.standing == Standing::Earlier);
    let seen =
        block.seen().iter().filter(|seen| seen.edited).map(|seen| (&seen.commit, &seen.label));
    judged.filter_map(|verdict| Some((verdict.commit.as_ref()?, &verdict.label))).chain(seen)
}

/// The reverted blocks, each from the version that was last covered to the head's.
fn of_reverted(report: &Report, versions: &Versions<'_>) -> Result<Vec<ChangedText>, FlowError> {
    let mut by_commit: IndexMap<Option<&Commit>, Vec<Change>> = IndexMap::new();
    for block in report.blocks().iter().filter(|block| block.is_reverted()) {
        let had_covered = |verdict: &&VerdictOnBlock| {
            verdict.counts && !verdict.standing.stands() && verdict.verdict != Judgement::Changes
        };
        let commit =
            block.verdicts().iter().rfind(had_covered).and_then(|verdict| verdict.commit.as_ref());
        by_commit.entry(commit).or_default().push(block.change().clone());
    }
    let ([_, head], mut all) = (versions.ends(), Vec::new());
    for (commit, changes) in by_commit {
        let then = commit.and_then(|commit| versions.code.version(commit).ok());
        all.extend(
            texts::of_changes(
                versions.reader,
                [then.as_ref().unwrap_or(head), head],
                &changes,
                "",
                &[],
            )?
            .0,
        );
    }
    Ok(all)
}

/// A commit that is not to be had adds nothing, and its reviewer is shown the whole change.
fn add_earlier(texts: &mut [ChangedText], report: &Report, versions: &Versions<'_>) {
    let positions: HashMap<_, _> = texts
        .iter()
        .map(|text| (text.change.kind(), text.change.label().clone()))
        .zip(0..)
        .collect();
    let mut wanted: BTreeMap<&Commit, BTreeMap<usize, &Label>> = BTreeMap::new();
    for block in report.blocks() {
        let position = positions[&(block.change().kind(), block.label().clone())];
        let tells_all = |&(commit, label): &(&Commit, &Label)| {
            !versions.hides_an_undoing(commit, label, block.change())
        };
        for (commit, label) in last_seen(block).filter(tells_all) {
            wanted.entry(commit).or_default().insert(position, label);
        }
    }
    for (commit, labels) in wanted {
        let (Ok(then), Ok(version)) = (versions.snapshot(commit), versions.code.version(commit))
        else {
            continue;
        };
        let file_of = |label: &Label| then.blocks().get(label.as_str())?.file();
        let Ok(excerpts) = Excerpts::read(
            versions.reader,
            &version,
            labels.values().filter_map(|label| file_of(label)),
        ) else {
            continue;
        };
        for (position, label) in labels {
            texts[position]
                .earlier
                .extend(file_of(label).map(|file| (commit.clone(), excerpts.excerpt(file, label))));
        }
    }
}
