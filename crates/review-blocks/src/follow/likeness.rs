//! Pairing edited parts by their words, their titles and their neighbours.

use rustc_hash::FxHashMap as HashMap;

use super::terms::{Rarity, Term, Terms, Vector};
use super::{Pairing, Side};
use crate::format::piece::Kind;
use crate::part::Part;

// A candidate's score is the likeness of the two texts, from 0 to 1, plus these.
/// For titles that are alike.
const TITLE: f32 = 0.25;
/// For each of the part before and the part after being paired too.
const NEIGHBOUR: f32 = 0.1;
/// For having the same name, which is enough by itself. Only a much closer text outbids it.
const NAMESAKE: f32 = 0.4;
/// For the same label among repeated names, which settles a tie.
const SAME_LABEL: f32 = 0.06;

/// An edit is slight if it leaves this share of the text, at its start and its end, as it was.
const KEPT: f32 = 0.85;

/// How far a candidate must lead its rivals.
const LEAD: f32 = 0.05;
/// Each round may give the next one more paired neighbours.
const ROUNDS: usize = 3;
/// A term that more free parts have is not used to look for candidates, which keeps the work linear.
const COMMONEST: usize = 16;
/// How many candidates the words may propose for one part.
const PROPOSALS: usize = 4;

/// What a pair that is not of namesakes must reach.
struct Bar {
    text: f32,
    score: f32,
}

const PROSE: Bar = Bar { text: 0.15, score: 0.45 };
/// Where the titles are not alike, the text must say more.
const RETITLED_PROSE: Bar = Bar { text: 0.25, score: 0.5 };
/// Unrelated code shares more than unrelated prose does.
const CODE: Bar = Bar { text: 0.4, score: 0.65 };
/// A few words of code are mostly keywords, so under an unlike name they must all be the same.
const SHORT_CODE: Bar = Bar { text: 0.999, score: 1.0 };
const FEW_TERMS: usize = 24;
/// Titles at least this alike support a pair.
const ALIKE: f32 = 0.5;

#[derive(Clone, Copy)]
struct Candidate {
    old: usize,
    new: usize,
    score: f32,
}

/// The words of a free part.
struct Words {
    text: Vector,
    title: Vector,
}

struct Vocabulary {
    old: HashMap<usize, Words>,
    new: HashMap<usize, Words>,
}

