//! `mcp`.

use review_flow::Workspace;
use review_mcp::Server;
use review_model::PullNumber;
use review_terminal::{block_on, now, rounds_root};

use super::pull::Named;
use crate::Answer;
use crate::arguments::Mcp;

pub(super) fn mcp(
    Mcp { remote, allow_writes }: Mcp,
    workspace: &Workspace,
) -> anyhow::Result<Answer> {
    let (usual, clone) = (Named::new(remote.pull.as_deref(), remote.repo)?, workspace.clone());
    let source = move |number: Option<PullNumber>| {
        let named = Named {
            repo: usual.repo.clone(),
            which: number.map_or(usual.which.clone(), review_flow::Which::Number),
        };
        named.on_forge(&clone).map_err(|error| format!("{error:#}"))
    };
    let server = Server {
        workspace: workspace.clone(),
        source: Box::new(source),
        allow_writes,
        temp: rounds_root(),
        now,
    };
    block_on(server.serve(tokio::io::stdin(), tokio::io::stdout()))?;
    Ok(Answer::Yes)
}
