//! The README shows what the program really prints.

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

    let ran = Scratch::empty().revpin(arguments).within(project_root()).ok();

    assert_eq!((&*ran.stdout, &*ran.stderr), (shown, ""));
}
