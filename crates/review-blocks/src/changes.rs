//! From paired parts to changes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use review_model::{Aspect, Change, Label, Place, Whole};

use crate::Comparison;
use crate::follow::{Pairing, Side};
use crate::format::SPLITTER;
use crate::part::Split;
use crate::places::Order;

/// The new paths of files, by their old ones.
pub(crate) type Renames = HashMap<String, String>;

/// Which of the head's blocks a comparison lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listed {
    All,
    Relabelled,
}

/// How the files `new` differ from the files `old`, in reading order.
pub(crate) fn between(
    old: &[Arc<Split>],
    new: &[Arc<Split>],
    renames: &Renames,
    listed: Listed,
) -> Comparison {
    let pairing = Pairing::of(old, new);
    let order = Order::of(&pairing);
    let mut comparison = Comparison::default();
    let mut changes = Vec::new();
    for part in 0..pairing.new.parts.len() {
        match change_to(&pairing, &order, part) {
            Some(change) => {
                let file = pairing.new.file_of[part];
                let is_inside = pairing.new.parts[part].was_own || part == pairing.new.own(file);
                let whole =
                    is_inside.then(|| whole_of(&pairing, pairing.old_file(file), Some(file)));
                changes.push(((&new[file].path, part, 0), change.with_part_of(whole.flatten())));
            }
            None => comparison.unchanged += usize::from(is_block(&pairing.new, part)),
        }
    }
    // A removed block is listed after the last one above it that stayed in its file.
    let mut above = None;
    for part in 0..pairing.old.parts.len() {
        let stayed = pairing.new_of[part].filter(|&new| pairing.share_file(part, new));
        above = if pairing.old.parts[part].kind.is_file() { stayed } else { stayed.or(above) };
        if is_removed(&pairing, part) {
            let path = above.map_or(&old[pairing.old.file_of[part]].path, |above| {
                &new[pairing.new.file_of[above]].path
            });
            let (label, place) = at(&pairing.old, part);
            let removal =
                Change::removed(label, place).with_part_of(whole_of_removal(&pairing, part));
            changes.push(((path, above.unwrap_or_default(), part + 1), removal));
        }
    }
    changes.sort_by_key(|(key, _)| *key);
    comparison.changes = changes.into_iter().map(|(_, change)| change).collect();
    comparison.unsettled = unsettled(&pairing, &order, renames);
    comparison.blocks = head_blocks(&pairing, listed);
    comparison
}

/// The change that the first splitter saw under the bare path of a file, if that label names several blocks now.
fn whole_of(pairing: &Pairing<'_>, old: Option<usize>, new: Option<usize>) -> Option<Whole> {
    let (old, new) = (old.map(|it| &*pairing.old.files[it]), new.map(|it| &*pairing.new.files[it]));
    let named = new.or(old).filter(|file| file.has_wider_label())?;
    // What it could not split in the head, it took whole in the base too.
    let as_whole =
        |old: &Split| new.is_some_and(|new| new.parts[0].was_own && new.path == old.path);
    let sides = [
        old.and_then(|old| old.first_pin(as_whole(old))),
        new.and_then(|new| new.first_pin(false)),
    ];
    Some(Whole::new(named.label(), sides))
}

fn whole_of_removal(pairing: &Pairing<'_>, old: usize) -> Option<Whole> {
    let (part, file) = (pairing.old.parts[old], pairing.old.file_of[old]);
    let new = pairing.new_of[pairing.old.own(file)].map(|own| pairing.new.file_of[own]);
    let is_all_inside = new.is_some_and(|new| pairing.new.files[new].parts[0].was_own);
    (part.was_own || part.kind.is_file() || is_all_inside)
        .then(|| whole_of(pairing, Some(file), new))?
}

/// A file's own part is a block if it has any text, or the file has nothing else or an unusual mode.
fn is_block(side: &Side<'_>, part: usize) -> bool {
    let file = &side.files[side.file_of[part]];
    !side.parts[part].is_void() || file.parts.len() == 1 || file.attributes().is_some()
}

fn is_removed(pairing: &Pairing<'_>, old: usize) -> bool {
    let has_gone = |new| !is_block(&pairing.new, new) && !pairing.old.parts[old].is_void();
    is_block(&pairing.old, old) && pairing.new_of[old].is_none_or(has_gone)
}

