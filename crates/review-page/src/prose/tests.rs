use proptest::prelude::*;

use super::merged::{self, Merged};
use super::{Rendered, Renderer, Surroundings, tree};
use crate::words::Mark;

struct InDocs;

impl Surroundings for InDocs {
    fn link_target(&mut self, label: &str) -> Option<String> {
        (label == "elsewhere").then(|| "https://example.org/".to_owned())
    }

    fn footnote(&mut self, label: &str) -> Option<String> {
        (label == "far").then(|| "[^far]: Away.".to_owned())
    }

    fn path_of(&self, link: &str) -> Option<String> {
        Some(format!("docs/{link}"))
    }
}

fn render(markdown: &str) -> Rendered {
    Renderer::new().render("", markdown, &mut InDocs).unwrap()
}

#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    assert_eq!(
        super::diff(&render(old), &render(new)).html().replace("> <", "><").trim(),
        expected
    );
}

#[test]
fn a_phrase_is_replaced_as_one_and_a_rewrap_is_nothing() {
    check(
        "Take it\nwith cold water now.",
        "Take it with hot\ntea now.",
        "<p>Take it with <del>cold water</del><ins>hot tea</ins> now.</p>",
    );
    check(
        "每天服用五毫克。",
        "每天服用十毫克。",
        "<p>每天服用<del>五</del><ins>十</ins>毫克。</p>",
    );
}

#[test]
fn formatting_and_a_links_target_are_part_of_a_word() {
    check(
        "Do not stop.",
        "Do *not* stop.",
        "<p>Do <del>not</del><em class=\"ins\"><ins>not</ins></em> stop.</p>",
    );
    check(
        "See [it](a.md).",
        "See [it](b.md).",
        "<p>See <a title=\"a.md\" data-path=\"docs/a.md\" data-anchor=\"\" class=\"del\"><del>it</del></a>\
         <a title=\"b.md\" data-path=\"docs/b.md\" data-anchor=\"\" class=\"ins\"><ins>it</ins></a>.</p>",
    );
}

#[test]
fn tables_lists_and_code_keep_their_shape() {
    check(
        "|a|b|\n|-|-|\n|one pill|5|",
        "|a|b|\n|-|-|\n|new|row|\n|one pill|6|",
        "<table><thead><tr><th>a</th><th>b</th></tr></thead><tbody>\
         <tr class=\"ins\"><td class=\"ins\"><ins>new</ins></td><td class=\"ins\"><ins>row</ins></td></tr>\
         <tr><td>one pill</td><td><del>5</del><ins>6</ins></td></tr></tbody></table>",
    );
    check(
        "- gone\n- keep this one",
        "- keep that one",
        "<ul><li class=\"del\"><del>gone</del></li><li>keep <del>this</del><ins>that</ins> one</li></ul>",
    );
    check(
        "```\n        a\nb\n```",
        "```\n    a\nb\n```",
        "<pre><div class=\"lines\"><del data-old=\"1\"><mark>        </mark>a</del>\
         <ins data-new=\"1\"><mark>    </mark>a</ins><div data-old=\"2\" data-new=\"2\">b</div></div></pre>",
    );
}

#[test]
fn a_removed_column_is_the_same_in_every_row() {
    let html = super::diff(
        &render("|Drug|Adult|Child|\n|-|-|-|\n|B|20|20|"),
        &render("|Drug|Child|\n|-|-|\n|B|20|"),
    )
    .html();
    assert!(html.contains("<td>B</td><td class=\"del\"><del>20</del></td><td>20</td>"), "{html}");
}

#[test]
fn nothing_that_an_author_writes_can_run_load_or_pass_for_a_mark() {
    let hostile = "<script>a()</script><svg onload=a()><a href=' javascript:a()'>x</a></svg>\n\n[y](JaVaScRiPt:a())\n\n\
        <img src=//example.org/a onerror=a()> ![z](https://example.org/b) <p class=ins id=main style=x hidden><ins>i</ins> ~~d~~\n\n\
        <meta http-equiv=refresh content=0><iframe src=a></iframe><form><button>b</button></form><details>c</details>";
    let html = render(hostile).html().to_lowercase();
    for part in [
        "script", "a()", " src=", "<ins", "<del", "class", "id=", "style", "hidden", "<meta",
        "frame", "<form", "<details",
    ] {
        assert!(!html.contains(part), "{part} in {html}");
    }
    assert!(html.contains("<img data-remote=\"https://example.org/b\" alt=\"z\">"));
}

