//! What someone does from a page that shows them the change.

use review_model::tag::{self, Reading, SAID, Tag, VerdictTag};
use review_model::{Comment, Judgement, Label, Login, Review, ReviewState, Role, Target, Thread};
use serde::Deserialize;

use super::{Check, Opinion, Posting, Ready, Voice, marked};
use crate::loading::{Load, Loaded};
use crate::{FlowError, Source, StatusJob, View, Warnings, Workspace};

/// One thing to do. Doing it twice does it once.
#[derive(Debug, Deserialize)]
#[serde(tag = "act", rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Act {
    /// Post a review comment, a verdict or a decision.
    Tag {
        /// The tag. Its `at:` is set anew.
        text: String,
    },
    /// Approve, or request changes.
    Review {
        /// Which of the two.
        approves: bool,
        /// What is said with it.
        text: String,
    },
    /// Reply in a thread.
    Reply {
        /// Its id.
        thread: String,
        /// The reply.
        text: String,
    },
    /// Resolve a thread.
    Resolve {
        /// Its id.
        thread: String,
        /// How many of its comments were shown.
        seen: usize,
    },
}

/// Carries out an [`Act`] on the change as it was shown, with the checks of [`PostJob`](super::PostJob).
pub struct ActJob {
    source: Source,
    posting: Posting,
    view: View,
    act: Act,
}

impl ActJob {
    /// `act` on the pull request of `subject`, by someone who had `view` before them.
    pub fn new(subject: StatusJob, view: View, act: Act) -> Self {
        let (StatusJob { source, settings }, at) = (subject, Some(view.commit.to_string()));
        let role = match act.tag() {
            Some(Tag::Comment(tag)) => tag.role().clone(),
            Some(Tag::Verdict(tag)) => tag.role().clone(),
            _ => Role::default(),
        };
        Self { source, posting: Posting { settings, role, at, dry_run: false }, view, act }
    }

    /// Whether anything was posted. Nothing is where it had been already.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<bool, FlowError> {
        let voice = match &self.source {
            Source::GitHub(on_forge) => Some(Voice::Forge(on_forge.forge())),
            Source::Offline(offline) => offline.conversation.pen.as_ref().map(Voice::File),
        };
        let unknown =
            || refusal("it is not known who you are: log in, or offline pass `--as LOGIN`");
        let (voice, viewer) = voice.zip(self.source.viewer().await).ok_or_else(unknown)?;
        let mut loaded = self.source.load(workspace, &self.posting.settings, warnings).await?;
        voice.introduce(&viewer, &mut loaded).await;

        let named = match self.act.tag() {
            Some(Tag::Comment(tag)) => vec![tag.label().clone()],
            Some(Tag::Verdict(tag)) => blocks_of(&tag),
            _ => Vec::new(),
        };
        let check = |check: &Check<'_>| self.checked(check, warnings);
        let tags = self.posting.check(&loaded, &named, Some(&viewer), workspace, check)?;
        let acting = Acting { job: &self, voice, viewer, loaded: &loaded };
        match &self.act {
            Act::Tag { .. } => {
                let posted = self.posting.post(voice, tags, &loaded).await?;
                Ok(posted.iter().any(|tag| tag.posted))
            }
            Act::Review { approves, text } => acting.review(*approves, text.trim()).await,
            Act::Reply { thread, text } => acting.reply(acting.thread(thread)?, text.trim()).await,
            Act::Resolve { thread, seen } => acting.resolve(acting.thread(thread)?, *seen).await,
        }
    }

    /// The tags to post, if the act may be done.
    fn checked(&self, check: &Check<'_>, warnings: &mut Warnings) -> Result<Vec<Ready>, FlowError> {
        let text = match &self.act {
            Act::Tag { text } => text,
            Act::Review { .. } => return check.is_as_in(&self.view).map(|()| Vec::new()),
            Act::Reply { .. } | Act::Resolve { .. } => return Ok(Vec::new()),
        };
        let tags = match tag::read(text) {
            Reading::Tagged { tag: Tag::Comment(tag), .. } => {
                vec![check.comment(tag.label(), tag.kind(), tag.text())?]
            }
            Reading::Tagged { tag: Tag::Verdict(tag), .. } => {
                check.is_as_in(&self.view)?;
                self.verdicts(check, &tag, warnings)?
            }
            Reading::Tagged { tag: Tag::Decision(tag), .. } => {
                check.decisions(tag.ids(), tag.action(), tag.outcome(), tag.reason(), warnings)?
            }
            Reading::Malformed(fault) => return Err(fault.into()),
            _ => return Err(refusal("this is no review comment, verdict or decision")),
        };
        let below = tag::below_verdict(text).map(|remark| format!("\n\n{remark}"));
        tags.into_iter().map(|tag| check.ready(tag, below.as_deref().unwrap_or_default())).collect()
    }

    fn verdicts(
        &self,
        check: &Check<'_>,
        tag: &VerdictTag,
        warnings: &mut Warnings,
    ) -> Result<Vec<Tag>, FlowError> {
        let opinion = match (tag.reason(), tag.judgement()) {
            (Some(reason), _) => Opinion::Waive(reason.to_owned()),
            (None, Judgement::Changes) => Opinion::Changes,
            (None, _) => Opinion::Ok,
        };
        let mut tags = match &blocks_of(tag)[..] {
            [] => Vec::new(),
            blocks => check.verdicts(blocks, &opinion, warnings)?,
        };
        let built = tag.targets().iter().filter(|(target, _)| *target != Target::Block);
        if let Ok(built) = VerdictTag::ok(built.cloned()) {
            tags.push(check.verdict(built, &opinion, &self.view.commit)?);
        }
        Ok(tags)
    }
}

