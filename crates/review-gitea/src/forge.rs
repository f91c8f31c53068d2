//! Gitea as a [`Forge`]: which of its routes answers each question, and what it cannot do.

use std::collections::{HashMap, HashSet};

use reqwest::Method;
use review_forge::http::encode;
use review_forge::{
    Able, ChangedFile, Check, CommitStatus, DatedStatus, Forge, Host, InlineDraft, Issue, Kind,
    Listing, Overview, Partly, Protection, Pull, Reaction, Unable,
};
use review_model::{
    Comment, CommentId, Commit, Conversation, Course, Login, PullRequest, Pushed, Repo, Review,
    Team, Thread,
};
use secrecy::SecretString;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::client::{if_there, unless_withheld};
use crate::statuses::Listed;
use crate::wire::Account;
use crate::{Asked, Gitea};

const NO_ROUTE: &str = "Gitea's API can neither reply in a thread nor resolve one, so do that on the pull request's page";

#[review_forge::async_trait]
impl Forge for Gitea {
    fn site(&self) -> Host {
        Host::of(&self.site)
    }

    fn kind(&self) -> Kind {
        Kind::Gitea
    }

    fn has_token(&self) -> bool {
        self.api.token_source().is_some()
    }

    fn address_of(&self, repo: &Repo) -> Option<String> {
        Some(self.web_address(repo))
    }

    fn git_authorization(&self, clone_url: &str) -> Option<(String, SecretString)> {
        let url = Url::parse(clone_url).ok().filter(|url| url.origin() == self.site.origin())?;
        self.api.git_authorization(&url)
    }

    async fn pull(&self, pull: &PullRequest) -> Asked<Pull> {
        self.one_pull(pull).await
    }

    async fn pulls(&self, repo: &Repo, which: Listing<'_>) -> Asked<Vec<Pull>> {
        self.some_pulls(repo, which).await
    }

    async fn conversation(&self, pull: &PullRequest) -> Asked<Conversation> {
        self.comments(pull).await
    }

    async fn conversation_with_edits(&self, pull: &Pull) -> Asked<Conversation> {
        self.comments(&pull.id).await
    }

    async fn reviews(&self, pull: &PullRequest) -> Asked<Vec<Review>> {
        self.submitted(pull, &self.written_reviews(pull).await?).await
    }

    async fn threads(&self, pull: &PullRequest) -> Asked<Partly<Vec<Thread>>> {
        let found = self.inline_comments(&self.one_pull(pull).await?).await?;
        Ok(Partly { found, errors: Vec::new() })
    }

    async fn inline_comments(&self, pull: &Pull) -> Asked<Vec<Thread>> {
        self.threads_in(pull, &self.written_reviews(&pull.id).await?).await
    }

    async fn course(&self, pull: &PullRequest, _is_degraded: bool) -> Asked<Course> {
        self.course_of(pull).await
    }

    async fn merged_with(
        &self,
        repo: &Repo,
        commits: &[Commit],
    ) -> Asked<Able<Vec<Option<Vec<Pull>>>>> {
        // Where the repository is hidden, every commit would seem to be missing.
        self.about::<Overview>(repo).await?;
        self.merges_of(repo, commits).await.map(Ok)
    }

    async fn attributed_commits(&self, pull: &PullRequest) -> Asked<Able<Vec<Pushed>>> {
        self.attributed(pull).await.map(Ok)
    }

    async fn may_write(&self, repo: &Repo, login: &Login) -> Asked<Able<bool>> {
        match self.has_token() {
            true => self.can_write(repo, login).await,
            false => Ok(Err(Unable::because("that needs a token: set GITEA_TOKEN"))),
        }
    }

    /// Gitea redirects a former name, until someone else takes it.
    async fn login_now(&self, login: &Login) -> Asked<Option<Login>> {
        let path = format!("/users/{}", encode(login.as_str()));
        let account: Option<Account> = if_there(self.api.get(&path, "").await)?;
        Ok(Account::known(account.as_ref()))
    }

    async fn team_members(&self, team: &Team) -> Asked<Able<Option<Vec<Login>>>> {
        self.members_of(team).await
    }

    async fn request_review(&self, pull: &PullRequest, login: &Login) -> Asked<Able<()>> {
        self.ask_for_review(pull, login).await
    }

    async fn is_author_alone(&self, pull: &Pull) -> bool {
        let is_author = |other: &Login| other.is_same_person(&pull.author);
        self.assignees(pull.id.repo()).await.is_ok_and(|all| all.iter().all(is_author))
    }

    async fn viewer(&self) -> Option<Login> {
        self.own_login().await.ok()
    }

    fn workflow_login(&self) -> Login {
        "gitea-actions".parse().expect("this is a login")
    }

    async fn post_once(
        &self,
        pull: &PullRequest,
        body: &str,
        known: &[CommentId],
    ) -> Asked<Comment> {
        self.post_comment(pull, body, known).await
    }

