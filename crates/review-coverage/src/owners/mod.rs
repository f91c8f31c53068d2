//! Who owns each file: `CODEOWNERS`, as GitHub reads it or as Gitea does.

mod expression;
mod index;
mod pattern;

use std::collections::BTreeMap;

use expression::Expression;
use index::Index;
use pattern::Pattern;
use review_model::Hash;
use serde::Serialize;

use crate::policy::Member;

/// A `CODEOWNERS` file.
///
/// ```
/// use review_coverage::CodeOwners;
///
/// let owners = CodeOwners::new("CODEOWNERS", "*  @ana\ndocs/*  @acme/writers\n");
/// assert_eq!(owners.of("docs/guide.md").owners, ["@acme/writers"]);
/// assert_eq!(owners.of("docs/old/guide.md").line, Some(1));
/// ```
#[derive(Clone, Debug, Default)]
pub struct CodeOwners {
    path: String,
    rules: Vec<Rule>,
    /// Where the last line that matches is the only one that applies.
    index: Option<Index>,
    faults: Vec<String>,
}

/// A line that gives files to owners, or to nobody.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) line: usize,
    /// The pattern, as written.
    pub(crate) files: String,
    pattern: Files,
    pub(crate) owners: Vec<Owner>,
}

#[derive(Clone, Debug)]
enum Files {
    Glob(Pattern),
    Expression(Expression),
}

#[derive(Clone, Debug)]
pub(crate) struct Owner {
    pub(crate) written: String,
    /// Nothing for an e-mail address that does not say whose it is.
    pub(crate) member: Option<Member>,
}

/// Who owns one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ownership {
    /// The owners, as written. Any one of a line will do.
    pub owners: Vec<String>,
    /// The line of `CODEOWNERS` that says so, counted from 1, if any matches.
    pub line: Option<usize>,
    /// The earlier lines that apply as well, each with owners of its own. GitHub has none.
    #[serde(rename = "earlierLines", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub earlier_lines: Vec<usize>,
}

impl CodeOwners {
    /// Where GitHub looks for the file. It reads only the first that it finds.
    pub const PATHS: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
    /// Where Gitea does.
    pub const PATHS_ON_GITEA: [&str; 3] = ["CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS"];
    const LARGEST: usize = 3 << 20;

    /// The file at `path`, which holds `text`. What GitHub would skip becomes a [fault](Self::faults).
    pub fn new(path: &str, text: &str) -> Self {
        let mut read = Self { path: path.to_owned(), ..Self::default() };
        if text.len() > Self::LARGEST {
            read.faults.push(format!(
                "{path} is over 3 MB, so GitHub does not load it and no file has an owner: shorten it with wildcards"
            ));
            return read;
        }
        for (written, line) in lines_of(text) {
            match Rule::of_glob(written, line) {
                Ok(rule) => read.add(rule),
                Err(why) => read
                    .report(line, format!("{why}, so GitHub skips the line, and so does revpin")),
            }
        }
        let patterns = read.rules.iter().filter_map(|rule| match &rule.pattern {
            Files::Glob(pattern) => Some(pattern),
            Files::Expression(_) => None,
        });
        Self { index: Some(Index::of(patterns)), ..read }
    }

    /// The same as Gitea reads it: each line has a regular expression, and every line that matches applies.
    ///
    /// ```
    /// use review_coverage::CodeOwners;
    ///
    /// let owners = CodeOwners::of_expressions("CODEOWNERS", "docs/.* @ana\n!.*[.]md @ben\n");
    /// assert_eq!(owners.of("docs/logo.png").owners, ["@ana", "@ben"]);
    /// ```
    pub fn of_expressions(path: &str, text: &str) -> Self {
        let mut read = Self { path: path.to_owned(), ..Self::default() };
        for (written, line) in lines_of(text) {
            let (files, owners) = split(written, |it| it.is_whitespace() || it == '#');
            let (expression, fault) = Expression::new(files);
            let owners = Vec::from_iter(owners.map(Owner::on_gitea));
            if owners.is_empty() {
                read.report(line, "it names no owner, and takes none away, so it does nothing");
                continue;
            }
            fault.into_iter().for_each(|why| read.report(line, why));
            let (files, pattern) = (files.to_owned(), Files::Expression(expression));
            read.add(Rule { line, files, pattern, owners });
        }
        read
    }

    fn add(&mut self, rule: Rule) {
        for Owner { written, .. } in rule.owners.iter().filter(|owner| owner.member.is_none()) {
            self.report(rule.line, format!(
                "revpin cannot tell whose address `{written}` is, so that owner covers nothing: write their `@login`"
            ));
        }
        self.rules.push(rule);
    }

    fn report(&mut self, line: usize, why: impl std::fmt::Display) {
        self.faults.push(format!("{}, line {line}: {why}", self.path));
    }

    /// Where the file is in the repository. It is empty if there is none.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The lines that do not do what they seem to, each with its number and the reason.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Whether any owner is a team.
    pub fn names_a_team(&self) -> bool {
        self.members().any(|member| member.team().is_some())
    }

