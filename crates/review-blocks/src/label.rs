//! Labels of the form `path#fragment`, which can be pasted into a tag as they are printed.

use std::collections::{HashMap, HashSet};

use review_model::Label;

/// The label of the file at `path`.
pub fn label_of(path: impl AsRef<[u8]>) -> Label {
    let path = if path.as_ref().is_empty() { b"." } else { path.as_ref() };
    Label::spell(path).parse().expect("it is not empty")
}

/// The path of the file that would hold the block `label`, unless that is a folio's.
pub fn path_of(label: &Label) -> Vec<u8> {
    percent_encoding::percent_decode_str(label.path()).collect()
}

/// Numbers repeated fragments as GitHub numbers repeated headings: `a`, `a-1`, `a-2`.
#[derive(Default)]
pub(crate) struct Fragments<'a> {
    /// Names that an author chose, which no made-up one may take.
    reserved: HashSet<&'a str>,
    taken: HashSet<String>,
    repeats: HashMap<&'a str, usize>,
}

impl<'a> Fragments<'a> {
    pub(crate) fn reserving(chosen: impl Iterator<Item = &'a str>) -> Self {
        Self { reserved: chosen.collect(), ..Self::default() }
    }

    pub(crate) fn claim(&mut self, name: &'a str, is_chosen: bool) -> String {
        let mut fragment = name.to_owned();
        while self.taken.contains(&fragment)
            || (self.reserved.contains(&*fragment) && !(is_chosen && fragment == name))
        {
            let repeats = self.repeats.entry(name).or_default();
            *repeats += 1;
            fragment = format!("{name}-{repeats}");
        }
        self.taken.insert(fragment.clone());
        fragment
    }
}
