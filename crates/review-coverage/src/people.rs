//! Who counts, and who decides.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use review_model::{Association, Authority, Kind, Login, Move, ReviewComment, Role, Ruling, Team};

use crate::Policy;
use crate::policy::{Member, Roster};

/// What someone may do in the repository.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Permission {
    /// They may push.
    Write,
    /// They may not.
    Read,
    /// It could not be found out. Their verdicts do not cover, and their objections do hold.
    #[default]
    Unknown,
}

/// The people of one pull request.
#[derive(Clone, Debug, Default)]
pub struct People {
    author: Option<Login>,
    /// By login in lower case.
    permissions: HashMap<Login, Permission>,
    /// The members of each team that was looked up, or why they are not known.
    teams: BTreeMap<Team, Result<Vec<Login>, String>>,
    /// Those whose members are only what they were when last looked up.
    pub(crate) recalled: BTreeSet<Team>,
    pub(crate) is_author_alone: bool,
    /// Globs for the files that the pull request changes, to suggest for a role.
    paths: BTreeSet<String>,
}

impl People {
    /// The people of a pull request by `author`. If that is not known, nobody is taken for the author.
    pub fn new(author: Option<Login>) -> Self {
        Self { author, ..Self::default() }
    }

    /// Says what `login` may do.
    pub fn set(&mut self, login: &Login, permission: Permission) {
        self.permissions.insert(login.folded(), permission);
    }

    /// Says who is in `team`, or why that is not known. The policy's `[teams]` then stands in.
    pub fn set_team(&mut self, team: &Team, members: Result<Vec<Login>, String>) {
        self.teams.insert(team.clone(), members);
    }

    /// Says who was in `team` when it was last looked up, which cannot be done now.
    pub fn recall_team(&mut self, team: &Team, members: Vec<Login>) {
        self.set_team(team, Ok(members));
        self.recalled.insert(team.clone());
    }

    /// Says that nobody but the author has write permission.
    pub fn set_author_alone(&mut self) {
        self.is_author_alone = true;
    }

    /// The pull request's author, if known.
    pub fn author(&self) -> Option<&Login> {
        self.author.as_ref()
    }

    /// What `login` may do. A deleted account may do nothing.
    pub fn permission(&self, login: &Login) -> Permission {
        if login.is_ghost() {
            return Permission::Read;
        }
        self.permissions.get(&login.folded()).copied().unwrap_or_default()
    }

    /// Who decides under `policy`, for [`Ingest::authority`](review_model::Ingest::authority).
    pub fn authority<'a>(&'a self, policy: &'a Policy) -> impl Authority {
        Rights { policy, people: self }
    }

    /// Whether `login` is in a role that counts everywhere, so that their permission matters little.
    pub fn has_role(&self, policy: &Policy, login: &Login) -> bool {
        Rights { policy, people: self }.roles_of(login).any(|roster| !roster.is_limited())
    }

    /// The people of each owner that must read `files`, apart from the author.
    pub fn owners_of(&self, policy: &Policy, files: &BTreeSet<String>) -> Vec<Vec<Login>> {
        let rights = Rights { policy, people: self };
        let rules = files.iter().flat_map(|file| policy.binding_rules(file));
        let owners = BTreeSet::from_iter(rules.flat_map(|rule| rule.members()));
        let others = |owner| rights.people_in(owner).iter().filter(|it| !self.is_author(it));
        owners.into_iter().map(|owner| others(owner).cloned().collect()).collect()
    }

    /// The teams that were looked up in vain, and that `policy` does not list.
    pub fn unknown_teams<'a>(&'a self, policy: &'a Policy) -> impl Iterator<Item = &'a Team> {
        self.teams.keys().filter(move |team| Rights { policy, people: self }.team(team).is_none())
    }

    /// Why a verdict by `reviewer` as `role` would not count under `policy`, and what would admit it.
    ///
    /// Someone who counts only in some paths meets no objection here.
    pub fn objection_to_verdict(
        &self,
        policy: &Policy,
        reviewer: &Login,
        role: &Role,
    ) -> Option<String> {
        let rights = Rights { policy, people: self };
        if policy.rules.anyone_counts {
            None
        } else if rights.is_barred_author(reviewer) && rights.may_count(reviewer) {
            Some(format!(
                "{reviewer} wrote this pull request; `self_review = true` under `[gate]` would count it"
            ))
        } else {
            rights.objection_to_person(reviewer, role)
        }
    }

    pub(crate) fn is_author(&self, login: &Login) -> bool {
        self.author.as_ref().is_some_and(|author| author.is_same_person(login))
    }

    /// Notes the top directories of the changed `files`.
    pub(crate) fn note_paths<'a>(&mut self, files: impl Iterator<Item = &'a str>) {
        const MOST: usize = 3;
        let tops =
            files.map(|file| file.split_once('/').map_or((file, ""), |(top, _)| (top, "/**")));
        let glob = |(top, below)| format!("{:?}", globset::escape(top) + below);
        self.paths = BTreeSet::from_iter(tops).into_iter().take(MOST).map(glob).collect();
    }

    /// The least that would admit `login`.
    fn admitting(&self, login: &Login) -> String {
        let paths = Vec::from_iter(self.paths.iter().map(String::as_str)).join(", ");
        let paths = if paths.is_empty() { "\"docs/**\"" } else { &paths };
        format!(
            "`trusted = {{ members = [\"{login}\"], paths = [{paths}] }}` under `[roles]` would count it in those paths"
        )
    }
}

