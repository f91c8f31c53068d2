//! Resolving threads, which only the GraphQL API can do.

use review_forge::http::Request;
use serde_json::{Map, Value, json};

use super::Answer;
use crate::Client;

/// Larger batches have run into GitHub's resource limits.
const BATCH: usize = 10;

impl Client {
    /// Resolves the threads with these node ids. Each succeeds or fails by itself, and a failure says why.
    pub async fn resolve_threads(&self, ids: &[&str]) -> Vec<Result<(), String>> {
        let mut results = Vec::new();
        for batch in ids.chunks(BATCH) {
            let request = Request::graphql(self.access.graphql.clone(), mutation(batch));
            let answer = self.api.fetch_paced::<Answer>(&request, "GraphQL API").await;
            results.extend((0..batch.len()).map(|index| match &answer {
                Ok(answer) => self.result_in(answer, &format!("r{index}")),
                Err(error) => Err(error.to_string()),
            }));
        }
        results
    }

    fn result_in(&self, answer: &Answer, alias: &str) -> Result<(), String> {
        if answer.data[alias]["thread"]["isResolved"] == true {
            return Ok(());
        }
        let mut errors = answer.errors.iter().flatten();
        let own = errors
            .find(|error| error.path.iter().flatten().next().is_none_or(|first| first == alias));
        let remedy = match own.and_then(|error| error.kind.as_deref()) {
            Some("FORBIDDEN") => {
                "an app's or a workflow's token needs `contents: write` to resolve"
            }
            _ => "run this again",
        };
        Err(format!(
            "{}: {remedy}",
            own.map_or("GitHub left it unresolved".to_owned(), |error| self
                .api
                .scrub(&error.message))
        ))
    }
}

fn mutation(ids: &[&str]) -> Value {
    let each = |write: fn(usize) -> String| (0..ids.len()).map(write).collect::<Vec<_>>().join(" ");
    let parameters = each(|index| format!("$t{index}: ID!"));
    let fields = each(|index| {
        format!(
            "r{index}: resolveReviewThread(input: {{threadId: $t{index}}}) {{ thread {{ isResolved }} }}"
        )
    });
    let variables: Map<String, Value> =
        ids.iter().enumerate().map(|(index, id)| (format!("t{index}"), json!(id))).collect();
    json!({ "query": format!("mutation Resolve({parameters}) {{ {fields} }}"), "variables": variables })
}
