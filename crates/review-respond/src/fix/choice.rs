//! Which threads are fixed, which of them together, and in what order.

use review_model::Thread;
use review_triage::{Disposition, Likeness, suggestion_in};

use super::Choosing;
use super::round::{Item, Round};
use crate::{Judged, RespondError, Triage};

/// What becomes one commit: a thread, with others that say the same, or a bundle.
pub(super) struct Work<'a> {
    pub(super) items: Vec<&'a Item>,
    /// What is to be removed, for a bundle.
    pub(super) feature: Option<String>,
    /// The id of another chosen thread that asks for something else on its lines.
    pub(super) rival: Option<String>,
}

/// The chosen work, the most severe first.
pub(super) fn choose<'a>(round: &'a Round, by: &Choosing) -> Result<Vec<Work<'a>>, RespondError> {
    let mut offered: Vec<&Item> = round.items.iter().filter(|item| item.fix.is_none()).collect();
    offered.sort_by_key(|item| item.judged.severity);
    let mut chosen = pick(grouped(&round.triage, offered), by)?;
    for own in 0..chosen.len() {
        let competes = |&other: &usize| other != own && chosen[own].competes_with(&chosen[other]);
        let rival = (0..chosen.len()).find(competes);
        chosen[own].rival = rival.map(|rival| chosen[rival].lead().judged.spot.id.clone());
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
            None => all.push(Work { items: vec![item], feature, rival: None }),
        }
    }
    all
}

impl Work<'_> {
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

    /// Code cannot tell whether two people's requests on one place agree, so it takes them not to.
    fn competes_with(&self, other: &Self) -> bool {
        let (own, other) = (self.lead(), other.lead());
        let is_one_voice = own.topic.first().author().is_same_person(other.topic.first().author());
        own.overlaps(other)
            && (!is_one_voice || (own.suggestion().is_some() && other.suggestion().is_some()))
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
