//! The back ends, and agents that go wrong. Stand-ins of the documented shape play the vendors' parts.

#![cfg(target_os = "linux")]

use review_testkit::Run;
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::interruptions::{assert_child_ends, lingering};
use crate::judging::{Court, answer};
use crate::support::each;

#[tokio::test]
async fn an_agent_that_fails_leaves_its_thread_to_a_person_with_the_reason() {
    let court = Court::new().await;
    court.agent.answers("Mended.", json!({ "assessment": "sure" }));
    court.agent.answers("Answer again", answer("valid", 0.9, 1));
    let faults = [
        (&*lingering(&court), "timed out"),
        ("echo out of memory >&2; exit 3", "out of memory"),
        ("yes", "printed more than"),
        ("echo Certainly", "does not fit the schema"),
        (
            r#"echo '{"assessment":"invalid","confidence":7,"evidence":[],"explanation":""}'"#,
            "does not fit the schema",
        ),
    ];
    for (number, (shell, _)) in faults.iter().enumerate() {
        court.thread(7, &format!("Case {number}."));
        court.agent.acts(&format!("Case {number}."), shell, Value::Null);
    }
    court.thread(7, "Mended.");

    let threads =
        court.run("triage 7 --json --agent-timeout 3 --jobs 6").ok().json()["threads"].clone();
    assert_eq!(
        each(&threads, "/disposition"),
        json!([&["needs_human"; 5][..], &["fix"]].concat()),
        "{threads:#}"
    );
    for (thread, (_, reason)) in threads.as_array().unwrap().iter().zip(faults) {
        assert!(thread["reason"].as_str().unwrap().contains(reason), "{thread:#}");
    }
    assert_eq!(
        court.agent.calls().iter().filter(|call| call.prompt.contains("Case 3.")).count(),
        2
    );
    assert_child_ends(&court);
}

#[tokio::test]
async fn ctrl_c_ends_the_agents_and_removes_the_snapshot() {
    let court = Court::new().await;
    court.thread(7, "Why?");
    court.agent.acts("", &lingering(&court), Value::Null);
    let status = court.run("triage 7").signal_when("INT", || court.path("../child").exists());
    assert_eq!(status.unwrap().code(), Some(130));
    assert_child_ends(&court);
    assert!(court.files("../tmp").is_empty());
}

#[tokio::test]
async fn an_agent_never_gets_the_token_and_the_change_cannot_supply_the_agent() {
    let court = Court::new().await;
    court.write("agent.sh", "exit 1");
    court.push();
    court.write("agent.sh", format!("exec {}", court.agent.command()));
    court.judged(7, "Why?", answer("valid", 0.9, 1));
    let run = court.unaided("triage 7 --agent-command").arg("sh agent.sh");
    run.env("HEADER", "Bearer token-of-the-author")
        .env("REVPIN_TEAMS_TOKEN", "token-of-the-teams")
        .env("OTHER", "kept")
        .ok()
        .prints(&["ACTIONABLE"]);
    let environment = &court.agent.calls()[0].environment;
    assert!(environment.contains("OTHER=kept") && !environment.contains("token-of-the"));
}

#[tokio::test]
async fn settings_come_from_the_users_file_and_mistakes_are_named() {
    let court = Court::new().await;
    court.judged(7, "Why?", answer("valid", 0.9, 1));
    let configure = |text: &str| court.write("../home/.config/revpin/config.toml", text);
    configure(&format!("\u{feff}[agent]\r\ncommand = \"{}\"\r\n", court.agent.command()));
    court.unaided("triage 7").ok().prints(&["ACTIONABLE"]);
    court
        .unaided("triage 7 --agent-command no-such-program")
        .fails(2, &["`no-such-program` cannot be started"]);
    court.unaided("triage 7 --agent openai").fails(2, &["--model"]);
    court.unaided("triage 7 --agent anthropic --model m").fails(2, &["ANTHROPIC_API_KEY"]);
    court
        .unaided("triage 7")
        .env("REVPIN_AGENT", "oracle")
        .fails(2, &["`oracle`", "claude, codex"]);
    for (text, part) in [
        ("[agent]\nmodle = 'x'", "`modle`"),
        ("\n[agent", "config.toml:2:"),
        ("name = 'claude'", "`[agent]`"),
    ] {
        configure(text);
        court.unaided("triage 7").fails(2, &["config.toml", part]);
    }
}

