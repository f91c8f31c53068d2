//! Source code: a part for each function, method and type, and one for the rest of the file.
//!
//! To add a language, add a file and a query to `languages/`.

mod extent;
mod languages;
mod symbols;

use std::ops::Range;

use languages::Language;
use symbols::Symbol;

use super::piece::{Kind, Lines, Piece};
use super::{Format, extension};

#[derive(Debug)]
pub(super) struct Source;

impl Format for Source {
    fn claims(&self, path: &str) -> bool {
        Language::of(&extension(path)).is_some()
    }

    fn split(&self, path: &str, text: &str) -> Result<Vec<Piece>, String> {
        split(Language::of(&extension(path)).expect("it is claimed"), text)
    }
}

fn split(language: &Language, source: &str) -> Result<Vec<Piece>, String> {
    let lines = Lines::of(source);
    let mut cutter = Cutter {
        source,
        pieces: vec![Piece::new(Kind::Rest, lines.spanned_by(&(0..source.len())), String::new())],
        open: vec![(0, source.len())],
        cut: 0,
    };
    for symbol in symbols::find(language, source)? {
        cutter.add(symbol, &lines);
    }
    cutter.close_up_to(usize::MAX);
    Ok(cutter.pieces)
}

/// Gives every byte to exactly one piece: the innermost that holds it.
struct Cutter<'a> {
    source: &'a str,
    pieces: Vec<Piece>,
    /// The pieces around the cut, outermost first, each with its end.
    open: Vec<(usize, usize)>,
    cut: usize,
}

impl Cutter<'_> {
    fn add(&mut self, symbol: Symbol, lines: &Lines) {
        self.close_up_to(symbol.range.start + 1);
        let Some(&(parent, parent_end)) = self.open.last() else { return };
        let range = self.whole_lines(symbol.range, parent_end);
        let before = &self.source[self.cut..range.start];
        let (text, gap) = before.split_at(start_of_blank_lines(
            before,
            self.source[..self.cut].ends_with('\n') || self.cut == 0,
        ));
        self.pieces[parent].text.push_str(text);

        let Symbol { kind, name, title, .. } = symbol;
        let (gap, offset) = (gap.to_owned(), self.pieces[parent].text.len());
        self.open.push((self.pieces.len(), range.end));
        self.pieces.push(Piece {
            name,
            title,
            parent,
            gap,
            offset,
            ..Piece::new(kind, lines.spanned_by(&range), String::new())
        });
        self.cut = range.start;
    }

    /// Closes the pieces that end before `limit`.
    fn close_up_to(&mut self, limit: usize) {
        while let Some((piece, end)) = self.open.pop_if(|(_, end)| *end < limit) {
            self.pieces[piece].text.push_str(&self.source[self.cut..end]);
            self.cut = end;
        }
    }

    /// `range`, with its indentation and its line's end, where it has those lines to itself.
    fn whole_lines(&self, range: Range<usize>, limit: usize) -> Range<usize> {
        let (start, end) = (range.start.max(self.cut), range.end.clamp(self.cut, limit));
        let indent = self.cut + self.source[self.cut..start].trim_end_matches([' ', '\t']).len();
        let after = self.source[end..limit].trim_start_matches([' ', '\t', '\r']);
        let starts_line = indent == 0 || self.source[..indent].ends_with('\n');
        let has_line_end = self.source[..end].ends_with('\n');
        let end = after
            .strip_prefix('\n')
            .filter(|_| !has_line_end)
            .map_or(end, |rest| limit - rest.len());
        if starts_line { indent..end } else { start..end }
    }
}

