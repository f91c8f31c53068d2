//! What code can tell of a thread before anyone judges it.

use std::collections::{HashMap, HashSet};

use review_flow::{Code, OnGitHub, Warnings, Workspace, to_commit};
use review_lanes::{Rejection, Rounds};
use review_model::{CommentId, Login};
use review_triage::{Lean, Likeness, Severity, commits_named, cut, has_prose, job_story};

use super::result::Addressed;
use crate::discussion::Discussion;
use crate::fixes::History;
use crate::topic::Topic;
use crate::{Judging, RespondError};

/// The change that is under review.
pub(crate) struct Case<'a> {
    pub(crate) code: &'a Code,
    /// What it is for: its title and its description.
    pub(crate) goal: String,
    /// The remarks that earlier rounds found to be wrong.
    pub(crate) rejections: Vec<Rejection>,
    /// Whose replies a judge is not shown.
    pub(crate) distrusted: HashSet<Login>,
    /// By thread id: the commit that a caller who judges names as its fix.
    pub(crate) fixed_in: HashMap<String, String>,
}

pub(crate) struct Facts<'a> {
    pub(crate) topic: &'a Topic,
    /// A judge may raise it, and never lower it.
    pub(crate) severity: Severity,
    pub(crate) lean: Option<Lean>,
    pub(crate) addressed: Option<Addressed>,
}

impl<'a> Facts<'a> {
    pub(crate) fn of(topic: &'a Topic) -> Self {
        Self {
            topic,
            severity: Severity::of_comment(topic.first().body()),
            lean: None,
            addressed: None,
        }
    }

    /// With no words to weigh, the reactions are all that there is.
    pub(super) fn has_only_a_lean(&self) -> bool {
        self.lean.is_some() && !self.topic.comments().any(|comment| has_prose(comment.body()))
    }
}

impl Case<'_> {
    pub(super) fn history(&self) -> Result<History, RespondError> {
        let [base, head] = self.code.span()?;
        Ok(History::between(&self.code.repository()?, base, head)?)
    }
}

impl Discussion {
    /// Of a long description, the start is kept, and then its Job Story and its criteria.
    pub(crate) fn goal(&self) -> String {
        const LONGEST: usize = 1_500;
        let description = self.pull.body.trim();
        let (start, rest) = description.split_at(description.floor_char_boundary(LONGEST));
        let is_title = |line: &str| {
            ["criteria", "requirement", "done when"]
                .iter()
                .any(|it| line.to_lowercase().contains(it))
        };
        let mut is_criterion =
            start.lines().rfind(|line| line.starts_with('#')).is_some_and(is_title);
        let criteria = rest.lines().filter(|line| {
            is_criterion = is_title(line) || (is_criterion && !line.starts_with('#'));
            is_criterion || line.trim_start().starts_with("- [")
        });
        let later = job_story(rest).into_iter().chain(criteria.map(str::to_owned));
        let later = cut(&Vec::from_iter(later).join("\n"), LONGEST, "…");
        format!("{}\n\n{start}{}{later}", self.pull.title, if rest.is_empty() { "" } else { "…\n" })
    }

    pub(crate) fn case(
        &self,
        judging: &Judging,
        workspace: &Workspace,
    ) -> Result<Case<'_>, RespondError> {
        Ok(Case {
            code: &self.code,
            goal: self.goal(),
            distrusted: HashSet::new(),
            fixed_in: HashMap::new(),
            rejections: Rounds::rejections_on(&self.pull, judging.temp.as_deref(), workspace)?,
        })
    }

    pub(crate) async fn facts<'a>(
        &self,
        source: &OnGitHub,
        topics: &[&'a Topic],
        warnings: &mut Warnings,
    ) -> Result<Vec<Facts<'a>>, RespondError> {
        let mut leans = self.leans(source, topics).await.unwrap_or_else(|error| {
            warnings.add(format!("reactions are left out of account: {error}"));
            HashMap::new()
        });
        let fixed = self.fixed(source).await?;
        let addressed = |topic: &Topic| {
            let is_same = |other: &Topic| {
                let [path, other_path] =
                    [topic, other].map(|it| it.thread().map(|thread| &thread.path));
                other.first().id() != topic.first().id()
                    && path == other_path
                    && Likeness::of(topic.first().body(), other.first().body()) == Likeness::Same
            };
            fixed.iter().find(|(other, _)| is_same(other)).map(|(_, addressed)| addressed.clone())
        };
        let facts = |&topic: &&'a Topic| Facts {
            lean: leans.remove(&topic.first().id()),
            addressed: addressed(topic),
            ..Facts::of(topic)
        };
        Ok(topics.iter().map(facts).collect())
    }

    /// Anyone can react, so only those with write permission count.
    async fn leans(
        &self,
        source: &OnGitHub,
        topics: &[&Topic],
    ) -> Result<HashMap<CommentId, Lean>, RespondError> {
        let roots: HashSet<CommentId> =
            topics.iter().filter_map(|topic| Some(topic.thread()?.first.id())).collect();
        let mut leans = HashMap::new();
        if roots.is_empty() {
            return Ok(leans);
        }
        for (id, reactions) in source.forge().reactions(&self.pull.id, &roots).await? {
            let mut counted = Vec::new();
            for reaction in &reactions {
                if source.may_write(&reaction.by).await? {
                    counted.push((reaction.by.as_str(), reaction.content.as_str()));
                }
            }
            leans.extend(Lean::of(counted.into_iter()).map(|lean| (id, lean)));
        }
        Ok(leans)
    }

    /// The topics in which the author, or someone who counts, says that a commit of this change is the fix.
    async fn fixed(&self, source: &OnGitHub) -> Result<Vec<(&Topic, Addressed)>, RespondError> {
        let [base, head] = self.code.span()?;
        let (history, mut fixed) =
            (History::between(&self.code.repository()?, base, head)?, Vec::new());
        for (topic, reply) in
            self.topics.iter().flat_map(|it| it.replies().iter().map(move |reply| (it, reply)))
        {
            if let Some(commit) =
                commits_named(reply.body()).iter().find_map(|digits| history.find(digits))
                && (reply.author().is_same_person(&self.pull.author)
                    || source.believes(reply.author(), self.code.policy()).await?)
            {
                fixed.push((
                    topic,
                    Addressed { url: reply.url().to_owned(), commit: to_commit(commit) },
                ));
            }
        }
        Ok(fixed)
    }
}
