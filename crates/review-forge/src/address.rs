//! Hosts, repositories and pull requests, as people and tools write them.

use std::fmt;
use std::str::FromStr;

use review_model::{InvalidValue, PullRequest, Repo};
use url::Url;

/// A forge's site: github.com, a `*.ghe.com` tenant, or someone's own server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host(String);

impl Host {
    /// The site called `name`, or at the address `name`.
    pub fn new(name: &str) -> Self {
        let name = name.split_once("://").map_or(name, |(_, rest)| rest);
        let name = name.split('/').next().unwrap_or_default().to_ascii_lowercase();
        let site = ["api.", "www.", "ssh."]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix))
            .map(|site| Self(site.to_owned()));
        site.filter(|site| !site.is_self_hosted()).unwrap_or(Self(name))
    }

    /// The site that `url` is on.
    pub fn of(url: &Url) -> Self {
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        Self::new(&format!("{}{port}", url.host_str().unwrap_or_default()))
    }

    /// The same site, with no port named.
    #[must_use]
    pub fn without_port(&self) -> Self {
        let split = self.0.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        Self(split.map_or(&*self.0, |(name, _)| name).to_owned())
    }

    /// Whether it is someone's own server, and not one that GitHub runs.
    pub fn is_self_hosted(&self) -> bool {
        self.0 != "github.com" && !self.0.ends_with(".ghe.com")
    }
}

impl Default for Host {
    fn default() -> Self {
        Self("github.com".to_owned())
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A repository as `[HOST/]OWNER/NAME`, as a web address, or as a git remote's address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RepoAddress {
    /// Its site, if that was written.
    pub host: Option<Host>,
    /// Its name there.
    pub repo: Repo,
}

impl FromStr for RepoAddress {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let (host, name) = match (Url::parse(text).ok().filter(Url::has_host), text.split_once(':'))
        {
            (Some(url), _) if url.scheme().starts_with("http") => {
                (Some(Host::of(&url)), url.path().to_owned())
            }
            (Some(url), _) => (url.host_str().map(Host::new), url.path().to_owned()),
            _ if text.matches('/').count() == 2 && !text.contains('@') => text
                .split_once('/')
                .map(|(host, name)| (Some(Host::new(host)), name.to_owned()))
                .unwrap_or_default(),
            (None, Some((login, name))) => {
                (login.rsplit('@').next().map(Host::new), name.to_owned())
            }
            (None, None) => (None, text.to_owned()),
        };
        let name = name.trim_matches('/');
        Ok(Self { host, repo: name.strip_suffix(".git").unwrap_or(name).parse()? })
    }
}

/// The web address of a pull request, or of anything on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PullAddress {
    /// Its site.
    pub host: Host,
    /// The pull request.
    pub pull: PullRequest,
}

impl PullAddress {
    /// Whether `url` goes on to name one comment or review.
    pub fn names_comment(url: &str) -> bool {
        ["#discussion_r", "#r", "#issuecomment-", "#pullrequestreview-"]
            .iter()
            .any(|mark| url.contains(mark))
    }

    /// Nothing if `text` is some other address, or none.
    pub fn parse(text: &str) -> Option<Self> {
        let url = Url::parse(text).ok()?;
        let pull_at = |names: &[&str]| {
            let [owner, name, "pull" | "pulls" | "issues", number] = names else { return None };
            Some(PullRequest::new(format!("{owner}/{name}").parse().ok()?, number.parse().ok()?))
        };
        // Someone's own server may be under a path.
        let (host, names) = (Host::of(&url), Vec::from_iter(url.path_segments()?));
        let starts = if host.is_self_hosted() { names.len() } else { 1 };
        Some(Self { pull: names.windows(4).take(starts).find_map(pull_at)?, host })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_is_read_in_every_usual_spelling() {
        for (text, host) in [
            ("acme/guide", None),
            ("git.example.org/acme/guide", Some("git.example.org")),
            ("https://www.github.com/acme/guide/", Some("github.com")),
            (
                "https://ana:secret@git.example.org:8443/acme/guide.git",
                Some("git.example.org:8443"),
            ),
            ("git@github.com:acme/guide.git", Some("github.com")),
            ("ssh://git@ssh.github.com:443/acme/guide.git", Some("github.com")),
        ] {
            let expected =
                RepoAddress { host: host.map(Host::new), repo: "acme/guide".parse().unwrap() };
            assert_eq!(text.parse(), Ok(expected), "{text}");
        }
        for text in ["guide", "acme/..", "a/b/c/d", "acme/gu ide"] {
            assert!(text.parse::<RepoAddress>().is_err(), "{text}");
        }
    }
}
