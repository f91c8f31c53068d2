//! Running the `git` program.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::{GitError, Repository};

impl Repository {
    /// Runs `git` on it, with no input.
    pub(crate) fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        finish(&mut self.git_without(&[]), arguments, b"")
    }

    /// Under `safe.bareRepository = explicit`, git refuses a bare repository that it has to find.
    /// Only our own copy is named to it, since that setting is there to guard against any other.
    pub(crate) fn git_without(&self, withheld: &[OsString]) -> Command {
        let mut command = without(self.workdir().unwrap_or(&self.git_dir), withheld);
        if self.is_ours {
            command.arg("--git-dir").arg(&self.git_dir);
        }
        command
    }
}

/// The version of the `git` program, such as `2.47.3`.
pub fn program_version() -> Result<String, GitError> {
    let printed = finish(&mut Command::new("git"), &["--version"], b"")?;
    Ok(String::from_utf8_lossy(&printed).split_whitespace().nth(2).unwrap_or_default().to_owned())
}

/// Runs `git` in `directory` with `input` on its standard input, and returns its standard output.
///
/// Git's own output never reaches the caller's terminal; on failure it is in the error.
pub(crate) fn run(directory: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, GitError> {
    finish(Command::new("git").current_dir(directory), arguments, input)
}

/// The same with no input, and with these environment variables.
pub(crate) fn run_with(
    directory: &Path,
    arguments: &[&str],
    variables: &[(&str, &Path)],
) -> Result<Vec<u8>, GitError> {
    finish(
        Command::new("git").current_dir(directory).envs(variables.iter().copied()),
        arguments,
        b"",
    )
}

/// The same for a command on `paths`, from the repository's root and taken literally, if there are any.
pub(crate) fn run_on(
    directory: &Path,
    arguments: &[&str],
    paths: &[String],
) -> Result<Vec<u8>, GitError> {
    let pathspecs: String = paths.iter().map(|path| format!(":(literal){path}\0")).collect();
    let from_input: &[&str] =
        if paths.is_empty() { &[] } else { &["--pathspec-from-file=-", "--pathspec-file-nul"] };
    run(directory, &[arguments, from_input].concat(), pathspecs.as_bytes())
}

/// The same for a command that runs hooks, which do not get the variables `withheld`.
pub(crate) fn run_without(
    directory: &Path,
    arguments: &[&str],
    input: &[u8],
    withheld: &[OsString],
) -> Result<Vec<u8>, GitError> {
    finish(&mut without(directory, withheld), arguments, input)
}

fn without(directory: &Path, withheld: &[OsString]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(directory);
    withheld.iter().for_each(|name| _ = command.env_remove(name));
    command
}

/// The same for a command that reaches a server: it asks for no password, and has these `settings`.
///
/// They go through the environment, where other users cannot read a token.
pub(crate) fn run_unattended(
    mut command: Command,
    arguments: &[&str],
    settings: &[(String, String)],
) -> Result<Vec<u8>, GitError> {
    let inherited: usize = std::env::var_os("GIT_CONFIG_COUNT")
        .and_then(|count| count.to_str()?.parse().ok())
        .unwrap_or(0);
    command
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("GIT_CONFIG_COUNT", (inherited + settings.len()).to_string());
    for ((key, value), index) in settings.iter().zip(inherited..) {
        command
            .env(format!("GIT_CONFIG_KEY_{index}"), key)
            .env(format!("GIT_CONFIG_VALUE_{index}"), value);
    }
    finish(&mut command, arguments, b"")
}

/// An address may hold a password, and a commit's message may quote a comment.
fn for_the_log(arguments: &[&str]) -> String {
    let is_plain =
        |word: &str| word.bytes().all(|byte| byte.is_ascii_graphic() && !b"@?".contains(&byte));
    Vec::from_iter(arguments.iter().map(|word| if is_plain(word) { word } else { "…" })).join(" ")
}

fn finish(command: &mut Command, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, GitError> {
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = review_cleanup::spawn(command).map_err(GitError::NoProgram)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.finish(Child::wait_with_output).map_err(GitError::NoProgram)
    })?;
    tracing::debug!(code = output.status.code(), "git {}", for_the_log(arguments));
    if output.status.success() {
        return Ok(output.stdout);
    }
    let command = arguments
        .iter()
        .copied()
        .find(|word| !word.starts_with('-') && !word.contains('='))
        .unwrap_or_default()
        .to_owned();
    if output.status.code().is_none() {
        return Err(GitError::Stopped(command));
    }
    let said = String::from_utf8_lossy(if output.stderr.is_empty() {
        &output.stdout
    } else {
        &output.stderr
    });
    let said: Vec<&str> = said.split_whitespace().collect();
    let output = if said.is_empty() {
        format!("{}; a hook may have refused", output.status)
    } else {
        said.join(" ")
    };
    Err(GitError::Program { command, output })
}
