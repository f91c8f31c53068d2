//! reStructuredText, as docutils reads it. Whatever is literal or a comment is indented, or starts with a mark.

use icu_normalizer::DecomposingNormalizerBorrowed;

use super::document::{Heading, Line, Markup, Outline};
use super::markdown::slug;

pub(super) static RST: Markup = Markup { extensions: &["rst", "rest"], read };

/// A title's adornment: its character, and whether it is also above.
type Style = (char, bool);

fn read(source: &str) -> Outline {
    let (lines, mut outline, mut styles) = (Line::all_of(source), Outline::default(), Vec::new());
    // The start of the targets just above, and the first one's name.
    let mut target: Option<(usize, &str)> = None;
    let (mut at, mut is_in_table, mut expects_literal) = (0, false, false);
    while let Some(&line) = lines.get(at) {
        let rest = &lines[at..];
        let is_quoted = expects_literal
            && line.text.starts_with(|it: char| it.is_ascii_punctuation())
            && line.rule().is_none();
        if line.is_blank() {
            at += 1;
        } else if let Some(name) = target_name(line.text) {
            target.get_or_insert((line.start, name));
            at += 1;
        } else if let Some((title, style, length)) =
            title(rest).filter(|_| !is_in_table && !is_quoted)
        {
            styles.extend((!styles.contains(&style)).then_some(style));
            let (start, id) = target.take().unzip();
            outline.headings.push(Heading {
                range: start.unwrap_or(line.start)..rest[length - 1].end(),
                level: styles.iter().position(|known| *known == style).unwrap_or_default(),
                anchor: make_id(&visible(title)),
                id: id.map(make_id),
                title: title.to_owned(),
            });
            (at, expects_literal) = (at + length, false);
        } else {
            let block = &rest[..length_of_block(rest)];
            let last = block[block.len() - 1];
            if !is_in_table && is_paragraph(block) {
                block.windows(2).for_each(|pair| outline.join(pair[0], pair[1]));
            }
            let closes_table = is_border(last) && (is_in_table || block.len() > 1);
            is_in_table = (is_in_table || is_border(line)) && !closes_table;
            (at, target, expects_literal) =
                (at + block.len(), None, last.text.trim_end().ends_with("::"));
        }
    }
    outline
}

/// Up to a blank line, or to a title that follows a directive or something indented.
fn length_of_block(lines: &[Line<'_>]) -> usize {
    let is_indented = |at: usize| lines[at].text.starts_with(char::is_whitespace);
    let is_marked = lines[0].text.starts_with(".. ");
    let starts_anew =
        |at: usize| title(&lines[at..]).is_some() || target_name(lines[at].text).is_some();
    let ends = |&at: &usize| {
        lines[at].is_blank() || ((is_marked || is_indented(at - 1)) && starts_anew(at))
    };
    (1..lines.len()).find(ends).unwrap_or(lines.len())
}

/// Of `.. _name:`, which leads to what follows it.
fn target_name(line: &str) -> Option<&str> {
    let name = line.trim_end().strip_prefix(".. _")?.strip_suffix(':')?;
    Some(name.trim_matches('`')).filter(|name| !matches!(*name, "" | "_") && !name.contains(": "))
}

/// The title that `lines` start with, and how many lines it takes.
fn title<'a>(lines: &[Line<'a>]) -> Option<(&'a str, Style, usize)> {
    let over = lines.first()?.rule();
    let [text, under, ..] = lines[usize::from(over.is_some())..] else { return None };
    let (title, mark) = (text.text.trim(), under.rule()?);
    let is_other = text.text.starts_with(char::is_whitespace)
        || [".. ", "- ", "* ", "+ ", "| ", ">>> "].iter().any(|start| text.text.starts_with(start));
    // A short line is taken for text, and a longer one only earns a warning.
    let fits = under.text.trim_end().len() >= title.chars().count().min(4);
    (fits
        && !title.is_empty()
        && text.rule().is_none()
        && over.map_or(!is_other, |over| over == mark))
    .then_some((title, (mark, over.is_some()), 2 + usize::from(over.is_some())))
}

