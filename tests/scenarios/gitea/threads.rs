//! Inline threads, and the commands that judge and start them.

use serde_json::{Value, json};

use super::OnGitea;
use crate::judging::answer;
use crate::open::{Page, review};
use crate::support::{agent, each};

const NO_ROUTE: &str = "can neither reply in a thread nor resolve one";

impl OnGitea {
    fn inline_comments(&self) -> Vec<Value> {
        let reviews = self.get("/pulls/1/reviews");
        let of = |review: &Value| self.get(&format!("/pulls/1/reviews/{}/comments", review["id"]));
        reviews
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| of(it).as_array().unwrap().clone())
            .collect()
    }
}

#[test]
#[ignore = "needs Gitea"]
fn a_thread_follows_its_line_and_is_judged_but_left_to_a_person_to_answer() {
    let world = OnGitea::new();
    world.thread("ana", 7, "Too much?");
    world.thread("ana", 13, "Too cold?");
    world.edit("guide.md", "# Intro\n", "# Intro\n\nNew.\n");
    world.edit("guide.md", "cold", "chilly");
    world.push_as("author");
    let held = world.elsewhere("status --json").ok().json();
    assert_eq!(held["facts"]["unresolvedThreads"], 2);

    let agent = agent();
    agent.answers("Too", answer("invalid", 0.99, 4));
    let run =
        |arguments| world.run_as("author", arguments).env("REVPIN_AGENT_COMMAND", agent.command());
    let triage = run("triage --json").ok().json();
    let mut lines = each(&triage["threads"], "/line").as_array().unwrap().clone();
    lines.sort_by_key(Value::as_u64);
    assert_eq!(lines, [Value::Null, json!(9)], "{triage:#}");
    assert_eq!(agent.calls().len(), 2);

    let ran = run("reply --post --resolve settled --yes").ok();
    assert!(ran.stderr.lines().next().unwrap().contains(NO_ROUTE), "{ran}");
    ran.prints(&["The guide says so.", "2 threads stay unresolved: paste the answers"]);
    assert_eq!(world.inline_comments().len(), 2);
}

#[test]
#[ignore = "needs Gitea"]
fn findings_are_posted_once_on_their_lines_and_never_with_a_draft() {
    let world = OnGitea::unopened(50, &[("old.md", "One.\n\nTwo.\n\nThree.\n\nFour.\n")]);
    world.git("mv old.md größe.md");
    world.edit("größe.md", "Four", "Five");
    world.write("a b.png", [0, 1, 2]);
    world.commit("odd files");
    world.open("author", "acme/guide");
    let finding = |path: &str, line: u32, side: &str, body: &str| json!({ "path": path, "line": line, "side": side, "severity": "P1", "lane": "bugs", "body": body });
    let findings = [
        finding("guide.md", 7, "RIGHT", "The dose has doubled."),
        finding("guide.md", 13, "LEFT", "Cool was right for this bottle."),
        finding("größe.md", 7, "RIGHT", "The count skips a number."),
        finding("a b.png", 1, "RIGHT", "This is no picture."),
    ];
    world.write(
        "../findings.json",
        json!({ "head": world.head(), "findings": findings }).to_string(),
    );
    let publish = |login| world.run_as(login, "publish --from ../findings.json --post --json");

    world.call("ben", "POST /pulls/1/reviews", json!({ "event": "PENDING", "body": "Private." }));
    assert!(publish("ben").run().to_string().contains("submit or discard"));
    world.call("ben", "DELETE /pulls/1/reviews/1", Value::Null);
    for _ in 0..2 {
        publish("gate").ok();
        let place =
            |it: &Value| format!("{} {} {}", it["path"], it["position"], it["original_position"]);
        let mut places = Vec::from_iter(world.inline_comments().iter().map(place));
        places.sort();
        assert_eq!(places, ["\"größe.md\" 7 0", "\"guide.md\" 0 13", "\"guide.md\" 7 0"]);
        assert_eq!(world.get("/issues/1/comments").to_string().matches("no picture").count(), 1);
    }
}

#[test]
#[ignore = "needs Gitea"]
fn a_linter_posts_one_review_and_says_that_it_cannot_resolve_what_was_mended() {
    let world = OnGitea::new();
    let lint = |lines: &[(u32, &str)]| {
        let result = |(line, rule): &(u32, &str)| {
            let place = json!({ "artifactLocation": { "uri": "guide.md" }, "region": { "startLine": line } });
            json!({ "ruleId": rule, "message": { "text": format!("Breaks {}.", rule.repeat(9)) }, "locations": [{ "physicalLocation": place }] })
        };
        let run = json!({ "tool": { "driver": { "name": "lint" } }, "results": Value::from_iter(lines.iter().map(result)) });
        world.write("../log.sarif", json!({ "version": "2.1.0", "runs": [run] }).to_string());
        world.run_as("gate", "publish --linter --from ../log.sarif --head HEAD --post").ok()
    };
    lint(&[(1, "A"), (7, "B"), (7, "C"), (13, "D")]);
    lint(&[(7, "B"), (7, "C")]).says(&[NO_ROUTE]).prints(&[NO_ROUTE]);
    assert_eq!(world.get("/pulls/1/reviews").as_array().unwrap().len(), 1);
    assert_eq!(world.inline_comments().len(), 3);
}

#[test]
#[ignore = "needs Gitea"]
fn a_model_s_approval_covers_nothing_and_a_person_s_from_the_page_does() {
    let (world, agent) = (OnGitea::new(), agent());
    agent.answers("", json!({ "findings": [] }));
    let review_it = world.run_as("ben", "review 1 --post --approve");
    review_it.env("REVPIN_AGENT_COMMAND", agent.command()).ok();
    assert_eq!(each(&world.get("/pulls/1/reviews"), "/state"), json!(["APPROVED"]));
    world.elsewhere("status --check").exits(1);

    let page = Page::of(world.run_as("ana", "open"));
    page.act_twice(&page.view(), &review(true, ""));
    world.elsewhere("status --check").ok();
    let own = Page::of(world.run_as("author", "open"));
    assert!(own.act(&own.view(), &review(true, "")).unwrap_err().contains("own pull request"));
}
