//! What a run spends on its agent, and the limits that servers and users set.

use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::judging::{Court, answer};

/// A chat server with one thread to judge. It refuses what `objection` names, and thinks for `thinking` tokens.
async fn judged_by(
    objection: fn(&Value) -> Option<&'static str>,
    thinking: u64,
    flags: &str,
) -> review_testkit::Ran {
    let (court, server) = (Court::new().await, MockServer::start().await);
    court.thread(7, "Why ten?");
    let respond = move |request: &Request| {
        let sent: Value = request.body_json().unwrap();
        if let Some(why) = objection(&sent) {
            return ResponseTemplate::new(400)
                .set_body_json(json!({ "error": { "message": why } }));
        }
        let limit = sent["max_tokens"].as_u64().or(sent["max_completion_tokens"].as_u64());
        let (end, text) = (
            if limit > Some(thinking) { "stop" } else { "length" },
            answer("valid", 0.9, 1).to_string(),
        );
        let usage = json!({ "prompt_tokens": 1200, "completion_tokens": 34, "cost": 0.25 });
        ResponseTemplate::new(200)
            .set_body_json(json!({ "choices": [{ "finish_reason": end, "message": { "content": text } }], "usage": usage }))
    };
    Mock::given(any()).respond_with(respond).mount(&server).await;
    court
        .unaided(&format!("triage 7 --agent openai --model m --agent-url {} {flags}", server.uri()))
        .ok()
}

#[tokio::test]
async fn each_kind_of_server_is_asked_in_a_way_that_it_takes() {
    let objections: [(fn(&Value) -> _, _); 4] = [
        (|_| None, 12_000),
        (
            |sent| {
                sent.get("max_tokens").map(
                    |_| "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
                )
            },
            12_000,
        ),
        (
            |sent| {
                (sent["max_tokens"].as_u64() > Some(10_000)).then_some("the context is too small")
            },
            100,
        ),
        (
            |sent| {
                sent.to_string().contains("\"maxLength\":2000").then_some("failed to parse grammar")
            },
            100,
        ),
    ];
    for (objection, thinking) in objections {
        let ran = judged_by(objection, thinking, "").await;
        ran.prints(&["ACTIONABLE"])
            .says(&["1 call to the agent: 1200 tokens read, 34 written, $0.25"]);
    }
    judged_by(|_| None, 50_000, "").await.prints(&["needs_human", "32000 tokens", "--max-tokens"]);
    judged_by(|_| None, 50_000, "--max-tokens 60000").await.prints(&["ACTIONABLE"]);
}

#[tokio::test]
async fn a_run_stops_at_its_limit_and_the_next_goes_on_from_the_cache() {
    let court = Court::new().await;
    for number in 0..5 {
        court.judged(7, &format!("Point {number}?"), answer("valid", 0.9, 1));
    }
    for calls in [2, 4] {
        court
            .run("triage 7 --max-calls 2")
            .exits(1)
            .says(&["2 calls to the agent", "run this again"]);
        assert_eq!(court.agent.calls().len(), calls);
    }
    court.run("triage 7 --max-calls 2").ok().prints(&["ACTIONABLE (5 threads)"]);
    assert_eq!(court.agent.calls().len(), 5);
}
