//! The boxes of MkDocs (`!!! note`), and of Docusaurus, VitePress and Quarto (`::: note`), as quotations.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::words::escape;

const DEEPEST: usize = 4;
const KINDS: &[&str] = &[
    "abstract",
    "attention",
    "bug",
    "caution",
    "danger",
    "details",
    "error",
    "example",
    "failure",
    "hint",
    "important",
    "info",
    "note",
    "question",
    "quote",
    "success",
    "tip",
    "warning",
];

/// The start of a box. Its heading has every word of the line that opened it.
pub(super) fn start(kind: &str, title: &str) -> String {
    let name = kind[..1].to_uppercase() + &kind[1..];
    let heading = if title.is_empty() { name } else { format!("{name}: {}", escape(title)) };
    format!("<blockquote data-kind=\"{kind}\"><p><strong>{heading}</strong></p>\n")
}

/// `markdown`, with HTML for the lines that open and close a box.
pub(super) fn boxed(markdown: &str) -> String {
    within(markdown, 0)
}

fn within(markdown: &str, depth: usize) -> String {
    if depth == DEEPEST || !["!!!", "???", ":::"].iter().any(|marks| markdown.contains(marks)) {
        return markdown.to_owned();
    }
    let is_verbatim = verbatim_lines(markdown);
    let mut lines = markdown.lines().zip(is_verbatim).peekable();
    // For each open `:::`, whether it is a box.
    let (mut written, mut open) = (String::new(), Vec::new());
    while let Some((line, is_verbatim)) = lines.next() {
        let colons = line.strip_prefix(":::").map(|rest| rest.trim_start_matches(':').trim());
        let marks = ["!!!", "???+", "???"].iter().find_map(|marks| line.strip_prefix(marks));
        written += &match (colons, marks.and_then(opening)) {
            _ if is_verbatim => format!("{line}\n"),
            (Some(""), _) if open.pop() == Some(true) => "\n</blockquote>\n\n".to_owned(),
            (Some(rest), _) if !rest.is_empty() => {
                let start = opening(rest);
                open.push(start.is_some());
                start.unwrap_or_else(|| format!("{line}\n"))
            }
            (_, Some(start)) => {
                let mut body = String::new();
                while let Some(inside) = lines.peek().and_then(|(line, _)| dedented(line)) {
                    body.extend([inside, "\n"]);
                    lines.next();
                }
                format!("{start}{}\n</blockquote>\n\n", within(&body, depth + 1))
            }
            _ => format!("{line}\n"),
        };
    }
    written
}

fn dedented(line: &str) -> Option<&str> {
    line.strip_prefix("    ").or(line.strip_prefix('\t')).or(line.trim().is_empty().then_some(""))
}

/// The start of the box that `words` open, such as `note "Title"` or `{.callout-note}`.
fn opening(words: &str) -> Option<String> {
    let words = words.trim().trim_start_matches(['{', '.']).trim_start_matches("callout-");
    let (kind, title) = words.split_at(words.find([' ', '[', '}']).unwrap_or(words.len()));
    let title = title.trim_matches([' ', '"', '[', ']', '}']);
    KINDS.contains(&kind).then(|| format!("\n{}\n", start(kind, title)))
}

/// For each line, whether it is in a fenced listing or in HTML.
fn verbatim_lines(markdown: &str) -> impl Iterator<Item = bool> {
    let verbatim = Parser::new(markdown).into_offset_iter().filter(|(event, _)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)) | Tag::HtmlBlock))
    });
    let (mut ranges, mut end) = (verbatim.map(|(_, range)| range).peekable(), 0);
    markdown.split_inclusive('\n').map(move |line| {
        let start = end;
        end += line.len();
        while ranges.next_if(|range| range.end <= start).is_some() {}
        ranges.peek().is_some_and(|range| range.contains(&start))
    })
}
