//! Every change belongs to a block, except line endings and re-wrapped paragraphs in documents.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::compare;

const MANIFEST: &[u8] = b"// Note.\nexport default prose({\n  label: \"p:a\",\n  renamedFrom: [\"p:z\"],\n  title: \"A b\",\n});\n";
pub(crate) const FILES: &[(&str, &[u8])] = &[
    ("a.md", b"---\nk: v\n---\nTop `a b`.\n\n# One\n\n> a\n> b\n\n- c\n- d\n\n<!-- e -->\n\n[f]: g\nTwo\n---\n```\nh i\n```\n# One\nj|k\n-|-\n"),
    ("a.rs", b"use a;\n\n/// B.\n#[c]\nstruct D;\n\nimpl D {\n    fn e() {}\n\n    fn f() {} // g\n}\nfn h() {}\n"),
    ("a.py", b"import a\n\n@b\ndef c():\n    pass\n\nclass D:\n    e = 1\n\n    def f(self):\n        pass\n\ng = 2\n"),
    ("a.ts", b"import a from 'a';\nexport function b() {}\n\nclass C {\n  d = 1;\n  e() {}\n}\nconst f = () => 1;\n"),
    ("a.go", b"package a\n\n// B.\ntype B int\n\nfunc (b B) C() {}\n\nvar d = 1\n\nfunc e() {}\n"),
    ("a.c", b"#include <a.h>\n#ifdef B\nint c(void) { return 0; }\n#endif\nstruct d { int e; };\n\nint f(void) { return 1; }\n"),
    ("a.rst", b"Top.\n\n.. _b:\n\nOne\n===\n\nc d\ne::\n\n  f\n  g\n\n- h\n- i\n\n---\nTwo\n---\n\nj\n"),
    ("a.adoc", b"= Top\n:a: b\n\n[#c]\n== One\n\nd e\nf\n\n----\ng\nh\n----\n\nTwo\n~~~\n* i\n* j\n"),
    ("a.tex", b"\\a{b}\n\\section{One}\\label{c}\nd e\nf % g\nh\n\n\\begin{verbatim}\ni\nj\n\\end{verbatim}\n\\subsection*{Two}\nk\n"),
    ("a.mdx", b"import A from 'a'\n\n# One\n\nb c\nd\n\n## Two\n\n<A b={1}>\n  {/* e\n  f */}\n</A>\n"),
    ("a.qmd", b"---\nk: v\n---\n# One\n\na\nb\n\n```{r}\n# c\nd\n```\n## Two\n"),
    ("a.java", b"import a.B;\n\n/** C. */\n@D\nclass E {\n  int f;\n  E() {}\n\n  void g(int h) {}\n  void g() {} // i\n}\n"),
    ("a.cs", b"using A;\nnamespace B {\n  /// C.\n  class D {\n    int E => 1;\n\n    [F] void G(int h) {}\n  }\n}\n"),
    ("a.cpp", b"#include <a>\nnamespace b {\ntemplate <class C>\nstruct D {\n  void e() const {}\n};\n\nint D::f(int g) { return 0; }\n}\n"),
    ("a.h", b"#ifdef __cplusplus\nextern \"C\" {\n#endif\nAPI int a(void) NONNULL(1);\n\nstatic int b(void) { return 0; }\ntypedef int c;\n"),
    ("a.test.js", b"import a from 'a';\n\ndescribe('b', () => {\n  it('c', () => {});\n\n  it('d', () => {});\n});\nexport default () => 1;\n"),
    ("a.bin", b"\0\xff\n\xfe\n"),
    ("folio/a.ts", MANIFEST),
    ("folio/a.md", b"Some prose.\n\n# More\n"),
];

