//! Each parser, its samples, and what must hold whatever it is given.

#![allow(clippy::unwrap_used, reason = "a panic is how a check fails")]

// It is private to its crate, and needs nothing of it.
#[path = "../../../crates/review-github/src/link.rs"]
mod link;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use review_blocks::{Builders, FolioPlace, FolioReader, Reader};
use review_git::Tree;
use review_model::tag::{self, Reading};
use review_triage::{Finding, Patch, Side};

static BUILDERS: LazyLock<Builders> = LazyLock::new(|| Builders::with(&[]));

pub(super) struct Target {
    pub(super) name: &'static str,
    pub(super) samples: &'static [&'static str],
    /// Pieces of its grammar.
    pub(super) words: &'static [&'static str],
    /// Panics if the parser fails on the input. It may write in the directory.
    pub(super) check: fn(&str, &Path),
}

pub(super) const TARGETS: &[Target] = &[
    Target {
        name: "tags",
        samples: &[
            "block: guide.md#dose\nkind: defect\nrole: clinical-sme\nat: 2db6ab4\n\nToo much.",
            "block: a, b\npage: index.html\ninput: x\nverdict: ok\nat: 2db6ab4b31a7b41cac7db9d9b28e0826ea4b938b",
            "block: a\nwaive: generated\n\n<!-- revpin:tag -->",
            "resolve: review-pr7-c1 review-pr7-c2\ndecision: resolved\noutcome: accepted\n\nDone.",
            "**block:** a\n> verdict: ok\n```\nblock: b\n```",
        ],
        words: &[
            "\nblock: ",
            "\nkind: ",
            "\nverdict: changes",
            "\nwaive: ",
            "\nresolve: ",
            "\nat: ",
            "\nrole: ",
            "**",
            "> ",
            "- ",
            "```",
            "\n<!-- revpin:",
            "-->",
        ],
        check: tag_reads_back,
    },
    Target {
        name: "manifests",
        samples: &[
            include_str!("../../../fixtures/folio/head/folio/on-call/incidents/handover.ts"),
            include_str!("../../../fixtures/folio/head/folio/on-call/incidents/incidents.ts"),
            "// a\nexport default prose({ label: 'p:a', renamedFrom: [\"p:b\"], title: `x ${ {a: 1} }`, /* b */ test: /[/']/ });",
            "export default chapter({ sections: [{ label: \"s\", blocks: ['a'], subsections: [section({ title: 'T', blocks: [\"b\"] })] }] });",
        ],
        words: &[
            "{",
            "}",
            "[",
            "]",
            "(",
            ")",
            "${",
            "/*",
            "*/",
            "//",
            "/",
            "\\u{",
            "\\x",
            "label: ",
            "renamedFrom: ",
            "blocks: [",
            "sections: [",
            "export default prose({",
            "...",
        ],
        check: manifest_is_read,
    },
    Target {
        name: "Markdown",
        samples: &[
            include_str!("../../../fixtures/folio/head/folio/on-call/incidents/severities.md"),
            "---\na: 1\n---\n# One {#id}\n\nText\nwrapped.  \n\nTwo\n---\n\n- a\n  > b\n\n```\n# no\n```\n\n## <a id=\"x\"></a> `One`\n",
        ],
        words: &[
            "\n# ",
            "\n### ",
            "\n===\n",
            "\n---\n",
            "```",
            "{#",
            "}",
            "<!--",
            "-->",
            "<a name=\"",
            "> ",
            "- ",
            "[a]: ",
            "|",
            "$$",
            "&amp;",
        ],
        check: |text, directory| blocks_lie_in_their_file("a.md", text, directory),
    },
    Target {
        name: "patches",
        samples: &[
            "@@ -1,2 +1,3 @@\n+a\n b\n c\n@@ -9,2 +10,2 @@ fn f\n d\n-e\n+f\n",
            "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b",
            "@@ -0,0 +1,2 @@\n+a\n+b",
        ],
        words: &["\n@@ -", " @@\n", " +", "\n+", "\n-", "\n ", "\n\\", "1", "2", "9"],
        check: anchors_are_in_the_patch,
    },
    Target {
        name: "Link",
        samples: &[
            r#"<a?page=2>; rel="next", <a?page=9>; rel="last""#,
            r#"<a>; rel="prev first"; title="x",<b?x=1,2;3>;REL=next"#,
        ],
        words: &["<", ">", ";", "=", "rel", "next", "; rel=\"next\""],
        check: link_is_in_the_header,
    },
];

fn tag_reads_back(text: &str, _: &Path) {
    match tag::read(text) {
        Reading::Tagged { tag, .. } => {
            let again = tag::read(&format!("{tag}\n\n{}tag -->", tag::MARKER));
            assert!(
                matches!(&again, Reading::Tagged { tag: read, .. } if *read == tag),
                "{tag:?} reads back as {again:?}"
            );
        }
        Reading::Malformed(error) => assert!(error.to_string().len() < 4_000, "{error}"),
        Reading::Conversation => assert_eq!(tag::below_verdict(text), None),
    }
}

fn manifest_is_read(text: &str, directory: &Path) {
    blocks_lie_in_their_file("a.ts", text, directory);
    let place =
        FolioPlace { tree: &Tree::of_directory(directory), root: "", without_content: Vec::new() };
    let folio = FolioReader::new(BUILDERS.clone()).read(&place).unwrap().unwrap();
    assert!(folio.blocks().unwrap().iter().count() <= 1);
}

pub(super) fn blocks_lie_in_their_file(name: &str, text: &str, directory: &Path) {
    fs::write(directory.join(name), text).unwrap();
    let tree = Tree::of_directory(directory);
    let folios = Vec::from_iter(name.ends_with(".ts").then(String::new));
    let blocks =
        Reader::new(BUILDERS.clone(), folios).blocks(&tree, &tree.entries().unwrap()).unwrap();
    let lines = text.split(['\n', '\r']).count();
    assert!(
        blocks.iter().count() > 0 || text.trim_matches(tag::is_whitespace).is_empty(),
        "no block has its bytes"
    );
    for [first, last] in blocks.iter().filter_map(|(_, block)| block.lines()) {
        assert!(
            1 <= first && first <= last && last as usize <= lines,
            "lines {first} to {last} of {lines}"
        );
    }
}

fn anchors_are_in_the_patch(text: &str, _: &Path) {
    let patch = Patch::read(text);
    for (side, first, last) in
        [(Side::Left, 1, 2), (Side::Right, 1, 3), (Side::Right, 2, 11), (Side::Left, 0, u32::MAX)]
    {
        let finding =
            Finding { side, start_line: Some(first), line: Some(last), ..Finding::default() };
        for anchor in patch.anchors(&finding) {
            assert!(
                anchor.line > 0 && patch.position(anchor.side, anchor.line).is_some(),
                "{anchor:?}"
            );
            assert!(anchor.start_line.is_none_or(|start| start < anchor.line), "{anchor:?}");
        }
    }
}

fn link_is_in_the_header(text: &str, _: &Path) {
    if let Some(target) = link::next(text) {
        assert!(
            text.to_ascii_lowercase().contains("next") && !target.contains(['<', '>']),
            "{target}"
        );
    }
    assert_eq!(link::next(&format!("<first>; rel=next, {text}")), Some("first"));
}
