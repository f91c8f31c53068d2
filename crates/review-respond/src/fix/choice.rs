//! Which threads are fixed, which of them together, and in what order.

use review_model::Thread;
use review_triage::{Disposition, Likeness, suggestion_in};

use super::Choosing;
use super::round::{Item, Round};
use crate::{Judged, RespondError, Triage};

/// What becomes one commit: a thread with the others on its lines, or a bundle.
pub(super) struct Work<'a> {
    pub(super) items: Vec<&'a Item>,
    /// What is to be removed, for a bundle.
    pub(super) feature: Option<String>,
    /// Whether it takes an agent to tell if its remarks can all be met.
    pub(super) is_in_doubt: bool,
    /// The id of a chosen thread on its lines, where one of the two is a removal and the other is not.
    pub(super) rival: Option<String>,
}

/// The chosen work, the most severe first.
pub(super) fn choose<'a>(round: &'a Round, by: &Choosing) -> Result<Vec<Work<'a>>, RespondError> {
    let mut offered: Vec<&Item> = round.items.iter().filter(|item| item.fix.is_none()).collect();
    offered.sort_by_key(|item| item.judged.severity);
    let mut chosen: Vec<Work<'a>> = Vec::new();
    for work in pick(grouped(&round.triage, offered), by)? {
        let is_shared = |other: &&mut Work<'_>| {
            other.feature.is_none() && work.feature.is_none() && other.competes_with(&work)
        };
        match chosen.iter_mut().find(is_shared) {
            Some(other) => {
                other.items.extend(work.items);
                other.is_in_doubt = true;
            }
            None => chosen.push(work),
        }
    }
    for own in 0..chosen.len() {
        let competes = |other: &&Work<'_>| {
            other.feature.is_some() != chosen[own].feature.is_some()
                && chosen[own].competes_with(other)
        };
        chosen[own].rival = chosen.iter().find(competes).map(|it| it.lead().judged.spot.id.clone());
    }
    Ok(chosen)
}

/// Naming a bundle's threads, or ticking it, confirms a removal. Only a tick overrules the triage.
fn pick<'a>(offered: Vec<Work<'a>>, choosing: &Choosing) -> Result<Vec<Work<'a>>, RespondError> {
    let is_preselected = |work: &Work<'_>| {
        work.lead().judged.disposition == Disposition::Fix
            || (work.feature.is_some() && !choosing.only.is_empty())
    };
    let Some(person) = choosing.person.filter(|_| {
        !offered.is_empty() && (choosing.only.is_empty() || !offered.iter().all(is_preselected))
    }) else {
        return Ok(offered.into_iter().filter(is_preselected).collect());
    };
    let choices: Vec<_> = offered.iter().map(|work| (work.line(), is_preselected(work))).collect();
    let picked = (person.pick)("Fix which?", &choices).ok_or(RespondError::BrokenOff)?;
    Ok(offered.into_iter().zip(0..).filter(|(_, at)| picked.contains(at)).map(|it| it.0).collect())
}

fn grouped<'a>(triage: &Triage, items: Vec<&'a Item>) -> Vec<Work<'a>> {
    let mut all: Vec<Work<'a>> = Vec::new();
    for item in items {
        let bundle =
            triage.bundles.iter().find(|bundle| bundle.threads.contains(&item.judged.spot.id));
        let named = bundle.map(|bundle| bundle.feature.clone()).or(item.judged.feature.clone());
        let feature = (item.judged.disposition == Disposition::Remove)
            .then(|| named.unwrap_or(format!("the code at {}", item.judged.spot)));
        match all.iter_mut().find(|work| {
            work.feature == feature && (feature.is_some() || work.lead().says_the_same_as(item))
        }) {
            Some(work) => work.items.push(item),
            None => all.push(Work { items: vec![item], feature, is_in_doubt: false, rival: None }),
        }
    }
    all
}