    async fn rewrite(&self, repo: &Repo, id: CommentId, body: &str) -> Asked<bool> {
        self.change_comment(repo, id, Method::PATCH, Some(json!({ "body": body }))).await
    }

    async fn delete(&self, repo: &Repo, id: CommentId) -> Asked<()> {
        self.change_comment(repo, id, Method::DELETE, None).await.map(drop)
    }

    async fn has_status(&self, repo: &Repo, commit: &Commit, status: &CommitStatus) -> Asked<bool> {
        let all = self.statuses_of(repo, commit).await?;
        Ok(all.into_iter().filter_map(Listed::into_dated).any(|(it, _)| {
            (&it.context, it.state, it.description())
                == (&status.context, status.state, status.description())
        }))
    }

    async fn latest_statuses(
        &self,
        repo: &Repo,
        commits: &[Commit],
    ) -> Asked<Vec<Vec<DatedStatus>>> {
        let mut each = Vec::new();
        for commit in commits {
            // A fork's newest commit may not have reached the repository yet.
            let all = unless_withheld(self.statuses_of(repo, commit).await)?.unwrap_or_default();
            each.push(all.into_iter().filter_map(Listed::into_dated).collect());
        }
        Ok(each)
    }

    async fn set_status(&self, repo: &Repo, commit: &Commit, status: &CommitStatus) -> Asked<()> {
        self.put_status(repo, commit, status).await
    }

    async fn wait_for_turn(&self) {
        self.api.wait_for_turn().await;
    }

    async fn pause(&self, looked: u32) {
        self.api.pause(looked).await;
    }

    async fn overview(&self, repo: &Repo) -> Asked<Able<Overview>> {
        Ok(unless_withheld(self.about(repo).await)?.map(|mut overview: Overview| {
            overview.clone_url = Some(self.clone_address(&overview.repo));
            overview
        }))
    }

    async fn protections(&self, repo: &Repo, branch: &str) -> Partly<Vec<Protection>> {
        self.protections_of(repo, branch).await
    }

    async fn disabled_workflows(&self, repo: &Repo) -> Able<Vec<String>> {
        self.workflows_off(repo).await.map_err(Unable::because)
    }

    async fn workflow_values(&self, repo: &Repo) -> Able<Vec<String>> {
        self.secrets_for(repo).await
    }

    async fn download(&self, url: &str) -> Able<Vec<u8>> {
        self.api.download(url).await
    }

    async fn changed_files(&self, pull: &PullRequest) -> Asked<Vec<ChangedFile>> {
        self.files_of(pull).await
    }

    async fn checks(&self, repo: &Repo, commit: &Commit) -> Partly<Vec<Check>> {
        let (all, errors) = match self.statuses_of(repo, commit).await {
            Ok(all) => (all, Vec::new()),
            Err(error) => (Vec::new(), vec![error.to_string()]),
        };
        Partly { found: all.into_iter().map(Listed::into_check).collect(), errors }
    }

    async fn issue(&self, repo: &Repo, number: u64) -> Asked<Issue> {
        let what = format!("issue {repo}#{number}");
        self.api.get(&format!("/repos/{repo}/issues/{number}"), &what).await
    }

    async fn reactions(
        &self,
        pull: &PullRequest,
        wanted: &HashSet<CommentId>,
    ) -> Asked<HashMap<CommentId, Vec<Reaction>>> {
        #[derive(Deserialize)]
        struct Listed {
            user: Option<Account>,
            content: String,
        }

        let read = |Listed { user, content }| {
            Some(Reaction { by: Account::known(user.as_ref())?, content })
        };
        let mut all = HashMap::new();
        for &id in wanted {
            let path = format!("/repos/{}/issues/comments/{id}/reactions", pull.repo());
            let listed: Able<Option<Vec<Listed>>> = unless_withheld(self.api.get(&path, "").await)?;
            all.extend(
                listed.ok().flatten().map(|it| (id, it.into_iter().filter_map(read).collect())),
            );
        }
        Ok(all)
    }

    async fn start_thread(
        &self,
        pull: &Pull,
        draft: &InlineDraft,
        _last_seen: Option<CommentId>,
    ) -> Asked<Comment> {
        let place = (&pull.id, &pull.head_commit);
        let review = self.comment_on(place, "", std::slice::from_ref(draft)).await?;
        let started = self.threads_of(&pull.id, &review).await?.pop().map(|thread| thread.first);
        started.ok_or_else(|| self.api.unreadable(&self.site, "the review has no comment"))
    }

    async fn start_threads(&self, pull: &Pull, body: &str, drafts: &[InlineDraft]) -> Asked<()> {
        self.comment_on((&pull.id, &pull.head_commit), body, drafts).await.map(drop)
    }

    async fn take_side(
        &self,
        pull: &PullRequest,
        commit: &Commit,
        approves: bool,
        body: &str,
    ) -> Asked<Able<String>> {
        self.approve_or_not((pull, commit), approves, body).await
    }

    fn answers_threads(&self) -> Able<()> {
        Err(Unable::because(NO_ROUTE))
    }
}
