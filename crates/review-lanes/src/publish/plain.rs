//! A tool's plain text as Markdown that shows the same.

/// `text` with its marks escaped, except in backtick spans and web addresses.
pub(super) fn as_markdown(text: &str) -> String {
    let (mut shown, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let kept = span_length(rest).or_else(|| address_length(rest));
        // A run of backticks that nothing closes must not open a shorter span.
        let length = kept.unwrap_or(backticks(rest).max(next.len_utf8()));
        let (piece, after) = rest.split_at(length);
        if kept.is_none() && is_mark(&shown, next, after) {
            shown.extend(piece.chars().flat_map(|mark| ['\\', mark]));
        } else {
            shown.push_str(piece);
        }
        rest = after;
    }
    shown
}

fn is_mark(before: &str, character: char, after: &str) -> bool {
    match character {
        '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' | '$' | '&' => true,
        '_' => {
            !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        }
        '#' | '>' | '-' | '+' | '=' => {
            before.trim_end_matches(' ').chars().next_back().is_none_or(|last| last == '\n')
        }
        _ => false,
    }
}

fn backticks(text: &str) -> usize {
    text.len() - text.trim_start_matches('`').len()
}

/// Of the code span that `text` starts with.
fn span_length(text: &str) -> Option<usize> {
    let opening = Some(backticks(text)).filter(|&count| count > 0)?;
    let mut end = opening;
    loop {
        end += text[end..].find('`')?;
        let closing = backticks(&text[end..]);
        end += closing;
        if closing == opening {
            return Some(end);
        }
    }
}

fn address_length(text: &str) -> Option<usize> {
    let is_end = |character: char| character.is_whitespace() || "<`]".contains(character);
    (text.starts_with("https://") || text.starts_with("http://"))
        .then(|| text.find(is_end).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn marks_are_escaped_and_code_is_kept() {
        for (text, markdown) in [
            ("__init__ takes *args, a_b", r"\_\_init\_\_ takes \*args, a_b"),
            ("`__a__` or ``b`*`` in List<T>[0]", r"`__a__` or ``b`*`` in List\<T>\[0\]"),
            ("# a - b\n---\n``é`", "\\# a - b\n\\---\n\\`\\`é\\`"),
            ("See https://example.org/_a_?b&c", "See https://example.org/_a_?b&c"),
        ] {
            assert_eq!(super::as_markdown(text), markdown);
        }
    }
}
