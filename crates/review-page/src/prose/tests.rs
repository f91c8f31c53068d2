use proptest::prelude::*;

use super::{Rendered, Renderer, Surroundings, tree};

struct InDocs;

impl Surroundings for InDocs {
    fn link_target(&mut self, label: &str) -> Option<String> {
        (label == "elsewhere").then(|| "https://example.org/".to_owned())
    }

    fn path_of(&self, link: &str) -> Option<String> {
        Some(format!("docs/{link}"))
    }
}

fn render(markdown: &str) -> Rendered {
    Renderer::new().render(markdown, &mut InDocs).unwrap()
}

#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    assert_eq!(super::diff(&render(old), &render(new)).replace("> <", "><").trim(), expected);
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
        "<p>See <a title=\"a.md\" class=\"del\"><del>it</del></a><a title=\"b.md\" class=\"ins\"><ins>it</ins></a>.</p>",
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
        "```\na = 1\nb\n```",
        "```\na = 2\nb\n```",
        "<pre><code>a = <del>1</del><ins>2</ins>\nb\n</code></pre>",
    );
}

#[test]
fn a_removed_column_is_the_same_in_every_row() {
    let html = super::diff(
        &render("|Drug|Adult|Child|\n|-|-|-|\n|B|20|20|"),
        &render("|Drug|Child|\n|-|-|\n|B|20|"),
    );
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
        ("|a|\n|-|", "|a|\n|-:|", true),
    ] {
        assert_eq!(render(old).unseen.differs_from(&render(new).unseen), is_hidden, "{new}");
    }
    check("# A {adults}", "# A {children}", "<h1>A {<del>adults</del><ins>children</ins>}</h1>");
    check(
        "3. a",
        "7. a",
        "<ol start=\"3\" class=\"del\"><li class=\"del\"><del>a</del></li></ol><ol start=\"7\" class=\"ins\"><li class=\"ins\"><ins>a</ins></li></ol>",
    );
    assert!(render("\u{202e}51").html().contains("‹U+202E›51"));
    assert_eq!(render("![a](my%20pump.png?raw=1)").images, ["docs/my pump.png"]);
    assert!(Renderer::new().render(&">".repeat(5_000), &mut InDocs).is_none());
}

/// The characters of a comparison, apart from those inside `mark` elements, and white space.
fn without(html: &str, mark: &str) -> String {
    let [start, end] = [format!("<{mark}>"), format!("</{mark}>")];
    let outside = html.split(&start).map(|part| part.rsplit(&end).next().unwrap());
    let text = outside.collect::<String>();
    text.split('<')
        .flat_map(|part| part.rsplit('>').next())
        .flat_map(str::split_whitespace)
        .collect()
}

proptest! {
    #![proptest_config(review_testkit::seeded(200))]

    #[test]
    fn a_comparison_holds_both_versions_whole(
        old in "(a |bb |cc|\\*|`|\n|\n\n|\n- |\n> |\\||\n\\|-\\|-\\|\n|\n# |<td>|<b>){0,30}",
        new in "(a |bb |cc|\\*|`|\n|\n\n|\n- |\n> |\\||\n\\|-\\|-\\|\n|\n# |<td>|<b>){0,30}",
    ) {
        let (old, new) = (render(&old), render(&new));
        let both = super::diff(&old, &new);
        for (version, other_mark) in [(old, "ins"), (new, "del")] {
            prop_assert_eq!(without(&both, other_mark), without(&tree::html(&version.nodes), other_mark));
        }
    }
}
