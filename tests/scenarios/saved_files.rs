//! Every file that people bring, as they save and type it: the clean file's result, or a message that names the cause.

use review_testkit::Run;
use serde_json::json;

use crate::judging::{Court, answer};
use crate::support::{Folio, conversation};

const OFFLINE: &str =
    "status --base main --head edit --comments ../comments.json --config ../policy.toml";
const CONFIG: &str = "../home/.config/revpin/config.toml";

/// Each file, and a command that reads it.
const BROUGHT: [(&str, &str); 5] = [
    ("../comments.json", OFFLINE),
    ("../findings.json", "publish 7 --from ../findings.json"),
    ("../triage.json", "reply 7 --from ../triage.json"),
    ("../policy.toml", OFFLINE),
    (CONFIG, "triage 7"),
];

async fn with_files() -> Court {
    let court = Court::new().await;
    court.judged(7, "Trop élevé.", answer("invalid", 0.9, 2));
    court.write("../comments.json", conversation(&["block: #dose\n\nDébit?"]));
    court.write("../policy.toml", "# Règles\n[gate]\ncomments = \"all\"\n");
    court.write(
        CONFIG,
        format!("# Réglages\n[agent]\ncommand = \"{}\"\njobs = 2\n", court.agent.command()),
    );
    let finding = json!({ "path": "guide.md", "line": 13, "side": "RIGHT", "severity": "P1", "lane": "security", "body": "Gelé." });
    court.write(
        "../findings.json",
        format!("{:#}", json!({ "head": court.git("rev-parse HEAD"), "findings": [finding] })),
    );
    court.unaided("triage 7 --out ../triage.json").ok();
    court
}

/// As Notepad and PowerShell save it.
fn from_windows(text: &str) -> [Vec<u8>; 2] {
    let text = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into()]
}

fn in_latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character.try_into().unwrap_or(b'?')).collect()
}

#[tokio::test]
async fn what_windows_saves_gives_the_same_result_and_a_legacy_encoding_is_named() {
    let court = with_files().await;
    for (file, command) in BROUGHT {
        let (text, clean) = (court.read(file), court.unaided(command).ok().stdout);
        court.write(file, in_latin_1(&text));
        court.unaided(command).fails(2, &[&file[3..], "save it as UTF-8"]);
        for bytes in from_windows(&text) {
            court.write(file, bytes);
            assert_eq!(court.unaided(command).ok().stdout, clean, "{file}");
        }
        court.write(file, text);
    }
}

#[tokio::test]
async fn a_slip_in_typing_is_named_with_its_place() {
    let court = with_files().await;
    let [comments, findings, triage, policy, config] = BROUGHT;
    for ((file, command), old, new, parts) in [
        (comments, "[", "```json\n[", [":1:1", "code fence"]),
        (findings, "{", "{ // mine", [":1:3", "any comment"]),
        (findings, "\"P1\"", "“P1”", ["findings.json:", "straight double quotes"]),
        (findings, "\"line\": 13", "\"line\": \"n/a\"", ["findings.json:", "n/a"]),
        (triage, "\"number\": 7", "\"number\": 7.0", ["`7.0`", "expected a whole number from 1"]),
        (policy, "\"all\"", "“all”", [":3:", "U+201C, which is not a straight quote"]),
        (policy, "= ", "=\u{a0}", [":3:", "U+00A0, which is not an ordinary space"]),
        (config, "jobs = ", "jobs\u{a0}= ", [":4:", "U+00A0"]),
        (config, "jobs = 2", "jobs = '2'", [":4:8", "expected a whole number from 1"]),
        (config, "[agent]", "[agents]", [":2:2", "`agents` is not known"]),
    ] {
        let text = court.read(file);
        court.edit(file, old, new);
        court.unaided(command).fails(2, &parts);
        court.write(file, text);
    }
}

#[tokio::test]
async fn a_comment_that_windows_pipes_in_is_posted_as_its_text() {
    let court = Court::new().await;
    let comment = |bytes| court.unaided("comment guide.md#dose -").input(bytes);
    let posted = |run: Run| {
        run.ok();
        court.github.state().comments.pop().unwrap()["body"].clone()
    };
    let clean = posted(comment("Débit?\n\nWhy?".into()));
    for bytes in from_windows("Débit?\n\nWhy?") {
        assert_eq!(posted(comment(bytes)), clean);
    }
}

#[test]
fn a_todos_graph_and_markdown_that_windows_saved_are_read() {
    let folio = Folio::new();
    let declaration = folio.read("todos/todos.json");
    folio.say(&["block: prose:dose", "resolve: review-pr7-c1\ndecision: addressed"]);
    for bytes in from_windows(&declaration) {
        folio.write("todos/todos.json", bytes);
        folio.ingest("--todos todos --write-decided").ok();
        assert_eq!(folio.json("todos/feedback/review-pr7-c1.json")["status"], "addressed");
        folio.remove("todos/feedback");
    }

    let blocks = |bytes: Vec<u8>| {
        folio.write("out/text/a.md", bytes);
        crate::support::Programs::revpin(&*folio, "blocks --rev out/text").ok()
    };
    let text = "# Débit\n\nOne.\n\n## Dose\n\nTwo.";
    let [utf16, utf8] = from_windows(text);
    assert_eq!(
        blocks(utf8).stdout,
        blocks(format!("{text}\n").into()).prints(&["a.md#dose"]).stdout
    );
    for bytes in [utf16, in_latin_1(text)] {
        blocks(bytes).says(&["a.md: it is not UTF-8, so it is one block"]);
    }
}
