//! Models behind an HTTP API. They see the prompt and nothing else.

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use crate::ask::Call;
use crate::{Agent, AgentError, MOST_OUTPUT, Meter, excerpt};

/// For thinking and answer together, unless the user sets a limit. A small server may take only the second.
const USUAL_TOKENS: [u32; 2] = [32_000, 8_192];
const NEW_LIMIT_NAME: &str = "max_completion_tokens";
const TRIES: u32 = 3;

/// A server, and the key for it.
#[derive(Clone, Debug)]
pub struct Server {
    /// Its address, with or without `/v1`.
    pub url: String,
    /// A server on this machine may need none.
    pub key: Option<SecretString>,
}

impl Agent {
    pub(crate) async fn ask_openai(
        &self,
        server: &Server,
        call: Call<'_>,
    ) -> Result<String, AgentError> {
        // Without bounds a small model can go on until it runs out of tokens.
        let format = json!({ "type": "json_schema", "json_schema": { "name": "answer", "strict": true, "schema": call.schema.strict(true) } });
        let body =
            json!({ "model": self.model, "messages": messages(call), "response_format": format });
        let limit =
            if server.url.contains("//api.openai.com") { NEW_LIMIT_NAME } else { "max_tokens" };
        let key = server
            .key
            .as_ref()
            .map(|key| ("authorization", format!("Bearer {}", key.expose_secret())));
        let (answer, tokens) = server.ask("chat/completions", key.as_slice(), body, limit).await?;
        let choice = &answer["choices"][0];
        whole(&choice["message"]["content"], &choice["finish_reason"], "stop", tokens)
    }

    pub(crate) async fn ask_anthropic(
        &self,
        server: &Server,
        call: Call<'_>,
    ) -> Result<String, AgentError> {
        let format =
            json!({ "format": { "type": "json_schema", "schema": call.schema.strict(false) } });
        let body =
            json!({ "model": self.model, "messages": messages(call), "output_config": format });
        let key = server.key.as_ref().map(|key| ("x-api-key", key.expose_secret().to_owned()));
        let headers: Vec<_> =
            key.into_iter().chain([("anthropic-version", "2023-06-01".to_owned())]).collect();
        let (answer, tokens) = server.ask("messages", &headers, body, "max_tokens").await?;
        let text = answer["content"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|block| block["type"] == "text");
        whole(
            text.map_or(&Value::Null, |block| &block["text"]),
            &answer["stop_reason"],
            "end_turn",
            tokens,
        )
    }
}

/// Some servers ignore the schema that they are sent, so the prompt repeats it.
fn messages(call: Call<'_>) -> Value {
    let ending = "You cannot open files: use only what is above. Answer with one JSON value that fits this schema.";
    json!([{ "role": "user", "content": format!("{}\n{ending}\n\n{}", call.prompt, call.schema.as_json()) }])
}

fn whole(text: &Value, reason: &Value, finished: &str, tokens: u32) -> Result<String, AgentError> {
    let text = text.as_str().filter(|_| reason == finished).map(str::to_owned);
    text.ok_or_else(|| {
        AgentError::Failed(match reason.as_str() {
            Some("length" | "max_tokens") => format!(
                "the model used up its {tokens} tokens, with no whole answer: raise `--max-tokens` or REVPIN_MAX_TOKENS"
            ),
            _ => format!("the model stopped for the reason {reason}, with no whole answer"),
        })
    })
}

impl Server {
    /// Sends `body` with a limit on tokens, under a name and of a size that the server takes. It gives that size too.
    async fn ask(
        &self,
        path: &str,
        headers: &[(&str, String)],
        body: Value,
        mut name: &str,
    ) -> Result<(Value, u32), AgentError> {
        let (meter, [high, low]) = (Meter::current(), USUAL_TOKENS);
        let mut tokens = meter.most_tokens.unwrap_or(high);
        loop {
            let mut sent = body.clone();
            sent[name] = tokens.into();
            match self.post(path, headers, &sent).await? {
                Ok(answer) => {
                    meter.add(&answer);
                    return Ok((answer, tokens));
                }
                Err(why) if name != NEW_LIMIT_NAME && why.contains(NEW_LIMIT_NAME) => {
                    name = NEW_LIMIT_NAME
                }
                Err(_) if meter.most_tokens.is_none() && tokens == high => tokens = low,
                Err(why) if why.contains("tokens") => {
                    return Err(self.failure(&format!(
                        "{why}; `--max-tokens` sets the limit, which was {tokens}"
                    )));
                }
                Err(why) => return Err(self.failure(&why)),
            }
        }
    }

    /// The inner error is the server's objection to the request itself.
    async fn post(
        &self,
        path: &str,
        headers: &[(&str, String)],
        body: &Value,
    ) -> Result<Result<Value, String>, AgentError> {
        let url = format!("{}/v1/{path}", self.url.trim_end_matches('/').trim_end_matches("/v1"));
        let client = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .map_err(|error| self.failure(&error))?;
        let mut tried = 0;
        loop {
            tried += 1;
            let request = headers
                .iter()
                .fold(client.post(&url), |request, (name, value)| request.header(*name, value));
            let sent = request
                .header("content-type", "application/json")
                .body(body.to_string())
                .send()
                .await;
            let mut response = sent.map_err(|error| {
                self.failure(&format!("{error}: check that the server is running"))
            })?;
            let (status, mut bytes) = (response.status(), Vec::new());
            while let Some(chunk) = response.chunk().await.map_err(|error| self.failure(&error))? {
                bytes.extend(chunk);
                if bytes.len() > MOST_OUTPUT << 20 {
                    return Err(AgentError::Flooded(MOST_OUTPUT));
                }
            }
            let refusal = || format!("{}; {status}", String::from_utf8_lossy(&bytes));
            if status.is_success() {
                return serde_json::from_slice(&bytes)
                    .map(Ok)
                    .map_err(|error| self.failure(&error));
            } else if matches!(status.as_u16(), 400 | 422) {
                return Ok(Err(refusal()));
            } else if tried == TRIES || !(status.is_server_error() || status.as_u16() == 429) {
                return Err(self.failure(&refusal()));
            }
            let asked = response
                .headers()
                .get("retry-after")
                .and_then(|wait| wait.to_str().ok()?.parse().ok());
            tokio::time::sleep(Duration::from_secs(asked.unwrap_or(1 << tried))).await;
        }
    }

    /// A server may echo the key.
    fn failure(&self, cause: &dyn std::fmt::Display) -> AgentError {
        let cause = cause.to_string();
        AgentError::Failed(excerpt(
            &self
                .key
                .as_ref()
                .map_or(cause.clone(), |key| cause.replace(key.expose_secret(), "[key]")),
        ))
    }
}