#[derive(Clone, Debug)]
enum Edit {
    Insert(Index, &'static [u8]),
    Delete(Index),
    MoveLine(Index, Index),
    CopyLine(Index, Index),
}

fn any_edit() -> impl Strategy<Value = Edit> {
    const INSERTED: &[&[u8]] =
        &[b"x", b" ", b"\n", b"\r", b"\t", b"#", b">", b"\\", b"/**/", b"\xff", b"\xef\xbb\xbf"];
    prop_oneof![
        3 => (any::<Index>(), select(INSERTED)).prop_map(|(at, bytes)| Edit::Insert(at, bytes)),
        2 => any::<Index>().prop_map(Edit::Delete),
        2 => any::<(Index, Index)>().prop_map(|(from, to)| Edit::MoveLine(from, to)),
        1 => any::<(Index, Index)>().prop_map(|(from, to)| Edit::CopyLine(from, to)),
    ]
}

fn apply(edit: &Edit, bytes: &[u8]) -> Vec<u8> {
    let mut parts: Vec<&[u8]> = match edit {
        Edit::Insert(..) | Edit::Delete(_) => bytes.chunks(1).collect(),
        _ => bytes.split_inclusive(|&byte| byte == b'\n').collect(),
    };
    let count = parts.len();
    match edit {
        Edit::Insert(at, inserted) => parts.insert(at.index(count + 1), inserted),
        Edit::Delete(at) => _ = parts.remove(at.index(count)),
        Edit::MoveLine(from, to) => {
            let line = parts.remove(from.index(count));
            parts.insert(to.index(count), line);
        }
        Edit::CopyLine(from, to) => parts.insert(to.index(count), parts[from.index(count)]),
    }
    parts.concat()
}

/// What a reader would see, and the words as written. A re-wrap changes neither.
fn as_markdown(bytes: &[u8]) -> (Vec<String>, Vec<String>) {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let events = pulldown_cmark::Parser::new_ext(&text, pulldown_cmark::Options::ENABLE_TABLES);
    let shape = events.filter(|event| {
        matches!(event, pulldown_cmark::Event::Start(_) | pulldown_cmark::Event::HardBreak)
    });
    let words =
        text.lines().flat_map(|line| line.trim_start_matches(['>', ' ']).split_whitespace());
    (shape.map(|event| format!("{event:?}")).collect(), words.map(str::to_owned).collect())
}

/// With each line break that stands between two words read as a space.
fn as_wrapped(bytes: &[u8]) -> Vec<u8> {
    let text =
        String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n").into_bytes();
    let is_filled = |at: Option<usize>| {
        at.and_then(|at| text.get(at)).is_some_and(|it| !it.is_ascii_whitespace())
    };
    let is_soft =
        |at: usize| text[at] == b'\n' && is_filled(at.checked_sub(1)) && is_filled(Some(at + 1));
    (0..text.len()).map(|at| if is_soft(at) { b' ' } else { text[at] }).collect()
}

proptest! {
    #![proptest_config(review_testkit::seeded(3000))]

    #[test]
    fn an_edit_changes_some_block((path, old) in select(FILES), edits in proptest::collection::vec(any_edit(), 1..3)) {
        let new = edits.iter().fold(old.to_vec(), |bytes, edit| apply(edit, &bytes));
        let others = if path == "folio/a.md" { &[("folio/a.ts", MANIFEST)][..] } else { &[] };

        let changes = compare(&[others, &[(path, old)]].concat(), &[others, &[(path, &*new)]].concat()).changes;

        let is_exempt = match path.rsplit('.').next().unwrap() {
            "md" | "mdx" | "qmd" => as_markdown(old) == as_markdown(&new),
            "rst" | "adoc" | "tex" => as_wrapped(old) == as_wrapped(&new),
            _ => new == old,
        };
        prop_assert!(is_exempt || !changes.is_empty(), "{:?}", String::from_utf8_lossy(&new));
    }

    #[test]
    fn wrapping_a_paragraph_anywhere_changes_none(
        breaks in proptest::collection::vec(any::<bool>(), 12),
        (first, indent) in select(&[("", ""), ("> ", "> "), ("- ", "  "), ("1. > ", "   > ")][..]),
        ending in select(&["\n", "\r\n"][..]),
    ) {
        let words = ["Take", "*one", "or", "two*", "with", "`a", "meal`,", "as", "[the", "label](x)", "says.", "Then", "rest."];
        let wrapped = words[1..].iter().zip(breaks).fold(format!("{first}{}", words[0]), |text, (word, is_break)| {
            if is_break { format!("{text}\n{indent}{word}") } else { format!("{text} {word}") }
        });
        let [old, new] = [format!("{first}{}", words.join(" ")), wrapped].map(|paragraph| format!("# A\n\n{paragraph}\n\n# B\n"));
        prop_assert_eq!(compare(&[("a.md", old.as_bytes())], &[("a.md", new.replace('\n', ending).as_bytes())]).changes, []);
    }
}
