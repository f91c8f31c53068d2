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
