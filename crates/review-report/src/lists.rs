//! What is left to do, as titled lists, and the tags that would do it.

use review_coverage::{
    BlockReport, BlockState, ChangeRequest, Report, Seen, Standing, ThreadReport, ThreadState,
    VerdictOnBlock,
};
use review_model::tag::{DecisionTag, Tag, VerdictTag};
use review_model::{Commit, Judgement, Label, Login, Move, ReviewComment, Status, Target};

use crate::words;

/// Things of one kind. It is never empty.
pub struct List<'a> {
    /// What they are.
    pub title: &'static str,
    /// Whether they keep the gate shut.
    pub holds: bool,
    /// The things.
    pub items: Items<'a>,
}

/// The things of a [`List`].
pub enum Items<'a> {
    /// Changed blocks.
    Blocks(Vec<&'a BlockReport>),
    /// Anything else.
    Others(Vec<Item<'a>>),
}

/// One thing that is no block.
pub struct Item<'a> {
    /// What it is.
    pub line: String,
    /// What was said, or why.
    pub detail: Option<String>,
    /// Where.
    pub url: Option<&'a str>,
}

/// A tag that is ready to paste.
pub struct Offer {
    /// When to post it.
    pub title: &'static str,
    /// The tag.
    pub tag: Tag,
    /// Whether it leaves out blocks that were not shown.
    pub is_partial: bool,
}

impl Items<'_> {
    /// How many there are.
    pub fn count(&self) -> usize {
        match self {
            Self::Blocks(blocks) => blocks.len(),
            Self::Others(items) => items.len(),
        }
    }
}

impl<'a> Item<'a> {
    fn plain(line: impl ToString) -> Self {
        Self { line: line.to_string(), detail: None, url: None }
    }

    fn at(url: &'a str, line: String, detail: Option<String>) -> Self {
        Self { line, detail, url: Some(url).filter(|url| !url.is_empty()) }
    }
}

/// The lists of `report`: first those that hold the gate.
pub fn of(report: &Report) -> Vec<List<'_>> {
    fn each<'a, T>(things: impl IntoIterator<Item = T>, item: impl Fn(T) -> Item<'a>) -> Items<'a> {
        Items::Others(things.into_iter().map(item).collect())
    }
    let blocks = |state| Items::Blocks(holding_blocks(report, state).collect());
    let (reverted, stale) = stale_blocks(report);
    let (comments, other_comments) = report.open_comments();
    let unsettled = report.threads().iter().filter(|thread| thread.state != ThreadState::Resolved);
    let (threads, other_threads): (Vec<_>, Vec<_>) = unsettled.partition(|thread| thread.holds);
    let open =
        if report.more_facts().other_open_comments == 0 { "Open defects" } else { "Open comments" };
    let holding = [
        ("Not known", each(&report.limits().gaps, Item::plain)),
        ("Changes requested", blocks(BlockState::ChangesRequested)),
        ("Requests for changes", each(report.change_requests(), |it| of_request(it, report))),
        ("Stale: changed since the verdict", Items::Blocks(stale)),
        ("Reverted: taken out since the verdict", Items::Blocks(reverted)),
        ("Unread", blocks(BlockState::Unreviewed)),
        ("Unread pages", each(report.unreviewed_pages(), Item::plain)),
        ("Unread pages that the build did not predict", each(report.missed_pages(), Item::plain)),
        (
            "Unread inputs, which may change any page",
            each(report.undetermined_inputs(), Item::plain),
        ),
        (open, each(comments, of_comment)),
        ("Unresolved threads", each(threads, of_thread)),
    ];
    let exempt = report.blocks().iter().filter(|block| block.is_exempt());
    let others = [
        ("Exempt, not read", Items::Blocks(exempt.collect())),
        ("Waived, not read", Items::Others(waivers(report))),
        ("Open comments that do not hold the gate", each(other_comments, of_comment)),
        ("Threads that do not hold the gate", each(other_threads, of_thread)),
        ("Not counted", discounted(report)),
        ("Notes", each(report.notes(), Item::plain)),
        (
            "Tags that could not be read or applied",
            each(report.malformed(), |entry| Item::at(entry.url(), entry.error().to_owned(), None)),
        ),
    ];
    let list = |holds| move |(title, items)| List { title, holds, items };
    let lists = holding.into_iter().map(list(true)).chain(others.into_iter().map(list(false)));
    lists.filter(|list| list.items.count() > 0).collect()
}

fn holding_blocks(report: &Report, state: BlockState) -> impl Iterator<Item = &BlockReport> {
    report.blocks().iter().filter(move |block| {
        block.state() == state && (block.is_uncovered() || state == BlockState::ChangesRequested)
    })
}

/// The reverted ones, and the others.
fn stale_blocks(report: &Report) -> (Vec<&BlockReport>, Vec<&BlockReport>) {
    holding_blocks(report, BlockState::Stale).partition(|block| block.is_reverted())
}

