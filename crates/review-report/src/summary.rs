//! The summary comment of a pull request, in GitHub's Markdown.

use review_coverage::Report;

use crate::lists::{self, Item, Items, List};
use crate::markdown::{code, fenced, link, message, text};
use crate::words;

/// How many things of each list are shown: the first of these with which it all fits.
const SHOWN: [usize; 4] = [50, 15, 3, 0];
/// Of one line of other people's text.
const LONGEST_LINE: usize = 400;

const REFRESHING: &str = "<sub>A push, a review or a comment refreshes this. Resolving a thread does not: \
    post any comment then, or run the workflow <code>revpin</code> by hand.</sub>";

/// The gate's answer in one line of plain text.
pub fn headline(report: &Report) -> String {
    format!("{}: {}", words::answer(report), words::why(report))
}

/// The summary of `report`, with lists that are cut short until it has at most `room` characters.
pub fn of(report: &Report, cautions: &[String], room: usize) -> String {
    let mut versions = SHOWN.iter().map(|&shown| with_lists_of(report, cautions, shown));
    let fitting = versions.find(|summary| summary.chars().count() <= room);
    fitting.unwrap_or_else(|| title(report))
}

/// The summary of a pull request that could not be judged.
pub fn of_failure(cause: &str) -> String {
    format!("### ⚠️ Not judged\n\n{}\n\n{REFRESHING}", message(&clip(cause, 10 * LONGEST_LINE)))
}

/// A line that leads to the review page at `url`.
pub fn page_link(url: &str) -> String {
    format!("📖 {}, with the comments beside it.", link("Read the change rendered", url))
}

/// A line that leads to the Actions run that keeps the review page.
pub fn artifact_link(run: &str) -> String {
    format!(
        "📖 To read the change rendered, {} and open it.",
        link("download the review page", &format!("{run}#artifacts"))
    )
}

fn title(report: &Report) -> String {
    match report.overridden() {
        Some(standing) => {
            let why = text(&clip(&words::why(report), LONGEST_LINE));
            format!("### ⚠️ {}: {why}", link(words::answer(report), &standing.url))
        }
        None if words::is_late(report) => format!("### ⚠️ {}", headline(report)),
        None => {
            format!("### {} {}", if report.is_covered() { "✅" } else { "❌" }, headline(report))
        }
    }
}

fn with_lists_of(report: &Report, cautions: &[String], shown: usize) -> String {
    let span = text(&words::span(report.base(), report.head()));
    let mut parts = vec![title(report), format!("{span}: {}.", words::progress(report))];
    parts.extend(
        cautions
            .iter()
            .map(|caution| format!("> ⚠️ Note that {}.", message(&clip(caution, LONGEST_LINE)))),
    );
    let reviewers = words::reviewers(report).into_iter().take(shown);
    parts.push(reviewers.map(|sentence| format!("- {}.\n", text(&sentence))).collect());
    parts.extend(words::waiting_for(report).map(|who| format!("**Waiting for** {}.", text(&who))));
    let shares = words::shares(report).into_iter().take(shown);
    parts.push(
        shares.map(|share| format!("- {}\n", message(&clip(&share, LONGEST_LINE)))).collect(),
    );
    let nobody = report.turn().nobody.iter().take(shown.max(1));
    parts.extend(nobody.map(|why| {
        format!("**Nobody can open the gate**, since {}.", message(&clip(why, 4 * LONGEST_LINE)))
    }));
    parts.extend(lists::of(report).iter().map(|list| section(list, shown)));
    let offers = lists::offers(report, shown).into_iter();
    parts.extend(
        offers.map(|offer| format!("**{}:**\n\n{}", offer.title, fenced(&offer.tag.to_string()))),
    );
    parts.push(REFRESHING.to_owned());
    let parts = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("\n\n")
}

/// What does not hold the gate is folded away, and so is a long list.
fn section(list: &List<'_>, shown: usize) -> String {
    const LONG: usize = 15;
    let mut lines: Vec<String> = match &list.items {
        Items::Blocks(blocks) => (blocks.iter().take(shown))
            .map(|block| {
                format!("- {}: {}", code(block.label().as_str()), text(&lists::about_block(block)))
            })
            .collect(),
        Items::Others(items) => items.iter().take(shown).map(bullet).collect(),
    };
    let (title, count) = (list.title, list.items.count());
    lines.extend(
        (count > shown)
            .then(|| format!("- … and {} more, which `revpin status --all` lists", count - shown)),
    );
    let open = if list.holds && count <= LONG { " open" } else { "" };
    format!(
        "<details{open}><summary><b>{title} ({count})</b></summary>\n\n{}\n\n</details>",
        lines.join("\n")
    )
}

fn bullet(item: &Item<'_>) -> String {
    let line = message(&clip(&item.line, LONGEST_LINE));
    let url = item.url.map(|url| format!(" ({})", link("link", url))).unwrap_or_default();
    let detail =
        item.detail.as_ref().map(|detail| format!("<br>{}", message(&clip(detail, LONGEST_LINE))));
    format!("- {line}{url}{}", detail.unwrap_or_default())
}

fn clip(text: &str, longest: usize) -> String {
    review_triage::cut(text, longest, "…")
}
