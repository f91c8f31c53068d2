//! The lines of `CODEOWNERS` as Gitea reads them: a regular expression, and then owners.

use regex::Regex;

/// The paths that a regular expression matches whole, or all others.
#[derive(Clone, Debug)]
pub(super) struct Expression {
    /// Nothing if it cannot be read. Gitea may know a syntax that we do not, so it then takes in every file.
    regex: Option<Regex>,
    is_negated: bool,
}

impl Expression {
    /// With what is wrong with it, if anything.
    pub(super) fn new(written: &str) -> (Self, Option<&'static str>) {
        let word = unescaped(written);
        let source = word.strip_prefix('!').unwrap_or(&word);
        let regex = Regex::new(&format!("^{source}$")).ok();
        let is_glob = source.starts_with('/') || source.ends_with('/') || source.contains("/*");
        let fault = match () {
            () if regex.is_none() => Some(
                "this is no regular expression that revpin can read, so it applies to every file",
            ),
            () => is_glob.then_some(
                "as a regular expression this misses the files that it seems to name: write `docs/.*` for a directory, with no `/` first",
            ),
        };
        (Self { regex, is_negated: word.starts_with('!') }, fault)
    }

    pub(super) fn matches(&self, path: &str) -> bool {
        self.regex.as_ref().is_none_or(|regex| regex.is_match(path) != self.is_negated)
    }
}

/// A `\` stands for the character after it, before the expression is read.
fn unescaped(written: &str) -> String {
    let mut characters = written.chars();
    let next =
        || characters.next().and_then(|it| if it == '\\' { characters.next() } else { Some(it) });
    std::iter::from_fn(next).collect()
}
