//! The MCP servers that a review may consult: from flags, then the environment, then the user's config file.

use review_agent::{Launcher, McpServer};
use serde::Deserialize;

use crate::agent::words_of;
use crate::{user_config, variable};

/// What one source says of them. Each is an address, or a program and its arguments.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServerSettings {
    /// The one that has ClosedLoop's documents.
    pub requirements: Option<String>,
    /// The one that has a graph of the code.
    pub graph: Option<String>,
}

impl ServerSettings {
    /// Those two, with gaps filled from the other sources. `launcher` then withholds the keys that are sent to them.
    pub fn servers(self, launcher: &mut Launcher) -> anyhow::Result<[Option<McpServer>; 2]> {
        let config: Self = user_config("servers")?;
        let from_environment = || {
            variable("REVPIN_REQUIREMENTS_SERVER")
                .or_else(|| variable("NEXT_PUBLIC_MCP_SERVER_URL"))
        };
        let requirements = self.requirements.or_else(from_environment).or(config.requirements);
        let graph = self.graph.or_else(|| variable("REVPIN_GRAPH_SERVER")).or(config.graph);
        let mut server = |named: String, key: &str| -> anyhow::Result<McpServer> {
            if !named.starts_with("http://") && !named.starts_with("https://") {
                return Ok(McpServer::Command(words_of(&named)?));
            }
            launcher.withheld.push(key.into());
            Ok(McpServer::Http(named, variable(key).map(Into::into)))
        };
        Ok([
            requirements.map(|named| server(named, "CLOSEDLOOP_API_KEY")).transpose()?,
            graph.map(|named| server(named, "REVPIN_GRAPH_KEY")).transpose()?,
        ])
    }
}
