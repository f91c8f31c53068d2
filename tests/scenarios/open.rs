//! `open`: who gets in, and what each action does. The page itself is tested in `open_in_browser.rs`.

use std::io::{Read, Write};
use std::net::TcpStream;

use review_testkit::{Fault, Run, Scratch, Serving};
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::{Programs, comment};
use crate::world::{BOTH_UNREAD, URL, World};

pub(crate) struct Page {
    host: String,
    path: String,
    _server: Serving,
}

impl Page {
    pub(crate) fn of(open: Run) -> Self {
        let server = open.words("--no-browser --port 0").serve();
        let address = server.first_line.strip_prefix("http://").unwrap();
        let (host, path) = address.split_at(address.find('/').unwrap());
        Self { host: host.to_owned(), path: path.to_owned(), _server: server }
    }

    fn as_ana(world: &World) -> Self {
        world.github.state().viewer = Some("ana".into());
        Self::of(world.elsewhere(&format!("open {URL}")))
    }

    /// The answer's code, and all of its text.
    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, length) = (TcpStream::connect(&self.host).unwrap(), body.len());
        let rest = format!(
            "connection: close\r\ncontent-type: application/json\r\ncontent-length: {length}"
        );
        // A refusal may come before all of it is sent.
        let _ = stream
            .write_all(format!("{line} HTTP/1.1\r\n{headers}{rest}\r\n\r\n{body}").as_bytes());
        let mut answer = Vec::new();
        let _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer)
    }

    fn own_headers(&self) -> String {
        format!("host: {0}\r\norigin: http://{0}\r\n", self.host)
    }

    fn ask(&self, question: &Value) -> Result<Value, String> {
        let line = format!("POST {}ask", self.path);
        let (code, answer) = self.send(&line, &self.own_headers(), &question.to_string());
        let body = answer.split_once("\r\n\r\n").unwrap().1;
        if code == 200 { Ok(serde_json::from_str(body).unwrap()) } else { Err(body.to_owned()) }
    }

    fn review(&self, view: &Value) -> Value {
        self.ask(&json!({ "ask": "review", "view": view, "needsText": true })).unwrap()
    }

    pub(crate) fn view(&self) -> Value {
        self.review(&Value::Null)["view"].clone()
    }

    /// Whether it posted anything.
    pub(crate) fn act(&self, view: &Value, act: &Value) -> Result<bool, String> {
        Ok(self.ask(&json!({ "ask": "act", "view": view, "act": act }))?["posted"] == true)
    }

    #[track_caller]
    pub(crate) fn act_twice(&self, view: &Value, act: &Value) {
        assert_eq!([self.act(view, act), self.act(view, act)], [Ok(true), Ok(false)], "{act}");
    }
}

fn tag(text: &str) -> Value {
    json!({ "act": "tag", "text": text })
}

pub(crate) fn review(approves: bool, text: &str) -> Value {
    json!({ "act": "review", "approves": approves, "text": text })
}

const BOTH: &str = "block: guide.md#dose guide.md#storage\nverdict: ok";

#[tokio::test]
async fn only_the_page_gets_in_and_it_gets_only_its_pull_request() {
    let world = World::new().await;
    world.github.state().token = Some("the-forge-token".into());
    let page = Page::as_ana(&world);
    let (Page { host, path, .. }, own) = (&page, page.own_headers());
    assert!(
        host.starts_with("127.0.0.1:") && path.len() == 34 && *path != Page::as_ana(&world).path
    );

    let (ask, wrong) = (format!("POST {path}ask"), format!("/{}/", "0".repeat(32)));
    let approval =
        json!({ "ask": "act", "view": page.view(), "act": review(true, "") }).to_string();
    let writes = world.writes_of(|| {
        for (line, headers, code) in [
            ("GET /".to_owned(), own.clone(), 403),
            (format!("GET {wrong}"), own.clone(), 403),
            (format!("POST {wrong}ask"), own.clone(), 403),
            (format!("GET {path}"), "host: example.org\r\n".to_owned(), 403),
            (format!("GET {path}"), format!("host: {host}\r\norigin: null\r\n"), 403),
            (ask.clone(), own.replace(host, "example.org"), 403),
            (ask.clone(), format!("host: {host}\r\norigin: http://127.0.0.1:1\r\n"), 403),
            (ask.clone(), format!("host: {host}\r\n"), 403),
            (format!("GET {path}ask"), own.clone(), 405),
            (format!("GET {path}../guide.md"), own.clone(), 404),
        ] {
            assert_eq!(page.send(&line, &headers, &approval).0, code, "{line} {headers}");
        }
        assert_eq!(page.send(&ask, &own, &(" ".repeat(1 << 20) + &approval)).0, 413);
    });
    assert_eq!(writes, [""; 0]);

    let (code, html) = page.send(&format!("GET {path}"), &format!("host: {host}\r\n"), "");
    assert!(
        code == 200
            && html.contains("frame-ancestors 'none'")
            && html.contains("default-src 'none'")
    );
    assert!(!(html + &page.review(&Value::Null).to_string()).contains("the-forge-token"));

    let mut view = page.view();
    view["commit"] = world.git("rev-parse main").into();
    let elsewhere = page.ask(&json!({ "ask": "review", "view": view, "needsText": true }));
    assert!(elsewhere.unwrap_err().contains("did not show that commit"));
    assert!(
        page.ask(&json!({ "ask": "pulse", "pull": 8 }))
            .unwrap_err()
            .contains("another pull request")
    );
}

