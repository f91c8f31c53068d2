//! An audit as one HTML file. It has no script, and loads nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use review_coverage::audit::{Audit, Entry, Portion, UnreadDiff};
use review_model::MergeResult;

use super::chart::chart;
use super::{
    EXCEPTIONS, about, about_waiver, answer, commands, day, details, grounds, name, scope, share,
    title, waivers, why,
};
use crate::markdown::printable;
use crate::words::count;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
/// So many things of each list are named, and so many lines of each diff shown.
const NAMED: usize = 20;
const LONGEST_DIFF: usize = 300;

/// The whole file.
pub fn html(audit: &Audit) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title(audit)) }
                style { (PreEscaped(include_str!("audit.css"))) }
            }
            body { main { (overview(audit)) (exceptions(audit)) (directories(audit)) (everything(audit)) } }
        }
    };
    let is_layout = |character: char| matches!(character, '\n' | '\t');
    page.into_string().chars().map(|it| if is_layout(it) { it } else { printable(it) }).collect()
}

fn overview(audit: &Audit) -> Markup {
    let figure = |portion: Portion, what: &str| {
        html! {
            @if let Some(percent) = portion.percent() {
                div.figure { b { (percent) "%" } " of " (what) " read before the merge" small { (portion.read) " of " (portion.all) } }
            }
        }
    };
    html! {
        h1 { (title(audit)) }
        p.answer.good[audit.covered] { b { (answer(audit)) } ": " (why(audit)) "." }
        div.figures { (figure(audit.pulls, "pull requests")) (figure(audit.lines, "changed lines")) }
        p.quiet { (scope(audit)) @for sentence in grounds(audit) { " " (sentence) } }
        @if let Some(chart) = chart(audit) {
            h2 { "Changed lines read, by week" }
            (chart)
            p.quiet { span.key.read {} "Read before the merge" span.key.unread {} "Not read by then" }
        }
    }
}

fn link(shown: &str, url: Option<&str>) -> Markup {
    match url.filter(|url| url.starts_with("https://") || url.starts_with("http://")) {
        Some(url) => html! { a href=(url) rel="noreferrer" { (shown) } },
        None => html! { (shown) },
    }
}

fn exceptions(audit: &Audit) -> Markup {
    let waivers = waivers(audit);
    html! {
        @for (result, heading) in EXCEPTIONS {
            @let changes = Vec::from_iter(audit.with(result));
            @if !changes.is_empty() {
                h2 { (heading) " (" (changes.len()) ")" }
                @for change in changes { (exception(change)) }
            }
        }
        @if !waivers.is_empty() {
            h2 { "Waived, not read (" (waivers.len()) ")" }
            ul { @for (change, waiver) in waivers { li { (link(&name(change), Some(&waiver.url))) " " (about_waiver(waiver, NAMED)) } } }
        }
    }
}

fn exception(change: &Entry) -> Markup {
    let (shown, others): (Vec<_>, Vec<_>) =
        change.unread.iter().partition(|block| block.hunks.is_some());
    html! {
        article {
            h3 { (link(&name(change), change.url.as_deref())) " " (about(change)) }
            @for line in details(change, NAMED) { p { (line) } }
            @for block in &shown { (diff(block, shown.len() <= 3)) }
            @if !others.is_empty() { p.quiet { "No diff is shown for " (count(others.len(), "unread block")) "." } }
            @if let Some([read, sign]) = commands(change) {
                p.quiet { "To clear it, read it with " code { (read) } ", and then run " code { (sign) } "." }
            }
        }
    }
}

fn diff(block: &UnreadDiff, is_open: bool) -> Markup {
    let lines = Vec::from_iter(block.hunks.iter().flat_map(|hunks| hunks.lines()));
    html! {
        details open[is_open] {
            summary { code { (block.label) } @if block.is_since_verdict { " since it was last read" } }
            pre {
                @for line in lines.iter().take(LONGEST_DIFF) {
                    @match line.chars().next() {
                        Some('+') => ins { (line) },
                        Some('-') => del { (line) },
                        Some('@') => span.quiet { "…" },
                        _ => span { (line) },
                    }
                }
                @if lines.is_empty() { span.quiet { "No line differs: it is not text, or only its place or its mode changed." } }
                @if lines.len() > LONGEST_DIFF { span.quiet { "… and " (count(lines.len() - LONGEST_DIFF, "more line")) } }
            }
        }
    }
}

/// Those with the most unread lines come first.
fn directories(audit: &Audit) -> Markup {
    let mut rows = Vec::from_iter(audit.by_directory());
    rows.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.all - lines.read));
    html! {
        @if !rows.is_empty() {
            h2 { "By directory" }
            table {
                thead { tr { th { "Directory" } th.number { "Changed lines" } th.number { "Not read by the merge" } th.number { "Read" } } }
                tbody { @for (directory, lines) in rows {
                    tr { td { code { (directory) } } td.number { (lines.all) } td.number { (lines.all - lines.read) } td.number { (share(lines)) } }
                } }
            }
        }
    }
}

fn everything(audit: &Audit) -> Markup {
    html! {
        h2 { "Every change (" (audit.changes.len()) ")" }
        div.wide { table {
            thead { tr { @for heading in ["Change", "Date", "Title", "Result", "Read by", "Answer from", "Commit"] { th { (heading) } } } }
            tbody { @for change in &audit.changes {
                tr {
                    td { (link(&name(change), change.url.as_deref())) }
                    td.day { (day(change)) }
                    td { (change.title) }
                    td.bad[change.result != MergeResult::Covered] { (change.result) }
                    td { (Vec::from_iter(change.readers.iter().map(|it| it.as_str())).join(", ")) }
                    td { (super::source(change)) }
                    td { code { (change.commit.short()) } }
                }
            } }
        } }
    }
}
