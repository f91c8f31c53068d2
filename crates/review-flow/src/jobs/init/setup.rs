//! The files that `init` keeps up to date, and how one that is there compares with them.

use review_forge::Unable;
use review_git::Tree;
use review_kg::StateBranch;
use review_model::Hash;

use super::archives::Runner;
use super::words::Words;
use super::{Archive, ProgramSource, templates};
use crate::{FlowError, Kind};

pub(crate) const SYNC: &str = ".github/workflows/revpin.yml";
pub(crate) const WAKE: &str = ".github/workflows/revpin-wake.yml";
pub(crate) const SCHEDULE: &str = ".github/workflows/revpin-schedule.yml";
pub(crate) const ON_GITEA: &str = ".gitea/workflows/revpin.yml";
const FOLIO: &str = ".github/workflows/revpin-folio.yml";
pub(crate) const RULESET: &str = ".github/rulesets/revpin.json";
pub(crate) const RECORD_RULESET: &str = ".github/rulesets/revpin-record.json";

/// A workflow's last line starts so, and ends with a hash of all the lines before.
const SEAL: &str = "# `revpin init --update` tells by this line whether the file was edited: ";
/// The hashes of the workflows that were written with no seal, with their blanks empty.
const UNSEALED: [&str; 3] = [
    "f4700a50e0eedac7131cda81b82142619e73425815678b2c151619c955947e92",
    "6b176968f668c82db6c5bb292477284a61732e3107b152e1e24e6bdbc21fa1d4",
    "2394b6133c34badb0a6a8260e7e5f27ea22b129d75e20314ce91a4ef8f5b1dec",
];

/// What the user chose. The workflows are the only place where it is kept.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setup {
    pub(crate) kind: Kind,
    pub(crate) source: ProgramSource,
    pub(crate) is_advisory: bool,
    /// The id of the GitHub App that sets the status.
    pub(crate) app: Option<u64>,
}

/// What the files depend on in the repository.
pub(crate) struct Layout {
    pub(crate) default_branch: String,
    pub(crate) state_branch: String,
    pub(crate) folios: Vec<String>,
}

/// A file as it should be, and as it is.
pub(crate) struct Managed {
    pub(crate) path: &'static str,
    pub(super) wanted: String,
    pub(crate) found: Option<String>,
    is_edited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Missing,
    Current,
    /// As an earlier run of `init` wrote it.
    Outdated,
    Edited,
}

impl Layout {
    pub(crate) fn of(
        tree: &Tree,
        default_branch: String,
        folios: Vec<String>,
    ) -> Result<Self, FlowError> {
        let state_branch = StateBranch::of(tree, folios.iter().map(String::as_str))?.name;
        Ok(Self { default_branch, state_branch, folios })
    }
}

impl Setup {
    /// That of the workflows in `tree` for this `kind` of forge, if it has any.
    pub(crate) fn of(tree: &Tree, kind: Kind) -> Result<Option<Self>, FlowError> {
        let each = match kind {
            Kind::Gitea => [text_of(tree, ON_GITEA)?, None],
            _ => [text_of(tree, SYNC)?, text_of(tree, SCHEDULE)?],
        };
        // Either one can turn a status green.
        let both = |first: Self, second: Self| Self {
            is_advisory: first.is_advisory || second.is_advisory,
            ..first
        };
        Ok(each.iter().flatten().map(|text| Self { kind, ..Self::read(text) }).reduce(both))
    }

    fn read(workflow: &str) -> Self {
        let lines = || workflow.lines().map(str::trim).filter(|line| !line.starts_with('#'));
        let value = |name: &str| {
            let rest = lines().find_map(|line| {
                line.strip_prefix("REVPIN_")?.strip_prefix(name)?.strip_prefix(':')
            })?;
            // A formatter may have changed the quotes, or dropped them.
            let value = rest.rsplit(['\'', '"']).nth(1).unwrap_or(rest).trim();
            Some(value.to_owned()).filter(|value| !value.is_empty() && !value.contains(['$', ' ']))
        };
        let archive = |runner: Runner| {
            let of = |kind: &str| value(&format!("{kind}_{}", runner.names().0));
            Archive::new(runner, of("ARCHIVE")?, &of("SHA256")?)
        };
        let source = ProgramSource {
            address: value("SOURCE"),
            rev: value("REV").unwrap_or(ProgramSource::default().rev),
            archives: Runner::ALL.into_iter().filter_map(archive).collect(),
        };
        let is_advisory =
            lines().any(|it| it.contains("revpin sync") && it.contains(templates::ADVISORY));
        let app = value("APP_ID").and_then(|id| id.parse().ok());
        Self { kind: Kind::default(), source, is_advisory, app }
    }

