//! What only the GraphQL API tells: whether threads are resolved, who edited, and retargeting.

mod history;
mod merged;
mod resolve;
mod statuses;
mod threads;
mod transcript;

use review_forge::http::{MOST_PAGES, Request};
use review_model::{Commit, PullRequest, Repo};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Client, GitHubError, Partly};

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    data: Value,
    errors: Option<Vec<crate::wire::Failure>>,
}

/// One page of a listing. GitHub puts null in place of what it cannot give.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Connection<T> {
    page_info: PageInfo,
    nodes: Option<Vec<Option<T>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

impl<T> Connection<T> {
    /// Adds its items to `all`, and returns the cursor of the next page.
    fn drain_into(self, all: &mut Partly<Vec<T>>) -> Option<String> {
        let nodes = self.nodes.unwrap_or_else(|| vec![None]);
        let next = self.page_info.end_cursor.filter(|_| self.page_info.has_next_page);
        if all.errors.is_empty()
            && (nodes.iter().any(Option::is_none)
                || (self.page_info.has_next_page && next.is_none()))
        {
            all.errors.push("some items were left out".to_owned());
        }
        all.found.extend(nodes.into_iter().flatten());
        next
    }
}

fn about(pull: &PullRequest) -> Value {
    json!({ "owner": pull.repo().owner(), "name": pull.repo().name(), "number": pull.number() })
}

impl Client {
    /// The part of the answer at `pointer`. An answer with status 200 may hold errors, data, or both.
    async fn query<T: DeserializeOwned>(
        &self,
        document: &str,
        variables: &Value,
        pointer: &str,
    ) -> Result<Partly<T>, GitHubError> {
        let body = json!({ "query": document, "variables": variables });
        let request = Request::graphql(self.access.graphql.clone(), body);
        let (mut answer, _): (Answer, _) = self.api.fetch(&request, "GraphQL API").await?;
        let errors: Vec<String> =
            answer.errors.iter().flatten().map(|error| self.api.scrub(&error.message)).collect();
        match T::deserialize(answer.data.pointer_mut(pointer).map(Value::take).unwrap_or_default())
        {
            Ok(found) => Ok(Partly { found, errors }),
            Err(cause) => Err(GitHubError::Query(
                errors.into_iter().next().unwrap_or_else(|| self.api.scrub(&cause.to_string())),
            )),
        }
    }

    /// What `fragment`, which is called `Wanted`, asks of each of `commits`. Null for one that GitHub lacks.
    async fn of_commits(
        &self,
        operation: &str,
        fragment: &str,
        repo: &Repo,
        commits: &[Commit],
    ) -> Result<Vec<Value>, GitHubError> {
        let mut variables = json!({ "owner": repo.owner(), "name": repo.name() });
        let (mut declared, mut fields) = (String::new(), String::new());
        for (index, commit) in commits.iter().enumerate() {
            variables[format!("c{index}")] = json!(commit);
            declared += &format!(", $c{index}: GitObjectID!");
            fields += &format!(" c{index}: object(oid: $c{index}) {{ ...Wanted }}");
        }
        let document = format!(
            "query {operation}($owner: String!, $name: String!{declared}) {{ repository(owner: $owner, name: $name) {{{fields} }} }}\n{fragment}"
        );
        let Partly { mut found, errors } =
            self.query::<serde_json::Map<_, _>>(&document, &variables, "/repository").await?;
        if let Some(error) = errors.into_iter().next() {
            return Err(GitHubError::Query(error));
        }
        Ok((0..commits.len())
            .map(|it| found.remove(&format!("c{it}")).unwrap_or_default())
            .collect())
    }

    /// The items of the connection at `pointer`, from the cursor `after` on, until `is_enough`.
    async fn pages<T: DeserializeOwned>(
        &self,
        (document, pointer): (&str, &str),
        mut variables: Value,
        mut after: Option<String>,
        is_enough: impl Fn(&[T]) -> bool,
    ) -> Result<Partly<Vec<T>>, GitHubError> {
        let mut all = Partly { found: Vec::new(), errors: Vec::new() };
        for _ in 0..MOST_PAGES {
            variables["after"] = json!(after);
            let page: Partly<Connection<T>> = self.query(document, &variables, pointer).await?;
            all.errors.extend(page.errors);
            match page.found.drain_into(&mut all) {
                next if next.is_none() || is_enough(&all.found) => return Ok(all),
                next if next == after => break,
                next => after = next,
            }
        }
        Err(GitHubError::Endless(self.api.show(&self.access.graphql)))
    }
}
