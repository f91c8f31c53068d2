//! The formats that are split into blocks, but for Markdown and manifests.

use super::targets::{Target, blocks_lie_in_their_file};

macro_rules! target {
    ($name:literal, $file:literal, $sample:literal, [$($word:literal),*]) => {
        Target {
            name: $name,
            samples: &[$sample],
            words: &[$($word),*],
            check: |text, directory| blocks_lie_in_their_file($file, text, directory),
        }
    };
}

#[rustfmt::skip]
pub(super) const TARGETS: &[Target] = &[
    target!("reStructuredText", "a.rst", "===\nÜ\n===\n\n.. _a:\n\n:r:`b <c>` d\n------\n\ne\nf::\n\n  g\n\n== ==\nh  i\n== ==\n", ["\n====\n", "\n.. _", "::", "`", ":é:", "\n  "]),
    target!("AsciiDoc", "a.adoc", "= Ü\n:idseparator: -\n\n[#a.b,id=c]\n== D [[e]]\n\nf\ng\n\n----\nh\n----\nTwo\n~~~\n", ["\n== ", "\n----\n", "[[", "]]", "\n|===\n", "\n:idprefix:", "\n//"]),
    target!("LaTeX", "a.tex", "\\section*[a]{Ü \\b{c}}% d\n\\label{e}\nf\ng \\verb|{|\n\\begin{verbatim}\n\\end{verbatim}\n\\iffalse\\fi\n\\part{h}\n", ["\n\\section{", "\\label{", "\\verb", "\\begin{", "}", "%", "\\é"]),
    target!("MDX", "a.mdx", "export const a = `b`\n\n# Ü {/* #c */}\n\nd\ne {/* f */}\n<G h={{}}>\n```\n```\n</G>\n\nI\n---\n", ["\n# ", "{/*", "*/}", "\n```\n", "\n<", "\nimport ", "\\é"]),
    target!("Quarto", "a.qmd", "---\na: b\n---\n# Ü {#c .d}\n\ne\nf `r g`\n\n```{r}\n# h\n```\n\\begin{i}\n# j\n\\end{i}\n", ["\n# ", "\n```{r}\n", "\n```\n", "\\begin{", "{#", "`", "\\é"]),
    target!("Java", "a.java", "/** Ü. */\n@A class B<C> {\n  B(@D int e, F... g) {}\n  enum H { I; void j() {} } // k\n}\n", ["class ", "{", "}", "(", "/*", "//", "\""]),
    target!("C#", "a.cs", "namespace A;\n/// Ü.\nclass B {\n  int C => 1;\n#if D\n  [E] void F(ref int g = 1) {}\n#endif\n}\n", ["class ", "{", "}", "(", "operator ", "\n#if A\n", "$\""]),
    target!("C and C++", "a.h", "// Ü.\nnamespace a {\ntemplate <class B> struct C { ~C() {} };\nint &C<B>::d(char *e = 0) const {}\n}\nAPI int f(void);\n", ["namespace ", "{", "}", "(", "::", "\n#if A\n", "R\"("]),
    target!("TypeScript tests", "a.tsx", "// Ü.\ndescribe('a', () => {\n  it.each([1])(`b`, () => {});\n});\n@c export class D { e = () => 1 }\nexport default () => 1;\n", ["it('é', () => {", "})", "function ", "`", "/*", "<a>"]),
];
