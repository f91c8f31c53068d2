//! What can be told from the text of a comment or a description.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::{Severity, words};

/// What `markdown` itself says: no quotes, listings, hidden lines or bots' trimmings. Code spans keep their backticks.
///
/// Folded sections count only where there is nothing else.
pub(crate) fn prose_of(markdown: &str) -> String {
    let (mut texts, mut depth, mut folds) = ([String::new(), String::new()], 0, 0_usize);
    for event in Parser::new(markdown) {
        let prose = &mut texts[folds.min(1)];
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::Image { .. }) => depth += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::CodeBlock | TagEnd::Image) => depth -= 1,
            Event::Html(html) | Event::InlineHtml(html) => {
                folds = (folds + html.matches("<details").count())
                    .saturating_sub(html.matches("</details").count());
            }
            Event::Text(text) if depth == 0 => prose.push_str(&text),
            Event::Code(code) if depth == 0 => prose.push_str(&format!("`{code}`")),
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_)) => prose.push('\n'),
            _ => {}
        }
    }
    let said = texts.map(|text| {
        String::from_iter(text.split_inclusive('\n').filter(|line| !is_boilerplate(line)))
    });
    said.into_iter().find(|text| words(text).next().is_some()).unwrap_or_default()
}

/// A row of labels such as `Potential issue | Major`, or a plea for reactions.
fn is_boilerplate(line: &str) -> bool {
    let is_severity = |label: &str| matches!(words(label).collect::<Vec<_>>()[..], [only] if Severity::named(only).is_some());
    let is_labels = line.split('|').all(|label| words(label).count() <= 3)
        && line.contains('|')
        && line.split('|').any(is_severity);
    is_labels || line.contains("React with 👍")
}

/// Whether a comment says anything besides a suggested change.
pub fn has_prose(text: &str) -> bool {
    words(&prose_of(text)).next().is_some()
}

/// The start of what a comment says, on one line of at most `longest` characters.
pub fn summary_of(text: &str, longest: usize) -> String {
    let prose = prose_of(text);
    let said = if words(&prose).next().is_some() {
        &prose
    } else if suggestion_in(text).is_some() {
        "(a suggested change)"
    } else {
        text
    };
    crate::cut(&said.split_whitespace().collect::<Vec<_>>().join(" "), longest, "…")
}

/// The lines that a comment's one `suggestion` block would put in place, each ending in LF.
pub fn suggestion_in(text: &str) -> Option<String> {
    let text = text.replace("\r\n", "\n");
    let (mut blocks, mut quoted, mut is_inside) = (Vec::<String>::new(), 0, false);
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::BlockQuote(_)) => quoted += 1,
            Event::End(TagEnd::BlockQuote(_)) => quoted -= 1,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind)))
                if quoted == 0 && kind.trim() == "suggestion" =>
            {
                blocks.push(String::new());
                is_inside = true;
            }
            Event::End(TagEnd::CodeBlock) => is_inside = false,
            Event::Text(lines) if is_inside => blocks.last_mut()?.push_str(&lines),
            _ => {}
        }
    }
    blocks.pop().filter(|_| blocks.is_empty())
}