impl Act {
    fn tag(&self) -> Option<Tag> {
        let Self::Tag { text } = self else { return None };
        if let Reading::Tagged { tag, .. } = tag::read(text) { Some(tag) } else { None }
    }
}

impl Check<'_> {
    /// A verdict covers what its commit changes against today's base, which must be what was read.
    fn is_as_in(&self, view: &View) -> Result<(), FlowError> {
        let is_same = self.commit_read()?.changeset().and_then(View::of).as_ref() == Some(view);
        let why =
            "the base has changed, and with it what this commit changes: load the new version";
        is_same.then_some(()).ok_or_else(|| refusal(why))
    }
}

/// What is at hand for the acts that are no tags.
struct Acting<'a> {
    job: &'a ActJob,
    voice: Voice<'a>,
    viewer: Login,
    loaded: &'a Loaded,
}

impl Acting<'_> {
    async fn review(&self, approves: bool, text: &str) -> Result<bool, FlowError> {
        if text.is_empty() && !approves {
            return Err(refusal("a request for changes must say what is to change"));
        }
        let (loaded, commit) = (self.loaded, &self.job.view.commit);
        let state = if approves { ReviewState::Approved } else { ReviewState::ChangesRequested };
        let own = Vec::from_iter(loaded.reviews.iter().filter(|it| self.is_own(&it.said)));
        let stands = |last: &&Review| {
            let mut comments = loaded.conversation.comments().iter();
            let is_overtaken = comments
                .any(|it| self.is_own(it) && it.created_at().is_after(last.said.created_at()));
            (last.state, last.commit.as_ref()) == (state, Some(commit))
                && says(&last.said, text)
                && !is_overtaken
        };
        if own.last().is_some_and(stands) {
            return Ok(false);
        }
        let body = marked(text, SAID, &format!("{commit} {} {text}", own.len()))?;
        match self.voice {
            Voice::Forge(forge) => {
                forge.take_side(&loaded.pull, commit, approves, &body).await?.map_err(refusal)?
            }
            Voice::File(pen) => {
                pen.review(commit, approves, &body, &self.job.posting.settings.now)?
            }
        };
        Ok(true)
    }

    async fn reply(&self, thread: &Thread, text: &str) -> Result<bool, FlowError> {
        let Voice::Forge(forge) = self.voice else { return Ok(false) };
        if text.is_empty() {
            return Err(refusal("the reply is empty"));
        }
        if thread.replies.last().is_some_and(|last| self.is_own(last) && says(last, text)) {
            return Ok(false);
        }
        let body = marked(text, SAID, &format!("{} {} {text}", thread.id, thread.replies.len()))?;
        forge.reply(&self.loaded.pull, thread, &body).await?.map_err(refusal).map(|_| true)
    }

    async fn resolve(&self, thread: &Thread, seen: usize) -> Result<bool, FlowError> {
        let Voice::Forge(forge) = self.voice else { return Ok(false) };
        if thread.is_resolved() {
            return Ok(false);
        }
        if thread.comments().skip(seen).any(|unseen| !self.is_own(unseen)) {
            return Err(refusal("the thread has a new reply: read that first"));
        }
        forge.resolve(&[&thread.id]).await.into_iter().try_for_each(|it| it.map_err(refusal))?;
        Ok(true)
    }

    /// A saved conversation has none.
    fn thread(&self, id: &str) -> Result<&Thread, FlowError> {
        let found = self.loaded.threads.iter().find(|thread| thread.id == id);
        found.ok_or_else(|| refusal("that thread is no longer on the pull request"))
    }

    fn is_own(&self, said: &Comment) -> bool {
        said.author().is_same_person(&self.viewer)
    }
}

/// Whether `said` is `text`, with the marker that it was posted with.
fn says(said: &Comment, text: &str) -> bool {
    said.body().rsplit_once(tag::MARKER).is_some_and(|(before, _)| before.trim() == text)
}

fn blocks_of(tag: &VerdictTag) -> Vec<Label> {
    let blocks = tag.targets().iter().filter(|(target, _)| *target == Target::Block);
    blocks.map(|(_, label)| label.clone()).collect()
}

fn refusal(why: impl ToString) -> FlowError {
    FlowError::Refusal(why.to_string())
}