    /// What follows from finding no archives to pin, and `why` none were found.
    pub(super) fn without_new_archives(&self, why: &Unable) -> Option<String> {
        if self.source.has_archives() {
            return Some(format!(
                "the archives stay as they were pinned: pass `--release URL` to pin others ({why})"
            ));
        }
        let (address, effect) = (self.source.address.as_ref()?, Words::of(self.kind).no_archive);
        Some(format!(
            "no release archive of {address} was found, so {effect}: publish a release there, or pass `--release URL` ({why})"
        ))
    }

    /// The Actions secrets that it needs, each with what it must hold.
    pub(crate) fn secrets(&self) -> Vec<(&'static str, &'static str)> {
        let for_source = ("REVPIN_SOURCE_TOKEN", "a token that can read your copy of revpin");
        let for_app = self.app.map(|_| ("REVPIN_APP_KEY", "the private key of the App, which is installed here with \"Commit statuses: write\" and \"Members: read\""));
        self.source.is_private().then_some(for_source).into_iter().chain(for_app).collect()
    }

    /// Each file that this set-up has, beside what `tree` holds, which the `earlier` one wrote.
    pub(crate) fn files(
        &self,
        earlier: &Self,
        layout: &Layout,
        tree: &Tree,
    ) -> Result<Vec<Managed>, FlowError> {
        let compare = |((path, wanted), (_, before)): (_, (_, String))| {
            let found = text_of(tree, path)?;
            let is_ours =
                |text: &String| *text == before || is_sealed(text) || is_unsealed(text, layout);
            Ok(Managed { path, wanted, is_edited: !found.iter().all(is_ours), found })
        };
        self.texts(layout).into_iter().zip(earlier.texts(layout)).map(compare).collect()
    }

    fn texts(&self, layout: &Layout) -> Vec<(&'static str, String)> {
        if self.kind == Kind::Gitea {
            return vec![(
                ON_GITEA,
                seal(&templates::gitea_workflow(self, &layout.default_branch)),
            )];
        }
        let workflows = [
            (SYNC, templates::sync_workflow(self)),
            (WAKE, include_str!("revpin-wake.yml").to_owned()),
            (SCHEDULE, templates::scheduled_workflow(self, &layout.default_branch)),
        ];
        let of_folio =
            layout.folios.first().map(|it| (FOLIO, templates::folio_workflow(&self.source, it)));
        let sealed = workflows.into_iter().chain(of_folio).map(|(path, text)| (path, seal(&text)));
        let rulesets = [
            (RULESET, templates::ruleset(self)),
            (RECORD_RULESET, templates::record_ruleset(&layout.state_branch)),
        ];
        sealed.chain(rulesets).collect()
    }
}

impl Managed {
    pub(crate) fn standing(&self) -> Standing {
        match &self.found {
            None => Standing::Missing,
            Some(found) if *found == self.wanted => Standing::Current,
            Some(_) if self.is_edited => Standing::Edited,
            Some(_) => Standing::Outdated,
        }
    }

    /// The hunks of a unified diff from what is there to what should be.
    pub(super) fn diff(&self) -> String {
        review_blocks::hunks(self.found.as_deref().unwrap_or_default(), &self.wanted)
    }
}

/// Line endings and a byte-order mark are no edit.
fn text_of(tree: &Tree, path: &str) -> Result<Option<String>, FlowError> {
    let lines = |bytes: Vec<u8>| {
        review_files::decode_lossily(&bytes).lines().flat_map(|line| [line, "\n"]).collect()
    };
    Ok(tree.read(path)?.map(lines))
}

fn seal(text: &str) -> String {
    format!("{text}\n{SEAL}{}\n", &Hash::of(text).as_str()[..16])
}

fn is_sealed(text: &str) -> bool {
    text.rsplit_once(&format!("\n{SEAL}")).is_some_and(|(body, _)| seal(body) == text)
}

fn is_unsealed(text: &str, layout: &Layout) -> bool {
    let ProgramSource { address, rev, .. } = Setup::read(text).source;
    let values =
        [&layout.default_branch, &rev].into_iter().chain(&address).chain(layout.folios.first());
    let blank =
        values.fold(text.to_owned(), |text, value| text.replace(&format!("'{value}'"), "''"));
    UNSEALED.contains(&Hash::of(blank).as_str())
}
