//! LaTeX. No macro is expanded, so only its own commands start a section.

use super::document::{Heading, Line, Markup, Outline};
use super::markdown::slug;

pub(super) static LATEX: Markup = Markup { extensions: &["tex", "ltx"], read };

const LEVELS: [&str; 7] =
    ["part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"];
/// An environment with one of these in its name holds text that is no LaTeX.
const VERBATIM: [&str; 8] =
    ["verbatim", "listing", "minted", "comment", "alltt", "filecontents", "code", "example"];
/// Any other command that stands alone on its line may start text in which line breaks matter.
const HARMLESS: &str = "appendix bigskip centering cleardoublepage clearpage maketitle medskip newpage \
    noindent par smallskip tableofcontents";
/// In bytes. A title that is longer has lost its closing brace.
const LONGEST_TITLE: usize = 1_000;

/// What is open at the start of a line.
#[derive(Default)]
struct State {
    /// What ends the text that is being skipped.
    skipping: Option<String>,
    /// How many conditions are open, from an `\iffalse` on.
    conditions: usize,
    braces: usize,
    environments: usize,
}

fn read(source: &str) -> Outline {
    let (mut outline, mut state) = (Outline::default(), State::default());
    let keeps_breaks = ["\\obey", "\\catcode", "\\endlinechar", "ShortVerb", "ShortInline"]
        .iter()
        .any(|it| source.contains(it));
    let (mut plain_above, mut follows_blank, mut is_in_doubt) = (None, true, false);
    for line in Line::all_of(source) {
        let is_skipped = state.skipping.is_some() || state.conditions > 0;
        // Inside braces it is part of a definition, unless they were miscounted.
        let may_be_heading =
            !is_skipped && (state.braces == 0 || (follows_blank && line.text.starts_with('\\')));
        let is_in_heading = outline.headings.last().is_some_and(|last| last.range.end > line.start);
        let heading = heading(source, line).filter(|_| may_be_heading && !is_in_heading);
        let is_open = is_skipped || state.environments > 0;
        is_in_doubt = heading.is_none() && (is_in_doubt || (!is_open && is_switch(line.text)));
        let is_plain = heading.is_none()
            && !(is_in_heading || is_open || is_in_doubt || keeps_breaks)
            && is_text(line.text);
        state.braces *= usize::from(heading.is_none());
        outline.headings.extend(heading);
        if let Some(above) = plain_above.filter(|_| is_plain && state.braces == 0) {
            outline.join(above, line);
        }
        state.pass(line.text);
        (plain_above, follows_blank) = (is_plain.then_some(line), line.is_blank());
    }
    outline
}

/// Whether nothing in `line` reads up to its end.
fn is_text(line: &str) -> bool {
    let has_comment = line
        .match_indices('%')
        .any(|(at, _)| !line[..at].ends_with('\\') || line[..at].ends_with("\\\\"));
    let line = line.to_ascii_lowercase();
    !has_comment
        && !["\\verb", "\\lst", "\\mint", "\\begin", "\\end", "\\if", "\\input"]
            .iter()
            .any(|it| line.contains(it))
}

/// Whether `line` may change how the lines after it are read: a command of the author's, or a chunk's start.
fn is_switch(line: &str) -> bool {
    let is_alone = |(name, rest): (&str, &str)| {
        name.starts_with(char::is_alphabetic)
            && !HARMLESS.split(' ').any(|it| it == name)
            && (rest.is_empty() || rest.trim_start().starts_with(['%', '[']))
    };
    line.starts_with("<<") || line.trim().strip_prefix('\\').map(command).is_some_and(is_alone)
}

