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
    let start = readme.split_once("```text\n").unwrap().1.split_once("…\n```").unwrap().0;
    let scratch = Scratch::empty();

    let [first, second] = [(); 2].map(|()| scratch.revpin(arguments).ok());
    let shown = &first.stdout;
    assert!(
        shown.starts_with(start) && first.stderr.is_empty() && second.stdout == *shown,
        "{first}"
    );
    let suggestions: Vec<&str> =
        shown.lines().filter_map(|line| line.strip_prefix("revpin ")).collect();
    let open = shown.split_once("account: revpin ").unwrap().1;
    let serving = scratch.revpin(open).words("--no-browser").serve();
    assert!(serving.first_line.starts_with("http://127.0.0.1:"));
    let (page, printing) = suggestions.split_last().unwrap();
    scratch.revpin(page).ok();
    assert!(scratch.read("revpin-example/review.html").contains("on-call.md#handing-over"));
    let (audit, printing) = printing.split_last().unwrap();
    let audited = scratch.revpin(audit).ok().stdout;
    assert!(include_str!("../../README.md").contains(audited.trim_end()), "{audited}");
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

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let pages =
        std::fs::read_dir(project_root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain([project_root().join("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let slug = |title: &str| {
                title
                    .trim()
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|it: char| !it.is_alphanumeric() && it != '-', "")
            };
            let has_heading = |text: String| {
                text.lines().any(|line| {
                    line.starts_with('#') && slug(line.trim_start_matches('#')) == heading
                })
            };
            assert!(
                target.exists()
                    && (heading.is_empty()
                        || has_heading(std::fs::read_to_string(&target).unwrap())),
                "{}: {link}",
                page.display()
            );
        }
    }
}
