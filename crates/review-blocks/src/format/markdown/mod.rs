//! Markdown and its dialects, as GitHub reads them.

mod breaks;
mod heading;
mod mdx;
mod pandoc;
mod rewrap;

use std::ops::Range;

use heading::Heading;
pub(super) use heading::slug;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rewrap::Unwrapper;

use super::document::{self, normal, sections};
use super::piece::{Piece, with_lf, without_gap};
use super::{Format, extension};

/// What GitHub renders. Without them, the rows of a table would pass for one wrapped paragraph.
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

#[derive(Debug)]
pub(crate) struct Markdown;

impl Format for Markdown {
    fn claims(&self, path: &str) -> bool {
        matches!(&*extension(path), "md" | "markdown" | "mdown" | "mkd")
    }

    fn split(&self, _: &str, text: &str) -> Result<Vec<Piece>, String> {
        Ok(split(text))
    }

    fn canonical(&self, text: &str) -> String {
        unwrapped(text).0
    }

    fn is_rendered(&self) -> bool {
        true
    }
}

fn split(source: &str) -> Vec<Piece> {
    let source = normal(source);
    let (headings, unwrapper) = parse(&source);
    let headings = headings.iter().map(|heading| heading.named(&source)).collect();
    let with_former = |(piece, range): (Piece, _)| {
        let former = unwrapper.former_text(&source, range);
        Piece { former: former.map(|former| crate::sha256(without_gap(former).0)), ..piece }
    };
    let sections = sections(&source, headings, |range| unwrapper.text(&source, range));
    sections.into_iter().map(with_former).collect()
}

#[derive(Debug)]
pub(super) struct Mdx;

impl Format for Mdx {
    fn claims(&self, path: &str) -> bool {
        extension(path) == "mdx"
    }

    fn split(&self, _: &str, text: &str) -> Result<Vec<Piece>, String> {
        let source = normal(text);
        let markdown = masked(&source, mdx::markdown_of);
        let named = |heading: document::Heading| {
            let id = mdx::id_in(&markdown[heading.range.clone()]).map(str::to_owned);
            document::Heading { id, ..heading }
        };
        Ok(split_dialect(&source, &markdown, named, |range| {
            mdx::is_plain(&source, &markdown, range)
        }))
    }
}

#[derive(Debug)]
pub(super) struct Pandoc;

impl Format for Pandoc {
    fn claims(&self, path: &str) -> bool {
        matches!(&*extension(path), "qmd" | "rmd")
    }

    fn split(&self, _: &str, text: &str) -> Result<Vec<Piece>, String> {
        let source = normal(text);
        let markdown = masked(&source, pandoc::markdown_of);
        let is_plain = |range| pandoc::is_plain(&markdown[range]);
        let pieces = split_dialect(&source, &markdown, pandoc::renamed, is_plain).into_iter();
        Ok(pieces.map(|piece| Piece { runs: pandoc::runs(&piece.text), ..piece }).collect())
    }

    fn is_rendered(&self) -> bool {
        true
    }
}

fn masked(source: &str, markdown_of: fn(&str) -> String) -> String {
    let (front, body) = source.split_at(front_matter_length(source));
    front.to_owned() + &markdown_of(body)
}

/// `markdown` is `source` with spaces for all that is not Markdown. Only what `is_plain` is unwrapped.
fn split_dialect(
    source: &str,
    markdown: &str,
    renamed: impl Fn(document::Heading) -> document::Heading,
    is_plain: impl Fn(Range<usize>) -> bool,
) -> Vec<Piece> {
    let (headings, unwrapper) = parse(markdown);
    let headings = headings.iter().map(|heading| renamed(heading.named(markdown))).collect();
    let sections = sections(source, headings, |range| match is_plain(range.clone()) {
        true => unwrapper.text(source, range),
        false => source[range].to_owned(),
    });
    // The heading and the whole section may not have been unwrapped alike.
    let piece = |(piece, _): (Piece, _)| Piece {
        was_own: true,
        body: piece.text.floor_char_boundary(piece.body),
        ..piece
    };
    sections.into_iter().map(piece).collect()
}

/// A whole text however it is wrapped, and with every line break read as a space, where that is another.
pub(crate) fn unwrapped(source: &str) -> (String, Option<String>) {
    let source = with_lf(source);
    let (unwrapper, whole) = (parse(&source).1, 0..source.len());
    (unwrapper.text(&source, whole.clone()), unwrapper.former_text(&source, whole))
}

