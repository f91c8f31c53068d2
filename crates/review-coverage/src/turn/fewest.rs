//! The fewest people who between them meet some demands.

use std::collections::{BTreeSet, HashMap, HashSet};

use review_model::Login;

/// Finding the very fewest can take exponential time. After so many looks at a choice, the best so far will do.
const MOST_LOOKS: usize = 100_000;

/// So many of these people, the most fitting first.
pub(super) type Choice<Person> = (usize, Vec<Person>);

/// Adds to `chosen` the fewest people with whom each of `choices` is met, as far as it can be. Logins are folded.
pub(super) fn complete(chosen: &mut BTreeSet<Login>, choices: &[Choice<Login>]) {
    let (mut numbers, mut seen) = (HashMap::new(), HashSet::new());
    let mut number = |person| {
        let next = numbers.len();
        *numbers.entry(person).or_insert(next)
    };
    let mut numbered: Vec<Choice<usize>> = Vec::new();
    for (missing, people) in choices.iter().filter(|choice| seen.insert(*choice)) {
        numbered.push((people.len().min(*missing), people.iter().map(&mut number).collect()));
    }
    // Those who cannot be done without come first, since they may meet the rest.
    numbered.sort_by_key(|(missing, people)| people.len() - missing);

    let mut search =
        Search { is_in: vec![false; numbers.len()], added: Vec::new(), best: None, looks: 0 };
    numbers.iter().for_each(|(person, &number)| search.is_in[number] = chosen.contains(*person));
    search.meet(&numbered);
    let best: HashSet<usize> = search.best.into_iter().flatten().collect();
    chosen
        .extend(numbers.into_iter().filter(|(_, it)| best.contains(it)).map(|(it, _)| it.clone()));
}

struct Search {
    is_in: Vec<bool>,
    added: Vec<usize>,
    best: Option<Vec<usize>>,
    looks: usize,
}

impl Search {
    fn meet(&mut self, choices: &[Choice<usize>]) {
        let is_unmet = |(missing, people): &Choice<usize>| {
            people.iter().filter(|&&person| self.is_in[person]).count() < *missing
        };
        let Some(first) = choices.iter().position(is_unmet) else {
            self.best = Some(self.added.clone());
            return;
        };
        self.looks += first + 1;
        for &person in &choices[first].1 {
            let is_in_vain =
                |best: &Vec<_>| self.added.len() + 1 >= best.len() || self.looks > MOST_LOOKS;
            if self.best.as_ref().is_some_and(is_in_vain) {
                return;
            }
            if !std::mem::replace(&mut self.is_in[person], true) {
                self.added.push(person);
                self.meet(&choices[first..]);
                self.added.pop();
                self.is_in[person] = false;
            }
        }
    }
}
