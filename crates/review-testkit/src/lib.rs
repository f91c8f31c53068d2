//! What revpin's tests share: a fake GitHub with state, a real Gitea, scratch repositories, a scripted agent, and seeded property tests.
//!
//! A failure to set something up is a failed test, so these helpers panic.

#![allow(clippy::unwrap_used, reason = "test support")]

mod agent;
#[cfg(unix)]
mod gitea;
mod github;
mod mcp;
mod mcp_client;
mod scratch;

pub use agent::{Call, ScriptedAgent};
#[cfg(unix)]
pub use gitea::{RealGitea, eventually};
pub use github::{Change, FakeGitHub, Fault, Pull, Request, State};
pub use mcp::FakeMcp;
pub use mcp_client::McpClient;
use proptest::test_runner::{Config, RngSeed};
pub use scratch::{Ran, Run, Scratch, Serving};

/// Settings under which a property test tries the same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x7265_7670_696e),
        failure_persistence: None,
        ..Config::default()
    }
}
