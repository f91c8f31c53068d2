//! A connection to GitHub, and the walk through its listings.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use reqwest::header::{self, HeaderMap, HeaderValue};
use review_forge::http::{Api, MOST_PAGES, OnWait, Request};
use review_forge::{Able, Forge};
use review_model::{Login, Repo, Team};
use secrecy::SecretString;
use serde::de::DeserializeOwned;
use url::Url;

use crate::refusal::GitHub;
use crate::{Access, GitHubError, Host, Timing, Wait, link};

/// A connection to one GitHub site.
pub struct Client {
    pub(crate) api: Api,
    pub(crate) access: Access,
    pub(crate) viewer: tokio::sync::OnceCell<Option<Login>>,
    /// Who may push where, as far as it was asked.
    pub(crate) writers: Mutex<HashMap<(Repo, Login), bool>>,
    /// Who is in each team, likewise.
    pub(crate) teams: Mutex<HashMap<Team, Able<Option<Vec<Login>>>>>,
    /// The same site with the token for teams, if there is one.
    pub(crate) for_teams: Option<Box<Self>>,
    /// Likewise with a GitHub App's token.
    pub(crate) for_app: Option<Box<Self>>,
    /// The forge that the use cases get in its place.
    carried: Option<Box<dyn Forge>>,
}

impl AsRef<dyn Forge> for Client {
    fn as_ref(&self) -> &(dyn Forge + 'static) {
        self.carried.as_deref().unwrap_or(self)
    }
}

impl Client {
    /// A client that calls `on_wait` before each pause, so that the user can be told.
    pub fn new(
        access: Access,
        timing: Timing,
        on_wait: impl Fn(Wait) + Send + Sync + 'static,
    ) -> Result<Self, GitHubError> {
        Self::sharing(access, timing, Arc::new(on_wait))
    }

    /// Takes any `forge` into a job whose field has this type. The job reaches it through `as_ref`.
    ///
    /// The client itself then has no token, and an address that no name server knows.
    pub fn carrying(forge: Box<dyn Forge>) -> Result<Self, GitHubError> {
        let nowhere = Access::new(Some(Host::new("github.invalid")), |_| None)?;
        Ok(Self { carried: Some(forge), ..Self::new(nowhere, Timing::default(), |_| {})? })
    }

    fn sharing(access: Access, timing: Timing, on_wait: OnWait) -> Result<Self, GitHubError> {
        let [for_teams, for_app] = [access.for_teams(), access.for_app()].map(|other| {
            other.map(|it| Self::sharing(it, timing, on_wait.clone()).map(Box::new)).transpose()
        });
        let mut headers = HeaderMap::new();
        headers.insert(header::ACCEPT, HeaderValue::from_static("application/vnd.github+json"));
        headers.insert("x-github-api-version", HeaderValue::from_static("2022-11-28"));
        let place = (access.rest.clone(), access.token.clone());
        Ok(Self {
            api: Api::new(place, (&GitHub, headers), timing, on_wait)?,
            access,
            for_teams: for_teams?,
            for_app: for_app?,
            teams: Mutex::default(),
            writers: Mutex::default(),
            viewer: Default::default(),
            carried: None,
        })
    }

    /// The site that it talks to.
    pub fn host(&self) -> Host {
        Host::of(&self.access.rest)
    }

    /// For a `clone_url` that the API gave: its origin, and the `Authorization` value that lets git in.
    pub fn git_authorization(&self, clone_url: &str) -> Option<(String, SecretString)> {
        let site = |url: &Url| Host::new(url.host_str().unwrap_or_default());
        let url = Url::parse(clone_url)
            .ok()
            .filter(|url| url.scheme() == "https" || url.scheme() == self.access.rest.scheme())
            .filter(|url| site(url) == site(&self.access.rest))?;
        self.api.git_authorization(&url)
    }

    /// Whether it has a token.
    pub fn has_token(&self) -> bool {
        self.access.token.is_some()
    }

    /// Waits as after try number `tried` of a request.
    pub async fn pause(&self, tried: u32) {
        self.api.pause(tried).await;
    }

    /// Waits until the next thing may be created. What must hold for a write is best checked after this.
    pub async fn wait_for_turn(&self) {
        self.api.wait_for_turn().await;
    }

    /// Every item of the listing at `path`, following its pages to the last.
    pub(crate) async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        what: &str,
    ) -> Result<Vec<T>, GitHubError> {
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        let mut next = Some(self.api.url(path));
        while let Some(url) = next {
            if !seen.insert(url.clone()) || seen.len() > MOST_PAGES {
                return Err(GitHubError::Endless(self.api.show(&url)));
            }
            let (page, answer): (Vec<T>, _) = self.api.fetch(&Request::get(url), what).await?;
            items.extend(page);
            let mut links = answer
                .headers()
                .get_all(header::LINK)
                .iter()
                .map(|link| String::from_utf8_lossy(link.as_bytes()));
            let target = links.find_map(|header| link::next(&header).map(str::to_owned));
            next = target.map(|target| self.api.own_url(answer.url(), &target)).transpose()?;
        }
        Ok(items)
    }
}