impl Work<'_> {
    /// The numbers of the remarks that an edit does not settle, given those that the agent `named`.
    ///
    /// Two suggested texts for one line cannot both be met. Other numbers in like words are taken to be
    /// opposed too, unless the agent has said which are.
    pub(super) fn left_open(&self, named: Option<&[usize]>) -> Vec<usize> {
        let numbers = 1..=self.items.len();
        if named.is_some_and(|named| named.iter().any(|it| !numbers.contains(it))) {
            return numbers.collect();
        }
        let is_open = |(own, number): &(&&Item, usize)| {
            let is_opposed = |other: &&Item| {
                own.suggests_otherwise_than(other)
                    || (named.is_none() && own.counts_otherwise_than(other))
            };
            named.is_some_and(|it| it.contains(number))
                || (self.is_in_doubt && self.items.iter().any(is_opposed))
        };
        self.items.iter().zip(1..).filter(is_open).map(|(_, number)| number).collect()
    }

    /// Takes out the remarks with these `numbers`, which count from 1.
    pub(super) fn split_off(&mut self, numbers: &[usize]) -> Self {
        let numbered = std::mem::take(&mut self.items).into_iter().zip(1..);
        let (taken, kept): (Vec<_>, Vec<_>) = numbered.partition(|(_, it)| numbers.contains(it));
        self.items = kept.into_iter().map(|(item, _)| item).collect();
        let items = taken.into_iter().map(|(item, _)| item).collect();
        Self { items, feature: None, is_in_doubt: false, rival: None }
    }

    pub(super) fn lead(&self) -> &Item {
        self.items[0]
    }

    pub(super) fn is_for(&self, judged: &Judged) -> bool {
        self.items.iter().any(|item| item.judged.spot.id == judged.spot.id)
    }

    fn line(&self) -> String {
        let Judged { severity, spot, disposition, reviewer, summary, .. } = &self.lead().judged;
        match &self.feature {
            Some(feature) => format!("{severity} remove {feature} (threads: {})", self.items.len()),
            None => format!(
                "{severity} {spot} {disposition}, {reviewer}: {}",
                review_triage::cut(summary, 60, "…")
            ),
        }
    }

    /// Whether two people ask for something on one place, or one person suggests two texts for it.
    fn competes_with(&self, other: &Self) -> bool {
        let compete = |own: &Item, other: &Item| {
            let is_one_voice =
                own.topic.first().author().is_same_person(other.topic.first().author());
            own.overlaps(other)
                && (!is_one_voice || (own.suggestion().is_some() && other.suggestion().is_some()))
        };
        self.items.iter().any(|own| other.items.iter().any(|other| compete(own, other)))
    }
}

impl Item {
    pub(super) fn suggestion(&self) -> Option<String> {
        suggestion_in(self.topic.first().body())
    }

    fn lines(&self) -> Option<(&str, bool, [u32; 2])> {
        let Thread { path, anchor, .. } = self.topic.thread()?;
        let last = anchor.line?;
        Some((path, anchor.is_on_base, [last.saturating_sub(anchor.lines_before), last]))
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.lines().zip(other.lines()).is_some_and(|(own, other)| {
            (own.0, own.1) == (other.0, other.1) && own.2[0] <= other.2[1] && other.2[0] <= own.2[1]
        })
    }

    /// What its remark says, and apart from that the numbers in it.
    fn words_and_numbers(&self) -> [String; 2] {
        let words = self.topic.first().body().split_whitespace();
        let is_number =
            |word: &&str| word.trim_start_matches(['`', '(', '-']).starts_with(char::is_numeric);
        let (numbers, words): (Vec<_>, Vec<_>) = words.partition(is_number);
        [words.join(" "), numbers.concat().replace(|it: char| !it.is_numeric(), "")]
    }

    fn suggests_otherwise_than(&self, other: &Self) -> bool {
        self.overlaps(other)
            && self.suggestion().zip(other.suggestion()).is_some_and(|(own, others)| own != others)
    }

    fn counts_otherwise_than(&self, other: &Self) -> bool {
        let [[own_words, own_numbers], [words, numbers]] =
            [self, other].map(Self::words_and_numbers);
        own_numbers != numbers && Likeness::of(&own_words, &words) == Likeness::Same
    }

    fn says_the_same_as(&self, other: &Self) -> bool {
        let [own_text, other_text] = [self, other].map(|item| item.topic.first().body());
        let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
        let agree = match (self.suggestion(), other.suggestion()) {
            (None, None) => {
                Likeness::of(own_text, other_text) == Likeness::Same
                    && digits(own_text) == digits(other_text)
            }
            (own, others) => own == others && self.lines() == other.lines(),
        };
        agree && self.overlaps(other) && self.judged.disposition == other.judged.disposition
    }
}
