//! Two versions of some source, line by line, as HTML.

use crate::words::{self, Mark, Stretch};

/// How many unchanged lines stay in sight beside a change.
const CONTEXT: usize = 4;
/// More unchanged lines than this in a row are left out, and not just folded away.
const MOST_FOLDED: usize = 400;
/// Lines that share less than this are not compared word by word.
const ALIKE: f32 = 0.4;

pub(crate) fn diff(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let stretches = words::stretches(&old, &new);
    let write = |(index, stretch): (usize, &Stretch<'_, &str>)| match stretch {
        Stretch::Same(lines) if stretches.len() == 1 => unchanged(lines, MOST_FOLDED, 0),
        Stretch::Same(lines) => {
            let beside = |is_edge| if is_edge { 0 } else { CONTEXT };
            unchanged(lines, beside(index == 0), beside(index + 1 == stretches.len()))
        }
        Stretch::Replaced(old, new) => replaced(old, new),
    };
    stretches.iter().enumerate().map(write).collect()
}

/// Shows the `first` and the `last` lines, and folds the rest.
fn unchanged(lines: &[&str], first: usize, last: usize) -> String {
    let plain =
        |lines: &[&str]| lines.iter().map(|line| row(Mark::Both, &shown(line))).collect::<String>();
    if lines.len() <= first + last + CONTEXT {
        return plain(lines);
    }
    let middle = &lines[first..lines.len() - last];
    let folded = match middle.len() {
        count if count > MOST_FOLDED => {
            format!("<div class=\"gap\">{count} unchanged lines are left out</div>")
        }
        count => format!(
            "<details><summary>{count} unchanged lines</summary>{}</details>",
            plain(middle)
        ),
    };
    [plain(&lines[..first]), folded, plain(&lines[lines.len() - last..])].concat()
}

/// Lines in the same position are compared word by word, if they are alike.
fn replaced(old: &[&str], new: &[&str]) -> String {
    let [mut deleted, mut inserted] =
        [old, new].map(|lines| lines.iter().map(|line| shown(line)).collect::<Vec<_>>());
    for (index, (before, after)) in old.iter().zip(new).enumerate() {
        if words::likeness(&words::bag(before), &words::bag(after)) >= ALIKE {
            (deleted[index], inserted[index]) = by_words(before, after);
        }
    }
    let rows = |mark, lines: Vec<String>| lines.into_iter().map(move |line| row(mark, &line));
    rows(Mark::Deleted, deleted).chain(rows(Mark::Inserted, inserted)).collect()
}

fn by_words(old: &str, new: &str) -> (String, String) {
    let [old, new] = [old, new].map(|line| words::split(line).collect::<Vec<_>>());
    let marked = |words: &[&str]| match shown(&words.join("")) {
        nothing if nothing.is_empty() => nothing,
        html => format!("<mark>{html}</mark>"),
    };
    let sides = |stretch: Stretch<'_, &str>| match stretch {
        Stretch::Same(words) => (shown(&words.join("")), shown(&words.join(""))),
        Stretch::Replaced(old, new) => (marked(old), marked(new)),
    };
    words::phrases(&old, &new, |word: &&str| *word == " ").into_iter().map(sides).unzip()
}

fn row(mark: Mark, html: &str) -> String {
    let name = mark.name().unwrap_or("div");
    format!("<{name}>{html}</{name}>")
}

/// Characters that would hide or reorder code are spelled out.
fn shown(line: &str) -> String {
    let is_hidden = |character: char| {
        (character.is_control() && !matches!(character, '\t' | '\r'))
            || matches!(character, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let spell = |character: char| match character {
        '\r' => "␍".to_owned(),
        _ if is_hidden(character) => format!("‹U+{:04X}›", u32::from(character)),
        _ => character.to_string(),
    };
    let line = line.strip_suffix('\n').unwrap_or(line);
    if line.contains(|character| character == '\r' || is_hidden(character)) {
        words::escape(&line.chars().map(spell).collect::<String>())
    } else {
        words::escape(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_line_shows_its_words_and_nothing_hidden() {
        assert_eq!(
            diff("a\nlet x = 1 < y;\n", "a\nlet x = 2 < y;\u{202e}\n"),
            "<div>a</div><del>let x = <mark>1</mark> &lt; y<mark>;</mark></del>\
             <ins>let x = <mark>2</mark> &lt; y<mark>;‹U+202E›</mark></ins>"
        );
    }

    #[test]
    fn lines_far_from_a_change_are_folded_or_counted() {
        let after = |lines: usize| diff(&"a\n".repeat(lines), &("a\n".repeat(lines) + "b\n"));
        assert!(!after(8).contains("unchanged"));
        assert!(after(20).starts_with("<details><summary>16 unchanged lines"));
        assert!(after(1000).starts_with("<div class=\"gap\">996 unchanged lines are left out"));
    }
}
