//! The client's end of an MCP server that runs as a program.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::Run;

/// A connection. Dropping it closes the server's input, and expects the server to end well.
pub struct McpClient {
    server: Child,
    answers: BufReader<ChildStdout>,
    requests: u64,
}

impl Run {
    /// Starts it as an MCP server, and greets it.
    pub fn serving_mcp(mut self) -> McpClient {
        let mut server = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = McpClient {
            answers: BufReader::new(server.stdout.take().unwrap()),
            server,
            requests: 0,
        };
        let greeting = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        client.request("initialize", greeting);
        client.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }
}

impl McpClient {
    fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    /// The whole response to a request.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.requests += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.requests, "method": method, "params": parameters }));
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// A tool's answer, or its complaint.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let response = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        match &response["result"]["structuredContent"] {
            Value::Null => Err(response.to_string()),
            answer => Ok(answer.clone()),
        }
    }
}

impl Drop for McpClient {
    fn drop(&mut self) {
        let status = self.server.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "{status}");
    }
}
