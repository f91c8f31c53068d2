//! `--comments` takes a conversation in the shapes that people have it in.

use serde_json::{Value, json};

use crate::support::{Folio, comment};

const BODIES: [&str; 3] = [
    "block: prose:dose\r\nkind: defect\r\n\r\nDébit 💧",
    "Thanks.",
    "resolve: review-pr7-c1\ndecision: addressed",
];

fn ledger_from(folio: &Folio, bytes: &[u8]) -> Value {
    let _ = std::fs::remove_file(folio.path("out/ledger.json"));
    folio.ingest_from_github("--comments -").input(bytes).ok();
    let mut ledger = folio.ledger();
    ledger["generatedAt"].take();
    ledger
}

#[test]
fn every_shape_and_encoding_gives_the_same_ledger() {
    let folio = Folio::new();
    let plain: Vec<Value> =
        BODIES.iter().zip(1..).map(|(body, id)| comment(id, "ana", "MEMBER", body)).collect();
    let rest = Vec::from_iter(plain.iter().map(|c| {
        json!({ "id": c["id"], "url": "https://api.github.com/x", "html_url": c["url"], "user": { "login": "ana", "id": 1 },
                "created_at": c["createdAt"], "author_association": "MEMBER", "body": c["body"], "reactions": { "+1": 0 } })
    }));
    let view = Vec::from_iter(plain.iter().map(|c| {
        json!({ "id": "IC_kwDO", "url": c["url"], "author": { "login": "ana" }, "createdAt": c["createdAt"],
                "authorAssociation": "MEMBER", "body": c["body"] })
    }));
    let pretty = serde_json::to_string_pretty(&plain).unwrap();
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{pretty}\r\n").encode_utf16().flat_map(unit).collect()
    };
    let expected = ledger_from(&folio, pretty.as_bytes());
    assert_eq!(expected["comments"][0]["status"], "addressed");

    let shapes: [(&str, Vec<u8>); 10] = [
        ("GitHub's own", json!(rest).to_string().into()),
        ("concatenated pages", format!("{}{}", json!(rest[..2]), json!(rest[2..])).into()),
        ("overlapping pages", format!("{}\n{}\n[]", json!(rest[..2]), json!(rest[1..])).into()),
        ("slurped pages", json!([rest[..1], rest[1..]]).to_string().into()),
        (
            "one to a line",
            rest.iter().map(|comment| format!("{comment}\n")).collect::<String>().into(),
        ),
        ("gh pr view", json!({ "comments": view }).to_string().into()),
        (
            "gh pr view, with more",
            json!({ "number": 7, "author": { "login": "ben" }, "comments": view, "reviews": [] })
                .to_string()
                .into(),
        ),
        ("a BOM and CRLF", format!("\u{feff}{}", pretty.replace('\n', "\r\n")).into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
    ];
    for (shape, bytes) in shapes {
        assert_eq!(ledger_from(&folio, &bytes), expected, "{shape}");
    }
}

#[test]
fn a_file_that_is_no_conversation_is_never_taken_for_an_empty_one() {
    let folio = Folio::new();
    folio.ingest("").ok();
    let mut inline = comment(1, "ana", "MEMBER", "x");
    inline["pull_request_url"] = "https://api.github.com/x".into();
    for (bytes, cause) in [
        (b" \r\n".to_vec(), "out/comments.json is empty"),
        (b"{}".into(), "this comment has no `url`"),
        (br#"[{"id": 1, "url": "u", "text": "block: a"}]"#.into(), "this comment has no `body`"),
        (b"null".into(), "expected a list of comments"),
        (br#"[{"id": 1,"#.into(), "out/comments.json:1:10: the JSON is cut short"),
        (b"[]\n[oops]".into(), "out/comments.json:2:2: not valid JSON"),
        (br#"[{"id": -1}]"#.into(), "a whole number from 1"),
        (br#"{"message": "Not Found", "status": "404"}"#.into(), "GitHub's error \"Not Found\""),
        (b"[\n\"d\xe9bit\"]".into(), "out/comments.json:2: not UTF-8"),
        ("[".repeat(100_000).into(), "recursion limit"),
        (json!([inline]).to_string().into(), "reviews or inline comments"),
        (
            folio.read("out/ledger.json").into(),
            "`folio-review-comments/v1` file, not a conversation",
        ),
    ] {
        folio.write("out/comments.json", bytes);
        let before = folio.files("");
        folio.ingest("").fails(1, &[cause]);
        folio.status("").fails(2, &[cause]);
        assert_eq!(folio.files(""), before);
    }
}
