//! What the three programs share.
//!
//! They keep the scripts' manners: help goes to stderr, the first of a repeated flag wins, an
//! unknown argument is passed over, a usage error exits 2, and any other failure exits 1.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Args, Command, Parser};
use review_flow::{RenderedFiles, Warnings};
use review_terminal::Note;

/// The flags that name a build's rendered impact.
#[derive(Args)]
pub(crate) struct RenderedFlags {
    /// The build's rendered-impact.json, for pages and inputs; passed over if missing
    #[arg(long, value_name = "FILE")]
    rendered: Option<PathBuf>,
    /// The build's rendered-measured.json; passed over if missing
    #[arg(long, value_name = "FILE")]
    measured: Option<PathBuf>,
}

impl From<RenderedFlags> for RenderedFiles {
    fn from(flags: RenderedFlags) -> Self {
        Self { impact: flags.rendered, measurement: flags.measured }
    }
}

/// Parses the command line, and runs `program` on it.
pub(crate) fn run<Flags: Parser>(
    program: impl FnOnce(Flags) -> anyhow::Result<ExitCode>,
) -> ExitCode {
    review_terminal::stop_on_signals();
    match Flags::try_parse_from(known_arguments(Flags::command(), std::env::args_os())) {
        Ok(flags) => review_terminal::start_log(false)
            .and_then(|()| program(flags))
            .unwrap_or_else(|error| {
                Note::Failure.say(format_args!("{error:#}"));
                ExitCode::FAILURE
            }),
        Err(error) if error.kind() == ErrorKind::DisplayHelp => {
            let _ = write!(std::io::stderr(), "{error}");
            ExitCode::SUCCESS
        }
        Err(error) => error.exit(),
    }
}

/// Runs `job`, and prints its warnings. If it failed, they may say why.
pub(crate) fn with_warnings<T>(job: impl FnOnce(&mut Warnings) -> T) -> T {
    let mut warnings = Warnings::default();
    let result = job(&mut warnings);
    warnings.iter().for_each(|warning| Note::Warning.say(warning));
    result
}

/// `arguments` without the unknown and the repeated ones, each of which gets a warning.
fn known_arguments(
    mut command: Command,
    mut arguments: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    command.build();
    let (mut known, mut seen) = (Vec::from_iter(arguments.next()), HashSet::new());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let name = text.split('=').next().unwrap_or_default();
        let is_named = |flag: &&clap::Arg| {
            flag.get_long().is_some_and(|long| name == format!("--{long}"))
                || flag.get_short().is_some_and(|short| name == format!("-{short}"))
        };
        let Some(flag) = command.get_arguments().find(is_named) else {
            Note::Warning.say(format_args!(
                "`{text}` is not an argument of this command, and is passed over"
            ));
            continue;
        };
        let value =
            (flag.get_action().takes_values() && name == text).then(|| arguments.next()).flatten();
        if seen.insert(flag.get_id()) || matches!(flag.get_action(), clap::ArgAction::Append) {
            known.extend([argument].into_iter().chain(value));
        } else {
            Note::Warning.say(format_args!("`{name}` is given twice; the first one counts"));
        }
    }
    known
}
