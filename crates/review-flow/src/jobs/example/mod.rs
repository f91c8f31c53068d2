//! A small repository and a conversation about it, to try revpin on.

mod history;

use std::fs;
use std::path::Path;

pub use history::RELEASES;
use review_files::Staged;
use review_git::{ObjectId, Step};
use serde_json::{Value, json};

use crate::FlowError;

/// The branch that the example's pull request is to land on.
pub const BASE: &str = "main";
/// Its own branch.
pub const HEAD: &str = "faster-paging";
/// The file in the example's directory that holds the conversation.
pub const CONVERSATION: &str = "conversation.json";

const PULLS: &str = "https://github.com/acme/handbook/pull";
/// 2026-03-02T08:00:00Z.
const MORNING: i64 = 1_772_438_400;
const HOUR: i64 = 3_600;

const HANDBOOK: &str = include_str!("on-call.1.md");

const STEPS: [Step<'_>; 2] = [
    Step {
        branch: HEAD,
        author: "cho",
        time: MORNING,
        message: "Answer severity 1 sooner, and write incidents up",
        files: &[("on-call.md", include_str!("on-call.2.md"))],
    },
    Step {
        branch: HEAD,
        author: "cho",
        time: MORNING + 2 * HOUR,
        message: "Tighten the times, retitle a section, and re-wrap",
        files: &[("on-call.md", include_str!("on-call.3.md"))],
    },
];

/// Writes the example into `directory`. One that is there already is left as the user has it.
pub fn unpack(directory: &Path) -> Result<(), FlowError> {
    let conversation = directory.join(CONVERSATION);
    if conversation.is_file() && directory.join(".git").is_dir() {
        return Ok(());
    }
    if fs::read_dir(directory).map_or(directory.exists(), |mut entries| entries.next().is_some()) {
        return Err(FlowError::Occupied(directory.to_owned()));
    }
    let commits = history::create(directory, STEPS)?;
    Ok(Staged::output(&conversation, &said_about(commits[0], commits[1]))?.put_in_place()?)
}

/// As `gh pr view --json number,url,author,comments,reviews` prints it.
fn said_about(first: ObjectId, second: ObjectId) -> Value {
    let comment = |id: u32, login: &str, time: &str, body: String| {
        let (url, time) =
            (format!("{PULLS}/7#issuecomment-{id}"), format!("2026-03-02T{time}:00Z"));
        json!({ "url": url, "author": { "login": login }, "authorAssociation": "MEMBER", "createdAt": time, "body": body })
    };
    json!({
        "number": 7,
        "title": "Answer severity 1 sooner, and write incidents up",
        "url": format!("{PULLS}/7"),
        "author": { "login": "cho" },
        "reviews": [{
            "author": { "login": "ana" },
            "authorAssociation": "MEMBER",
            "state": "APPROVED",
            "submittedAt": "2026-03-02T09:00:00Z",
            "commit": { "oid": first.to_string() },
            "body": "",
        }],
        "comments": [
            comment(101, "ana", "08:50", format!("block: on-call.md#shift-change\nat: {first}\n\nDoes a chat message count as writing?")),
            comment(102, "cho", "10:05", "Thanks. I have tightened the times a little more.".to_owned()),
            comment(103, "ben", "10:30", "block: #escalation\nkind: defect\n\nA page is due in 5 minutes, but escalates only after 15.".to_owned()),
            comment(104, "ben", "10:35", format!("**block:** on-call.md#severities\nverdict: ok\nat: {second}")),
        ],
    })
}
