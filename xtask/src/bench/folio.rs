//! A large folio, an edit to a fifth of its blocks, and a long conversation about it.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Job, built, commit_all, git, sentence, time, words};

const BLOCKS: usize = 20_000;
const COMMENTS: usize = 10_000;
const PER_SECTION: usize = 10;
const SECTIONS_PER_CHAPTER: usize = 10;

#[derive(Clone)]
struct Block {
    slug: String,
    builder: &'static str,
    label: String,
    renamed_from: Option<String>,
    title: String,
    prose: Option<String>,
}

type Sections = Vec<Vec<Block>>;

pub(super) fn prepare(directory: &Path) -> anyhow::Result<Vec<Job>> {
    generate(directory)?;
    let ingest = |more: &str| {
        words(
            built("folio-review-comments"),
            &format!("--repo acme/plant --pr 7 --commit 3f2a1c9 --comments comments.json {more}"),
        )
    };
    let from_folio = ingest("--folio repo/folio --blocks-out blocks.json --out ledger.json");
    time(&from_folio, directory)?;

    let hash_files = [
        words("sh", "-c"),
        vec!["find repo/folio -type f -print0 | xargs -0 cat | sha256sum".into()],
    ]
    .concat();
    // The interpreter itself, since a version manager's shim would add its own start-up to the baseline.
    let python = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()?
        .stdout;
    let load = "import json; [json.load(open(name)) for name in ('blocks.json', 'ledger.json')]";
    Ok(vec![
        Job {
            name: "Ingest from the folio",
            ours: from_folio,
            baseline: hash_files.clone(),
            target: 0.5,
        },
        Job {
            name: "Refresh from `blocks.json` and `--existing`",
            ours: ingest("--blocks blocks.json --existing ledger.json --out ledger.json"),
            baseline: [words(String::from_utf8(python)?, "-c"), vec![load.into()]].concat(),
            target: 0.5,
        },
        Job {
            name: "`changes --folio` between two commits",
            ours: words(
                built("revpin"),
                "-C repo changes --folio folio --base main --head edit --out ../changeset.json",
            ),
            baseline: hash_files,
            target: 0.4,
        },
    ])
}

fn generate(directory: &Path) -> anyhow::Result<()> {
    let random = &mut Rng::with_seed(1);
    let blocks: Vec<Block> = (0..BLOCKS).map(|number| new_block(random, number)).collect();
    let base: Sections = blocks.chunks(PER_SECTION).map(<[Block]>::to_vec).collect();
    let head = edit(random, &base);
    fs::write(
        directory.join("comments.json"),
        serde_json::to_string_pretty(&conversation(random, &base, &head))?,
    )?;

    let (repository, folio) = (directory.join("repo"), directory.join("repo/folio"));
    write(&folio, &base)?;
    git(&repository, "init --quiet --initial-branch main")?;
    commit_all(&repository)?;
    git(&repository, "switch --quiet --create edit")?;
    fs::remove_dir_all(&folio)?;
    write(&folio, &head)?;
    commit_all(&repository)
}

fn new_block(random: &mut Rng, number: usize) -> Block {
    let (builder, prefix) = match random.u8(..10) {
        0 => ("table", "tbl"),
        1 => ("remark", "rem"),
        2 => ("equation", "eq"),
        _ => ("prose", "prose"),
    };
    let (slug, title) = (format!("b{number:06}"), sentence(random).chars().take(40).collect());
    let prose = (builder != "equation")
        .then(|| (0..random.usize(3..=10)).map(|_| sentence(random) + "\n").collect());
    Block { label: format!("{prefix}:{slug}"), slug, builder, renamed_from: None, title, prose }
}

/// Of a hundred blocks, ten are reworded, three retitled, two renamed, two removed, two added and one moved.
fn edit(random: &mut Rng, base: &Sections) -> Sections {
    let mut head: Sections = vec![Vec::new(); base.len()];
    for (number, mut block) in base.iter().flatten().cloned().enumerate() {
        let mut section = number / PER_SECTION;
        match random.u8(..100) {
            0..10 => block.prose.iter_mut().for_each(|prose| prose.push_str(&sentence(random))),
            10..13 => block.title.push_str(", revised"),
            13..15 => {
                block.renamed_from = Some(std::mem::replace(
                    &mut block.label,
                    format!("{}:{}-v2", block.builder, block.slug),
                ))
            }
            15..17 => continue,
            17..19 => head[section].push(new_block(random, BLOCKS + number)),
            19 => section = random.usize(..base.len()),
            _ => {}
        }
        head[section].push(block);
    }
    head
}

