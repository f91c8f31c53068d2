//! Finding the site, the repository and the pull request from a clone, and keeping tokens from other hosts.

use review_testkit::{Pull, Run, Scratch};

use crate::support::{Folio, Programs};
use crate::world::{URL, World};

const ON_GITHUB: &str = "https://api.github.com/repos/acme/guide/pulls/7 ";
const ON_SERVER: &str = "https://git.example.org/api/v3/repos/acme/guide/pulls/7 ";

/// A clone with these remotes. Its `gh`, like the real one, gives the environment's token for any
/// host, and is logged in to those in `../logins`.
fn clone_of(remotes: &[(&str, &str)]) -> Scratch {
    let clone = Scratch::repository();
    remotes
        .iter()
        .for_each(|(name, address)| _ = clone.git(&format!("remote add {name} {address}")));
    clone.write("../logins", "");
    install(
        &clone,
        "gh",
        r#"[ -n "$GH_ENTERPRISE_TOKEN" ] || grep -qx "$4" ../logins && echo token"#,
    );
    clone
}

fn install(clone: &Scratch, name: &str, script: &str) {
    clone.write(&format!("../bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    clone.make_executable(&format!("../bin/{name}"));
}

/// Every request ends at a closed port on loopback, and the error then says where it was to go.
fn threads(clone: &Scratch, arguments: &str) -> Run {
    clone
        .revpin(&format!("threads {arguments}"))
        .env("GITHUB_API_URL", "")
        .env("HTTPS_PROXY", "http://127.0.0.1:1")
        .env("REVPIN_RETRY_PAUSE_MS", "0")
        .env("GH_ENTERPRISE_TOKEN", "not-a-real-token")
        .through(r#"PATH="$PWD/../bin:$PATH" exec "$@""#)
}

#[track_caller]
fn asks(run: Run, url: &str) {
    run.exits(2).says(&[url]);
}

#[test]
fn a_host_that_only_a_remote_names_is_not_asked() {
    for host in ["forge.example.org", "acme.ghe.com", "github.com.example.org"] {
        let clone = clone_of(&[("upstream", &format!("https://{host}/other/guide.git"))]);
        threads(&clone, "7")
            .fails(2, &[host, "GH_HOST", "gh auth login --hostname", "--repo HOST/"]);

        clone.git("remote add origin https://github.com/acme/guide.git");
        asks(threads(&clone, "7"), ON_GITHUB);
    }
}

#[test]
fn an_enterprise_server_is_asked_once_the_user_has_named_it() {
    let clone = clone_of(&[("origin", "ssh://git@git.example.org:2222/acme/guide.git")]);
    asks(threads(&clone, "7").env("GH_HOST", "git.example.org"), ON_SERVER);
    asks(
        threads(&clone, "7").env("GH_HOST", "git.example.org:8443"),
        "git.example.org:8443/api/v3",
    );
    asks(threads(&clone, "7").env("GITHUB_API_URL", "https://git.example.org/api/v3"), ON_SERVER);
    asks(threads(&clone, "7 --repo git.example.org/acme/guide"), ON_SERVER);
    asks(threads(&clone, "https://git.example.org/acme/guide/pull/7"), ON_SERVER);
    clone.write("../logins", "git.example.org\n");
    asks(threads(&clone, "7"), ON_SERVER);
}

#[test]
fn an_ssh_alias_is_resolved_by_the_ssh_that_git_would_run() {
    let clone = clone_of(&[("origin", "git@revpin-test-alias:acme/guide.git")]);
    let alias = |file: &str, host: &str| {
        clone.write(file, format!("Host revpin-test-alias\n  HostName {host}\n  Port 443\n"));
    };
    alias("../home/.ssh/config", "ssh.github.com");
    asks(threads(&clone, "7"), ON_GITHUB);

    alias("../own config", "git.example.org");
    let own = "ssh -F '../own config'";
    threads(&clone, "7").env("GIT_SSH_COMMAND", own).fails(2, &["git.example.org", "GH_HOST"]);
    clone.program("git").words("config core.sshCommand").arg(own).ok();
    asks(threads(&clone, "7").env("GH_HOST", "git.example.org"), ON_SERVER);
}

#[test]
fn without_ssh_an_alias_that_starts_with_the_site_still_names_it() {
    let clone = clone_of(&[("origin", "git@github.com-work:acme/guide.git")]);
    install(&clone, "ssh", "exit 127");
    asks(threads(&clone, "7"), ON_GITHUB);
}

#[test]
fn any_remote_that_git_can_use_names_its_repository() {
    for (address, setting) in [
        ("hub:guide", "url.https://github.com/acme/.insteadOf hub:"),
        (
            "https://github.com/acme/guide",
            "url.https://mirror.example.org/.insteadOf https://github.com/",
        ),
        ("https://github.com/acme/guide", "--add remote.work.url https://mirror.example.org/a/b"),
        ("github.com:/acme/guide.git", "remote.work.prune true"),
    ] {
        let clone = clone_of(&[("work", address), ("origin", "../backup/guide")]);
        clone.git(&format!("config {setting}"));
        asks(threads(&clone, "7"), ON_GITHUB);
    }
}

/// Its `origin` is on GitHub, which git finds on this machine, and has the pull request's branch.
async fn cloned() -> World {
    let world = World::new().await;
    let (address, here) = ("https://github.com/acme/guide.git", world.path("../remote.git"));
    world.git(&format!("remote add origin {address}"));
    world.git(&format!("config url.{}.insteadOf {address}", here.display()));
    world.git("push --quiet origin edit");
    world.git("fetch --quiet origin");
    world
}

#[tokio::test]
async fn commits_are_not_fetched_from_a_namesake_on_another_forge() {
    let world = cloned().await;
    let (address, here) =
        ("https://forge.example.org/acme/guide.git", world.path("../namesake.git"));
    world.git("init --quiet --bare --template= ../namesake.git");
    world.git(&format!("remote add forge {address}"));
    world.git(&format!("config url.{}.insteadOf {address}", here.display()));
    world.here("status 7").ok().prints(&["0 of 2 changed blocks read"]);
}

#[tokio::test]
async fn a_branch_of_another_name_finds_the_pull_request_that_it_tracks_or_pushes_to() {
    let world = cloned().await;
    let finds =
        |pull: &str| assert_eq!(world.here(&format!("status {pull} --json")).ok().json()["pr"], 7);
    world.git("switch --quiet --create my-fares --track origin/edit");
    world.commit("not pushed yet");
    finds("");
    finds("my-fares");

    world.git("push --quiet origin my-fares");
    world.here("status").fails(2, &["no open pull request from `my-fares`"]);
    world.git("config push.default upstream");
    finds("");

    world.git("switch --quiet --create mine/edit --no-track origin/edit");
    world.here("status").fails(2, &["no open pull request from `mine/edit`"]);
    world.git("config remote.origin.push refs/heads/mine/*:refs/heads/*");
    finds("");
}

#[tokio::test]
async fn a_branch_that_started_from_main_is_not_taken_for_mains_pull_request() {
    let world = cloned().await;
    let (head, ours) = (world.git("rev-parse main"), world.github.state().pulls[0].clone());
    let release = Pull { number: 8, branch: "main".into(), base: "release".into(), head, ..ours };
    world.github.state().pulls.push(release);
    world.git("switch --quiet --create idea --track origin/main");
    world.git("config push.default upstream");

    world.here("status").fails(2, &["no open pull request from `idea`"]);
}

/// As `git clone --ref-format=reftable` marks it, which an older git cannot do.
fn mark_as_reftable(clone: &Scratch) {
    let config = clone.read(".git/config").replace("formatversion = 0", "formatversion = 1");
    clone.write(".git/config", config + "[extensions]\n\trefstorage = reftable\n");
}

#[tokio::test]
async fn a_clone_that_cannot_be_opened_is_never_said_to_be_absent() {
    let world = cloned().await;
    mark_as_reftable(&world);
    let agent = crate::support::agent().command();
    for command in [
        "status",
        "status 7",
        "status --repo acme/guide",
        &format!("status {URL} --base main~0"),
        &format!("status {URL} --head worktree"),
        "threads",
        "sync",
        "verdict --all",
        "review --mode local",
        "fix --yes --skip-missing",
    ] {
        let run = world.here(command).env("REVPIN_AGENT_COMMAND", &agent);
        run.fails(2, &["cannot be opened", "refstorage", "--ref-format=files"]);
    }
    world.here(&format!("status {URL}")).ok().prints(&["0 of 2 changed blocks read"]);

    world.write("../elsewhere/.git", "gitdir: ../moved\n");
    world.elsewhere("status 7").fails(2, &["cannot be opened", "a repository that is gone"]);
}

#[test]
fn the_folio_programs_name_a_clone_that_cannot_be_opened() {
    let folio = Folio::new();
    folio.say(&["block: prose:dose\nkind: defect\n\nToo much."]);
    mark_as_reftable(&folio);

    folio.ingest("").ok().says(&["history is not used", "--ref-format=files"]);
    let moving = folio.move_comment(1, crate::support::ADDRESS).within(folio.path("folio"));
    moving.fails(1, &["cannot be opened", "--ref-format=files"]);
}
