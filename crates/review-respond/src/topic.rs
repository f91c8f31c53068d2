//! Something said on a pull request that wants an answer: a thread, or a remark that has none.

use std::fmt;

use review_flow::{Code, Feedback};
use review_model::tag::{self, Reading};
use review_model::{Comment, CommentId, Label, Login, Review, ReviewState, Thread};
use review_triage::{Finding, Stance, asks_for_something, findings_in, marker};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the marker of an observation from a local round starts.
pub(crate) const OBSERVATION: &str = "observation ";

/// Where a remark was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpotKind {
    /// In a thread on a line.
    #[default]
    Line,
    /// In a thread on a whole file.
    File,
    /// In the body of a review.
    Review,
    /// In the conversation.
    Conversation,
}

/// Which thread or remark is meant, and where it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Spot {
    /// GitHub's node id.
    pub id: String,
    /// Where it was made.
    pub kind: SpotKind,
    /// Its file, if it is a thread.
    pub path: Option<String>,
    /// Its line today. A thread on a whole file has none, and neither has an outdated one.
    pub line: Option<u32>,
    /// Its line when it was made.
    pub original_line: Option<u32>,
    /// Whether its lines were edited since.
    pub is_outdated: bool,
    /// The block that it is on.
    pub block: Option<Label>,
    /// The id of its first comment.
    pub reply_target_id: Option<CommentId>,
    /// That comment's address.
    pub url: String,
}

impl fmt::Display for Spot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, &self.path, self.line, self.original_line) {
            (SpotKind::Review, ..) => write!(formatter, "(review)"),
            (SpotKind::Conversation, ..) => write!(formatter, "(conversation)"),
            (_, None, ..) => write!(formatter, "{}", self.id),
            (SpotKind::File, Some(path), ..) => write!(formatter, "{path} (whole file)"),
            (_, Some(path), Some(line), _) => write!(formatter, "{path}:{line}"),
            (_, Some(path), None, Some(line)) => {
                write!(formatter, "{path} (outdated, was line {line})")
            }
            (_, Some(path), None, None) => write!(formatter, "{path} (outdated)"),
        }
    }
}

/// `path:line`, or the path alone.
pub(crate) fn place(path: &str, line: Option<u32>) -> String {
    line.map_or(path.to_owned(), |line| format!("{path}:{line}"))
}

#[derive(Clone)]
pub(crate) enum Topic {
    Thread(Thread),
    /// Its replies are the conversation's comments that name it in a marker, and its author's next words.
    Remark {
        kind: SpotKind,
        first: Comment,
        replies: Vec<Comment>,
    },
}

impl Topic {
    /// The threads, and then the reviews and untagged comments that ask something of `author`.
    pub(crate) fn all_in(
        Feedback { conversation, reviews, threads, .. }: Feedback,
        author: &Login,
    ) -> Vec<Self> {
        let is_talk = |said: &Comment| {
            tag::read(said.body()) == Reading::Conversation && !marker::is_bookkeeping(said.body())
        };
        let asks = |said: &Comment| {
            let is_others = !said.author().is_same_person(author);
            marker::has_kind(said.body(), Finding::MARKER_KIND)
                || (is_others && asks_for_something(said.body(), said.is_by_bot()))
        };
        let reviews = Vec::from_iter(reviews.into_iter().map(|review| match &review.said {
            said if said.is_by_bot() && is_talk(said) && !asks(said) => {
                let found = findings_in(said.body()).map(|found| said.clone().saying(found));
                (review, found)
            }
            _ => (review, None),
        }));
        let reviewed =
            reviews.iter().filter_map(|(Review { said, state, .. }, found)| match state {
                ReviewState::Dismissed => None,
                _ if found.is_some() => found.as_ref(),
                ReviewState::ChangesRequested => (!said.body().trim().is_empty()).then_some(said),
                _ => asks(said).then_some(said),
            });
        let (asking, others): (Vec<&Comment>, Vec<&Comment>) =
            conversation.comments().iter().partition(|it| is_talk(it) && asks(it));
        let remark = |kind, first: &Comment| {
            let answers = |said: &Comment| marker::answers(said.body(), first.id());
            let is_reply = |said: &&&Comment| {
                answers(said) || (said.author().is_same_person(first.author()) && is_talk(said))
            };
            let replies = others.iter().skip_while(|said| !answers(said)).filter(is_reply);
            Self::Remark {
                kind,
                first: first.clone(),
                replies: replies.copied().cloned().collect(),
            }
        };
        let reviewed =
            reviewed.filter(|said| is_talk(said)).map(|said| remark(SpotKind::Review, said));
        let commented = asking.iter().map(|first| remark(SpotKind::Conversation, first));
        threads.into_iter().map(Self::Thread).chain(reviewed).chain(commented).collect()
    }

