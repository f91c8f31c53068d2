//! The dismissal gate: from an assessment to what is done about the thread.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Assessment, Severity};

/// No assessment is acted on with less confidence.
const LEAST_CONFIDENCE: f64 = 0.70;
/// After this many dismissals in a row, the bars are higher for the rest of the run.
const STREAK: usize = 3;

/// What is done about a thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Disposition {
    /// Change the code.
    Fix,
    /// Take the feature out, once a person confirms that.
    Remove,
    /// Say why the comment is wrong.
    Dismiss,
    /// Set it aside, if a person confirms that.
    DismissCandidate,
    /// Answer the question.
    Answer,
    /// Leave it for a later change.
    Defer,
    /// A person must look.
    #[default]
    NeedsHuman,
}

/// The gate for one run. Give it the threads in their order.
#[derive(Debug, Default)]
pub struct Gate {
    streak: usize,
    is_heightened: bool,
}

impl Gate {
    /// What to do about an `assessment` that `references` distinct, existing lines support.
    pub fn decide(
        &mut self,
        severity: Severity,
        assessment: Assessment,
        confidence: f64,
        references: usize,
    ) -> Disposition {
        let (least_confidence, least_references) = self.bar(severity);
        let clears_bar = confidence >= least_confidence && references >= least_references;
        let disposition = match assessment {
            _ if !Self::is_sure_enough(confidence) => Disposition::NeedsHuman,
            Assessment::Valid => Disposition::Fix,
            Assessment::Yagni => Disposition::Remove,
            Assessment::Uncertain => Disposition::NeedsHuman,
            _ if Self::is_gated(severity, assessment) && !clears_bar => Disposition::NeedsHuman,
            _ if severity.is_serious() => Disposition::DismissCandidate,
            Assessment::Question => Disposition::Answer,
            Assessment::OutOfScope => Disposition::Defer,
            Assessment::Invalid => Disposition::Dismiss,
        };
        self.streak = if disposition == Disposition::Dismiss { self.streak + 1 } else { 0 };
        self.is_heightened |= self.streak >= STREAK;
        disposition
    }

    /// Whether an answer with this `confidence` can be acted on at all.
    pub fn is_sure_enough(confidence: f64) -> bool {
        (LEAST_CONFIDENCE..=1.0).contains(&confidence)
    }

    /// Whether this assessment sets a remark aside, and so must clear the bar.
    pub fn is_gated(severity: Severity, assessment: Assessment) -> bool {
        match assessment {
            Assessment::Invalid => true,
            // Calling a serious remark a question, or out of scope, sets it aside just as well.
            Assessment::Question | Assessment::OutOfScope => severity.is_serious(),
            Assessment::Valid | Assessment::Yagni | Assessment::Uncertain => false,
        }
    }

    /// A `disposition` that comes from a file, as far as a file can give it.
    pub fn recheck(severity: Severity, disposition: Disposition) -> Disposition {
        match disposition {
            Disposition::Dismiss | Disposition::Answer | Disposition::Defer
                if severity.is_serious() =>
            {
                Disposition::DismissCandidate
            }
            other => other,
        }
    }

    /// The confidence and the number of references that setting a remark aside needs now.
    pub fn bar(&self, severity: Severity) -> (f64, usize) {
        let [usual, heightened] = match severity {
            Severity::P0 => [(0.95, 4), (1.00, 5)],
            Severity::P1 => [(0.90, 3), (0.95, 4)],
            Severity::P2 => [(0.80, 2), (0.85, 3)],
            Severity::P3 => [(0.70, 1), (0.75, 2)],
        };
        if self.is_heightened { heightened } else { usual }
    }

    /// The length of the run of dismissals that raised the bars, once there has been one.
    pub fn heightened_by(&self) -> Option<usize> {
        self.is_heightened.then_some(STREAK)
    }
}

/// Whether more than 60% of the `judged` threads were `dismissed`.
pub fn is_over_dismissal(dismissed: usize, judged: usize) -> bool {
    dismissed * 100 > judged * 60
}

#[cfg(test)]
mod tests {
    use super::Assessment::*;
    use super::Disposition::*;
    use super::Severity::*;
    use super::*;

    fn after(dismissals: usize) -> Gate {
        let mut gate = Gate::default();
        (0..dismissals).for_each(|_| assert_eq!(gate.decide(P3, Invalid, 1.0, 9), Dismiss));
        gate
    }

    #[test]
    fn every_bar_is_inclusive_and_nothing_below_it_passes() {
        for (dismissals, bars) in [
            (2, [(0.95, 4), (0.90, 3), (0.80, 2), (0.70, 1)]),
            (3, [(1.0, 5), (0.95, 4), (0.85, 3), (0.75, 2)]),
        ] {
            let passes =
                [(P0, DismissCandidate), (P1, DismissCandidate), (P2, Dismiss), (P3, Dismiss)];
            for ((severity, passed), (confidence, references)) in passes.into_iter().zip(bars) {
                let decide = |confidence, references| {
                    after(dismissals).decide(severity, Invalid, confidence, references)
                };
                assert_eq!(decide(confidence, references), passed);
                assert_eq!(
                    [decide(f64::next_down(confidence), 9), decide(1.0, references - 1)],
                    [NeedsHuman; 2]
                );
            }
        }
    }

    #[test]
    fn the_other_assessments_need_seventy_percent_and_cannot_set_a_serious_remark_aside() {
        for (assessment, disposition) in [
            (Valid, Fix),
            (Yagni, Remove),
            (Question, Answer),
            (OutOfScope, Defer),
            (Uncertain, NeedsHuman),
        ] {
            assert_eq!(after(0).decide(P2, assessment, 0.70, 0), disposition);
            for confidence in [f64::next_down(0.70), 1.01, f64::NAN] {
                assert_eq!(after(0).decide(P2, assessment, confidence, 9), NeedsHuman);
            }
        }
        for assessment in [Question, OutOfScope] {
            assert_eq!(
                [2, 3].map(|references| after(0).decide(P1, assessment, 0.9, references)),
                [NeedsHuman, DismissCandidate]
            );
        }
    }

    #[test]
    fn only_an_unbroken_streak_raises_the_bars_and_they_stay_up() {
        for (dismissals, then) in [(2, Dismiss), (3, NeedsHuman)] {
            let mut gate = after(dismissals);
            gate.decide(P2, Valid, 1.0, 0);
            assert_eq!([(); 2].map(|()| gate.decide(P2, Invalid, 0.8, 2)), [then; 2]);
        }
        assert_eq!(
            [is_over_dismissal(60, 100), is_over_dismissal(61, 100), is_over_dismissal(0, 0)],
            [false, true, false]
        );
    }
}
