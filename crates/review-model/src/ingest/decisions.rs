//! Applying `resolve:` tags, each once and in the order in which they were written.

use std::collections::HashMap;

use super::Run;
use crate::decision::Refusal;
use crate::tag::DecisionTag;
use crate::{Association, Comment, Conversation, Decision, Move, OtherKeys, ReviewComment};

impl Run<'_> {
    pub(super) fn apply_decisions(&mut self, mut tags: Vec<(&Comment, DecisionTag)>) {
        tags.sort_by_key(|(comment, _)| (comment.created_at(), comment.id()));
        let positions: HashMap<_, usize> =
            self.records.comments.iter().map(ReviewComment::id).zip(0..).collect();
        for (comment, tag) in &tags {
            for id in tag.ids() {
                let result = match positions.get(id) {
                    Some(&position) => apply_once(
                        &mut self.records.comments[position],
                        comment,
                        tag,
                        self.conversation,
                    ),
                    None => Err(format!("{} has no review comment with that id", self.pull)),
                };
                if let Err(why) = result {
                    self.report(comment, format!("{id} was not {}: {why}", tag.action()));
                }
            }
        }
    }
}

/// A refusal is remembered: tried again on a later status, the tag would do what nobody decided.
fn apply_once(
    record: &mut ReviewComment,
    comment: &Comment,
    tag: &DecisionTag,
    all: &Conversation,
) -> Result<(), String> {
    if record.decisions().contains(&comment.id()) {
        return Ok(());
    }
    if let Some(error) = record.refusal_of(comment.id(), tag.action()) {
        return Err(error.to_owned());
    }
    check_permission(record, comment, tag.action())
        .and_then(|()| check_order(record, comment, all))
        .and_then(|()| {
            record.decide(Decision::tagged(tag, comment)).map_err(|error| error.to_string())
        })
        .inspect_err(|error| {
            let (comment_id, decision) = (comment.id(), tag.action());
            record.remember(Refusal {
                comment_id,
                decision,
                error: error.clone(),
                other: OtherKeys::new(),
            });
        })
}

fn check_permission(record: &ReviewComment, comment: &Comment, action: Move) -> Result<(), String> {
    let (author, reviewer) = (comment.author(), record.reviewer());
    if comment.association().is_insider()
        || (action == Move::Withdraw && author.is_same_person(reviewer))
    {
        return Ok(());
    }
    let standing = match comment.association() {
        Association::Unknown => "is not known to be",
        _ => "is not",
    };
    let own = if reviewer.is_ghost() {
        String::new()
    } else {
        format!(", and {reviewer} may withdraw it")
    };
    Err(format!("{author} {standing} an owner, member or collaborator; one of them decides{own}"))
}

/// Catches the refusals of tools that do not remember them, and tags that were edited afterwards.
fn check_order(
    record: &ReviewComment,
    comment: &Comment,
    all: &Conversation,
) -> Result<(), String> {
    let is_later = |&applied| match all.get(applied) {
        Some(applied) => {
            (applied.created_at(), applied.id()) > (comment.created_at(), comment.id())
        }
        None => applied > comment.id(),
    };
    if record.decisions().last().is_some_and(is_later) {
        return Err(
            "a later decision has been applied already; post this one again if it still holds"
                .to_owned(),
        );
    }
    Ok(())
}
