//! Calling the tools of an MCP server. What it answers is untrusted input.

use std::process::Stdio;
use std::time::Duration;

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceExt};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};

use crate::program::Group;
use crate::{Launcher, excerpt};

/// How long connecting, or one call, may take.
const PATIENCE: Duration = Duration::from_secs(60);

type Service = RunningService<RoleClient, ()>;

/// Where an MCP server is.
#[derive(Clone, Debug)]
pub enum McpServer {
    /// A program and its arguments, which speaks on its standard streams.
    Command(Vec<String>),
    /// An address that speaks Streamable HTTP, and the key to send as a bearer token.
    Http(String, Option<SecretString>),
}

/// Why a server gave no answer. It never holds the key.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct McpError(String);

/// A tool that a server offers.
#[derive(Clone, Debug)]
pub struct McpTool {
    /// Its name there.
    pub name: String,
    /// The arguments that it takes.
    pub parameters: Vec<String>,
    /// Those that it cannot do without.
    pub required: Vec<String>,
}

/// An open session. Dropping it stops a server that it started.
pub struct McpClient {
    service: Service,
    tools: Vec<McpTool>,
    key: Option<SecretString>,
    _process: Option<Group>,
}

impl McpClient {
    /// Connects to `server`, and lists its tools.
    pub async fn connect(server: &McpServer, launcher: &Launcher) -> Result<Self, McpError> {
        let key = match server {
            McpServer::Http(_, key) => key.clone(),
            McpServer::Command(_) => None,
        };
        let open = async {
            let (service, process) = match server {
                McpServer::Command(words) => start(words, launcher).await?,
                McpServer::Http(url, key) => (reach(url, key.as_ref()).await?, None),
            };
            let tools = service.list_all_tools().await.map_err(|error| error.to_string())?;
            let tools = tools.iter().map(describe).collect();
            Ok(Self { service, tools, key: key.clone(), _process: process })
        };
        in_time(open, key.as_ref()).await
    }

    /// Every tool.
    pub fn tools(&self) -> &[McpTool] {
        &self.tools
    }

    /// The tool that does `capability`, such as `get_document`: with hyphens too, and behind any prefix.
    pub fn tool(&self, capability: &str) -> Option<&McpTool> {
        let prefix = |tool: &McpTool| {
            let name = tool.name.to_ascii_lowercase().replace('-', "_");
            let before = name.strip_suffix(capability)?;
            (before.is_empty() || before.ends_with(['_', '.', '/', ':'])).then_some(before.len())
        };
        self.tools.iter().filter(|tool| prefix(tool).is_some()).min_by_key(|tool| prefix(tool))
    }

    /// The text that `tool` answers with.
    pub async fn call(
        &self,
        tool: &McpTool,
        arguments: Map<String, Value>,
    ) -> Result<String, McpError> {
        let request = CallToolRequestParams::new(tool.name.clone()).with_arguments(arguments);
        let call = async {
            let result =
                self.service.call_tool(request).await.map_err(|error| error.to_string())?;
            let texts = result.content.iter().filter_map(|part| Some(&*part.as_text()?.text));
            let text = match (texts.collect::<Vec<_>>().join("\n"), result.structured_content) {
                (text, Some(value)) if text.is_empty() => value.to_string(),
                (text, _) => text,
            };
            if result.is_error == Some(true) { Err(text) } else { Ok(text) }
        };
        in_time(call, self.key.as_ref()).await
    }
}

async fn start(words: &[String], launcher: &Launcher) -> Result<(Service, Option<Group>), String> {
    let mut command = launcher.command(words);
    command.command_mut().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let program = words.first().map_or("", String::as_str);
    let mut group = Group::start(&mut command)
        .map_err(|cause| format!("`{program}` cannot be started: {cause}"))?;
    let pipes = group.0.stdout().take().zip(group.0.stdin().take());
    let service = ().serve(pipes.ok_or("it has no standard streams")?).await;
    Ok((service.map_err(|error| format!("`{program}` does not speak MCP: {error}"))?, Some(group)))
}

async fn reach(url: &str, key: Option<&SecretString>) -> Result<Service, String> {
    let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build();
    let mut config = StreamableHttpClientTransportConfig::with_uri(url);
    config.auth_header = key.map(|key| key.expose_secret().to_owned());
    let http = http.map_err(|error| error.to_string())?;
    let service = ().serve(StreamableHttpClientTransport::with_client(http, config)).await;
    // The transport's message starts with the names of its own types.
    service.map_err(|error| {
        error.to_string().rsplit("] error: ").next().unwrap_or_default().to_owned()
    })
}

async fn in_time<T>(
    work: impl Future<Output = Result<T, String>>,
    key: Option<&SecretString>,
) -> Result<T, McpError> {
    let late = || format!("it gave no answer in {} seconds", PATIENCE.as_secs());
    let done = tokio::time::timeout(PATIENCE, work).await.unwrap_or_else(|_| Err(late()));
    done.map_err(|cause| match key {
        Some(key) => McpError(excerpt(&cause.replace(key.expose_secret(), "***"))),
        None => McpError(excerpt(&cause)),
    })
}

fn describe(tool: &rmcp::model::Tool) -> McpTool {
    let part = |name| tool.input_schema.get(name).into_iter();
    let parameters = part("properties").filter_map(Value::as_object).flat_map(Map::keys);
    let required = part("required").filter_map(Value::as_array).flatten().filter_map(Value::as_str);
    McpTool {
        name: tool.name.to_string(),
        parameters: parameters.cloned().collect(),
        required: required.map(str::to_owned).collect(),
    }
}