/// Where the blank lines that close `text` start.
fn start_of_blank_lines(text: &str, starts_line: bool) -> usize {
    let filled = text.trim_end_matches([' ', '\t', '\r', '\n']).len();
    if filled == 0 && starts_line {
        0
    } else {
        text[filled..].find('\n').map_or(text.len(), |end| filled + end + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Expects the symbols, as `name first-last`, and that no byte is lost or counted twice.
    #[track_caller]
    fn check(extension: &str, source: &str, symbols: &[&str]) {
        let pieces = split(Language::of(extension).unwrap(), source).unwrap();
        let found: Vec<_> = pieces[1..]
            .iter()
            .map(|piece| format!("{} {}-{}", piece.name, piece.lines[0], piece.lines[1]))
            .collect();
        assert_eq!(found, symbols);
        assert_eq!(
            pieces.iter().map(|piece| piece.text.len() + piece.gap.len()).sum::<usize>(),
            source.len()
        );
    }

    #[test]
    fn rust() {
        let source = "//! Crate.\nuse std::fmt; // why\n/// Doc.\n#[derive(Debug)]\n\npub struct Dose<T>(T);\n\n// A banner.\n\n\
            impl<T: Copy> fmt::Display for &crate::Dose<T> {\n    type X = u8;\n    /** Doc. */\n    fn fmt() { fn inner() {} } // note\n}\n\
            trait Give { fn give(&self); }\ntype Id = u8;\nmod tests {\n    #[test]\n    fn works() {}\n}\n";
        check(
            "rs",
            source,
            &[
                "Dose 3-6",
                "Dose.fmt 12-13",
                "Give 15-15",
                "Give.give 15-15",
                "Id 16-16",
                "tests.works 18-19",
            ],
        );
        check("rs", "//! Crate.\nfn main() {}", &["main 2-2"]);
    }

    #[test]
    fn python() {
        let source = "#!/usr/bin/env python\ndef first(): pass\n\n# Why.\n@cache\nasync def load():\n    def inner(): pass\n\n\n\
            class Dose:\n    \"Doc.\"\n    # Why.\n    @property\n    def size(self):\n        return 1\n\n    class Unit:\n        def name(self): ...\n";
        check(
            "py",
            source,
            &[
                "first 2-2",
                "load 4-7",
                "Dose 10-18",
                "Dose.size 12-15",
                "Dose.Unit 17-18",
                "Dose.Unit.name 18-18",
            ],
        );
    }

    #[test]
    fn typescript_and_javascript() {
        let common = "/** Doc. */\nexport default async function load() {}\nexport const twice = (n) => n * 2;\nconst a = 1, b = () => {};\n\
            export class Dose {\n  size = 1;\n  @logged\n  static give() {}\n  #take = () => {};\n}\ncall({ no() {} }, () => { function no() {} });\n";
        let symbols =
            ["load 1-2", "twice 3-3", "b 4-4", "Dose 5-10", "Dose.give 7-8", "Dose.take 9-9"];
        for extension in ["js", "jsx", "ts", "tsx"] {
            check(extension, common, &symbols);
        }
        check(
            "js",
            "exports.load = function () {};\nconst Dose = class {\n  'a-b'() {}\n};\n",
            &["load 1-1", "Dose 2-4", "Dose.a-b 3-3"],
        );
        let typed = "interface A { b(): void }\nexport type B = string;\nenum C { D }\nnamespace N {\n  export function f(): void {}\n}\n";
        check("ts", typed, &["A 1-1", "B 2-2", "C 3-3", "N.f 5-5"]);
    }

    #[test]
    fn go() {
        let source = "package p\n\n// Dose is one.\ntype Dose[T any] struct{}\n\ntype (\n\t// A is a.\n\tA int\n\tB = int\n)\n\n\
            // Give gives.\nfunc (d *Dose[T]) Give() {}\n\nfunc main() { type no int }\n";
        check("go", source, &["Dose 3-4", "A 7-8", "B 9-9", "Dose.Give 12-13", "main 15-15"]);
    }

    #[test]
    fn c() {
        let source = "#include <x.h>\n/* Doc. */\nstruct dose { int mg; };\ntypedef struct unit { int a; } unit_t;\nint declared(void);\n\
            #ifdef X\nstatic char **names(struct dose *d) { return 0; }\n#endif\ntypedef int (*callback)(int);\n";
        check("c", source, &["dose 2-3", "unit_t 4-4", "names 7-7", "callback 9-9"]);
    }

    #[test]
    fn a_file_that_does_not_parse_says_where() {
        assert_eq!(
            split(Language::of("rs").unwrap(), "fn a() {}\nfn b( {}\n").unwrap_err(),
            "it does not parse as Rust near line 2"
        );
    }
}
