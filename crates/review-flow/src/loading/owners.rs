//! Finding `CODEOWNERS`: beside the policy, never in the change.

use review_coverage::{CodeOwners, Policy};
use review_git::{Tree, path};

use super::policy;
use crate::reading::workspace::Version;
use crate::{FlowError, Kind, Warnings};

type Reader = fn(&str, &str) -> CodeOwners;

/// Where a forge of this kind looks for the file, and how it reads one.
pub(crate) fn syntax(kind: Kind) -> ([&'static str; 3], Reader) {
    match kind {
        Kind::Gitea => (CodeOwners::PATHS_ON_GITEA, CodeOwners::of_expressions),
        _ => (CodeOwners::PATHS, CodeOwners::new),
    }
}

/// The first that `tree` has, if any. A damaged byte in a comment must not stop every review.
pub(crate) fn find(tree: &Tree, kind: Kind) -> Result<Option<CodeOwners>, FlowError> {
    let (places, parse) = syntax(kind);
    for place in places {
        let (directory, name) = path::split(place);
        let files = tree.files_in(directory, |found| found == name)?;
        let mut read = tree.read_each(&Vec::from_iter(&files), |_, bytes| {
            Ok::<_, FlowError>(parse(place, &review_files::decode_lossily(bytes?)))
        })?;
        if let Some(owners) = read.pop() {
            return owners.map(Some);
        }
    }
    Ok(None)
}

/// `policy`, with the owners that `landing` names. Where they are only shown, no fault in them is an error.
pub(super) fn add_to(
    policy: Policy,
    landing: &Version,
    warnings: &mut Warnings,
) -> Result<Policy, FlowError> {
    match find(&landing.tree, landing.kind) {
        Ok(None) => Ok(policy),
        Ok(Some(owners)) if policy.needs_owners() => {
            let routes = [landing.tree.route(policy::FILE)?, landing.tree.route(owners.path())?];
            Ok(policy.guarding(routes.concat()).with_owners(owners))
        }
        Ok(Some(owners)) => {
            warn_of_faults(&owners, warnings);
            Ok(policy.with_owners(owners))
        }
        Err(error) if policy.needs_owners() => Err(error),
        Err(error) => {
            warnings.add(format!("owners are not shown: {error}"));
            Ok(policy)
        }
    }
}

/// Names the first, and counts the others.
pub(crate) fn warn_of_faults(owners: &CodeOwners, warnings: &mut Warnings) {
    match owners.faults() {
        [] => {}
        [only] => warnings.add(only),
        [first, others @ ..] => {
            warnings.add(format!("{first}; `revpin owners` lists {} more", others.len()));
        }
    }
}
