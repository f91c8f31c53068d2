//! Loading a busy pull request from a slow server, beside `gh api --paginate` on the same two listings.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::ensure;
use review_testkit::Run;

use super::pull::Pull;
use super::{built, median, print_row};
use crate::root;

const ITEMS: u32 = 1_000;
const FILES: u32 = 20;
const LATENCY: Duration = Duration::from_millis(50);
/// revpin also needs the pull request itself, its reviews and its stack.
const MORE_REQUESTS: u32 = 3;
const ROUNDS: usize = 7;

pub(super) fn run() -> anyhow::Result<()> {
    let pull = Pull::with_files(FILES)?;
    for number in 0..ITEMS {
        pull.github.comment("ana", &format!("Why drop rule {number}?"));
        pull.github.state().thread(
            Some("ben"),
            &format!("{}.md", number % FILES),
            Some(3),
            &format!("Point {number}"),
        );
    }
    pull.github.state().latency = Some(LATENCY);
    let query = |name| {
        fs::read_to_string(root().join(format!("crates/review-github/src/graphql/{name}.graphql")))
    };
    // `gh` follows the first cursor that it meets, so it is not told those of the replies.
    let query = format!(
        "query={}{}",
        (query("threads")? + &query("inline")?).replace("$after", "$endCursor"),
        query("comments")?.replace("pageInfo { hasNextPage endCursor }", "")
    );

    // `gh` speaks plain HTTP only to this name, so the fake stands in as its proxy.
    let address = pull.github.api_url();
    let gh = |arguments: &str| {
        pull.run("gh")
            .words(arguments)
            .env("GH_HOST", "github.localhost")
            .env("HTTP_PROXY", address.trim_end_matches("/api/v3"))
            .env("GH_NO_UPDATE_NOTIFIER", "1")
    };
    let measure = |runs: Vec<Run>| {
        let (before, start) = (pull.github.requests().len(), Instant::now());
        let printed: String = runs.into_iter().map(|run| run.ok().stdout).collect();
        let time = start.elapsed();
        let last = ITEMS - 1;
        ensure!(
            printed.contains(&format!("rule {last}?"))
                && printed.contains(&format!("Point {last}")),
            "not all was loaded"
        );
        Ok((time, pull.github.requests().len() - before))
    };
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(measure(vec![
            pull.run(built("revpin"))
                .words("threads 7 --repo acme/guide --all --budget 2000 --json"),
        ])?);
        let comments = gh(&format!(
            "api --paginate {address}/repos/acme/guide/issues/7/comments?per_page=100"
        ));
        theirs.push(measure(vec![
            comments,
            gh("api --paginate graphql -F owner=acme -F name=guide -F number=7 -f").arg(&query),
        ])?);
    }
    let name = format!(
        "`threads` on 1,000 comments and 1,000 threads at 50 ms: {} requests, beside `gh`'s {} and the time of three more",
        ours[0].1, theirs[0].1
    );
    let [ours, theirs] =
        [ours, theirs].map(|rounds| median(rounds.into_iter().map(|(time, _)| time).collect()));
    print_row(&name, ours, theirs + MORE_REQUESTS * LATENCY, 1.0, None);
    Ok(())
}
