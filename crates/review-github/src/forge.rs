//! GitHub as a [`Forge`]: which of its routes answers each question, and what it cannot tell.

use std::collections::{HashMap, HashSet};

use review_forge::{
    Able, DatedStatus, Forge, Listing, Overview, Protection, ReleaseFile, Transcript, Unable,
};
use review_model::{
    Comment, CommentId, Commit, Conversation, Course, Login, PullRequest, Pushed, Repo, Review,
    Team, Thread, Timestamp,
};
use secrecy::SecretString;

use crate::conversation::Rewriting;
use crate::{
    ChangedFile, Check, Client, CommitStatus, GitHubError, Host, InlineDraft, Issue, Partly, Pull,
    Push, Reaction,
};

type Asked<T> = Result<T, GitHubError>;

/// What GitHub does not have for this token, it cannot tell.
fn unless_withheld<T>(told: Asked<T>) -> Asked<Able<T>> {
    match told {
        Err(error) if error.is_absence() || matches!(error, GitHubError::Forbidden { .. }) => {
            Ok(Err(Unable::because(error)))
        }
        told => told.map(Ok),
    }
}

#[review_forge::async_trait]
impl Forge for Client {
    fn site(&self) -> Host {
        self.host()
    }

    fn has_token(&self) -> bool {
        Self::has_token(self)
    }

    fn git_authorization(&self, clone_url: &str) -> Option<(String, SecretString)> {
        Self::git_authorization(self, clone_url)
    }

    async fn pull(&self, pull: &PullRequest) -> Asked<Pull> {
        Self::pull(self, pull).await
    }

    async fn pulls(&self, repo: &Repo, which: Listing<'_>) -> Asked<Vec<Pull>> {
        match which {
            Listing::Open => self.open_pulls(repo).await,
            Listing::LatelyEnded => self.lately_closed_pulls(repo).await,
            Listing::OpenFrom { branch, owner } => self.pulls_from(repo, owner, branch).await,
            Listing::EverFrom(branch) => {
                let ended =
                    self.pulls_of_branch(repo, "closed", Some(repo.owner()), branch).await?;
                Ok([ended, self.pulls_from(repo, Some(repo.owner()), branch).await?].concat())
            }
            other => Err(GitHubError::NotFound {
                what: format!("{other:?}"),
                has_token: self.has_token(),
            }),
        }
    }

    async fn stack_trunk(&self, pull: &PullRequest) -> Option<String> {
        Self::stack_trunk(self, pull).await
    }

    async fn conversation(&self, pull: &PullRequest) -> Asked<Conversation> {
        Self::conversation(self, pull).await
    }

    async fn conversation_with_edits(&self, pull: &Pull) -> Asked<Conversation> {
        Self::conversation_with_edits(self, pull).await
    }

    async fn with_editors(&self, pull: &PullRequest, edited: Vec<Comment>) -> Vec<Comment> {
        let edits = edited.iter().map(|comment| (comment.id(), Rewriting::unknown(Vec::new())));
        self.with_edits(pull, edits.collect(), edited).await
    }

    async fn reviews(&self, pull: &PullRequest) -> Asked<Vec<Review>> {
        Self::reviews(self, pull).await
    }

    async fn threads(&self, pull: &PullRequest) -> Asked<Partly<Vec<Thread>>> {
        Self::threads(self, pull).await
    }

    async fn inline_comments(&self, pull: &Pull) -> Asked<Vec<Thread>> {
        self.threads_by_rest(pull).await
    }

    async fn inline_comments_since(&self, pull: &Pull, time: &Timestamp) -> Asked<Vec<Thread>> {
        let since = format!("&since={}", review_forge::http::encode(time.as_str()));
        Ok(self
            .inline_listing_with(&pull.id, &since)
            .await?
            .into_iter()
            .map(Thread::from)
            .collect())
    }

    async fn reviews_and_threads(&self, pull: &Pull) -> Option<(Vec<Review>, Vec<Thread>)> {
        self.reviews_with_threads(pull).await
    }

