//! An MCP server on loopback whose tools answer from a script.

use std::sync::{Arc, Mutex};

use serde_json::{Map, Value, json};
use wiremock::matchers::method;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

type Answer = Box<dyn Fn(&Value) -> Result<String, String> + Send>;

#[derive(Default)]
struct Script {
    tools: Vec<(Value, Answer)>,
    calls: Vec<String>,
    authorization: Option<String>,
}

/// The fake. It speaks Streamable HTTP until it is dropped.
pub struct FakeMcp {
    server: MockServer,
    script: Arc<Mutex<Script>>,
}

impl FakeMcp {
    /// Starts one that has no tool yet.
    pub async fn start() -> Self {
        let (server, script) =
            (MockServer::builder().start().await, Arc::<Mutex<Script>>::default());
        let shared = script.clone();
        let respond = move |request: &Request| shared.lock().unwrap().respond(request);
        Mock::given(method("POST")).respond_with(respond).mount(&server).await;
        Self { server, script }
    }

    /// Its address.
    pub fn url(&self) -> String {
        format!("{}/mcp", self.server.uri())
    }

    /// Adds a tool that takes `parameters`, and answers or fails as `answer` says of its arguments.
    pub fn tool(
        &self,
        name: &str,
        parameters: &[&str],
        answer: impl Fn(&Value) -> Result<String, String> + Send + 'static,
    ) -> &Self {
        let properties =
            Map::from_iter(parameters.iter().map(|name| ((*name).to_owned(), json!({}))));
        let tool =
            json!({ "name": name, "inputSchema": { "type": "object", "properties": properties } });
        self.script.lock().unwrap().tools.push((tool, Box::new(answer)));
        self
    }

    /// The calls so far, each as the tool's name and its arguments.
    pub fn calls(&self) -> Vec<String> {
        self.script.lock().unwrap().calls.clone()
    }

    /// The `Authorization` header of the last request.
    pub fn authorization(&self) -> Option<String> {
        self.script.lock().unwrap().authorization.clone()
    }
}

impl Script {
    fn respond(&mut self, request: &Request) -> ResponseTemplate {
        self.authorization =
            request.headers.get("authorization").map(|value| value.to_str().unwrap().to_owned());
        let message: Value = request.body_json().unwrap();
        let mut answer = json!({ "jsonrpc": "2.0", "id": message["id"] });
        match message["method"].as_str().unwrap_or_default() {
            _ if message["id"].is_null() => return ResponseTemplate::new(202),
            "initialize" => {
                answer["result"] = json!({ "protocolVersion": "2025-06-18", "capabilities": { "tools": {} }, "serverInfo": { "name": "fake", "version": "1" } });
            }
            "tools/list" => {
                answer["result"] = json!({ "tools": Value::from_iter(self.tools.iter().map(|(tool, _)| tool.clone())) })
            }
            "tools/call" => answer["result"] = self.call(&message["params"]),
            _ => answer["error"] = json!({ "code": -32601, "message": "Method not found" }),
        }
        ResponseTemplate::new(200).set_body_json(answer)
    }

    fn call(&mut self, call: &Value) -> Value {
        self.calls.push(format!("{} {}", call["name"].as_str().unwrap(), call["arguments"]));
        let answer = self.tools.iter().find(|(tool, _)| tool["name"] == call["name"]).unwrap().1(
            &call["arguments"],
        );
        json!({ "isError": answer.is_err(), "content": [{ "type": "text", "text": answer.unwrap_or_else(|error| error) }] })
    }
}
