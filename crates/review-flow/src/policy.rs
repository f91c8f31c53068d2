//! Finding the policy: in the version that a change will land on, never in the change.

use std::path::Path;

use review_coverage::Policy;
use review_files::FileError;

use crate::workspace::Version;
use crate::{FlowError, Warnings};

pub(crate) const FILE: &str = "revpin.toml";

/// The policy of `landing`, or else the one in `fallback`, or else the default.
pub(crate) fn read(
    landing: &Version,
    fallback: Option<&Path>,
    warnings: &mut Warnings,
) -> Result<Policy, FlowError> {
    let (files, name) =
        (landing.tree.files_in("", |name| name == FILE)?, landing.tree.describe(FILE));
    let mut found = landing
        .tree
        .read_each(&files.iter().collect::<Vec<_>>(), |_, bytes| parse(&name, bytes?))?;
    match (found.pop(), fallback) {
        (Some(policy), Some(fallback)) => {
            warnings.add(format!(
                "{} is not used, since {} has a {FILE} of its own",
                fallback.display(),
                landing.name
            ));
            policy
        }
        (Some(policy), None) => policy,
        (None, Some(fallback)) => {
            parse(&fallback.to_string_lossy(), &review_files::read(fallback)?)
        }
        (None, None) => Ok(Policy::default()),
    }
}

fn parse(name: &str, bytes: &[u8]) -> Result<Policy, FlowError> {
    let policy = review_files::decode(name, bytes)?.parse::<Policy>();
    Ok(policy
        .map_err(|error| FileError::at(name, error.line(), error.column(), error.message()))?)
}
