//! Whether a remark outside any thread wants an answer. It goes by English wording.

use crate::comments::text::prose_of;
use crate::{Severity, words};

const REQUESTS: &str = "please pls should shouldn must consider";
/// In a bot's account of a change, these only describe it.
const COMPLAINTS: &str = "need needs missing lacks suggest recommend prefer instead wrong incorrect broken breaks fails \
    bug typo nit todo crash crashes leak leaks";
/// They ask only where they start a sentence.
const ORDERS: &str = "fix add remove rename drop avoid update use move change revert";
/// The headings under which bots describe a change.
const SUMMARY_HEADINGS: &str = "walkthrough overview summary report";

/// Whether it asks a question, or for a change, or holds a finding with a severity.
pub fn asks_for_something(text: &str, is_by_bot: bool) -> bool {
    let lower = text.to_lowercase();
    // Bots put findings that have no line into quotes and folded sections.
    let mut lines = lower
        .lines()
        .map(|line| if is_by_bot { line.trim_start_matches(['>', ' ']) } else { line });
    if lines.any(|line| !line.starts_with('>') && Severity::tagged_in(line).is_some()) {
        return true;
    }
    let prose = prose_of(&lower);
    let said = || prose.split_whitespace().filter(|word| !word.contains("://"));
    let requests = said().any(|word| word.contains(['?', '？']) || has_any(word, REQUESTS));
    if is_by_bot {
        return requests
            && !lower.lines().any(|line| line.starts_with('#') && has_any(line, SUMMARY_HEADINGS));
    }
    let mut openings =
        prose.split(['.', '!', ':', ';', ',', '\n']).filter_map(|sentence| words(sentence).next());
    requests
        || said().any(|word| has_any(word, COMPLAINTS))
        || openings.any(|word| has_any(word, ORDERS))
}

/// The findings that a bot has put into its review's body and not into threads, without its overview.
///
/// They are under a fold that counts them, such as "Suppressed comments (2)", or each names its line.
pub fn findings_in(review: &str) -> Option<String> {
    let lines = Vec::from_iter(review.lines().map(|line| line.trim_start_matches(['>', ' '])));
    let first = lines.iter().position(|line| counts_findings(line) || names_a_line(line))?;
    let own = lines[first..].iter().filter(|line| !counts_findings(line));
    let unfolded = own.map(|line| {
        ["<details>", "</details>", "<summary>", "</summary>", "<blockquote>", "</blockquote>"]
            .iter()
            .fold(format!("{line}\n"), |line, tag| line.replace(tag, ""))
    });
    Some(unfolded.collect::<String>().trim().to_owned()).filter(|text| words(text).next().is_some())
}

fn counts_findings(line: &str) -> bool {
    let line = line.to_lowercase();
    let count = line.rsplit_once('(').and_then(|(_, rest)| rest.split_once(')')?.0.parse().ok());
    (line.contains("<summary") || line.starts_with(['#', '*']))
        && count.is_some_and(|count: u32| count > 0)
        && has_any(&line, "comment comments finding findings issue issues suggestion suggestions")
        && !has_any(&line, "additional resolved addressed")
}

/// Whether it starts with a place such as `**src/a.py:9**`.
fn names_a_line(line: &str) -> bool {
    let first =
        line.trim_start_matches(['-', '*', '#', '`', '[', ' ']).split([' ', '*', '`', ']']).next();
    first.and_then(|word| word.split_once(':')).is_some_and(|(path, number)| {
        path.contains(['.', '/'])
            && number.trim_start_matches('L').starts_with(|it: char| it.is_ascii_digit())
    })
}

fn has_any(text: &str, listed: &str) -> bool {
    words(text).any(|word| listed.split_whitespace().any(|known| known == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thanks_and_quotes_ask_for_nothing() {
        for text in [
            "Why here?",
            "Please add a test.",
            "The changelog is missing.",
            "Nice. Add a test.",
            "[P1] It hangs.",
        ] {
            assert!(asks_for_something(text, false), "{text}");
        }
        for text in [
            "Thanks for the fix, LGTM",
            "> [P1] Why here?\n\nGood point.",
            "See https://example.org/?a=1",
            "```\nfix?\n```",
            "",
        ] {
            assert!(!asks_for_something(text, false), "{text}");
        }
    }

    #[test]
    fn findings_in_a_bots_review_are_told_from_its_overview() {
        let overview = "## Overview\n\n| File | About |\n|-|-|\n| a.py | Adds fares |\n\n\
            <details><summary>Files not reviewed (1)</summary>\n\n* b.lock: not supported\n</details>\n";
        assert_eq!(findings_in(overview), None);
        for rest in [
            "<details>\n<summary>Suppressed comments (1)</summary>\n\n**a.py:9**\n* It is never read.\n</details>",
            "<details><summary>Comments suppressed due to low confidence (1)</summary>\n\nIt is never read.</details>",
            "> <summary>Outside diff range comments (1)</summary>\n>\n> `9-12`: It is never read.",
            "- `src/a.py:9-12` It is never read.",
        ] {
            let found = findings_in(&format!("{overview}\n{rest}")).unwrap();
            assert!(
                crate::summary_of(&found, 80).ends_with("It is never read.")
                    && !found.contains("fares"),
                "{found}"
            );
        }
    }

    #[test]
    fn a_bots_account_of_the_change_asks_for_nothing_and_its_findings_do() {
        for text in [
            "## Pull Request Overview\n\nThe cart should now keep its total.",
            "- Add a default for the missing id",
            "Reviewed.\n<details><summary>About</summary>\n\nQuestions? Please ask.\n</details>",
        ] {
            assert!(!asks_for_something(text, true), "{text}");
        }
        for text in [
            "Please add a test.",
            "## Summary\n> [!CAUTION]\n> `3-4`: _⚠️ Potential issue_ | _🔴 Critical_\n> It hangs.",
        ] {
            assert!(asks_for_something(text, true), "{text}");
        }
    }
}
