//! Whether two remarks about one place say the same.

use std::collections::BTreeSet;

use crate::comment::prose_of;
use crate::{names_in, words};

const COMMON: &str = "a an and are as at be been but by can could do does for from had has have here if in into is it its may might \
    of on or please should so that the then there these this to was we were when where which will with would you p0 p1 p2 p3 lane \
    why matters required";

/// How alike two remarks are, by their words alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// They are about different things.
    Different,
    /// Only a reader could tell.
    Doubtful,
    /// They make one point.
    Same,
}

impl Likeness {
    /// Compares two comments' texts.
    pub fn of(left: &str, right: &str) -> Self {
        let (left_order, right_order) = (terms(left), terms(right));
        let [left_terms, right_terms] = [&left_order, &right_order].map(BTreeSet::from_iter);
        // As in "no null check on user" and "no null check on order": the word that differs is the point.
        let swaps_words = left_order.len() == right_order.len()
            && left_terms != right_terms
            && left_order.iter().zip(&right_order).all(|(own, other)| {
                own == other || !(right_terms.contains(own) || left_terms.contains(other))
            });
        let shared = left_terms.intersection(&right_terms).count();
        let [fewer, more] = {
            let mut sizes = [left_terms.len(), right_terms.len()];
            sizes.sort();
            sizes
        };
        let (left_names, right_names) = (names_in(left), names_in(right));
        let names_another =
            |own: &[String], other: &[String]| own.iter().any(|name| !other.contains(name));
        let differ_in_names =
            names_another(&left_names, &right_names) && names_another(&right_names, &left_names);
        // A short remark can be wholly inside a long one, so both shares count.
        let is_same =
            100 * 2 * shared >= 70 * (fewer + more) || (shared >= 4 && 100 * shared >= 80 * fewer);
        match () {
            () if left.trim() == right.trim()
                || (shared > 0 && is_same && !differ_in_names && !swaps_words) =>
            {
                Self::Same
            }
            () if shared >= 2 && 100 * shared >= 25 * fewer => Self::Doubtful,
            () => Self::Different,
        }
    }
}

/// Its telling words, without their endings.
fn terms(text: &str) -> Vec<String> {
    let stem = |word: &str| {
        let bare = ["ing", "ed", "es", "s", "e"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 3));
        bare.unwrap_or(word).to_owned()
    };
    let prose = prose_of(text).to_lowercase();
    words(&prose)
        .filter(|word| !COMMON.split(' ').any(|common| common == *word))
        .map(stem)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::Likeness::{self, *};

    #[test]
    fn a_rewording_is_the_same_and_another_problem_is_not() {
        let finding = "**P1** An empty cart makes `total` divide by zero.";
        for (other, likeness) in [
            ("This divides by zero in `total` when the cart is empty.", Same),
            (
                "An empty cart makes total divide by zero, which crashes checkout for every new user. Return early instead.",
                Same,
            ),
            ("What happens with an empty cart?", Doubtful),
            ("An empty cart makes `average` divide by zero.", Doubtful),
            ("An empty list makes `total` divide by zero.", Doubtful),
            ("`total` overflows on large prices.", Different),
            ("", Different),
        ] {
            assert_eq!(
                [Likeness::of(finding, other), Likeness::of(other, finding)],
                [likeness; 2],
                "{other}"
            );
        }
    }
}