impl Pairing<'_> {
    pub(super) fn pair_by_likeness(&mut self) {
        let (old, new) = (free(&self.old, &self.new_of), free(&self.new, &self.old_of));
        match (&old[..], &new[..]) {
            ([], _) | (_, []) => return,
            ([old], [new]) if self.namesakes[*old] == Some(*new) => return self.join(*old, *new),
            _ => {}
        }
        if let Some(pairs) = self.slightly_edited(&old).filter(|pairs| pairs.len() == new.len()) {
            return pairs.into_iter().for_each(|(old, new)| self.join(old, new));
        }
        let vocabulary = Vocabulary::of(self, &old, &new);
        let proposed = vocabulary.propose(&old, &new);
        let by_label: HashMap<_, usize> =
            new.iter().map(|&new| (&self.new.parts[new].label, new)).collect();
        let same_label: Vec<_> = old
            .iter()
            .filter_map(|&old| Some((old, *by_label.get(&self.old.parts[old].label)?)))
            .collect();
        for _ in 0..ROUNDS {
            let placed =
                old.iter().flat_map(|&old| self.in_its_place(old).map(move |new| (old, new)));
            let mut pairs: Vec<_> =
                placed.chain(proposed.iter().chain(&same_label).copied()).collect();
            pairs.sort_unstable();
            pairs.dedup();
            let candidates: Vec<_> = pairs
                .into_iter()
                .filter_map(|(old, new)| self.weigh(old, new, &vocabulary))
                .collect();
            self.join_leaders(candidates);
        }
    }

    /// Each of `old` with its namesake, if all have one that is so close that no rival need be weighed.
    fn slightly_edited(&self, old: &[usize]) -> Option<Vec<(usize, usize)>> {
        let pair = |&old: &usize| {
            let new = self.namesakes[old].filter(|&new| self.are_free(old, new))?;
            let [before, after] =
                [self.old.parts[old], self.new.parts[new]].map(|it| it.text.as_bytes());
            let start = before.iter().zip(after).take_while(|(old, new)| old == new).count();
            let ends = before[start..].iter().rev().zip(after[start..].iter().rev());
            let kept = start + ends.take_while(|(old, new)| old == new).count();
            (kept as f32 >= KEPT * before.len().max(after.len()) as f32).then_some((old, new))
        };
        old.iter().map(pair).collect()
    }

    /// The parts that stand where `old` stood, by name or by its neighbours.
    fn in_its_place(&self, old: usize) -> impl Iterator<Item = usize> {
        let partner = |part: Option<usize>| self.new_of[part?];
        let next_to = [
            partner(self.old.before(old)).and_then(|before| self.new.after(before)),
            partner(self.old.after(old)).and_then(|after| self.new.before(after)),
        ];
        next_to.into_iter().flatten().chain(self.namesakes[old])
    }

    fn weigh(&self, old: usize, new: usize, vocabulary: &Vocabulary) -> Option<Candidate> {
        let (before, after) = (self.old.parts[old], self.new.parts[new]);
        let (old_words, new_words) = (vocabulary.old.get(&old)?, vocabulary.new.get(&new)?);
        let is_namesake = self.namesakes[old] == Some(new);
        if !self.are_free(old, new) || !(is_namesake || family(before) == family(after)) {
            return None;
        }
        let title = old_words.title.likeness(&new_words.title);
        let text = match (old_words.text.0.is_empty(), new_words.text.0.is_empty()) {
            (false, false) => old_words.text.likeness(&new_words.text),
            // A bare heading is known by what it heads, or by its title.
            (was_bare, is_bare)
                if (was_bare == is_bare || title > 0.0) && self.head_the_same(old, new) =>
            {
                PROSE.score
            }
            (true, true) if self.share_file(old, new) => title / 2.0,
            _ => 0.0,
        };
        let name = if is_namesake {
            NAMESAKE
        } else if before.label == after.label {
            SAME_LABEL
        } else {
            0.0
        };
        let score =
            text + TITLE * title + NEIGHBOUR * self.shared_neighbours(old, new) as f32 + name;
        let is_short = old_words.text.0.len().min(new_words.text.0.len()) < FEW_TERMS;
        let bar = match (before.kind.is_prose(), title >= ALIKE) {
            (true, true) => PROSE,
            (true, false) => RETITLED_PROSE,
            (false, false) if is_short => SHORT_CODE,
            (false, _) => CODE,
        };
        (is_namesake || (text >= bar.text && score >= bar.score)).then_some(Candidate {
            old,
            new,
            score,
        })
    }

    /// The end of a file counts only if it is the same file.
    fn shared_neighbours(&self, old: usize, new: usize) -> usize {
        let sides = [
            (self.old.before(old), self.new.before(new)),
            (self.old.after(old), self.new.after(new)),
        ];
        let is_shared = |&(ours, theirs): &(Option<usize>, Option<usize>)| {
            self.agree(ours, theirs) && (ours.is_some() || self.share_file(old, new))
        };
        sides.into_iter().filter(is_shared).count()
    }

    /// Whether the first part inside each is the same one.
    fn head_the_same(&self, old: usize, new: usize) -> bool {
        let first_child =
            |side: &Side<'_>, part| side.after(part).filter(|&child| side.parent(child) == part);
        first_child(&self.old, old).is_some_and(|child| {
            self.agree(Some(child), first_child(&self.new, new)) && self.new_of[child].is_some()
        })
    }

    /// Joins candidates, best first, except where another for either part comes too close.
    fn join_leaders(&mut self, mut candidates: Vec<Candidate>) {
        candidates.sort_by(|left, right| right.score.total_cmp(&left.score));
        let (mut of_old, mut of_new): (
            HashMap<usize, Vec<Candidate>>,
            HashMap<usize, Vec<Candidate>>,
        ) = Default::default();
        for candidate in &candidates {
            of_old.entry(candidate.old).or_default().push(*candidate);
            of_new.entry(candidate.new).or_default().push(*candidate);
        }
        for Candidate { old, new, score } in candidates {
            let close = |all: &'_ [Candidate]| {
                let close = all.iter().take_while(|other| other.score > score - LEAD);
                close.take(COMMONEST).any(|other| {
                    (other.old, other.new) != (old, new) && self.are_free(other.old, other.new)
                })
            };
            let is_namesake = self.namesakes[old] == Some(new);
            if self.are_free(old, new)
                && (is_namesake || !(close(&of_old[&old]) || close(&of_new[&new])))
            {
                self.join(old, new);
            }
        }
    }
}

