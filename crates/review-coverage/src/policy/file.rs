//! Reading `revpin.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::str::FromStr;

use globset::{GlobBuilder, GlobSet};
use review_model::{Login, Role, Team};
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use toml::Spanned;

use super::{Exemption, Gate, Member, Policy, Requirement, Roster};

/// What is wrong with a `revpin.toml`, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct PolicyError {
    line: usize,
    column: usize,
    message: String,
}

impl PolicyError {
    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The cause and the remedy.
    pub fn message(&self) -> &str {
        &self.message
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    ignore: Vec<Spanned<String>>,
    folios: Vec<Spanned<String>>,
    gate: Gate,
    roles: BTreeMap<Role, ListOrTable>,
    teams: BTreeMap<Spanned<String>, Vec<Spanned<String>>>,
    require: Vec<WrittenRequirement>,
    exempt: Vec<WrittenExemption>,
    fix: Fix,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[require]]` table")]
struct WrittenRequirement {
    paths: Option<Vec<Spanned<String>>>,
    role: Option<Spanned<Role>>,
    count: Option<NonZeroUsize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an `[[exempt]]` table")]
struct WrittenExemption {
    authors: Vec<Spanned<String>>,
    paths: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRole {
    members: Vec<Spanned<String>>,
    paths: Option<Vec<Spanned<String>>>,
}

/// Serde's untagged enums would lose the spans, and the name of a misspelt key.
struct ListOrTable(WrittenRole);

impl<'de> Deserialize<'de> for ListOrTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = WrittenRole;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("a sequence, or `{ members = [...], paths = [...] }`")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<WrittenRole, A::Error> {
                let members = Vec::deserialize(SeqAccessDeserializer::new(list))?;
                Ok(WrittenRole { members, paths: None })
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<WrittenRole, A::Error> {
                WrittenRole::deserialize(MapAccessDeserializer::new(table))
            }
        }

        deserializer.deserialize_any(Either).map(Self)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct Fix {
    test: Vec<Vec<String>>,
}

/// A message about some bytes of the file.
type Fault = (Range<usize>, String);

impl FromStr for Policy {
    type Err = PolicyError;

    fn from_str(text: &str) -> Result<Self, PolicyError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let written = toml::from_str(text)
            .map_err(|error| (error.span().unwrap_or_default(), explain(error.message())));
        written.and_then(check).map_err(|(span, message)| {
            let before = text.get(..span.start).unwrap_or_default();
            let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
            PolicyError { line: before.split('\n').count(), column, message }
        })
    }
}

/// Serde names the unknown word and then the known ones, each in backticks.
fn explain(message: &str) -> String {
    const KEYS: [(&str, &[&str]); 7] = [
        ("above the first table", &["ignore", "folios"]),
        ("under `[gate]`", &["verdicts", "approvals", "self_review", "comments", "threads"]),
        (
            "under `[gate]`",
            &["codeowners", "two_people", "approve_resolves", "approve_words", "override"],
        ),
        ("under `[[require]]`", &["paths", "role", "count"]),
        ("under `[[exempt]]`", &["authors"]),
        ("into a role's table under `[roles]`", &["members"]),
        ("under `[fix]`", &["test"]),
    ];
    let mut words = message.split('`').skip(1).step_by(2);
    let (true, Some(unknown)) = (message.starts_with("unknown "), words.next()) else {
        return message
            .replace("a sequence", "a list in square brackets")
            .replace("a nonzero usize", "a whole number from 1");
    };
    let nearest = words
        .min_by_key(|known| strsim::osa_distance(&unknown.to_lowercase(), known))
        .unwrap_or_default();
    match KEYS.iter().find(|(_, keys)| keys.contains(&unknown)) {
        _ if message.starts_with("unknown variant") => {
            format!("{}; the nearest is `{nearest}`", message.replacen("variant", "value", 1))
        }
        Some((place, _)) => format!("`{unknown}` is no key here: move it {place}"),
        None => {
            let mut elsewhere =
                KEYS.iter().flat_map(|(place, keys)| keys.iter().map(move |key| (key, place)));
            let is_nearer = |key: &str| {
                strsim::osa_distance(unknown, key) == 1
                    && strsim::osa_distance(unknown, nearest) > 1
            };
            let nearest = elsewhere
                .find(|(key, _)| is_nearer(key))
                .map_or(format!("`{nearest}`"), |(key, place)| format!("`{key}` {place}"));
            format!("`{unknown}` is not a key: the nearest is {nearest}")
        }
    }
}

