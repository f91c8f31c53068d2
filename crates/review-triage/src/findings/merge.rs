//! Making one finding of several that say the same.

use super::likeness::adds_words;
use crate::{Finding, Likeness};

/// Findings with no duplicate among them, the most severe first.
#[derive(Debug, Default)]
pub struct Merged {
    /// The findings.
    pub findings: Vec<Finding>,
    /// A question for each finding that one lane holds serious and another does not.
    pub disagreements: Vec<String>,
}

/// Merges the findings that make one point in one block. The most severe gives the severity and the body.
pub fn merge(mut findings: Vec<Finding>) -> Merged {
    findings.sort_by_key(|finding| (finding.severity, std::cmp::Reverse(finding.body.len())));
    let mut merged = Merged::default();
    for finding in findings {
        let Some(kept) = merged.findings.iter_mut().find(|kept| is_duplicate(kept, &finding))
        else {
            merged.findings.push(finding);
            continue;
        };
        merged.disagreements.extend(disagreement(kept, &finding));
        absorb(kept, finding);
    }
    merged
        .findings
        .sort_by_cached_key(|finding| (finding.severity, finding.path.clone(), finding.line));
    merged
}

impl Merged {
    /// The positions of the pairs that [may be one](Finding::may_repeat), the more severe first.
    pub fn doubts(&self) -> Vec<[usize; 2]> {
        let all = &self.findings;
        let pairs = (0..all.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        pairs.filter(|&[first, second]| all[second].may_repeat(&all[first])).collect()
    }

    /// Makes one finding of each of these `pairs`, which come in the order of [`Self::doubts`].
    #[must_use]
    pub fn joining(mut self, pairs: &[[usize; 2]]) -> Self {
        let mut keepers = Vec::from_iter(0..self.findings.len());
        for &[first, second] in pairs {
            if keepers[second] == second {
                keepers[second] = keepers[first];
                let other = std::mem::take(&mut self.findings[second]);
                let kept = &mut self.findings[keepers[first]];
                self.disagreements.extend(disagreement(kept, &other));
                absorb(kept, other);
            }
        }
        let mut is_kept = keepers.into_iter().enumerate().map(|(at, keeper)| at == keeper);
        self.findings.retain(|_| is_kept.next() == Some(true));
        self
    }
}

impl Finding {
    /// Whether only a reader can tell it from another lane's: they share a line, or a block and some words.
    pub fn may_repeat(&self, other: &Self) -> bool {
        let is_alike = || Likeness::of(&self.text(), &other.text()) != Likeness::Different;
        (&self.path, self.side) == (&other.path, other.side)
            && !self.lanes().eq(other.lanes())
            && (other.lines().is_some_and(|lines| self.is_on(lines))
                || (shares_place(self, other) && is_alike()))
    }
}

fn disagreement(kept: &Finding, other: &Finding) -> Option<String> {
    (kept.severity.is_serious() != other.severity.is_serious() && kept.lane != other.lane).then(
        || {
            format!(
                "How bad is the problem at {}? {} says {}, and {} says {}.",
                kept.place(),
                kept.lane,
                kept.severity,
                other.lane,
                other.severity
            )
        },
    )
}

fn shares_place(left: &Finding, right: &Finding) -> bool {
    left.line == right.line || (left.block.is_some() && left.block == right.block)
}

fn is_duplicate(kept: &Finding, other: &Finding) -> bool {
    (&kept.path, kept.side) == (&other.path, other.side)
        && shares_place(kept, other)
        && [(kept, other), (other, kept)]
            .iter()
            .any(|(said, new)| Likeness::to_finding(&said.text(), new) == Likeness::Same)
}

fn absorb(kept: &mut Finding, other: Finding) {
    for lane in other.lanes() {
        if !kept.lanes().any(|known| known == lane) {
            kept.also_by.push(lane.to_owned());
        }
    }
    // Words alone made them one, so no word may be lost by it.
    for wording in [other.body].into_iter().chain(other.also_said) {
        if adds_words(&kept.text(), &wording) {
            kept.also_said.push(wording);
        }
    }
    kept.line = kept.line.or(other.line);
    let [first, last] = kept.lines().unwrap_or_default();
    let lines = other.line.into_iter().chain(other.other_lines);
    kept.other_lines.extend(lines.filter(|line| !(first..=last).contains(line)));
    kept.other_lines.sort_unstable();
    kept.other_lines.dedup();
    kept.why = kept.why.take().or(other.why);
    kept.fix = kept.fix.take().or(other.fix);
    kept.prevention = kept.prevention.or(other.prevention);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Severity::{self, *};

    #[test]
    fn a_duplicate_never_softens_and_another_problem_stays() {
        let finding = |lane: &str, severity: Severity, line, block: &str, body: &str| Finding {
            path: "a.rs".into(),
            line: Some(line),
            severity,
            lane: lane.into(),
            body: body.into(),
            block: Some(block.into()),
            ..Finding::default()
        };
        let Merged { findings, disagreements } = merge(vec![
            finding("approach", P3, 4, "total", "This divides by zero when the cart is empty."),
            finding("security", P2, 3, "total", "Large prices overflow."),
            finding("correctness", P1, 3, "total", "An empty cart divides by zero."),
            finding("correctness", P2, 9, "mean", "An empty cart divides by zero."),
        ]);
        let seen = Vec::from_iter(findings.iter().map(|finding| (finding.severity, finding.line)));
        assert_eq!(seen, [(P1, Some(3)), (P2, Some(3)), (P2, Some(9))]);
        assert_eq!(
            (&*findings[0].also_by, &*findings[0].other_lines),
            (&["approach".to_owned()][..], &[4][..])
        );
        assert_eq!(
            disagreements,
            ["How bad is the problem at a.rs:3? correctness says P1, and approach says P3."]
        );
        assert!(findings[0].also_said.is_empty());

        let longer = "An empty cart divides by zero, and the order is then lost.";
        let merged = merge(vec![
            finding("correctness", P1, 3, "total", "An empty cart divides by zero."),
            finding("approach", P2, 3, "total", longer),
        ]);
        assert!(matches!(&merged.findings[..], [only] if only.text().contains(longer)));
    }
}
