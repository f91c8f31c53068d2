//! The review page: a very long review should be usable about as soon as a short one.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};
use fastrand::Rng;
use serde_json::json;

use super::{ROUNDS, built, commit_all, git, print_row, sentence, time, words};
use crate::root;

const FILES: usize = 40;
const BLOCKS: usize = 2_000;
const COMMENTS: usize = 5_000;

pub(super) fn run(directory: &Path) -> anyhow::Result<()> {
    write_long_review(directory)?;
    for arguments in [
        "example short",
        "-C short page --base main --comments conversation.json --out ../short.html",
        "-C long page --base HEAD~ --comments ../comments.json --out ../long.html",
    ] {
        time(&words(built("revpin"), arguments), directory)?;
    }
    crate::install_node_packages()?;
    let mut node = Command::new("node");
    node.arg(root().join("tests/browser/time-to-use.mjs")).arg(ROUNDS.to_string());
    let output = node.args(["long.html", "short.html"]).current_dir(directory).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout)?;
    let (long, short) = printed.trim().split_once(' ').context("two times were expected")?;
    let [long, short] =
        [long.parse::<f64>()?, short.parse()?].map(|time| Duration::from_secs_f64(time / 1e3));
    let name = "A page of 2,000 blocks and 5,000 comments, beside twice the example's and a second";
    print_row(name, long, 2 * short + Duration::from_secs(1), 1.0, None);
    Ok(())
}

fn write_long_review(directory: &Path) -> anyhow::Result<()> {
    let repository = directory.join("long");
    fs::create_dir(&repository)?;
    git(&repository, "init --quiet")?;
    for addition in ["", " Twice."] {
        let random = &mut Rng::with_seed(1);
        for file in 0..FILES {
            let section = |number| {
                let [first, second, third] = [(); 3].map(|()| sentence(random));
                format!("## Rule {number}\n\n{first} {second}{addition}\n\n- {third}\n\n")
            };
            let text: String = (file..BLOCKS).step_by(FILES).map(section).collect();
            fs::write(repository.join(format!("part{file}.md")), text)?;
        }
        commit_all(&repository)?;
    }
    let random = &mut Rng::with_seed(2);
    let comment = |id: usize| {
        let body = format!(
            "block: #rule-{}\nkind: defect\n\n{}",
            random.usize(..BLOCKS),
            sentence(random)
        );
        let url = format!("https://github.com/acme/rules/pull/1#issuecomment-{id}");
        json!({ "id": id, "body": body, "user": "ana", "createdAt": "2026-03-01T08:00:00Z", "url": url })
    };
    Ok(fs::write(
        directory.join("comments.json"),
        json!(Vec::from_iter((1..=COMMENTS).map(comment))).to_string(),
    )?)
}
