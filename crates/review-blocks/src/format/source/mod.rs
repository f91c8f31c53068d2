//! Source code: a part for each function, method and type, and one for the rest of the file.
//!
//! To add a language, add a file to `languages/`.

mod extent;
mod languages;
mod names;
mod parse;
mod symbols;

use std::ops::Range;

use languages::{CPP, Language, is_cpp};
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
        split(&extension(path), text)
    }
}

fn split(extension: &str, source: &str) -> Result<Vec<Piece>, String> {
    let mut language = Language::of(extension).expect("it is claimed");
    let mut tree = parse::parse(language, source)?;
    if extension == "h" && tree.root_node().has_error() && is_cpp(source) {
        (language, tree) = (&CPP, parse::parse(&CPP, source)?);
    }
    let (mut symbols, has_error) =
        (symbols::find(language, &tree, source), tree.root_node().has_error());
    if has_error && symbols.is_empty() {
        return Err(format!(
            "it does not parse as {} near line {}",
            language.name,
            parse::first_error(&tree)
        ));
    }
    let was_whole = has_error || !language.is_original;
    symbols.iter_mut().for_each(|symbol| symbol.is_new |= was_whole);
    let known = || symbols.iter().filter(|symbol| !symbol.is_new).cloned();
    let has_new = !was_whole && symbols.iter().any(|symbol| symbol.is_new);
    let own_before = has_new.then(|| crate::sha256(&cut(source, known())[0].text));
    let mut pieces = cut(source, symbols.into_iter());
    (pieces[0].was_own, pieces[0].own_before) = (was_whole, own_before);
    Ok(pieces)
}

