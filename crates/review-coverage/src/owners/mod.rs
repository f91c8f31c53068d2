//! Who owns each file: `CODEOWNERS`, as GitHub reads it.

mod index;
mod pattern;

use std::collections::BTreeMap;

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
    index: Index,
    faults: Vec<String>,
}

/// A line that gives files to owners, or to nobody.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) line: usize,
    /// The pattern, as written.
    pub(crate) files: String,
    pattern: Pattern,
    pub(crate) owners: Vec<Owner>,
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
    /// The owners, as written. Any one of them will do.
    pub owners: Vec<String>,
    /// The line of `CODEOWNERS` that says so, counted from 1, if any matches.
    pub line: Option<usize>,
}

impl CodeOwners {
    /// Where GitHub looks for the file. It reads only the first that it finds.
    pub const PATHS: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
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
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (written, line) in lines.zip(1..) {
            read.add(written, line);
        }
        Self { index: Index::of(read.rules.iter().map(|rule| &rule.pattern)), ..read }
    }

    fn add(&mut self, written: &str, line: usize) {
        let mut report = |why| self.faults.push(format!("{}, line {line}: {why}", self.path));
        match Rule::new(written, line) {
            Ok(rule) => {
                let owners = rule.iter().flat_map(|rule| &rule.owners);
                for Owner { written, .. } in owners.filter(|owner| owner.member.is_none()) {
                    report(format!(
                        "revpin cannot tell whose address `{written}` is, so that owner covers nothing: write their `@login`"
                    ));
                }
                self.rules.extend(rule);
            }
            Err(why) => report(format!("{why}, so GitHub skips the line, and so does revpin")),
        }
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
        let of_rule = |rule: &Rule| Ownership { owners: rule.names(), line: Some(rule.line) };
        self.rule_for(path).map(of_rule).unwrap_or_default()
    }

    /// A text that says the same of `files`, by the same line numbers, and has no other line.
    pub fn excerpt<'a>(&self, files: impl IntoIterator<Item = &'a str>) -> String {
        let rules = files.into_iter().filter_map(|file| self.rule_for(file));
        let (mut text, mut lines) = (String::new(), 0);
        for (line, rule) in BTreeMap::from_iter(rules.map(|rule| (rule.line, rule))) {
            text += &"\n".repeat(line - std::mem::replace(&mut lines, line) - 1);
            text += &format!("{} {}\n", rule.files, rule.names().join(" "));
        }
        text
    }

    /// The last line that matches, which alone applies.
    pub(crate) fn rule_for(&self, path: &str) -> Option<&Rule> {
        let names: Vec<&str> = path.split('/').collect();
        let last = self.index.candidates(&names).fold(None, |last, positions| {
            let mut later = positions.iter().rev().take_while(|&&position| Some(position) > last);
            later.find(|&&position| self.rules[position].pattern.matches(&names)).copied().or(last)
        });
        last.map(|position| &self.rules[position])
    }
}

impl Rule {
    /// Nothing for a blank line or a comment.
    fn new(written: &str, line: usize) -> Result<Option<Self>, String> {
        let (written, mut is_escaped) = (written.trim_start(), false);
        if written.is_empty() || written.starts_with('#') {
            return Ok(None);
        }
        let end = written.find(|character: char| {
            let was_escaped = is_escaped;
            is_escaped = character == '\\' && !was_escaped;
            character.is_whitespace() && !was_escaped
        });
        let (files, rest) = written.split_at(end.unwrap_or(written.len()));
        let owners = rest.split('#').next().unwrap_or_default().split_whitespace().map(Owner::new);
        Ok(Some(Self {
            line,
            files: files.to_owned(),
            pattern: Pattern::new(files)?,
            owners: owners.collect::<Result<_, _>>()?,
        }))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.owners.iter().map(|owner| owner.written.clone()).collect()
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> + Clone {
        self.owners.iter().filter_map(|owner| owner.member.as_ref())
    }
}

impl Owner {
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
