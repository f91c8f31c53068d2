//! A repository itself: what it is, how its workflows are set up, and its releases.

use reqwest::header::ACCEPT;
use review_forge::{Overview, ReleaseFile};
use review_model::Repo;
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::client::{Request, USER_AGENT, root_cause};
use crate::pull::encode;
use crate::{Client, GitHubError};

/// In bytes. Nothing is downloaded but a list of checksums.
const LARGEST_DOWNLOAD: usize = 1 << 20;

impl Client {
    pub(crate) async fn overview_of(&self, repo: &Repo) -> Result<Overview, GitHubError> {
        let request = Request::get(self.access.url(&format!("/repos/{repo}")));
        let (mut overview, answer): (Overview, _) =
            self.fetch(&request, &format!("repository {repo}")).await?;
        let scopes = answer.headers.get("x-oauth-scopes").and_then(|value| value.to_str().ok());
        overview.scopes = scopes.map(|all| all.split(',').map(|it| it.trim().to_owned()).collect());
        Ok(overview)
    }

    pub(crate) async fn workflows_off(&self, repo: &Repo) -> Result<Vec<String>, GitHubError> {
        let mut workflows = self.of_actions(repo, "workflows", "workflows").await?;
        workflows
            .retain(|it| it["state"].as_str().is_some_and(|state| state.starts_with("disabled")));
        Ok(each(&workflows, "path"))
    }

    pub(crate) async fn names_of_values(&self, repo: &Repo) -> Result<Vec<String>, GitHubError> {
        let mut all = Vec::new();
        for kind in ["secrets", "variables"] {
            all.extend(self.of_actions(repo, kind, kind).await?);
            match self.of_actions(repo, &format!("organization-{kind}"), kind).await {
                // A person's repository has no organisation.
                Err(GitHubError::NotFound { .. } | GitHubError::Invalid { .. }) => {}
                shared => all.extend(shared?),
            }
        }
        Ok(each(&all, "name"))
    }

    /// These listings hold their items under a `key`, and some take no more than 30 to a page.
    async fn of_actions(
        &self,
        repo: &Repo,
        route: &str,
        key: &str,
    ) -> Result<Vec<Value>, GitHubError> {
        let mut all = Vec::new();
        for page in 1..=100 {
            let path = format!("/repos/{repo}/actions/{route}?per_page=30&page={page}");
            let found: Value = self.get(&path, &format!("list of {key} in {repo}")).await?;
            all.extend(found[key].as_array().into_iter().flatten().cloned());
            if found["total_count"].as_u64().is_none_or(|total| total <= page * 30) {
                break;
            }
        }
        Ok(all)
    }

    /// Only the API's own address takes a token, and only the other is free of the limit on strangers.
    pub(crate) async fn files_of_release(
        &self,
        repo: &Repo,
        tag: &str,
    ) -> Result<Vec<ReleaseFile>, GitHubError> {
        #[derive(Deserialize)]
        struct Release {
            assets: Vec<Asset>,
        }
        #[derive(Deserialize)]
        struct Asset {
            name: String,
            url: String,
            browser_download_url: String,
        }

        let path = format!("/repos/{repo}/releases/tags/{}", encode(tag));
        let release: Release =
            self.get(&path, &format!("published release {tag} in {repo}")).await?;
        let is_private = self.overview_of(repo).await?.is_private;
        let file = |it: Asset| {
            ReleaseFile::new(it.name, if is_private { it.url } else { it.browser_download_url })
        };
        Ok(release.assets.into_iter().map(file).collect())
    }

    /// GitHub redirects to another origin, and reqwest drops the token on the way there.
    pub(crate) async fn bytes_at(&self, url: &str) -> Result<Vec<u8>, String> {
        let url = Url::parse(url).map_err(|error| format!("that is no address: {error}"))?;
        let token =
            self.access.token.as_ref().filter(|_| url.origin() == self.access.rest.origin());
        let download = async {
            let http = reqwest::Client::builder()
                .user_agent(USER_AGENT)
                .timeout(self.timing.timeout)
                .build()?;
            let request = http.get(url.clone()).header(ACCEPT, "application/octet-stream");
            let request = token
                .into_iter()
                .fold(request, |it, token| it.bearer_auth(token.secret.expose_secret()));
            let (mut response, mut bytes) = (request.send().await?.error_for_status()?, Vec::new());
            while let Some(chunk) =
                response.chunk().await?.filter(|_| bytes.len() < LARGEST_DOWNLOAD)
            {
                bytes.extend_from_slice(&chunk);
            }
            Ok(bytes)
        };
        download.await.map_err(|error: reqwest::Error| {
            let cause = self.access.scrub(&root_cause(&error.without_url()));
            format!("{} cannot be downloaded ({cause})", self.access.show(&url))
        })
    }
}

fn each(items: &[Value], key: &str) -> Vec<String> {
    items.iter().filter_map(|item| Some(item[key].as_str()?.to_owned())).collect()
}