#[tokio::test]
async fn each_action_is_done_once() {
    let world = World::new().await;
    world.github.state().thread(Some("ben"), "guide.md", Some(7), "Why ten?");
    let page = Page::as_ana(&world);
    let (view, thread) = (page.view(), world.status()["threads"][0]["id"].clone());

    page.act_twice(&view, &tag("block: guide.md#dose\nkind: defect\n\nToo much.\n\n> 10 mg"));
    page.act_twice(&view, &review(false, "Please check the dose."));
    let topics = world.elsewhere(&format!("threads {URL}")).ok().stdout;
    assert!(
        topics.contains("Please check the dose."),
        "a person's words are no bookkeeping: {topics}"
    );
    page.act_twice(&view, &tag(&format!("{BOTH}\n\nRead twice.")));
    let held = world.expect(false, &[]);

    let id = held["comments"][0]["id"].as_str().unwrap();
    page.act_twice(&view, &tag(&format!("resolve: {id}\ndecision: resolved\n\nIt is right.")));
    page.act_twice(&view, &json!({ "act": "reply", "thread": thread, "text": "See the label." }));
    world.github.state().reply(0, "ben", "Which label?");
    let resolve = |seen: usize| json!({ "act": "resolve", "thread": thread, "seen": seen });
    assert!(page.act(&view, &resolve(2)).unwrap_err().contains("a new reply"));
    page.act_twice(&view, &resolve(3));

    world.github.fail_once(
        "POST /api/v3/repos/acme/guide/pulls/7/reviews",
        Fault::AfterEffect(ResponseTemplate::new(502)),
    );
    page.act_twice(&view, &review(true, ""));
    assert_eq!(
        world.github.state().reviews.iter().filter(|it| it["state"] == "APPROVED").count(),
        1
    );
    world.expect(true, &[]);
    assert!(page.act(&view, &tag("override: now\nat: 1234567")).is_err());
}

#[tokio::test]
async fn what_is_signed_is_what_was_on_screen() {
    for act in [tag(BOTH), review(true, "")] {
        let world = World::new().await;
        let page = Page::as_ana(&world);
        let view = page.view();
        world.edit("guide.md", "10 mg", "100 mg");
        let pushed = world.push();
        assert_eq!(page.act(&view, &act), Ok(true));
        world.expect(false, &["guide.md#dose stale"]);

        let kept = page.review(&view);
        assert_eq!((&kept["newer"], &kept["view"]), (&json!(pushed), &view));
        assert!(!kept["files"].to_string().contains("100 mg"));
        assert_eq!(page.review(&Value::Null)["left"], json!(["guide.md#dose"]));
    }
}

#[tokio::test]
async fn against_another_base_the_same_commit_is_not_signed() {
    let world = World::new().await;
    world.git("push --quiet ../remote.git HEAD:refs/heads/first");
    world.write("more.md", "# More\n");
    world.push();
    world.github.state().retarget("first");
    let page = Page::as_ana(&world);
    let view = page.view();
    world.github.state().retarget("main");
    for act in [review(true, ""), tag("block: more.md#more\nverdict: ok")] {
        assert!(page.act(&view, &act).unwrap_err().contains("the base has changed"));
    }
    assert!(page.review(&view)["files"].is_null());
    world.expect(false, &[BOTH_UNREAD[0], BOTH_UNREAD[1], "more.md#more unreviewed"]);
}

