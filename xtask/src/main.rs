//! The project's chores. Run them with `cargo xtask`.

#![allow(clippy::print_stdout, reason = "a program for developers")]

mod bench;
mod dist;
mod fuzz;
mod generated;
#[cfg(test)]
mod layers;
mod promises;
mod reference;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the formatting, the lints, the API documentation and the generated files
    Check,
    /// Lint and type-check the review page's script, test the page in headless Chromium, and `mcp` with its official client
    Browser,
    /// Check that what the last release made public still compiles, and that what it stored still opens
    Promises,
    /// Rewrite the JSON Schemas and the generated tables of the manual
    Generate,
    /// Build the archive for this machine: the programs, their man pages and completions
    Dist {
        /// What to build for, such as x86_64-unknown-linux-musl [default: this machine]
        #[arg(long, value_name = "TRIPLE")]
        target: Option<String>,
    },
    /// Feed mutated input to the parsers that are our own
    Fuzz {
        /// How long, for all of them together
        #[arg(default_value_t = 60)]
        seconds: u64,
        /// The same seed gives the same inputs
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Measure the release build against baselines, as ratios in one run, and fail if a target is missed
    Bench {
        /// Run only one suite: folio, repository, status, owners, audit, page, agents, loading or scale
        filter: Option<String>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Check => check(),
        Task::Browser => browser(),
        Task::Promises => promises::run(),
        Task::Generate => generated::write(),
        Task::Dist { target } => dist::run(target),
        Task::Fuzz { seconds, seed } => fuzz::run(seconds, seed),
        Task::Bench { filter } => bench::run(filter.as_deref().unwrap_or_default()),
    }
}

fn check() -> anyhow::Result<()> {
    succeed(&mut cargo("fmt --all --check"))?;
    succeed(&mut cargo("clippy --workspace --all-targets --locked -- --deny warnings"))?;
    succeed(cargo("doc --workspace --no-deps --locked").env("RUSTDOCFLAGS", "--deny warnings"))?;
    generated::check()
}

fn browser() -> anyhow::Result<()> {
    install_node_packages()?;
    succeed(Command::new("npm").args(["run", "--silent", "check"]).current_dir(root()))?;
    // Only a run of every test target builds the bins.
    succeed(&mut cargo(
        "test --workspace --tests --quiet -- --ignored in_a_browser mcp::the_official",
    ))
}

fn install_node_packages() -> anyhow::Result<()> {
    succeed(Command::new("npm").args(["ci", "--silent", "--no-audit"]).current_dir(root()))
}

/// The workspace's directory.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Where cargo puts what it builds.
fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root()).args(arguments.split(' '));
    // What `cargo run` sets for this program would make build scripts think that they are out of date.
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| is_set_by_cargo_run(&name.to_string_lossy()))
    {
        command.env_remove(name);
    }
    command
}

fn is_set_by_cargo_run(name: &str) -> bool {
    name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
}

fn succeed(command: &mut Command) -> anyhow::Result<()> {
    let name = format!("{:?} {:?}", command.get_program(), command.get_args().collect::<Vec<_>>());
    let status = command.status().with_context(|| format!("{name} cannot be run"))?;
    ensure!(status.success(), "{name} failed");
    Ok(())
}
