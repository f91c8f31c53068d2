//! Finding out who has write permission, with one look-up for each person who matters.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use indexmap::IndexMap;
use review_coverage::Permission;
use review_forge::{Able, Forge, Pull};
use review_model::tag::{self, Reading, Tag};
use review_model::{Comment, Login, Resolution, ReviewComment, Verdict};

use super::Loaded;

fn permission_of(can_write: bool) -> Permission {
    if can_write { Permission::Write } else { Permission::Read }
}

/// What stands in for a look-up. A bot counts only through a role.
pub(super) fn by_association(comment: &Comment) -> Permission {
    permission_of(comment.association().is_insider() && !comment.is_by_bot())
}

/// Whom the gate depends on, each with something that they said unless it is gone.
fn who_matters(loaded: &Loaded) -> IndexMap<&Login, Option<&Comment>> {
    let needs_writer = LazyCell::new(|| may_change_rules(loaded));
    let role_will_do =
        |login: &Login| loaded.people.has_role(&loaded.policy, login) && !*needs_writer;
    let needs_look_up = |comment: &&Comment| !role_will_do(comment.author());
    let tagging =
        loaded.conversation.comments().iter().filter(|comment| match tag::read(comment.body()) {
            Reading::Tagged { tag: Tag::Decision(_), .. } => true,
            Reading::Tagged { .. } => needs_look_up(comment),
            _ => false,
        });
    let reviewing = loaded
        .reviews
        .iter()
        .filter(|review| review.state.takes_a_side())
        .map(|review| &review.said);
    let is_author =
        |login: &Login| loaded.people.author().is_some_and(|author| author.is_same_person(login));
    let unsettled = loaded
        .threads
        .iter()
        .filter(|thread| !matches!(&thread.resolution, Resolution::Resolved(by) if !is_author(by)));
    let others = reviewing.chain(unsettled.map(|thread| &thread.first)).filter(needs_look_up);
    let records = &loaded.stored.records;
    let on_record = (records.comments().iter().map(ReviewComment::reviewer))
        .chain(records.verdicts().iter().map(Verdict::reviewer))
        .filter(|login| !role_will_do(login));
    // A status in the pull request's own branch is its author's decision.
    let proposing = loaded.people.author().filter(|_| !loaded.proposed.comments().is_empty());
    let silent = on_record.chain(proposing).map(|login| (login, None));
    silent.chain(tagging.chain(others).map(|comment| (comment.author(), Some(comment)))).collect()
}

/// Whether the pull request changes a file that only a person with write permission can cover.
fn may_change_rules(loaded: &Loaded) -> bool {
    let base = loaded.workspace.fork_point(&loaded.base, &loaded.head).ok();
    let differences = base.and_then(|base| base.tree.differences(&loaded.head.tree).ok());
    differences.is_none_or(|all| all.iter().any(|one| loaded.policy.guards(&one.file().path)))
}

/// A pull request that has ended keeps the permissions on record. A caller who may not look
/// permissions up gets those too, and failing that a guess.
pub(super) async fn look_up(forge: &dyn Forge, loaded: &mut Loaded) {
    let wanted: Vec<(Login, Option<Comment>)> = who_matters(loaded)
        .into_iter()
        .map(|(login, said)| (login.clone(), said.cloned()))
        .collect();
    let mut refusal = None;
    for (login, said) in wanted {
        let is_bot = login.is_bot() || said.as_ref().is_some_and(Comment::is_by_bot);
        let stored = loaded.stored.journal.can_write(&login).map(permission_of);
        let told = match (stored, refusal.clone()) {
            _ if login.is_ghost() || is_bot => Ok(Permission::Read),
            (Some(stored), _) if loaded.has_ended => Ok(stored),
            (_, None) => ask(forge, loaded, &login).await,
            (_, Some(remedy)) => Err(remedy),
        };
        let permission = told.unwrap_or_else(|remedy| {
            refusal = Some(remedy);
            loaded.limits.provisional |= stored.is_none();
            stored.or(said.as_ref().map(by_association)).unwrap_or_default()
        });
        loaded.people.set(&login, permission);
    }
    loaded.limits.gaps.extend(refusal.filter(|_| loaded.limits.provisional).map(|remedy| {
        format!("who has write permission, so the blocks' states are provisional; {remedy}")
    }));
}

async fn ask(forge: &dyn Forge, loaded: &mut Loaded, login: &Login) -> Able<Permission> {
    match forge.may_write(loaded.pull.repo(), login).await {
        Ok(told) => {
            let can_write = told?;
            loaded.stored.journal.note_permission(login, can_write);
            Ok(permission_of(can_write))
        }
        Err(error) => {
            loaded.limits.gaps.push(format!("{login}'s permission: {error}"));
            Ok(Permission::Unknown)
        }
    }
}

impl Loaded {
    /// Adds someone who has said nothing yet, and says whether their permission is known now.
    pub(crate) async fn look_up_too(&mut self, forge: &dyn Forge, login: &Login) -> bool {
        if self.people.permission(login) == Permission::Unknown
            && let Ok(Ok(can_write)) = forge.may_write(self.pull.repo(), login).await
        {
            self.people.set(login, permission_of(can_write));
        }
        self.people.permission(login) != Permission::Unknown
    }
}

/// Nobody who does not count should be waited for: neither an owner, nor the author as a second
/// person. The gate does not rest on this, so it is kept cheap.
pub(super) async fn look_up_readers(
    forge: &dyn Forge,
    files: &BTreeSet<String>,
    loaded: &mut Loaded,
) {
    const MOST: usize = 20;
    let Loaded { people, policy, pushes, .. } = &*loaded;
    let has_helpers = pushes.iter().flatten().any(|push| push.by.as_ref() != people.author());
    let author = people.author().filter(|author| has_helpers && !author.is_bot()).cloned();
    let mut left = MOST;
    for choice in [vec![Vec::from_iter(author)], people.owners_of(policy, files)].concat() {
        for login in &choice {
            if loaded.people.has_role(&loaded.policy, login) {
                break;
            }
            if left == 0 || !loaded.look_up_too(forge, login).await {
                return;
            }
            left -= 1;
            if loaded.people.permission(login) == Permission::Write {
                break;
            }
        }
    }
}

/// Asks whether anyone could review, but only while nobody who counts has been seen.
pub(super) async fn check_if_alone(forge: &dyn Forge, pull: &Pull, loaded: &mut Loaded) {
    let is_other_writer = |login: &&Login| {
        !login.is_same_person(&pull.author) && loaded.people.permission(login) == Permission::Write
    };
    let may_have_others =
        loaded.limits.provisional || who_matters(loaded).keys().any(is_other_writer);
    if !may_have_others && forge.is_author_alone(pull).await {
        loaded.people.set_author_alone();
    }
}
