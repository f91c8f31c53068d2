//! Whose reviews count, and what holds the gate: `revpin.toml`.

mod file;
mod rules;

use std::collections::BTreeMap;

pub use file::PolicyError;
use globset::GlobSet;
use review_model::{Login, Role};
use rules::Rules;
use serde::Deserialize;

/// The rules that a review is judged by. Parse it from the text of a `revpin.toml`.
///
/// ```
/// use review_coverage::Policy;
///
/// let policy: Policy = r#"ignore = ["**/*.lock"]"#.parse()?;
/// assert!(policy.ignores("tools/Cargo.lock"));
///
/// let error = "[gate]\nself_reveiw = true".parse::<Policy>().unwrap_err();
/// assert_eq!(error.line(), 2);
/// assert!(error.message().contains("`self_review`"));
/// # Ok::<(), review_coverage::PolicyError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub(crate) rules: Rules,
    ignore: GlobSet,
    folios: Vec<String>,
    pub(crate) gate: Gate,
    pub(crate) roles: BTreeMap<Role, Vec<Login>>,
    pub(crate) requirements: Vec<Requirement>,
    test_commands: Vec<Vec<String>>,
    also_guarded: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct Gate {
    pub(crate) verdicts: bool,
    pub(crate) approvals: bool,
    pub(crate) self_review: bool,
    pub(crate) comments: HoldingComments,
    pub(crate) threads: HoldingThreads,
}

impl Default for Gate {
    fn default() -> Self {
        let (comments, threads) = (HoldingComments::Defects, HoldingThreads::Counted);
        Self { verdicts: true, approvals: true, self_review: false, comments, threads }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HoldingComments {
    Defects,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HoldingThreads {
    Counted,
    All,
    None,
}

/// Blocks in `paths` need verdicts from `count` members of `role`.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    paths: GlobSet,
    pub(crate) role: Role,
    pub(crate) count: usize,
}

impl Policy {
    /// The folio platform's rules: anyone's verdict or defect counts, all three judgements cover,
    /// and only added and changed blocks need a verdict, which is matched by label and hash.
    pub fn folio() -> Self {
        Self { rules: Rules::FOLIO, ..Self::default() }
    }

    /// Whether the file at `path` needs no review. A requirement on it outweighs `ignore`, and
    /// nothing exempts a file that the policy [`guards`](Self::guards).
    pub fn ignores(&self, path: &str) -> bool {
        self.ignore.is_match(path) && !self.has_requirement_on(path) && !self.guards(path)
    }

    /// Whether a `[[require]]` names the file at `path`.
    pub fn has_requirement_on(&self, path: &str) -> bool {
        self.requirements_on(path).next().is_some()
    }

    /// Whether the file at `path` is part of the gate's own rules: the policy, `CODEOWNERS`, or one
    /// of revpin's workflows. Only a person with write permission covers a change to these.
    pub fn guards(&self, path: &str) -> bool {
        const FILES: [&str; 4] =
            ["revpin.toml", "CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS"];
        let is_workflow = path.strip_prefix(".github/workflows/revpin").is_some_and(|rest| {
            !rest.contains('/') && (rest.ends_with(".yml") || rest.ends_with(".yaml"))
        });
        let is_listed = FILES.contains(&path) || self.also_guarded.iter().any(|it| it == path);
        !self.rules.guards_nothing && (is_workflow || is_listed)
    }

    /// Guards `paths` too: where `revpin.toml` is a symbolic link, those that it is read through.
    #[must_use]
    pub fn guarding(self, paths: Vec<String>) -> Self {
        Self { also_guarded: paths, ..self }
    }

    /// The directories that are read as folios, besides those that the repository declares.
    pub fn folios(&self) -> impl Iterator<Item = &str> {
        self.folios.iter().map(String::as_str)
    }

    /// The commands that test a fix, each as its words.
    pub fn test_commands(&self) -> &[Vec<String>] {
        &self.test_commands
    }

    /// Whether `login` is a member of any role, and so counts without a look-up.
    pub fn has_role(&self, login: &Login) -> bool {
        self.roles.keys().any(|role| self.is_member(role, login))
    }

    pub(crate) fn is_member(&self, role: &Role, login: &Login) -> bool {
        self.roles
            .get(role)
            .is_some_and(|members| members.iter().any(|member| member.is_same_person(login)))
    }

    /// The positions of the requirements on the file at `path`.
    pub(crate) fn requirements_on(&self, path: &str) -> impl Iterator<Item = usize> {
        (0..self.requirements.len())
            .filter(move |&index| self.requirements[index].paths.is_match(path))
    }
}
