//! A temporary directory in which programs run apart from the user's settings and credentials.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A directory to work in, with an empty home beside it. It is removed when dropped.
pub struct Scratch {
    root: TempDir,
}

impl Scratch {
    /// An empty directory.
    pub fn empty() -> Self {
        let root = tempfile::tempdir().unwrap();
        ["work", "home", "tmp"]
            .iter()
            .for_each(|name| fs::create_dir(root.path().join(name)).unwrap());
        Self { root }
    }

    /// An empty git repository on `main`.
    pub fn repository() -> Self {
        let scratch = Self::empty();
        scratch.git("init --quiet --initial-branch main --template=");
        scratch.git("config user.name editor");
        scratch.git("config user.email editor@example.org");
        scratch
    }

    /// `path` inside the directory.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join("work").join(path)
    }

    /// Writes a file, and the directories above it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// Replaces `old`, which must be there, in a file.
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Removes a file or a directory.
    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
    }

    /// Makes a symbolic link.
    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    /// Makes a file executable.
    #[cfg(unix)]
    pub fn make_executable(&self, path: &str) {
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    }

    /// A file's text.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// A file's JSON.
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Every file under `directory`, outside `.git`, with its bytes.
    pub fn files(&self, directory: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut directories) = (BTreeMap::new(), vec![self.path(directory)]);
        while let Some(next) = directories.pop() {
            for path in fs::read_dir(next).into_iter().flatten().map(|entry| entry.unwrap().path())
            {
                if !path.is_dir() || path.is_symlink() {
                    files.insert(
                        path.strip_prefix(self.path(directory)).unwrap().to_owned(),
                        fs::read(&path).unwrap_or_default(),
                    );
                } else if !path.ends_with(".git") {
                    directories.push(path);
                }
            }
        }
        files
    }

    /// Runs git with the words of `arguments`, and returns what it printed.
    pub fn git(&self, arguments: &str) -> String {
        self.program("git").words(arguments).ok().stdout.trim_end().to_owned()
    }

    /// Commits everything, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        self.git("add --all");
        self.program("git").words("commit --quiet --allow-empty --message").arg(message).ok();
        self.git("rev-parse HEAD")
    }

    /// Prepares to run `program` here. Unless told otherwise, it finds GitHub on a closed loopback port.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Run {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
        command.env("HOME", self.root.path().join("home")).env("GIT_CONFIG_NOSYSTEM", "1");
        command
            .env("GIT_CEILING_DIRECTORIES", self.root.path())
            .env("GITHUB_API_URL", "http://127.0.0.1:1");
        command.env("REVPIN_WRITE_PAUSE_MS", "0").env("TMPDIR", self.root.path().join("tmp"));
        Run { command, input: Vec::new() }
    }
}

/// A program that runs until this is dropped.
pub struct Serving {
    /// What it printed first.
    pub first_line: String,
    child: std::process::Child,
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// A program that is about to be run.
#[must_use]
pub struct Run {
    pub(crate) command: Command,
    input: Vec<u8>,
}

impl Run {
    /// Adds each word of `arguments`.
    pub fn words(mut self, arguments: &str) -> Self {
        self.command.args(arguments.split_whitespace());
        self
    }

    /// Adds one argument.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Runs it in another directory.
    pub fn within(mut self, directory: impl AsRef<Path>) -> Self {
        self.command.current_dir(directory);
        self
    }

    /// Gives its standard input.
    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    /// Runs it on a terminal at which `keys` are typed. All that it shows there counts as its stdout.
    #[cfg(target_os = "linux")]
    pub fn on_terminal(self, keys: &str) -> Self {
        let words = [self.command.get_program()].into_iter().chain(self.command.get_args());
        let line = Vec::from_iter(words.map(|word| format!("'{}'", word.display()))).join(" ");
        let mut command = self.in_its_place("script");
        command.args(["--quiet", "--return", "--command", &line, "/dev/null"]).env("TERM", "xterm");
        Self { command, input: keys.into() }
    }