    /// A hash of what it says, which comments and spacing leave alone.
    pub fn digest(&self) -> Hash {
        let lines =
            self.rules.iter().map(|rule| format!("{} {}\n", rule.files, rule.names().join(" ")));
        Hash::of(String::from_iter(lines))
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> {
        self.rules.iter().flat_map(Rule::members)
    }

    /// Who owns the file at `path`.
    pub fn of(&self, path: &str) -> Ownership {
        let mut found = Ownership::default();
        for rule in self.rules_for(path) {
            let mut names = rule.names();
            names.retain(|name| !found.owners.contains(name));
            found.owners.extend(names);
            found.earlier_lines.extend(found.line.replace(rule.line));
        }
        found
    }

    /// A text that says the same of `files`, by the same line numbers, and has no other line.
    pub fn excerpt<'a>(&self, files: impl IntoIterator<Item = &'a str>) -> String {
        let rules = files.into_iter().flat_map(|file| self.rules_for(file));
        let (mut text, mut lines) = (String::new(), 0);
        for (line, rule) in BTreeMap::from_iter(rules.map(|rule| (rule.line, rule))) {
            text += &"\n".repeat(line - std::mem::replace(&mut lines, line) - 1);
            text += &format!("{} {}\n", rule.files, rule.names().join(" "));
        }
        text
    }

    pub(crate) fn rule_on(&self, line: usize) -> Option<&Rule> {
        Some(&self.rules[self.rules.binary_search_by_key(&line, |rule| rule.line).ok()?])
    }

    /// The lines that apply to the file at `path`, in their order.
    pub(crate) fn rules_for(&self, path: &str) -> Vec<&Rule> {
        let names: Vec<&str> = path.split('/').collect();
        let matches = |rule: &&Rule| match &rule.pattern {
            Files::Glob(pattern) => pattern.matches(&names),
            Files::Expression(expression) => expression.matches(path),
        };
        let Some(index) = &self.index else { return self.rules.iter().filter(matches).collect() };
        let last = index.candidates(&names).fold(None, |last, positions| {
            let mut later = positions.iter().rev().take_while(|&&position| Some(position) > last);
            later.find(|&&position| matches(&&self.rules[position])).copied().or(last)
        });
        Vec::from_iter(last.map(|position| &self.rules[position]))
    }
}

/// Those that are neither blank nor a comment, each with its number.
fn lines_of(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    lines.map(str::trim_start).zip(1..).filter(|(it, _)| !it.is_empty() && !it.starts_with('#'))
}

/// A line's pattern, up to the first character that `ends` it and is not escaped, and its owners.
fn split(written: &str, ends: fn(char) -> bool) -> (&str, impl Iterator<Item = &str>) {
    let mut is_escaped = false;
    let end = written.find(|character: char| {
        let was_escaped = is_escaped;
        is_escaped = character == '\\' && !was_escaped;
        ends(character) && !was_escaped
    });
    let (files, rest) = written.split_at(end.unwrap_or(written.len()));
    (files, rest.split('#').next().unwrap_or_default().split_whitespace())
}

impl Rule {
    fn of_glob(written: &str, line: usize) -> Result<Self, String> {
        let (files, owners) = split(written, char::is_whitespace);
        Ok(Self {
            line,
            files: files.to_owned(),
            pattern: Files::Glob(Pattern::new(files)?),
            owners: owners.map(Owner::new).collect::<Result<_, _>>()?,
        })
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.owners.iter().map(|owner| owner.written.clone()).collect()
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> + Clone {
        self.owners.iter().filter_map(|owner| owner.member.as_ref())
    }
}

impl Owner {
    /// The `@` may be left out there, and an e-mail address is nobody.
    fn on_gitea(written: &str) -> Self {
        let name = written.strip_prefix('@').unwrap_or(written);
        let member = name.parse().ok().filter(|_| !name.contains('@'));
        Self { written: written.to_owned(), member }
    }

    fn new(written: &str) -> Result<Self, String> {
        let is_plain = |text: &str, others: &str| {
            let fits = |it: char| it.is_ascii_alphanumeric() || others.contains(it);
            !text.is_empty() && text.chars().all(fits)
        };
        let invalid = || {
            format!("`{written:.80}` is not `@login`, `@organisation/team` or an e-mail address")
        };
        let member = match written.split_once('@').ok_or_else(invalid)? {
            ("", name) if is_plain(name, "-_") || name.contains('/') => {
                Some(name.parse().map_err(|_| invalid())?)
            }
            // GitHub's own private addresses are `LOGIN@…` or `ID+LOGIN@…`.
            (name, host) if host.eq_ignore_ascii_case("users.noreply.github.com") => {
                name.rsplit('+').next().and_then(|login| login.parse().ok())
            }
            (name, host) if is_plain(name, "._%+-'") && is_plain(host, ".-") => None,
            _ => return Err(invalid()),
        };
        Ok(Self { written: written.to_owned(), member })
    }
}
