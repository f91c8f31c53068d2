//! An audit in words, as tables, as one HTML file, and as an in-toto statement.

mod chart;
mod html;
mod tables;

pub use html::html;
use review_coverage::audit::{Audit, Entry, Portion, Waiver};
use review_model::{MergeResult, Override};
use serde_json::{Value, json};
pub use tables::{csv, markdown, xlsx};

use crate::words::count;

/// The results that are exceptions, the worst first, each with the title of its list.
pub const EXCEPTIONS: [(MergeResult, &str); 6] = [
    (MergeResult::Uncovered, "Merged with the gate shut"),
    (MergeResult::Direct, "Pushed with no pull request"),
    (MergeResult::Unknown, "Not known"),
    (MergeResult::Overridden, "Let through by an override"),
    (MergeResult::Late, "Made good after the merge"),
    (MergeResult::Exempt, "Exempt, not read"),
];

/// "Covered" or "Not covered".
pub fn answer(audit: &Audit) -> &'static str {
    if audit.covered { "Covered" } else { "Not covered" }
}

/// What follows that in the first sentence, as a clause.
pub fn why(audit: &Audit) -> String {
    let with = |result| audit.with(result).count();
    let unread = audit.with(MergeResult::Uncovered).filter(|it| !it.blocks.is_empty()).count();
    let was = |number: usize| if number == 1 { "was" } else { "were" };
    let (overridden, late, exempt) =
        (with(MergeResult::Overridden), with(MergeResult::Late), with(MergeResult::Exempt));
    let of_pulls = [
        (unread, "merged with edits that nobody had read".to_owned()),
        (with(MergeResult::Uncovered) - unread, "merged over an objection".to_owned()),
        (overridden, format!("{} let through by an override", was(overridden))),
        (late, format!("{} made good only after the merge", was(late))),
        (exempt, format!("{} exempt", was(exempt))),
    ];
    let (all, name) = (count(audit.pulls.all, "pull request"), &audit.range.name);
    let mut of_pulls = of_pulls.into_iter().filter(|(number, _)| *number > 0);
    let others = [
        (with(MergeResult::Direct), "commit", "had no pull request"),
        (with(MergeResult::Unknown), "change", "could not be judged"),
    ];
    let others = others
        .into_iter()
        .filter(|it| it.0 > 0)
        .map(|(number, noun, did)| format!("{} {did}", count(number, noun)));
    let of_all = |number: usize, did: &str| format!("{number} of the {all} in {name} {did}");
    // What is wrong comes first, since the clause follows "Not covered".
    let clauses: Vec<String> = match (of_pulls.next(), audit.pulls) {
        (Some((number, did)), _) => {
            let rest = of_pulls.map(|(number, did)| format!("{number} {did}"));
            [of_all(number, &did)].into_iter().chain(rest).chain(others).collect()
        }
        (None, Portion { all: 0, .. }) => {
            [format!("no pull request is known in {name}")].into_iter().chain(others).collect()
        }
        (None, _) => others
            .chain([of_all(with(MergeResult::Covered), "merged with the gate open")])
            .collect(),
    };
    clauses.join("; ")
}

/// "75% (3 of 4)".
pub fn share(portion: Portion) -> String {
    portion.percent().map_or("none".to_owned(), |percent| {
        format!("{percent}% ({} of {})", portion.read, portion.all)
    })
}

/// The shares of pull requests and of changed lines that were read, as a sentence, if there are any.
pub fn shares(audit: &Audit) -> Option<String> {
    let shares = [(audit.pulls, "pull requests"), (audit.lines, "changed lines")];
    let shares = shares
        .into_iter()
        .filter(|(it, _)| it.all > 0)
        .map(|(it, what)| format!("{} of {what}", share(it)));
    Some(format!(
        "Read before the merge: {}.",
        shares.reduce(|pulls, lines| format!("{pulls}, and {lines}"))?
    ))
}

/// Sentences that say where the answers come from, and what was allowed.
pub fn grounds(audit: &Audit) -> Vec<String> {
    const NAMED: usize = 10;
    let judged =
        audit.changes.iter().filter(|it| it.pr.is_some() && it.result != MergeResult::Unknown);
    let (recorded, worked_out): (Vec<_>, Vec<_>) = judged.partition(|change| change.recorded);
    let names = worked_out.iter().take(NAMED).map(|change| name(change));
    let names = Vec::from_iter(names.chain((worked_out.len() > NAMED).then(|| "…".to_owned())));
    let allowed = Vec::from_iter(audit.allowed.iter().map(|result| result.as_str()));
    let sentences = [
        (recorded.len(), format!("From outcomes on record: {}.", count(recorded.len(), "answer"))),
        (
            names.len(),
            format!(
                "Worked out without an outcome, by the permissions and thread states at the time of asking: {} ({}).",
                count(worked_out.len(), "answer"),
                names.join(", ")
            ),
        ),
        (allowed.len(), format!("Allowed to pass: {}.", allowed.join(", "))),
    ];
    sentences.into_iter().filter(|(number, _)| *number > 0).map(|(_, sentence)| sentence).collect()
}

