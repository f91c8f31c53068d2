//! A pull request's conversation, in no particular host's shape.

use std::collections::HashMap;

use crate::{CommentId, Login, Timestamp};

/// How GitHub says that a comment's author is related to the repository.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Association {
    /// Owns the repository.
    Owner,
    /// Belongs to the organisation that owns it.
    Member,
    /// Was invited to it.
    Collaborator,
    /// Anyone else.
    Outsider,
    /// The source did not say.
    #[default]
    Unknown,
}

impl Association {
    /// Whether this is an owner, a member or a collaborator.
    pub fn is_insider(self) -> bool {
        matches!(self, Self::Owner | Self::Member | Self::Collaborator)
    }
}

/// Who edited a comment after it was posted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Only its author. With the text as first posted, if that is known.
    ByAuthor(Option<String>),
    /// This other person, at least.
    ByOther(Login),
    /// GitHub did not say.
    ByUnknown,
}

/// One comment, as it reads now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    id: CommentId,
    node_id: Option<String>,
    url: String,
    created_at: Timestamp,
    body: String,
    author: Login,
    association: Association,
    is_bot: bool,
    is_abuse: bool,
    edit: Option<Edit>,
    versions: Vec<(Timestamp, Option<String>)>,
}

impl Comment {
    /// A comment whose author's account is gone, until [`by`](Self::by) names one.
    pub fn new(
        id: CommentId,
        url: impl Into<String>,
        created_at: Timestamp,
        body: impl Into<String>,
    ) -> Self {
        let (author, association) = (Login::ghost(), Association::Outsider);
        Self {
            id,
            node_id: None,
            url: url.into(),
            created_at,
            body: body.into(),
            author,
            association,
            is_bot: false,
            is_abuse: false,
            edit: None,
            versions: Vec::new(),
        }
    }

    /// Says for what reason it was hidden, if it was.
    #[must_use]
    pub fn hidden_as(self, reason: Option<&str>) -> Self {
        let is_abuse =
            |reason: &str| ["spam", "abuse"].iter().any(|it| it.eq_ignore_ascii_case(reason));
        Self { is_abuse: reason.is_some_and(is_abuse), ..self }
    }

    /// Whether it was hidden as spam or abuse.
    pub fn is_abuse(&self) -> bool {
        self.is_abuse
    }

    /// The same comment with other words, such as a part of its own.
    #[must_use]
    pub fn saying(self, body: impl Into<String>) -> Self {
        Self { body: body.into(), ..self }
    }

    /// Names the author. A deleted account stays an outsider, whatever it once was.
    #[must_use]
    pub fn by(self, author: Login, association: Association) -> Self {
        let association = if author.is_ghost() { Association::Outsider } else { association };
        Self { author, association, ..self }
    }

    /// Says whether its author is a program.
    #[must_use]
    pub fn by_bot(self, is_bot: bool) -> Self {
        Self { is_bot, ..self }
    }

    /// Gives its id in GitHub's GraphQL API.
    #[must_use]
    pub fn with_node_id(self, node_id: Option<String>) -> Self {
        Self { node_id, ..self }
    }

    /// Its id in GitHub's GraphQL API, if that is known.
    pub fn node_id(&self) -> Option<&str> {
        self.node_id.as_deref()
    }

    /// Says whether it was edited, and by whom.
    #[must_use]
    pub fn with_edit(self, edit: Option<Edit>) -> Self {
        Self { edit, ..self }
    }

    /// Gives the texts that it has had, oldest first, each with its time. A text may not be known.
    #[must_use]
    pub fn with_versions(self, versions: Vec<(Timestamp, Option<String>)>) -> Self {
        Self { versions, ..self }
    }

    /// As it read at `time`, when it had been posted. Nothing if it was edited since, from a text that is not known.
    pub fn as_of(&self, time: &Timestamp) -> Option<Self> {
        let edits = self.versions.get(1..).unwrap_or_default();
        let earlier = edits.partition_point(|(at, _)| !at.is_after(time));
        if earlier == edits.len() {
            return Some(self.clone());
        }
        let (body, edit) = (self.versions[earlier].1.clone()?, self.edit.clone());
        Some(Self { body, edit: edit.filter(|_| earlier > 0), ..self.clone() })
    }

    /// Whether its author is a program.
    pub fn is_by_bot(&self) -> bool {
        self.is_bot || self.author.is_bot()
    }

    /// Who edited it, if it is known to have been edited.
    pub fn edit(&self) -> Option<&Edit> {
        self.edit.as_ref()
    }

    /// GitHub's id.
    pub fn id(&self) -> CommentId {
        self.id
    }

    /// Where a person can read it.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// When it was first posted.
    pub fn created_at(&self) -> &Timestamp {
        &self.created_at
    }

    /// Its whole text, tag included.
    pub fn body(&self) -> &str {
        &self.body
    }

    /// Who wrote it.
    pub fn author(&self) -> &Login {
        &self.author
    }

    /// How its author is related to the repository.
    pub fn association(&self) -> Association {
        self.association
    }
}

/// All the comments of one pull request, each once, in the order given.
///
/// Collect it from comments. Where an id repeats, as when pages overlap, the later copy is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conversation {
    comments: Vec<Comment>,
    positions: HashMap<CommentId, usize>,
}

impl Conversation {
    /// The ids of its comments.
    pub fn ids(&self) -> Vec<CommentId> {
        self.comments().iter().map(Comment::id).collect()
    }

    /// The comments.
    pub fn comments(&self) -> &[Comment] {
        &self.comments
    }

    /// The comment with this id, unless it was deleted.
    pub fn get(&self, id: CommentId) -> Option<&Comment> {
        self.position(id).map(|position| &self.comments[position])
    }

    pub(crate) fn position(&self, id: CommentId) -> Option<usize> {
        self.positions.get(&id).copied()
    }
}

impl FromIterator<Comment> for Conversation {
    fn from_iter<I: IntoIterator<Item = Comment>>(comments: I) -> Self {
        let comments = comments.into_iter();
        let expected = comments.size_hint().0;
        let mut all = Self {
            comments: Vec::with_capacity(expected),
            positions: HashMap::with_capacity(expected),
        };
        for comment in comments {
            let position = *all.positions.entry(comment.id).or_insert(all.comments.len());
            match all.comments.get_mut(position) {
                Some(earlier) => *earlier = comment,
                None => all.comments.push(comment),
            }
        }
        all
    }
}
