//! The rules for teams, each as the policy writes it and as the model applies it.

use proptest::prelude::*;

use super::model::is_prose;

pub(super) const ROBOT: &str = "robot[bot]";

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rules {
    /// ana and kim own the document, and a team of just ben owns the program.
    pub(super) owners: bool,
    /// kim, who has no write permission, counts in the document.
    pub(super) limited_role: bool,
    /// The program needs two readers.
    pub(super) two_readers: bool,
    pub(super) two_people: bool,
    /// The robot makes the first pushes, and the program is exempt for it.
    pub(super) exempt: bool,
    /// The author may override.
    pub(super) overriding: bool,
    pub(super) approve_resolves: bool,
}

pub(super) fn any_rules() -> impl Strategy<Value = Rules> {
    let often = || prop::bool::weighted(0.7);
    let rarely = || prop::bool::weighted(0.3);
    (any::<bool>(), often(), rarely(), often(), rarely(), often(), often()).prop_map(
        |(owners, limited_role, two_readers, two_people, exempt, overriding, approve_resolves)| {
            Rules {
                owners,
                limited_role,
                two_readers,
                two_people,
                exempt,
                overriding,
                approve_resolves,
            }
        },
    )
}

impl Rules {
    pub(super) const CODEOWNERS: &str = "file*.md @ana @kim\n*.py @acme/coders\n";

    pub(super) fn policy(self) -> String {
        let exempt = format!("[[exempt]]\nauthors = ['{ROBOT}']\npaths = ['*.py']");
        let lines = [
            (true, "[gate]"),
            (self.owners, "codeowners = true"),
            (self.two_people, "two_people = true"),
            (self.approve_resolves, "approve_resolves = true"),
            (self.overriding, "override = 'on-call'\n[roles]\non-call = ['author']"),
            (self.limited_role, "[roles.writers]\nmembers = ['kim']\npaths = ['*.md']"),
            (self.two_readers, "[[require]]\npaths = ['*.py']\ncount = 2"),
            (self.exempt, &exempt),
        ];
        lines.iter().filter(|(is_on, _)| *is_on).map(|(_, line)| format!("{line}\n")).collect()
    }

    /// Whether the verdicts of `people` cover `block`, to which `editors` have pushed. Each is there once.
    pub(super) fn are_met(self, block: usize, people: &[&str], editors: &[&str]) -> bool {
        let readers = Vec::from_iter(people.iter().filter(|person| **person != "author"));
        let owners: &[&str] = if is_prose(block) { &["ana", "kim"] } else { &["ben"] };
        let is_alone = matches!(people, [only] if editors.contains(only));
        readers.len() >= if self.two_readers && !is_prose(block) { 2 } else { 1 }
            && (!self.owners || readers.iter().any(|reader| owners.contains(reader)))
            && !(self.two_people && is_alone)
    }
}
