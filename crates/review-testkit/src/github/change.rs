//! What the fake's pull request changes, and the comments and reviews that may be made on that.

use std::collections::HashMap;
use std::process::Command;

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::State;
use super::rest::{failure, found};
use super::writes::created;

/// GitHub lists no more.
const MOST_FILES: usize = 3_000;

/// The first pull request's title, files and checks.
#[derive(Default)]
pub struct Change {
    /// Its title, if not the usual one.
    pub title: Option<String>,
    /// Its files, if not those that git finds between the base and the head.
    pub files: Option<Vec<Value>>,
    /// The head's check runs.
    pub check_runs: Vec<Value>,
    /// The repository's issues, by number.
    pub issues: HashMap<u64, Value>,
    /// Lines that are refused although the patch has them.
    pub refused_lines: Vec<u64>,
}

impl State {
    pub(super) fn files(&self) -> Vec<Value> {
        let mut files = self.change.files.clone().unwrap_or_else(|| self.files_by_git());
        files.truncate(MOST_FILES);
        files
    }

    fn files_by_git(&self) -> Vec<Value> {
        let range = format!("{}...{}", self.pulls[0].base, self.pulls[0].head);
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").arg("--git-dir").arg(&self.remote);
        let diff = git
            .args(["-c", "core.quotePath=false", "diff", "--find-renames", &range])
            .output()
            .unwrap();
        let file = |text: &str| {
            let (header, hunks) = text
                .split_once("\n@@")
                .map_or((text, None), |(header, hunks)| (header, Some(hunks)));
            let path = header.lines().next().unwrap().rsplit_once(" b/").unwrap().1;
            let before = header.lines().find_map(|line| line.strip_prefix("rename from "));
            json!({ "filename": path, "previous_filename": before, "patch": hunks.map(|hunks| format!("@@{}", hunks.trim_end_matches('\n'))) })
        };
        format!("\n{}", String::from_utf8_lossy(&diff.stdout))
            .split("\ndiff --git ")
            .skip(1)
            .map(file)
            .collect()
    }

    /// Why GitHub would refuse the inline comment `sent`.
    fn objection(&self, sent: &Value) -> Option<&'static str> {
        let files = self.files();
        let Some(file) = files.iter().find(|file| file["filename"] == sent["path"]) else {
            return Some("pull_request_review_thread.path could not be resolved");
        };
        let hunk_of = |line: &Value, side: &Value| {
            hunk_of(file["patch"].as_str()?, side.as_str()?, line.as_u64()?)
        };
        let (hunk, line) = (hunk_of(&sent["line"], &sent["side"]), sent["line"].as_u64());
        match sent.get("start_line") {
            _ if sent
                .as_object()?
                .iter()
                .any(|(key, value)| value.is_null() || key == "subject_type") =>
            {
                Some("No subschema in \"oneOf\" matched")
            }
            _ if hunk.is_none() || self.change.refused_lines.contains(&line?) => {
                Some("pull_request_review_thread.line must be part of the diff")
            }
            Some(start) if start.as_u64() >= line => Some("start_line must precede the end line"),
            Some(start) if hunk_of(start, &sent["start_side"]) != hunk => {
                Some("start_line must be part of the same hunk as the line")
            }
            _ => None,
        }
    }

    fn refusal(&self, comments: &[Value]) -> Option<ResponseTemplate> {
        let refuse = |message| {
            ResponseTemplate::new(422)
                .set_body_json(json!({ "message": "Validation Failed", "errors": [message] }))
        };
        self.refusal_for_draft()
            .or_else(|| comments.iter().find_map(|sent| self.objection(sent)).map(refuse))
    }

    fn start_thread(&mut self, sent: &Value, commit: &Value) -> Value {
        let text = |key: &str| sent[key].as_str().unwrap();
        let line = sent["line"].as_u64().and_then(|line| line.try_into().ok());
        let thread = self.thread(Some(&self.viewer_login()), text("path"), line, text("body"));
        let first = &mut self.threads[thread][0];
        (first["side"], first["start_line"]) = (sent["side"].clone(), sent["start_line"].clone());
        first["original_start_line"] = sent["start_line"].clone();
        first["original_commit_id"] = commit.clone();
        first.clone()
    }
}

/// Which hunk shows a line, by the headers alone.
fn hunk_of(patch: &str, side: &str, line: u64) -> Option<usize> {
    patch.lines().filter(|row| row.starts_with("@@")).position(|header| {
        let range = &header.split(' ').nth(if side == "LEFT" { 1 } else { 2 }).unwrap()[1..];
        let (start, length) = range.split_once(',').unwrap_or((range, "1"));
        let (start, length): (u64, u64) = (start.parse().unwrap(), length.parse().unwrap());
        (start..start + length).contains(&line)
    })
}

pub(super) fn comment(state: &mut State, sent: &Value) -> ResponseTemplate {
    state
        .refusal(std::slice::from_ref(sent))
        .unwrap_or_else(|| created(state.start_thread(sent, &sent["commit_id"])))
}

/// One bad place fails the whole review.
pub(super) fn review(state: &mut State, sent: &Value) -> ResponseTemplate {
    let (viewer, comments) =
        (state.viewer_login(), sent["comments"].as_array().map_or(&[][..], Vec::as_slice));
    let (side, deed) = match sent["event"].as_str() {
        Some("APPROVE") => ("APPROVED", Some("approve")),
        Some("REQUEST_CHANGES") => ("CHANGES_REQUESTED", Some("request changes on")),
        _ => ("COMMENTED", None),
    };
    if let Some(deed) = deed.filter(|_| viewer == state.pulls[0].author) {
        return failure(422, &format!("Can not {deed} your own pull request"));
    }
    state.refusal(comments).unwrap_or_else(|| {
        state.review(&viewer, side, sent["body"].as_str().unwrap_or_default());
        comments.iter().for_each(|comment| _ = state.start_thread(comment, &sent["commit_id"]));
        let review = state.reviews.last_mut().unwrap();
        review["commit_id"] = sent["commit_id"].clone();
        found(review.clone())
    })
}
