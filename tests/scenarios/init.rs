//! `init`, and the workflows that it writes.

use review_testkit::{FakeGitHub, Run, Scratch};
use serde_json::json;

use crate::support::{Folio, Programs, assert_fits, bin_directory, project_root};
use crate::world::World;

const WORKFLOWS: &str = ".github/workflows";

#[test]
fn it_overwrites_nothing_and_says_what_is_left_to_do() {
    let scratch = Scratch::repository();
    scratch.write("docs/a.md", "# A\n");
    let ran = scratch.revpin("-C docs init").ok();
    ran.prints(&[
        "wrote revpin.toml",
        "REVPIN_SOURCE",
        "Nothing runs until then",
        "Require status checks",
    ]);
    let workflow = scratch.read(".github/workflows/revpin.yml");
    assert!(
        !workflow.contains("://")
            && !workflow.contains("checkout@")
            && !workflow.contains("pull_request_target")
    );
    assert!(!scratch.path("todos").exists());

    scratch.write("revpin.toml", "# Mine.\n");
    let before = scratch.files("");
    let again = scratch.revpin("init --solo --rev v1").ok();
    again.prints(&["kept  revpin.toml"]).says(&["`verdicts = false`", "change no workflow"]);
    assert_eq!(scratch.files(""), before);

    let done = scratch.revpin("init --store tree --json").ok().json();
    assert_fits("init", &done);
    assert_eq!(
        done["written"],
        json!([
            "todos/todos.json",
            "todos/items/.gitkeep",
            "todos/feedback/.gitkeep",
            "todos/verdicts/.gitkeep"
        ])
    );
    Scratch::empty().revpin("init").fails(2, &["not in a git repository"]);
}

#[tokio::test]
async fn a_solo_maintainer_needs_no_verdict_and_the_usual_policy_is_the_default() {
    for (flags, is_covered) in [("--solo", true), ("", false)] {
        let world = World::new().await;
        world.on_branch("main", || _ = world.revpin(&format!("init {flags}")).ok());
        assert_eq!(world.status()["covered"], is_covered);
    }
}

#[test]
fn a_folio_is_named_and_gets_its_store() {
    let folio = Folio::new();
    folio.remove("todos");
    folio.write("src/main.ts", "export default run();\n");
    folio.write("src/main.md", "Not a folio.\n");
    folio.revpin("init").ok().prints(&["wrote .github/workflows/revpin-folio.yml"]);
    assert!(folio.read("revpin.toml").contains("\nfolios = [\"folio\"]\n"));
    folio.say(&["block: prose:dose\nverdict: ok"]);
    folio.ingest("--todos todos").ok();
    folio.coverage("--todos todos --commit").ok();
    assert!(folio.git("ls-files todos").contains("verdicts/verdict-pr7-c1"));
}

#[test]
fn the_source_is_pinned_to_a_commit() {
    let (source, scratch) = (Scratch::repository(), Scratch::repository());
    let release = source.commit("release");
    source.git(concat!("tag --annotate --message Release v", env!("CARGO_PKG_VERSION")));
    source.commit("later");
    let address = format!("file://{}", source.path("").display());
    for bad in
        ["git@example.org:a/b.git", "https://ana:secret@example.org/b", "https://example.org/'}}"]
    {
        let ran = scratch.revpin("init --source").arg(bad).exits(2);
        assert!(!ran.says(&["that cargo can install from"]).stderr.contains("secret"));
    }
    scratch.revpin("init --rev").arg("a b").fails(2, &["a commit id or a tag"]);
    assert_eq!(scratch.files("").len(), 0);
    scratch.revpin("init --source").arg(&address).ok();
    let workflow = scratch.read(".github/workflows/revpin.yml");
    assert!(
        workflow.contains(&format!("'{address}'")) && workflow.contains(&format!("'{release}'"))
    );
}

