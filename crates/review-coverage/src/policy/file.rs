//! Reading `revpin.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::str::FromStr;

use globset::{GlobBuilder, GlobSet};
use review_model::{Login, Role};
use serde::Deserialize;
use toml::Spanned;

use super::{Gate, Policy, Requirement};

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
    roles: BTreeMap<Role, Vec<Spanned<String>>>,
    require: Vec<WrittenRequirement>,
    fix: Fix,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[require]]` table")]
struct WrittenRequirement {
    paths: Vec<Spanned<String>>,
    role: Spanned<Role>,
    count: Option<NonZeroUsize>,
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
    const KEYS: [(&str, &[&str]); 4] = [
        ("above the first table", &["ignore", "folios"]),
        ("under `[gate]`", &["verdicts", "approvals", "self_review", "comments", "threads"]),
        ("under `[[require]]`", &["paths", "role", "count"]),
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
    let members = |(role, members): (Role, Vec<_>)| {
        Ok((role, members.iter().map(login).collect::<Result<_, _>>()?))
    };
    let roles: BTreeMap<Role, Vec<Login>> =
        written.roles.into_iter().map(members).collect::<Result<_, Fault>>()?;
    let requirement = |WrittenRequirement { paths, role, count }| {
        if !roles.contains_key(role.get_ref()) {
            return Err((
                role.span(),
                format!(
                    "no role `{0}` is listed: add `{0} = [\"LOGIN\"]` under `[roles]`",
                    role.get_ref()
                ),
            ));
        }
        Ok(Requirement {
            paths: globs(&paths)?,
            role: role.into_inner(),
            count: count.map_or(1, NonZeroUsize::get),
        })
    };
    Ok(Policy {
        ignore: globs(&written.ignore)?,
        folios: written.folios.iter().map(relative).collect::<Result<_, _>>()?,
        gate: written.gate,
        requirements: written.require.into_iter().map(requirement).collect::<Result<_, _>>()?,
        roles,
        test_commands: written.fix.test,
        ..Policy::default()
    })
}

fn login(written: &Spanned<String>) -> Result<Login, Fault> {
    let name = written.get_ref().trim().trim_start_matches('@');
    let login = name.parse().ok().filter(|_| !name.contains(['/', ',', ' ']));
    login.ok_or_else(|| {
        (
            written.span(),
            format!("`{name}` is not one login: list each person, since teams are not looked up"),
        )
    })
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
            ("[roles]\nsme = ['@acme/team']", 2, "teams are not looked up"),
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
