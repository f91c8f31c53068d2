//! AsciiDoc, as Asciidoctor reads it.

use std::collections::HashMap;

use super::document::{Heading, Line, Markup, Outline};

pub(super) static ASCIIDOC: Markup = Markup { extensions: &["adoc", "asciidoc", "asc"], read };

/// The lines above a block that say something about it.
#[derive(Default)]
struct Attributes<'a> {
    start: Option<usize>,
    id: Option<&'a str>,
}

/// How the document has anchors made.
struct Anchors<'a> {
    prefix: &'a str,
    separator: &'a str,
    taken: HashMap<String, usize>,
}

fn read(source: &str) -> Outline {
    let (lines, mut outline) = (Line::all_of(source), Outline::default());
    let mut anchors = Anchors { prefix: "_", separator: "_", taken: HashMap::new() };
    let (mut at, mut above) = (0, Attributes::default());
    let keeps_breaks = source.contains(":hardbreaks");
    while let Some(&line) = lines.get(at) {
        let (rest, text) = (&lines[at..], line.text.trim_end());
        at += if let Some(length) = delimited(rest) {
            // A comment does not use the attributes above it up.
            if !text.starts_with('/') {
                above = Attributes::default();
            }
            length
        } else if text.is_empty() || is_aside(text) {
            anchors.see(text);
            1
        } else if is_attribute_list(text) || is_block_title(text) {
            above = Attributes {
                start: above.start.or(Some(line.start)),
                id: id_in(text).or(above.id),
            };
            1
        } else if let Some((level, title, length)) = title(rest) {
            let Attributes { start, id } = std::mem::take(&mut above);
            let (title, inline) = title
                .rsplit_once(" [[")
                .map_or((title, None), |(before, _)| (before, id_in(&title[before.len() + 1..])));
            let id = id.or(inline).map(str::to_owned);
            let anchor = if id.is_some() { String::new() } else { anchors.claim(title) };
            let range = start.unwrap_or(line.start)..rest[length - 1].end();
            outline.headings.push(Heading { range, level, title: title.to_owned(), anchor, id });
            length
        } else {
            let ends = |it: &Line<'_>| {
                it.is_blank()
                    || delimiter(it.text).is_some()
                    || is_attribute_list(it.text.trim_end())
            };
            let block =
                &rest[..rest[1..].iter().position(ends).map_or(rest.len(), |length| length + 1)];
            // The lines under the document's title name its authors and its version.
            let stands_alone =
                at > 0 && lines[at - 1].is_blank() && std::mem::take(&mut above).start.is_none();
            if stands_alone && !keeps_breaks && is_paragraph(block) {
                let pairs = block.windows(2).filter(|pair| !may_end_in_macro(pair[0].text));
                pairs.for_each(|pair| outline.join(pair[0], pair[1]));
            }
            above = Attributes::default();
            block.len()
        };
    }
    outline
}

/// The line that would close the block that `line` opens.
fn delimiter(line: &str) -> Option<&str> {
    let line = line.trim_end();
    let repeats = |text: &str, marks: &str| {
        text.starts_with(|it| marks.contains(it)) && text.bytes().all(|it| it == text.as_bytes()[0])
    };
    let is_table = line
        .strip_prefix(['|', ',', ':', '!'])
        .is_some_and(|rest| rest.len() >= 3 && repeats(rest, "="));
    let is_fence = line.starts_with("```") && !line.starts_with("````");
    (line == "--" || is_table || (line.len() >= 4 && repeats(line, "-./+=*_")))
        .then_some(line)
        .or(is_fence.then_some("```"))
}

/// How many lines the delimited block takes that `lines` start with. One that is left open takes all.
fn delimited(lines: &[Line<'_>]) -> Option<usize> {
    let close = delimiter(lines[0].text)?;
    Some(
        lines[1..]
            .iter()
            .position(|line| line.text.trim_end() == close)
            .map_or(lines.len(), |inside| inside + 2),
    )
}

/// A comment, a setting, or a line for the preprocessor.
fn is_aside(line: &str) -> bool {
    let is_setting = line
        .strip_prefix(':')
        .and_then(|rest| rest.split_once(':'))
        .is_some_and(|(name, _)| !name.is_empty() && !name.contains(' '));
    is_setting
        || ["//", "ifdef::", "ifndef::", "ifeval::", "endif::", "include::"]
            .iter()
            .any(|it| line.starts_with(it))
}

fn is_attribute_list(line: &str) -> bool {
    line.starts_with('[') && line.ends_with(']')
}

fn is_block_title(line: &str) -> bool {
    line.strip_prefix('.')
        .is_some_and(|title| title.starts_with(|it: char| it != '.' && !it.is_whitespace()))
}

/// Of `[[id]]`, `[[id,text]]`, `[style#id.role]` or `[id=id]`.
fn id_in(attributes: &str) -> Option<&str> {
    let inside = attributes.strip_prefix('[')?.strip_suffix(']')?;
    let id = match inside.strip_prefix('[') {
        Some(anchor) => anchor.split([',', ']']).next(),
        None => inside
            .split(',')
            .find_map(|it| it.trim().strip_prefix("id="))
            .or_else(|| inside.split(',').next()?.split_once('#')?.1.split(['.', '%']).next()),
    };
    id.map(|id| id.trim().trim_matches(['"', '\''])).filter(|id| !id.is_empty())
}

/// The level and the text of the title that `lines` start with, and how many lines it takes.
fn title<'a>(lines: &[Line<'a>]) -> Option<(usize, &'a str, usize)> {
    let text = lines[0].text.trim_end();
    let (marks, rest) = text.split_once([' ', '\t']).unwrap_or_default();
    if (1..=6).contains(&marks.len())
        && ["======", "######"].iter().any(|all| all.starts_with(marks))
    {
        let title = rest.strip_suffix(marks).filter(|it| it.ends_with(' ')).unwrap_or(rest);
        return Some((marks.len() - 1, title.trim(), 1));
    }
    let under = lines.get(1)?;
    let level = "=-~^+".find(under.rule()?)?;
    let fits = under.text.trim_end().len().abs_diff(text.chars().count()) <= 1;
    (fits && text.contains(char::is_alphanumeric) && !text.starts_with(char::is_whitespace))
        .then_some((level, text, 2))
}