/// What a policy allows these people.
#[derive(Clone, Copy)]
pub(crate) struct Rights<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) people: &'a People,
}

impl<'a> Rights<'a> {
    fn team(self, team: &Team) -> Option<&'a [Login]> {
        let told = self.people.teams.get(team).and_then(|told| told.as_ref().ok());
        told.or(self.policy.teams.get(team)).map(Vec::as_slice)
    }

    /// Nobody is known to be in a team that is not known.
    pub(crate) fn people_in(self, member: &'a Member) -> &'a [Login] {
        match member {
            Member::Person(login) => std::slice::from_ref(login),
            Member::Team(team) => self.team(team).unwrap_or_default(),
        }
    }

    /// Everyone in `members`, each once.
    pub(crate) fn everyone_in(self, members: impl IntoIterator<Item = &'a Member>) -> Vec<Login> {
        let mut seen = BTreeSet::new();
        let all = members.into_iter().flat_map(|member| self.people_in(member));
        all.filter(|login| seen.insert(login.folded())).cloned().collect()
    }

    pub(crate) fn is_in(
        self,
        members: impl IntoIterator<Item = &'a Member>,
        login: &Login,
    ) -> bool {
        members.into_iter().flat_map(|it| self.people_in(it)).any(|it| it.is_same_person(login))
    }

    /// Why the members of `team` are not known, with both remedies.
    pub(crate) fn doubt_about(self, team: &Team) -> Option<String> {
        let cause = self.people.teams.get(team).and_then(|told| told.as_ref().err());
        let cause = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
        self.team(team).is_none().then(|| format!(
            "who is in `@{team}` is not known{cause}: check its name, and set `REVPIN_TEAMS_TOKEN` to a token that may read that team, or add `\"{team}\" = [\"LOGIN\"]` under `[teams]` in revpin.toml"
        ))
    }

    /// The same for each team that was looked up in vain.
    pub(crate) fn doubts(self) -> impl Iterator<Item = String> {
        self.people.teams.keys().filter_map(move |team| self.doubt_about(team))
    }

    pub(crate) fn doubts_about(self, roster: &'a Roster) -> impl Iterator<Item = String> {
        roster.members.iter().filter_map(move |member| self.doubt_about(member.team()?))
    }

    fn roles_of(self, login: &Login) -> impl Iterator<Item = &'a Roster> {
        self.policy.roles.values().filter(move |roster| self.is_in(&roster.members, login))
    }

    /// Whether `login` is the author, under a policy that does not let authors review.
    pub(crate) fn is_barred_author(self, login: &Login) -> bool {
        self.people.is_author(login) && !self.policy.gate.self_review
    }

    /// Whether the word of `login` has weight in `file`, leaving aside who wrote the pull request.
    pub(crate) fn counts_in(self, login: &Login, file: &str) -> bool {
        self.policy.rules.anyone_counts
            || self.people.permission(login) == Permission::Write
            || self.roles_of(login).any(|roster| roster.reaches(file))
    }

    /// Whether it is worth asking `login` to read `file`. Those who have said nothing may not have been looked up.
    pub(crate) fn may_review(self, login: &Login, file: &str) -> bool {
        let is_unknown = || self.people.permission(login) == Permission::Unknown && !login.is_bot();
        !self.is_barred_author(login) && (self.counts_in(login, file) || is_unknown())
    }

    /// Whether `login` counts anywhere, or may yet turn out to.
    fn may_count(self, login: &Login) -> bool {
        self.people.permission(login) != Permission::Read || self.roles_of(login).next().is_some()
    }

    /// The author, if their `ok` could be the second of two people's.
    pub(crate) fn seconder(self) -> Option<&'a Login> {
        self.people
            .author()
            .filter(|it| self.is_barred_author(it) && !it.is_bot() && self.may_count(it))
    }

    /// Why a verdict by `login` as `role` would count nowhere, even if they were not the author.
    pub(crate) fn objection_to_person(self, login: &Login, role: &Role) -> Option<String> {
        let claimed = self.policy.roles.get(role).filter(|_| *role != Role::default());
        if let Some(roster) = claimed.filter(|roster| !self.is_in(&roster.members, login)) {
            return self.doubts_about(roster).next().or(Some(format!(
                "{login} is not in the role `{role}`; adding \"{login}\" to `{role}` under `[roles]` would count it"
            )));
        }
        let admitting = || self.people.admitting(login);
        match self.people.permission(login) {
            Permission::Write => None,
            _ if self.roles_of(login).next().is_some() => None,
            _ if login.is_ghost() => Some("its author's account was deleted".to_owned()),
            Permission::Unknown => {
                Some(format!("{login}'s permission is not known; {}", admitting()))
            }
            Permission::Read => {
                Some(format!("{login} has neither write permission nor a role; {}", admitting()))
            }
        }
    }

    /// Why what `login` says does not count in some place, though they have a role.
    pub(crate) fn objection_to_place(self, login: &Login) -> String {
        let roles = self.policy.roles.iter().filter(|(_, it)| self.is_in(&it.members, login));
        let roles = Vec::from_iter(roles.map(|(role, _)| format!("`{role}`"))).join(" and ");
        format!(
            "{login} counts only in the `paths` of {roles} under `[roles]`, and not outside them"
        )
    }

    /// Why a defect, a thread or a request for changes by `login` does not hold the gate. It is on
    /// `files`, if those are known. In doubt it holds, as when they may be in a team that is not known.
    pub(crate) fn objection_to_hold(self, login: &Login, files: &[&str]) -> Option<String> {
        let is_near =
            |roster: &&Roster| files.is_empty() || files.iter().any(|it| roster.reaches(it));
        let may_be_in = |roster: &'a Roster| {
            self.is_in(&roster.members, login)
                || (!login.is_ghost() && self.doubts_about(roster).next().is_some())
        };
        let holds = self.policy.rules.anyone_counts
            || self.people.permission(login) != Permission::Read
            || self.policy.roles.values().filter(is_near).any(may_be_in);
        (!holds).then(|| {
            self.objection_to_person(login, &Role::default())
                .unwrap_or_else(|| self.objection_to_place(login))
        })
    }
}

