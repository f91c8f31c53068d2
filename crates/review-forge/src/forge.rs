//! The seam between the use cases and a forge.

use std::collections::{HashMap, HashSet};

use review_model::{
    Comment, CommentId, Commit, Conversation, Course, Login, PullRequest, Push, Pushed, Repo,
    Review, Team, Thread, Timestamp,
};
use secrecy::SecretString;

use crate::{
    ChangedFile, Check, CommitStatus, DatedStatus, ForgeError, Host, InlineDraft, Issue, Kind,
    Listing, Overview, Protection, Pull, Reaction, ReleaseFile,
};

/// Why a forge cannot do or tell something, for this token or at all. Asking again would not help.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unable(String);

impl Unable {
    /// `why` names the cause, and any remedy.
    pub fn because(why: impl std::fmt::Display) -> Self {
        Self(why.to_string())
    }

    fn to(what: &str) -> Self {
        Self(format!("this forge cannot {what}"))
    }
}

/// The answer to what not every forge can do or tell. A request that failed is a [`ForgeError`] instead.
pub type Able<T> = Result<T, Unable>;

type Asked<T> = Result<T, ForgeError>;

/// What was found, and what the forge failed to give beside it.
#[derive(Debug, Default)]
pub struct Partly<T> {
    /// As much as there is.
    pub found: T,
    /// Empty if that is all.
    pub errors: Vec<String>,
}

/// All that was said on a pull request, and what happened to it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Transcript {
    /// As [`Forge::conversation_with_edits`] gives it.
    pub conversation: Conversation,
    /// As [`Forge::reviews`] gives them.
    pub reviews: Vec<Review>,
    /// As [`Forge::threads`] gives them.
    pub threads: Vec<Thread>,
    /// As [`Forge::course`] gives it.
    pub course: Course,
}

/// A service that holds pull requests.
///
/// A listing is whole, oldest first, or an error. Whatever is posted has a hidden marker in its body,
/// and is posted once: after a write that may have been stored, look for it before sending it again.
/// A method with a default is one that a forge may lack, and the default says so.
#[async_trait::async_trait]
pub trait Forge: Send + Sync {
    /// The site that it is.
    fn site(&self) -> Host;

    /// How its repositories' files are written.
    fn kind(&self) -> Kind {
        Kind::default()
    }

    /// Whether requests to it bear a token.
    fn has_token(&self) -> bool {
        true
    }

    /// Where `repo` is on the web, unless that is `https://HOST/OWNER/NAME`.
    fn address_of(&self, _repo: &Repo) -> Option<String> {
        None
    }

    /// For a `clone_url` that it gave: the origin, and the `Authorization` value that lets git in there.
    fn git_authorization(&self, _clone_url: &str) -> Option<(String, SecretString)> {
        None
    }

    // Loading a pull request

    /// The pull request, as it is now.
    async fn pull(&self, pull: &PullRequest) -> Asked<Pull>;

