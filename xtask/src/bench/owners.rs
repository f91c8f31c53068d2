//! What a large `CODEOWNERS` adds to `status` on a large change.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::{Job, built, commit_all, git, sentence, words};

const LINES: usize = 5_000;
const CHANGED_FILES: usize = 3_000;
const SERVICES: usize = 600;
const TEAMS: usize = 100;
const TEAM_SIZE: usize = 6;

/// Two bases that differ only in having owners, and the same change on each.
pub(super) fn prepare(directory: &Path) -> anyhow::Result<Vec<Job>> {
    let repository = directory.join("repo");
    fs::create_dir(&repository)?;
    fs::write(directory.join("comments.json"), "[]")?;
    git(&repository, "init --quiet --initial-branch plain")?;
    write_files(&repository, "Keep")?;
    git(&repository, "switch --quiet --create owned")?;
    fs::write(repository.join("CODEOWNERS"), codeowners()?)?;
    fs::write(repository.join("revpin.toml"), policy()?)?;
    commit_all(&repository)?;
    for base in ["plain", "owned"] {
        git(&repository, &format!("switch --quiet --create {base}-edit {base}"))?;
        write_files(&repository, "Drop")?;
    }
    git(&repository, "gc --quiet")?;

    let status = |base: &str| {
        let versions = format!("--base {base} --head {base}-edit --comments ../comments.json");
        words(built("revpin"), &format!("-C repo status {versions}"))
    };
    Ok(vec![Job {
        name: "5,000 lines of CODEOWNERS on 3,000 changed files, beside none",
        ours: status("owned"),
        baseline: status("plain"),
        target: 1.2,
    }])
}

/// Each has four sections, and `word` in one of them.
fn write_files(repository: &Path, word: &str) -> anyhow::Result<()> {
    let random = &mut Rng::with_seed(1);
    for number in 0..CHANGED_FILES {
        let place = repository.join(format!("services/service{}/docs", number % SERVICES));
        let section =
            |title| format!("## {title}\n\n{}\n{}\n\n", sentence(random), sentence(random));
        let text = ["Purpose", "Steps", "Checks", "Notes"].map(section).concat();
        fs::create_dir_all(&place)?;
        fs::write(place.join(format!("page{number}.md")), format!("{text}{word} it.\n"))?;
    }
    commit_all(repository)
}

/// Directories, single files, and patterns that may match at any depth. Each has a team and a person.
fn codeowners() -> anyhow::Result<String> {
    let (random, mut text) = (&mut Rng::with_seed(2), "* @acme/team0\n".to_owned());
    for line in 1..LINES {
        let (service, page) = (random.usize(..2 * SERVICES), random.usize(..2 * CHANGED_FILES));
        let pattern = match line % 6 {
            0 => format!("/services/service{service}/"),
            1 => format!("/services/service{}/docs/page{page}.md", page % SERVICES),
            2 => format!("services/service{service}/**/*.md"),
            3 => format!("**/service{service}/docs/*"),
            4 => format!("page{page}.*"),
            _ => format!("*.kind{line}"),
        };
        let (team, person) = (random.usize(..TEAMS), random.usize(..TEAMS * TEAM_SIZE));
        writeln!(text, "{pattern} @acme/team{team} @person{person}")?;
    }
    Ok(text)
}

fn policy() -> anyhow::Result<String> {
    let mut text = "[gate]\ncodeowners = true\n\n[teams]\n".to_owned();
    for team in 0..TEAMS {
        let members = (0..TEAM_SIZE).map(|member| format!("person{}", team * TEAM_SIZE + member));
        writeln!(text, "\"acme/team{team}\" = {:?}", Vec::from_iter(members))?;
    }
    Ok(text)
}