/// Of a simple table, whose rows look like paragraphs.
fn is_border(line: Line<'_>) -> bool {
    let text = line.text.trim_end();
    text.starts_with('=')
        && text.contains(' ')
        && text.bytes().all(|byte| matches!(byte, b'=' | b' '))
}

fn is_paragraph(block: &[Line<'_>]) -> bool {
    let is_plain = |line: &Line<'_>| {
        !line.text.starts_with(char::is_whitespace)
            && line.text.contains(char::is_alphanumeric)
            && ![":math:", ":raw", "{%", "{#"].iter().any(|mark| line.text.contains(mark))
    };
    block[0].text.starts_with(char::is_alphabetic)
        && !block[0].starts_with_marker()
        && block.iter().all(is_plain)
}

/// Without the names of roles, and the addresses of links.
fn visible(title: &str) -> String {
    let parts = Vec::from_iter(title.split('`'));
    let shown = parts.iter().enumerate().map(|(index, &part)| match part.strip_suffix(':') {
        _ if index % 2 == 1 => {
            part.rsplit_once(" <").filter(|_| part.ends_with('>')).map_or(part, |it| it.0)
        }
        Some(role) if index + 1 < parts.len() && !role.ends_with(' ') => {
            let start =
                role.rfind(char::is_whitespace).map_or(0, |at| role.ceil_char_boundary(at + 1));
            &part[..role[start..].find(':').map_or(part.len(), |colon| start + colon)]
        }
        _ => part,
    });
    shown.collect()
}

/// Where docutils would only count, as in `id1`, the title's own words are kept.
fn make_id(name: &str) -> String {
    let spelled =
        [("ß", "sz"), ("æ", "ae"), ("œ", "oe"), ("ø", "o"), ("đ", "d"), ("ı", "i"), ("ł", "l")];
    let lower = spelled
        .iter()
        .fold(name.to_lowercase(), |text, (letter, ascii)| text.replace(letter, ascii));
    let mut ascii = DecomposingNormalizerBorrowed::new_nfkd().normalize(&lower).into_owned();
    ascii.retain(|character| character.is_ascii());
    let words = ascii.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    match Vec::from_iter(words).join("-").trim_start_matches(|it: char| !it.is_ascii_alphabetic()) {
        "" => slug(name),
        id => id.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::document::{minds_breaks, outline};

    #[test]
    fn only_real_titles_start_a_section() {
        let source = "======\n Mill\n======\nSub\n---\n\nCode::\n\n    No\n    ==\n\n.. No\n   --\n\n----\n\ntext\nNo\n====\n\n\
            ===  ===\na    b\n\nNo\n--------\n===  ===\n\nQuoted::\n\n> No\n>>>>>\n\nLong title\n==\n\n.. _The Dose:\n.. _other:\n\nDose\n~~~~\n";
        assert_eq!(outline(&RST, source), ["mill 1-3", "sub 4-35", "=the-dose 36-40"]);
    }

    #[test]
    fn a_section_is_named_as_docutils_names_it() {
        for (title, name) in [
            ("What's *new* in 1.2?", "what-s-new-in-1-2"),
            ("2. Kühlung & Maß", "kuhlung-masz"),
            (":mod:`os.path` --- Paths", "os-path-paths"),
            ("Use ``a_b`` (:py:func:`c`), `d <https://example.org>`_", "use-a-b-c-d"),
            ("1.2.0", "120"),
            ("用量", "用量"),
        ] {
            assert_eq!(outline(&RST, &format!("{title}\n====\n")), [format!("{name} 1-2")]);
        }
    }

    #[test]
    fn only_a_plain_paragraph_may_be_wrapped_anew() {
        assert!(!minds_breaks(&RST, "A\n=\n\nTake *one⏎or* two⏎``with⏎food``::\n\n  code\n"));
        for source in [
            "::\n\n  a⏎b",
            "term⏎  meaning",
            "- a⏎- b",
            "| a⏎| b",
            "a.⏎b",
            "a⏎====",
            ":a: b⏎:c: d",
            ">>> a⏎b",
            "a\\⏎b",
            "==  ==\na   b\n\nc   d⏎e   f\n\n==  ==",
            "称重⏎登记",
            "So :math:`a %⏎b`",
            ".. a::⏎b",
        ] {
            assert!(minds_breaks(&RST, source), "{source}");
        }
    }
}
