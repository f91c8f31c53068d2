//! Inline threads. Gitea lists only comments, and a reply is one on the same line in the same review.

use review_forge::{ChangedFile, Pull};
use review_model::{Comment, Login, PullRequest, Resolution, Thread, ThreadAnchor};
use review_triage::{Patch, Row, Side};
use serde::Deserialize;

use crate::reviews::{Written, path_of};
use crate::wire::{Account, Said};
use crate::{Asked, Gitea};

#[derive(Deserialize)]
struct Inline {
    #[serde(flatten)]
    said: Said,
    path: String,
    /// Its line in the new file, or 0.
    position: u32,
    /// Its line in the old file, or 0.
    original_position: u32,
    diff_hunk: String,
    resolver: Option<Account>,
}

impl Inline {
    /// As if it had started a thread in `review`. Its own `commit_id` is the one that last edited its line.
    fn into_thread(self, review: &Written) -> Thread {
        let mut anchor = ThreadAnchor::default();
        (anchor.commit, anchor.hunk) = (review.commit(), self.diff_hunk);
        anchor.is_on_base = self.original_position > 0;
        anchor.original_line = Some(self.position.max(self.original_position)).filter(|it| *it > 0);
        anchor.is_on_file = anchor.original_line.is_none();
        let resolution = self.resolver.as_ref().map_or(Resolution::Unresolved, |resolver| {
            Resolution::Resolved(Account::known(Some(resolver)).unwrap_or_else(Login::ghost))
        });
        let first = Comment::from(self.said);
        Thread::new(first.id().to_string(), self.path, anchor, resolution, first)
    }
}

impl Gitea {
    /// Those of `reviews`, oldest first.
    pub(crate) async fn threads_in(&self, pull: &Pull, reviews: &[Written]) -> Asked<Vec<Thread>> {
        let mut threads = Vec::new();
        for review in reviews.iter().filter(|it| it.state().is_some() && it.comments_count > 0) {
            threads.extend(self.threads_of(&pull.id, review).await?);
        }
        let is_current = |it: &Thread| it.anchor.commit.as_ref() == Some(&pull.head_commit);
        let files = if threads.iter().all(is_current) {
            Vec::new()
        } else {
            self.files_of(&pull.id).await?
        };
        for thread in &mut threads {
            match is_current(thread) {
                true => thread.anchor.line = thread.anchor.original_line,
                false => follow(thread, &files),
            }
        }
        threads.sort_by_key(|thread| thread.first.id());
        Ok(threads)
    }

    pub(crate) async fn threads_of(
        &self,
        pull: &PullRequest,
        review: &Written,
    ) -> Asked<Vec<Thread>> {
        let path = format!("{}/{}/comments", path_of(pull), review.id);
        let comments: Vec<Inline> = self.api.get(&path, &format!("review of {pull}")).await?;
        let mut all = Vec::from_iter(comments.into_iter().map(|it| it.into_thread(review)));
        let place = |it: &Thread| (it.path.clone(), it.anchor.is_on_base, it.anchor.original_line);
        all.sort_by_cached_key(|it| (place(it), it.first.id()));
        let joined = |comments: &[Thread]| {
            let mut thread = comments[0].clone();
            thread.replies = comments[1..].iter().map(|it| it.first.clone()).collect();
            thread
        };
        Ok(all.chunk_by(|one, next| place(one) == place(next)).map(joined).collect())
    }
}

/// Gitea says neither where a line is now nor whether it was edited, so its text is looked for in
/// today's diff. Where that cannot tell, the thread has no line and is not outdated.
fn follow(Thread { path, anchor, .. }: &mut Thread, files: &[ChangedFile]) {
    let side = if anchor.is_on_base { Side::Left } else { Side::Right };
    let is_it = |row: &&Row| row.line(side).is_some() && row.line(side) == anchor.original_line;
    let then = Patch::read(&anchor.hunk);
    let Some(then) = then.rows().iter().find(is_it) else { return };
    let file = files.iter().find(|it| it.path == *path || it.renamed_from.as_ref() == Some(path));
    let now = Patch::read(file.and_then(|it| it.patch.as_deref()).unwrap_or_default());
    let text = |row: &Row| row.text.get(1..).unwrap_or_default().trim_end().to_owned();
    let alike = now.rows().iter().filter(|row| text(row) == text(then));
    let lines = Vec::from_iter(alike.filter_map(|row| row.line(side)));
    anchor.is_outdated = lines.is_empty();
    anchor.line = match lines[..] {
        [only] => Some(only),
        _ => anchor.original_line.filter(|line| lines.contains(line)),
    };
}
