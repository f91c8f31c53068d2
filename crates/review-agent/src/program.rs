//! Running another program: without the user's secrets, within bounds, and leaving nothing behind.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use review_cleanup::{Leftover, Tracked};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use crate::{AgentError, MOST_OUTPUT, excerpt};

/// How much of the end of a log is kept.
const TAIL: usize = 16 << 10;

/// Starts programs.
#[derive(Clone, Debug, Default)]
pub struct Launcher {
    /// The environment variables that they do not get.
    pub withheld: Vec<OsString>,
}

/// A program that came to its end.
#[derive(Debug)]
pub struct Finished {
    /// How.
    pub status: ExitStatus,
    /// What it printed; of a log, the end.
    pub stdout: String,
    /// The end of its notes.
    pub stderr: String,
}

/// A process and all that it started. Dropping this kills them: on a time-out, a flood or Ctrl-C.
pub(crate) struct Group(pub(crate) Tracked<Box<dyn ChildWrapper>>);

impl Group {
    /// Starts what [`Launcher::command`] gave.
    pub(crate) fn start(command: &mut CommandWrap) -> io::Result<Self> {
        Tracked::new(|| command.spawn(), |leader| leader.id().map(Leftover::ProcessGroup)).map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // It fails only if all are gone already.
        let _ = self.0.start_kill();
    }
}

impl Launcher {
    /// Fails if `program` could not be started in `directory`. Nothing is started.
    pub fn find(program: &str, directory: &Path) -> Result<(), AgentError> {
        let in_directory = directory.join(program);
        let is_path = program.contains(std::path::is_separator);
        let found = which::which(if is_path { &in_directory } else { Path::new(program) });
        found.map(drop).map_err(|error| AgentError::NoProgram {
            program: program.to_owned(),
            cause: error.to_string(),
        })
    }

    pub(crate) fn command(&self, words: &[String]) -> CommandWrap {
        let mut command =
            CommandWrap::with_new(words.first().map_or("", String::as_str), |command| {
                command.args(words.iter().skip(1));
                self.withheld.iter().for_each(|name| _ = command.env_remove(name));
            });
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        command
    }

    /// Runs `words` in `directory`, and keeps the end of all that it prints.
    pub async fn log(
        &self,
        words: &[String],
        directory: &Path,
        timeout: Duration,
    ) -> Result<Finished, AgentError> {
        let run = self.run(words, directory, b"", false);
        tokio::time::timeout(timeout, run).await.unwrap_or(Err(AgentError::TimedOut(timeout)))
    }

    /// Runs it with `input`, and returns what it printed if it succeeded.
    pub(crate) async fn output(
        &self,
        words: &[String],
        directory: &Path,
        input: &[u8],
    ) -> Result<String, AgentError> {
        let Finished { status, stdout, stderr } = self.run(words, directory, input, true).await?;
        let said = excerpt(if stderr.trim().is_empty() { &stdout } else { &stderr });
        if status.success() {
            Ok(stdout)
        } else {
            Err(AgentError::Failed(format!("{status}; {said}").trim_end_matches("; ").to_owned()))
        }
    }

    async fn run(
        &self,
        words: &[String],
        directory: &Path,
        input: &[u8],
        needs_all: bool,
    ) -> Result<Finished, AgentError> {
        let mut command = self.command(words);
        command
            .command_mut()
            .current_dir(directory)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let not_started = |cause: io::Error| AgentError::NoProgram {
            program: words.first().cloned().unwrap_or_default(),
            cause: cause.to_string(),
        };
        let mut group = Group::start(&mut command).map_err(not_started)?;
        let (stdin, stdout, stderr) =
            (group.0.stdin().take(), group.0.stdout().take(), group.0.stderr().take());
        let write = async {
            // If it stops reading, its answer or its status says why.
            if let Some(mut stdin) = stdin {
                let _ = stdin.write_all(input).await;
            }
            Ok(())
        };
        let wait = async move {
            let status = group
                .0
                .inner_mut()
                .wait()
                .await
                .map_err(|error| AgentError::Failed(error.to_string()));
            // What it left running would keep the pipes open.
            drop(group);
            status
        };
        let ((), status, stdout, stderr) =
            tokio::try_join!(write, wait, read(stdout, needs_all), read(stderr, false))?;
        Ok(Finished { status, stdout, stderr })
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>, needs_all: bool) -> Result<String, AgentError> {
    let (Some(mut pipe), mut bytes) = (pipe, Vec::with_capacity(TAIL)) else {
        return Ok(String::new());
    };
    while pipe.read_buf(&mut bytes).await.is_ok_and(|count| count > 0) {
        if !needs_all {
            bytes.drain(..bytes.len().saturating_sub(TAIL));
        } else if bytes.len() > MOST_OUTPUT << 20 {
            return Err(AgentError::Flooded(MOST_OUTPUT));
        }
        bytes.reserve(TAIL);
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