    /// Some of a repository's pull requests.
    async fn pulls(&self, repo: &Repo, which: Listing<'_>) -> Asked<Vec<Pull>>;

    /// The trunk of a stack that the forge itself keeps the pull request in.
    async fn stack_trunk(&self, _pull: &PullRequest) -> Option<String> {
        None
    }

    /// The conversation's comments.
    async fn conversation(&self, pull: &PullRequest) -> Asked<Conversation>;

    /// The same, where each edited comment says so, and each tag who edited it as far as that is known.
    async fn conversation_with_edits(&self, pull: &Pull) -> Asked<Conversation>;

    /// Finds out as much about other `edited` comments.
    async fn with_editors(&self, _pull: &PullRequest, edited: Vec<Comment>) -> Vec<Comment> {
        edited
    }

    /// The submitted reviews.
    async fn reviews(&self, pull: &PullRequest) -> Asked<Vec<Review>>;

    /// The inline threads, and whether each is resolved.
    async fn threads(&self, pull: &PullRequest) -> Asked<Partly<Vec<Thread>>>;

    /// Every inline comment, in threads that need not say whether they are resolved.
    async fn inline_comments(&self, pull: &Pull) -> Asked<Vec<Thread>>;

    /// At least those that were made or edited at `time` or later. A reply may seem to start a thread.
    async fn inline_comments_since(&self, pull: &Pull, _time: &Timestamp) -> Asked<Vec<Thread>> {
        self.inline_comments(pull).await
    }

    /// The reviews and the threads, whole, if the forge can list them together in fewer requests.
    async fn reviews_and_threads(&self, _pull: &Pull) -> Option<(Vec<Review>, Vec<Thread>)> {
        None
    }

    /// What bears on earlier verdicts. With `is_degraded`, the forge has just told less than it usually does.
    async fn course(&self, pull: &PullRequest, is_degraded: bool) -> Asked<Course>;

    /// All four in one request, where the forge can do that. Otherwise each is asked for by itself.
    async fn transcript(&self, _pull: &Pull) -> Option<Transcript> {
        None
    }

    /// For each of `commits`, the merged pull requests that have it. Nothing for one that the forge lacks.
    ///
    /// A forge may find a merge's earlier commits only if its last one is among them too.
    async fn merged_with(
        &self,
        _repo: &Repo,
        _commits: &[Commit],
    ) -> Asked<Able<Vec<Option<Vec<Pull>>>>> {
        Ok(Err(Unable::to("tell a commit's pull request")))
    }

    /// Every push to `branch`.
    async fn pushes(&self, _repo: &Repo, _branch: &str) -> Asked<Able<Vec<Push>>> {
        Ok(Err(Unable::to("list pushes")))
    }

    /// The same, each with who made it if the forge says.
    async fn pushes_by(
        &self,
        repo: &Repo,
        branch: &str,
    ) -> Asked<Able<Vec<(Push, Option<Login>)>>> {
        let pushes = self.pushes(repo, branch).await?;
        Ok(pushes.map(|pushes| pushes.into_iter().map(|push| (push, None)).collect()))
    }

    /// The pull request's commits, each once for every account that the forge attributes it to.
    async fn attributed_commits(&self, _pull: &PullRequest) -> Asked<Able<Vec<Pushed>>> {
        Ok(Err(Unable::to("attribute commits")))
    }

    // People

    /// Whether `login` may push to `repo`.
    async fn may_write(&self, repo: &Repo, login: &Login) -> Asked<Able<bool>>;

    /// The login of the account that was called `login`. Nothing if that cannot be told.
    async fn login_now(&self, login: &Login) -> Asked<Option<Login>> {
        Ok(Some(login.clone()))
    }

    /// Who is in `team`, or nothing if it is certain that there is no such team.
    async fn team_members(&self, _team: &Team) -> Asked<Able<Option<Vec<Login>>>> {
        Ok(Err(Unable::to("list a team")))
    }

    /// Asks `login` for a review. Asking twice does no harm.
    async fn request_review(&self, _pull: &PullRequest, _login: &Login) -> Asked<Able<()>> {
        Ok(Err(Unable::to("ask for a review")))
    }

    /// Whether it is certain that nobody but its author may push to the pull request's repository.
    async fn is_author_alone(&self, _pull: &Pull) -> bool {
        false
    }

    /// Whose token this is, if the forge says.
    async fn viewer(&self) -> Option<Login>;

    /// Who the token of the forge's own workflows posts as.
    fn workflow_login(&self) -> Login;

    /// The first of `comments` that this token wrote. Anyone can post the same text, marker and all.
    async fn first_own(&self, comments: Vec<Comment>) -> Option<Comment> {
        for comment in comments {
            if self.is_viewer(comment.author()).await {
                return Some(comment);
            }
        }
        None
    }

    /// Whether `login` is whose token this is. A token that does not tell is taken for a workflow's.
    async fn is_viewer(&self, login: &Login) -> bool {
        self.viewer().await.unwrap_or_else(|| self.workflow_login()).is_same_person(login)
    }

    // The summary, tags and the commit status

    /// Posts a conversation comment. Those `known` were there before.
    async fn post_once(
        &self,
        pull: &PullRequest,
        body: &str,
        known: &[CommentId],
    ) -> Asked<Comment>;

    /// Replaces a conversation comment's text, and says whether it was still there.
    async fn rewrite(&self, repo: &Repo, id: CommentId, body: &str) -> Asked<bool>;

    /// Deletes a conversation comment, unless it is gone already.
    async fn delete(&self, repo: &Repo, id: CommentId) -> Asked<()>;

    /// Whether the latest status of that name on `commit` says what `status` does.
    async fn has_status(&self, repo: &Repo, commit: &Commit, status: &CommitStatus) -> Asked<bool>;

    /// For each of `commits`, the latest status of each name, unless we would have to set that anew.
    async fn latest_statuses(
        &self,
        _repo: &Repo,
        commits: &[Commit],
    ) -> Asked<Vec<Vec<DatedStatus>>> {
        Ok(vec![Vec::new(); commits.len()])
    }

    /// Sets `status` on `commit`.
    async fn set_status(&self, repo: &Repo, commit: &Commit, status: &CommitStatus) -> Asked<()>;

    /// Waits until the next thing may be posted. What must hold for a write is best checked after this.
    async fn wait_for_turn(&self) {}

    /// Waits before look number `looked + 1` at something that the forge has yet to show.
    async fn pause(&self, _looked: u32) {}

    // Setting up

    /// The repository itself.
    async fn overview(&self, _repo: &Repo) -> Asked<Able<Overview>> {
        Ok(Err(Unable::to("describe a repository")))
    }

    /// The rules that are in force on `branch`. Each error says what could not be seen.
    async fn protections(&self, _repo: &Repo, _branch: &str) -> Partly<Vec<Protection>> {
        Partly { found: Vec::new(), errors: vec![Unable::to("list a branch's rules").0] }
    }

    /// The paths of the workflows that are turned off.
    async fn disabled_workflows(&self, _repo: &Repo) -> Able<Vec<String>> {
        Err(Unable::to("list workflows"))
    }

    /// The names of the secrets and variables that its workflows get.
    async fn workflow_values(&self, _repo: &Repo) -> Able<Vec<String>> {
        Err(Unable::to("list secrets"))
    }

    /// The files of the release `tag`.
    async fn release_files(&self, _repo: &Repo, _tag: &str) -> Able<Vec<ReleaseFile>> {
        Err(Unable::to("list a release"))
    }

    /// The small file at `url`. The token goes along only if that is the forge's own API.
    async fn download(&self, _url: &str) -> Able<Vec<u8>> {
        Err(Unable::to("download a file"))
    }

    // Reviewing, and answering threads

    /// The changed files, as the forge's own diff has them. It may stop short of [`Pull::changed_files`].
    async fn changed_files(&self, pull: &PullRequest) -> Asked<Vec<ChangedFile>>;

    /// How the checks of `commit` went.
    async fn checks(&self, _repo: &Repo, _commit: &Commit) -> Partly<Vec<Check>> {
        Partly { found: Vec::new(), errors: vec![Unable::to("list checks").0] }
    }

    /// The issue with this number.
    async fn issue(&self, repo: &Repo, number: u64) -> Asked<Issue>;

    /// The reactions to those of the inline comments `wanted` that have any.
    async fn reactions(
        &self,
        _pull: &PullRequest,
        _wanted: &HashSet<CommentId>,
    ) -> Asked<HashMap<CommentId, Vec<Reaction>>> {
        Ok(HashMap::new())
    }

    /// Starts a thread at the pull request's head. Any inline comment up to `last_seen` was there before.
    async fn start_thread(
        &self,
        pull: &Pull,
        draft: &InlineDraft,
        last_seen: Option<CommentId>,
    ) -> Asked<Comment>;

    /// Starts several there, in one review that takes no side. One bad place fails them all.
    async fn start_threads(&self, pull: &Pull, body: &str, drafts: &[InlineDraft]) -> Asked<()>;

    /// Approves the head, and gives the review's address.
    async fn approve(&self, pull: &Pull, body: &str) -> Asked<Able<String>> {
        self.take_side(&pull.id, &pull.head_commit, true, body).await
    }

    /// Submits a review of `commit` that approves, or else requests changes. It gives the review's address.
    async fn take_side(
        &self,
        _pull: &PullRequest,
        _commit: &Commit,
        _approves: bool,
        _body: &str,
    ) -> Asked<Able<String>> {
        Ok(Err(Unable::to("submit a review")))
    }

    /// Whether it can [`reply`](Self::reply) in threads and [`resolve`](Self::resolve) them at all.
    fn answers_threads(&self) -> Able<()> {
        Err(Unable::to("reply in a thread, or resolve one"))
    }

    /// Replies at the end of `thread`.
    async fn reply(
        &self,
        _pull: &PullRequest,
        _thread: &Thread,
        _body: &str,
    ) -> Asked<Able<Comment>> {
        Ok(self.answers_threads().and(Err(Unable::to("reply in a thread"))))
    }

    /// Resolves the threads with these ids. Each succeeds or fails by itself, and a failure says why.
    async fn resolve(&self, ids: &[&str]) -> Vec<Result<(), String>> {
        let why = self.answers_threads().err().unwrap_or(Unable::to("resolve a thread"));
        vec![Err(why.0); ids.len()]
    }
}