fn check(written: Written) -> Result<Policy, Fault> {
    let optional = |paths: Option<Vec<_>>| paths.as_deref().map(globs).transpose();
    let roster = |(role, ListOrTable(WrittenRole { members, paths }))| {
        Ok((role, Roster { members: all(&members, member)?, paths: optional(paths)? }))
    };
    let roles: BTreeMap<Role, Roster> = all(written.roles, roster)?;
    let listed = |role: &Spanned<Role>| {
        let name = role.get_ref();
        let remedy =
            format!("no role `{name}` is listed: add `{name} = [\"LOGIN\"]` under `[roles]`");
        if roles.contains_key(name) { Ok(name.clone()) } else { Err((role.span(), remedy)) }
    };
    written.gate.overriding.as_ref().map(listed).transpose()?;
    let requirement = |WrittenRequirement { paths, role, count }| {
        Ok(Requirement {
            role: role.as_ref().map(listed).transpose()?,
            paths: optional(paths)?,
            count: count.map_or(1, NonZeroUsize::get),
        })
    };
    let exemption = |WrittenExemption { authors, paths }| {
        Ok(Exemption { authors: all(&authors, login)?, paths: globs(&paths)? })
    };
    Ok(Policy {
        ignore: globs(&written.ignore)?,
        folios: all(&written.folios, relative)?,
        approve_words: all(&written.gate.approve_words, word)?,
        gate: written.gate,
        requirements: all(written.require, requirement)?,
        exemptions: all(written.exempt, exemption)?,
        roles,
        teams: all(&written.teams, |(name, members)| Ok((team(name)?, all(members, login)?)))?,
        test_commands: written.fix.test,
        ..Policy::default()
    })
}

fn all<W, T, Checked: FromIterator<T>>(
    written: impl IntoIterator<Item = W>,
    check: impl Fn(W) -> Result<T, Fault>,
) -> Result<Checked, Fault> {
    written.into_iter().map(check).collect()
}

fn member(written: &Spanned<String>) -> Result<Member, Fault> {
    let name = written.get_ref().trim().trim_start_matches('@');
    let member = name.parse().ok().filter(|_| !name.contains([',', ' ']));
    member.ok_or_else(|| misnamed(written, "one login or team: give each its own quotes"))
}

fn login(written: &Spanned<String>) -> Result<Login, Fault> {
    match member(written)? {
        Member::Person(login) => Ok(login),
        Member::Team(_) => Err(misnamed(written, "a login: list each account here")),
    }
}

fn team(written: &Spanned<String>) -> Result<Team, Fault> {
    let team = member(written).ok().and_then(|member| member.team().cloned());
    team.ok_or_else(|| misnamed(written, "a team: write `\"ORGANISATION/TEAM\"`, with the quotes"))
}

/// An empty one would start every line.
fn word(written: &Spanned<String>) -> Result<String, Fault> {
    let word = written.get_ref().trim();
    let word = Some(word.to_owned()).filter(|word| !word.is_empty() && !word.contains([',', '\n']));
    word.ok_or_else(|| misnamed(written, "one word that approves: write `[\"ACK\", \"LGTM\"]`"))
}

fn misnamed(written: &Spanned<String>, expected: &str) -> Fault {
    (written.span(), format!("`{}` is not {expected}", written.get_ref()))
}

