//! The summary comment of a pull request, in GitHub's Markdown.

mod lead;
mod links;
mod news;

use news::News;
use review_coverage::Report;

use crate::lists::{self, Item, Items, List};
use crate::markdown::{fenced, link, message, text};
use crate::words;

/// How many things of each list are shown: the first of these with which it all fits.
const SHOWN: [usize; 7] = [500, 250, 120, 50, 15, 3, 0];
/// Of one line of other people's text.
const LONGEST_LINE: usize = 400;

const REFRESHING: &str = "<sub>A push, a review or a comment refreshes this. Resolving a thread does not: \
    post any comment then.</sub>";

/// Whether the commit status follows the gate.
#[derive(Clone, Copy)]
enum Mode {
    Binding,
    Advisory,
}

/// The gate's answer in one line of plain text.
pub fn headline(report: &Report) -> String {
    format!("{}: {}", words::answer(report), words::why(report))
}

/// The summary of `report`, with lists that are cut short until it has at most `room` characters.
pub fn of(report: &Report, cautions: &[String], room: usize) -> String {
    fitted(report, cautions, room, Mode::Binding)
}

/// The same, where the commit status is green whatever the gate says.
pub fn advisory(report: &Report, cautions: &[String], room: usize) -> String {
    fitted(report, cautions, room, Mode::Advisory)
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

/// The diffs get what the lists leave, and at least half if they need it.
fn fitted(report: &Report, cautions: &[String], room: usize, mode: Mode) -> String {
    let mut news = News::of(report);
    let for_news = news.iter().map(News::size).sum::<usize>().min(room / 2);
    let fitting = SHOWN.iter().find_map(|&shown| {
        let (top, tags) = (top(report, cautions, shown, mode), tags(report, shown));
        let spare = room.checked_sub(top.chars().count() + tags.chars().count() + "\n\n".len())?;
        (spare >= for_news || shown == 0).then_some((top, tags, spare))
    });
    let Some((top, tags, mut spare)) = fitting else { return lead::title(report, mode) };

    // The smallest first, so that the others share what it does not need.
    news.sort_by_cached_key(News::size);
    let mut parts = vec![top];
    for (index, one) in news.iter().enumerate() {
        let fold = one.fold(spare / (news.len() - index)).unwrap_or_default();
        spare = spare.saturating_sub(fold.chars().count() + "\n\n".len());
        parts.push(fold);
    }
    joined(parts.into_iter().chain([tags]))
}

/// All that comes before the diffs.
fn top(report: &Report, cautions: &[String], shown: usize, mode: Mode) -> String {
    let mut parts = vec![lead::title(report, mode)];
    parts.extend(lead::who_must_do_what(report, shown));
    let note =
        |caution: &String| format!("> ⚠️ Note that {}.", message(&clip(caution, LONGEST_LINE)));
    parts.extend(cautions.iter().map(note));
    let span = text(&words::span(report.base(), report.head()));
    parts.push(format!("{span}: {}.", words::progress(report)));
    let reviewers = words::reviewers(report).into_iter().take(shown);
    parts.push(reviewers.map(|sentence| format!("- {}.\n", text(&sentence))).collect());
    parts.extend(lists::of(report).iter().map(|list| section(list, report, shown)));
    joined(parts)
}

/// All that comes after them.
fn tags(report: &Report, shown: usize) -> String {
    let offers = lists::offers(report, shown).into_iter();
    let offers =
        offers.map(|offer| format!("**{}:**\n\n{}", offer.title, fenced(&offer.tag.to_string())));
    let mut offers = joined(offers);
    let approving = report.approving();
    if !offers.is_empty() && (approving.by_button || !approving.by_words.is_empty()) {
        // Where reading is all that is left, most people need none of them.
        let open = if report.open_comments().0.is_empty() { "" } else { " open" };
        let title = "Tags to paste, to sign off single blocks or to answer a comment";
        offers = format!("<details{open}><summary>{title}</summary>\n\n{offers}\n\n</details>");
    }
    joined([REFRESHING.to_owned(), offers])
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    let parts = Vec::from_iter(parts);
    Vec::from_iter(parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()))
        .join("\n\n")
}

/// What does not hold the gate is folded away, and so is a long list.
fn section(list: &List<'_>, report: &Report, shown: usize) -> String {
    const LONG: usize = 15;
    let mut lines: Vec<String> = match &list.items {
        Items::Blocks(blocks) => (blocks.iter().take(shown))
            .map(|block| {
                format!("- {}: {}", links::label(block, report), text(&lists::about_block(block)))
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