/// The tags for the first `shown` things of each list: nobody should sign what they were not shown.
pub fn offers(report: &Report, shown: usize) -> Vec<Offer> {
    let mut offers = Vec::from_iter(verdict_tag(report, shown).map(|tag| Offer {
        title: "Once you have read what is listed above, post",
        is_partial: tag.targets().len() < report.facts().uncovered_blocks,
        tag: Tag::Verdict(tag),
    }));
    let holding = report.open_comments().0;
    for (status, action, title) in [
        (Status::Open, Move::Address, "Once the open comments are answered, post"),
        (Status::Addressed, Move::Resolve, "If the answers to the addressed comments stand, post"),
    ] {
        let ids = holding.iter().take(shown).filter(|comment| comment.status() == status);
        let tag = DecisionTag::new(ids.map(|comment| comment.id()), action).ok();
        offers.extend(tag.map(|tag| Offer { title, tag: Tag::Decision(tag), is_partial: false }));
    }
    offers
}

fn verdict_tag(report: &Report, shown: usize) -> Option<VerdictTag> {
    let (reverted, stale) = stale_blocks(report);
    let blocks = [stale, reverted, holding_blocks(report, BlockState::Unreviewed).collect()]
        .into_iter()
        .flat_map(|list| list.into_iter().take(shown))
        .map(|block| (Target::Block, block.label().clone()));
    let lists = [
        (Target::Page, report.unreviewed_pages()),
        (Target::Page, report.missed_pages()),
        (Target::Input, report.undetermined_inputs()),
    ];
    let others = lists.into_iter().flat_map(|(target, paths): (_, &[Label])| {
        paths.iter().take(shown).map(move |path| (target, path.clone()))
    });
    let tag = VerdictTag::ok(blocks.chain(others).filter(|(_, label)| VerdictTag::can_name(label)))
        .ok()?;
    Some(tag.with_at(report.head().commit().and_then(Commit::as_prefix)))
}

/// The verdict that explains a block's state.
pub fn last_word(block: &BlockReport) -> Option<&VerdictOnBlock> {
    block.verdicts().iter().rev().filter(|verdict| verdict.counts).find(|verdict| {
        match block.state() {
            BlockState::ChangesRequested => {
                verdict.standing.stands() && verdict.verdict == Judgement::Changes
            }
            BlockState::Stale => !verdict.standing.stands(),
            _ => false,
        }
    })
}

/// What has changed in `block` since a reviewer last saw it, as the hunks of a unified diff.
pub fn news(block: &BlockReport) -> Option<&str> {
    last_word(block)
        .map_or_else(|| block.seen().last()?.since.as_deref(), |verdict| verdict.since.as_deref())
}

/// Why a block is listed.
pub fn about_block(block: &BlockReport) -> String {
    let (last, change) = (last_word(block), words::block(block));
    let mut parts = Vec::from_iter((last.is_none() || block.is_reverted()).then_some(change));
    parts.extend(last.map(about_verdict).or_else(|| block.seen().last().map(about_seen)));
    parts.extend(wants(block));
    let is_only_shown = block.needs_owners().is_empty() && !block.owners().is_empty();
    parts.extend(is_only_shown.then(|| format!("owned by {}", block.owners().join(", "))));
    parts.join("; ")
}

/// Whose verdicts a block lacks, besides anyone's. Each starts with "needs".
pub fn wants(block: &BlockReport) -> impl Iterator<Item = String> {
    let roles =
        block.needs().iter().map(|need| format!("needs {} more of {}", need.missing, need.role));
    let writer = "needs a person with write permission, as it is part of the gate's own rules";
    let owners =
        block.needs_owners().iter().map(|need| format!("needs {}", need.owners.join(" or ")));
    let readers = Some(block.needs_readers()).filter(|missing| *missing > 0);
    let readers = readers.map(|missing| format!("needs {}", words::count(missing, "more reader")));
    let others = [readers, block.needs_second().then(|| needs_second(block))];
    (roles.chain(owners).chain(others.into_iter().flatten()))
        .chain(block.needs_writer().then(|| writer.to_owned()))
}

fn needs_second(block: &BlockReport) -> String {
    let has_read = |editor: &&Login| {
        let mut standing = block.verdicts().iter().filter(|it| it.counts && it.standing.stands());
        standing.any(|verdict| verdict.reviewer.is_same_person(editor))
    };
    let cause = match block.editors().find(has_read) {
        Some(editor) => format!("{editor} pushed an edit to it"),
        None => "it is not known who pushed an edit to it".to_owned(),
    };
    let who = if block.author_will_do() { ", who may be the author," } else { "," };
    format!("needs a second person{who} since {cause}")
}

fn about_seen(seen: &Seen) -> String {
    let saw = format!("{} looked at {}", seen.reviewer, seen.commit.short());
    match seen.since.as_deref().filter(|since| !since.is_empty()) {
        Some(since) => format!("since {saw}, {}", lines_in(since)),
        None if seen.edited => format!("changed since {saw}"),
        None => format!("unchanged since {saw}"),
    }
}

/// "+2 -1 lines".
fn lines_in(hunks: &str) -> String {
    let count = |sign| hunks.lines().filter(|line| line.starts_with(sign)).count();
    format!("+{} -{} lines", count('+'), count('-'))
}