impl State {
    fn pass(&mut self, mut line: &str) {
        loop {
            if let Some(end) = &self.skipping {
                let Some(at) = line.find(end.as_str()) else { return };
                (line, self.skipping) = (&line[at + end.len()..], None);
            }
            let Some(at) = line.find(['\\', '{', '}', '%']) else { return };
            let mark = line.as_bytes()[at];
            line = &line[at + 1..];
            match mark {
                b'{' | b'}' if self.conditions > 0 => {}
                b'{' => self.braces += 1,
                b'}' => self.braces = self.braces.saturating_sub(1),
                b'%' => return,
                _ => line = self.pass_command(line),
            }
        }
    }

    /// `text` follows a backslash. This gives what follows the command.
    fn pass_command<'a>(&mut self, text: &'a str) -> &'a str {
        let (name, rest) = command(text);
        let argument = || group(rest, ['{', '}']);
        let is_verbatim = |name: &str| VERBATIM.iter().any(|it| name.to_lowercase().contains(it));
        match name {
            "fi" if self.conditions > 0 => self.conditions -= 1,
            // One that takes its branches as arguments has no `\fi`.
            _ if self.conditions > 0 => {
                let is_condition =
                    name.starts_with("if") && name != "iff" && !rest.starts_with('{');
                self.conditions += usize::from(is_condition);
            }
            "verb" => {
                let mut characters = rest.trim_start_matches('*').chars();
                let close = characters.next().unwrap_or_default();
                return characters.as_str().split_once(close).map_or("", |(_, after)| after);
            }
            // In an address, `%` starts no comment.
            "url" | "href" if let Some((_, after)) = argument() => return after,
            "begin" if let Some((name, _)) = argument().filter(|(name, _)| is_verbatim(name)) => {
                self.skipping = Some(format!("\\end{{{name}}}"));
            }
            // In a definition, none of these does anything yet.
            _ if self.braces > 0 => {}
            "iffalse" => self.conditions = 1,
            // No line holds a break, so the rest of the file is skipped.
            "end" if rest.starts_with("{document}") => self.skipping = Some("\n".to_owned()),
            "begin" if !rest.starts_with("{document}") => self.environments += 1,
            "end" => self.environments = self.environments.saturating_sub(1),
            _ => {}
        }
        rest
    }
}

/// The name that `text` starts with, which is letters or one other character, and what follows.
fn command(text: &str) -> (&str, &str) {
    let letters = text.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(text.len());
    text.split_at(if letters == 0 { text.ceil_char_boundary(text.len().min(1)) } else { letters })
}

/// What is inside the group that `text` starts with, and what follows it.
fn group(text: &str, [open, close]: [char; 2]) -> Option<(&str, &str)> {
    let (inside, mut depth, mut is_escaped) =
        (text.trim_start().strip_prefix(open)?, 0_usize, false);
    for (at, character) in inside.char_indices().take(LONGEST_TITLE) {
        match character {
            _ if is_escaped => {}
            _ if character == close && depth == 0 => {
                return Some((&inside[..at], &inside[at + 1..]));
            }
            '{' => depth += 1,
            '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        is_escaped = !is_escaped && character == '\\';
    }
    None
}

fn heading(source: &str, line: Line<'_>) -> Option<Heading> {
    let text = line.text.trim_start();
    let page_breaks = ["\\clearpage", "\\cleardoublepage", "\\newpage"];
    let text = page_breaks.iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text).trim_start();
    let start = line.end() - text.len();
    let (name, rest) = command(source[start..].strip_prefix('\\').filter(|_| !line.is_blank())?);
    let (level, rest) = (LEVELS.iter().position(|it| *it == name)?, rest.trim_start_matches('*'));
    let (title, rest) =
        group(group(rest, ['[', ']']).map_or(rest, |(_, after)| after), ['{', '}'])?;
    let asides = std::iter::successors(Some(rest), |rest| past_aside(rest.trim_start()));
    let after = label(asides.take(10).last().unwrap_or(rest).trim_start());
    let inside = title.find("\\label").and_then(|at| label(&title[at..]));
    let end = source.len() - after.map_or(rest, |(_, rest)| rest).len();
    let words = words_of(&title[..title.find("\\label").unwrap_or(title.len())]);
    let id = inside.or(after).map(|(id, _)| id.trim().to_owned()).filter(|id| !id.is_empty());
    Some(Heading { range: line.start..end, level, anchor: slug(&words), title: words, id })
}