#[tokio::test]
async fn offline_it_adds_to_the_file_in_any_shape_and_changes_nobody_elses_standing() {
    let world = World::new().await;
    let by = |association: &str| comment(5, "ben", association, "block: #dose\nverdict: ok");
    let mut unknown = by("MEMBER");
    unknown.as_object_mut().unwrap().remove("association").unwrap();
    let offline = "--base main --comments ../said.json";
    for (saved, is_dose_read) in [
        (json!([]).to_string(), false),
        (format!("\u{feff}{}\r\n", json!([by("MEMBER")])), true),
        (json!([[], [by("NONE")]]).to_string(), false),
        (format!("[]{}", json!([unknown])), true),
        (by("MEMBER").to_string(), true),
        (json!({ "comments": [by("MEMBER")], "ours": "kept" }).to_string(), true),
    ] {
        world.write("../said.json", &saved);
        let page = Page::of(world.revpin(&format!("open {offline} --as ana")));
        let (view, status) =
            (page.view(), || world.revpin(&format!("status {offline} --json")).ok().json());
        page.act_twice(&view, &tag("block: guide.md#storage\nverdict: ok"));
        assert_eq!(status()["covered"], is_dose_read, "{saved}");
        page.act_twice(&view, &review(false, "No."));
        assert_eq!(status()["facts"]["changesRequested"], 1, "{saved}");
        page.act_twice(&view, &review(true, ""));
        assert_eq!(status()["covered"], true, "{saved}");
        assert_eq!(world.read("../said.json").contains("kept"), saved.contains("kept"));
    }

    let page = Page::of(world.revpin(&format!("open {offline} --as ben")));
    let view = page.view();
    world.write("../said.json", "[{");
    assert!(page.act(&view, &tag(BOTH)).unwrap_err().contains("said.json"));
    assert_eq!(world.read("../said.json"), "[{");
    world.revpin(&format!("open {offline} --as ben")).fails(2, &["said.json"]);
    world.revpin("open --base main --comments - --as ben").fails(2, &["needs a file"]);
}

#[test]
fn two_people_at_one_file_lose_nothing() {
    let scratch = Scratch::empty();
    scratch.revpin("example .").ok();
    let offline = "--base main --comments conversation.json";
    std::thread::scope(|both| {
        for login in ["ana", "ben"] {
            let page = Page::of(scratch.revpin(&format!("open {offline} --as {login}")));
            both.spawn(move || {
                let view = page.view();
                for number in 0..8 {
                    let remark = tag(&format!("block: on-call.md#severities\n\n{login} {number}"));
                    assert_eq!(page.act(&view, &remark), Ok(true));
                }
            });
        }
    });
    let status = scratch.revpin(&format!("status {offline} --json")).ok().json();
    assert_eq!(status["comments"].as_array().unwrap().len(), 2 + 16);
}

#[tokio::test]
async fn a_branch_without_a_pull_request_opens_the_inbox_and_a_wrong_name_is_an_error() {
    let world = World::new().await;
    world.git("switch --quiet main");
    world.github.state().viewer = Some("ana".into());
    let page = Page::of(world.here("open --repo acme/guide"));
    assert_eq!(page.review(&Value::Null)["inbox"]["anyone"], json!([7]));
    let opened = page.ask(&json!({ "ask": "review", "pull": 7, "view": null, "needsText": false }));
    assert_eq!(opened.unwrap()["left"], json!(["guide.md#dose", "guide.md#storage"]));
    world.here("open nowhere --repo acme/guide").fails(2, &["no open pull request"]);
}

#[tokio::test]
async fn a_comment_that_is_tried_again_after_a_push_is_not_made_twice() {
    let world = World::new().await;
    let (page, remark) = (Page::as_ana(&world), tag("block: guide.md#dose\n\nWhy?"));
    let view = page.view();
    assert_eq!(page.act(&view, &remark), Ok(true));
    world.edit("guide.md", "10 mg", "20 mg");
    world.push();
    assert_eq!([page.act(&view, &remark), page.act(&page.view(), &remark)], [Ok(false), Ok(false)]);
}

#[tokio::test]
async fn no_diff_since_a_reading_hides_that_a_merge_undid_the_bases_edit() {
    for (old, new) in [
        ("in doubt.\n", "in doubt.\n\nNever freeze it.\n"),
        ("\nAsk a pharmacist if in doubt.\n", ""),
    ] {
        let world = World::new().await;
        world.approve("ana");
        world.on_branch("main", || world.edit("guide.md", old, new));
        world.git("merge --quiet --strategy ours main -m merge");
        world.edit("guide.md", "with water", "with cold water");
        world.push();
        let undone = if new.is_empty() { "+Ask a pharmacist" } else { "-Never freeze it." };
        world.elsewhere(&format!("status {URL} --diff")).ok().prints(&[undone]);
        let files = Page::as_ana(&world).review(&Value::Null)["files"].clone();
        let texts: Value =
            serde_json::from_str(files["changeset-text.json"].as_str().unwrap()).unwrap();
        assert_eq!(texts["blocks"]["guide.md#dose"]["since"], Value::Null);
    }
}