#[test]
fn what_does_not_show_is_noticed() {
    for (old, new, is_hidden) in [
        (
            "",
            "## Plain {#id}\n\n1. A [link](https://example.org), <b>bold</b>, [elsewhere].\n```rust\n```",
            false,
        ),
        ("<!-- keep it < 5 -->", "<!-- keep it > 5 -->", true),
        ("", "[unused]: https://example.org", true),
        ("", "<span onclick=\"x\">a</span>", true),
        ("", "[a](javascript:x)", true),
        ("[a](b.md)", "[a](c.md)", true),
        ("```text\na\n```", "```{python exec}\na\n```", true),
        ("|a|\n|-|\n|1|", "|a|\n|-|\n|2|never 9|", true),
        ("> |a|b|\n> |-|-|\n> |1|", "> |a|b|\n> |-|-|\n> |2|\n> 3 | 4\n", false),
        ("$a$", "$a \\phantom{b}$", true),
        ("```math\na\n```", "```math\na % b\n```", true),
        ("|a|\n|-|", "|a|\n|-:|", true),
    ] {
        assert_eq!(render(old).unseen.differs_from(&render(new).unseen), is_hidden, "{new}");
    }
    check("a\nb", "a  \nb", "<p>a<ins>↵<br></ins> b</p>");
    check("# A {adults}", "# A {children}", "<h1>A {<del>adults</del><ins>children</ins>}</h1>");
    check(
        "3. a",
        "7. a",
        "<ol start=\"3\" class=\"del\"><li class=\"del\"><del>a</del></li></ol><ol start=\"7\" class=\"ins\"><li class=\"ins\"><ins>a</ins></li></ol>",
    );
    assert!(render("\u{202e}51").html().contains("‹U+202E›51"));
    assert_eq!(render("![a](my%20pump.png?raw=1)").images, ["docs/my pump.png"]);
    assert!(Renderer::new().render("", &">".repeat(5_000), &mut InDocs).is_none());
}

#[test]
fn a_table_that_is_no_grid_stands_side_by_side_once_its_rows_change() {
    let table =
        |rows: &str| render(&format!("<table><tr><td rowspan=2>a<td>b<tr><td>{rows}</table>"));
    assert!(!super::diff(&table("5 mg"), &table("6 mg")).must_stand_apart);
    assert!(super::diff(&table("5 mg"), &table("5 mg<tr><td>c<td>d")).must_stand_apart);
}

#[test]
fn what_github_and_the_site_generators_draw_is_drawn() {
    for (markdown, parts) in [
        ("$$\\frac{a}{b}$$", &["<math display=\"block\"><mfrac><mi>a</mi>"][..]),
        ("```math\nx^2\n```", &["<math display=\"block\"><msup>"]),
        ("$$\\nonsense$$ $a < \\text{<b>}$", &["<code>$$\\nonsense$$</code>", "&lt;b&gt;</mtext>"]),
        (
            "> [!WARNING]\n> Hot.",
            &["data-kind=\"warning\"><p><strong>Warning</strong>", "Hot.</p> </blockquote>"],
        ),
        (
            "!!! tip \"A <b>\"\n\n    *In*.\n\nOut.",
            &["Tip: A &lt;b&gt;", "<em>In</em>.</p> </blockquote> <p>Out."],
        ),
        (":::note[So]\nIn.\n:::\nOut.", &["Note: So", "In.</p> </blockquote> <p>Out."]),
        ("```\n::: note\n```\n::: other\n:::", &["<code>::: note\n", "::: other :::"]),
        ("A[^n].\n\n[^n]: Said.", &["A<sup>[n]</sup>", "<sup>[n]</sup> <p>Said."]),
        ("A[^far] b[^none]", &["A<sup>[far]</sup> b[^none]"]),
        (
            "[a](b%20c.md#d) [e](#f)",
            &["data-path=\"docs/b c.md\" data-anchor=\"d\"", "\"#f\" data-anchor=\"f\""],
        ),
    ] {
        let html = render(markdown).html();
        assert!(parts.iter().all(|part| html.contains(part)), "{markdown}: {html}");
    }
    assert_eq!(render("A[^far]").footnotes, "[^far]: Away.");
    for endless in [
        "{".repeat(9_000),
        "{".repeat(499),
        "\\sqrt".repeat(499) + " a",
        "\\frac1".repeat(499) + "1",
    ] {
        assert!(
            render(&format!("$${endless}{}$$", "}".repeat(endless.matches('{').count())))
                .html()
                .contains("<p>")
        );
    }
}

#[test]
fn front_matter_is_a_table_that_loses_no_line() {
    let front = "---\ntitle: A: b\n# why\ntags:\n  - c\n  - d\n--- abstract\n";
    let html = Renderer::new().render(front, "Text", &mut InDocs).unwrap().html();
    let rows = "<tr><th>title</th><td>A: b</td></tr><tr><th></th><td># why</td></tr>\
        <tr><th>tags</th><td><pre><code>  - c\n  - d\n</code></pre></td></tr><tr><th></th><td>--- abstract</td></tr>";
    assert!(html.contains(rows), "{html}");
}