/// Why a waiver that stands does not cover `block`, if it does not.
pub(crate) fn against_waiver(block: &BlockReport, waiver: &VerdictOnBlock) -> Option<String> {
    let wanted = Vec::from_iter(wants(block));
    match block.state() {
        _ if !waiver.counts => Some("does not count".to_owned()),
        BlockState::Reviewed => None,
        BlockState::ChangesRequested => Some("not enough: changes were requested since".to_owned()),
        _ if wanted.is_empty() => Some("not enough".to_owned()),
        _ => Some(format!("not enough: it {}", wanted.join(", and "))),
    }
}

/// Each waiver that stands: on a block, a page or an input.
fn waivers(report: &Report) -> Vec<Item<'_>> {
    let item = |on: String, by: &Login, objection: Option<String>, url, reason: Option<&str>| {
        let line = format!("{on}: waived by {by} ({})", objection.as_deref().unwrap_or("counts"));
        Item::at(url, line, reason.map(str::to_owned))
    };
    let on_blocks = report.blocks().iter().flat_map(|block| {
        let stands = |it: &&VerdictOnBlock| {
            it.verdict == Judgement::Waived && it.standing.stands() && !it.superseded
        };
        block.verdicts().iter().filter(stands).map(move |it| {
            item(
                block.label().to_string(),
                &it.reviewer,
                against_waiver(block, it),
                &it.url,
                it.reason.as_deref(),
            )
        })
    });
    let others = report.records().verdicts().iter().filter(|it| {
        it.judgement() == Judgement::Waived
            && it.target() != Target::Block
            && !report.stale().contains(it.id())
    });
    let others = others.map(|it| {
        let is_discounted = report.discounted().iter().any(|said| said.url == it.url());
        let objection = is_discounted.then(|| "does not count".to_owned());
        item(
            format!("{} {}", it.target(), it.label()),
            it.reviewer(),
            objection,
            it.url(),
            it.reason(),
        )
    });
    on_blocks.chain(others).collect()
}

fn about_verdict(verdict: &VerdictOnBlock) -> String {
    let said = match verdict.verdict {
        _ if verdict.id.is_none() => "approved".to_owned(),
        Judgement::Waived => "waived it".to_owned(),
        other => format!("said {other}"),
    };
    let commit = verdict.commit.as_ref().filter(|commit| commit.as_prefix().is_some());
    let at = commit.map(|commit| format!(" at {}", commit.short()));
    let since = match (verdict.standing, verdict.since.as_deref()) {
        (Standing::Deleted, _) => ", and deleted that comment".to_owned(),
        (_, Some("")) => "; its place or its base has changed since".to_owned(),
        (_, Some(since)) => {
            format!("; since then {}", lines_in(since))
        }
        (Standing::Earlier, None) => ", of another version".to_owned(),
        _ => String::new(),
    };
    format!("{} {said}{}{since}", verdict.reviewer, at.unwrap_or_default())
}

/// Each reason stands once, with the first thing that it holds for.
fn discounted(report: &Report) -> Items<'_> {
    let mut given = std::collections::HashSet::new();
    let items = report.discounted().iter().map(|said| {
        let reason = given.insert(&said.reason).then(|| said.reason.clone());
        Item::at(&said.url, format!("{}'s {}", said.by, said.what), reason)
    });
    Items::Others(items.collect())
}

fn of_comment(comment: &ReviewComment) -> Item<'_> {
    let place = match comment.anchored_from().first() {
        None if comment.is_orphaned() && comment.block_hash().is_none() => {
            " (no block has this label: check its spelling)".to_owned()
        }
        _ if comment.is_orphaned() => " (no such block now)".to_owned(),
        Some(first) => format!(" (was {first})"),
        None => String::new(),
    };
    let (id, status, kind, label) =
        (comment.id(), comment.status(), comment.kind(), comment.label());
    let said = format!("{}: {}", comment.reviewer(), comment.summary());
    Item::at(comment.url(), format!("{id}  {status} {kind} on {label}{place}"), Some(said))
}

fn of_thread(thread: &ThreadReport) -> Item<'_> {
    let remark = match thread.state {
        ThreadState::Unanswered => " (resolved by the author with no reply or edit)",
        ThreadState::Unknown => " (perhaps resolved)",
        _ if thread.outdated => " (outdated)",
        _ => "",
    };
    let said = format!("{}: {}", thread.author, thread.summary);
    Item::at(&thread.url, format!("{}{remark}", thread.label), Some(said))
}

fn of_request<'a>(request: &'a ChangeRequest, report: &Report) -> Item<'a> {
    let on = request
        .label
        .as_ref()
        .map(|label| format!(", on {label}, which the pull request leaves alone"));
    let is_news = |seen: &Seen| seen.edited && seen.reviewer.is_same_person(&request.reviewer);
    let edited = report.blocks().iter().filter(|block| block.seen().iter().any(is_news));
    let edited = Vec::from_iter(edited.map(|block| block.label().as_str()));
    let news = (on.is_none() && !edited.is_empty())
        .then(|| format!("Changed since: {}", edited.join(", ")));
    Item::at(&request.url, format!("by {}{}", request.reviewer, on.unwrap_or_default()), news)
}
