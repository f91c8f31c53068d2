//! Whether someone has let this very commit through unread.

use review_model::tag::OverrideTag;
use review_model::{Comment, Login, Malformed, Override};

use crate::people::Rights;
use crate::pushes::Pushes;
use crate::{BlockReport, Discounted, Evidence, People, Permission, Policy, tally};

/// The override that stands, and what became of the others.
#[derive(Default)]
pub(crate) struct Overrides {
    pub(crate) standing: Option<Override>,
    pub(crate) discounted: Vec<Discounted>,
    pub(crate) malformed: Vec<Malformed>,
}

impl Overrides {
    /// They are read live, so one that is deleted or edited stops counting.
    pub(crate) fn of(
        evidence: &Evidence<'_>,
        policy: &Policy,
        blocks: &[BlockReport],
        pushes: &Pushes<'_>,
    ) -> Self {
        let mut found = Self::default();
        let slipped_in =
            blocks.iter().find(|it| it.is_uncovered() && pushes.was_slipped_in(it.change()));
        let slipped_in =
            slipped_in.map(|block| format!("the merge itself edited `{}`", block.label()));
        for comment in evidence.conversation.iter().flat_map(|it| it.comments()) {
            let (by, url) = (comment.author(), comment.url());
            match OverrideTag::read(comment.body()) {
                Some(Ok(tag)) => {
                    let objection = evidence
                        .people
                        .objection_to_override(policy, by, blocks)
                        .or(slipped_in.clone());
                    match objection.map_or_else(|| on_head(comment, &tag, evidence), Err) {
                        Ok(standing) => _ = found.standing.get_or_insert(standing),
                        Err(why) => {
                            found.discounted.push(Discounted::new("override", by, url, why))
                        }
                    }
                }
                Some(Err(error)) if policy.overriding().is_some() => {
                    found.malformed.push(Malformed::at(comment.id(), url, error));
                }
                _ => {}
            }
        }
        found
    }
}

fn on_head(
    comment: &Comment,
    tag: &OverrideTag,
    evidence: &Evidence<'_>,
) -> Result<Override, String> {
    let (head, at) = (evidence.own_head(), tag.at());
    let again = |why: &str| format!("{why}: post a new one with `at: {head}`");
    if comment.edit().is_some() {
        return Err(again("it was edited"));
    }
    if !at.names(head) {
        return Err(again(&format!("it is for {at:.7} alone, which is not the head")));
    }
    if let Some(past) = evidence.past {
        past.commit_read(comment, Some(at), head).map_err(|why| again(&why))?;
        if past.before_retargeting(comment, head) != Ok(None) {
            return Err(again("the pull request has been given another base since"));
        }
    }
    Ok(Override::new(comment, tag, head.clone()))
}

impl People {
    /// Why `login` may not let a pull request with these `blocks` through unread, under `policy`.
    pub fn objection_to_override(
        &self,
        policy: &Policy,
        login: &Login,
        blocks: &[BlockReport],
    ) -> Option<String> {
        let Some(role) = policy.overriding() else {
            return Some("the policy lets nobody override; `override = \"ROLE\"` under `[gate]` names the role that may".to_owned());
        };
        let (rights, roster) = (Rights { policy, people: self }, &policy.roles[role]);
        let mut files = blocks.iter().flat_map(|block| tally::files_of(block.change()));
        let changes_rules = files.clone().any(|file| policy.guards(file));
        if !rights.is_in(&roster.members, login) {
            let outside =
                format!("{login} is not in the role `{role}`, whose members may override");
            rights.doubts_about(roster).next().or(Some(outside))
        } else if let Some(file) = files.find(|file| !roster.reaches(file)) {
            Some(format!("`{file}` is outside the `paths` of the role `{role}`"))
        } else if changes_rules && self.permission(login) != Permission::Write {
            Some(format!(
                "this changes the gate's own rules, and {login} is not known to have write permission"
            ))
        } else {
            None
        }
    }
}
