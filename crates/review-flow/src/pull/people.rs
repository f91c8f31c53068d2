//! Finding out who has write permission, with one look-up for each person who matters.

use indexmap::IndexMap;
use review_coverage::Permission;
use review_github::{Client, GitHubError};
use review_model::tag::{self, Reading, Tag};
use review_model::{Comment, Login, Resolution, ReviewState};

use super::Loaded;

fn permission_of(can_write: bool) -> Permission {
    if can_write { Permission::Write } else { Permission::Read }
}

/// What stands in for a look-up. A bot counts only through a role.
pub(super) fn by_association(comment: &Comment) -> Permission {
    permission_of(comment.association().is_insider() && !comment.is_by_bot())
}

/// Whom the gate depends on, each with something that they said.
fn who_matters(loaded: &Loaded) -> IndexMap<&Login, &Comment> {
    let needs_look_up = |comment: &&Comment| !loaded.policy.has_role(comment.author());
    let tagging =
        loaded.conversation.comments().iter().filter(|comment| match tag::read(comment.body()) {
            Reading::Tagged { tag: Tag::Decision(_), .. } => true,
            Reading::Tagged { .. } => needs_look_up(comment),
            _ => false,
        });
    let reviewing = loaded
        .reviews
        .iter()
        .filter(|review| review.state != ReviewState::Commented)
        .map(|review| &review.said);
    let is_author =
        |login: &Login| loaded.people.author().is_some_and(|author| author.is_same_person(login));
    let unsettled = loaded
        .threads
        .iter()
        .filter(|thread| !matches!(&thread.resolution, Resolution::Resolved(by) if !is_author(by)));
    let others = reviewing.chain(unsettled.map(|thread| &thread.first)).filter(needs_look_up);
    tagging.chain(others).map(|comment| (comment.author(), comment)).collect()
}

/// `author_matters` if the pull request's own branch holds decisions.
pub(super) async fn look_up(client: &Client, loaded: &mut Loaded, author_matters: bool) {
    let mut wanted: IndexMap<Login, Option<Comment>> = who_matters(loaded)
        .into_iter()
        .map(|(login, said)| (login.clone(), Some(said.clone())))
        .collect();
    if let Some(author) = loaded.people.author().filter(|_| author_matters) {
        wanted.entry(author.clone()).or_default();
    }
    for (login, said) in wanted {
        let guess = said.as_ref().map_or(Permission::Unknown, by_association);
        let permission = if login.is_ghost() || said.as_ref().is_some_and(Comment::is_by_bot) {
            Permission::Read
        } else if loaded.limits.provisional {
            guess
        } else {
            ask(client, loaded, &login).await.unwrap_or(guess)
        };
        loaded.people.set(&login, permission);
    }
}

/// Nothing if this caller may not look permissions up at all.
async fn ask(client: &Client, loaded: &mut Loaded, login: &Login) -> Option<Permission> {
    match client.can_write(loaded.pull.repo(), login).await {
        Ok(can_write) => Some(permission_of(can_write)),
        Err(error @ (GitHubError::Forbidden { .. } | GitHubError::TokenNeeded(_))) => {
            let remedy = match error {
                GitHubError::TokenNeeded(_) => {
                    "that needs a token: set GH_TOKEN, or run `gh auth login`"
                }
                _ => "GitHub tells only those with write permission: use such a token",
            };
            loaded.limits.gaps.push(format!(
                "who has write permission, so the blocks' states are provisional; {remedy}"
            ));
            loaded.limits.provisional = true;
            None
        }
        Err(error) => {
            loaded.limits.gaps.push(format!("{login}'s permission: {error}"));
            Some(Permission::Unknown)
        }
    }
}

impl Loaded {
    /// Adds someone who has said nothing yet. If GitHub does not tell, their permission stays unknown.
    pub(crate) async fn look_up_too(&mut self, client: &Client, login: &Login) {
        if self.people.permission(login) == Permission::Unknown
            && let Ok(can_write) = client.can_write(self.pull.repo(), login).await
        {
            self.people.set(login, permission_of(can_write));
        }
    }
}

/// Asks whether anyone could review, but only while nobody who counts has been seen.
pub(super) async fn check_if_alone(client: &Client, loaded: &mut Loaded) {
    let Some(author) = loaded.people.author().cloned() else { return };
    let is_other_writer = |login: &&Login| {
        !login.is_same_person(&author) && loaded.people.permission(login) == Permission::Write
    };
    if loaded.limits.provisional || who_matters(loaded).keys().any(is_other_writer) {
        return;
    }
    if client
        .some_writers(loaded.pull.repo())
        .await
        .is_ok_and(|writers| writers.iter().all(|writer| writer.is_same_person(&author)))
    {
        loaded.people.set_author_alone();
    }
}
