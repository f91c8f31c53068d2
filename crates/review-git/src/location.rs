//! The server behind a remote, as git's and SSH's settings have it. Nothing here connects to it.

use std::iter;

use crate::Repository;

/// Prints the settings for its arguments of the SSH program that git would run. As an alias it gets
/// git's own shell and configuration. OpenSSH looks for `~/.ssh` by the account and not by `$HOME`.
const SSH_SETTINGS: &str = r#"alias.revpin-ssh-settings=!settings() {
    own=${GIT_SSH_COMMAND:-$(git config core.sshCommand)}
    if test -n "$own"; then eval "$own" '-G "$@"'
    else "${GIT_SSH:-ssh}" -G "$@"; "${GIT_SSH:-ssh}" -F ~/.ssh/config -G "$@"
    fi
    true
}; settings"#;

/// A repository on some server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    host: String,
    path: String,
    /// What SSH is asked to connect to, if git goes that way.
    ssh_destination: Option<String>,
}

impl Location {
    /// Nothing for a path on this machine.
    fn parse(address: &str) -> Option<Self> {
        let (scheme, authority, path) = split(address)?;
        let with_port = authority.rsplit('@').next()?;
        let host = match scheme {
            "https" => with_port.trim_end_matches(":443"),
            "http" => with_port.trim_end_matches(":80"),
            _ => with_port.split(':').next()?,
        };
        let is_ssh = scheme.split('+').any(|part| part == "ssh");
        let path = path.trim_matches('/');
        (!host.is_empty()).then(|| Self {
            host: host.to_owned(),
            path: path.strip_suffix(".git").unwrap_or(path).to_owned(),
            ssh_destination: is_ssh.then(|| format!("ssh://{authority}")),
        })
    }

    /// The server's name. It has a port only if that is a web server's.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The repository's path there, without `.git`.
    pub fn path(&self) -> &str {
        &self.path
    }
}

/// The scheme, the authority and the path. Without a scheme, a colon before any slash means SSH.
fn split(address: &str) -> Option<(&str, &str, &str)> {
    if let Some((scheme, rest)) = address.split_once("://") {
        return rest.split_once('/').map(|(authority, path)| (scheme, authority, path));
    }
    let bracketed = address.strip_prefix('[').and_then(|rest| rest.split_once("]:"));
    let (authority, path) = bracketed.or(address.split_once(':'))?;
    (!authority.contains('/')).then_some(("ssh", authority, path))
}

impl Repository {
    /// The address that git fetches from for `remote`, a name or an address, once `insteadOf` is applied.
    pub fn address_in_use(&self, remote: &str) -> Option<String> {
        let printed = self.run(&["ls-remote", "--get-url", "--", remote]).ok()?;
        Some(String::from_utf8_lossy(&printed).trim().to_owned())
    }

    /// Where `remote` is as it is written, and then as git uses it. Either may be the site's own
    /// name: `insteadOf` expands short forms, and it also leads to mirrors.
    pub fn locations_of(&self, remote: String) -> impl Iterator<Item = Location> {
        let written = self.address_of(&remote).unwrap_or(remote.clone());
        let first = Location::parse(&written);
        let in_use =
            move || Location::parse(&self.address_in_use(&remote).filter(|it| *it != written)?);
        first.into_iter().chain(iter::once_with(in_use).flatten())
    }

    /// The same, each followed by where it leads if its host is an alias in SSH's settings.
    pub fn servers_of(&self, remote: String) -> impl Iterator<Item = Location> {
        self.locations_of(remote).flat_map(move |location| {
            let alias = location.clone();
            iter::once(location).chain(iter::once_with(move || self.behind(&alias)).flatten())
        })
    }

    fn behind(&self, alias: &Location) -> Option<Location> {
        let destination = alias.ssh_destination.as_ref()?;
        let printed = self.run(&["-c", SSH_SETTINGS, "revpin-ssh-settings", destination]);
        let printed = String::from_utf8(printed.unwrap_or_default()).unwrap_or_default();
        let mut names = printed.lines().filter_map(|line| line.strip_prefix("hostname "));
        let real = names.find(|name| !name.eq_ignore_ascii_case(&alias.host));
        let host = real.or_else(|| without_label(&alias.host))?;
        Some(Location { host: host.to_owned(), ..alias.clone() })
    }
}

/// An alias is by custom a host with a label, as in `example.org-work`. That has to do where SSH or
/// its settings are missing, as in a container that has only the clone.
fn without_label(alias: &str) -> Option<&str> {
    let last_dot = alias.rfind('.')?;
    Some(&alias[..last_dot + alias[last_dot..].find(['-', '_'])?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_address_gives_its_host_and_path() {
        for (address, host, destination) in [
            ("https://ana:secret@example.org:443/acme/guide/", "example.org", None),
            ("http://example.org:8080/acme/guide.git", "example.org:8080", None),
            ("git://example.org:9418/acme/guide.git", "example.org", None),
            ("git+ssh://git@Work:22/acme/guide", "Work", Some("ssh://git@Work:22")),
            ("[git@work:22]:acme/guide.git", "work", Some("ssh://git@work:22")),
            ("work:/acme/guide.git", "work", Some("ssh://work")),
        ] {
            let found = Location::parse(address).unwrap();
            assert_eq!(
                (found.host(), found.path(), found.ssh_destination.as_deref()),
                (host, "acme/guide", destination)
            );
        }
    }

    #[test]
    fn a_path_on_this_machine_has_no_host() {
        for address in ["../acme/guide", "/srv/guide.git", "./a:b/c", "file:///acme/guide", "."] {
            assert_eq!(Location::parse(address), None, "{address}");
        }
    }
}
