//! Who may write, who is in a team, and whose token this is.

use std::collections::HashMap;
use std::sync::PoisonError;

use reqwest::Method;
use review_forge::http::{Request, encode};
use review_forge::{Able, ForgeError, Unable};
use review_model::{Login, PullRequest, Repo};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::client::unless_withheld;
use crate::wire::Account;
use crate::{Asked, Gitea};

#[derive(Deserialize)]
struct Team {
    id: u64,
    name: String,
    permission: String,
    units_map: Option<HashMap<String, String>>,
}

impl Team {
    fn writes_code(&self) -> bool {
        let for_code = self.units_map.as_ref().and_then(|units| units.get("repo.code"));
        matches!(&*self.permission, "admin" | "owner") || for_code.is_some_and(|it| is_write(it))
    }
}

fn is_write(permission: &str) -> bool {
    matches!(permission, "write" | "admin" | "owner")
}

fn logins(accounts: Vec<Account>) -> Vec<Login> {
    accounts.iter().filter_map(|it| Account::known(Some(it))).collect()
}

fn has(all: &[Login], login: &Login) -> bool {
    all.iter().any(|it| it.is_same_person(login))
}

impl Gitea {
    pub(crate) async fn own_login(&self) -> Asked<Login> {
        let ask = || async {
            let account: Account = self.api.get("/user", "account for this token").await?;
            Ok(Account::known(Some(&account)).unwrap_or_else(Login::ghost))
        };
        self.viewer.get_or_try_init(ask).await.cloned()
    }

    /// A client asks only once.
    pub(crate) async fn can_write(&self, repo: &Repo, login: &Login) -> Asked<Able<bool>> {
        let known = || self.writers.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (repo.clone(), login.clone());
        if let Some(told) = known().get(&key) {
            return Ok(told.clone());
        }
        let told = unless_withheld(self.find_out(repo, login).await)?.flatten();
        known().insert(key, told.clone());
        Ok(told)
    }

    /// Only an administrator is told a permission, and even that leaves out a team that may write
    /// code and nothing else. Anyone is told who can be assigned, but that takes in teams that only read.
    async fn find_out(&self, repo: &Repo, login: &Login) -> Asked<Able<bool>> {
        let told = self.permission(repo, login).await?;
        if told == Some(true) {
            return Ok(Ok(true));
        } else if !has(&self.assignees(repo).await?, login) {
            return Ok(Ok(false));
        }
        let (mut writing, reading): (Vec<_>, Vec<_>) =
            self.teams_of(repo).await?.into_iter().partition(Team::writes_code);
        if told.is_none() && self.is_in_any(&reading, login).await? == Some(false) {
            return Ok(Ok(true));
        }
        writing.retain(|team| told.is_none() || !is_write(&team.permission));
        Ok(match self.is_in_any(&writing, login).await? {
            Some(true) => Ok(true),
            Some(false) if told.is_some() || !self.is_collaborator(repo, login).await? => Ok(false),
            _ => Err(Unable::because(format!(
                "this token cannot see what {login}'s teams may do in {repo}: use that of an owner of {}, or name the reviewers under `[roles]`",
                repo.owner()
            ))),
        })
    }

    /// Nothing if this token is not told.
    async fn permission(&self, repo: &Repo, login: &Login) -> Asked<Option<bool>> {
        #[derive(Deserialize)]
        struct Level {
            permission: String,
        }

        let path = format!("/repos/{repo}/collaborators/{}/permission", encode(login.as_str()));
        let level = unless_withheld(self.api.get::<Level>(&path, "").await)?;
        Ok(level.ok().map(|it| is_write(&it.permission)))
    }

    /// Everyone who may write is among them. This listing has no pages.
    pub(crate) async fn assignees(&self, repo: &Repo) -> Asked<Vec<Login>> {
        let what = format!("repository {repo}");
        self.api.get(&format!("/repos/{repo}/assignees"), &what).await.map(logins)
    }

    async fn is_collaborator(&self, repo: &Repo, login: &Login) -> Asked<bool> {
        let all = self.list(&format!("/repos/{repo}/collaborators"), "collaborators").await?;
        Ok(has(&logins(all), login))
    }

    async fn teams_of(&self, repo: &Repo) -> Asked<Vec<Team>> {
        match self.api.get(&format!("/repos/{repo}/teams"), &format!("repository {repo}")).await {
            // A person owns it.
            Err(error) if error.is_refusal_with(&[405]) => Ok(Vec::new()),
            teams => teams,
        }
    }

    /// Nothing if that rests on a team that this token cannot see.
    async fn is_in_any(&self, teams: &[Team], login: &Login) -> Asked<Option<bool>> {
        let mut found = Some(false);
        for team in teams {
            match self.members(team).await? {
                Ok(members) if has(&members, login) => return Ok(Some(true)),
                Ok(_) => {}
                Err(_) => found = None,
            }
        }
        Ok(found)
    }

    async fn members(&self, team: &Team) -> Asked<Able<Vec<Login>>> {
        let listed = self.list(&format!("/teams/{}/members", team.id), "members").await;
        Ok(unless_withheld(listed)?.map(logins).map_err(|_| not_told()))
    }

    pub(crate) async fn members_of(
        &self,
        team: &review_model::Team,
    ) -> Asked<Able<Option<Vec<Login>>>> {
        let (owner, name) = team.parts();
        let listed = self.list::<Team>(&format!("/orgs/{owner}/teams"), "teams").await;
        let Ok(all) = unless_withheld(listed)? else { return Ok(Err(not_told())) };
        match all.iter().find(|it| it.name.eq_ignore_ascii_case(name)) {
            Some(team) => Ok(self.members(team).await?.map(Some)),
            None => Ok(Ok(None)),
        }
    }

    pub(crate) async fn ask_for_review(
        &self,
        pull: &PullRequest,
        login: &Login,
    ) -> Asked<Able<()>> {
        let path = format!("/repos/{}/pulls/{}/requested_reviewers", pull.repo(), pull.number());
        let body = json!({ "reviewers": [login] });
        let request = Request::repeatable(Method::POST, self.api.url(&path), Some(body));
        match self.api.fetch_paced::<IgnoredAny>(&request, &format!("account {login}")).await {
            Err(ForgeError::Invalid { message, .. }) => Ok(Err(Unable::because(message))),
            asked => Ok(unless_withheld(asked)?.map(drop)),
        }
    }
}

fn not_told() -> Unable {
    Unable::because("Gitea tells only the team's members and the organisation's owners")
}
