//! Where names occur in a tree.

use std::collections::{BTreeMap, HashSet};

use crate::{GitError, Mode, Tree};

/// Larger files are generated, or are data.
const LARGEST: usize = 1 << 20;
const MOST_PER_FILE: usize = 3;
const LONGEST_LINE: usize = 200;

/// A line that has a name in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Its file.
    pub path: String,
    /// Its number, from 1.
    pub line: usize,
    /// Its text, trimmed and cut short.
    pub text: String,
    /// Whether a word such as `fn` or `class` comes just before the name.
    pub defines: bool,
}

impl Tree {
    /// For each of `names` that occurs as a whole word: its definitions, and a few other lines of each file.
    pub fn mentions(
        &self,
        names: &HashSet<&str>,
    ) -> Result<BTreeMap<String, Vec<Mention>>, GitError> {
        let files = if names.is_empty() { Vec::new() } else { self.entries()? };
        let files: Vec<_> = files
            .iter()
            .filter(|file| matches!(file.mode, Mode::Plain | Mode::Executable))
            .collect();
        let found = self.read_each(&files, |file, bytes| {
            let text =
                std::str::from_utf8(bytes.ok().filter(|bytes| bytes.len() <= LARGEST)?).ok()?;
            Some(in_file(&file.path, text, names))
        })?;
        let mut all: BTreeMap<String, Vec<Mention>> = BTreeMap::new();
        for (name, mentions) in found.into_iter().flatten().flatten() {
            all.entry(name).or_default().extend(mentions);
        }
        Ok(all)
    }
}

fn in_file(path: &str, text: &str, names: &HashSet<&str>) -> BTreeMap<String, Vec<Mention>> {
    const DEFINING: &str = "fn def func function class struct enum trait interface type const static define mod macro_rules";
    let mut found: BTreeMap<String, Vec<Mention>> = BTreeMap::new();
    for (row, line) in text.lines().zip(1..) {
        let mut before = "";
        for word in row
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .filter(|word| !word.is_empty())
        {
            if names.contains(word) {
                let (mentions, defines) = (
                    found.entry(word.to_owned()).or_default(),
                    DEFINING.split(' ').any(|it| it == before),
                );
                let has_room = mentions.len() < MOST_PER_FILE * (1 + usize::from(defines));
                if has_room && mentions.last().is_none_or(|last| last.line != line) {
                    mentions.push(Mention {
                        path: path.to_owned(),
                        line,
                        text: row.trim().chars().take(LONGEST_LINE).collect(),
                        defines,
                    });
                }
            }
            before = word;
        }
    }
    found
}
