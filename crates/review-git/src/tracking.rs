//! What a local branch is called on its remotes.

use crate::Repository;

impl Repository {
    /// The remote that `branch` is pushed to: a name or an address.
    pub fn push_remote(&self, branch: &str) -> String {
        let keys = [
            format!("branch.{branch}.pushRemote"),
            "remote.pushDefault".to_owned(),
            format!("branch.{branch}.remote"),
        ];
        keys.iter().find_map(|key| self.setting(key)).unwrap_or_else(|| "origin".to_owned())
    }

    /// The branches of other names that `branch` is pushed to or tracks, each after its remote.
    pub fn other_names(&self, branch: &str) -> Vec<(String, String)> {
        let remote = self.push_remote(branch);
        let refspecs = self.settings(&format!("remote.{remote}.push"));
        let pushed = refspecs.iter().filter_map(|refspec| target_of(refspec, branch));
        let mut names = Vec::from_iter(pushed.map(|name| (remote.clone(), name)));
        names.extend(self.tracked(branch).filter(|_| !self.has_left_upstream(branch, &remote)));
        names.retain(|(_, name)| name != branch);
        names.dedup();
        names
    }

    fn tracked(&self, branch: &str) -> Option<(String, String)> {
        const THIS_CLONE: &str = ".";
        let remote =
            self.setting(&format!("branch.{branch}.remote")).filter(|it| it != THIS_CLONE)?;
        Some((remote, short(&self.setting(&format!("branch.{branch}.merge"))?).to_owned()))
    }

    /// A branch that is pushed under its own name only started from what it tracks.
    fn has_left_upstream(&self, branch: &str, remote: &str) -> bool {
        !matches!(self.setting("push.default").as_deref(), Some("upstream" | "tracking"))
            && self.resolve(&format!("refs/remotes/{remote}/{branch}")).is_ok()
    }
}

fn short(name: &str) -> &str {
    name.strip_prefix("refs/heads/").unwrap_or(name)
}

/// The branch that `refspec` pushes `branch` to, if it applies.
fn target_of(refspec: &str, branch: &str) -> Option<String> {
    let (source, target) = refspec.trim_start_matches('+').split_once(':')?;
    let (source, target) = (short(source), short(target));
    match source.split_once('*') {
        Some((start, end)) => {
            Some(target.replacen('*', branch.strip_prefix(start)?.strip_suffix(end)?, 1))
        }
        None => (source == branch).then(|| target.to_owned()),
    }
}