    async fn course(&self, pull: &PullRequest, is_degraded: bool) -> Asked<Course> {
        if !is_degraded
            && let Ok(course) = self.course_by_graphql(pull).await
            && course.errors.is_empty()
        {
            return Ok(course.found);
        }
        self.course_by_rest(pull).await
    }

    async fn pushes(&self, repo: &Repo, branch: &str) -> Asked<Able<Vec<Push>>> {
        unless_withheld(Self::pushes(self, repo, branch).await)
    }

    async fn transcript(&self, pull: &Pull) -> Option<Transcript> {
        self.transcript_of(pull).await
    }

    async fn merged_with(
        &self,
        repo: &Repo,
        commits: &[Commit],
    ) -> Asked<Able<Vec<Option<Vec<Pull>>>>> {
        self.pulls_merged_with(repo, commits).await.map(Ok)
    }

    async fn pushes_by(
        &self,
        repo: &Repo,
        branch: &str,
    ) -> Asked<Able<Vec<(Push, Option<Login>)>>> {
        unless_withheld(self.activity(repo, branch).await)
    }

    async fn attributed_commits(&self, pull: &PullRequest) -> Asked<Able<Vec<Pushed>>> {
        unless_withheld(self.commits_of(pull).await)
    }

    async fn team_members(&self, team: &Team) -> Asked<Able<Option<Vec<Login>>>> {
        self.members_of(team).await
    }

    async fn request_review(&self, pull: &PullRequest, login: &Login) -> Asked<Able<()>> {
        self.ask_for_review(pull, login).await
    }

    async fn may_write(&self, repo: &Repo, login: &Login) -> Asked<Able<bool>> {
        let why = match self.can_write(repo, login).await {
            Err(GitHubError::TokenNeeded(_)) => {
                "that needs a token: set GH_TOKEN, or run `gh auth login`"
            }
            Err(GitHubError::Forbidden { .. }) => {
                "GitHub tells only those with write permission: use such a token"
            }
            told => return told.map(Ok),
        };
        Ok(Err(Unable::because(why)))
    }

    /// An organisation's list of collaborators leaves out those who write through a team.
    async fn is_author_alone(&self, pull: &Pull) -> bool {
        let is_author = |writer: &Login| writer.is_same_person(&pull.author);
        pull.is_in_personal_repo
            && self.some_writers(pull.id.repo()).await.is_ok_and(|all| all.iter().all(is_author))
    }

    async fn viewer(&self) -> Option<Login> {
        Self::viewer(self).await
    }

    fn workflow_login(&self) -> Login {
        crate::commit_status::WORKFLOW_LOGIN.parse().expect("this is a login")
    }

    async fn post_once(
        &self,
        pull: &PullRequest,
        body: &str,
        known: &[CommentId],
    ) -> Asked<Comment> {
        self.post_comment(pull, body, |comment| known.contains(&comment.id())).await
    }

    async fn rewrite(&self, repo: &Repo, id: CommentId, body: &str) -> Asked<bool> {
        match self.edit_comment(repo, id, body).await {
            Err(GitHubError::NotFound { .. }) => Ok(false),
            edited => edited.map(|()| true),
        }
    }

    async fn delete(&self, repo: &Repo, id: CommentId) -> Asked<()> {
        self.delete_comment(repo, id).await
    }

    async fn has_status(&self, repo: &Repo, commit: &Commit, status: &CommitStatus) -> Asked<bool> {
        Self::has_status(self, repo, commit, status).await
    }

    async fn latest_statuses(
        &self,
        repo: &Repo,
        commits: &[Commit],
    ) -> Asked<Vec<Vec<DatedStatus>>> {
        self.statuses_of_each(repo, commits).await
    }

    async fn set_status(&self, repo: &Repo, commit: &Commit, status: &CommitStatus) -> Asked<()> {
        Self::set_status(self, repo, commit, status).await
    }

