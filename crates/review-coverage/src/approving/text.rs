//! Reading a comment for the words that approve, as GitHub would render it.

use std::collections::BTreeSet;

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
    /// It approves, and this leaves in doubt at which commit.
    Unclear(String),
    /// It says "NACK" or "not LGTM" somewhere, which outweighs any approval beside it.
    Refuses,
}

pub(super) fn stance(body: &str, words: &[String]) -> Option<Stance> {
    let folded = body.to_lowercase();
    if !words.iter().any(|word| folded.contains(&word.to_lowercase())) {
        return None;
    }
    let text = own_words(body);
    if words.iter().any(|word| refuses(&text.to_lowercase(), &word.to_lowercase())) {
        return Some(Stance::Refuses);
    }
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let of_line = |start: usize| words.iter().find_map(|word| after(&text[start..], word));
    let last = starts.filter_map(of_line).map(commit_after).max_by_key(Option::is_some)?;
    Some(last.unwrap_or_else(|| commit_anywhere(body)))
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
            // A reply by mail may quote with no marks.
            Event::Text(part)
                if part.starts_with("From: ") || part.contains("Original Message") =>
            {
                break;
            }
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

/// Both are in lower case.
fn refuses(text: &str, word: &str) -> bool {
    let is_whole = |(at, denial): (usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + denial.len()..].starts_with(char::is_alphanumeric)
    };
    ["n", "not "].iter().any(|not| text.match_indices(&format!("{not}{word}")).any(is_whole))
}

/// What follows `word`, if `text` starts with it. "ACKs", "ACK-ish", "ACK/SYN" and "ACK?" do not.
fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(word)?;
    let beyond_joint = rest.strip_prefix(['-', '_', '/', '\'', '’']).unwrap_or(rest);
    (!beyond_joint.starts_with(char::is_alphanumeric) && !rest.starts_with('?')).then_some(rest)
}

/// The approval of the commit that `rest` starts with, if it does.
fn commit_after(rest: &str) -> Option<Stance> {
    let mut tokens = rest.split("\n\n").next()?.split_whitespace();
    let is_telling = |token: &&str| {
        let word = token.trim_matches(is_punctuation).to_lowercase();
        !word.is_empty() && !FILLERS.contains(&&*word)
    };
    let token = tokens.find(is_telling)?;
    // The end of a range.
    let id = token.trim_matches(is_punctuation).rsplit("..").next()?.trim_start_matches('.');
    let is_hex = id.len() >= 4 && id.bytes().all(|digit| digit.is_ascii_hexdigit());
    match id.to_ascii_lowercase().parse() {
        Ok(commit) if !token.contains(['^', '~']) => Some(Stance::Approves(Some(commit))),
        Err(_) if is_hex && has_digit(id) => {
            Some(Stance::Unclear(format!("`{id}` is too short for a commit's id")))
        }
        _ => None,
    }
}

/// Someone who names a commit in any other way has still not approved a later one.
fn commit_anywhere(body: &str) -> Stance {
    let own = body.lines().filter(|line| !line.trim_start().starts_with('>'));
    let words = own.flat_map(str::split_whitespace).filter_map(|word| match word.contains("://") {
        true => word
            .split_once("/commit")
            .map(|(_, rest)| rest.split(['#', '?']).next().unwrap_or(rest)),
        false => Some(word),
    });
    let mut ids: BTreeSet<CommitPrefix> = BTreeSet::new();
    for word in words {
        let parts = word.split(is_punctuation).filter(|part| has_digit(part));
        let found = Vec::from_iter(parts.filter_map(|part| part.to_ascii_lowercase().parse().ok()));
        if !found.is_empty() && word.contains(['^', '~']) {
            return Stance::Unclear("it names a commit by another".to_owned());
        }
        ids.extend(found);
    }
    // An id and the start of it are one commit.
    let longest = ids.iter().max_by_key(|id| id.as_str().len());
    match longest
        .is_none_or(|longest| ids.iter().all(|id| longest.as_str().starts_with(id.as_str())))
    {
        true => Stance::Approves(longest.cloned()),
        false => {
            Stance::Unclear("it names several commits, and none right after the word".to_owned())
        }
    }
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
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
            ("LGTM, thanks! ![shot](https://example.org/assets/3f2a1c9d-77aa)", None),
            ("Nice.\r\n\r\n  **LGTM** 🎉", None),
            ("> LGTM?\n\nLGTM 100%", None),
            ("> Is 3f2a1c9 fine?\n\nACK", None),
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
    }

    #[test]
    fn a_commit_that_is_named_in_another_way_is_never_taken_for_the_head() {
        for body in [
            "ACK 3f2a1c9\n\nLGTM, nice work",
            "ACK 3f2a1c9, which mends 8be04d1",
            "LGTM as of 3f2a1c9",
            "ACK (tested) 3f2a1c9—thanks",
            "ACK 3f2a1c9's changes",
            "ACK\n```\n3f2a1c9\n```",
            "ACK [this commit](https://github.com/a/b/commit/3f2a1c9#diff-8be04d1)",
            "ACK https://github.com/a/b/pull/7/commits/3f2a1c9?w=1",
        ] {
            assert_eq!(read(body), Some(Stance::Approves("3f2a1c9".parse().ok())), "{body}");
        }
        for body in
            ["ACK 3f2a1c", "ACK 3f2a1c9^", "LGTM up to 3f2a1c9~2", "LGTM from 8be04d1 to 3f2a1c9"]
        {
            assert!(matches!(read(body), Some(Stance::Unclear(_))), "{body}");
        }
    }

    #[test]
    fn what_only_holds_a_word_does_not() {
        for body in [
            "Concept ACK",
            "Approach\u{a0}ACK",
            "ack, will do",
            "ACKs for the top commit:",
            "ACK-ish",
            "ACK/SYN handling is broken",
            "LGTM? Not yet.",
            "A snack.",
            "I will look.\n\nFrom: ben\nSent: Monday\n\nLGTM",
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
        for body in [
            "NACK",
            "not LGTM",
            "NACK 3f2a1c9\nLGTM otherwise",
            "ACK the idea\nNACK",
            "Concept NACK",
            "Sorry, nack.",
        ] {
            assert_eq!(read(body), Some(Stance::Refuses), "{body}");
        }
    }
}
