//! Quarto and R Markdown: Markdown as Pandoc reads it, among chunks of code that are run.

use super::super::document::{Heading, Line};

/// `source`, with its chunks and its raw LaTeX environments turned to spaces, so that every offset stays.
pub(super) fn markdown_of(source: &str) -> String {
    let (mut markdown, mut end) = (String::with_capacity(source.len() + 1), None::<String>);
    for line in Line::all_of(source) {
        let (text, was_open) = (unquoted(line.text), end.is_some());
        end = end.map_or_else(|| end_of(text), |end| (!text.starts_with(&end)).then_some(end));
        let is_markdown = !was_open && end.is_none();
        markdown += &if is_markdown { line.text.to_owned() } else { " ".repeat(line.text.len()) };
        markdown.push('\n');
    }
    markdown.truncate(source.len());
    markdown
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

/// How the line starts that ends what `line` opens.
fn end_of(line: &str) -> Option<String> {
    let Some(environment) = line.strip_prefix("\\begin{") else {
        return fence_of_chunk(line).map(str::to_owned);
    };
    Some(format!("\\end{{{}}}", environment.split_once('}')?.0)).filter(|end| !line.contains(end))
}

fn fence_of_chunk(line: &str) -> Option<&str> {
    let (fence, rest) = line.split_at(line.len() - line.trim_start_matches('`').len());
    (fence.len() >= 3 && rest.trim_start().starts_with('{')).then_some(fence)
}

/// Whether `text` holds code that is run, in a chunk or inline.
pub(super) fn runs(text: &str) -> bool {
    ["`r ", "`r\n", "`{"].iter().any(|it| text.contains(it))
        || text.lines().any(|line| fence_of_chunk(unquoted(line)).is_some())
}

/// Whether Markdown's rules say which line breaks matter. They know nothing of Pandoc's tables, of
/// LaTeX, or of inline code that is run.
pub(super) fn is_plain(markdown: &str) -> bool {
    let is_command = |after: &str| after.starts_with(|it: char| it.is_alphabetic() || it == '[');
    let is_rule =
        |line: &str| line.contains("--") && line.chars().all(|it| "-=+:> \t".contains(it));
    let splits_code =
        |line: &str| line.matches('`').count() % 2 == 1 && !unquoted(line).starts_with("```");
    !markdown.split('\\').skip(1).any(is_command)
        && !markdown.lines().any(|line| is_rule(line) || splits_code(line))
}

/// Without attributes such as `{.unnumbered}`, and with the identifier that Pandoc makes.
pub(super) fn renamed(heading: Heading) -> Heading {
    let attributes = heading.title.strip_suffix('}').and_then(|it| it.rsplit_once('{'));
    let attributes = attributes.filter(|(_, it)| it.starts_with(['.', '-']) || it.contains('='));
    let title = attributes.map_or(&*heading.title, |(title, _)| title.trim_end()).to_owned();
    let is_kept = |it: &char| it.is_alphanumeric() || it.is_whitespace() || "_-.".contains(*it);
    let kept = String::from_iter(title.to_lowercase().chars().filter(is_kept));
    let words = kept.trim_start_matches(|it: char| !it.is_alphabetic()).split_whitespace();
    let anchor = Some(Vec::from_iter(words).join("-")).filter(|it| !it.is_empty());
    Heading { anchor: anchor.unwrap_or_else(|| "section".to_owned()), title, ..heading }
}

#[cfg(test)]
mod tests {
    use super::super::Pandoc;
    use crate::format::document::{minds_breaks, outline};

    #[test]
    fn headings_have_pandocs_identifiers() {
        let source = "# 1. Set up v2.1 {.unnumbered}\n```{r, fig.cap=\"`x`\"}\n# No\n```\n## Results {-}\n\
            \\begin{verbatim}\n# No\n\\end{verbatim}\n## 33\n## A {#sec-a .b}\n";
        assert_eq!(
            outline(&Pandoc, source),
            ["set-up-v2.1 1-4", "results 5-8", "section 9-9", "=sec-a 10-10"]
        );
    }

    #[test]
    fn only_plain_text_may_be_wrapped_anew() {
        assert!(!minds_breaks(&Pandoc, "# A\n\nTake `r n`⏎of them.\n\n```{r}\n'\\n'\n```\n"));
        for source in [
            "Name Dose\n---- ----\nAna  5⏎Bob  9",
            "-------\nAna  5\n\nBen⏎Bob\n\n-------",
            "```{r, fig.cap=\"`x`\"}\nx # note⏎y\n```",
            "Text\n  ```{r}\n  x # note⏎y\n  ```",
            "\\begin{align}\n\na % note⏎b\n\n\\end{align}",
            "So \\[ a % note⏎b \\]",
            "`r 5⏎-1`",
        ] {
            assert!(minds_breaks(&Pandoc, source), "{source}");
        }
    }
}
