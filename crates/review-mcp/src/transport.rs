//! Speaking MCP. Calls queue up for the one session, so that no two change its state or post at once.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, oneshot};

use crate::catalogue::{INSTRUCTIONS, tools};
use crate::session::Session;
use crate::{ServeError, Server, inlet};

struct Handler {
    tools: Vec<Tool>,
    queue: mpsc::UnboundedSender<(CallToolRequestParams, oneshot::Sender<CallToolResult>)>,
}

impl Server {
    /// Answers the client at the other end of `input` and `output`, until it goes.
    pub async fn serve(
        &self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Result<(), ServeError> {
        let (queue, mut calls) = mpsc::unbounded_channel();
        let handler = Handler { tools: tools(self.allow_writes), queue };
        let (passed, inlet) = tokio::io::duplex(1 << 16);
        let passing = tokio::spawn(inlet::pass(input, passed));
        let talk = async {
            let running = handler
                .serve((inlet, output))
                .await
                .map_err(|error| ServeError(error.to_string()))?;
            running.waiting().await.map(drop).map_err(|error| ServeError(error.to_string()))
        };
        let work = async {
            let mut session = Session::new(self);
            while let Some((request, answer)) = calls.recv().await {
                let arguments = Value::Object(request.arguments.unwrap_or_default());
                let result = session.call(&request.name, arguments).await;
                // The client may have given up on it.
                let _ = answer.send(result);
            }
        };
        let (ended, ()) = tokio::join!(talk, work);
        passing.abort();
        ended
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("revpin", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if request.name == inlet::TOO_LARGE {
            let why =
                format!("a message may have at most {} MiB: send less at a time", inlet::LARGEST);
            return Err(ErrorData::invalid_params(why, None));
        }
        if !self.tools.iter().any(|tool| tool.name == request.name) {
            let why = format!(
                "there is no tool `{}`; those that write to the pull request need `--allow-writes`",
                request.name
            );
            return Err(ErrorData::invalid_params(why, None));
        }
        let (answer, answered) = oneshot::channel();
        let _ = self.queue.send((request, answer));
        answered
            .await
            .map(Into::into)
            .map_err(|_| ErrorData::internal_error("the server is stopping", None))
    }
}