fn cut(source: &str, symbols: impl Iterator<Item = Symbol>) -> Vec<Piece> {
    let lines = Lines::of(source);
    let rest = Piece::new(Kind::Rest, lines.spanned_by(&(0..source.len())), String::new());
    let mut cutter = Cutter { source, pieces: vec![rest], open: vec![(0, source.len())], cut: 0 };
    symbols.for_each(|symbol| cutter.add(symbol, &lines));
    cutter.close_up_to(usize::MAX);
    cutter.pieces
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

        let Symbol { kind, name, title, is_new: was_own, .. } = symbol;
        let (gap, offset) = (gap.to_owned(), self.pieces[parent].text.len());
        self.open.push((self.pieces.len(), range.end));
        self.pieces.push(Piece {
            name,
            title,
            parent,
            gap,
            offset,
            was_own,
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
        let pieces = split(extension, source).unwrap();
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
    fn java() {
        let source = "package a;\n/** Doc. */\n@Kept\nclass Dose<T> {\n  Runnable no = new Runnable() { public void run() {} };\n  Dose() {}\n  \
            @Override\n  void give(final int mg, @Named(\"a\") Map<K, ? extends V> to) { class No {} }\n  void give(String... all) {}\n  \
            enum Unit { MG { void no() {} }; int[] size(int a[]) { return 0; } }\n}\n";
        let symbols = [
            "Dose 2-11",
            "Dose.Dose() 6-6",
            "Dose.give(int;Map<K;?extends-V>) 7-8",
            "Dose.give(String...) 9-9",
            "Dose.Unit 10-10",
            "Dose.Unit.size(int[]) 10-10",
        ];
        check("java", source, &symbols);
    }

    #[test]
    fn c_sharp() {
        let members = "/// Doc.\n[Kept]\nclass Dose {\n  int No { get; set; }\n  int Size => 1;\n  Dose(int mg = 5) {}\n  void Give([In] ref int mg, params string[] to) { void No() {} }\n  \
            int this[int at] { get { return 0; } }\n  public static Dose operator +(Dose a, Dose b) => a;\n}\n";
        let symbols = [
            "Dose 2-11",
            "Dose.Size 6-6",
            "Dose.Dose(int) 7-7",
            "Dose.Give(ref-int;string[]) 8-8",
            "Dose.this(int) 9-9",
            "Dose.operator+(Dose;Dose) 10-10",
        ];
        check("cs", &format!("namespace A.B;\n{members}"), &symbols);
        check("cs", &format!("namespace A.B {{\n{members}}}"), &symbols);
    }

    #[test]
    fn cpp() {
        let source = "namespace mill {\n// Doc.\ntemplate <class T>\nclass Dose {\n public:\n  ~Dose() {}\n  int declared();\n  bool operator==(const Dose &other) const { return 1; }\n};\n\
            template <class T>\nint &Dose<T>::give(const char *to, int mg = 5) { return a; }\n}\nTEST(Dose, Works) {}\n";
        let symbols = [
            "mill.Dose 2-9",
            "mill.Dose.~Dose() 6-6",
            "mill.Dose.operator==(const-Dose&)const 8-8",
            "mill.Dose.give(const-char^;int) 10-11",
            "TEST(Dose;Works) 13-13",
        ];
        ["cpp", "h"].into_iter().for_each(|extension| check(extension, source, &symbols));
    }

    #[test]
    fn no_overload_takes_the_name_of_another() {
        let source = "class A {\n  void F<T>(int a) {}\n  void F(int a) {}\n  void I.F(int a) {}\n  static A() {}\n  A() {}\n}\n";
        let symbols = [
            "A 1-7",
            "A.F<T>(int) 2-2",
            "A.F(int) 3-3",
            "A.I.F(int) 4-4",
            "A.static-A() 5-5",
            "A.A() 6-6",
        ];
        check("cs", source, &symbols);
        let source = "struct S {\n  operator bool() const {}\n  S operator*(S *a) {}\n  S operator^(S *a) {}\n};\n";
        let symbols =
            ["S 1-5", "S.operator-bool()const 2-2", "S.operator*(S^) 3-3", "S.operator^(S^) 4-4"];
        check("cpp", source, &symbols);
    }

    #[test]
    fn a_header_for_both_languages_keeps_the_names_of_c() {
        let source = "int f(int a) { return a; }\n#ifdef __cplusplus\nnamespace n {\ntemplate <class T> T g();\n}\n#endif\n";
        assert_eq!(split("h", source).unwrap()[1].name, "f");
    }

    #[test]
    fn tests_are_named_by_their_titles() {
        let source = "describe('The fare', () => {\n  function no() {}\n  it('adds: two', async () => { it('no', () => {}); });\n  rows.forEach((row) => {\n    \
            test.each([1])(`is ${row}`, function () {});\n  });\n});\ntest.skip(\"it's free\", () => {});\npattern.test('no', () => {});\nexport default function () {}\n";
        for extension in ["js", "ts"] {
            check(
                extension,
                source,
                &[
                    "The-fare 1-7",
                    "The-fare.adds-two 3-3",
                    "The-fare.is-row 5-5",
                    "it-s-free 8-8",
                    "default 10-10",
                ],
            );
        }
    }

    #[test]
    fn an_error_costs_only_the_part_around_it() {
        for (extension, first, broken, last) in [
            ("rs", "fn a() {}", ["fn b( {}", "let ??? = ;", "fn b() {\n    if x {"], "fn c() {}"),
            (
                "ts",
                "function a() {}",
                ["export interface T<out Z> { z: Z; }", "const = ;", "function b() {\n  if (x) {"],
                "function c() {}",
            ),
            (
                "py",
                "def a(): pass",
                ["def b(:\n    pass", "x = = 1", "print(a b)"],
                "def c(): pass",
            ),
            (
                "go",
                "func a() {}",
                ["func b() { x := }", "var = 1", "func b() int int {}"],
                "func c() {}",
            ),
            (
                "c",
                "int a(void) { return 0; }",
                [
                    "API int b(int x) NONNULL(1);",
                    "#ifdef __cplusplus\nextern \"C\" {\n#endif",
                    "int b() {\n  if (x) {",
                ],
                "int c(void) { return 0; }",
            ),
            (
                "cpp",
                "int a() { return 0; }",
                ["BEGIN_NAMESPACE(x)", "int b() { ?? }", "int b() {\n  if (x) {"],
                "int c() { return 0; }",
            ),
            (
                "java",
                "class A {\n  void a() {}",
                ["  void b( {}", "  int = ;", "  void b() { if (x) }"],
                "  void c() {}\n}",
            ),
            (
                "cs",
                "class A {\n  void a() {}",
                ["  void b( {}", "  int = ;", "  void b() { if (x) }"],
                "  void c() {}\n}",
            ),
        ] {
            let functions = |between: &str| {
                let pieces =
                    split(extension, &format!("{first}\n\n{between}\n\n{last}\n")).unwrap();
                let wanted = pieces.into_iter().filter(|piece| piece.title.starts_with(['a', 'c']));
                Vec::from_iter(wanted.map(|piece| (piece.name, piece.text)))
            };
            broken.iter().for_each(|text| assert_eq!(functions(text), functions(""), "{text}"));
        }
        assert_eq!(
            split("rs", "use a;\nlet ??? = ;\n").unwrap_err(),
            "it does not parse as Rust near line 2"
        );
    }
}
