//! Reading a comment for the words that approve, as GitHub would render it.

use pulldown_cmark::{Event, Options, Parser, TagEnd};
use review_model::CommitPrefix;

/// Stands for what is struck out or hidden, so that what follows it starts no line.
const GAP: char = '\u{fffd}';
/// These may come between the word and the commit.
const FILLERS: [&str; 5] = ["at", "commit", "for", "of", "on"];

/// What a comment says of the whole change.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Stance {
    /// It approves, perhaps at a commit that it names.
    Approves(Option<CommitPrefix>),
    /// It approves at what is too short for a commit's id.
    Unclear(String),
    /// It says "NACK", or "not LGTM".
    Refuses,
}

/// A refusal outweighs any approval beside it. Of several approvals, the last stands.
pub(super) fn stance(body: &str, words: &[String]) -> Option<Stance> {
    if !words.iter().any(|word| body.contains(word)) {
        return None;
    }
    let text = own_words(body);
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let of_line = |start: usize| words.iter().find_map(|word| stance_at(&text[start..], word));
    starts.filter_map(of_line).max_by_key(|stance| *stance == Stance::Refuses)
}

/// The lines of its top-level paragraphs: nothing quoted, listed, fenced, struck out or hidden.
fn own_words(body: &str) -> String {
    let (mut text, mut depth) = (String::new(), 0_usize);
    let is_seen_through = |tag: TagEnd| {
        matches!(tag, TagEnd::Paragraph | TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link)
    };
    for event in Parser::new_ext(body, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES) {
        match event {
            // Markdown does not tell where such an element ends.
            Event::Html(html) | Event::InlineHtml(html) if sets_apart(&html) => break,
            Event::Start(tag) if !is_seen_through(tag.to_end()) => depth += 1,
            Event::End(tag) if !is_seen_through(tag) => {
                depth -= 1;
                text.push(GAP);
                text.extend((tag != TagEnd::Strikethrough && tag != TagEnd::Image).then_some('\n'));
            }
            _ if depth > 0 => {}
            Event::Text(part) => text.push_str(&part),
            Event::Code(code) => text.extend(["`", &code, "`"]),
            Event::SoftBreak | Event::HardBreak => text.push('\n'),
            Event::End(TagEnd::Paragraph) => text.push_str("\n\n"),
            Event::InlineHtml(_) => text.push(GAP),
            _ => {}
        }
    }
    text
}

fn sets_apart(html: &str) -> bool {
    let html = html.to_ascii_lowercase();
    ["<blockquote", "<details", "<del", "<s>", "<strike", "<q>"].iter().any(|it| html.contains(it))
}

/// Of the line that `text` starts with.
fn stance_at(text: &str, word: &str) -> Option<Stance> {
    let denied = ["N", "not ", "Not ", "NOT "].iter().filter_map(|not| text.strip_prefix(not));
    if denied.into_iter().any(|rest| after(rest, word).is_some()) {
        return Some(Stance::Refuses);
    }
    let paragraph = after(text, word)?.split("\n\n").next().unwrap_or_default();
    let tokens = paragraph.split_whitespace().map(|it| it.trim_matches(is_punctuation));
    let next = tokens.into_iter().find(|it| !it.is_empty() && !FILLERS.contains(it));
    // The end of a commit's address, or of a range.
    let id = next.and_then(|it| it.rsplit(['/', '.', '@']).next()).unwrap_or_default();
    let is_cut_short = id.len() >= 4
        && id.bytes().all(|digit| digit.is_ascii_hexdigit())
        && id.bytes().any(|digit| digit.is_ascii_digit());
    Some(match id.to_ascii_lowercase().parse() {
        Err(_) if is_cut_short => Stance::Unclear(id.to_owned()),
        commit => Stance::Approves(commit.ok()),
    })
}

/// What follows `word`, if `text` starts with it and not with a longer word, such as "ACKs" or "ACK-ish".
fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(word)?;
    let beyond_joint = rest.strip_prefix(['-', '_', '\'', '’']).unwrap_or(rest);
    (!beyond_joint.starts_with(char::is_alphanumeric)).then_some(rest)
}

fn is_punctuation(character: char) -> bool {
    !character.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(body: &str) -> Option<Stance> {
        stance(body, &["ACK", "LGTM", "Code review ACK"].map(str::to_owned))
    }

    #[test]
    fn a_line_that_starts_with_a_word_approves_at_the_commit_that_follows() {
        for (body, commit) in [
            ("ACK", None),
            ("LGTM, thanks for 3f2a1c9!", None),
            ("Nice.\r\n\r\n  **LGTM** 🎉", None),
            ("> LGTM?\n\nLGTM 100%", None),
            ("ACK\n\n3f2a1c9 is another matter", None),
            ("ACK 3f2a1c9", Some("3f2a1c9")),
            ("ACK: `3F2A1C9`.", Some("3f2a1c9")),
            ("Ran it.\nCode review ACK - commit [3f2a1c9](https://example.org)", Some("3f2a1c9")),
            ("ACK\n3f2a1c9", Some("3f2a1c9")),
            ("ACK https://github.com/a/b/pull/7/commits/3f2a1c9", Some("3f2a1c9")),
            ("ACK 8be04d1..3f2a1c9", Some("3f2a1c9")),
            ("ACK 8be04d1\nACK 3f2a1c9", Some("3f2a1c9")),
        ] {
            let commit = commit.map(|id| id.parse().unwrap());
            assert_eq!(read(body), Some(Stance::Approves(commit)), "{body}");
        }
        assert_eq!(read("ACK 3f2a1c"), Some(Stance::Unclear("3f2a1c".into())));
    }

    #[test]
    fn what_only_holds_a_word_does_not() {
        for body in [
            "Concept ACK",
            "Approach\u{a0}ACK",
            "ack, will do",
            "ACKs for the top commit:",
            "ACK-ish",
            "> LGTM",
            "> ana wrote:\nLGTM",
            "```\nACK\n```",
            "    ACK",
            "- ACK",
            "`ACK` is what to write",
            "\"LGTM\", she said",
            "~~ACK 3f2a1c9~~",
            "~~Concept~~ ACK",
            "<!--\nLGTM\n-->",
            "So <!--\nLGTM\n-->",
            "<blockquote>\n\nLGTM\n\n</blockquote>",
            "| Word |\n|---|\nACK",
        ] {
            assert_eq!(read(body), None, "{body}");
        }
        for body in ["NACK", "not LGTM", "NACK 3f2a1c9\nLGTM otherwise", "ACK the idea\nNACK"] {
            assert_eq!(read(body), Some(Stance::Refuses), "{body}");
        }
    }
}
