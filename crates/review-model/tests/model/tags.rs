//! What each comment means.

use review_model::tag::{Reading, read};

/// One tag of each kind, as it prints.
const TAGS: [&str; 3] = [
    "block: prose:a\nkind: defect\nrole: clinical-sme\n\nOne.\nTwo.",
    "block: prose:a prose:b\npage: a.html\ninput: s.yaml\nwaive: a pure rename\nat: 3f2a1c9",
    "resolve: review-pr7-c1 review-pr7-c5747985989\ndecision: resolved\noutcome: modified\n\nDone.",
];

/// The reading as text: the printed tag and any warning, or the error.
fn meaning(body: &str) -> String {
    match read(body) {
        Reading::Conversation => "conversation".to_owned(),
        Reading::Tagged { tag, warning: None } => tag.to_string(),
        Reading::Tagged { tag, warning: Some(warning) } => format!("{tag}\n⚠ {warning}"),
        Reading::Malformed(error) => format!("✗ {error}"),
    }
}

#[test]
fn crlf_reads_as_lf() {
    for tag in TAGS {
        assert_eq!(meaning(&format!("\r\n{}\r\n", tag.replace('\n', "\r\n"))), tag);
    }
}

#[test]
fn a_quoted_tag_does_nothing_and_one_above_the_quote_counts_once() {
    for tag in TAGS {
        let quoted: String = tag.lines().map(|line| format!("> {line}\r\n")).collect();
        assert_eq!(meaning(&quoted), "conversation");
        assert_eq!(meaning(&format!("Thanks\r\n\r\nOn Mon, A wrote:\r\n{quoted}")), "conversation");
        assert_eq!(meaning(&format!("{}\r\n\r\nOn Mon, A wrote:\r\n{quoted}", TAGS[1])), TAGS[1]);
    }
}

#[test]
fn a_tag_in_code_does_nothing() {
    for tag in TAGS {
        for (before, after) in [
            ("`", "`"),
            ("```\n", "\n```"),
            ("```yaml\n", "\n```"),
            ("~~~\n", "\n~~~"),
            ("```\n", ""),
        ] {
            assert_eq!(meaning(&format!("{before}{tag}{after}")), "conversation", "{before}");
        }
    }
}

#[test]
fn spelling_and_order_are_free() {
    for (body, printed) in [
        ("\u{feff} BLOCK:Prose:A\u{a0}\nWhy?", "block: Prose:A\nkind: question\n\nWhy?"),
        ("block: a\npage: p.html\nverdict: OK", "block: a\npage: p.html\nverdict: ok"),
        (
            "At: 3F2A1C9\nverdict: changes\nblock: b,a , b",
            "block: b a\nverdict: changes\nat: 3f2a1c9",
        ),
        (
            "block: a\nblock: a\nAt: line 5 it is wrong",
            "block: a\nkind: question\n\nAt: line 5 it is wrong",
        ),
        (
            "block: a\nProblem: the dose\nVerdict: not yet",
            "block: a\nkind: question\n\nProblem: the dose\nVerdict: not yet",
        ),
        (
            "block: a\nNote: see below\nRole: of the nurse",
            "block: a\nkind: question\n\nNote: see below\nRole: of the nurse",
        ),
        (
            "block: a\nhttps://example.org/why",
            "block: a\nkind: question\n\nhttps://example.org/why",
        ),
    ] {
        assert_eq!(meaning(body), printed);
    }
}

#[test]
fn people_talking_are_left_alone() {
    for body in [
        "",
        "Hello\nblock: a",
        "Decision: we go with the second draft",
        "**Verdict:** looks good to me",
        "Blocks: #12",
        "Resolves: #12",
        "Input: welcome",
        "Clock: fast",
        "Note: see below\nPage: 3 has a typo",
    ] {
        assert_eq!(meaning(body), "conversation", "{body}");
    }
}

#[test]
fn a_tag_that_is_wrong_says_how_to_mend_it() {
    for (body, hint) in [
        ("**block:** a", "write `block:`"),
        ("block : a", "write `block:`"),
        ("- Block： a", "write `block:`"),
        ("blok: prose:a", "write `block:`"),
        ("block: a\rkind: defect", "write `block:`"),
        ("**resolve**: review-pr7-c1", "write `resolve:`"),
        ("severity: high\nblock: a", "a tag must come first"),
        ("kind: defect\n\nblock: a", "no `block:` line"),
        ("page: a.html\n\nBroken link", "no `verdict:` line"),
        ("resolve: review-pr7-c1", "no `decision:` line"),
        ("block: a b", "keep one label"),
        ("block:\n\nx", "`block:` is empty"),
        ("block: a\nblock: b\nverdict: ok", "`block:` is given twice"),
        ("block: a\nkind: blocker", "use question, defect, suggestion or editorial"),
        ("block: a\nrole: Editor", "use lower-case letters"),
        ("block: a\nkind: defect\nverdict: changes", "never both"),
        ("block: a\nverdict: ok\nwaive: x", "keep one"),
        ("block: a\nverdict: waived", "write `waive:` and a reason"),
        ("block: a\nverdict: ok\nat: yesterday", "7 to 64 hexadecimal digits"),
        ("block: a\nunless: it changes\nverdict: ok", "`unless:` does not belong"),
        ("block: ,\nverdict: ok", "names nothing"),
        ("resolve: review-pr7-c1\ndecision: constructor", "`constructor` is not a decision"),
        ("resolve: review-pr7-c1\ndecision: resolved\noutcome: fine", "`fine` is not an outcome"),
        ("resolve: review-pr7-c1\ndecision: resolved\nblock: a", "post them separately"),
    ] {
        assert!(
            meaning(body).starts_with('✗') && meaning(body).contains(hint),
            "{body:?}: {}",
            meaning(body)
        );
    }
}

#[test]
fn a_line_that_missed_the_header_is_kept_and_pointed_out() {
    for (body, start) in [
        (
            "block: a\nseverity: high\nkind: defect\n\nx",
            "block: a\nkind: defect\n\nseverity: high\n\nx\n⚠ `severity:`",
        ),
        ("block: a\nknd: defect", "block: a\nkind: question\n\nknd: defect\n⚠ `knd:`"),
        ("block: a\n\nverdict: ok", "block: a\nkind: question\n\nverdict: ok\n⚠ a `verdict:` line"),
        (
            "block: a\n**kind:** defect",
            "block: a\nkind: question\n\n**kind:** defect\n⚠ a `kind:` line",
        ),
    ] {
        assert!(meaning(body).starts_with(start), "{}", meaning(body));
    }
}

/// At this size a quadratic reader would run for hours.
#[test]
fn huge_comments_are_read_and_their_errors_stay_short() {
    for filler in [" ", "a: b\n", "*", "\r"] {
        let body = format!("block: a{}b\nkind: x", filler.repeat(1_000_000 / filler.len()));
        let meaning = meaning(&body);
        assert!(!meaning.starts_with('✗') || meaning.len() < 500, "{filler:?}");
    }
}
