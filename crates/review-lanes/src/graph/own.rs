//! Hints from git and our own blocks, which need no server.

use std::collections::{BTreeSet, HashSet};

use review_git::{Mention, path};
use review_model::Label;
use review_triage::{Side, is_test};

use super::{Gap, Hint, Section, Seeds};
use crate::target::Pinned;
use crate::{LanesError, TargetKind};

/// A name that more files define, as `new` is, does not tell whose users are found.
const MOST_DEFINITIONS: usize = 3;
const MOST_MENTIONS: usize = 12;

/// The functions, methods and types that the target adds, changes or removes, each with its file.
pub(super) fn symbols(pinned: &Pinned) -> Result<Vec<(String, String)>, LanesError> {
    let name_in = |label: &Label| {
        Some(
            label
                .fragment()
                .filter(|_| !label.is_own())?
                .split('(')
                .next()?
                .rsplit('.')
                .next()?
                .split('-')
                .next()?
                .to_owned(),
        )
    };
    let mut symbols = BTreeSet::new();
    if pinned.packet.kind == TargetKind::FileList {
        for file in pinned.files.iter().filter(|file| !is_document(&file.path)) {
            let labels =
                file.patch.rows().iter().map(|row| pinned.code.block_at(&file.path, row.new));
            symbols.extend(labels.filter_map(|label| Some((name_in(&label)?, file.path.clone()))));
        }
    } else {
        for change in pinned.code.changeset()?.changes() {
            let Some(place) = change
                .place()
                .filter(|place| matches!(&*place.kind, "function" | "method" | "type"))
            else {
                continue;
            };
            let names =
                [change.label()].into_iter().chain(change.renamed_from()).filter_map(name_in);
            symbols.extend(names.map(|name| (name, place.file.clone())));
        }
    }
    // Those of tests come last, since nothing calls them.
    let mut symbols = Vec::from_iter(symbols);
    symbols.sort_by_key(|(_, file)| is_test(file));
    Ok(symbols)
}

pub(super) fn hints(pinned: &Pinned, seeds: &Seeds) -> Result<Vec<Hint>, LanesError> {
    let mut hints = Vec::new();
    let mut names: HashSet<&str> = seeds.symbols.iter().map(|(name, _)| name.as_str()).collect();
    for file in seeds.files.iter().filter(|file| !is_document(file)) {
        let own = Vec::from_iter(
            seeds.symbols.iter().filter(|(_, of)| of == file).map(|(name, _)| name.as_str()),
        );
        if own.is_empty() {
            // In a language that has no grammar here, others mostly name a file by its stem.
            names.extend(
                path::split(file)
                    .1
                    .split('.')
                    .next()
                    .filter(|stem| stem.len() > 4 && *stem != "index"),
            );
        } else {
            hints.push(Hint::new(Section::BlastRadius, "changed_symbols", file, own.join(", ")));
        }
    }
    for (name, mentions) in pinned.code.tree().mentions(&names)? {
        if mentions.iter().filter(|mention| mention.defines).count() > MOST_DEFINITIONS {
            let gap = Hint::gap(
                Section::BlastRadius,
                "users",
                Gap::NoMaterialGraphEvidence,
                "many files define that name",
            );
            hints.push(Hint { seed: name, ..gap });
            continue;
        }
        let outside =
            mentions.iter().filter(|mention| !mention.defines && !is_in_diff(pinned, mention));
        let (tests, users): (Vec<_>, Vec<_>) = outside.partition(|mention| is_test(&mention.path));
        hints.extend(listing(Section::BlastRadius, "users", &name, &users));
        hints.extend(listing(Section::TestImpact, "tests", &name, &tests));
    }
    let files = seeds.files.iter().map(String::as_str).collect();
    for (file, others) in pinned.snapshot.repository().companions(pinned.span[0], &files)? {
        let lines = others.iter().map(|(other, count)| {
            format!("{other} changed with it in {count} commits, and not now\n")
        });
        hints.push(Hint::new(
            Section::BlastRadius,
            "changes_with",
            &file,
            String::from_iter(lines),
        ));
    }
    // Where not all fit a prompt, these matter least: the diff shows them too.
    hints.sort_by_key(|hint| hint.route == "changed_symbols");
    Ok(hints)
}

fn is_document(path: &str) -> bool {
    path.ends_with(".md") || path.ends_with(".mdx")
}

fn is_in_diff(pinned: &Pinned, mention: &Mention) -> bool {
    let file = pinned.files.iter().find(|file| file.path == mention.path);
    file.zip(mention.line.try_into().ok())
        .is_some_and(|(file, line)| file.patch.position(Side::Right, line).is_some())
}

fn listing(section: Section, route: &str, name: &str, mentions: &[&Mention]) -> Option<Hint> {
    let lines = mentions
        .iter()
        .take(MOST_MENTIONS)
        .map(|it| format!("{}:{}: {}\n", it.path, it.line, it.text));
    let gap = (mentions.len() > MOST_MENTIONS).then_some(Gap::Truncated);
    (!mentions.is_empty())
        .then(|| Hint { gap, ..Hint::new(section, route, name, String::from_iter(lines)) })
}
