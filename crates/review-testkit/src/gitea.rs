//! A real Gitea on loopback, under a sub-path. It needs the programs `gitea` and `curl`.

use std::collections::HashMap;
use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use tempfile::TempDir;

/// The first administers the server.
const PEOPLE: [&str; 6] = ["owner", "author", "ana", "ben", "eve", "gate"];
const PASSWORD: &str = "only-for-tests";
/// Gitea refuses to run as root.
const NOBODY: u32 = 65_534;

/// It serves until it is dropped.
pub struct RealGitea {
    home: TempDir,
    port: u16,
    server: Option<Child>,
}

/// A database with the people in it, and their tokens. Making one takes longer than most tests.
fn accounts() -> &'static (Vec<u8>, HashMap<&'static str, String>) {
    static MADE: OnceLock<(Vec<u8>, HashMap<&str, String>)> = OnceLock::new();
    MADE.get_or_init(|| {
        let gitea = RealGitea::configured(50);
        gitea.run("migrate");
        let tokens = PEOPLE.map(|login| {
            let admin = login == PEOPLE[0];
            gitea.run(&format!(
                "admin user create --username {login} --email {login}@example.org --password {PASSWORD} \
                 --must-change-password=false --admin={admin}"
            ));
            let scopes = "write:repository,write:issue,read:user,read:organization";
            let scopes = if admin { "all" } else { scopes };
            let printed = gitea.run(&format!(
                "admin user generate-access-token --username {login} --token-name test --scopes {scopes} --raw"
            ));
            (login, printed.split_whitespace().last().unwrap().to_owned())
        });
        (fs::read(gitea.home.path().join("gitea.db")).unwrap(), tokens.into())
    })
}

/// Waits for what a server does off a queue.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl RealGitea {
    /// One that gives at most `page_size` items at a time.
    pub fn start(page_size: usize) -> Self {
        let mut gitea = Self::configured(page_size);
        gitea.put("gitea.db", &accounts().0);
        gitea.resume();
        gitea
    }

    fn configured(page_size: usize) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let gitea = Self { home: TempDir::new().unwrap(), port, server: None };
        let (home, url) = (gitea.home.path().display(), gitea.url());
        gitea.put("app.ini", format!(
            "RUN_MODE=prod\nWORK_PATH={home}\n\
             [server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={port}\nROOT_URL={url}/\nUSE_SUB_URL_PATH=true\n\
             LOCAL_ROOT_URL={url}/\nDISABLE_SSH=true\nOFFLINE_MODE=true\n\
             [database]\nDB_TYPE=sqlite3\nPATH={home}/gitea.db\nSQLITE_TIMEOUT=30000\n\
             [security]\nINSTALL_LOCK=true\nPASSWORD_HASH_ALGO=pbkdf2_v1\n[api]\nMAX_RESPONSE_ITEMS={page_size}\n\
             [indexer]\nISSUE_INDEXER_TYPE=db\n[queue]\nTYPE=channel\n\
             [cron.update_checker]\nENABLED=false\n[log]\nLEVEL=Error\n"
        ).as_bytes());
        // Another user may not be able to reach it where it is installed.
        let path = std::env::var_os("PATH").unwrap();
        let mut places = std::env::split_paths(&path).map(|directory| directory.join("gitea"));
        let program = places.find(|it| it.is_file()).expect("gitea is not on the PATH");
        let (program, own) = (program.canonicalize().unwrap(), gitea.home.path().join("gitea"));
        if fs::hard_link(&program, &own).is_err() {
            assert!(Command::new("cp").args([program, own]).status().unwrap().success());
        }
        chown(gitea.home.path(), gitea.other_user(), None).unwrap();
        gitea
    }

    fn other_user(&self) -> Option<u32> {
        [0, NOBODY].contains(&self.home.path().metadata().unwrap().uid()).then_some(NOBODY)
    }

    fn put(&self, name: &str, bytes: &[u8]) {
        fs::write(self.home.path().join(name), bytes).unwrap();
        chown(self.home.path().join(name), self.other_user(), None).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let home = self.home.path();
        let mut command = Command::new(home.join("gitea"));
        command.arg("--config").arg(home.join("app.ini")).args(arguments.split_whitespace());
        command.current_dir(home).env_clear().env("HOME", home).env("USER", "gitea");
        command.env("PATH", "/usr/local/bin:/usr/bin:/bin").stdin(Stdio::null());
        self.other_user().into_iter().for_each(|user| _ = command.uid(user).gid(user));
        command
    }

    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "gitea {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Starts the server again, and waits until it answers.
    pub fn resume(&mut self) {
        let log = fs::File::create(self.home.path().join("log")).unwrap();
        let mut command = self.command("web");
        command.process_group(0).stdout(log.try_clone().unwrap()).stderr(log);
        let mut server = command.spawn().unwrap();
        eventually("Gitea to start", || {
            let log = || fs::read_to_string(self.home.path().join("log")).unwrap();
            assert!(server.try_wait().unwrap().is_none(), "{}", log());
            self.request("GET /api/v1/version", &[], &Value::Null).0 == 200
        });
        self.server = Some(server);
    }

    /// Kills the server, with no warning.
    pub fn stop(&mut self) {
        if let Some(mut server) = self.server.take() {
            let _ =
                Command::new("sh").args(["-c", &format!("kill -KILL -{}", server.id())]).status();
            let _ = server.wait();
        }
    }

    /// Its front page, with no slash at the end.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/forge", self.port)
    }

    /// The address at which git reaches `repo` as `login`.
    pub fn remote(&self, login: &str, repo: &str) -> String {
        format!("{}/{repo}.git", self.url())
            .replace("://", &format!("://{login}:{}@", self.token(login)))
    }

    /// The token of `login`, with the scopes that the manual names.
    pub fn token(&self, login: &str) -> &'static str {
        &accounts().1[login]
    }

    /// Sends a request whose `line` is a method and a path. It gives the status, and any JSON.
    pub fn request(&self, line: &str, headers: &[String], body: &Value) -> (u16, Value) {
        let (method, path) = line.split_once(' ').unwrap();
        let mut curl = Command::new("curl");
        curl.env_clear().args(["-q", "-s", "-w", "\n%{http_code}", "-X", method]);
        curl.args(headers.iter().flat_map(|header| ["-H", header]));
        if !body.is_null() {
            curl.args(["-H", "Content-Type: application/json", "-d", &body.to_string()]);
        }
        let printed = curl.arg(format!("{}{path}", self.url())).output().unwrap().stdout;
        let printed = String::from_utf8(printed).unwrap();
        let (answer, status) = printed.rsplit_once('\n').unwrap();
        (status.parse().unwrap(), serde_json::from_str(answer).unwrap_or_default())
    }

    /// The same to the API, as `login` with their password, which no scope limits.
    pub fn attempt(&self, login: &str, line: &str, body: &Value) -> (u16, Value) {
        let secret = BASE64_STANDARD.encode(format!("{login}:{PASSWORD}"));
        let headers = [format!("Authorization: Basic {secret}")];
        self.request(&line.replacen(' ', " /api/v1", 1), &headers, body)
    }

    /// The same, where it must succeed.
    #[track_caller]
    pub fn call(&self, login: &str, line: &str, body: Value) -> Value {
        let (status, answer) = self.attempt(login, line, &body);
        assert!((200..300).contains(&status), "{line}: {status} {answer}");
        answer
    }
}

impl Drop for RealGitea {
    fn drop(&mut self) {
        self.stop();
    }
}
