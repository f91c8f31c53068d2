//! Other people's text in Markdown that GitHub renders. It stays text, and notifies nobody.

/// Keeps GitHub from reading `@name` as a mention and `#12` as a reference. It is invisible.
const WORD_JOINER: char = '\u{2060}';

/// `text` on one line, with no character that Markdown, HTML or a table would act on.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars().map(printable) {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// The same for a comment, where it must also mention nobody and refer to nothing.
pub fn text(text: &str) -> String {
    let (text, mut quiet) = (escaped(text), String::new());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let notifies = character == '@'
            || (character == '#' && characters.peek().is_some_and(char::is_ascii_digit));
        quiet.extend([character].into_iter().chain(notifies.then_some(WORD_JOINER)));
    }
    quiet
}

/// One of our messages, in which backticks mark code.
pub fn message(message: &str) -> String {
    let parts: Vec<&str> = message.split('`').collect();
    let is_code = |index: usize| index % 2 == 1 && !parts[index].trim().is_empty();
    if parts.len().is_multiple_of(2) || parts[1..].iter().rev().skip(1).any(|part| part.is_empty())
    {
        return text(message);
    }
    (0..parts.len())
        .map(|index| if is_code(index) { code(parts[index]) } else { text(parts[index]) })
        .collect()
}

/// `text` as a code span, which can be copied exactly.
pub fn code(text: &str) -> String {
    review_triage::code_span(&String::from_iter(text.chars().map(printable)))
}

/// `text` as a block of code, for which GitHub shows a button to copy it.
pub fn fenced(text: &str) -> String {
    fenced_as("text", text)
}

/// The hunks of a unified diff, in colour. Nothing in them can start a line, or hide one.
pub(crate) fn fenced_diff(hunks: &str) -> String {
    let shown =
        |character| if matches!(character, '\n' | '\t') { character } else { printable(character) };
    fenced_as("diff", &String::from_iter(hunks.chars().map(shown)))
}

fn fenced_as(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let marks = "`".repeat(3.max(longest + 1));
    format!("{marks}{language}\n{text}\n{marks}")
}

/// `shown`, which is Markdown, as a link if `url` is a web address.
pub fn link(shown: &str, url: &str) -> String {
    let is_plain =
        |character: char| character.is_ascii_graphic() && !"<>()\\|\"".contains(character);
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    if is_web && url.chars().all(is_plain) { format!("[{shown}]({url})") } else { shown.to_owned() }
}

/// A table of plain text, or nothing if there are no `rows`.
pub fn table<const COLUMNS: usize>(
    titles: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> String {
    let rows: String =
        rows.map(|row| format!("| {} |\n", row.map(|cell| text(&cell)).join(" | "))).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("| {} |\n|{}\n{rows}", titles.join(" | "), "---|".repeat(COLUMNS))
    }
}

pub(crate) fn printable(character: char) -> char {
    match character {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        '\u{2028}' | '\u{2029}' => ' ',
        _ if character.is_control() => ' ',
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_markup_or_a_mention() {
        assert_eq!(
            text("<!-- a -->\n[b](c) | @ana #12 #top"),
            "&lt;!-- a --&gt; \\[b\\](c) \\| @\u{2060}ana #\u{2060}12 #top"
        );
    }

    #[test]
    fn code_cannot_be_closed_from_inside() {
        assert_eq!(code("a``b"), "``` a``b ```");
        assert_eq!(fenced("```"), "````text\n```\n````");
        assert_eq!(message("no `@a*` but @b*"), "no `@a*` but @\u{2060}b\\*");
        assert_eq!(message("`a``@b`"), "\\`a\\`\\`@\u{2060}b\\`");
    }
}
