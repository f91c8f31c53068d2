//! The fewest people who between them meet some demands.

use std::collections::{BTreeSet, HashSet};

use review_model::Login;

/// Finding the very fewest can take exponential time. After this many tries, the best so far will do.
const MOST_TRIES: usize = 5_000;

/// So many of these people, the most fitting first. Their logins are folded.
pub(super) type Choice = (usize, Vec<Login>);

/// Adds to `chosen` the fewest people with whom each of `choices` is met, as far as it can be.
pub(super) fn complete(chosen: &mut BTreeSet<Login>, choices: Vec<Choice>) {
    let mut seen = HashSet::new();
    let mut choices = Vec::from_iter(choices.iter().filter(|choice| seen.insert(*choice)));
    // Those who cannot be done without come first, since they may meet the rest.
    choices.sort_by_key(|(missing, people)| people.len().saturating_sub(*missing));
    let mut search = Search { trial: chosen.iter().collect(), best: None, tries: 0 };
    search.meet(&choices);
    *chosen = search.best.into_iter().flatten().cloned().collect();
}

struct Search<'a> {
    trial: HashSet<&'a Login>,
    best: Option<HashSet<&'a Login>>,
    tries: usize,
}

impl<'a> Search<'a> {
    fn meet(&mut self, choices: &[&'a Choice]) {
        let is_unmet = |(missing, people): &&Choice| {
            people.iter().filter(|it| self.trial.contains(it)).count() < people.len().min(*missing)
        };
        let Some(first) = choices.iter().position(is_unmet) else {
            self.best = Some(self.trial.clone());
            return;
        };
        for person in &choices[first].1 {
            let is_in_vain =
                |best: &HashSet<_>| self.trial.len() + 1 >= best.len() || self.tries > MOST_TRIES;
            if self.best.as_ref().is_some_and(is_in_vain) {
                return;
            }
            self.tries += 1;
            if self.trial.insert(person) {
                self.meet(&choices[first..]);
                self.trial.remove(person);
            }
        }
    }
}