    pub(crate) fn id(&self) -> String {
        match self {
            Self::Thread(thread) => thread.id.clone(),
            Self::Remark { first, .. } => {
                first.node_id().map_or(first.id().to_string(), str::to_owned)
            }
        }
    }

    pub(crate) fn thread(&self) -> Option<&Thread> {
        match self {
            Self::Thread(thread) => Some(thread),
            Self::Remark { .. } => None,
        }
    }

    pub(crate) fn first(&self) -> &Comment {
        match self {
            Self::Thread(Thread { first, .. }) | Self::Remark { first, .. } => first,
        }
    }

    pub(crate) fn replies(&self) -> &[Comment] {
        match self {
            Self::Thread(Thread { replies, .. }) | Self::Remark { replies, .. } => replies,
        }
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = &Comment> {
        [self.first()].into_iter().chain(self.replies())
    }

    pub(crate) fn last(&self) -> &Comment {
        self.replies().last().unwrap_or(self.first())
    }

    pub(crate) fn is_resolved(&self) -> bool {
        self.thread().is_some_and(Thread::is_resolved)
    }

    pub(crate) fn is_open_thread(&self) -> bool {
        self.thread().is_some_and(|thread| !thread.is_resolved())
    }

    /// Whether `name` is its id, or the id or the address of one of its comments.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        let number = name.rsplit_once('#').map_or(name, |(_, fragment)| {
            fragment.trim_start_matches(|character: char| !character.is_ascii_digit())
        });
        let number = number.parse().ok();
        name == self.id()
            || self.comments().any(|it| Some(it.id()) == number || it.node_id() == Some(name))
    }

    /// Whether one of `names` is its name, or there are none.
    pub(crate) fn is_selected_by(&self, names: &[String]) -> bool {
        names.is_empty() || names.iter().any(|name| self.is_named(name))
    }

    /// How its first comment starts.
    pub(crate) fn summary(&self) -> String {
        const LONGEST: usize = 120;
        review_triage::summary_of(self.first().body(), LONGEST)
    }

    /// Whether `reply` claims to answer it.
    pub(crate) fn is_marked_by(&self, reply: &Comment) -> bool {
        marker::answers(reply.body(), self.first().id())
    }

    /// Whether `reply` is a person's, and so wants an answer again.
    pub(crate) fn is_news(&self, reply: &Comment) -> bool {
        !reply.is_by_bot() && !self.is_marked_by(reply)
    }

    /// Changes when its first comment is edited.
    pub(crate) fn digest(&self) -> String {
        crate::digest(self.first().body().as_bytes())[..16].to_owned()
    }

    /// The stance of the last reply that `is_believed`, unless a person has written since.
    pub(crate) fn stance(&self, is_believed: impl Fn(&Comment) -> bool) -> Option<Stance> {
        let answers = |reply: &Comment| self.is_marked_by(reply) && is_believed(reply);
        match self.replies().iter().rfind(|reply| answers(reply) || self.is_news(reply)) {
            Some(last) => answers(last).then(|| Stance::in_reply(last.body())),
            // An observation is posted for people to discuss.
            None => marker::has_kind(self.first().body(), OBSERVATION).then_some(Stance::Flagged),
        }
    }

    pub(crate) fn spot(&self, code: &Code) -> Spot {
        let (id, reply_target_id, url) =
            (self.id(), Some(self.first().id()), self.first().url().to_owned());
        let spot = Spot { id, reply_target_id, url, ..Spot::default() };
        match self {
            Self::Remark { kind, .. } => Spot { kind: *kind, ..spot },
            Self::Thread(thread @ Thread { anchor, .. }) => Spot {
                kind: if anchor.is_on_file { SpotKind::File } else { SpotKind::Line },
                path: Some(thread.path.clone()),
                line: anchor.line,
                original_line: anchor.original_line,
                is_outdated: anchor.is_outdated,
                block: Some(code.place(thread)),
                ..spot
            },
        }
    }
}