fn write(folio: &Path, sections: &Sections) -> anyhow::Result<()> {
    for (number, chapter) in sections.chunks(SECTIONS_PER_CHAPTER).enumerate() {
        let directory = folio.join(format!("plant/ch{number:04}"));
        fs::create_dir_all(&directory)?;
        let mut listed = String::new();
        for (index, section) in chapter.iter().enumerate() {
            let slugs = json!(section.iter().map(|block| &block.slug).collect::<Vec<_>>());
            listed += &format!(
                "    section({{\n      label: \"sec:{number}-{index}\",\n      blocks: {slugs},\n    }}),\n"
            );
            section.iter().try_for_each(|block| write_block(&directory, block))?;
        }
        fs::write(
            directory.join("chapter.ts"),
            format!("export default chapter({{\n  sections: [\n{listed}  ],\n}});\n"),
        )?;
    }
    Ok(())
}

fn write_block(directory: &Path, block: &Block) -> std::io::Result<()> {
    let Block { slug, builder, label, title, .. } = block;
    let renamed = block
        .renamed_from
        .as_ref()
        .map(|old| format!("  renamedFrom: [\"{old}\"],\n"))
        .unwrap_or_default();
    let manifest = format!(
        "import {{ {builder} }} from \"../../schema/builders\";\n\nexport default {builder}({{\n  label: \"{label}\",\n\
         {renamed}  title: \"{title}\",\n  // Blocks to be read before this one.\n  uses: [],\n}});\n"
    );
    fs::write(directory.join(format!("{slug}.ts")), manifest)?;
    block.prose.iter().try_for_each(|prose| fs::write(directory.join(format!("{slug}.md")), prose))
}

/// Of a hundred comments, 50 are review comments, 25 verdicts, 12 decisions, 10 talk and 3 malformed.
fn conversation(random: &mut Rng, base: &Sections, head: &Sections) -> Vec<Value> {
    let [old, new] = [base, head]
        .map(|sections| sections.iter().flatten().map(|block| &*block.label).collect::<Vec<_>>());
    let mut undecided: Vec<(usize, &str)> = Vec::new();
    let comment = |number: usize| {
        let (id, text) = (5_000_000_000 + number, sentence(random));
        let body = match random.u8(..100) {
            50..75 => {
                let labels: Vec<_> =
                    (0..random.usize(1..=5)).map(|_| new[random.usize(..new.len())]).collect();
                format!("block: {}\nverdict: ok", labels.join(" "))
            }
            75..87 if !undecided.is_empty() => {
                let (target, word) = undecided.swap_remove(random.usize(..undecided.len()));
                undecided.extend((word == "addressed").then_some((target, "resolved")));
                format!("resolve: review-pr7-c{target}\ndecision: {word}\n\n{text}")
            }
            87..97 => text,
            97.. => format!("block: {}\nkind: complaint\n\n{text}", new[random.usize(..new.len())]),
            _ => {
                undecided.push((id, "addressed"));
                let kind = ["question", "defect", "suggestion", "editorial"][random.usize(..4)];
                format!(
                    "block: {}\nkind: {kind}\n\n{text}\n{}",
                    old[random.usize(..old.len())],
                    sentence(random)
                )
            }
        };
        json!({
            "id": id,
            "body": body,
            "user": format!("reviewer-{}", random.u8(..6)),
            "association": "MEMBER",
            "createdAt": format!("2026-01-{:02}T{:02}:{:02}:00Z", 1 + number / 1440, number / 60 % 24, number % 60),
            "url": format!("https://github.com/acme/plant/pull/7#issuecomment-{id}"),
        })
    };
    (0..COMMENTS).map(comment).collect()
}
