//! Keeping this machine's paths out of what others read.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// What comes before a path, and a path that starts at a root. That of a web address follows a letter.
static ABSOLUTE: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"(?:file://)?/|[A-Za-z]:[\\/]|~/|\$\{?WORKFLOW_REVIEW_WORKTREE_ROOT\}?/";
    Regex::new(&format!(r#"(^|[\s(\[<"'`=,*]|:\s)((?:{start})[^\s()\[\]<>"'`,;:*]+)"#))
        .expect("it is valid")
});
/// The part of a path up to the root of a snapshot, of ours or of the workflow that they come from.
static SNAPSHOT: LazyLock<Regex> = LazyLock::new(|| {
    let roots =
        r"^.*/revpin-snapshot|^.*(?:/workflow-review-worktrees|WORKTREE_ROOT\}?)(?:/[^/]+)?";
    Regex::new(&format!("(?:{roots})(?:/|$)")).expect("it is valid")
});
/// Places that differ from one machine to the next. `/etc/hosts` and `/api/users` do not.
static PERSONAL: LazyLock<Regex> = LazyLock::new(|| {
    let homes = r"/(?:home|Users|mnt|media|Volumes|work|workspaces?|builds|__w|github/workspace|tmp|private|var/folders|var/tmp)/[^/]+/";
    Regex::new(&format!("^(?:{homes}|/root/|[A-Za-z]:/)")).expect("it is valid")
});

/// What is known of where the repository is on this machine.
#[derive(Clone, Debug, Default)]
pub struct LocalPaths {
    /// Directories that hold its files.
    pub roots: Vec<String>,
    /// Files of it, by which a path from another checkout is recognised.
    pub files: Vec<String>,
}

impl LocalPaths {
    /// `path` from the repository's root, with no `.` or `..`. Nothing if it is outside.
    pub fn relative(&self, path: &str) -> Option<String> {
        let path = path.trim().trim_start_matches("file://").replace('\\', "/");
        let is_absolute =
            path.starts_with(['/', '~', '$']) && path.contains('/') && !self.files.contains(&path)
                || path.get(1..3) == Some(":/");
        let mut parts = Vec::new();
        for part in if is_absolute { self.inside(&path)? } else { &path }.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ => parts.push(part),
            }
        }
        Some(parts.join("/"))
    }

    fn inside<'a>(&self, path: &'a str) -> Option<&'a str> {
        let under = |root: &String| {
            let rest = path.strip_prefix(root.replace('\\', "/").trim_end_matches('/'))?;
            rest.strip_prefix('/').or(rest.is_empty().then_some(rest))
        };
        let ending = |file: &String| {
            Some(&path[path.strip_suffix(file.as_str())?.strip_suffix('/')?.len() + 1..])
        };
        let of_another_checkout =
            || self.files.iter().filter_map(ending).max_by_key(|rest| rest.len());
        (SNAPSHOT.find(path).map(|root| &path[root.end()..]))
            .or_else(|| self.roots.iter().filter(|root| root.len() > 1).find_map(under))
            .or_else(|| of_another_checkout().filter(|_| PERSONAL.is_match(path)))
    }

    /// `text` with each path into the repository made relative, and of any other personal one only the last part.
    pub fn scrub(&self, text: &str) -> String {
        // A root may have spaces in it, which would end the path below.
        let spaced = self.roots.iter().filter(|root| root.contains(' '));
        let text = spaced.fold(text.to_owned(), |text, root| {
            text.replace(&format!("{}/", root.trim_end_matches('/')), "")
        });
        let replace = |found: &Captures<'_>| {
            let path = found[2].trim_start_matches("file://").replace('\\', "/");
            let shown = match self.inside(&path) {
                Some("") => ".".to_owned(),
                Some(relative) => relative.to_owned(),
                None if PERSONAL.is_match(&path) => Self::last_part(&path),
                None => found[2].to_owned(),
            };
            format!("{}{shown}", &found[1])
        };
        ABSOLUTE.replace_all(&text, replace).into_owned()
    }

    /// A path outside the repository, as it may be shown.
    pub fn last_part(path: &str) -> String {
        format!("…/{}", path.rsplit(['/', '\\']).next().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths() -> LocalPaths {
        LocalPaths {
            roots: vec!["/srv/my shop/".into(), "/srv/shop".into()],
            files: vec!["src/a.rs".into()],
        }
    }

    #[test]
    fn local_paths_go_and_other_slashes_stay() {
        for (written, shown) in [
            ("See `/srv/my shop/b.rs:3` and /srv/shop/c.rs.", "See `b.rs:3` and c.rs."),
            ("(/x/shop-review-7-ab/revpin-snapshot/b.rs)", "(b.rs)"),
            ("/tmp/workflow-review-worktrees/shop-review-7/b.rs", "b.rs"),
            ("${WORKFLOW_REVIEW_WORKTREE_ROOT}/shop-review-7/b.rs", "b.rs"),
            (r"file:///home/ana/shop/src/a.rs C:\Users\ana\src\a.rs", "src/a.rs src/a.rs"),
            ("It reads /Users/ana/notes.txt", "It reads …/notes.txt"),
        ] {
            assert_eq!(paths().scrub(written), shown);
        }
        let harmless =
            "GET /home/feed, /etc/hosts, /tmp/lock, a / b, https://example.org/home/ana/src/a.rs";
        assert_eq!(paths().scrub(harmless), harmless);
    }

    #[test]
    fn a_path_is_inside_or_it_is_not() {
        for path in [
            "./src/a.rs",
            r"src\a.rs",
            "/srv/shop/src/x/../a.rs",
            "/home/runner/work/shop/src/a.rs",
        ] {
            assert_eq!(paths().relative(path).as_deref(), Some("src/a.rs"), "{path}");
        }
        for path in [
            "../a.rs",
            "src/../../a.rs",
            "/etc/src/a.rs",
            "/srv/shopping/b.rs",
            "/srv/shop/../b",
            "D:/b.rs",
        ] {
            assert_eq!(paths().relative(path), None, "{path}");
        }
    }
}
