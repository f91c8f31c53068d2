//! Which block became which.

use review_model::ChangeKind;

use crate::compare;

const DOSE: &str = "Adults take five milligrams each morning with a full glass of water, and never on an empty stomach.";
const STORE: &str = "Keep the bottle upright in a cool cupboard, away from sunlight and out of the reach of children.";
const TRAVEL: &str =
    "When flying, carry the prescription letter and pack enough tablets for an unexpected delay.";
const WASTE: &str =
    "Return anything unused to a pharmacy, because flushing it pollutes the rivers downstream.";

fn document(sections: &[(&str, &str)]) -> String {
    sections.iter().map(|(title, body)| format!("## {title}\n\n{body}\n\n")).collect()
}

/// Expects the changes, as `+new`, `-old`, `old > new`, or `label` with its aspects.
#[track_caller]
fn check(old: &[(&str, String)], new: &[(&str, String)], expected: &[&str]) {
    let [old, new] = [old, new]
        .map(|files| files.iter().map(|(path, text)| (*path, text.as_bytes())).collect::<Vec<_>>());
    let describe = |change: &review_model::Change| match (change.kind(), change.renamed_from()) {
        (ChangeKind::Added, _) => format!("+{}", change.label()),
        (ChangeKind::Removed, _) => format!("-{}", change.label()),
        (_, Some(from)) => format!("{from} > {}", change.label()),
        _ => change
            .aspects()
            .iter()
            .fold(change.label().to_string(), |line, aspect| format!("{line} {aspect}")),
    };
    assert_eq!(compare(&old, &new).changes.iter().map(describe).collect::<Vec<_>>(), expected);
}

#[track_caller]
fn check_sections(old: &[(&str, &str)], new: &[(&str, &str)], expected: &[&str]) {
    check(&[("a.md", document(old))], &[("a.md", document(new))], expected);
}

#[test]
fn a_retitled_section_is_followed_through_an_edit() {
    let edited = DOSE.replace("five", "ten").replace("each morning", "twice daily");
    check_sections(
        &[("Dose", DOSE), ("Store", STORE)],
        &[("Store", STORE), ("How much", &edited)],
        &["a.md#dose > a.md#how-much"],
    );
    check_sections(
        &[("用量", "成人每天早晨用一整杯水服用五毫克，切勿空腹。")],
        &[("服法", "成人每天早晨用一整杯水服用十毫克，切勿空腹。")],
        &["a.md#用量 > a.md#服法"],
    );
}

#[test]
fn a_section_that_is_replaced_by_an_unrelated_one_is_not() {
    let (old, new) = (
        [("Dose", DOSE), ("Notes on travel", TRAVEL), ("Store", STORE)],
        [("Dose", DOSE), ("Notes on waste", WASTE), ("Store", STORE)],
    );
    check_sections(&old, &new, &["-a.md#notes-on-travel", "+a.md#notes-on-waste"]);
}

#[test]
fn a_rewritten_section_keeps_its_name_unless_its_text_went_elsewhere() {
    check_sections(&[("Notes", TRAVEL)], &[("Notes", WASTE)], &["a.md#notes prose"]);
    check_sections(
        &[("Notes", TRAVEL)],
        &[("Notes", WASTE), ("Travel", TRAVEL)],
        &["+a.md#notes", "a.md#notes > a.md#travel"],
    );
    check_sections(
        &[("Notes {#n}", TRAVEL)],
        &[("Waste {#n}", WASTE), ("Travel", TRAVEL)],
        &["a.md#n prose", "+a.md#travel"],
    );
    check_sections(
        &[("A", DOSE), ("B", STORE)],
        &[("B", DOSE), ("A", STORE)],
        &["a.md#a > a.md#b", "a.md#b > a.md#a"],
    );
}

#[test]
fn repeated_headings_are_followed_when_they_are_renumbered() {
    let edited = STORE.replace("cool", "dark");
    let (old, new) =
        ([("Tip", DOSE), ("Tip", STORE)], [("Tip", WASTE), ("Tip", DOSE), ("Tip", &edited)]);
    check_sections(&old, &new, &["+a.md#tip", "a.md#tip > a.md#tip-1", "a.md#tip-1 > a.md#tip-2"]);
    check_sections(
        &old,
        &[("Tip", STORE), ("Tip", WASTE)],
        &["-a.md#tip", "a.md#tip-1 > a.md#tip", "+a.md#tip-1"],
    );
}

#[test]
fn of_two_equal_candidates_neither_is_taken() {
    let new = [("One", DOSE), ("Store", STORE), ("Two", DOSE)];
    check(
        &[("a.md", document(&[("Dose", DOSE), ("Waste", WASTE)])), ("b.md", document(&new[1..2]))],
        &[("a.md", document(&[("Waste", WASTE)])), ("b.md", document(&new))],
        &["-a.md#dose", "+b.md#one", "+b.md#two"],
    );
}

