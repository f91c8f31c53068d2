//! `mcp`.

use clap::Args;

use super::Remote;

#[derive(Args)]
pub(crate) struct Mcp {
    #[command(flatten)]
    pub(crate) remote: Remote,
    /// Also offer the tools that post replies and findings
    #[arg(long)]
    pub(crate) allow_writes: bool,
}
