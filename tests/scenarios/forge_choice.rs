//! Which forge is asked, and which token goes there. A listener that refuses everything stands for each.

use review_testkit::{Run, Scratch};
use serde_json::json;
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::support::{Programs, agent};

const TOKENS: [(&str, &str); 4] = [
    ("GH_TOKEN", "secret-of-github"),
    ("GH_ENTERPRISE_TOKEN", "secret-of-github"),
    ("GITEA_TOKEN", "secret-of-gitea"),
    ("FORGEJO_TOKEN", "secret-of-forgejo"),
];

async fn listener() -> MockServer {
    let server = MockServer::start().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(404)).mount(&server).await;
    server
}

/// The first request's path and token, and forgets it.
async fn heard(server: &MockServer) -> String {
    let requests = server.received_requests().await.unwrap();
    server.reset().await;
    let first = requests.first().map(|request| {
        let token = request.headers.get("authorization").map_or("", |it| it.to_str().unwrap());
        format!("{} {token}", request.url.path())
    });
    Mock::given(any()).respond_with(ResponseTemplate::new(404)).mount(server).await;
    first.unwrap_or_default()
}

fn with(run: Run, variables: &[(&str, &str)]) -> Run {
    TOKENS.iter().chain(variables).fold(run, |run, (name, value)| run.env(name, value))
}

#[tokio::test]
async fn gitea_is_asked_only_where_it_is_chosen_and_each_token_stays_with_its_own() {
    let (gitea, other, clone) = (listener().await, listener().await, Scratch::repository());
    let (url, elsewhere) = (format!("{}/git", gitea.uri()), other.uri());
    clone.git(&format!("remote add origin {url}/acme/guide.git"));
    let asked =
        |token: &str| format!("/git/api/v1/repos/acme/guide/pulls/7 Bearer secret-of-{token}");
    let (chosen, api) = (("REVPIN_FORGE", "gitea"), ("GITHUB_API_URL", &*elsewhere));
    let (named, slashed) = (("GITEA_SERVER_URL", &*url), format!("{url}/api/v1/"));
    let on_github = "/repos/acme/guide/pulls/7 Bearer secret-of-github";
    let in_actions = [("GITEA_ACTIONS", "true"), ("GITHUB_SERVER_URL", &url), api];
    for (variables, at_gitea, at_other) in [
        (&[chosen, named, api][..], asked("gitea"), ""),
        (&[("REVPIN_FORGE", "Forgejo"), ("GITEA_SERVER_URL", &slashed)], asked("gitea"), ""),
        (&[chosen, ("FORGEJO_SERVER_URL", &url), ("GITEA_TOKEN", "")], asked("forgejo"), ""),
        (&in_actions, asked("gitea"), ""),
        (&[named, api], String::new(), on_github),
        (&[named, ("GITHUB_API_URL", &url)], String::new(), ""),
        (&[chosen], String::new(), ""),
    ] {
        with(clone.revpin("status 7"), variables).exits(2);
        assert_eq!(
            [heard(&gitea).await, heard(&other).await],
            [&at_gitea, at_other],
            "{variables:?}"
        );
    }

    let far = format!("status {elsewhere}/acme/guide/pulls/7");
    with(clone.revpin(&far), &[chosen, named]).fails(2, &["no token goes there"]);
    with(clone.revpin(&far), &[]).fails(2, &["REVPIN_FORGE=gitea"]);
    with(clone.revpin("status 7"), &[("REVPIN_FORGE", "gitlab")])
        .fails(2, &["github, gitea or forgejo"]);
    let with_password = url.replace("://", "://ana:hunter2@");
    let ran =
        with(clone.revpin("status 7"), &[chosen, ("GITEA_SERVER_URL", &with_password)]).exits(2);
    assert!(!ran.says(&["with no password"]).stderr.contains("hunter2"));
    assert_eq!([heard(&gitea).await, heard(&other).await], ["", ""]);

    clone.write(
        "../home/.config/revpin/config.toml",
        format!("[forges]\n\"{url}\" = \"forgejo\"\n"),
    );
    with(clone.revpin("status 7"), &[api]).exits(2);
    assert_eq!([heard(&gitea).await, heard(&other).await], [asked("gitea"), String::new()]);
    with(clone.revpin("status 7"), &[("GITEA_SERVER_URL", &elsewhere)]).exits(2);
    assert_eq!(heard(&gitea).await, "/git/api/v1/repos/acme/guide/pulls/7 ");
}

#[test]
fn no_agent_gets_a_token_of_either_forge() {
    let (clone, agent) = (Scratch::repository(), agent());
    clone.commit("base");
    clone.write("a.md", "New.\n");
    let seen = clone.path("../seen");
    agent.acts("", &format!("env >> '{}'", seen.display()), json!({ "findings": [] }));
    let review = clone.revpin("review --uncommitted").env("REVPIN_AGENT_COMMAND", agent.command());
    with(review, &[("COPY", "Bearer secret-of-gitea")]).ok();
    let seen = clone.read("../seen");
    assert!(seen.contains("HOME=") && !seen.contains("secret-of"), "{seen}");
}

#[test]
fn codeowners_is_read_as_the_chosen_forge_reads_it() {
    let clone = Scratch::repository();
    let lines = [
        r".*\\.md @ana.b # and more",
        r"!docs/.*  ben",
        r"a\ b\#c @acme/Odd",
        "/docs/ @cho",
        "docs/keep.md",
        r"\\Qx\\E @dee",
        "docs/*.txt @cho",
        "docs/**/*.txt @cho",
    ];
    clone.write("CODEOWNERS", format!("\u{feff}{}\r\n", lines.join("\r\n")));
    clone.write(".github/CODEOWNERS", "* @hub\n");
    let owners = || clone.revpin("owners --json docs/keep.md docs/amd").arg("a b#c");
    assert_eq!(owners().ok().json()["docs/amd"]["owners"], json!(["@hub"]));
    let ran = owners().env("REVPIN_FORGE", "gitea").ok();
    ran.says(&[
        "line 4: as a regular",
        "line 7: as a regular",
        "line 8: as a regular",
        "line 5: it names no owner",
        "line 6: this is no regular",
    ]);
    let expected = json!({
        "docs/keep.md": { "owners": ["@ana.b", "@dee"], "line": 6, "earlierLines": [1] },
        "docs/amd": { "owners": ["@dee"], "line": 6 },
        "a b#c": { "owners": ["ben", "@acme/Odd", "@dee"], "line": 6, "earlierLines": [2, 3] },
    });
    assert_eq!(ran.json(), expected);
}

#[test]
fn init_writes_one_workflow_for_gitea_and_keeps_to_it() {
    let clone = Scratch::repository();
    clone.write(".github/workflows/test.yml", "on: push\n");
    clone.revpin("init --forge gitea --app 4").fails(2, &["no Apps"]);
    let ran = clone.revpin("init --forge forgejo --advisory --json").ok();
    ran.says(&["runs nothing from .github/workflows"]);
    assert_eq!(ran.json()["written"], json!(["revpin.toml", ".gitea/workflows/revpin.yml"]));
    let is_advisory = || clone.read(".gitea/workflows/revpin.yml").contains("sync --advisory");
    assert!(is_advisory());
    assert_eq!(clone.revpin("init --update --enforce --json").ok().json()["written"], json!([]));
    assert!(!is_advisory());
}