#[test]
fn sections_move_within_and_between_files_and_with_a_renamed_file() {
    check_sections(
        &[("A", DOSE), ("B", STORE), ("C", WASTE)],
        &[("B", STORE), ("C", WASTE), ("A", DOSE)],
        &["a.md#a moved"],
    );
    let (whole, part) =
        (document(&[("Dose", DOSE), ("Store", STORE)]), document(&[("Dose", DOSE)]));
    check(
        &[("a.md", whole.clone())],
        &[("a.md", part.clone()), ("b.md", document(&[("Store", &STORE.replace("cool", "dark"))]))],
        &["a.md#store > b.md#store"],
    );
    check(
        &[("a.md", format!("Top.\n\n{whole}## Bare\n"))],
        &[("b.md", format!("Top!\n\n{whole}## Bare\n"))],
        &[
            "a.md > b.md",
            "a.md#dose > b.md#dose",
            "a.md#store > b.md#store",
            "a.md#bare > b.md#bare",
        ],
    );
    check(
        &[("a.txt", DOSE.into()), ("c.bin", "\0".into())],
        &[("b.txt", DOSE.replace("five", "ten")), ("d.bin", "\0".into())],
        &["a.txt > b.txt", "c.bin > d.bin"],
    );
}

#[test]
fn symbols_are_followed_through_renames_and_reordering_is_a_change() {
    let [total, check_it] = [
        "fn total(items: &[u32]) -> u32 {\n    items.iter().sum()\n}\n",
        "fn check(name: &str) -> bool {\n    !name.is_empty()\n}\n",
    ];
    let file = |parts: &[&str]| [("a.rs", parts.join("\n"))];
    check(
        &file(&[total, check_it]),
        &file(&[&total.replace("total", "add_up"), check_it]),
        &["a.rs#total > a.rs#add_up"],
    );
    check(&file(&[total, check_it]), &file(&[check_it, total]), &["a.rs#total moved"]);
    check(&file(&[total]), &file(&[check_it]), &["-a.rs#total", "+a.rs#check"]);
    check(
        &file(&["fn a() -> u32 { 1 }\n"]),
        &file(&["fn b() -> u32 { 2 }\n"]),
        &["-a.rs#a", "+a.rs#b"],
    );
    check(
        &file(&["use x;\n", total]),
        &file(&[total, "use x;\n"]),
        &["a.rs prose", "a.rs#total moved"],
    );
    let class = |name| {
        [("a.py", format!("class {name}:\n    size = 1\n\n    def give(self):\n        pass\n"))]
    };
    check(
        &class("Dose"),
        &class("Portion"),
        &["a.py#Dose > a.py#Portion", "a.py#Dose.give > a.py#Portion.give"],
    );
}

#[test]
fn code_that_passes_other_lines_has_moved_even_if_they_were_edited() {
    let function = "int check(void) { return 1; }\n";
    let file = |header: &str, inside: &str, below: &str| {
        [("a.c", format!("#include <{header}>\n#ifdef DEBUG\n{inside}#endif\n{below}"))]
    };
    check(&file("a.h", "", function), &file("a.h", function, ""), &["a.c#check moved"]);
    check(
        &file("a.h", "", function),
        &file("b.h", function, ""),
        &["a.c prose", "a.c#check moved"],
    );
    check(&file("a.h", "", function), &file("b.h", "", function), &["a.c prose"]);
}

#[test]
fn a_file_whose_path_is_reused_is_told_from_one_that_was_copied() {
    let old = [("a.txt", DOSE.to_owned())];
    check(&old, &[("a.txt", STORE.into()), ("b.txt", DOSE.into())], &["+a.txt", "a.txt > b.txt"]);
    check(
        &old,
        &[("a.txt", DOSE.replace("five", "ten")), ("b.txt", DOSE.into())],
        &["a.txt prose", "+b.txt"],
    );
}

#[test]
fn unusual_blank_lines_are_a_change_even_beside_a_new_neighbour() {
    let file = |gap: &str| [("a.py", format!("def a(): pass\n{gap}def b(): pass\n"))];
    let alone = [("a.py", "def b(): pass\n".to_owned())];
    check(&alone, &file("\n\n"), &["+a.py#a"]);
    check(&alone, &file("\n \t\n"), &["+a.py#a", "a.py#b spacing"]);
}

/// At these sizes a quadratic or recursive method would not finish.
#[test]
fn thousands_of_near_equal_sections_and_deep_nesting_are_no_trouble() {
    let sections = |word: &str, from| {
        (from..4000)
            .map(|number| format!("## Entry\n\nThe {word} value is {number}.\n\n"))
            .collect::<String>()
    };
    let changes = compare(
        &[("a.md", sections("old", 0).as_bytes())],
        &[("a.md", sections("new", 1).as_bytes())],
    )
    .changes;
    assert_eq!(changes.iter().filter(|change| change.renamed_from().is_some()).count(), 3999);

    let commented = |body: &str| format!("{}fn a() {{ {body} }}\n", "// Note.\n".repeat(20_000));
    assert_eq!(
        compare(&[("a.rs", commented("1").as_bytes())], &[("a.rs", commented("2").as_bytes())])
            .changes
            .len(),
        1
    );

    let deep =
        |open: &str, close: &str| format!("{}x{}", open.repeat(20_000), close.repeat(20_000));
    for (path, text) in [
        ("a.md", deep(">", "")),
        ("a.js", deep("(", ")")),
        ("a.rs", deep("mod a {", "}").replace('x', "")),
    ] {
        assert_eq!(compare(&[(path, b"")], &[(path, text.as_bytes())]).changes.len(), 1, "{path}");
    }
}
