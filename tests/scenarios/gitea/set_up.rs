//! `init` and `doctor`, and the workflow as the server itself hands it to a runner.

use review_model::Hash;
use review_testkit::{Ran, eventually};
use serde_json::{Value, json};

use super::OnGitea;
use crate::releasing::{X64, archive};

impl OnGitea {
    /// Runs `init` on `main`, with a release that this server holds, and pushes what it wrote.
    fn set_up(&self) {
        self.git("switch --quiet --orphan release");
        let packed = archive(self);
        self.write("SHA256SUMS", format!("{}  {X64}\n", Hash::of(&packed)));
        self.write(X64, packed);
        self.commit("release");
        self.send("owner", "acme/guide", "release");
        self.git("switch --quiet main");
        let release = format!("{}/acme/guide/raw/branch/release", self.gitea.url());
        self.run_as("owner", &format!("init --release {release}"))
            .ok()
            .prints(&["Enable Status Check"]);
        self.commit("revpin");
        self.send("owner", "acme/guide", "main");
        self.git("switch --quiet edit");
    }

    /// The checks that are not ok, as `name result`.
    fn diagnosis(&self, login: &str) -> Vec<String> {
        let ran = self.run_as(login, "doctor --json").run();
        assert!(!ran.stdout.contains("GitHub") && !ran.stdout.contains("`gh "), "{ran}");
        let found = ran.json();
        let faults = found["checks"].as_array().unwrap().iter().filter(|it| it["result"] != "ok");
        faults.map(|it| format!("{} {}", it["name"], it["result"]).replace('"', "")).collect()
    }
}

#[test]
#[ignore = "needs Gitea"]
fn doctor_leads_from_nothing_to_a_required_check() {
    let world = OnGitea::unopened(50, &[]);
    assert!(world.diagnosis("owner").contains(&"required-check problem".to_owned()));
    world.set_up();
    world.require_the_status();
    let record = json!({ "rule_name": "revpin/*", "enable_push": true });
    world.call("owner", "POST /branch_protections", record);
    assert_eq!(world.diagnosis("owner"), ["check-source warning"]);
    assert!(
        world.diagnosis("ana").iter().all(|it| !it.contains("problem") && !it.contains("required"))
    );

    let wrong = json!({ "dismiss_stale_approvals": true, "required_approvals": 1, "block_admin_merge_override": false });
    world.call("owner", "PATCH /branch_protections/main", wrong);
    world.call("owner", "PATCH /branch_protections/revpin%2F*", json!({ "enable_push": false }));
    world.call("owner", "PUT /actions/workflows/revpin.yml/disable", Value::Null);
    let faults = "workflows problem, check-source warning, stale-approvals problem, other-rules warning, bypass warning, record-writable problem";
    assert_eq!(world.diagnosis("owner").join(", "), faults);
}

/// Takes jobs from the server as a runner does, and runs each with `act`, on which Gitea's runner is built.
struct Runner<'a> {
    world: &'a OnGitea,
    headers: Vec<String>,
}

impl<'a> Runner<'a> {
    fn join(world: &'a OnGitea) -> Self {
        let line = "POST /admin/actions/runners/registration-token";
        let token = &world.gitea.call("owner", line, Value::Null)["token"];
        let stranger = Self { world, headers: Vec::new() };
        let known = stranger.call(
            "Register",
            &json!({ "name": "act", "token": token, "labels": ["ubuntu-latest"] }),
        );
        let header =
            |key: &str| format!("x-runner-{key}: {}", known["runner"][key].as_str().unwrap());
        Self { world, headers: ["uuid", "token"].map(header).into() }
    }

    fn call(&self, method: &str, body: &Value) -> Value {
        let line = format!("POST /api/actions/runner.v1.RunnerService/{method}");
        self.world.gitea.request(&line, &self.headers, body).1
    }

    /// Runs the next job that `event` has started, with the server's own payload, token and secrets.
    fn run(&self, event: &str) -> Ran {
        let (world, mut task) = (self.world, Value::Null);
        eventually(event, || {
            task = self.call("FetchTask", &json!({}))["task"].take();
            task["context"]["event_name"] == event
        });
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let context = &task["context"];
        world.write("../event.json", context["event"].to_string());
        world.write("../revpin.yml", world.git("show main:.gitea/workflows/revpin.yml"));
        let secrets = task["secrets"].as_object().unwrap().iter();
        let secrets = secrets.map(|(name, value)| format!("--secret={name}={}", text(value)));
        let variables =
            [("SERVER_URL", "server_url"), ("API_URL", "api_url"), ("REPOSITORY", "repository")]
                .map(|(name, key)| format!("--env=GITHUB_{name}={}", text(&context[key])));
        let act = world.program("act").env("ACT_DISABLE_VERSION_CHECK", "1").words(&format!(
            "{event} --workflows ../revpin.yml --eventpath ../event.json --env=GITEA_ACTIONS=true \
             --platform ubuntu-latest=-self-hosted --no-cache-server --container-daemon-socket=- --action-offline-mode"
        ));
        secrets.chain(variables).fold(act, review_testkit::Run::arg).run()
    }

    #[track_caller]
    fn expect(&self, event: &str, state: &str) {
        let ran = self.run(event);
        assert!(ran.code == 0 && self.world.commit_state() == state, "{ran}");
    }
}

#[test]
#[ignore = "needs Gitea and act"]
fn the_workflow_keeps_the_gate_with_the_job_s_own_token_and_a_fork_s_with_the_secret() {
    let world = OnGitea::unopened(50, &[]);
    world.set_up();
    world.git("rebase --quiet main");
    let runner = Runner::join(&world);
    world.open("author", "acme/guide");
    runner.expect("pull_request_target", "failure");
    world.review("ana", "APPROVED");
    runner.expect("pull_request_review", "success");
    world.comment("ben", "block: guide.md#dose\nkind: defect\n\nToo much.");
    runner.expect("issue_comment", "failure");
    assert_eq!(world.summaries().len(), 1);
    assert!(world.stored().contains("review-pr1-c"));

    world.call(
        "owner",
        "PUT /actions/secrets/REVPIN_TOKEN",
        json!({ "data": world.gitea.token("gate") }),
    );
    world.call("eve", "POST /forks", json!({}));
    world.git("switch --quiet --create other");
    world.commit("another head");
    let number = world.open("eve", "eve/guide");
    runner.expect("pull_request_target", "failure");
    super::next_second();
    world.call("ana", &format!("POST /pulls/{number}/reviews"), json!({ "event": "APPROVED" }));
    world.call("owner", "POST /actions/workflows/revpin.yml/dispatches", json!({ "ref": "main" }));
    runner.expect("workflow_dispatch", "success");
    assert_eq!(world.summaries().len(), 1);
}
