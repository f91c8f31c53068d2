//! Two versions of some source, line by line, as HTML.

use std::ops::Range;

use crate::highlight::{Colours, Syntax};
use crate::words::{self, Mark, Stretch};

/// How many unchanged lines stay in sight beside a change.
const CONTEXT: usize = 4;
/// How many stay in sight where nothing changed.
const MOST_SHOWN: usize = 400;
/// More unchanged lines than this in a row are left out, and not just folded away.
const MOST_FOLDED: usize = 2_000;
/// Lines that share less than this are not compared word by word.
const ALIKE: f32 = 0.4;

/// One version of the source.
pub(crate) struct Source<'a> {
    lines: Vec<&'a str>,
    /// Each line's number in its file, or 0. Without any, lines are counted from 1.
    numbers: Option<&'a [u32]>,
    colours: Vec<Colours>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(text: &'a str, numbers: Option<&'a [u32]>) -> Self {
        Self { lines: text.split_inclusive('\n').collect(), numbers, colours: Vec::new() }
    }

    /// The attribute `data-{side}`, with the number of line `index`.
    fn number(&self, side: &str, index: usize) -> String {
        let in_file = |numbers: &[u32]| numbers.get(index).map_or(0, |&number| number as usize);
        match self.numbers.map_or(index + 1, in_file) {
            0 => String::new(),
            number => format!(" data-{side}=\"{number}\""),
        }
    }

    /// Line `index`, with the stretches `marked`, which are in order.
    fn html(&self, index: usize, marked: &[Range<usize>]) -> String {
        let line = self.lines[index].strip_suffix('\n').unwrap_or(self.lines[index]);
        let colours = self.colours.get(index).map_or(&[][..], Vec::as_slice);
        let (mut html, mut done) = (String::new(), 0);
        for range in marked.iter().map(|range| range.start..range.end.min(line.len())) {
            if !range.is_empty() {
                html += &coloured(line, done..range.start, colours);
                html += &format!("<mark>{}</mark>", coloured(line, range.clone(), colours));
                done = range.end;
            }
        }
        html + &coloured(line, done..line.len(), colours)
    }

    /// What `ranges` of the joined `lines` hold of each line.
    fn by_line(&self, lines: Range<usize>, ranges: &[Range<usize>]) -> Vec<Vec<Range<usize>>> {
        let mut end = 0;
        let within = |line: &&str| {
            let start = end;
            end += line.len();
            let rest = &ranges[ranges.partition_point(|range| range.end <= start)..];
            let own = rest.iter().take_while(|range| range.start < end);
            own.map(|range| range.start.max(start) - start..range.end.min(end) - start).collect()
        };
        self.lines[lines].iter().map(within).collect()
    }
}

/// One element for each line: `del`, `ins`, or else `div`.
pub(crate) fn diff(mut old: Source<'_>, mut new: Source<'_>, syntax: Syntax) -> String {
    let mut done = [0, 0];
    let place = |stretch: Stretch<'_, &str>| {
        let (is_same, lengths) = match stretch {
            Stretch::Same(lines) => (true, [lines.len(); 2]),
            Stretch::Replaced(old, new) => (false, [old.len(), new.len()]),
        };
        let ranges = [0, 1].map(|side| done[side]..done[side] + lengths[side]);
        done = [ranges[0].end, ranges[1].end];
        (is_same, ranges)
    };
    let stretches = Vec::from_iter(words::stretches(&old.lines, &new.lines).into_iter().map(place));
    let last_deleted = stretches.iter().rfind(|(is_same, [old, _])| !is_same && !old.is_empty());
    old.colours = syntax.colours(&old.lines[..last_deleted.map_or(0, |(_, [old, _])| old.end)]);
    new.colours = syntax.colours(&new.lines);

    let (both, count) = ([&old, &new], stretches.len());
    let write = |(index, (is_same, ranges))| {
        let beside = |is_edge| if is_edge { 0 } else { CONTEXT };
        match is_same {
            true if count == 1 => unchanged(both, ranges, MOST_SHOWN, 0),
            true => unchanged(both, ranges, beside(index == 0), beside(index + 1 == count)),
            false => replaced(both, ranges),
        }
    };
    stretches.into_iter().enumerate().map(write).collect()
}

