//! Finding, among many remarks, the few that may say what a finding does.

use std::collections::{BTreeSet, HashMap};

use super::likeness::{most_added, terms};
use crate::Finding;

/// Remarks by the words of their points. Each is known by its position, counted from 0.
#[derive(Debug, Default)]
pub struct Remarks {
    count: usize,
    /// A bit for each remark that has the word.
    by_term: HashMap<String, Vec<u64>>,
}

impl Remarks {
    /// Adds the next.
    pub fn add(&mut self, comment: &str) {
        let (word, bit) = (self.count / 64, 1 << (self.count % 64));
        for term in terms(Finding::point_in(comment)) {
            let bits = self.by_term.entry(term).or_default();
            bits.resize(word + 1, 0);
            bits[word] |= bit;
        }
        self.count += 1;
    }

    /// The positions of those that lack few enough of its words to be [the same](crate::Likeness::Same) as `finding`.
    pub fn near(&self, finding: &Finding) -> Vec<usize> {
        let wanted = BTreeSet::from_iter(terms(&finding.body));
        // Even a finding of one word must share it.
        let spare = most_added(wanted.len()).min(wanted.len().saturating_sub(1));
        let having = Vec::from_iter(
            wanted.iter().map(|term| self.by_term.get(term).map_or(&[][..], Vec::as_slice)),
        );
        // At `n`, those that lack more than `n`.
        let mut lacking = vec![0_u64; spare + 1];
        let mut near = Vec::new();
        for word in 0..self.count.div_ceil(64) {
            lacking.fill(0);
            for bits in &having {
                let mut carried = !bits.get(word).unwrap_or(&0);
                lacking
                    .iter_mut()
                    .for_each(|level| (*level, carried) = (*level | carried, *level & carried));
            }
            let mut left = !lacking[spare];
            while left != 0 {
                near.push(word * 64 + left.trailing_zeros() as usize);
                left &= left - 1;
            }
        }
        near.retain(|position| *position < self.count);
        near
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Likeness;

    proptest! {
        #![proptest_config(review_testkit::seeded(40))]

        #[test]
        fn none_that_is_the_same_is_missed(texts in proptest::collection::vec("((cart|total|zero|empty|price|round|cent|tax|not|the) ){0,14}", 70)) {
            let mut remarks = Remarks::default();
            texts.iter().for_each(|text| remarks.add(text));
            for body in &texts[..6] {
                let finding = Finding { body: body.clone(), ..Finding::default() };
                let near = remarks.near(&finding);
                for (position, text) in texts.iter().enumerate() {
                    prop_assert!(near.contains(&position) || Likeness::to_finding(text, &finding) != Likeness::Same);
                }
            }
        }
    }
}