impl Authority for Rights<'_> {
    fn rule(
        &self,
        decider: &Login,
        _: Association,
        action: Move,
        comment: &ReviewComment,
    ) -> Ruling {
        let (raiser, is_author) = (comment.reviewer(), self.people.is_author(decider));
        let is_raiser = decider.is_same_person(raiser);
        if (is_raiser && action != Move::Adjudicate) || (is_author && action == Move::Address) {
            return Ruling::Allowed;
        }
        let or_raiser = if action == Move::Adjudicate || raiser.is_ghost() {
            String::new()
        } else {
            format!("{raiser} or ")
        };
        let closes_defect = comment.kind() == Kind::Defect && action.transition().to.is_final();
        match self.people.permission(decider) {
            _ if is_author && !is_raiser && closes_defect && !self.policy.gate.self_review => {
                Ruling::Refused(format!(
                    "{decider} wrote this pull request, and cannot close another's defect: {or_raiser}someone else with write permission can"
                ))
            }
            Permission::Write => Ruling::Allowed,
            Permission::Read => Ruling::Refused(format!(
                "{decider} has no write permission: {or_raiser}someone who has can do it"
            )),
            Permission::Unknown => Ruling::Undecided(format!(
                "{decider}'s permission is not known, so it is undecided: run this again"
            )),
        }
    }

    fn goes_by_intent(&self) -> bool {
        !self.policy.rules.decides_literally
    }
}
