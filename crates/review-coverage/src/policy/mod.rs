//! Whose reviews count, and what holds the gate: `revpin.toml`.

mod file;
mod roles;
mod rules;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use file::PolicyError;
use globset::GlobSet;
use review_model::{Login, Role, Team};
pub(crate) use roles::{Member, Roster};
use rules::Rules;
use serde::Deserialize;
use toml::Spanned;

use crate::owners::Rule;
use crate::{CodeOwners, People};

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
    pub(crate) approve_words: Vec<String>,
    pub(crate) roles: BTreeMap<Role, Roster>,
    pub(crate) teams: BTreeMap<Team, Vec<Login>>,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) exemptions: Vec<Exemption>,
    owners: Arc<CodeOwners>,
    test_commands: Vec<Vec<String>>,
    also_guarded: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct Gate {
    pub(crate) verdicts: bool,
    pub(crate) approvals: bool,
    pub(crate) self_review: bool,
    pub(crate) comments: HoldingComments,
    pub(crate) threads: HoldingThreads,
    codeowners: bool,
    pub(crate) two_people: bool,
    pub(crate) approve_resolves: bool,
    approve_words: Vec<Spanned<String>>,
    #[serde(rename = "override")]
    overriding: Option<Spanned<Role>>,
}

impl Default for Gate {
    fn default() -> Self {
        Self {
            verdicts: true,
            approvals: true,
            self_review: false,
            comments: HoldingComments::Defects,
            threads: HoldingThreads::Counted,
            codeowners: false,
            two_people: false,
            approve_resolves: false,
            approve_words: Vec::new(),
            overriding: None,
        }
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

/// Blocks in `paths`, or all, need verdicts from `count` members of `role`, or people who count.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    paths: Option<GlobSet>,
    pub(crate) role: Option<Role>,
    pub(crate) count: usize,
}

/// Blocks in `paths` need no verdict while only `authors` have pushed.
#[derive(Clone, Debug)]
pub(crate) struct Exemption {
    pub(crate) authors: Vec<Login>,
    pub(crate) paths: GlobSet,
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
        self.requirements_on(path).any(|index| self.requirements[index].paths.is_some())
    }

    /// Whether the file at `path` is part of the gate's own rules: the policy, `CODEOWNERS`, or one
    /// of revpin's workflows. Only a person with write permission covers a change to these.
    pub fn guards(&self, path: &str) -> bool {
        let name = Self::workflow_name(path).and_then(|name| name.strip_prefix("revpin"));
        let is_workflow = name.is_some_and(|rest| {
            !rest.contains('/') && (rest.ends_with(".yml") || rest.ends_with(".yaml"))
        });
        let is_listed = path == "revpin.toml"
            || CodeOwners::PATHS.contains(&path)
            || CodeOwners::PATHS_ON_GITEA.contains(&path)
            || self.also_guarded.iter().any(|it| it == path);
        !self.rules.guards_nothing && (is_workflow || is_listed)
    }

    /// The rest of `path`, if it is in a directory that GitHub, Gitea or Forgejo takes workflows from.
    pub fn workflow_name(path: &str) -> Option<&str> {
        let (forge, name) = path.split_once("/workflows/")?;
        [".github", ".gitea", ".forgejo"].contains(&forge).then_some(name)
    }

    /// Guards `paths` too: those that `revpin.toml` or `CODEOWNERS` is read through, as a symbolic link.
    #[must_use]
    pub fn guarding(self, paths: Vec<String>) -> Self {
        Self { also_guarded: paths, ..self }
    }

    /// Gives the `CODEOWNERS` of the branch that the policy is from. Without it no file has an owner.
    #[must_use]
    pub fn with_owners(self, owners: CodeOwners) -> Self {
        Self { owners: Arc::new(owners), ..self }
    }

    /// Who owns each file.
    pub fn owners(&self) -> &CodeOwners {
        &self.owners
    }

    /// Whether a block needs a verdict from an owner. Otherwise owners are only shown.
    pub fn needs_owners(&self) -> bool {
        self.gate.codeowners
    }

    /// Whether a changed block needs a verdict where no `[[require]]` or owner asks for one.
    pub fn needs_verdicts(&self) -> bool {
        self.gate.verdicts
    }

