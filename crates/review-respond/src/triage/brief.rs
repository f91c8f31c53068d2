//! What the judge of one thread is told: facts, and never our own opinion.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use review_agent::Prompt;
use review_flow::Code;
use review_git::{FileDiff, Mention};
use review_lanes::Rejection;
use review_model::{Comment, Thread};
use review_triage::{cut, names_in};

use super::{Case, Facts};
use crate::RespondError;
use crate::listing::author_of;

const INSTRUCTIONS: &str = include_str!("../../prompts/triage.md");
const LINES_AROUND: usize = 50;
const COMMITS: usize = 5;
const NAMES: usize = 8;
const LINES_PER_NAME: usize = 12;
/// In characters. A judge that can read files finds the rest there.
const LONGEST_PART: usize = 16_000;
pub(crate) const LEFT_OUT: &str = "\n(The rest is left out here.)";

/// The prompt for each of `facts`. The tree is searched once for all of them.
pub(crate) fn briefs(
    case: &Case<'_>,
    facts: &[&Facts<'_>],
    context: &str,
) -> Result<Vec<Prompt>, RespondError> {
    let names_of = |facts: &&Facts<'_>| {
        facts.topic.comments().flat_map(|it| names_in(it.body())).take(NAMES).collect()
    };
    let names: Vec<Vec<String>> = facts.iter().map(names_of).collect();
    let mentions =
        case.code.tree().mentions(&names.iter().flatten().map(String::as_str).collect())?;
    let mut histories = HashMap::new();
    for path in
        facts.iter().filter_map(|facts| Some(&facts.topic.thread()?.path)).collect::<HashSet<_>>()
    {
        histories.insert(path, FileHistory::of(case.code, path)?);
    }

    let brief = |(facts, names): (&&Facts<'_>, &Vec<String>)| {
        let trusted = facts.topic.comments().filter(|it| !case.distrusted.contains(it.author()));
        let mut prompt = Prompt::new(INSTRUCTIONS)
            .with("From the person who asks", context)
            .with_fenced("The goal of the change", &case.goal)
            .with_fenced("The remark, and any replies", &transcript(trusted));
        prompt = match facts.topic.thread() {
            Some(thread) => with_code(prompt, case.code, thread, &histories[&thread.path]),
            None => prompt.with_fenced("The change", &diff(case.code, &[])?),
        };
        let addressed = facts.addressed.as_ref().map(|it| {
            format!("{} says that commit {} fixes a like remark.", it.url, it.commit.short())
        });
        Ok(prompt
            .with_fenced(
                "Where the names that it mentions are defined and used",
                &uses(names, &mentions),
            )
            .with_fenced(
                "Remarks on this file that earlier rounds found to be wrong",
                &rejected(case, facts),
            )
            .with("Another thread", &addressed.unwrap_or_default()))
    };
    facts.iter().zip(&names).map(brief).collect()
}

/// How a file came to be as it is.
struct FileHistory {
    diff: String,
    log: String,
}

impl FileHistory {
    fn of(code: &Code, path: &str) -> Result<Self, RespondError> {
        let commits = code.repository()?.log(None, code.span()?[1], Some(path), COMMITS)?;
        let log = commits
            .iter()
            .map(|it| format!("{} {}\n", it.id.short(), cut(it.message.trim(), 600, "…")));
        Ok(Self { diff: diff(code, &[path.to_owned()])?, log: log.collect() })
    }
}

fn with_code(prompt: Prompt, code: &Code, thread: &Thread, history: &FileHistory) -> Prompt {
    let (path, line) = (&thread.path, code.line_of(thread));
    let place = match (thread.anchor.original_line, line) {
        (None, None) => format!("{path}, as a whole"),
        (Some(then), _) if thread.anchor.is_on_base => {
            format!("{path}, line {then} of the base, which the change removes")
        }
        (Some(then), _) if thread.anchor.is_outdated => {
            format!("{path}, line {then} of an earlier commit; those lines were edited since")
        }
        (then, now) => format!("{path}:{}", now.or(then).unwrap_or_default()),
    };
    let around = match code.tree().read(path).ok().flatten() {
        Some(bytes) => lines_around(&bytes, line.or(thread.anchor.original_line)),
        None => "(The head has no such file.)".to_owned(),
    };
    prompt
        .with_fenced("Where it was made", &place)
        .with_fenced("The hunk that its author saw", &shortened(&thread.anchor.hunk))
        .with_fenced("The code there in the head", &around)
        .with_fenced("What the change does to this file", &history.diff)
        .with_fenced("The file's latest commits", &history.log)
}

pub(crate) fn transcript<'a>(comments: impl Iterator<Item = &'a Comment>) -> String {
    comments.map(|it| format!("{} wrote:\n{}\n\n", author_of(it), it.body().trim())).collect()
}

/// The lines near `line`, or else the first ones, each with its number.
pub(crate) fn lines_around(file: &[u8], line: Option<u32>) -> String {
    const LONGEST_LINE: usize = 2_000;
    let text = String::from_utf8_lossy(file);
    let skipped = (line.unwrap_or(0) as usize).saturating_sub(LINES_AROUND + 1);
    let near = text.lines().zip(1..).skip(skipped).take(2 * LINES_AROUND + 1);
    near.map(|(row, number): (_, u32)| format!("[L{number}] {}\n", cut(row, LONGEST_LINE, "…")))
        .collect()
}

fn diff(code: &Code, only: &[String]) -> Result<String, RespondError> {
    let [base, head] = code.span()?;
    Ok(shortened(&diff_text(&code.repository()?.diff(Some(base), head, only, 3)?)))
}

pub(crate) fn diff_text(files: &[FileDiff]) -> String {
    files.iter().map(|file| format!("--- {}\n{}", file.path, file.hunks)).collect()
}

fn uses(names: &[String], mentions: &BTreeMap<String, Vec<Mention>>) -> String {
    let mut text = String::new();
    for name in names {
        let mut found: Vec<&Mention> = mentions.get(name).into_iter().flatten().collect();
        found.sort_by_key(|mention| !mention.defines);
        let files = found.iter().map(|mention| &mention.path).collect::<HashSet<_>>().len();
        text.push_str(&format!("{name}, in {files} files:\n"));
        text.extend(
            found
                .iter()
                .take(LINES_PER_NAME)
                .map(|it| format!("  {}:{}: {}\n", it.path, it.line, it.text)),
        );
    }
    text
}

/// A thread's own rejection is left out: it would be our opinion of it.
fn rejected(case: &Case<'_>, facts: &Facts<'_>) -> String {
    let (path, topic) = (facts.topic.thread().map(|thread| &thread.path), facts.topic);
    let is_own =
        |it: &Rejection| it.comment_id == topic.id() || it.comment_id == topic.first().id().get();
    let earlier = case.rejections.iter().filter(|it| Some(&it.path) == path && !is_own(it));
    let entries: BTreeSet<String> = earlier
        .map(|it| format!("{}\nIt was rejected because: {}\n\n", it.body, it.evidence))
        .collect();
    shortened(&String::from_iter(entries))
}

fn shortened(text: &str) -> String {
    cut(text, LONGEST_PART, LEFT_OUT)
}
