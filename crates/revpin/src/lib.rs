//! One of revpin's own parts: the `revpin` program. It parses arguments, calls one use case, and prints.

mod arguments;
mod commands;
mod show;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use review_flow::FlowError;
use review_terminal::{Interrupted, Note};

/// How a command ends that has said all there is to say, from the best to the worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Yes,
    /// An honest no, such as a shut gate under `--check`.
    No,
    /// It could not do the job.
    Failed,
}

/// Its command line, from which the reference, the man pages and the completions are made.
pub fn command() -> clap::Command {
    arguments::Arguments::command()
}

/// Runs it.
pub fn main() -> ExitCode {
    review_terminal::stop_on_signals();
    match commands::run(arguments::Arguments::parse()) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::FAILURE,
        Ok(Answer::Failed) => ExitCode::from(2),
        Err(error) => {
            Note::Failure.say(format_args!("{error:#}"));
            if error.is::<Interrupted>()
                || error.downcast_ref().is_some_and(review_respond::RespondError::is_interruption)
            {
                ExitCode::from(130)
            } else if error.downcast_ref().is_some_and(FlowError::is_honest_no) {
                ExitCode::FAILURE
            } else {
                ExitCode::from(2)
            }
        }
    }
}