/// The parts that are still to be paired. A split file's own part goes with its file.
fn free(side: &Side<'_>, partners: &[Option<usize>]) -> Vec<usize> {
    let stands_alone = |&part: &usize| {
        !side.parts[part].kind.is_file() || side.inner(side.file_of[part]).is_empty()
    };
    (0..side.parts.len()).filter(|&part| partners[part].is_none()).filter(stands_alone).collect()
}

/// Only parts of one family can become each other.
fn family(part: &Part) -> Kind {
    if part.kind == Kind::Method { Kind::Function } else { part.kind }
}

impl Vocabulary {
    /// Rarity is judged on every part that was read, paired or not.
    fn of(pairing: &Pairing<'_>, old: &[usize], new: &[usize]) -> Self {
        let (mut in_texts, mut in_titles) = (Rarity::default(), Rarity::default());
        let counted = [(&pairing.old, old), (&pairing.new, new)].map(|(side, free)| {
            for Terms { text, title } in side.parts.iter().map(|part| Terms::of(part)) {
                in_texts.add(text);
                in_titles.add(title);
            }
            Vec::from_iter(free.iter().map(|&part| (part, Terms::of(side.parts[part]))))
        });
        let weigh = |(part, Terms { text, title }): (usize, &Terms)| {
            (part, Words { text: in_texts.weigh(text), title: in_titles.weigh(title) })
        };
        let [old, new] = counted.map(|counted| counted.into_iter().map(weigh).collect());
        Self { old, new }
    }

    /// For each old part, the few new ones that share most of its rarer terms.
    fn propose(&self, old: &[usize], new: &[usize]) -> Vec<(usize, usize)> {
        let mut having: Vec<(Term, usize, f32)> = Vec::new();
        for &part in new {
            having
                .extend(self.new[&part].text.0.iter().map(|&(term, weight)| (term, part, weight)));
        }
        having.sort_unstable_by_key(|&(term, part, _)| (term, part));
        let rare = having
            .chunk_by(|left, right| left.0 == right.0)
            .filter(|parts| parts.len() <= COMMONEST);
        let having: HashMap<Term, &[(Term, usize, f32)]> =
            rare.map(|parts| (parts[0].0, parts)).collect();

        let mut proposed = Vec::new();
        for &part in old {
            let mut shared: HashMap<usize, f32> = HashMap::default();
            for (term, weight) in &self.old[&part].text.0 {
                for (_, other, other_weight) in having.get(term).copied().unwrap_or_default() {
                    *shared.entry(*other).or_default() += weight * other_weight;
                }
            }
            let mut shared: Vec<_> = shared.into_iter().collect();
            shared.sort_unstable_by(|left, right| {
                right.1.total_cmp(&left.1).then(left.0.cmp(&right.0))
            });
            proposed.extend(shared.into_iter().take(PROPOSALS).map(|(other, _)| (part, other)));
        }
        proposed
    }
}
