//! Getting objects from another repository, with the `git` program. Nothing is checked out.

use std::collections::HashMap;

use secrecy::{ExposeSecret, SecretString};

use crate::{GitError, ObjectId, Repository, program};

/// A server that stops sending is given up on.
const PATIENCE: [(&str, &str); 2] = [("http.lowSpeedLimit", "1"), ("http.lowSpeedTime", "60")];

/// Another repository, and how to be let in.
#[derive(Clone, Debug)]
pub struct Remote {
    /// A remote's name, or an address.
    pub address: String,
    /// An origin such as `https://github.com`, and the `Authorization` value that goes there alone.
    pub authorization: Option<(String, SecretString)>,
}

impl Repository {
    /// The commits that those of `refs` point to in `remote`. Each must be a full name.
    pub fn remote_tips(
        &self,
        remote: &Remote,
        refs: &[String],
    ) -> Result<HashMap<String, ObjectId>, GitError> {
        let listed = self.reach(remote, &["ls-remote"], refs)?;
        let tip = |line: &str| {
            let (id, name) = line
                .split_once('\t')
                .filter(|(_, name)| refs.iter().any(|wanted| wanted == name))?;
            Some((name.to_owned(), ObjectId(id.parse().ok()?)))
        };
        Ok(String::from_utf8_lossy(&listed).lines().filter_map(tip).collect())
    }

    /// A branch of `remote` that rules out one called `branch`: git cannot hold both `a` and `a/b`.
    pub fn remote_branch_in_the_way(
        &self,
        remote: &Remote,
        branch: &str,
    ) -> Result<Option<String>, GitError> {
        let listed = self.reach(remote, &["ls-remote", "--heads"], &[])?;
        let is_under = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'))
        };
        Ok(String::from_utf8_lossy(&listed)
            .lines()
            .filter_map(|line| Some(line.split_once("\trefs/heads/")?.1))
            .find(|other| is_under(branch, other) || is_under(other, branch))
            .map(str::to_owned))
    }

    /// Fetches `wanted`: full ref names or commit ids. In a clone, no ref is made or moved.
    pub fn fetch(&self, remote: &Remote, wanted: &[String]) -> Result<(), GitError> {
        self.fetch_with(remote, wanted, &[])
    }

    /// The same for refs whose `tips` are known. In a clone each is noted, though as no ref, so that
    /// the next fetch can tell the server what is here already.
    pub fn fetch_tips(&self, remote: &Remote, tips: &[(String, ObjectId)]) -> Result<(), GitError> {
        let names = Vec::from_iter(tips.iter().map(|(name, _)| name.clone()));
        let note_of = |name: &str| self.git_dir.join("revpin-fetched").join(name.replace('/', "%"));
        let is_noted = |name: &&String| !self.is_ours && name.starts_with("refs/heads/");
        let had = names
            .iter()
            .filter(is_noted)
            .filter_map(|name| std::fs::read_to_string(note_of(name)).ok());
        let had = had.filter_map(|id| self.find_commit(&id).ok()?);
        let hints = Vec::from_iter(had.map(|id| format!("--negotiation-tip={id}")));
        // Git may have pruned a part of what no ref holds.
        if hints.is_empty()
            || self
                .fetch_with(
                    remote,
                    &names,
                    &[&hints[..], &["--negotiation-tip=refs/*".into()]].concat(),
                )
                .is_err()
        {
            self.fetch(remote, &names)?;
        }
        for (name, tip) in tips.iter().filter(|(name, _)| is_noted(&name)) {
            // Without a note, the next fetch only takes longer.
            let note = note_of(name);
            _ = note.parent().map(std::fs::create_dir_all);
            _ = std::fs::write(note, tip.to_string());
        }
        Ok(())
    }

    fn fetch_with(
        &self,
        remote: &Remote,
        wanted: &[String],
        flags: &[String],
    ) -> Result<(), GitError> {
        // A bare copy is our own, and with refs it need not fetch the same history again.
        let refspec = |name: &String| match name.strip_prefix("refs/").filter(|_| self.is_ours) {
            Some(rest) => format!("+{name}:refs/revpin/{rest}"),
            None => name.clone(),
        };
        let quietly = [
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-recurse-submodules",
            "--no-write-fetch-head",
            "--no-auto-gc",
            "--refmap=",
        ];
        let command = Vec::from_iter(quietly.into_iter().chain(flags.iter().map(String::as_str)));
        self.reach(remote, &command, &wanted.iter().map(refspec).collect::<Vec<_>>()).map(drop)
    }

    pub(crate) fn reach(
        &self,
        remote: &Remote,
        command: &[&str],
        names: &[String],
    ) -> Result<Vec<u8>, GitError> {
        self.reach_without(remote, command, names, &[])
    }

    pub(crate) fn reach_without(
        &self,
        remote: &Remote,
        command: &[&str],
        names: &[String],
        withheld: &[std::ffi::OsString],
    ) -> Result<Vec<u8>, GitError> {
        let mut settings: Vec<(String, String)> =
            PATIENCE.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
        if let Some((origin, value)) = &remote.authorization {
            // The empty value drops any header that is set already.
            let key = format!("http.{origin}/.extraHeader");
            settings.extend([
                (key.clone(), String::new()),
                (key, format!("Authorization: {}", value.expose_secret())),
            ]);
        }
        let arguments = [
            command,
            &["--", &remote.address],
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
        ]
        .concat();
        program::run_unattended(self.git_without(withheld), &arguments, &settings)
    }
}
