//! What a remark's code depends on, and what depends on it: definitions and callers.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use review_flow::Code;
use review_git::Mention;
use review_model::{Label, Thread};
use review_triage::{names_in, names_in_code};

use super::excerpt::{Files, around};
use crate::RespondError;
use crate::topic::Topic;

const MOST_NAMES: usize = 24;
/// A name in more files than this, or with more definitions, tells nothing about this code.
const MOST_FILES: usize = 20;
const MOST_DEFINITIONS: usize = 3;
/// Besides the lines that a thread is on, so many above them are searched for names.
const LINES_ABOVE: u32 = 3;
/// In bytes.
const ROOM_FOR_DEFINITIONS: usize = 3_000;
const ROOM_FOR_USES: usize = 1_200;

/// The names that bear on one remark.
pub(super) struct Names {
    /// Those that it mentions.
    mentioned: Vec<String>,
    /// Those on its lines.
    near: Vec<String>,
    /// That of the symbol that it is in.
    own: Option<String>,
    path: Option<String>,
}

type Mentions = BTreeMap<String, Vec<Mention>>;

impl Names {
    pub(super) fn of(topic: &Topic, code: &Code) -> Self {
        let mut known = HashSet::new();
        let mut new = |names: &mut dyn Iterator<Item = String>| {
            Vec::from_iter(names.filter(|name| known.insert(name.clone())).take(MOST_NAMES))
        };
        let mentioned = new(&mut topic.comments().flat_map(|it| names_in(it.body())));
        let thread = topic.thread();
        let own = thread.and_then(|thread| name_of(&block_of(thread, code)?.0).map(str::to_owned));
        // Words of prose name no code.
        let rows = thread.filter(|it| language_of(&it.path) != "md").map(|it| rows_of(it, code));
        let near =
            new(&mut rows.iter().flatten().flat_map(|row| names_in_code(row)).map(str::to_owned));
        Self { mentioned, near, own, path: thread.map(|thread| thread.path.clone()) }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &str> {
        self.mentioned.iter().chain(&self.near).chain(&self.own).map(String::as_str)
    }

    /// Each one's whole defining block, those that the remark mentions first.
    pub(super) fn definitions(
        &self,
        found: &Mentions,
        code: &Code,
        files: &mut Files<'_>,
    ) -> Result<String, RespondError> {
        let (mut text, mut room) = (String::new(), ROOM_FOR_DEFINITIONS);
        for (index, name) in self.mentioned.iter().chain(&self.near).enumerate() {
            for (path, lines) in self.defining(name, found, code) {
                // What the remark names is worth showing in part. The rest is shown whole or not at all.
                let length =
                    files.lines(path)?.iter().take(lines[1] as usize).skip(lines[0] as usize - 1);
                if index < self.mentioned.len()
                    || length.map(String::len).sum::<usize>() <= room / 2
                {
                    text += &files.show(path, around(lines, 0), &mut room)?;
                }
            }
        }
        Ok(text)
    }

    /// Where its own symbol is used, and then what it mentions.
    pub(super) fn uses(
        &self,
        found: &Mentions,
        files: &mut Files<'_>,
    ) -> Result<String, RespondError> {
        let (mut text, mut room) = (String::new(), ROOM_FOR_USES);
        let own = self.own.iter().map(|name| (name, 2));
        for (name, more) in own.chain(self.mentioned.iter().map(|name| (name, 0))) {
            let all = found.get(name).filter(|all| files_of(all).len() <= MOST_FILES);
            let mut uses = Vec::from_iter(all.into_iter().flatten().filter(|it| !it.defines));
            uses.sort_by_key(|it| (review_triage::is_test(&it.path), !it.text.contains('(')));
            for Mention { path, line, .. } in uses {
                text += &files.show(path, around([*line as u32; 2], more), &mut room)?;
            }
        }
        Ok(text)
    }

    /// The blocks called `name`, or else the lines that declare it. One in the remark's own file hides the others.
    fn defining<'a>(
        &self,
        name: &str,
        found: &'a Mentions,
        code: &Code,
    ) -> Vec<(&'a str, [u32; 2])> {
        let all = found.get(name).map_or(&[][..], Vec::as_slice);
        let mut paths = files_of(all);
        if paths.len() > MOST_FILES {
            return Vec::new();
        }
        let is_own = |path: &str| Some(path) == self.path.as_deref();
        let named = |path: &'a str| {
            let parts =
                code.parts_of(path).into_iter().filter(|(label, _)| name_of(label) == Some(name));
            parts.map(move |(_, lines)| (path, lines))
        };
        // Code uses only what its own language defines. A remark on a document may be about any.
        let own_language = self.path.as_deref().map(language_of).filter(|it| *it != "md");
        paths.retain(|path| {
            own_language.map_or(language_of(path) != "md", |own| own == language_of(path))
        });
        let all = all.iter().filter(|it| paths.contains(&*it.path));
        let mut places = Vec::from_iter(paths.iter().copied().flat_map(named));
        if places.is_empty() {
            // A name in lower case that is no block is a local variable.
            let is_assigned = |it: &Mention| {
                it.text.strip_prefix(name).is_some_and(|rest| rest.starts_with(" = "))
            };
            let is_declared = |it: &&Mention| match name.starts_with(char::is_uppercase) {
                true => it.defines || is_assigned(it),
                false => it.defines && !it.text.starts_with("const "),
            };
            let declaring = all.filter(is_declared);
            places.extend(declaring.map(|it| (&*it.path, [it.line as u32, it.line as u32 + 2])));
        }
        if places.iter().any(|(path, _)| is_own(path)) {
            places.retain(|(path, _)| is_own(path));
        }
        if places.len() > MOST_DEFINITIONS { Vec::new() } else { places }
    }
}

/// The lines that `thread` is on and a few above, the nearest first: in the head, and then as its author saw them.
fn rows_of(thread: &Thread, code: &Code) -> Vec<String> {
    let count = (thread.anchor.lines_before + 1 + LINES_ABOVE) as usize;
    let file = code.tree().read(&thread.path).ok().flatten().unwrap_or_default();
    let (text, last) = (String::from_utf8_lossy(&file), code.line_of(thread).unwrap_or(0));
    let now = Vec::from_iter(text.lines().take(last as usize));
    let then = thread.anchor.hunk.lines().rev().take(count);
    now.into_iter().rev().take(count).chain(then).map(str::to_owned).collect()
}

fn language_of(path: &str) -> &str {
    match path.rsplit('.').next().unwrap_or_default() {
        "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" => "c",
        "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "vue" | "svelte" => "js",
        "mdx" | "rst" | "adoc" | "txt" | "tex" | "qmd" => "md",
        other => other,
    }
}

fn files_of(mentions: &[Mention]) -> BTreeSet<&str> {
    mentions.iter().map(|mention| &*mention.path).collect()
}

/// The innermost section or symbol of the head that `thread` is in.
pub(super) fn block_of(thread: &Thread, code: &Code) -> Option<(Label, [u32; 2])> {
    let label = code.place(thread);
    code.parts_of(&thread.path).into_iter().find(|(own, _)| *own == label)
}

/// `total` for `cart.py#Cart.total` and for `Cart.java#Cart.total(int)`.
fn name_of(label: &Label) -> Option<&str> {
    let qualified = label.as_str().split_once('#')?.1.split(['(', '~']).next()?;
    let name = qualified.rsplit(['.', ':']).next()?;
    names_in_code(name).next().filter(|word| *word == name && !label.as_str().contains(".md#"))
}
