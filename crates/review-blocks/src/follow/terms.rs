//! Texts as weighted words, in which what is rare counts most.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap as HashMap;

use crate::part::Part;

/// A word, or two words in a row. Pairs are what sets an edited text apart from one on the same subject.
pub(super) type Term = u64;

/// The terms of one text, sorted, with weights whose squares add up to one.
#[derive(Default)]
pub(super) struct Vector(pub(super) Vec<(Term, f32)>);

impl Vector {
    /// From 0, for no term in common, to 1, for the same words.
    pub(super) fn likeness(&self, other: &Self) -> f32 {
        let (short, long) =
            if self.0.len() <= other.0.len() { (&self.0, &other.0) } else { (&other.0, &self.0) };
        let in_long = |term: &Term| {
            long.binary_search_by_key(term, |(term, _)| *term).map_or(0.0, |at| long[at].1)
        };
        short.iter().map(|(term, weight)| weight * in_long(term)).sum()
    }
}

/// Those of a part. It keeps them, since one version of a file is compared with many.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub(super) text: Counts,
    pub(super) title: Counts,
}

impl Terms {
    pub(super) fn of(part: &Part) -> &Self {
        part.terms.get_or_init(|| {
            let own_name = if part.kind.is_prose() { "" } else { &part.title };
            let text = Counts::of_text(&part.text[part.body..], own_name);
            Self { text, title: Counts::of_title(&part.title) }
        })
    }
}

/// The terms of one text, sorted, each weighted by how often it occurs there and how telling it looks.
#[derive(Clone, Debug)]
pub(super) struct Counts(Vec<(Term, f32)>);

impl Counts {
    /// `own_name` is left out, since a renamed symbol has another.
    fn of_text(text: &str, own_name: &str) -> Self {
        let words: Vec<_> = words(text).filter(|word| *word != own_name).map(term).collect();
        let pairs = words.windows(2).map(|pair| {
            (pair[0].0.rotate_left(17) ^ pair[1].0, f32::midpoint(pair[0].1, pair[1].1))
        });
        Self::of_terms(pairs.chain(words.iter().copied()).collect())
    }

    /// Names are cut at underscores and capitals too, and words to their stems, roughly.
    fn of_title(title: &str) -> Self {
        const STEM: usize = 5;
        let mut spaced = String::new();
        for character in title.chars() {
            if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push(' ');
            }
            spaced.push(if character == '_' { ' ' } else { character });
        }
        Self::of_terms(
            words(&spaced).map(|word| term(&word.chars().take(STEM).collect::<String>())).collect(),
        )
    }

    fn of_terms(mut terms: Vec<(Term, f32)>) -> Self {
        terms.sort_unstable_by_key(|(term, _)| *term);
        let runs = terms.chunk_by(|left, right| left.0 == right.0);
        Self(runs.map(|run| (run[0].0, run[0].1 * (1.0 + (run.len() as f32).ln()))).collect())
    }
}

/// In how many texts each term occurs.
#[derive(Default)]
pub(super) struct Rarity {
    texts_with: HashMap<Term, u32>,
    texts: u32,
}

impl Rarity {
    pub(super) fn add(&mut self, text: &Counts) {
        self.texts += 1;
        text.0.iter().for_each(|(term, _)| *self.texts_with.entry(*term).or_default() += 1);
    }

    pub(super) fn weigh(&self, counts: &Counts) -> Vector {
        let mut terms = counts.0.clone();
        for (term, weight) in &mut terms {
            // A term in just one text is no rarer than one that two versions share.
            let texts_with = self.texts_with.get(term).map_or(2, |&texts| texts.max(2));
            *weight *= (self.texts as f32 / texts_with as f32).ln_1p();
        }
        let length = terms.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        terms.iter_mut().for_each(|(_, weight)| *weight /= length);
        Vector(terms)
    }
}

/// Runs of letters and digits. In scripts that are written without spaces, each character is a word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character| !is_word_part(character));
        let first = rest.chars().next()?;
        let end = rest
            .find(|character| !is_word_part(character) || is_unspaced(character))
            .unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(end.max(first.len_utf8()));
        Some(word)
    })
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Thai, Lao, Burmese, Khmer, kana and Chinese characters.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}')
}

/// Short words are common in every language, which a few texts alone would not show.
fn term(word: &str) -> (Term, f32) {
    const TELLING_LENGTH: usize = 6;
    let mut hasher = DefaultHasher::new();
    word.chars().flat_map(char::to_lowercase).for_each(|character| character.hash(&mut hasher));
    (hasher.finish(), word.len().min(TELLING_LENGTH) as f32 / TELLING_LENGTH as f32)
}