/// A path from the repository's root, with no slash at either end.
fn relative(written: &Spanned<String>) -> Result<String, Fault> {
    let names: Vec<&str> =
        written.get_ref().split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    if names.contains(&"..")
        || written.get_ref().contains('\\')
        || written.get_ref().starts_with('!')
    {
        let message = format!(
            "`{}` is not a path from the repository's root: use `/`, and neither `..` nor `!`",
            written.get_ref()
        );
        return Err((written.span(), message));
    }
    Ok(names.join("/"))
}

/// `*` stays within one name, and `**` does not. A pattern with no wildcard also names all that is below it.
fn globs(patterns: &[Spanned<String>]) -> Result<GlobSet, Fault> {
    let mut set = GlobSet::builder();
    for written in patterns {
        let pattern = relative(written)?;
        let is_directory =
            written.get_ref().ends_with('/') || !pattern.contains(['*', '?', '[', '{']);
        let below =
            is_directory.then(|| format!("{pattern}/**").trim_start_matches('/').to_owned());
        for pattern in
            (!written.get_ref().ends_with('/')).then_some(pattern).into_iter().chain(below)
        {
            let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
            set.add(glob.map_err(|error| {
                (written.span(), format!("`{}` is not a glob: {}", written.get_ref(), error.kind()))
            })?);
        }
    }
    set.build().map_err(|error| {
        (patterns.first().map(Spanned::span).unwrap_or_default(), error.to_string())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stays_within_a_name_and_a_directory_covers_what_is_below() {
        let policy: Policy =
            "\u{feff}ignore = [\r\n'*.lock', '/gen/**', './vendor', 'a/*/']\r\n".parse().unwrap();
        for (path, is_ignored) in [
            ("x.lock", true),
            ("a/x.lock", false),
            ("gen/a/b", true),
            ("vendor/a/b", true),
            ("vendors", false),
            ("a/b/c/d", true),
        ] {
            assert_eq!(policy.ignores(path), is_ignored, "{path}");
        }
    }

    #[test]
    fn each_mistake_is_named_with_its_line() {
        for (text, line, remedy) in [
            ("\nignores = []", 2, "the nearest is `ignore`"),
            ("verdict = false", 1, "the nearest is `verdicts` under `[gate]`"),
            ("[gates]", 1, "the nearest is `gate`"),
            ("[gate]\nself-review = true", 2, "the nearest is `self_review`"),
            ("[gate]\nignore = []", 2, "move it above the first table"),
            ("[gate]\nthreads = 'count'", 2, "the nearest is `counted`"),
            ("[gate]\nverdicts = 'no'", 2, "expected a boolean"),
            ("ignore = '*.lock'", 1, "a list in square brackets"),
            ("ignore = ['[']", 1, "is not a glob"),
            ("folios = ['../x']", 1, "from the repository's root"),
            ("[roles]\nSME = ['ana']", 2, "is not a role"),
            ("[roles]\nsme = ['ana, ben']", 2, "give each its own quotes"),
            ("[roles]\nsme = 'ana'", 2, "a list in square brackets, or `{ members"),
            ("[roles]\nsme = { member = ['ana'] }", 2, "the nearest is `members`"),
            ("[roles.sme]\nmembers = []\npaths = ['[']", 3, "is not a glob"),
            ("[teams]\ndoctors = ['ana']", 2, "ORGANISATION/TEAM"),
            ("[teams]\n'acme/a' = ['@acme/b']", 2, "list each account"),
            ("[gate]\noverride = 'on-call'", 2, "no role `on-call` is listed"),
            ("[gate]\napprove_words = ['ACK', ' ']", 2, "one word that approves"),
            ("two_people = true", 1, "move it under `[gate]`"),
            ("[[exempt]]\nauthors = ['dependabot[bot]']", 1, "missing field `paths`"),
            ("[[require]]\npaths = ['a']\nrole = 'sme'", 3, "under `[roles]`"),
            (
                "[roles]\nsme = []\n[[require]]\npaths = ['a']\nrole = 'sme'\ncount = 0",
                6,
                "a whole number from 1",
            ),
        ] {
            let error = text.parse::<Policy>().unwrap_err();
            assert!(error.line == line && error.message.contains(remedy), "{text}: {error}");
        }
    }
}