fn change_to(pairing: &Pairing<'_>, order: &Order, new: usize) -> Option<Change> {
    let Pairing { old: base, new: head, .. } = pairing;
    let has_come = |&old: &usize| !is_block(base, old) && !head.parts[new].is_void();
    let Some(old) = pairing.old_of[new].filter(|old| !has_come(old)) else {
        let (label, place) = at(head, new);
        return is_block(head, new).then(|| Change::added(label, place));
    };
    if is_removed(pairing, old) || !(is_block(base, old) || is_block(head, new)) {
        return None;
    }
    let (before, after) = (base.parts[old], head.parts[new]);
    let attributes = |side: &Side<'_>, part: usize| side.files[side.file_of[part]].attributes();
    let aspects = [
        (Aspect::Prose, before.content != after.content),
        (Aspect::Moved, order.moved[old]),
        (Aspect::Mode, after.kind.is_file() && attributes(base, old) != attributes(head, new)),
        (Aspect::Spacing, !order.moved[old] && is_respaced(pairing, old, new)),
    ];
    let aspects: Vec<Aspect> =
        aspects.into_iter().filter_map(|(aspect, holds)| holds.then_some(aspect)).collect();
    // A file's own part is not renamed by taking the bare path for a label, or by giving that up.
    let is_renamed = match after.kind.is_file() {
        true => before.label.path() != after.label.path(),
        false => before.label != after.label,
    };
    (is_renamed || !aspects.is_empty())
        .then(|| Change::changed(at(base, old), at(head, new), aspects))
}

/// Beside a new neighbour, a blank line or two are part of that neighbour's coming or going.
fn is_respaced(pairing: &Pairing<'_>, old: usize, new: usize) -> bool {
    let (before, after) = (pairing.old.parts[old], pairing.new.parts[new]);
    if before.gap == after.gap || before.content != after.content {
        return false;
    }
    let has_same_neighbour = match after.kind.is_prose() {
        true => pairing.agree(pairing.old.after(old), pairing.new.after(new)),
        false => pairing.agree(pairing.old.before(old), pairing.new.before(new)),
    };
    let is_usual =
        after.gap.trim_matches(['\r', '\n']).is_empty() && after.gap.lines().count() <= 2;
    (has_same_neighbour || !is_usual) && pairing.share_file(old, new)
}

fn at(side: &Side<'_>, number: usize) -> (Label, Place) {
    let (file, part) = (&side.files[side.file_of[number]], side.parts[number]);
    let mut place = Place::new(&file.path, part.kind.as_str());
    (place.section, place.lines, place.pin) =
        (Some(file.section(part)), Some(part.lines), Some(file.pin(part)));
    (place.former_pin, place.splitter) = (file.former_pin(part), Some(SPLITTER));
    (part.label.clone(), place)
}

/// Prose means the same wherever it stands. Anything else is read anew in a new place, unless
/// it got there by one of `renames`.
fn unsettled(pairing: &Pairing<'_>, order: &Order, renames: &Renames) -> HashSet<Label> {
    let Pairing { old: base, new: head, .. } = pairing;
    let [old_paths, new_paths] = [base, head]
        .map(|side| Vec::from_iter(side.files.iter().map(|it| it.parts[0].label.path())));
    let is_unsettled = |old: usize, new: usize| {
        let (from, to) = (base.file_of[old], head.file_of[new]);
        let has_new_path = old_paths[from] != new_paths[to]
            && renames.get(&base.files[from].path) != Some(&head.files[to].path);
        let (before, after) = (base.parts[old], head.parts[new]);
        let is_code = after.runs || !after.kind.is_prose();
        is_respaced(pairing, old, new)
            || (before.runs != after.runs && before.content == after.content)
            || (is_code && (has_new_path || order.displaced[old]))
    };
    let paired = pairing.new_of.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
    paired
        .filter(|&(old, new)| is_unsettled(old, new))
        .map(|(old, _)| base.parts[old].label.clone())
        .collect()
}

fn head_blocks(pairing: &Pairing<'_>, listed: Listed) -> review_model::Blocks {
    let head = &pairing.new;
    let block = |new: usize| {
        let part = head.parts[new];
        let earlier = pairing.old_of[new].map(|old| &pairing.old.parts[old].label);
        let earlier = earlier.filter(|old| **old != part.label).cloned();
        (earlier.is_some() || listed == Listed::All).then(|| {
            let block = head.files[head.file_of[new]].block(part);
            (part.label.clone(), block.with_renamed_from(Vec::from_iter(earlier)))
        })
    };
    let blocks = (0..head.parts.len()).filter(|&new| is_block(head, new)).filter_map(block);
    // These are kept for every commit that was read, so the map is made with no room to spare.
    Vec::from_iter(blocks).into_iter().collect()
}
