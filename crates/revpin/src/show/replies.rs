//! A plan of replies, or what came of it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use review_report::words::count;
use review_respond::{Progress, Replies, Reply};
use review_terminal::plain;

use super::{BOLD, DIM, columns};

pub(crate) fn replies(out: &mut dyn Write, replies: &Replies) -> io::Result<()> {
    let (skipped, others): (Vec<&Reply>, Vec<&Reply>) = replies
        .threads
        .iter()
        .filter(|it| it.is_news())
        .partition(|it| it.status == Progress::Skipped && it.body.is_none());
    others.into_iter().try_for_each(|it| reply(out, it))?;
    let mut by_reason: BTreeMap<&str, Vec<(String, String)>> = BTreeMap::new();
    for Reply { spot, reason, .. } in skipped {
        by_reason
            .entry(reason.as_deref().unwrap_or_default())
            .or_default()
            .push((spot.to_string(), spot.id.clone()));
    }
    for (reason, rows) in by_reason {
        writeln!(out, "{BOLD}Skipped{BOLD:#}, since {}", plain(reason))?;
        columns(out, &rows)?;
        writeln!(out)?;
    }
    replies.audit.iter().try_for_each(|line| writeln!(out, "{}\n", plain(line)))?;
    let counts = [
        (Progress::Planned, "to post"),
        (Progress::Done, "posted"),
        (Progress::DoneBefore, "posted before"),
        (Progress::Skipped, "skipped"),
        (Progress::Stale, "stale"),
        (Progress::Failed, "failed"),
    ];
    let counts = counts.map(|(status, word)| (replies.count(status), word)).into_iter();
    let counts: Vec<String> = counts
        .filter(|(number, _)| *number > 0)
        .map(|(number, word)| format!("{number} {word}"))
        .collect();
    let has_plan =
        replies.count(Progress::Planned) + replies.count_resolutions(Progress::Planned) > 0;
    let next = if has_plan { " Nothing was sent: pass `--post`." } else { "" };
    writeln!(
        out,
        "Replies: {}.{next}",
        if counts.is_empty() { "none".to_owned() } else { counts.join(", ") }
    )?;
    writeln!(out, "{}", still_unresolved(replies))
}

pub(crate) fn still_unresolved(replies: &Replies) -> String {
    let verb = match (replies.posted, replies.unresolved) {
        (false, _) => "would stay",
        (true, 1) => "stays",
        (true, _) => "stay",
    };
    let is_to_paste = |it: &Reply| it.status == Progress::Skipped && it.body.is_some();
    let how = match replies.resolve_with {
        _ if replies.threads.iter().any(is_to_paste) => {
            ": paste the answers that `revpin reply` prints on the pull request's page, and resolve them there".to_owned()
        }
        Some(wider) => format!(": `--resolve {wider}` resolves {}", replies.resolvable),
        None if replies.falls_short() => {
            ": mend what is named above, and run this again".to_owned()
        }
        None if replies.unresolved > 0 => {
            ": `--resolve` takes only those that are fixed or dismissed".to_owned()
        }
        None => String::new(),
    };
    format!("{} {verb} unresolved{how}.", count(replies.unresolved, "thread"))
}

fn reply(out: &mut dyn Write, reply: &Reply) -> io::Result<()> {
    let stance =
        reply.stance.map(|stance| stance.to_string().replace('_', " ")).unwrap_or_default();
    let status = match reply.status {
        Progress::Planned => format!("to post, {stance}"),
        Progress::Done => format!("posted, {stance}"),
        Progress::DoneBefore => format!("posted before, {stance}"),
        Progress::Skipped | Progress::Stale => "skipped".to_owned(),
        Progress::Failed => "failed".to_owned(),
    };
    let resolution = match reply.resolution {
        Some(Progress::Planned) => ", to resolve",
        Some(Progress::Done) => ", resolved",
        _ => "",
    };
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}  {status}{resolution}  {DIM}{}{DIM:#}",
        plain(&reply.spot),
        plain(&reply.spot.id)
    )?;
    writeln!(out, "  {DIM}> {}{DIM:#}", plain(&reply.summary))?;
    let body = reply
        .body
        .iter()
        .filter(|_| matches!(reply.status, Progress::Planned | Progress::Skipped))
        .flat_map(|body| body.lines());
    let shown = body.filter(|line| !line.is_empty() && !line.starts_with("<!--"));
    let lines = shown.chain(reply.reply_url.as_deref()).chain(reply.reason.as_deref());
    lines.into_iter().try_for_each(|line| writeln!(out, "  {}", plain(line)))?;
    writeln!(out)
}