fn is_paragraph(block: &[Line<'_>]) -> bool {
    let is_plain = |line: &Line<'_>| {
        line.text.starts_with(|it: char| it.is_alphabetic() || "(`\"".contains(it))
            && !["::", ";;", "+", "{", "$$", "pass:", "stem:", "math:"]
                .iter()
                .any(|mark| line.text.contains(mark))
    };
    let is_item = |line: &Line<'_>| {
        let word = line.text.split(' ').next().unwrap_or_default();
        line.starts_with_marker()
            && (word.len() <= 2 || word.trim_matches(['i', 'v', 'x', 'I', 'V', 'X']) == ")")
    };
    block[0].text.starts_with(char::is_alphabetic)
        && !block[0].starts_with_marker()
        && block.iter().all(|line| is_plain(line) && !is_item(line))
}

/// The target of a macro such as `image:` may hold a space, and no break.
fn may_end_in_macro(line: &str) -> bool {
    let tail = line.rsplit(['[', ']']).next().unwrap_or(line);
    tail.split(':').skip(1).any(|after| !after.is_empty() && !after.starts_with(' '))
}

impl<'a> Anchors<'a> {
    fn see(&mut self, line: &'a str) {
        self.prefix = line.strip_prefix(":idprefix:").map_or(self.prefix, str::trim);
        self.separator = line.strip_prefix(":idseparator:").map_or(self.separator, str::trim);
    }

    /// A repeated one is numbered from 2.
    fn claim(&mut self, title: &str) -> String {
        let is_kept = |it: &char| it.is_alphanumeric() || " _-.".contains(*it);
        let lower = String::from_iter(title.to_lowercase().chars().filter(is_kept));
        let words = lower
            .split(|it| " -.".contains(it) || self.separator.contains(it))
            .filter(|it| !it.is_empty());
        let anchor = format!("{}{}", self.prefix, Vec::from_iter(words).join(self.separator));
        match *self.taken.entry(anchor.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => anchor,
            count => format!("{anchor}{}{count}", self.separator),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::document::{minds_breaks, outline};

    #[test]
    fn only_real_titles_start_a_section() {
        let source = "= Mill\n:toc:\n\n[source]\n----\n== No\n----\n////\n== No\n////\n// == No\n\ntext\n== No\n\n====\n== No\n====\n\
            [#dose.wide]\n== Dose\n\nNAME\n----\nx\n....\n\n== No\n....\n\n[[old,Old]]\n\n=== Three ===\n\n|===\n\n== No\n|===\n## Last [[end]]\n";
        assert_eq!(
            outline(&ASCIIDOC, source),
            ["_mill 1-18", "=dose 19-21", "_name 22-29", "=old 30-37", "=end 38-38"]
        );
    }

    #[test]
    fn a_section_is_named_as_asciidoctor_names_it() {
        let titles = "== What's *new* in v1.2?\n== Kühlung - `a_b`\n== Use\n== Use\n";
        assert_eq!(
            outline(&ASCIIDOC, titles),
            ["_whats_new_in_v1_2 1-1", "_kühlung_a_b 2-2", "_use 3-3", "_use_2 4-4"]
        );
        assert_eq!(
            outline(&ASCIIDOC, ":idprefix:\n:idseparator: -\n== The Dose\n[id=\"b\"]\n== A\n"),
            ["the-dose 3-3", "=b 4-5"]
        );
    }

    #[test]
    fn only_a_plain_paragraph_may_be_wrapped_anew() {
        assert!(!minds_breaks(
            &ASCIIDOC,
            "== A\n\nTake *one⏎or* two: see https://example.org[the⏎label] for⏎more.\n"
        ));
        for text in [
            "----\n\na⏎b\n----",
            "[verse]\n\na⏎b",
            " a⏎b",
            "a +⏎b",
            "* a⏎* b",
            "a::⏎b",
            "NOTE:⏎b",
            "a⏎// b",
            ":hardbreaks:\n\na⏎b",
            "= T\nAna⏎Draft",
            "See image:a⏎b.png[]",
            "a {b}⏎c",
            "So⏎a. b",
            "称重⏎登记",
        ] {
            assert!(minds_breaks(&ASCIIDOC, &format!("\n{text}")), "{text}");
        }
    }
}