#[test]
fn a_remark_is_markdown_in_which_no_word_is_lost() {
    let remark = |text| Renderer::new().remark(text);
    assert_eq!(remark("Why 5 < 6?"), None);
    let html = remark("Use Vec<T>,\n**now** <img src=x onerror=a()>\n\n<!-- hidden -->").unwrap();
    assert!(html.starts_with("<p>Use Vec&lt;T&gt;,<br> <strong>now</strong>"), "{html}");
    assert!(!html.contains("a()") && !html.contains("hidden"), "{html}");
}

/// Pieces of Markdown of every kind, which combine into much else.
const PIECES: &str = "(a |bb |cc|5|\\*|`|~~|\n|\n\n|\n- |\n1\\. |\n   - |\n> |\\||\n\\|-\\|-\\|\n|\n# |\n```\n|    |\
    \\[a\\]\\(b\\)|!\\[a\\]\\(b\\)|\\$x\\$|\n---\n|<table>|<tr>|<td>|<td colspan=2>|<b>|<br>|<pre>)";

/// The second is an edit of the first, so that they have much in common.
fn versions() -> impl Strategy<Value = [String; 2]> {
    let piece = (
        PIECES,
        prop_oneof![5 => Just(None), 1 => Just(Some(String::new())), 1 => PIECES.prop_map(Some)],
        any::<bool>(),
    );
    prop::collection::vec(piece, 0..40).prop_map(|pieces| {
        [true, false].map(|side| {
            let own = pieces.iter().map(|(kept, other, is_in)| {
                other.as_ref().filter(|_| *is_in == side).unwrap_or(kept)
            });
            own.map(String::as_str).collect()
        })
    })
}

/// A table of some of five columns and five rows. Each value names its column, unless all are alike.
fn table() -> impl Strategy<Value = String> {
    let some = |least| prop::sample::subsequence(vec!["a", "b", "c", "d", "e"], least..=5);
    (some(1).prop_shuffle(), some(0), any::<bool>()).prop_map(|(columns, rows, are_alike)| {
        let line = |cell: &dyn Fn(&str) -> String| {
            columns.iter().map(|it| format!("|{}", cell(it))).collect::<String>() + "|\n"
        };
        let value = |row: &str, column: &str| {
            if are_alike { "5".to_owned() } else { format!("{column} {row}{row}") }
        };
        let rows: String = rows.iter().map(|row| line(&|column| value(row, column))).collect();
        line(&|column| format!("{column} mg")) + &line(&|_| "-".to_owned()) + &rows
    })
}

fn rows_of(nodes: &[Merged]) -> Vec<(Mark, &[Merged])> {
    let rows = nodes.iter().flat_map(|node| match node {
        Merged::Element(mark, tag, cells) if tag.name == "tr" => vec![(*mark, &cells[..])],
        Merged::Element(_, _, inside) => rows_of(inside),
        _ => Vec::new(),
    });
    rows.collect()
}

/// Its HTML, without what no reader can see: white space at a tag, and where an element is cut in two.
fn drawn(nodes: &[tree::Node]) -> String {
    let mut html = tree::html(nodes).replace(" <", "<").replace("> ", ">");
    for name in ["code", "b", "em", "strong", "s"] {
        html = html.replace(&format!("<{name}>"), "").replace(&format!("</{name}>"), "");
    }
    html.replace(r#"</a><a title="b" data-path="docs/b" data-anchor="">"#, "").replace(' ', "")
}

proptest! {
    #![proptest_config(review_testkit::seeded(400))]

    #[test]
    fn without_either_versions_marks_a_comparison_is_the_other(versions in versions()) {
        let [old, new] = versions.each_ref().map(|it| render(it));
        let both = super::diff(&old, &new);
        prop_assert_eq!(drawn(&merged::without(&both.nodes, Mark::Inserted)), drawn(&old.nodes));
        prop_assert_eq!(drawn(&merged::without(&both.nodes, Mark::Deleted)), drawn(&new.nodes));
        // Giving up would pass the above. Only HTML is a reason to.
        prop_assert!(!both.must_stand_apart || versions.concat().contains('<'));
    }

    #[test]
    fn every_value_stands_under_its_own_heading(old in table(), new in table()) {
        let both = super::diff(&render(&old), &render(&new));
        prop_assert!(!both.must_stand_apart);
        let rows = rows_of(&both.nodes);
        let text = |cell: &Merged, other| tree::text(&merged::without(std::slice::from_ref(cell), other));
        for (mark, cells) in &rows {
            prop_assert_eq!(cells.len(), rows[0].1.len());
            for other in [Mark::Inserted, Mark::Deleted].into_iter().filter(|other| other != mark) {
                for (cell, heading) in cells.iter().zip(rows[0].1) {
                    let [value, heading] = [cell, heading].map(|it| text(it, other).trim().chars().next());
                    prop_assert!(value == heading || (value == Some('5') && heading.is_some()), "{}", both.html());
                }
            }
        }
    }
}
