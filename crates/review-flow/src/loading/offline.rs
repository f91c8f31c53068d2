//! A pull request from a saved conversation.

use review_coverage::{Limits, People, Permission};
use review_model::tag::{self, Reading, Tag};
use review_model::{Association, PullRequest};

use super::people::by_association;
use super::{Loaded, Offline, proposed, store};
use crate::github::Saved;
use crate::loading::conversation::note_other_pull;
use crate::loading::policy;
use crate::{FlowError, Settings, Warnings, Workspace};

impl Offline {
    pub(crate) fn load(
        &self,
        workspace: &Workspace,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError> {
        let (base, head) = (workspace.version(&self.base)?, workspace.version(&self.head)?);
        let saved = self.conversation.parse()?;
        let pull = self.identify(&saved, workspace);
        note_other_pull(&saved, &pull, warnings);

        let said = || {
            saved
                .conversation
                .comments()
                .iter()
                .chain(saved.reviews.iter().flatten().map(|review| &review.said))
        };
        let mut known = said().filter(|comment| !comment.author().is_ghost()).peekable();
        let lacks_associations = known.peek().is_some()
            && known.all(|comment| comment.association() == Association::Unknown);
        let mut people = People::new(saved.author.clone());
        for comment in said() {
            let is_admitted = lacks_associations && !comment.is_by_bot();
            people.set(
                comment.author(),
                if is_admitted { Permission::Write } else { by_association(comment) },
            );
        }

        let (policy, _) = policy::with_owners(&base, settings.config.as_deref(), warnings)?;
        let reviews = saved.reviews.as_deref().unwrap_or_default();
        let reviews = policy.with_worded(reviews, &saved.conversation);
        let mut limits = Limits::default();
        let unknown = [
            (lacks_associations, "who has write permission"),
            (saved.author.is_none(), "who wrote the pull request"),
            (saved.reviews.is_none(), "reviews"),
            (
                reviews.iter().any(|it| it.is_personal_approval() && it.commit.is_none()),
                "which commit an approval was given at",
            ),
            (true, "inline threads"),
            (true, "who edited comments"),
        ];
        limits.skipped = unknown
            .into_iter()
            .filter(|(is_unknown, _)| *is_unknown)
            .map(|(_, what)| what.to_owned())
            .collect();
        let stored = store::in_clone(workspace, &base, &pull, &mut limits)?;
        let pushes = Some(stored.journal.pushes().to_vec()).filter(|pushes| !pushes.is_empty());
        let mut loaded = Loaded {
            title: saved.title,
            url: saved.url,
            conversation: saved.conversation,
            reviews,
            people,
            stored,
            limits,
            pushes,
            ..Loaded::new(pull, workspace.clone(), [base, head], policy)
        };
        loaded.recall_teams();
        loaded.proposed = proposed::in_branch(&loaded, &settings.scope, warnings)?;
        Ok(loaded)
    }

    /// The pull request that the conversation belongs to. Its number is part of every record's id.
    fn identify(&self, saved: &Saved, workspace: &Workspace) -> PullRequest {
        let in_decisions = || {
            saved.conversation.comments().iter().find_map(|comment| {
                match tag::read(comment.body()) {
                    Reading::Tagged { tag: Tag::Decision(tag), .. } => {
                        tag.ids().first().map(|id| id.pull())
                    }
                    _ => None,
                }
            })
        };
        let named = self.repo.clone().map(|address| address.repo);
        let repo = named.or_else(|| saved.repo.clone()).or_else(|| Some(workspace.remote()?.repo));
        PullRequest::new(
            repo.unwrap_or_else(|| "local/local".parse().expect("this is OWNER/NAME")),
            self.number
                .or(saved.number)
                .or_else(in_decisions)
                .unwrap_or_else(|| 1.try_into().expect("this is not zero")),
        )
    }
}
