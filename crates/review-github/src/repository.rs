//! A repository itself: what it is, how its workflows are set up, and its releases.

use review_forge::http::{Request, encode};
use review_forge::{Overview, ReleaseFile};
use review_model::Repo;
use serde::Deserialize;
use serde_json::Value;

use crate::{Client, GitHubError};

impl Client {
    pub(crate) async fn overview_of(&self, repo: &Repo) -> Result<Overview, GitHubError> {
        let request = Request::get(self.api.url(&format!("/repos/{repo}")));
        let (mut overview, answer): (Overview, _) =
            self.api.fetch(&request, &format!("repository {repo}")).await?;
        let scopes = answer.header("x-oauth-scopes");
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
            let found: Value = self.api.get(&path, &format!("list of {key} in {repo}")).await?;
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
            self.api.get(&path, &format!("published release {tag} in {repo}")).await?;
        let is_private = self.overview_of(repo).await?.is_private;
        let file = |it: Asset| {
            ReleaseFile::new(it.name, if is_private { it.url } else { it.browser_download_url })
        };
        Ok(release.assets.into_iter().map(file).collect())
    }
}

fn each(items: &[Value], key: &str) -> Vec<String> {
    items.iter().filter_map(|item| Some(item[key].as_str()?.to_owned())).collect()
}