/// What follows the comment or the index entry that `text` starts with.
fn past_aside(text: &str) -> Option<&str> {
    match text.strip_prefix("\\index") {
        Some(entry) => Some(group(entry, ['{', '}'])?.1),
        None => Some(text.strip_prefix('%')?.split_once('\n')?.1),
    }
}

fn label(text: &str) -> Option<(&str, &str)> {
    group(text.strip_prefix("\\label")?, ['{', '}'])
}

/// Without the names of commands that take an argument, and on one line.
fn words_of(title: &str) -> String {
    let mut parts = title.split('\\');
    let first = parts.next().unwrap_or_default();
    let others = parts.map(|part| match command(part) {
        (_, rest) if rest.starts_with('{') && !rest.starts_with("{}") => rest,
        _ => part,
    });
    let text = String::from_iter([first].into_iter().chain(others))
        .replace(['{', '}'], "")
        .replace('~', " ");
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::document::{minds_breaks, outline};

    #[test]
    fn only_real_headings_start_a_section() {
        let source = "\\newcommand{\\a}{%\n\\section{No}}\n\\begin{document}\n\\section{One}\n% \\section{No}\n\\begin{Verbatim}\n\\section{No} {\n\\end{Verbatim}\n\
            \\iffalse \\figure\n\\section{No}\n\\fi\n\\verb|{| \\{ \\sectionmark{No}\n  \\subsection*[s]{Two\n\\emph{lines}} % why\n\\label{sec:two}\n\\chapter{In\\label{in}}\n\\section{Open\n";
        assert_eq!(outline(&LATEX, source), ["one 4-12", "=sec:two 13-15", "=in 16-17"]);
        assert_eq!(
            outline(&LATEX, "\\section{The~\\texttt{a\\_b} of \\LaTeX{}}\nText \\label{no}"),
            ["the-a_b-of-latex 1-2"]
        );
    }

    #[test]
    fn what_is_not_typeset_holds_no_heading() {
        let source = "\\clearpage\\section{A}\\index{a}% b\n% c\n\\label{a}\n\\url{%7E} {\\small\n\\begin{verbatim}\n\n\\section{No}\n\
            \\end{verbatim}}\n\\iffalse \\ifx a b \\fi\n\\section{No}\n\\fi\n\\section{B}\n\\end{document}\n\\section{No}\n";
        assert_eq!(outline(&LATEX, source), ["=a 1-11", "b 12-14"]);
    }

    #[test]
    fn only_plain_text_may_be_wrapped_anew() {
        assert!(!minds_breaks(
            &LATEX,
            "\\begin{document}\n\\section{A}\nTake 5\\% or⏎\\emph{two}⏎$a$.\n\n\\end{document}"
        ));
        for source in [
            "a % b⏎c",
            "a\\\\% b⏎c",
            "a⏎⏎b",
            "\\begin{verbatim}\na⏎b\n\\end{verbatim}",
            "\\begin{poem}\na⏎b\n\\end{poem}",
            "{\\small\n\\begin{verbatim}\nn % 2 {\n}\na⏎b\n\\end{verbatim}}",
            "\\code\n\na⏎b\n\n\\done",
            "<<>>=\na⏎b\n@",
            "\\MakeShortVerb{\\|}\n\n|a⏎b|",
            "\\Verb|a⏎b|",
            "\\verb|a⏎b|",
            "\\obeylines\na⏎b",
            "\\url{a⏎b}",
            "称重⏎登记",
        ] {
            assert!(minds_breaks(&LATEX, source), "{source}");
        }
    }
}
