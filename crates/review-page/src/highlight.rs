//! Which stretches of some source are comments, strings, keywords and so on.

use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

/// Highlighting stops at a longer line, or after this many lines. It only helps the eye.
const LONGEST_LINE: usize = 2_000;
const MOST_LINES: usize = 5_000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The class of each scope that has a colour. The first that fits counts.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "c"),
        ("string", "s"),
        ("markup.raw", "s"),
        ("constant", "n"),
        ("markup.underline.link", "n"),
        ("keyword.operator", ""),
        ("keyword", "k"),
        ("storage", "k"),
        ("support.function", "k"),
        ("entity.name", "f"),
        ("markup.heading", "f"),
        ("markup.bold", "f"),
    ];
    let scope = |name| Scope::new(name).expect("these are the names of scopes");
    classes.map(|(name, class)| (scope(name), class)).into()
});

/// Where each stretch of a line ends, and its class, which may be empty.
pub(crate) type Colours = Vec<(usize, &'static str)>;

/// A language, or none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Syntax(Option<&'static SyntaxReference>);

impl Syntax {
    /// That of a listing whose fence gives this name.
    pub(crate) fn named(name: &str) -> Self {
        let name = if name == "mdx" { "md" } else { name };
        Self((!name.is_empty()).then(|| SYNTAXES.find_syntax_by_token(name)).flatten())
    }

    pub(crate) fn of_file(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path);
        let by_extension = || Self::named(name.rsplit_once('.')?.1).0;
        Self(SYNTAXES.find_syntax_by_extension(name).or_else(by_extension))
    }

    /// The colours of as many of the first `lines` as have any.
    pub(crate) fn colours(self, lines: &[&str]) -> Vec<Colours> {
        let Some(syntax) = self.0 else { return Vec::new() };
        let (mut state, mut scopes) = (ParseState::new(syntax), ScopeStack::new());
        let of_line = |line: &&str| {
            let steps = state.parse_line(line, &SYNTAXES).ok()?;
            let mut colours = Colours::new();
            for (range, step) in ScopeRangeIterator::new(&steps, line) {
                scopes.apply(step).ok()?;
                let class = class_of(&scopes);
                match colours.last_mut() {
                    _ if range.is_empty() => {}
                    Some(last) if last.1 == class => last.0 = range.end,
                    _ => colours.push((range.end, class)),
                }
            }
            Some(colours)
        };
        let short = lines.iter().take(MOST_LINES).take_while(|line| line.len() <= LONGEST_LINE);
        short.map_while(of_line).collect()
    }
}

fn class_of(scopes: &ScopeStack) -> &'static str {
    let class = |scope: &Scope| CLASSES.iter().find(|(known, _)| known.is_prefix_of(*scope));
    scopes.as_slice().iter().rev().find_map(class).map_or("", |(_, class)| class)
}
