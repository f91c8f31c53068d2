//! Finding the policy: in the version that a change will land on, never in the change.

use std::path::Path;

use review_coverage::{Policy, PolicyError, Report};
use review_files::FileError;
use review_model::Journal;

use super::owners;
use crate::reading::workspace::Version;
use crate::{FlowError, Warnings};

pub(crate) const FILE: &str = "revpin.toml";

/// A policy file.
struct Written {
    name: String,
    text: String,
}

/// The policy of `landing`, or else the one in `fallback`, or else the default.
pub(crate) fn read(
    landing: &Version,
    fallback: Option<&Path>,
    warnings: &mut Warnings,
) -> Result<Policy, FlowError> {
    parse(find(landing, fallback, warnings)?.as_ref(), landing)
}

/// The same with its owners, and its text.
pub(crate) fn with_owners(
    landing: &Version,
    fallback: Option<&Path>,
    warnings: &mut Warnings,
) -> Result<(Policy, Option<String>), FlowError> {
    let written = find(landing, fallback, warnings)?;
    let policy = owners::add_to(parse(written.as_ref(), landing)?, landing, warnings)?;
    Ok((policy, written.map(|written| written.text)))
}

/// The one that `journal` says was applied last.
pub(super) fn recorded(journal: &Journal, base: &Version) -> Result<Policy, FlowError> {
    let name = "the recorded policy".to_owned();
    let written = journal.policy().map(|text| Written { name, text: text.to_owned() });
    let owners = journal.owners().map(|(path, text)| owners::syntax(base.kind).1(path, text));
    Ok(parse(written.as_ref(), base)?.with_owners(owners.unwrap_or_default()))
}

fn find(
    landing: &Version,
    fallback: Option<&Path>,
    warnings: &mut Warnings,
) -> Result<Option<Written>, FlowError> {
    let decode = |name: String, bytes: &[u8]| {
        Ok::<_, FlowError>(Written { text: review_files::decode(&name, bytes)?.into_owned(), name })
    };
    let files = landing.tree.files_in("", |name| name == FILE)?;
    let mut found = landing.tree.read_each(&files.iter().collect::<Vec<_>>(), |_, bytes| {
        decode(landing.tree.describe(FILE), bytes?)
    })?;
    match (found.pop(), fallback) {
        (Some(own), Some(fallback)) => {
            warnings.add(format!(
                "{} is not used, since {} has a {FILE} of its own",
                fallback.display(),
                landing.name
            ));
            own.map(Some)
        }
        (None, Some(fallback)) => {
            decode(fallback.display().to_string(), &review_files::read(fallback)?).map(Some)
        }
        (own, None) => own.transpose(),
    }
}

fn parse(written: Option<&Written>, landing: &Version) -> Result<Policy, FlowError> {
    let Some(Written { name, text }) = written else { return Ok(Policy::default()) };
    let policy: Policy = text.parse().map_err(|error: PolicyError| {
        FileError::typed(name, text, error.line(), error.column(), error.message())
    })?;
    Ok(policy.guarding(landing.tree.route(FILE)?))
}

/// What is wrong with the policy that a change brings. Merged, it would stop every review, its own repair's too.
pub(crate) fn fault_in_change(head: &Version, report: &Report) -> Option<String> {
    report.blocks().iter().find(|block| block.label().as_str() == FILE && !block.is_reverted())?;
    let fault = read(head, None, &mut Warnings::default()).err()?;
    Some(format!(
        "once this is merged no pull request can be judged, so mend its policy first: {fault}"
    ))
}