#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_every_workflow() {
    let folio = Folio::new();
    folio.revpin("init").ok();
    let reusable = folio.read(".github/workflows/revpin-folio.yml");
    let caller = reusable.lines().filter_map(|line| line.strip_prefix("#   "));
    folio.write(
        ".github/workflows/preview.yml",
        caller.map(|line| format!("{line}\n")).collect::<String>(),
    );
    folio.program("actionlint").words("-verbose").ok().says(&["Linting 5 files"]);
    let shipped = std::fs::read_dir(project_root().join(WORKFLOWS))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    shipped.fold(folio.program("actionlint"), Run::arg).ok();
    folio.revpin("init --forge gitea").ok();
    folio.program("actionlint").arg(".gitea/workflows/revpin.yml").ok();
}

/// Runs the script of the step `name` of the folio's workflow, as a runner would.
#[cfg(unix)]
fn step(folio: &Folio, github: &FakeGitHub, name: &str) -> Run {
    let workflow = folio.read(&format!("{WORKFLOWS}/revpin-folio.yml"));
    let script = workflow
        .split_once(&format!("name: {name}\n"))
        .unwrap()
        .1
        .split_once("run: |\n")
        .unwrap()
        .1;
    let script: Vec<&str> =
        script.lines().map_while(|line| line.strip_prefix("          ")).collect();
    let temporary = folio.path(&format!("../runner-{}", github.requests().len()));
    let _ = std::fs::remove_dir_all(&temporary);
    std::fs::create_dir(&temporary).unwrap();
    let path =
        format!("{}:{}", bin_directory().display(), std::env::var_os("PATH").unwrap().display());
    let variables = [
        ("PATH", path),
        ("RUNNER_TEMP", temporary.display().to_string()),
        ("GITHUB_WORKSPACE", folio.path("").display().to_string()),
        ("GITHUB_SERVER_URL", folio.path("..").display().to_string()),
        ("GITHUB_API_URL", github.api_url()),
        ("HEAD_SHA", folio.git("rev-parse HEAD")),
    ];
    let fixed = "GITHUB_REPOSITORY=acme/guide PR=7 BRANCH=gh-pages BASE=main FOLIO=folio TODOS=todos SITE=out/site BUILD=true";
    let run = folio.program("env").words(fixed).words("bash -e -c").arg(script.join("\n"));
    variables.into_iter().fold(run, |run, (name, value)| run.env(name, value))
}

#[cfg(unix)]
#[tokio::test]
async fn the_folios_two_jobs_lose_nothing_to_each_other_and_commit_only_news() {
    let (folio, github) = (Folio::new(), FakeGitHub::start().await);
    folio.revpin("init").ok();
    folio.git("init --quiet --bare --template= ../acme/guide.git");
    folio.git("update-ref refs/remotes/origin/main main");
    let published = |arguments: &str| folio.git(&format!("-C ../acme/guide.git {arguments}"));
    let ledger = || published("show gh-pages:STAGING/pr-7/review-comments.json");
    let refresh = || step(&folio, &github, "Refresh the comments").ok();
    refresh().prints(&["no preview yet"]);

    let defect = github.comment("ana", "block: prose:dose\nkind: defect");
    step(&folio, &github, "Build the site").ok();
    step(&folio, &github, "Publish the preview").ok();
    assert!(ledger().contains(&folio.git("rev-parse HEAD")));
    refresh().prints(&["Nothing is new"]);

    // The first push of the next stage job is refused, as if the other job had come first.
    github.comment("ana", &format!("resolve: review-pr7-c{defect}\ndecision: withdrawn"));
    refresh();
    github.state().comments.clear();
    folio.write("../acme/guide.git/hooks/pre-receive", "#!/bin/sh\nrm \"$0\"\nexit 1\n");
    folio.make_executable("../acme/guide.git/hooks/pre-receive");
    folio.write("out/site/index.html", "New.");
    step(&folio, &github, "Publish the preview").ok();
    assert!(ledger().contains("\"status\": \"withdrawn\""));
    assert_eq!(published("rev-list --count gh-pages"), "3");
}
