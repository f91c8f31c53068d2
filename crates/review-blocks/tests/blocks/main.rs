//! Splitting and following, through the public API.

#![allow(clippy::unwrap_used, reason = "test support")]

mod following;
mod no_byte_escapes;

use review_blocks::{Builders, Comparison, Reader};
use review_git::Tree;
use review_testkit::Scratch;

type Files<'a> = &'a [(&'a str, &'a [u8])];

/// Compares two sets of files, of which `folio/` is a folio.
fn compare(old: Files<'_>, new: Files<'_>) -> Comparison {
    let scratch = Scratch::empty();
    let [old, new] = [("old", old), ("new", new)].map(|(side, files)| {
        files.iter().for_each(|(path, bytes)| scratch.write(&format!("{side}/{path}"), bytes));
        Tree::of_directory(scratch.path(side))
    });
    Reader::new(Builders::with(&[]), vec!["folio".to_owned()])
        .compare(&old, &new, &old.differences(&new).unwrap())
        .unwrap()
}

/// Stored verdicts rest on these. If this fails, see that old pins and labels keep their meaning,
/// raise `SPLITTER`, and only then change the hash.
#[test]
fn the_splitter_that_pins_name_gives_the_labels_and_pins_that_it_always_has() {
    let files = Vec::from_iter(
        no_byte_escapes::FILES.iter().copied().filter(|(path, _)| !path.contains('/')),
    );
    let describe = |change: &review_model::Change| {
        let place = change.head().unwrap();
        format!(
            "{:?} {} {:?}\n",
            place.splitter,
            change.label(),
            place.pin.as_ref().map(ToString::to_string)
        )
    };
    let all = String::from_iter(compare(&[], &files).changes.iter().map(describe));
    assert_eq!(&review_model::Hash::of(&all).as_str()[..16], "81b0dd86b66657ab", "{all}");
}

#[test]
fn a_section_of_any_markup_is_followed_to_a_new_title_and_another_file() {
    const TEXT: &str = "Stop the auger before anyone enters the silo, and lock its switch.\n\n";
    for (extension, heading) in [
        ("rst", "%\n=========\n\n"),
        ("adoc", "== %\n\n"),
        ("tex", "\\section{%}\n"),
        ("mdx", "# %\n\n"),
        ("Rmd", "# %\n\n"),
    ] {
        let section = |title: &str, text: &str| heading.replace('%', title) + text;
        let ([a, b], [one, two]) = (
            ["a", "b"].map(|it| format!("{it}.{extension}")),
            [section("One", "Dry it.\n\n"), section("Two", "Weigh it.\n\n")],
        );
        let old = one.clone() + &section("Safety", TEXT);
        for (first, second) in [
            (one.clone() + &section("Lockout", TEXT), two.clone()),
            (one.clone(), two.clone() + &section("Safety", TEXT)),
        ] {
            let changes = compare(
                &[(&a, old.as_bytes()), (&b, two.as_bytes())],
                &[(&a, first.as_bytes()), (&b, second.as_bytes())],
            )
            .changes;
            assert!(
                matches!(&changes[..], [only] if only.renamed_from().is_some_and(|it| it.as_str().ends_with("safety"))),
                "{changes:?}"
            );
        }
    }
}
