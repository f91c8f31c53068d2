//! The command line describes itself. Having a test here also makes cargo build the program for the scenarios.

use std::process::Command;

#[test]
fn every_command_has_help() {
    for command in [
        "status", "example", "init", "sync", "page", "report", "comment", "verdict", "decide",
        "threads", "triage", "reply", "fix", "mcp", "review", "publish", "blocks", "changes",
    ] {
        let output =
            Command::new(env!("CARGO_BIN_EXE_revpin")).args([command, "--help"]).output().unwrap();
        assert!(output.status.success());
        assert!(
            String::from_utf8_lossy(&output.stdout).contains(&format!("Usage: revpin {command}"))
        );
    }
}
