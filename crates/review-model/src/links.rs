//! What follows from the web address of a pull request, which each forge writes in its own way.

use crate::Commit;

const ON_GITEA: &str = "pulls";

/// The repository's address, and the word before the number.
fn split(pull_url: &str) -> Option<(&str, &str)> {
    pull_url.trim_end_matches('/').rsplit_once('/')?.0.rsplit_once('/')
}

/// The kind of forge that has the comment at `url`, as a record names it.
pub(crate) fn provider(url: &str) -> &'static str {
    if split(url).is_some_and(|(_, route)| route == ON_GITEA) { "gitea" } else { "github" }
}

/// The web addresses of the files of one commit.
#[derive(Clone, Debug)]
pub struct FileLinks {
    root: String,
    /// Asks for the source, since a document that is rendered has no lines to point to.
    as_source: &'static str,
}

impl FileLinks {
    /// For `commit`, beside the pull request at `pull_url`, which shows how its forge writes addresses.
    pub fn new(pull_url: &str, commit: &Commit) -> Option<Self> {
        let (repository, route) = split(pull_url)?;
        let (route, as_source) = match route {
            "pull" => ("blob", "plain=1"),
            ON_GITEA => ("src/commit", "display=source"),
            _ => return None,
        };
        Some(Self { root: format!("{repository}/{route}/{commit}"), as_source })
    }

    /// That of `path`, which is encoded already, and of its `lines`, such as `L3-L9`.
    pub fn to(&self, path: &str, lines: Option<&str>) -> String {
        let lines = lines.map(|lines| format!("?{}#{lines}", self.as_source));
        format!("{}/{path}{}", self.root, lines.unwrap_or_default())
    }
}
