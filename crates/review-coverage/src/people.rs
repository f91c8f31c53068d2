//! Who counts, and who decides.

use std::collections::HashMap;

use review_model::{Association, Authority, Kind, Login, Move, ReviewComment, Role, Ruling};

use crate::Policy;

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
    pub(crate) is_author_alone: bool,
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

    /// Why a verdict by `reviewer` as `role` would not count under `policy`, and what would admit it.
    pub fn objection_to_verdict(
        &self,
        policy: &Policy,
        reviewer: &Login,
        role: &Role,
    ) -> Option<String> {
        let rights = Rights { policy, people: self };
        if policy.rules.anyone_counts {
            None
        } else if self.is_author(reviewer) && !policy.gate.self_review {
            Some(format!(
                "{reviewer} wrote this pull request; `self_review = true` under `[gate]` would count it"
            ))
        } else if *role != Role::default()
            && policy.roles.contains_key(role)
            && !policy.is_member(role, reviewer)
        {
            Some(format!(
                "{reviewer} is not in the role `{role}`; adding \"{reviewer}\" to `{role}` under `[roles]` would count it"
            ))
        } else if self.permission(reviewer) == Permission::Unknown && !policy.has_role(reviewer) {
            Some(format!("{reviewer}'s permission is not known; {}", admitting(reviewer)))
        } else {
            rights.objection_to_hold(reviewer)
        }
    }

    pub(crate) fn is_author(&self, login: &Login) -> bool {
        self.author.as_ref().is_some_and(|author| author.is_same_person(login))
    }
}

fn admitting(login: &Login) -> String {
    format!("`trusted = [\"{login}\"]` under `[roles]` would count it")
}

/// What a policy allows these people.
#[derive(Clone, Copy)]
pub(crate) struct Rights<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) people: &'a People,
}

impl Rights<'_> {
    /// Why a defect, a thread or a request for changes by `login` does not hold the gate.
    pub(crate) fn objection_to_hold(&self, login: &Login) -> Option<String> {
        if self.policy.rules.anyone_counts
            || self.policy.has_role(login)
            || self.people.permission(login) != Permission::Read
        {
            None
        } else if login.is_ghost() {
            Some("its author's account was deleted".to_owned())
        } else {
            Some(format!("{login} has neither write permission nor a role; {}", admitting(login)))
        }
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
