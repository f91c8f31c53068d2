//! The names of verdict files. Readers go by the id inside, so a name only has to be its own.

use std::collections::HashSet;

use review_model::{Hash, VerdictId};

/// What common file systems allow.
const LONGEST: usize = 255;
const DIGEST_DIGITS: usize = 16;

/// The names in use in one directory, in lower case, since some file systems ignore case.
pub(crate) struct FileNames(HashSet<String>);

impl FileNames {
    pub(crate) fn new<'a>(taken: impl Iterator<Item = &'a str>) -> Self {
        Self(taken.map(str::to_lowercase).collect())
    }

    /// The format's name for the verdict, or where that is taken or too long, one with a digest.
    pub(crate) fn claim(&mut self, id: &VerdictId) -> String {
        let safe = |unit: u16| {
            u8::try_from(unit)
                .ok()
                .filter(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte))
        };
        let stem: String =
            id.as_str().encode_utf16().map(|unit| safe(unit).map_or('_', char::from)).collect();
        let plain = format!("{stem}.json");
        if plain.len() <= LONGEST && self.0.insert(plain.to_lowercase()) {
            return plain;
        }
        let digest = Hash::of(id.as_str());
        let ending = format!("-{}.json", &digest.as_str()[..DIGEST_DIGITS]);
        format!("{}{ending}", &stem[..stem.len().min(LONGEST - ending.len())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_ids_never_share_a_name() {
        let long = "x".repeat(300);
        let labels = [
            "a:b",
            "a_b",
            "A:B",
            "水",
            "火",
            "../../etc",
            &format!("{long}1"),
            &format!("{long}2"),
        ];
        let mut names = FileNames::new(std::iter::empty());
        let given =
            labels.map(|label| names.claim(&format!("verdict-pr7-c5-{label}").parse().unwrap()));

        assert_eq!(given[0], "verdict-pr7-c5-a_b.json");
        assert_eq!(
            given.iter().map(|name| name.to_lowercase()).collect::<HashSet<_>>().len(),
            labels.len()
        );
        assert!(given.iter().all(|name| name.len() <= LONGEST && !name.contains('/')));
    }
}
