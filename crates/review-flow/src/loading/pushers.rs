//! Finding out who pushed: from the forge's own log, and failing that from the commits.

use std::collections::{BTreeSet, HashMap};

use review_forge::{Forge, Pull};
use review_model::{Commit, Commits, Course, Login, Push, Pushed};

use super::{Loaded, OnForge};
use crate::reading::workspace::to_commit;

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// Joins the pushes that were `listed` now to those on record, and records them.
    pub(super) async fn pushers(
        &self,
        pull: &Pull,
        listed: Vec<Pushed>,
        course: &Course,
        loaded: &mut Loaded,
    ) -> Vec<Pushed> {
        let head = if loaded.has_ended {
            Some(pull.head_commit.clone())
        } else {
            loaded.head.commit_id().map(to_commit)
        };
        let on_record = self.pushes_on_record(pull, loaded).await;
        let (attributed, recorded): (Vec<_>, Vec<_>) =
            on_record.into_iter().partition(|push| push.attributed);
        let told = up_to(head.as_ref(), joined(&recorded, listed));
        let untold = self.untold(pull, &told, attributed, course, loaded).await;
        let all = [untold, told].concat();
        loaded.stored.journal.note_pushes(all.clone());
        all
    }

    /// Under today's logins, since someone who was renamed would otherwise pass for a second person.
    async fn pushes_on_record(&self, pull: &Pull, loaded: &mut Loaded) -> Vec<Pushed> {
        let mut pushes = loaded.stored.journal.pushes().to_vec();
        let mut renamed = HashMap::new();
        for login in BTreeSet::from_iter(pushes.iter().filter_map(|push| push.by.clone())) {
            if !login.is_same_person(&pull.author) {
                match self.forge().login_now(&login).await {
                    Ok(now) => _ = renamed.insert(login, now),
                    Err(error) => loaded.limits.gaps.push(format!("who pushed: {error}")),
                }
            }
        }
        for push in &mut pushes {
            push.by = push.by.take().and_then(|by| renamed.get(&by).cloned().unwrap_or(Some(by)));
        }
        pushes
    }

    /// What stands in for the pushes before those that are `told`. A squash hides the commits `on_record`.
    async fn untold(
        &self,
        pull: &Pull,
        told: &[Pushed],
        mut on_record: Vec<Pushed>,
        course: &Course,
        loaded: &mut Loaded,
    ) -> Vec<Pushed> {
        let (base, workspace) = (loaded.base.commit_id().map(to_commit), &loaded.workspace);
        let is_in_base = |commit| base.as_ref().is_some_and(|base| workspace.reaches(base, commit));
        let last_untold = match told.first().map(|first| &first.before) {
            Some(Some(before)) if !is_in_base(before) => before,
            Some(_) => return Vec::new(),
            None => &pull.head_commit,
        };
        let commits = self.forge().attributed_commits(&pull.id).await.unwrap_or_else(|error| {
            loaded.limits.gaps.push(format!("who pushed: {error}"));
            Ok(Vec::new())
        });
        let mut commits = commits.unwrap_or_default();
        commits.retain(|commit| workspace.reaches(last_untold, &commit.after));
        // With no commits after them, the others would pass for an account of the whole branch.
        if commits.is_empty() {
            return on_record;
        }
        let forced = course.force_pushers.iter().filter(|forced| !told.contains(forced));
        for forced in forced.cloned().map(Pushed::attributed) {
            on_record.extend(Some(forced).filter(|forced| !on_record.contains(forced)));
        }
        on_record.retain(|push| !commits.contains(push));
        [on_record, commits].concat()
    }
}

/// A name may have been another branch's before. One that was deleted and restored is the same branch.
pub(super) fn of_this_branch(listed: &[(Push, Option<Login>)]) -> Vec<Pushed> {
    let mut pushes: Vec<Pushed> = Vec::new();
    for (Push { before, after, .. }, by) in listed {
        let Some(after) = after else { continue };
        if before.is_none() {
            if pushes.last().is_some_and(|last| last.after == *after) {
                continue;
            }
            pushes.clear();
        }
        pushes.push(Pushed::new(by.clone(), before.clone(), after.clone()));
    }
    if pushes.iter().any(|push| push.by.is_some()) { pushes } else { Vec::new() }
}

/// The forge may have forgotten the oldest pushes, or by now all.
fn joined(recorded: &[Pushed], listed: Vec<Pushed>) -> Vec<Pushed> {
    let is_first = |push: &Pushed| {
        listed
            .first()
            .is_some_and(|first| (&first.before, &first.after) == (&push.before, &push.after))
    };
    let forgotten = recorded.iter().take_while(|push| !is_first(push)).cloned();
    [Vec::from_iter(forgotten), listed].concat()
}

/// A push may arrive while the pull request is read.
fn up_to(head: Option<&Commit>, mut pushes: Vec<Pushed>) -> Vec<Pushed> {
    let last = pushes.iter().rposition(|push| Some(&push.after) == head);
    pushes.truncate(last.map_or(pushes.len(), |last| last + 1));
    pushes
}
