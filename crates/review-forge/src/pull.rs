//! A pull request, and the ways to list them.

use review_model::{Commit, Login, PullNumber, PullRequest, Pushed, Repo, Timestamp};
use serde::Deserialize;

/// Which of a repository's pull requests to list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Listing<'a> {
    /// Every open one.
    Open,
    /// Those that were closed or merged last.
    LatelyEnded,
    /// The open ones from a branch of this name.
    OpenFrom {
        /// The branch's name.
        branch: &'a str,
        /// Whose repository has it. With none, anyone's.
        owner: Option<&'a str>,
    },
    /// Those from the repository's own branch of this name, open or not.
    EverFrom(&'a str),
}

/// What a forge says of a pull request. It is read from the JSON that GitHub and Gitea both give.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "WirePull")]
#[non_exhaustive]
pub struct Pull {
    /// Its number, and its repository under today's name.
    pub id: PullRequest,
    /// Its web address.
    pub url: Option<String>,
    /// Its title.
    pub title: String,
    /// Its description.
    pub body: String,
    /// Who opened it.
    pub author: Login,
    /// `closed` or `merged`, unless it is open.
    pub ended: Option<String>,
    /// The branch that it is to land on.
    pub base_branch: String,
    /// Where that branch was when the forge last looked.
    pub base_commit: Commit,
    /// The repository's default branch.
    pub default_branch: Option<String>,
    /// Where git fetches the repository from.
    pub clone_url: Option<String>,
    /// Its own branch.
    pub head_branch: String,
    /// That branch's commit.
    pub head_commit: Commit,
    /// That branch's repository, unless it was deleted.
    pub head_repo: Option<Repo>,
    /// Where git reaches that repository.
    pub head_clone_url: Option<String>,
    /// How many files it changes. A listing of pull requests does not say.
    pub changed_files: usize,
    /// When it was closed or merged.
    pub ended_at: Option<Timestamp>,
    /// Whether a person owns the repository, and not an organisation, which may have teams.
    pub is_in_personal_repo: bool,
    /// How many conversation comments it has, as far as it says.
    pub comments: usize,
    /// How many inline comments, likewise.
    pub inline_comments: usize,
    /// If it has merged: when, and the last commit that this brought to the base branch.
    pub merged: Option<(Timestamp, Commit)>,
    /// How many commits it has. A listing of pull requests does not say.
    pub commits: Option<usize>,
    /// When anything was last said or pushed.
    pub updated_at: Option<Timestamp>,
    /// Whether it is not ready for review yet.
    pub is_draft: bool,
    /// The people who were asked for a review, and have not given one since. A listing of pull
    /// requests may name those who have, too.
    pub requested: Vec<Login>,
}

/// `commit`, once for each of the accounts of its author and its committer that is known.
pub fn attribute(
    commit: &Commit,
    parent: Option<&Commit>,
    people: [Option<Login>; 2],
) -> Vec<Pushed> {
    let mut accounts = Vec::from(people);
    accounts.dedup();
    if accounts.len() > 1 {
        accounts.retain(Option::is_some);
    }
    let pushed = |by| Pushed::new(by, parent.cloned(), commit.clone()).attributed();
    accounts.into_iter().map(pushed).collect()
}

#[derive(Deserialize)]
#[serde(expecting = "a pull request")]
struct WirePull {
    number: PullNumber,
    html_url: Option<String>,
    title: Option<String>,
    body: Option<String>,
    #[serde(default)]
    changed_files: usize,
    user: Option<Account>,
    state: Option<String>,
    merged_at: Option<String>,
    closed_at: Option<String>,
    base: Branch<WireRepo>,
    head: Branch<Option<WireRepo>>,
    #[serde(default)]
    comments: usize,
    #[serde(default)]
    review_comments: usize,
    merge_commit_sha: Option<String>,
    commits: Option<usize>,
    updated_at: Option<String>,
    draft: Option<bool>,
    requested_reviewers: Option<Vec<Option<Account>>>,
}

#[derive(Deserialize)]
struct Branch<R> {
    #[serde(rename = "ref")]
    name: String,
    sha: Commit,
    repo: R,
}

#[derive(Deserialize)]
struct WireRepo {
    full_name: Repo,
    default_branch: Option<String>,
    clone_url: Option<String>,
    owner: Option<Account>,
}

#[derive(Deserialize)]
struct Account {
    login: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl From<WirePull> for Pull {
    fn from(pull: WirePull) -> Self {
        let ending = if pull.merged_at.is_some() { "merged" } else { "closed" };
        let owner = pull.base.repo.owner.and_then(|owner| owner.kind);
        let merged = pull.merged_at.as_ref().zip(pull.merge_commit_sha);
        Self {
            merged: merged.and_then(|(at, commit)| at.parse().ok().zip(commit.parse().ok())),
            commits: pull.commits,
            ended_at: pull.closed_at.or(pull.merged_at).and_then(|time| time.parse().ok()),
            is_in_personal_repo: owner.as_deref() == Some("User"),
            id: PullRequest::new(pull.base.repo.full_name, pull.number),
            url: pull.html_url,
            title: pull.title.unwrap_or_default(),
            author: pull
                .user
                .and_then(|user| user.login?.parse().ok())
                .unwrap_or_else(Login::ghost),
            ended: (pull.state.as_deref() == Some("closed")).then(|| ending.to_owned()),
            base_branch: pull.base.name,
            base_commit: pull.base.sha,
            default_branch: pull.base.repo.default_branch,
            clone_url: pull.base.repo.clone_url,
            head_branch: pull.head.name,
            head_commit: pull.head.sha,
            body: pull.body.unwrap_or_default(),
            changed_files: pull.changed_files,
            head_clone_url: pull.head.repo.as_ref().and_then(|repo| repo.clone_url.clone()),
            head_repo: pull.head.repo.map(|repo| repo.full_name),
            comments: pull.comments,
            inline_comments: pull.review_comments,
            updated_at: pull.updated_at.and_then(|time| time.parse().ok()),
            is_draft: pull.draft == Some(true),
            requested: (pull.requested_reviewers.into_iter().flatten())
                .filter_map(|account| account?.login?.parse().ok())
                .collect(),
        }
    }
}
