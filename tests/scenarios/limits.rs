//! Past each limit of `docs/limits.md` comes a refusal that names cause and remedy, within a memory cap.

use review_testkit::{Fault, Run};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::judging::Court;
use crate::shop::{Shop, finding};
use crate::support::{Folio, Programs};
use crate::world::{URL, World};

const LARGEST: u64 = 128 << 20;
const TOO_LARGE: &str = "larger than 128 MiB";
const DEEP: usize = 100_000;
const OFFLINE: &str = "status --base main --head edit --comments";

/// The cap counts thread stacks, so their number must not depend on the machine.
fn within_mib(cap: u32, run: Run) -> Run {
    run.env("RAYON_NUM_THREADS", "2").through(&format!(r#"ulimit -d {}; exec "$@""#, cap << 10))
}

/// Less than a file at the limit takes, so none is read.
fn capped(run: Run) -> Run {
    within_mib(120, run)
}

/// What tells no size is read up to the limit.
fn capped_for_a_stream(run: Run) -> Run {
    within_mib(768, run)
}

/// It takes no room on disk.
fn write_zeros(folder: &review_testkit::Scratch, path: &str, size: u64) {
    folder.write(path, "");
    std::fs::File::create(folder.path(path)).unwrap().set_len(size).unwrap();
}

#[tokio::test]
async fn a_file_that_is_too_large_is_refused_unread() {
    let court = Court::new().await;
    write_zeros(&court, "../huge", LARGEST + 1);
    court.write("../none.json", "[]");
    for command in
        [OFFLINE, &format!("{OFFLINE} ../none.json --config"), "publish 7 --from", "reply 7 --from"]
    {
        capped(court.unaided(&format!("{command} ../huge")))
            .fails(2, &["../huge", TOO_LARGE, "right input"]);
    }
    write_zeros(&court, "../home/.config/revpin/config.toml", LARGEST + 1);
    capped(court.unaided("triage 7")).fails(2, &["config.toml", TOO_LARGE]);
}

#[tokio::test]
async fn a_stream_without_end_is_refused() {
    let court = Court::new().await;
    for (command, name) in [
        (format!("{OFFLINE} /dev/zero"), "/dev/zero"),
        (format!("{OFFLINE} -"), "standard input"),
        ("publish 7 --from -".to_owned(), "standard input"),
    ] {
        let run = court.unaided(&command).through(r#"exec "$@" < /dev/zero"#);
        capped_for_a_stream(run).fails(2, &[name, TOO_LARGE]);
    }
}

#[tokio::test]
async fn a_changed_file_that_is_too_large_is_refused_until_it_is_ignored() {
    let court = Court::new().await;
    court.write("../none.json", "[]");
    court.write("../ignoring.toml", "ignore = ['dump.json']");
    write_zeros(&court, "dump.json", LARGEST + 1);
    capped_for_a_stream(court.revpin("changes --base main --head ."))
        .fails(2, &["dump.json", TOO_LARGE]);
    court.write("../copy/guide.md", "Another.");
    write_zeros(&court, "../copy/dump.json", LARGEST + 1);
    capped_for_a_stream(court.revpin("changes --base ../copy --head .")).ok().prints(&["guide.md"]);
    court.push();
    let status = |more: &str| capped(court.revpin(&format!("{OFFLINE} ../none.json {more}")));
    status("").fails(2, &[":dump.json", TOO_LARGE, "`ignore`"]);
    status("--config ../ignoring.toml").ok().prints(&["guide.md#dose"]);

    // Once it is in the base, it is in nobody's way.
    court.git("push --quiet ../remote.git HEAD:main");
    court.edit("guide.md", "10 mg", "`dose_of` mg");
    court.push();
    court.judged(7, "What is `dose_of`?", crate::judging::answer("question", 0.9, 1));
    capped(court.unaided("status 7")).ok().prints(&["guide.md#dose"]);
    assert_eq!(court.dispositions(), json!(["answer"]));
}

#[tokio::test]
async fn deep_nesting_is_refused_in_json_toml_and_yaml() {
    let deep = "[".repeat(DEEP) + &"]".repeat(DEEP);
    let court = Court::new().await;
    court.write("../none.json", "[]");
    let with_policy = format!("{OFFLINE} ../none.json --config");
    for (command, text, cause) in [
        (OFFLINE, deep.clone(), "nested 128 levels"),
        ("reply 7 --from", format!(r#"{{"threads": [{{"more": {deep}}}]}}"#), "nested 128 levels"),
        (&with_policy, format!("ignore = {deep}"), "80 levels deep"),
        (&with_policy, format!("{}a = 1", "a.".repeat(DEEP)), "flatten them"),
    ] {
        court.write("../deep", text);
        capped(court.unaided(&format!("{command} ../deep"))).fails(2, &["../deep", cause]);
    }

    let doubling = (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    for (yaml, cause) in [
        (format!("more: {deep}"), "64 levels deep"),
        (format!("more:\n{}x", "- ".repeat(DEEP)), "flatten it"),
        (format!("a0: &a0 x\n{}", String::from_iter(doubling)), "use fewer aliases"),
    ] {
        let court = Court::with_base(&[(".autoskillit/config.yaml", &yaml)]).await;
        court.git("push --quiet origin edit");
        capped(court.run("fix 7 --yes")).fails(2, &["config.yaml", cause]);
    }
}

#[test]
fn a_chain_of_links_that_is_too_long_is_not_called_a_loop() {
    let folio = Folio::new();
    let status_with = |links: usize| {
        folio.write("links/0", "The end.\n");
        (1..links).for_each(|link| folio.link(&format!("links/{link}"), &(link - 1).to_string()));
        folio.remove("folio/ch/dose.md");
        folio.link("folio/ch/dose.md", &format!("../../links/{}", links - 1));
        folio.commit("links");
        folio.remove("links");
        folio.status("")
    };
    status_with(40).ok();
    status_with(41).fails(2, &["dose.md", "more than 40 symbolic links", "straight at its target"]);
}

#[test]
fn deep_nesting_in_a_changed_file_is_read() {
    let folio = Folio::new();
    let brackets = "[".repeat(DEEP / 10) + &"]".repeat(DEEP / 10);
    folio.write("quotes.md", format!("# Deep\n\n{} text\n\n{brackets}\n", ">".repeat(DEEP / 10)));
    folio.write("lists.py", format!("def deep():\n    return {brackets}\n"));
    folio.write(
        "folio/ch/dose.ts",
        format!(r#"export default prose({{ label: "prose:dose", more: {brackets} }});"#),
    );
    folio.write("out/policy.toml", "folios = ['folio']");
    folio.commit("deep");
    let options = "--base main --head edit --comments out/comments.json --config out/policy.toml";
    capped(folio.revpin(&format!("status {options}"))).ok().prints(&[
        "quotes.md#deep",
        "lists.py#deep",
        "prose:dose",
    ]);
    capped(folio.revpin(&format!("page {options} --out out/page.html"))).ok();
    assert!(folio.read("out/page.html").contains("quotes.md#deep"));
}

#[tokio::test]
async fn too_many_comments_or_findings_are_refused() {
    let shop = Shop::new().await;
    let comments = (1..=100_001).map(|id| {
        format!(
            r#"{{"id":{id},"url":"u","createdAt":"2026-03-01T10:00:00Z","user":"a","body":""}}"#
        )
    });
    shop.write("../comments.json", format!("[{}]", Vec::from_iter(comments).join(",")));
    capped(shop.revpin(&format!("{OFFLINE} ../comments.json")))
        .fails(2, &["more than 100000 comments", "one pull request"]);

    let findings = vec![finding(3, "P3", "Again."); 10_001];
    capped(shop.publish(&findings, "--post"))
        .fails(2, &["more than 10000 findings", "changed files only"]);
    assert!(shop.github.requests().is_empty());
}

#[tokio::test]
async fn an_answer_that_is_too_large_or_has_no_last_page_is_refused() {
    let world = World::new().await;
    let status = || world.elsewhere(&format!("status {URL}"));
    let huge = ResponseTemplate::new(200).set_body_bytes(vec![b' '; LARGEST as usize + 1]);
    world.github.fail_once("/issues/7/comments", Fault::Answer(huge));
    capped_for_a_stream(status()).fails(2, &[TOO_LARGE, "GITHUB_API_URL"]);

    for page in 0..2_500 {
        let link = format!("<?page={page}>; rel=next");
        let answer = ResponseTemplate::new(200).set_body_string("[]").insert_header("link", link);
        world.github.fail_once("/issues/7/comments", Fault::Answer(answer));
    }
    capped(status()).fails(2, &["without end", "GITHUB_API_URL"]);
}
