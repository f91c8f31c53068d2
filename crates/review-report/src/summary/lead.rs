//! The top of the summary: whether the pull request may merge, and who must do what.

use review_coverage::{Approving, Report};

use super::{LONGEST_LINE, Mode, clip};
use crate::markdown::{code, link, message, text};
use crate::words;

/// The heading, and under it the gate's answer.
pub(super) fn title(report: &Report, mode: Mode) -> String {
    let (answer, why) = (words::answer(report), text(&clip(&words::why(report), LONGEST_LINE)));
    let (sign, answer) = match report.overridden() {
        Some(standing) => ("⚠️", link(answer, &standing.url)),
        None if words::is_late(report) => ("⚠️", answer.to_owned()),
        None => (if report.is_covered() { "✅" } else { "❌" }, answer.to_owned()),
    };
    let verdict = match mode {
        _ if report.merged().is_some() => return format!("### {sign} {answer}: {why}"),
        _ if report.may_merge() => "This pull request may merge",
        Mode::Binding => "This pull request may not merge yet",
        Mode::Advisory => "This pull request would be held, but the check is only advisory",
    };
    format!("### {sign} {verdict}\n\n{answer}: {why}.")
}

/// Whose turn it is, and how they take it.
pub(super) fn who_must_do_what(report: &Report, shown: usize) -> Vec<String> {
    let waiting = words::waiting_for(report).map(|who| format!("**Waiting for** {}.", text(&who)));
    let shares = words::shares(report).into_iter().take(shown);
    let shares = shares.map(|share| format!("- {}\n", message(&clip(&share, LONGEST_LINE))));
    let nobody = report.turn().nobody.iter().take(shown.max(1)).map(|why| {
        format!("**Nobody can open the gate**, since {}.", message(&clip(why, 4 * LONGEST_LINE)))
    });
    waiting
        .into_iter()
        .chain([shares.collect()])
        .chain(nobody)
        .chain(how_to_approve(report))
        .collect()
}

/// It is said only where it is so.
fn how_to_approve(report: &Report) -> Option<String> {
    let (Approving { by_button, by_words, resolves, .. }, facts) =
        (report.approving(), report.facts());
    let has_confirming = !report.turn().confirming.is_empty();
    let would_help = facts.uncovered_blocks > 0
        || (has_confirming && !report.change_requests().is_empty())
        || (*resolves && has_confirming && facts.open_defects > 0);
    let words =
        Vec::from_iter(by_words.iter().take(5).map(|word| code(&clip(word, 40)))).join(" or ");
    let way = match (by_button, words.is_empty()) {
        _ if !would_help => return None,
        (true, true) => "**Approve is enough.** It".to_owned(),
        (true, false) => {
            format!("**Approve is enough**, and so is a comment that starts with {words}. Either")
        }
        (false, false) => format!("**A comment that starts with {words} is enough.** It"),
        (false, true) => {
            return Some("**Approve does not count here**: post the tag below.".to_owned());
        }
    };
    let more = report.more_facts();
    let pages = facts.unreviewed_pages + facts.missed_pages + facts.undetermined_inputs;
    let besides = [
        (facts.open_defects > 0 && *resolves, " It also closes the defects that you raised."),
        (facts.open_defects > 0 && !resolves, " It closes no defect: that takes a tag below."),
        (more.unresolved_threads > 0, " Threads must still be resolved."),
        (pages > 0, " Pages and inputs take the tag below."),
    ];
    let besides = String::from_iter(besides.iter().filter(|it| it.0).map(|it| it.1));
    Some(format!(
        "{way} signs off every changed block, and a later push reopens only the blocks that it edits.{besides}"
    ))
}