/// The names of code that a comment mentions: in code spans, or spelt as no word of prose is.
pub fn names_in(text: &str) -> Vec<String> {
    let (prose, mut names) = (prose_of(text), Vec::<String>::new());
    for (part, is_code) in prose.split('`').zip([false, true].into_iter().cycle()) {
        let is_name = |word: &&str| {
            let has_hump = word.chars().skip(1).any(char::is_uppercase)
                && word.chars().any(char::is_lowercase);
            can_be_defined(word) && (is_code || has_hump || word.trim_matches('_').contains('_'))
        };
        for name in words(part).filter(is_name) {
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
    }
    names
}

/// The names in a line of code, in their order.
pub fn names_in_code(line: &str) -> impl Iterator<Item = &str> {
    words(line).filter(|word| can_be_defined(word))
}

/// Keywords and built-in values are defined by no repository.
fn can_be_defined(word: &str) -> bool {
    const KEYWORDS: &str = "and any args assert async await bool boolean break case catch char class const continue def \
        default defer double elif else enum err error except export extends false final finally float for from func \
        function impl implements import int interface lambda len let list long loop match mut new nil none not null \
        object override package pass print private protected pub public raise range return self some static str \
        string struct super switch this throw throws trait true try type typeof undefined use using var void \
        where while with yield";
    word.len() >= 3
        && !word.starts_with(char::is_numeric)
        && !KEYWORDS.split_whitespace().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// The commit ids in a reply that says something was fixed.
pub fn commits_named(reply: &str) -> Vec<String> {
    let prose = prose_of(reply).to_lowercase();
    let said: Vec<&str> = words(&prose).collect();
    let says_fixed = |before: &[&str]| {
        let has = |listed: &str, among: usize| {
            before.iter().rev().take(among).any(|word| listed.split(' ').any(|it| it == *word))
        };
        has("fixed fixup addressed done resolved removed", 4) && !has("not t never yet", 6)
    };
    let is_id = |word: &str| {
        (7..=40).contains(&word.len()) && word.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    (0..said.len())
        .filter(|&at| is_id(said[at]) && says_fixed(&said[..at]))
        .map(|at| said[at].to_owned())
        .collect()
}

/// A description's Job Story: from the first line that starts with `**When**` to a blank line or a heading.
pub fn job_story(description: &str) -> Option<String> {
    let lines = description.lines().map(str::trim).skip_while(|line| !line.starts_with("**When**"));
    let story: Vec<&str> =
        lines.take_while(|line| !line.is_empty() && !line.starts_with('#')).collect();
    (!story.is_empty()).then(|| story.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bots_badge_workings_and_footer_are_not_what_it_says() {
        let text = "_⚠️ Potential issue_ | _🟠 Major_\n\n<details>\n<summary>Analysis</summary>\n\nRan a script.\n\n</details>\n\n**Check for null.**\n\nUseful? React with 👍 / 👎.";
        assert_eq!(summary_of(text, 80), "Check for null.");
        assert_eq!(
            summary_of("<details><summary>All</summary>\n\nFolded.\n</details>", 80),
            "Folded."
        );
    }

    #[test]
    fn a_suggestion_is_one_block_of_the_comment_itself() {
        assert_eq!(
            suggestion_in("So:\r\n```suggestion\r\n\ta\r\n\r\nb\r\n```").unwrap(),
            "\ta\n\nb\n"
        );
        assert_eq!(suggestion_in("```suggestion\n```").unwrap(), "");
        assert_eq!(suggestion_in("````suggestion\n```\n````").unwrap(), "```\n");
        for text in [
            "> ```suggestion\n> a\n> ```",
            "```suggestion\na\n```\n```suggestion\nb\n```",
            "```\na\n```",
        ] {
            assert_eq!(suggestion_in(text), None);
        }
        assert!(!has_prose("```suggestion\na\n```\n<!-- hidden -->"));
    }

    #[test]
    fn names_commits_and_the_story_are_found() {
        assert_eq!(
            names_in("Does `Cart::total` call item_count or getPrice? HTTP says `total`."),
            ["Cart", "total", "item_count", "getPrice"]
        );
        assert_eq!(commits_named("Fixed in abc1234."), ["abc1234"]);
        for reply in [
            "Since abc1234.",
            "Not fixed in abc1234.",
            "**Not fixed yet**, it was broken by abc1234",
        ] {
            assert_eq!(commits_named(reply), [""; 0], "{reply}");
        }
        assert_eq!(
            job_story("Hi.\r\n**When** I pay v1.2,\r\n**I want to** see it.\r\n## More").unwrap(),
            "**When** I pay v1.2, **I want to** see it."
        );
    }
}