    /// Whether it matters [who pushed](crate::Case::pushes).
    pub fn needs_pushers(&self) -> bool {
        self.gate.two_people || !self.exemptions.is_empty()
    }

    /// Whether [`teams_that_matter`](Self::teams_that_matter) or [`People::owners_of`] depends on the files.
    pub fn names_people_by_path(&self) -> bool {
        let mut members = self.roles.values().flat_map(|roster| &roster.members);
        self.needs_owners() || members.any(|member| member.team().is_some())
    }

    /// The teams to [look up](People::set_team) for a change to `files`. Those in roles that nothing
    /// requires matter only once someone `has_spoken`.
    pub fn teams_that_matter(&self, files: &BTreeSet<String>, has_spoken: bool) -> BTreeSet<&Team> {
        let required = files.iter().flat_map(|file| self.requirements_on(file));
        let required: BTreeSet<_> =
            required.filter_map(|index| self.requirements[index].role.as_ref()).collect();
        let roles = self.roles.iter().filter(|(role, _)| has_spoken || required.contains(role));
        let owning = files.iter().flat_map(|file| self.binding_rules(file)).flat_map(Rule::members);
        roles
            .flat_map(|(_, roster)| &roster.members)
            .chain(owning)
            .filter_map(Member::team)
            .collect()
    }

    /// Every team that a role names, or `CODEOWNERS` where owners are needed.
    pub fn named_teams(&self) -> BTreeSet<&Team> {
        let owning = self.owners.members().filter(|_| self.needs_owners());
        let members = self.roles.values().flat_map(|roster| &roster.members);
        members.chain(owning).filter_map(Member::team).collect()
    }

    /// Whether `[teams]` says who is in `team`.
    pub fn lists_team(&self, team: &Team) -> bool {
        self.teams.contains_key(team)
    }

    /// The directories that are read as folios, besides those that the repository declares.
    pub fn folios(&self) -> impl Iterator<Item = &str> {
        self.folios.iter().map(String::as_str)
    }

    /// The commands that test a fix, each as its words.
    pub fn test_commands(&self) -> &[Vec<String>] {
        &self.test_commands
    }

    /// Whether the policy itself puts `login` in a role that counts everywhere, with no look-up.
    pub fn has_role(&self, login: &Login) -> bool {
        People::default().has_role(self, login)
    }

    /// The role whose members may let a commit through unread.
    pub(crate) fn overriding(&self) -> Option<&Role> {
        self.gate.overriding.as_ref().map(Spanned::get_ref)
    }

    /// The lines of `CODEOWNERS` of each of which an owner must read the file at `path`.
    pub(crate) fn binding_rules(&self, path: &str) -> Vec<&Rule> {
        let mut rules = if self.gate.codeowners { self.owners.rules_for(path) } else { Vec::new() };
        rules.retain(|rule| !rule.owners.is_empty());
        rules
    }

    /// The one of them that is still to be met.
    pub(crate) fn rule_behind(&self, need: &crate::OwnerNeeded) -> Option<&Rule> {
        self.owners.rule_on(need.line)
    }

    /// The positions of the requirements on the file at `path`.
    pub(crate) fn requirements_on(&self, path: &str) -> impl Iterator<Item = usize> {
        let applies =
            move |it: &Requirement| it.paths.as_ref().is_none_or(|all| all.is_match(path));
        (0..self.requirements.len()).filter(move |&index| applies(&self.requirements[index]))
    }

    /// All that decides who must read a block in `files`, to compare with another place's.
    pub(crate) fn rules_on(&self, files: &[&str]) -> impl PartialEq + use<'_> {
        let of_file = |file: &&str| {
            let names = |rule: &Rule| {
                BTreeSet::from_iter(rule.names().iter().map(|name| name.to_ascii_lowercase()))
            };
            let roles = Vec::from_iter(self.roles.values().map(|roster| roster.reaches(file)));
            (BTreeSet::from_iter(self.binding_rules(file).into_iter().map(names)), roles)
        };
        (
            BTreeSet::from_iter(files.iter().flat_map(|file| self.requirements_on(file))),
            files.iter().any(|file| self.guards(file)),
            BTreeSet::from_iter(files.iter().map(of_file)),
        )
    }
}
