//! Where nobody can give the verdict that a block needs: why, and who could unblock it.

use review_model::{Login, Role};

use crate::Permission;
use crate::owners::{Owner, Rule};
use crate::people::Rights;
use crate::policy::Member;

pub(super) fn in_role(role: &Role, rights: Rights<'_>) -> String {
    let why = rights.doubts_about(&rights.policy.roles[role]).next().unwrap_or(format!(
        "add one to `{role}` under `[roles]`, see that any `paths` there hold these files, or lower `count` in its `[[require]]` in revpin.toml"
    ));
    let or_override = or_override(rights);
    format!("the role `{role}` has too few members who may review this: {why}{or_override}")
}

pub(super) fn among_owners(rule: &Rule, rights: Rights<'_>) -> String {
    let why = |Owner { written, member }: &Owner| match member {
        None => format!("revpin cannot tell whose address `{written}` is"),
        Some(Member::Person(login)) if rights.is_barred_author(login) => {
            format!("`{written}` wrote this pull request")
        }
        Some(Member::Person(_)) => {
            format!("`{written}` has neither write permission nor a role there")
        }
        Some(member @ Member::Team(team)) => rights.doubt_about(team).unwrap_or_else(|| {
            let is_empty = rights.people_in(member).is_empty();
            format!(
                "`{written}` has no {}",
                if is_empty { "members" } else { "member who counts, but for the author" }
            )
        }),
    };
    let file = rights.policy.owners().path();
    let can_review = |rule: &Rule| {
        let is_author = |it: &Login| {
            rights.people.is_author(it) && rights.people.permission(it) != Permission::Read
        };
        rights
            .everyone_in(rule.members())
            .iter()
            .any(|it| rights.may_review(it, file) || is_author(it))
    };
    let remedy = match rights.policy.binding_rules(file).into_iter().all(can_review) {
        true => {
            "Someone else with write permission can name another owner there, in a pull request of its own"
        }
        false => {
            "A change to that file has no owner who may review it either, so to name another owner, an administrator must merge one past this check"
        }
    };
    format!(
        "no owner of `{}` may review this ({}, line {}): {}. {remedy}{}",
        rule.files,
        rights.policy.owners().path(),
        rule.line,
        Vec::from_iter(rule.owners.iter().map(why)).join("; "),
        or_override(rights)
    )
}

/// Why not even anyone can read a block, if the author is known to be the only one with write permission.
pub(super) fn but_author(needs_writer: bool, files: &[&str], rights: Rights<'_>) -> Option<String> {
    let Rights { policy, people } = rights;
    if !people.is_author_alone || (policy.gate.self_review && !policy.gate.two_people) {
        return None;
    }
    let mut members = rights.everyone_in(policy.roles.values().flat_map(|roster| &roster.members));
    members.retain(|member| !people.is_author(member));
    let has_reader = members.iter().any(|it| files.iter().any(|file| rights.may_review(it, file)));
    let advice = match (has_reader, needs_writer) {
        (true, false) => return None,
        (true, true) => {
            "nobody but the author has write permission, which a change to the gate's own rules needs: give it to a reviewer, or set `self_review = true`"
        }
        (false, _) => {
            "nobody but the author has write permission or a role: set `verdicts = false` or `self_review = true`"
        }
    };
    let and = if policy.gate.two_people { " with `two_people = false`" } else { "" };
    Some(format!("{advice}{and} under `[gate]` in revpin.toml{}", or_override(rights)))
}

fn or_override(rights: Rights<'_>) -> String {
    let role = rights.policy.overriding();
    role.map(|role| format!("; in an emergency, a member of `{role}` can override the gate"))
        .unwrap_or_default()
}