/// Puts a script called `name` first on the path. It notes its arguments and its input.
fn with_program(court: &Court, name: &str, script: &str) -> Run {
    let asked = court.path("../asked").display().to_string();
    court.write(
        &format!("../bin/{name}"),
        format!("#!/bin/sh\necho \"$@\" > {asked}; cat >> {asked}\n{script}"),
    );
    court.make_executable(&format!("../bin/{name}"));
    let path = format!(
        "{}:{}",
        court.path("../bin").display(),
        std::env::var_os("PATH").unwrap().display()
    );
    court.unaided(&format!("triage 7 --no-cache --model small --agent {name}")).env("PATH", path)
}

#[tokio::test]
async fn the_presets_only_read() {
    let court = Court::new().await;
    court.thread(7, "Why ten?");
    let valid = answer("valid", 0.9, 1);
    let envelope = json!({ "type": "result", "subtype": "success", "is_error": false, "structured_output": valid });
    for (name, script, flags) in [
        (
            "claude",
            format!("echo '{envelope}'"),
            "--tools Read,Grep,Glob --permission-mode dontAsk",
        ),
        (
            "codex",
            format!("while [ \"$1\" != -o ]; do shift; done; echo '{valid}' > \"$2\""),
            "--sandbox read-only -c project_doc_max_bytes=0 --skip-git-repo-check",
        ),
    ] {
        with_program(&court, name, &script).ok().prints(&["ACTIONABLE"]);
        let asked = court.read("../asked");
        assert!(
            [flags, "--model small", "Why ten?"].iter().all(|part| asked.contains(part)),
            "{asked}"
        );
    }
    let refusal = json!({ "type": "result", "subtype": "success", "is_error": true, "result": "Please log in" });
    with_program(&court, "claude", &format!("echo '{refusal}'"))
        .ok()
        .prints(&["needs_human", "Please log in"]);
}

#[tokio::test]
async fn http_back_ends_get_the_code_inlined_and_only_their_own_key() {
    let court = Court::new().await;
    court.thread(7, "Why ten?");
    let text = answer("valid", 0.9, 1).to_string();
    let chat =
        |end| json!({ "choices": [{ "finish_reason": end, "message": { "content": text } }] });
    let message = |end| json!({ "stop_reason": end, "content": [{ "type": "thinking", "thinking": "" }, { "type": "text", "text": text }] });
    for (name, route, body, outcome) in [
        ("openai", "/v1/chat/completions", chat("stop"), "ACTIONABLE"),
        ("openai", "/v1/chat/completions", chat("length"), "needs_human"),
        ("anthropic", "/v1/messages", message("end_turn"), "ACTIONABLE"),
        ("anthropic", "/v1/messages", message("refusal"), "needs_human"),
    ] {
        let server = MockServer::start().await;
        Mock::given(path(route))
            .respond_with(ResponseTemplate::new(200).set_body_json(body))
            .mount(&server)
            .await;
        let run = court.unaided(&format!(
            "triage 7 --no-cache --agent {name} --model small --agent-url {}",
            server.uri()
        ));
        run.env("OPENAI_API_KEY", "vendor-key")
            .env("ANTHROPIC_API_KEY", "vendor-key")
            .ok()
            .prints(&[outcome]);

        let request = server.received_requests().await.unwrap().remove(0);
        let (sent, headers): (Value, _) =
            (request.body_json().unwrap(), format!("{:?}", request.headers));
        assert!(sent["messages"].to_string().contains("[L7] Take 10 mg"));
        assert!(!headers.contains("vendor-key") && !headers.contains("token-of"), "{headers}");
        let bounds = [&sent["response_format"], &sent["output_config"]]
            .map(|it| it.to_string().contains("maxLength"));
        assert_eq!(bounds, [name == "openai", false]);
    }
}