    async fn wait_for_turn(&self) {
        Self::wait_for_turn(self).await;
    }

    async fn pause(&self, looked: u32) {
        Self::pause(self, looked).await;
    }

    async fn overview(&self, repo: &Repo) -> Asked<Able<Overview>> {
        unless_withheld(self.overview_of(repo).await)
    }

    async fn protections(&self, repo: &Repo, branch: &str) -> Partly<Vec<Protection>> {
        self.protections_of(repo, branch).await
    }

    async fn disabled_workflows(&self, repo: &Repo) -> Able<Vec<String>> {
        self.workflows_off(repo).await.map_err(Unable::because)
    }

    async fn workflow_values(&self, repo: &Repo) -> Able<Vec<String>> {
        self.names_of_values(repo).await.map_err(|error| match error {
            GitHubError::Forbidden { .. }
            | GitHubError::NotFound { .. }
            | GitHubError::TokenNeeded(_) => {
                Unable::because("only an administrator can list the secrets")
            }
            error => Unable::because(error),
        })
    }

    async fn release_files(&self, repo: &Repo, tag: &str) -> Able<Vec<ReleaseFile>> {
        self.files_of_release(repo, tag).await.map_err(Unable::because)
    }

    async fn download(&self, url: &str) -> Able<Vec<u8>> {
        self.api.download(url).await
    }

    async fn changed_files(&self, pull: &PullRequest) -> Asked<Vec<ChangedFile>> {
        Self::changed_files(self, pull).await
    }

    async fn checks(&self, repo: &Repo, commit: &Commit) -> Partly<Vec<Check>> {
        let mut all = Partly::<Vec<Check>>::default();
        for listed in [self.check_runs(repo, commit).await, self.statuses(repo, commit).await] {
            match listed {
                Ok(checks) => all.found.extend(checks),
                Err(error) => all.errors.push(error.to_string()),
            }
        }
        all
    }

    async fn issue(&self, repo: &Repo, number: u64) -> Asked<Issue> {
        Self::issue(self, repo, number).await
    }

    async fn reactions(
        &self,
        pull: &PullRequest,
        wanted: &HashSet<CommentId>,
    ) -> Asked<HashMap<CommentId, Vec<Reaction>>> {
        Self::reactions(self, pull, |id| wanted.contains(&id)).await
    }

    async fn start_thread(
        &self,
        pull: &Pull,
        draft: &InlineDraft,
        last_seen: Option<CommentId>,
    ) -> Asked<Comment> {
        self.post_inline(&pull.id, &pull.head_commit, draft, last_seen).await
    }

    async fn start_threads(&self, pull: &Pull, body: &str, drafts: &[InlineDraft]) -> Asked<()> {
        self.post_review(&pull.id, &pull.head_commit, body, drafts).await.map(drop)
    }

    async fn take_side(
        &self,
        pull: &PullRequest,
        commit: &Commit,
        approves: bool,
        body: &str,
    ) -> Asked<Able<String>> {
        let (event, deed) = if approves {
            ("APPROVE", "approve")
        } else {
            ("REQUEST_CHANGES", "request changes on")
        };
        let sent = serde_json::json!({ "commit_id": commit, "event": event, "body": body });
        match self.submit(pull, sent).await {
            Err(GitHubError::Invalid { message, .. }) if message.contains("own pull request") => {
                Ok(Err(Unable::because(format!(
                    "GitHub lets nobody {deed} their own pull request"
                ))))
            }
            submitted => submitted.map(Ok),
        }
    }

    fn answers_threads(&self) -> Able<()> {
        Ok(())
    }

    async fn reply(&self, pull: &PullRequest, thread: &Thread, body: &str) -> Asked<Able<Comment>> {
        let last = thread.replies.last().unwrap_or(&thread.first);
        Self::reply(self, pull, thread.first.id(), last.id(), body).await.map(Ok)
    }

    async fn resolve(&self, ids: &[&str]) -> Vec<Result<(), String>> {
        self.resolve_threads(ids).await
    }
}
