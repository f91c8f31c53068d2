//! A dossier as the page's data files.

use std::collections::BTreeMap;

use review_coverage::Report;
use review_flow::Dossier;
use review_model::{HistoryEntry, Login, Thread, Timestamp, tag};
use review_report::{lists, words};
use serde::Serialize;

use crate::prose::Renderer;
use crate::{ChangesetText, shell};

/// `status.json`: the report, with when it was made and its sentences.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status<'a> {
    #[serde(flatten)]
    report: &'a Report,
    generated_at: &'a Timestamp,
    waiting_for: Option<String>,
    progress: Vec<String>,
}

/// `discussion.json`: what GitHub has that no record does.
#[derive(Serialize)]
struct Discussion<'a> {
    #[serde(rename = "$schema")]
    format: &'static str,
    title: Option<&'a str>,
    url: Option<&'a str>,
    /// Each thread's comments, by its id.
    threads: indexmap::IndexMap<&'a str, Vec<ThreadComment<'a>>>,
    /// What is written below a verdict's tag, by the comment's address.
    remarks: &'a indexmap::IndexMap<&'a str, String>,
    /// Each text that anyone wrote and that has Markdown in it, with its sanitised HTML.
    rendered: BTreeMap<&'a str, String>,
}

#[derive(Serialize)]
struct ThreadComment<'a> {
    by: &'a Login,
    at: &'a Timestamp,
    text: &'a str,
}

type Files = Vec<(&'static str, Vec<u8>)>;

/// The keys of the status that `review-comments.json` has too.
const RECORDS: &[&str] = &["comments", "verdicts"];

/// The data that a [served](crate::served) page asks for: each file's name and its JSON.
/// The text of the changes is by far the most work, and a page that has it does not need it again.
pub fn review_data(dossier: &Dossier, needs_text: bool) -> Vec<(&'static str, Vec<u8>)> {
    let files = data(dossier, &dossier.now, RECORDS);
    if needs_text { with_text(dossier, files) } else { files }
}

/// The files of a site that reads its data when it is opened, each as its name and content.
pub fn site(dossier: &Dossier) -> Vec<(&'static str, Vec<u8>)> {
    let mut files = with_text(dossier, data(dossier, &dossier.now, &[]));
    let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    files.push(("index.html", shell::reading(".", &names).into_bytes()));
    files
}

/// One file that holds it all. The same review gives the same bytes.
pub fn single_file(dossier: &Dossier) -> String {
    // Its parts cannot be refreshed one by one, so the status needs no time and no copy of the records.
    let timeless = "1970-01-01T00:00:00Z".parse().expect("this is not empty");
    let files = with_text(dossier, data(dossier, &timeless, RECORDS));
    shell::with_data(files.iter().map(|(name, bytes)| (*name, String::from_utf8_lossy(bytes))))
}

fn with_text(dossier: &Dossier, mut files: Files) -> Files {
    files.insert(1, file("changeset-text.json", &ChangesetText::of(&dossier.texts)));
    files
}

fn data(dossier: &Dossier, now: &Timestamp, left_out_of_status: &[&str]) -> Files {
    let report = &dossier.report;
    let mut status = serde_json::json!(Status {
        report,
        generated_at: now,
        waiting_for: words::waiting_for(report),
        progress: words::reviewers(report),
    });
    for (index, block) in report.blocks().iter().enumerate() {
        if block.is_reverted() {
            status["blocks"][index]["about"] = words::block(block).into();
        }
        status["blocks"][index]["wants"] = lists::wants(block).collect();
    }
    left_out_of_status.iter().for_each(|key| status[key] = serde_json::Value::Null);
    let mut files = vec![
        file("changeset.json", &dossier.changeset),
        file("blocks.json", &dossier.blocks),
        file("review-comments.json", &report.ledger(now.clone())),
        file("status.json", &status),
        discussion(dossier),
    ];
    files.extend(dossier.impact.as_ref().map(|impact| file("rendered-impact.json", impact)));
    files.extend(
        dossier.measurement.as_ref().map(|measured| file("rendered-measured.json", measured)),
    );
    files
}

fn discussion(dossier: &Dossier) -> (&'static str, Vec<u8>) {
    let conversation = dossier.conversation.comments().iter();
    let remarks: indexmap::IndexMap<_, _> = conversation
        .filter_map(|said| Some((said.url(), tag::below_verdict(said.body())?)))
        .collect();
    let recorded = dossier.report.records().comments().iter().flat_map(|comment| {
        comment.history().iter().filter_map(HistoryEntry::reason).chain([comment.text()])
    });
    let inline = dossier.threads.iter().flat_map(Thread::comments).map(|comment| comment.body());
    let (texts, renderer) =
        (recorded.chain(inline).chain(remarks.values().map(String::as_str)), Renderer::new());
    let discussion = Discussion {
        format: "revpin-discussion/v1",
        title: dossier.title.as_deref(),
        url: dossier.url.as_deref(),
        threads: dossier.threads.iter().map(|thread| (&*thread.id, comments_of(thread))).collect(),
        rendered: texts.filter_map(|text| Some((text, renderer.remark(text)?))).collect(),
        remarks: &remarks,
    };
    file("discussion.json", &discussion)
}

fn comments_of(thread: &Thread) -> Vec<ThreadComment<'_>> {
    thread
        .comments()
        .map(|comment| ThreadComment {
            by: comment.author(),
            at: comment.created_at(),
            text: comment.body(),
        })
        .collect()
}

fn file(name: &'static str, value: &impl Serialize) -> (&'static str, Vec<u8>) {
    (name, serde_json::to_vec(value).expect("our formats have only text for keys"))
}
