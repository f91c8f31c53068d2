//! A pull request's threads and remarks, loaded once, with its code.

use std::collections::HashSet;

use review_flow::{Code, OnGitHub, Warnings, Workspace};
use review_forge::Pull;
use review_model::{Comment, Commit, Login, PullNumber};
use review_triage::Stance;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RespondError;
use crate::topic::Topic;

/// Which pull request a result is of.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Heading {
    /// Its number.
    pub number: PullNumber,
    /// Its title.
    pub title: String,
    /// Its address.
    pub url: Option<String>,
    /// Its branch.
    pub head: String,
    /// The branch that it is to land on.
    pub base: String,
}

pub(crate) struct Discussion {
    pub(crate) pull: Pull,
    pub(crate) topics: Vec<Topic>,
    pub(crate) code: Code,
    /// GraphQL did not answer, so it is not known which threads are resolved.
    pub(crate) is_degraded: bool,
    /// What is missing from the listing of threads, if anything is.
    pub(crate) gap: Option<String>,
    /// Those whose markers count, of the people who left any.
    believed: HashSet<Login>,
}

impl Discussion {
    /// It also fetches the commit `also`, if GitHub still has it.
    pub(crate) async fn load(
        source: &OnGitHub,
        pull: Pull,
        also: Option<&Commit>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Self, RespondError> {
        let said = source.said(&pull).await?.without_abuse(warnings);
        let (is_degraded, gap) = (said.limits.degraded, said.limits.gaps.first().cloned());
        match &gap {
            Some(gap) if is_degraded && said.threads.is_empty() => return Err(RespondError::Unlisted(gap.clone())),
            Some(gap) if is_degraded => warnings.add(format!("degraded: the threads come from the REST API, and all count as unresolved. It is not known {gap}")),
            Some(gap) => warnings.add(format!("cannot read {gap}")),
            None => {}
        }
        warnings.add_all(pull.ended.iter().map(|ended| format!("{} is {ended}", pull.id)));
        let started_at = said.threads.iter().filter_map(|thread| thread.anchor.commit.as_ref());
        let code =
            source.code(&pull, also.into_iter().chain(started_at), workspace, warnings).await?;

        let (topics, mut believed) = (Topic::all_in(said, &pull.author), HashSet::new());
        let marked = topics
            .iter()
            .flat_map(|topic| topic.replies().iter().filter(|reply| topic.is_marked_by(reply)));
        for author in marked.map(Comment::author).collect::<HashSet<_>>() {
            if source.believes(author, code.policy()).await? {
                believed.insert(author.clone());
            }
        }
        Ok(Self { pull, topics, code, is_degraded, gap: gap.filter(|_| !is_degraded), believed })
    }

    pub(crate) fn heading(&self) -> Heading {
        let Pull { id, title, url, head_branch, base_branch, .. } = self.pull.clone();
        Heading { number: id.number(), title, url, head: head_branch, base: base_branch }
    }

    pub(crate) fn believes(&self, reply: &Comment) -> bool {
        self.believed.contains(reply.author())
    }

    /// How `topic` was answered, unless it is new, or new again.
    pub(crate) fn stance(&self, topic: &Topic) -> Option<Stance> {
        topic.stance(|reply| self.believes(reply))
    }

    /// The topics that `names` mean, in their own order; with no names, all.
    pub(crate) fn named(&self, names: &[String]) -> Result<Vec<&Topic>, RespondError> {
        if let Some(name) =
            names.iter().find(|name| !self.topics.iter().any(|it| it.is_named(name)))
        {
            return Err(RespondError::UnknownThread {
                name: name.clone(),
                pull: self.pull.id.clone(),
            });
        }
        Ok(self.topics.iter().filter(|topic| topic.is_selected_by(names)).collect())
    }
}