/// "#12", or for a commit that had no pull request, the start of its id.
pub fn name(change: &Entry) -> String {
    change.pr.map_or_else(|| change.commit.short().to_owned(), |number| format!("#{number}"))
}

/// The day on which it reached the branch.
pub fn day(change: &Entry) -> &str {
    change.at.as_str().split('T').next().unwrap_or_default()
}

/// "Raise the dose (ana, 2026-03-01)".
pub fn about(change: &Entry) -> String {
    let by = change.author.as_ref().map(|author| format!("{author}, ")).unwrap_or_default();
    format!("{} ({by}{})", change.title, day(change))
}

/// Why it is an exception, in lines that name up to `most` things each.
pub fn details(change: &Entry, most: usize) -> Vec<String> {
    let overridden = change
        .overridden
        .iter()
        .map(|Override { by, reason, .. }| format!("Overridden by {by}: {reason}"));
    let lists = [
        listed("Unread", &change.blocks, most),
        listed("Read after the merge", &change.late_blocks, most),
        listed("Open objections", &change.objections, most),
    ];
    let unknown = change.unknown.iter().map(|what| format!("Not known: {what}"));
    overridden.chain(lists.into_iter().flatten()).chain(unknown).collect()
}

fn listed(title: &str, things: &[impl ToString], most: usize) -> Option<String> {
    let more = things.len().checked_sub(most + 1).map(|more| format!("and {} more", more + 1));
    let names = things.iter().take(most).map(ToString::to_string).chain(more);
    (!things.is_empty()).then(|| format!("{title}: {}", Vec::from_iter(names).join(", ")))
}

/// Every waiver, with its change.
pub fn waivers(audit: &Audit) -> Vec<(&Entry, &Waiver)> {
    audit
        .changes
        .iter()
        .flat_map(|change| change.waivers.iter().map(move |it| (change, it)))
        .collect()
}

/// Who waived, why, and up to `most` of the blocks.
pub fn about_waiver(Waiver { by, reason, blocks, .. }: &Waiver, most: usize) -> String {
    listed(&format!("Waived by {by} (\"{reason}\")"), blocks, most).unwrap_or_default()
}

/// The commands to read what a pull request has left unread, and then to sign it off.
pub fn commands(change: &Entry) -> Option<[String; 2]> {
    let is_plain =
        |url: &&String| url.chars().all(|it| it.is_ascii_alphanumeric() || ":/._-".contains(it));
    let number = change.pr.filter(|_| !change.blocks.is_empty())?;
    let pull = change.url.as_ref().filter(is_plain).map_or(number.to_string(), String::clone);
    Some([
        format!("revpin page {pull} --open"),
        format!("revpin verdict --all --pr {pull} --at {}", change.commit.short()),
    ])
}

/// An in-toto Statement v1 about the range's last commit, unsigned. Its predicate is the audit.
pub fn statement(audit: &Audit) -> Value {
    let name = audit.range.repo.as_ref().map_or("_", |repo| repo.as_str());
    json!({
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{ "name": name, "digest": { "gitCommit": audit.range.to } }],
        "predicateType": "urn:revpin:audit:v1",
        "predicate": audit,
    })
}

/// Where the answer comes from, if there is one.
fn source(change: &Entry) -> &'static str {
    match change.result {
        _ if change.recorded => "outcome",
        MergeResult::Unknown => "",
        _ => "worked out",
    }
}

/// "Audit of acme/guide, v1.1..v1.2".
fn title(audit: &Audit) -> String {
    let repo = audit.range.repo.as_ref().map(|repo| format!("{repo}, ")).unwrap_or_default();
    format!("Audit of {repo}{}", audit.range.name)
}

/// The answer and its grounds, as sentences.
fn overview(audit: &Audit) -> Vec<String> {
    let answer = format!("{}: {}.", answer(audit), why(audit));
    [answer].into_iter().chain(shares(audit)).chain(grounds(audit)).chain([scope(audit)]).collect()
}

/// Exactly which commits, and when.
fn scope(audit: &Audit) -> String {
    let range = &audit.range;
    let from =
        range.from.as_ref().map_or("from the first commit".to_owned(), |it| format!("after {it}"));
    format!("The first parents {from} up to {}, audited at {}.", range.to, range.audited_at)
}
