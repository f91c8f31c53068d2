//! The event that started a run of Actions.

use review_model::{Commit, PullNumber, Repo};
use serde_json::Value;

/// What an event says about pull requests. It only ever says which to look at: the API says the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The repository that it happened in.
    pub repo: Option<Repo>,
    /// What it is about, unless that is no pull request.
    pub subject: Option<Subject>,
    /// The commit that waits for a status, and the branch that this is to land on.
    pub commit: Option<(Commit, String)>,
    /// The repository's default branch.
    pub default_branch: Option<String>,
}

/// The pull request, or pull requests, that an event is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The one with this number.
    Pull(PullNumber),
    /// The one with this number, as the merge queue would merge it.
    Queued(PullNumber),
    /// Those of this branch. The run of another workflow names none that comes from a fork.
    Branch {
        /// The repository that the run says it is in.
        repo: Option<Repo>,
        /// Its name.
        name: String,
        /// Its commit then.
        commit: Commit,
    },
}

impl Event {
    /// Reads the content of the file that `GITHUB_EVENT_PATH` names.
    pub fn new(event: &Value) -> Self {
        let default_branch = text(event, "/repository/default_branch").map(str::to_owned);
        let (subject, commit, base) = if event["merge_group"].is_object() {
            queued(text(event, "/merge_group/head_ref"), parsed(event, "/merge_group/head_sha"))
        } else if event["workflow_run"].is_object() {
            of_run(&event["workflow_run"])
        } else {
            let base = text(event, "/pull_request/base/ref");
            (number(event).map(Subject::Pull), parsed(event, "/pull_request/head/sha"), base)
        };
        Self {
            repo: parsed(event, "/repository/full_name"),
            subject,
            commit: commit.zip(base.map(str::to_owned).or(default_branch.clone())),
            default_branch,
        }
    }
}

/// A subject, its commit and its base branch.
type Found<'a> = (Option<Subject>, Option<Commit>, Option<&'a str>);

fn of_run(run: &Value) -> Found<'_> {
    let (branch, commit) = (text(run, "/head_branch"), parsed::<Commit>(run, "/head_sha"));
    match text(run, "/event") {
        // Never by the branch's name alone, which a fork is free to choose.
        Some("merge_group") => queued(branch, commit),
        Some(kind) if !kind.starts_with("pull_request") => (None, None, None),
        _ => {
            let repo = parsed(run, "/head_repository/full_name");
            let subject = branch.zip(commit.clone()).map(|(name, commit)| Subject::Branch {
                repo,
                name: name.to_owned(),
                commit,
            });
            (subject, commit, text(run, "/pull_requests/0/base/ref"))
        }
    }
}

/// A queue's branch is `gh-readonly-queue/BASE/pr-NUMBER-COMMIT`.
fn queued(branch: Option<&str>, commit: Option<Commit>) -> Found<'_> {
    let entry = || {
        let (base, entry) = branch?.split_once("gh-readonly-queue/")?.1.rsplit_once("/pr-")?;
        Some((Subject::Queued(entry.split('-').next()?.parse().ok()?), base))
    };
    let (subject, base) = entry().unzip();
    (subject.filter(|_| commit.is_some()), commit, base)
}

/// An issue's comments come in the same event as a pull request's. A manual run's input is text.
fn number(event: &Value) -> Option<PullNumber> {
    let of_issue = event
        .pointer("/issue/pull_request")
        .filter(|it| !it.is_null())
        .and(event.pointer("/issue/number"));
    match event.pointer("/pull_request/number").or(of_issue).or(event.pointer("/inputs/pr"))? {
        Value::String(typed) => typed.trim().trim_start_matches('#').parse().ok(),
        number => number.as_u64()?.try_into().ok(),
    }
}

fn text<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    value.pointer(pointer)?.as_str()
}

fn parsed<T: std::str::FromStr>(value: &Value, pointer: &str) -> Option<T> {
    text(value, pointer)?.parse().ok()
}
