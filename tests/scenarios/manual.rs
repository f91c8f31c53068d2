//! The README shows what the program really prints, and the example's suggestions work.

use review_testkit::Scratch;

use crate::support::{Programs, project_root};

#[test]
fn the_readme_shows_the_output_of_its_first_command() {
    let readme = std::fs::read_to_string(project_root().join("README.md")).unwrap();
    let arguments = readme
        .lines()
        .find_map(|line| line.strip_prefix("cargo run --quiet --bin revpin -- "))
        .unwrap();
    let shown = readme.split_once("```text\n").unwrap().1.split_once("```").unwrap().0;
    let scratch = Scratch::empty();

    for _ in 0..2 {
        let ran = scratch.revpin(arguments).ok();
        assert_eq!((&*ran.stdout, &*ran.stderr), (shown, ""));
    }
    let suggestions: Vec<&str> =
        shown.lines().filter_map(|line| line.strip_prefix("revpin ")).collect();
    let (page, printing) = suggestions.split_last().unwrap();
    scratch.revpin(page).ok();
    assert!(scratch.read("revpin-example/review.html").contains("on-call.md#handing-over"));
    assert_eq!(printing.len(), 3);
    printing.iter().for_each(|arguments| {
        _ = scratch.revpin(arguments).ok().prints(&["on-call.md#handing-over"])
    });
}

#[test]
fn the_example_overwrites_nothing() {
    let scratch = Scratch::empty();
    scratch.write("mine/on-call.md", "mine");
    scratch.revpin("example mine").fails(2, &["mine is not empty"]);
    assert_eq!(scratch.read("mine/on-call.md"), "mine");
}

#[test]
fn the_folio_example_runs_from_plain_directories() {
    let manual = std::fs::read_to_string(project_root().join("docs/folios.md")).unwrap();
    let arguments = manual
        .lines()
        .filter_map(|line| line.strip_prefix("revpin "))
        .find(|line| line.contains("fixtures/"))
        .unwrap();
    Scratch::empty()
        .revpin(arguments)
        .within(project_root())
        .ok()
        .prints(&["Not covered: 2 blocks to read, 1 defect open.", "Stale"]);
}
