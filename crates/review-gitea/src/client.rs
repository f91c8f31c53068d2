//! A connection to one server, how it says no, and the walk through its listings.

use std::collections::HashMap;
use std::sync::Mutex;

use reqwest::StatusCode;
use review_forge::http::{Answer, Api, Dialect, MOST_PAGES, OnWait, Request, Timing, Token};
use review_forge::{Able, ForgeError, Unable};
use review_model::{Login, Repo};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;
use url::Url;

use crate::Asked;

/// A connection to one Gitea or Forgejo server.
pub struct Gitea {
    pub(crate) api: Api,
    pub(crate) site: Url,
    pub(crate) viewer: OnceCell<Login>,
    page_size: OnceCell<u64>,
    /// Who may push where, as far as it was asked.
    pub(crate) writers: Mutex<HashMap<(Repo, Login), Able<bool>>>,
}

impl Gitea {
    /// For the server whose front page is at `site`. The token goes nowhere else.
    pub fn new(site: Url, token: Option<Token>, timing: Timing, on_wait: OnWait) -> Asked<Self> {
        let mut root = site.clone();
        root.set_path(&format!("{}/api/v1", site.path().trim_end_matches('/')));
        let api = Api::new((root, token), (&Refusals, Default::default()), timing, on_wait)?;
        let (viewer, page_size, writers) = Default::default();
        Ok(Self { api, site, viewer, page_size, writers })
    }

    /// By the address that works from here. Inside CI, the server's own idea of it often does not.
    pub(crate) fn web_address(&self, repo: &Repo) -> String {
        format!("{}/{repo}", self.site.as_str().trim_end_matches('/'))
    }

    pub(crate) fn clone_address(&self, repo: &Repo) -> String {
        format!("{}.git", self.web_address(repo))
    }

    /// As much as `T` takes of what the server says about `repo`.
    pub(crate) async fn about<T: DeserializeOwned>(&self, repo: &Repo) -> Asked<T> {
        self.api.get(&format!("/repos/{repo}"), &format!("repository {repo}")).await
    }

    /// Every item of the listing at `path`. Pages are numbered, so a deletion during the walk can
    /// hide another item. One more walk settles it.
    pub(crate) async fn list<T: DeserializeOwned>(&self, path: &str, what: &str) -> Asked<Vec<T>> {
        match self.walk(path, what).await {
            Err(ForgeError::Partial { .. }) => self.walk(path, what).await,
            walked => walked,
        }
    }

    /// A short page need not be the last, since what the token may not see is taken out of it.
    async fn walk<T: DeserializeOwned>(&self, path: &str, what: &str) -> Asked<Vec<T>> {
        let (size, mut items, mut expected) = (self.page_size().await?, Vec::new(), None);
        for number in 1..=MOST_PAGES as u64 {
            let (page, total): (Option<Vec<Option<T>>>, _) = self.page(path, number, what).await?;
            let page = page.unwrap_or_default();
            let is_last = total.map_or(page.is_empty(), |total| total <= number * size);
            items.extend(page.into_iter().flatten());
            if let Some(total) = total.filter(|total| *expected.get_or_insert(*total) != *total) {
                let (what, listed, expected) = (what.to_owned(), items.len(), total as usize);
                return Err(ForgeError::Partial { what, listed, expected });
            } else if is_last {
                return Ok(items);
            }
        }
        Err(self.endless(path))
    }

    /// One page, and how many items the server says that there are.
    pub(crate) async fn page<T: DeserializeOwned>(
        &self,
        path: &str,
        number: u64,
        what: &str,
    ) -> Asked<(T, Option<u64>)> {
        let (mut url, size) = (self.api.url(path), self.page_size().await?);
        url.query_pairs_mut()
            .extend_pairs([("limit", size.to_string()), ("page", number.to_string())]);
        let (page, answer) = self.api.fetch(&Request::get(url), what).await?;
        Ok((page, answer.number("x-total-count")))
    }

    pub(crate) fn endless(&self, path: &str) -> ForgeError {
        ForgeError::Endless(self.api.show(&self.api.url(path)))
    }

    /// Each server sets its own, and gives no more whatever is asked for.
    pub(crate) async fn page_size(&self) -> Asked<u64> {
        #[derive(Deserialize)]
        struct Limits {
            max_response_items: u64,
        }

        let ask = || async {
            let limits: Limits = self.api.get("/settings/api", "API at this address").await?;
            Ok(limits.max_response_items.clamp(1, 100))
        };
        self.page_size.get_or_try_init(ask).await.copied()
    }
}

/// What the server does not have for this token, it cannot tell.
pub(crate) fn unless_withheld<T>(told: Asked<T>) -> Asked<Able<T>> {
    match told {
        Err(error) if error.is_refusal_with(&[401, 403, 404]) => Ok(Err(Unable::because(error))),
        told => told.map(Ok),
    }
}

pub(crate) fn if_there<T>(asked: Asked<T>) -> Asked<Option<T>> {
    match asked {
        Err(error) if error.is_refusal_with(&[404]) => Ok(None),
        asked => asked.map(Some),
    }
}

struct Refusals;

impl Dialect for Refusals {
    fn log(&self, request: std::fmt::Arguments<'_>, status: Option<u16>, tried: u32) {
        tracing::debug!(status, tried, "{request}");
    }

    fn refusal(&self, answer: &Answer, api: &Api, what: &str) -> ForgeError {
        #[derive(Default, Deserialize)]
        struct Failure {
            message: String,
        }

        let (url, status) = (api.show(answer.url()), answer.status());
        let said = api.scrub(answer.failure::<Failure>().message.trim());
        let message = match (status, api.token_source()) {
            (StatusCode::UNPROCESSABLE_ENTITY, _) => {
                return ForgeError::Invalid { url, message: said };
            }
            (StatusCode::UNAUTHORIZED, Some(source)) => format!(
                "the token from {source} is expired or mistyped: make a new one under Settings > Applications"
            ),
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, None) => {
                "it needs a token: set GITEA_TOKEN".to_owned()
            }
            (StatusCode::FORBIDDEN, _) => format!(
                "{said}: use the token of someone with write permission, with the scopes write:repository, write:issue, read:user and read:organization"
            ),
            (StatusCode::NOT_FOUND, source) => format!(
                "there is no {what}, or it is private: check the name, the number and GITEA_SERVER_URL, and {}",
                source.map_or("set GITEA_TOKEN", |_| "that the token can read that repository")
            ),
            _ => said,
        };
        ForgeError::Refused { url, status: status.to_string(), message }
    }
}
