//! The command line describes itself. Having a test here also makes cargo build the program for the scenarios.

use std::process::Command;

#[test]
fn every_command_has_help_and_is_completed() {
    let printed = |arguments: [&str; 2]| {
        let output = Command::new(env!("CARGO_BIN_EXE_revpin")).args(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let completions = printed(["completions", "fish"]);
    for name in revpin::command().get_subcommands().map(clap::Command::get_name) {
        assert!(printed([name, "--help"]).contains(&format!("Usage: revpin {name}")));
        assert!(completions.contains(&format!("-a \"{name}\"")), "{name}");
    }
}
