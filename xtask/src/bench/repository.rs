//! An ordinary repository: the cost of `changes` should follow the change, and grow no faster than it.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::{Job, Line, built, commit_all, git, sentence, words};

const FILES: usize = 50_000;
const PER_DIRECTORY: usize = 50;
const FEW_SECTIONS: usize = 1_000;

pub(super) fn prepare(directory: &Path) -> anyhow::Result<Vec<Job>> {
    let (random, repository) = (&mut Rng::with_seed(1), directory.join("repo"));
    for number in 0..FILES {
        let place =
            repository.join(format!("part{}/topic{}", number % 20, number / (20 * PER_DIRECTORY)));
        fs::create_dir_all(&place)?;
        fs::write(
            place.join(format!("page{number}.md")),
            format!("# Page {number}\n\n{}\n", sentence(random)),
        )?;
    }
    let code: String = (0..40)
        .map(|n| {
            format!(
                "/// {}\npub fn step{n}(level: u32) -> u32 {{\n    level + {n}\n}}\n\n",
                sentence(random)
            )
        })
        .collect();
    let [few, many] = [FEW_SECTIONS, 10 * FEW_SECTIONS].map(|sections| document(random, sections));
    let prose = document(random, 40).0;
    let edits = [
        ("part0/topic0/guide.md", prose.clone(), prose.replacen(".\n", ", twice.\n", 1)),
        ("part0/topic0/lib.rs", code.clone(), code.replacen("level + 7", "level - 7", 1)),
        ("few.md", few.0, few.1),
        ("many.md", many.0, many.1),
    ];

    edits.iter().try_for_each(|(path, before, _)| fs::write(repository.join(path), before))?;
    git(&repository, "init --quiet")?;
    commit_all(&repository)?;
    for (path, _, after) in &edits {
        fs::write(repository.join(path), after)?;
        commit_all(&repository)?;
    }
    git(&repository, "gc --quiet")?;

    let changes = |back: usize| -> Line {
        words(
            built("revpin"),
            &format!("-C repo changes --base HEAD~{} --head HEAD~{back}", back + 1),
        )
    };
    let diff =
        |back: usize| words("git", &format!("-C repo diff --stat HEAD~{} HEAD~{back}", back + 1));
    Ok(vec![
        Job {
            name: "One edited Markdown file among 50,000",
            ours: changes(3),
            baseline: diff(3),
            target: 3.0,
        },
        Job {
            name: "One edited Rust file among 50,000",
            ours: changes(2),
            baseline: diff(2),
            target: 3.0,
        },
        Job {
            name: "10,000 changed sections, beside 1,000",
            ours: changes(0),
            baseline: changes(1),
            target: 12.0,
        },
    ])
}

/// A document, and a version in which every section is edited and every fifth one retitled.
fn document(random: &mut Rng, sections: usize) -> (String, String) {
    let section = |number: usize| {
        let body =
            format!("{}\n{} See rule {}.", sentence(random), sentence(random), random.u32(..));
        let title = if number.is_multiple_of(5) { "Clause" } else { "Section" };
        (
            format!("## Section {number}\n\n{body}\n\n"),
            format!("## {title} {number}\n\n{body}\n{}\n\n", sentence(random)),
        )
    };
    (0..sections).map(section).unzip()
}
