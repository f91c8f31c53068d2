//! MDX: Markdown among JavaScript and components, in which indentation means nothing.

use std::ops::Range;

use super::super::document::Line;

/// `source`, with all but its Markdown turned to spaces, so that every offset stays.
pub(super) fn markdown_of(source: &str) -> String {
    let (mut markdown, mut open) = (String::with_capacity(source.len() + 1), None);
    let mut is_in_paragraph = false;
    for line in Line::all_of(source) {
        let was_open = open.is_some();
        open = match open.take() {
            Some(Open::Fence(marks)) => (!closes(line.text, marks)).then_some(Open::Fence(marks)),
            Some(Open::Script(script)) => script.after(line.text),
            None => opened_by(line.text, is_in_paragraph),
        };
        let is_markdown =
            !was_open && open.is_none() && !line.text.trim_start().starts_with(['<', '{']);
        let is_heading = line.text.trim_start().starts_with('#');
        let kept = match is_markdown {
            true if is_heading => line.text.trim_start(),
            true => line.text,
            false => "",
        };
        markdown.extend([kept, &" ".repeat(line.text.len() - kept.len()), "\n"]);
        is_in_paragraph = is_markdown && !is_heading && !line.is_blank() && line.rule().is_none();
    }
    markdown.truncate(source.len());
    markdown
}

/// Whether Markdown's rules say which line breaks matter in `range`.
pub(super) fn is_plain(source: &str, markdown: &str, range: Range<usize>) -> bool {
    let text = &source[range.clone()];
    *text == markdown[range] && !text.contains(['<', '{'])
}

/// The id in `{#id}`, `\{#id}` or `{/* #id */}` at the end of a heading's `line`.
pub(super) fn id_in(line: &str) -> Option<&str> {
    let inside = line.trim_end().strip_suffix('}')?.rsplit_once('{')?.1;
    let id = inside.trim_matches(['/', '*', ' ', '\\']).strip_prefix('#')?;
    Some(id).filter(|id| !id.is_empty() && !id.contains(char::is_whitespace))
}

enum Open<'a> {
    Fence(&'a str),
    Script(Script),
}

#[derive(Clone, Copy, Default)]
struct Script {
    /// An import or an export lasts up to a blank line.
    is_module: bool,
    braces: usize,
    /// What ends the comment or the template that it is in.
    until: Option<&'static str>,
}

fn opened_by(line: &str, is_in_paragraph: bool) -> Option<Open<'_>> {
    let text = line.trim_start_matches(|it: char| it.is_ascii_digit() || "-*+.) \t".contains(it));
    let marks = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
    if marks.len() >= 3 && !text[marks.len()..].contains('`') {
        return Some(Open::Fence(marks));
    }
    let is_module =
        !is_in_paragraph && ["import ", "export "].iter().any(|it| line.starts_with(it));
    let script = match is_module || line.trim_start().starts_with(['<', '{']) {
        true => line,
        false => &line[first_brace(line)?..],
    };
    Script { is_module, ..Script::default() }.after(script)
}

/// Where the first brace stands that is neither escaped nor in a code span.
fn first_brace(line: &str) -> Option<usize> {
    let mut is_code = false;
    let opens = |&(at, character): &(usize, char)| {
        is_code ^= character == '`';
        character == '{' && !is_code && !line[..at].ends_with('\\')
    };
    line.char_indices().find(opens).map(|(at, _)| at)
}

fn closes(line: &str, marks: &str) -> bool {
    line.trim().strip_prefix(marks).is_some_and(|rest| rest.chars().all(|it| marks.starts_with(it)))
}

impl Script {
    /// Nothing if it ends with `line`.
    fn after<'a>(mut self, line: &str) -> Option<Open<'a>> {
        let mut rest = line;
        while let Some(first) = rest.chars().next() {
            let is_code = self.is_module || self.braces > 0;
            let mut length = first.len_utf8();
            match self.until {
                Some(end) if rest.starts_with(end) => (self.until, length) = (None, end.len()),
                _ if first == '\\' => length = rest.ceil_char_boundary(rest.len().min(2)),
                Some(_) => {}
                None if is_code && rest.starts_with("/*") => (self.until, length) = (Some("*/"), 2),
                None if rest.starts_with("<!--") => self.until = Some("-->"),
                None if first == '"' => length += rest[1..].find('"').map_or(0, |end| end + 1),
                None if is_code && first == '`' => self.until = Some("`"),
                None if first == '{' => self.braces += 1,
                None if first == '}' => self.braces = self.braces.saturating_sub(1),
                None => {}
            }
            rest = &rest[length..];
        }
        let goes_on =
            self.until.is_some() || self.braces > 0 || (self.is_module && !line.trim().is_empty());
        goes_on.then_some(Open::Script(self))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Mdx;
    use crate::format::document::{minds_breaks, outline};

    #[test]
    fn nothing_hides_a_heading_or_makes_one() {
        let source = "# A\n- ```sh\n  # No\n  ```\n<Code text=\"{\" />\n<Tab>\n    ## B\n</Tab>\n<!--\n# No\n-->\n\
            So {f(`\n# No\n`)}\n`{` \\{\n# C\n";
        assert_eq!(outline(&Mdx, source), ["a 1-6", "b 7-15", "c 16-16"]);
    }

    #[test]
    fn script_keeps_its_line_breaks() {
        assert!(!minds_breaks(&Mdx, "# A\nWe⏎export it."));
        for source in ["# A\nexport const a = 1 // x⏎let b", "So {f(`\n# B\nx // a⏎b\n# C\n`)}"]
        {
            assert!(minds_breaks(&Mdx, source), "{source}");
        }
    }
}