/// Shows the `first` and the `last` lines, and folds the rest.
fn unchanged(
    [old, new]: [&Source<'_>; 2],
    [in_old, in_new]: [Range<usize>; 2],
    first: usize,
    last: usize,
) -> String {
    let row = |at: usize| {
        let numbers = old.number("old", in_old.start + at) + &new.number("new", in_new.start + at);
        format!("<div{numbers}>{}</div>", new.html(in_new.start + at, &[]))
    };
    let (rows, length) = (|range: Range<usize>| range.map(row).collect::<String>(), in_new.len());
    if length <= first + last + CONTEXT {
        return rows(0..length);
    }
    let folded = match length - first - last {
        count if count > MOST_FOLDED => {
            format!("<div class=\"gap\">{count} unchanged lines are left out</div>")
        }
        count => format!(
            "<details><summary>{count} unchanged lines</summary>{}</details>",
            rows(first..length - last)
        ),
    };
    [rows(0..first), folded, rows(length - last..length)].concat()
}

/// Words are compared across lines, so that a re-wrap hides no edit. Failing that, line by line.
fn replaced(both: [&Source<'_>; 2], ranges: [Range<usize>; 2]) -> String {
    let lines = [0, 1].map(|side| &both[side].lines[ranges[side].clone()]);
    let marked = match differing(&lines[0].concat(), &lines[1].concat()) {
        Some(found) => [0, 1].map(|side| both[side].by_line(ranges[side].clone(), &found[side])),
        None => {
            let pairs = lines[0].iter().zip(lines[1]);
            let found =
                pairs.map(|(old, new)| <(_, _)>::from(differing(old, new).unwrap_or_default()));
            <(Vec<_>, Vec<_>)>::from_iter(found).into()
        }
    };
    let mut html = String::new();
    for (side, name, mark) in [(0, "old", Mark::Deleted), (1, "new", Mark::Inserted)] {
        let element = mark.name().unwrap_or_default();
        for (at, index) in ranges[side].clone().enumerate() {
            let inside = both[side].html(index, marked[side].get(at).map_or(&[], Vec::as_slice));
            html += &format!("<{element}{}>{inside}</{element}>", both[side].number(name, index));
        }
    }
    html
}

/// Where either has words that the other lacks, if they are alike.
fn differing(old: &str, new: &str) -> Option<[Vec<Range<usize>>; 2]> {
    if words::likeness(&words::bag(old), &words::bag(new)) < ALIKE {
        return None;
    }
    let [old, new] = [old, new].map(|text| {
        Vec::from_iter(words::split(text).map(|word| if word == "\n" { " " } else { word }))
    });
    let (mut found, mut done) = ([Vec::new(), Vec::new()], [0, 0]);
    for stretch in words::phrases(&old, &new, |word| *word == " ") {
        let (is_same, sides) = match stretch {
            Stretch::Same(words) => (true, [words; 2]),
            Stretch::Replaced(old, new) => (false, [old, new]),
        };
        for side in [0, 1] {
            let start = done[side];
            done[side] += sides[side].iter().map(|word| word.len()).sum::<usize>();
            found[side].extend((!is_same).then_some(start..done[side]));
        }
    }
    Some(found)
}

fn coloured(line: &str, range: Range<usize>, colours: &[(usize, &str)]) -> String {
    let (mut html, mut done) = (String::new(), range.start);
    for &(end, class) in colours.iter().chain([&(range.end, "")]) {
        let end = end.min(range.end);
        if end > done {
            let text = shown(&line[done..end]);
            html += &if class.is_empty() {
                text
            } else {
                format!("<span class=\"{class}\">{text}</span>")
            };
            done = end;
        }
    }
    html
}

/// Characters that would hide or reorder code are spelled out.
fn shown(text: &str) -> String {
    let is_hidden = |character: char| {
        (character.is_control() && !matches!(character, '\t' | '\r'))
            || matches!(character, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let spell = |character: char| match character {
        '\r' => "␍".to_owned(),
        _ if is_hidden(character) => format!("‹U+{:04X}›", u32::from(character)),
        _ => character.to_string(),
    };
    if text.contains(|character| character == '\r' || is_hidden(character)) {
        words::escape(&text.chars().map(spell).collect::<String>())
    } else {
        words::escape(text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn plain(old: &str, new: &str) -> String {
        diff(Source::new(old, Some(&[])), Source::new(new, Some(&[])), Syntax::default())
    }

    #[test]
    fn an_edited_line_shows_its_words_and_nothing_hidden() {
        assert_eq!(
            plain("a\nlet x = 1 < y;\n", "a\nlet x = 2 < y;\u{202e}\n"),
            "<div>a</div><del>let x = <mark>1</mark> &lt; y<mark>;</mark></del>\
             <ins>let x = <mark>2</mark> &lt; y<mark>;‹U+202E›</mark></ins>"
        );
    }

    #[test]
    fn a_rewrap_hides_no_edit() {
        assert_eq!(
            plain("Take 5 mg with\nwater.\n", "Take 6\nmg with water.\n"),
            "<del>Take <mark>5</mark> mg with</del><del>water.</del>\
             <ins>Take <mark>6</mark></ins><ins>mg with water.</ins>"
        );
    }

    #[test]
    fn code_and_markup_are_highlighted_and_numbered() {
        let added = |file, text| {
            diff(Source::new("", None), Source::new(text, Some(&[7])), Syntax::of_file(file))
        };
        assert_eq!(
            added("src/a.rs", "let a; // b"),
            "<ins data-new=\"7\"><span class=\"k\">let</span> a; <span class=\"c\">// b</span></ins>"
        );
        for (file, text) in [
            ("a.rst", "``a``\n"),
            ("a.adoc", "== A\n"),
            ("a.tex", "\\section{A}\n"),
            ("a.mdx", "# A\n"),
            ("a.tsx", "const a = 1;\n"),
            ("Makefile", "# a\n"),
        ] {
            assert!(added(file, text).contains("<span"), "{file}");
        }
    }

    #[test]
    fn lines_far_from_a_change_are_folded_or_counted() {
        let after = |lines: usize| plain(&"a\n".repeat(lines), &("a\n".repeat(lines) + "b\n"));
        assert!(!after(8).contains("unchanged"));
        assert!(after(20).starts_with("<details><summary>16 unchanged lines"));
        assert!(after(3000).starts_with("<div class=\"gap\">2996 unchanged lines are left out"));
    }

    proptest! {
           #![proptest_config(review_testkit::seeded(200))]

           #[test]
           fn every_line_of_either_version_is_drawn_as_it_is(
               versions in prop::array::uniform2("((    |let |é|a|'b'|// c| ){0,5}\n){0,5}"),
           ) {
               let [old, new] = versions.each_ref().map(|text| Source::new(text, None));
               let html = diff(old, new, Syntax::named("rust"));
               for (text, side) in versions.iter().zip(["old", "new"]) {
                   let attribute = format!(" data-{side}=");
    let rows = html.split(&attribute).skip(1).map(|row| {
                       let end = ["</div", "</del", "</ins"].iter().filter_map(|it| row.find(it)).min();
                       let texts = row[..end.unwrap()].split('<').map(|it| it.split_once('>').unwrap().1);
                       texts.chain(["\n"]).collect::<String>()
                   });
                   prop_assert_eq!(&rows.collect::<String>(), text);
               }
           }
       }
}