    /// Runs it from the shell `script`, in which `"$@"` stands for it.
    pub fn through(self, script: &str) -> Self {
        let mut command = self.in_its_place("sh");
        command
            .args(["-c", script, "sh"])
            .arg(self.command.get_program())
            .args(self.command.get_args());
        Self { command, ..self }
    }

    /// Another `program`, with the same environment and directory.
    fn in_its_place(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.command.get_current_dir().unwrap());
        command.envs(self.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    /// Runs it to its end.
    pub fn run(mut self) -> Ran {
        let spawned = self
            .command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("{:?}: {error}", self.command));
        let _ = child.stdin.take().unwrap().write_all(&self.input);
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Starts a server, and waits for the first line that it prints.
    pub fn serve(mut self) -> Serving {
        let mut child = self.command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let line =
            std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap())).next();
        Serving { first_line: line.expect("it ended at once").unwrap(), child }
    }

    /// Starts it, and kills it and all that it started once `is_time` says so. False if it ended first.
    #[cfg(unix)]
    pub fn kill_when(self, is_time: impl Fn() -> bool) -> bool {
        self.signal_when("KILL", is_time).is_some_and(|status| !status.success())
    }

    /// Starts it, and sends its process group `signal` once `is_time` says so. Nothing if it ended first.
    #[cfg(unix)]
    pub fn signal_when(self, signal: &str, is_time: impl Fn() -> bool) -> Option<ExitStatus> {
        self.send_when(&format!("kill -{signal} -"), is_time)
    }

    /// The same for it alone, as `kill` does: what it started gets no signal.
    #[cfg(unix)]
    pub fn signal_alone_when(self, signal: &str, is_time: impl Fn() -> bool) -> Option<ExitStatus> {
        self.send_when(&format!("kill -{signal} "), is_time)
    }

    /// `kill` is a shell command that lacks only the id.
    #[cfg(unix)]
    fn send_when(mut self, kill: &str, is_time: impl Fn() -> bool) -> Option<ExitStatus> {
        std::os::unix::process::CommandExt::process_group(&mut self.command, 0);
        let quiet = self.command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = quiet.spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            if is_time() {
                Command::new("sh").args(["-c", &format!("{kill}{}", child.id())]).status().unwrap();
                return Some(child.wait().unwrap());
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        None
    }

    /// Runs it, and expects this exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        let command = format!(
            "{:?} {:?}",
            self.command.get_program(),
            self.command.get_args().collect::<Vec<_>>()
        );
        let ran = self.run();
        assert_eq!(ran.code, code, "{command}\n{ran}");
        ran
    }

    /// Runs it, and expects success.
    #[track_caller]
    pub fn ok(self) -> Ran {
        self.exits(0)
    }

    /// Runs it, and expects this exit code with no result and one message, which holds all of `parts`.
    #[track_caller]
    pub fn fails(self, code: i32, parts: &[&str]) {
        let ran = self.exits(code);
        assert!(
            ran.stdout.is_empty() && ran.stderr.starts_with('✗') && ran.stderr.lines().count() == 1,
            "{ran}"
        );
        ran.says(parts);
    }
}

/// What a program did.
pub struct Ran {
    /// Its exit code.
    pub code: i32,
    /// Its results.
    pub stdout: String,
    /// Its notes.
    pub stderr: String,
}

impl Ran {
    /// Its result, as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }

    /// Expects each of `parts` on stderr.
    #[track_caller]
    pub fn says(&self, parts: &[&str]) -> &Self {
        parts
            .iter()
            .for_each(|part| assert!(self.stderr.contains(part), "no {part:?} on stderr\n{self}"));
        self
    }

    /// Expects each of `parts` on stdout.
    #[track_caller]
    pub fn prints(&self, parts: &[&str]) -> &Self {
        parts
            .iter()
            .for_each(|part| assert!(self.stdout.contains(part), "no {part:?} on stdout\n{self}"));
        self
    }
}

impl fmt::Display for Ran {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "exit {}\n--- stdout\n{}--- stderr\n{}",
            self.code, self.stdout, self.stderr
        )
    }
}