fn parse(source: &str) -> (Vec<Heading>, Unwrapper) {
    let start = front_matter_length(source);
    let (mut headings, mut open, mut unwrapper) = (Vec::new(), None, Unwrapper::default());
    for (event, range) in Parser::new_ext(&source[start..], OPTIONS).into_offset_iter() {
        let range = start + range.start..start + range.end;
        unwrapper.see(source, &event, &range);
        match event {
            Event::Start(Tag::Heading { level, .. }) => open = Some(Heading::new(level, range)),
            Event::End(TagEnd::Heading(_)) => headings.extend(open.take()),
            event => open.iter_mut().for_each(|heading| heading.see(&event)),
        }
    }
    (headings, unwrapper)
}

/// The parser's own option would also take a block between two rules further down for front matter.
pub(crate) fn front_matter_length(source: &str) -> usize {
    let mut lines = source.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++")) else {
        return 0;
    };
    // Internet-Drafts close theirs with a line such as `--- abstract`.
    let is_last = |line: &str| {
        line.trim_end() == "..."
            || line
                .strip_prefix(first.trim_end())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\n']))
    };
    // A document may also open with a rule.
    let is_key = |line: &str| {
        line.split_once([':', '=']).is_some_and(|(key, _)| !key.trim().contains([' ', '#']))
    };
    let second = lines.clone().next().unwrap_or_default();
    if !(second.starts_with(['#', '['])
        || lines.clone().find(|line| !line.trim().is_empty()).is_some_and(is_key))
    {
        return 0;
    }
    lines
        .clone()
        .position(is_last)
        .map_or(0, |last| first.len() + lines.take(last + 1).map(str::len).sum::<usize>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(source: &str) -> Vec<String> {
        let shown = split(source).into_iter().filter(|piece| !piece.text.is_empty());
        shown.map(|piece| format!("{} {}-{}", piece.name, piece.lines[0], piece.lines[1])).collect()
    }

    fn texts(source: &str) -> Vec<String> {
        split(source).into_iter().map(|piece| piece.text).collect()
    }

    #[test]
    fn only_real_headings_start_a_section() {
        let source = "---\ntitle: x\n# no\n---\nIntro\n\nOne\n===\n```\n# no\n```\n\n<!--\n# no\n-->\n\n    # no\n\n#no\n\n### Two ###\n\nThree\n---\nend";
        assert_eq!(outline(source), [" 1-6", "one 7-20", "two 21-22", "three 23-25"]);
        assert_eq!(outline(&format!("\u{feff}{}", source.replace('\n', "\r\n"))), outline(source));
        assert_eq!(outline("---\n\n# A\n\n---\ntitle: x\n---\n"), [" 1-2", "a 3-5", "title-x 6-7"]);
    }

    #[test]
    fn in_mdx_no_heading_is_in_a_script_and_breaks_count_beside_one() {
        let split = |source: &str| Mdx.split("", source).unwrap();
        let source = "---\na: {b\n---\nexport const a = `\n\n# no\n`\n\n# One {/* #first */}\n\nSo {/*\n# no\n*/}\n<Tab a={{\n\n# no\n}}>\n## Two \\{#second}\n    \
            ```sh\n\n# no\n    ```\n</Tab>\n## The `{` *sign*\n";
        let names =
            split(source).into_iter().skip(1).map(|it| format!("{} {}", it.name, it.lines[0]));
        assert_eq!(Vec::from_iter(names), ["first 9", "second 18", "the--sign 24"]);

        let minds = |source: &str| {
            split(&source.replace('⏎', "\n"))[1].text != split(&source.replace('⏎', " "))[1].text
        };
        assert!(!minds("# A\n\nb⏎c\n"));
        assert!(
            ["# A\n\nb {c // d⏎e}", "# A\n<B>\n```\n\nc⏎d\n```", "# A\n\nexport const b = 1⏎let c"]
                .into_iter()
                .all(minds)
        );
    }

    #[test]
    fn front_matter_is_told_from_a_rule_by_its_first_line() {
        assert_eq!(outline("---\nIntro\n\n# One\n\n---\n"), [" 1-3", "one 4-6"]);
        assert_eq!(outline("---\n\ntitle: x\n# no\n---\n# One\n"), [" 1-5", "one 6-6"]);
    }

    #[test]
    fn a_section_is_named_as_github_names_it_or_by_its_id() {
        for (heading, name) in [
            ("What's *new* in `v1.2`?", "whats-new-in-v12"),
            ("A & B — [c](https://example.org) ![no](x.png)<br>", "a--b--c-"),
            ("GET /users/{id}", "get-usersid"),
            ("snake_case &amp; Été", "snake_case--été"),
            ("हिन्दी 用量。", "हिन्दी-用量"),
            ("`{#if}` and `{#each}`", "if-and-each"),
            (r"Use \{#x}", "use-x"),
            ("Colour {color: #fff}", "colour-color-fff"),
            ("Dose {#the_dose}", "the_dose"),
            ("Dose {: #dose-2 .wide }", "dose-2"),
        ] {
            assert_eq!(split(&format!("# {heading}\n"))[1].name, name, "{heading}");
        }
    }

    #[test]
    fn wrapping_does_not_matter() {
        for (one, other) in [
            ("a b c", "a\nb \nc"),
            ("One.  Two *a b* [c d](e) \\* f", "One.\nTwo *a\nb* [c\nd](e)\n\\* f"),
            ("- a `b c` d\n- e", "- a `b\n  c`\n  d\n- e"),
            (
                "<a href='x'>a</a> [b](c 'd e') [f][g h] i\n\n[g h]: j",
                "<a\nhref='x'>a</a> [b](c\n'd\ne') [f][g\nh]\t\ni\n\n[g h]: j",
            ),
            ("> > a b c", "> > a\n> > b\nc"),
            ("a b\n===\nc", "a\r\nb\r\n===\r\nc"),
            ("入库前都要称重，并登记。", "入库前\n都要称重，\n并登记。"),
            ("- カード「は」です", "- カー\n  ド\n  「は」\n  です"),
            ("他说“好”的", "他说\n“好”\n的"),
            ("ชั่งน้ำหนัก", "ชั่ง\nน้ำหนัก"),
            ("곡물을 저장한다", "곡물을\n저장한다"),
            ("使用 Rust 编写 🌾 🌾", "使用\nRust\n编写\n🌾\n🌾"),
            ("!!! danger\n    Stop the auger now.", "!!! danger\n    Stop the\n    auger now."),
            (":::tip\nNever enter alone.\n:::", ":::tip\nNever enter\nalone.\n:::"),
            ("Term\n: what it means", "Term\n: what it\n  means"),
            ("See {{QUIC}} or (a) x, (b) y: z", "See\n{{QUIC}}\nor\n(a) x,\n(b)\ny: z"),
        ] {
            assert_eq!(texts(one), texts(other));
        }
    }

    #[test]
    fn a_line_break_that_a_dialect_gives_a_meaning_counts() {
        for marked in [
            "!!! danger\n    Stop the auger.",
            "???+ note \"Why\"\n    Dust burns.",
            "=== \"Wheat\"\n    Dry it.",
            "- !!! danger\n      Stop.",
            ":::danger\nNever enter alone.",
            "Never enter alone.\n:::",
            "/// warning\nStop.",
            "> [!warning] Dust\n> It burns.",
            "{% hint style=\"danger\" %}\nStop.",
            "{{< warning >}}\nStop.",
            "Stop.\n{: .warning}",
            "Auger\n: A screw that moves grain.",
            "*[FAO]: Food\n*[WHO]: Health",
            "| One line\n| and another",
            "(dose)=\nTake one.",
            "% Not published.\nPublished.",
            "a. Stop.\nb. Lock.",
            "Title: Mill\nStatus: draft",
            "import A from 'a'\nimport B from 'b'",
            "Text\n<Warning>",
            "--8<-- \"one.md\"\n--8<-- \"two.md\"",
        ] {
            let (first, second) = marked.split_once('\n').unwrap();
            let flat = &format!("{first} {}", second.trim_start_matches([' ', '>']));
            assert_ne!(texts(marked), texts(flat), "{marked}");
            assert_eq!(unwrapped(marked).1.as_ref(), Some(flat), "its former text");
        }
    }

    #[test]
    fn everything_else_does() {
        for (one, other) in [
            ("a b", "a  b"),
            ("곡물을저장", "곡물을\n저장"),
            ("入库 称重", "入库称重"),
            ("!!! tip\n    a\n    b", "!!! tip\n    a\nb"),
            (":::{tip}\n:class: x\ny\n:::", ":::{tip}\n:class: x y\n:::"),
            ("a b", "a  \nb"),
            ("a b", "a\n\nb"),
            ("a - b", "a\n- b"),
            ("a b", "a\n    > b"),
            ("a *", "a\n\\*"),
            ("```\na b\n```", "```\na\nb\n```"),
            ("```\na.  b\n```", "```\na. b\n```"),
            ("<pre>a b</pre>", "<pre>a\nb</pre>"),
            ("a|b\n-|-\n1|2 3|4", "a|b\n-|-\n1|2\n3|4"),
            ("> [!NOTE] a", "> [!NOTE]\n> a"),
            ("---\na: 1 b: 2\n---", "---\na: 1\nb: 2\n---"),
            ("[a]: https://one", "[a]: https://two"),
            ("a <!-- one -->", "a <!-- two -->"),
            ("a\n\n# b", "a\n\n\n# b"),
        ] {
            assert_ne!(texts(one), texts(other));
        }
    }
}
