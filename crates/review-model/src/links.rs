//! Where a forge shows files.

use crate::Commit;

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
        let mut parts = pull_url.trim_end_matches('/').rsplitn(3, '/').skip(1);
        let (route, as_source) = match parts.next()? {
            "pull" => ("blob", "plain=1"),
            "pulls" => ("src/commit", "display=source"),
            _ => return None,
        };
        Some(Self { root: format!("{}/{route}/{commit}", parts.next()?), as_source })
    }

    /// That of `path`, which is encoded already, and of its `lines`, such as `L3-L9`.
    pub fn to(&self, path: &str, lines: Option<&str>) -> String {
        let lines = lines.map(|lines| format!("?{}#{lines}", self.as_source));
        format!("{}/{path}{}", self.root, lines.unwrap_or_default())
    }
}
