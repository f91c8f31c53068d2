//! Whether two remarks about one place say the same.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use crate::comments::text::prose_of;
use crate::{Finding, names_in, suggestion_in, words};

const COMMON: &str = "a an and are as at be been but by can could do does for from had has have here if in into is it its may might \
    of on or please should so that the then there these this to was we were when where which will with would you p0 p1 p2 p3 lane \
    why matters required nit";
const NEGATIONS: [&str; 7] = ["not", "no", "never", "cannot", "nothing", "none", "neither"];
/// Fewer shared terms than this can be inside any long remark.
const ENOUGH_SHARED: usize = 4;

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
    /// Compares two comments' texts. They are the same if either says all that the other does.
    pub fn of(left: &str, right: &str) -> Self {
        Self::after(left, right).max(Self::after(right, left))
    }

    /// Whether `comment` says what `finding` does. Only their points can make them the same, not their reasons or remedies.
    pub fn to_finding(comment: &str, finding: &Finding) -> Self {
        let whole = finding.text();
        let most = if suggest_otherwise(comment, &whole) { Self::Doubtful } else { Self::Same };
        let of_points = Self::after(Finding::point_in(comment), &finding.body).min(most);
        of_points.max(Self::after(comment, &whole).min(Self::Doubtful))
    }

    /// What `new` is to a reader of `said`. A longer remark can hold a short one, but not the other way round.
    fn after(said: &str, new: &str) -> Self {
        let pair = Pair { texts: [said, new], terms: [terms(said), terms(new)] };
        let [said_terms, new_terms] = pair.terms.each_ref().map(BTreeSet::from_iter);
        let shared = said_terms.intersection(&new_terms).count();
        let (omitted, added) = (said_terms.len() - shared, new_terms.len() - shared);
        let adds_little = added <= 1 || (omitted <= 1 && added <= most_added(new_terms.len()));
        let is_close = shared >= ENOUGH_SHARED
            || 100 * 2 * shared >= 70 * (said_terms.len() + new_terms.len());
        let is_same = shared > 0 && adds_little && is_close && !pair.differs_in_point(shared);
        match () {
            () if is_same || said.trim() == new.trim() => Self::Same,
            () if shared >= 2 && 4 * shared >= shared + omitted.min(added) => Self::Doubtful,
            () => Self::Different,
        }
    }
}

/// How many of a remark's `terms` another may lack at most, and still say the same.
pub(super) fn most_added(terms: usize) -> usize {
    (terms / 5).max(1)
}

/// What was said and what is new, each with its terms in order.
struct Pair<'a> {
    texts: [&'a str; 2],
    terms: [Vec<String>; 2],
}

impl Pair<'_> {
    /// Whether the little that tells them apart may be all that matters.
    fn differs_in_point(&self, shared: usize) -> bool {
        let [said, new] = self.texts;
        let [denied, denies] =
            self.terms.each_ref().map(|terms| terms.iter().any(|term| term == NEGATIONS[0]));
        // As in "Use this:", where the listing is the point.
        let rests_on_listing = shared < ENOUGH_SHARED
            && new.contains("```")
            && suggestion_in(new).is_none_or(|own| suggestion_in(said) != Some(own));
        denied != denies
            || rests_on_listing
            || suggest_otherwise(said, new)
            || self.differs_in_names()
            || self.swaps_words()
    }

    fn differs_in_names(&self) -> bool {
        let [left, right] = self.texts.map(|text| BTreeSet::from_iter(names_in(text)));
        !left.is_subset(&right) && !right.is_subset(&left)
    }

    /// As in "no null check on user" and "no null check on order": one frame, filled in two ways.
    fn swaps_words(&self) -> bool {
        let [left, right] = &self.terms;
        let is_shared = |term: &String| left.contains(term) && right.contains(term);
        let [left_frame, right_frame] =
            [left, right].map(|terms| terms.iter().filter(|term| is_shared(term)));
        let mut gaps = left.split(is_shared).zip(right.split(is_shared));
        left_frame.eq(right_frame) && gaps.any(|(own, other)| !own.is_empty() && !other.is_empty())
    }
}

fn suggest_otherwise(left: &str, right: &str) -> bool {
    suggestion_in(left).zip(suggestion_in(right)).is_some_and(|(left, right)| left != right)
}

/// Whether `new` has a telling word that `said` lacks.
pub(super) fn adds_words(said: &str, new: &str) -> bool {
    let known = terms(said);
    terms(new).iter().any(|term| !known.contains(term))
}

/// Its telling words, without their endings.
pub(super) fn terms(text: &str) -> Vec<String> {
    let stem = |word: &str| {
        let bare = ["ing", "ed", "es", "s", "e"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 3));
        bare.unwrap_or(word).to_owned()
    };
    let prose = prose_of(text).to_lowercase().replace('’', "'");
    let prose = prose.replace("can't", "not").replace("won't", "not").replace("n't", " not");
    static UNTELLING: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMON.split(' ').collect());
    words(&prose)
        .filter(|word| !UNTELLING.contains(word))
        .map(|word| stem(if NEGATIONS.contains(&word) { NEGATIONS[0] } else { word }))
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

    #[test]
    fn a_few_words_a_negation_or_a_suggestion_can_be_the_whole_difference() {
        let total =
            |fault| format!("The cart total is not {fault} before it is returned to the caller.");
        let fix = |words, code| format!("{words}\n```suggestion\n{code}\n```");
        let long = "An empty cart divides by zero.";
        for (left, right) in [
            (&*total("checked for negative values"), &*total("rounded to cents")),
            (&total("checked for negative values"), &total("rounded")),
            (
                "The user input is passed to the query without validation, which allows SQL injection.",
                "The user input is passed to the shell without validation, which allows command injection by a caller.",
            ),
            ("I checked: an empty cart never divides by zero here.", long),
            ("An empty cart doesn’t divide by zero.", long),
            (&fix("Use this:", "a"), &fix("Use this:", "b")),
            (&fix(long, "a"), &fix(long, "b")),
            ("Use this:\n```\na\n```", "Use this:\n```\nb\n```"),
        ] {
            assert_ne!(Likeness::of(left, right), Same, "{left} / {right}");
        }
        assert_eq!(Likeness::of(&fix("Use this:", "a"), &fix("**P1**: Use this:", "a")), Same);
        assert_eq!(Likeness::of("The total isn't rounded.", "Total is never rounded"), Same);
    }

    #[test]
    fn a_comment_covers_a_finding_that_is_inside_it_and_not_one_that_says_more() {
        let finding = |body: &str| crate::Finding { body: body.into(), ..Default::default() };
        let short = "nit: total does not validate the cart argument";
        for long in [
            "total does not validate the cart argument, so a negative price refunds the buyer.",
            "total does not validate the cart argument, which loses money.",
        ] {
            assert_eq!(Likeness::to_finding(short, &finding(long)), Doubtful);
            assert_eq!(Likeness::to_finding(long, &finding(short)), Same);
        }
    }
}
