//! Keeping this machine's paths out of what others read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// What comes before a path, and a path that starts at a root. That of a web address follows a letter.
static ABSOLUTE: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"(?:file://)?/|[A-Za-z]:[\\/]|~/|\$\{?WORKFLOW_REVIEW_WORKTREE_ROOT\}?/";
    let before = r"^|(?:^|\s)-[A-Za-z]+|[^\w/.~$})\]…-]";
    Regex::new(&format!(r#"({before})((?:{start})[^\s()\[\]{{}}<>"'`“”‘’«»,;:*|]+)"#))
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
    let always = r"/(?:home|Users|Volumes|__w|tmp|(?:private/)?var/(?:folders|tmp)|private/tmp)/[^/]+/|/root/|/github/workspace/|[A-Za-z]:/";
    // A route or an import may start like this too, but seldom ends in an extension.
    let of_files = r"(?:/(?:mnt|media|work|workspaces?|builds)/[^/]+/|~/[^./]).*\.\w+\.?$";
    Regex::new(&format!("^(?:{always}|{of_files})")).expect("it is valid")
});
/// Where containers usually have a repository.
const MOUNTS: [&str; 6] = ["/app", "/src", "/code", "/repo", "/workspace", "/github/workspace"];
/// What is under these is someone else's code, whatever its files are called.
const FOREIGN: [&str; 4] = ["node_modules", "site-packages", "vendor", ".cargo"];

/// What is known of where the repository is on this machine.
#[derive(Clone, Debug, Default)]
pub struct LocalPaths {
    /// Directories that hold its files.
    pub roots: Vec<String>,
}

impl LocalPaths {
    /// `path` from the repository's root, with no `.` or `..`. Nothing if it is outside.
    pub fn relative(&self, path: &str) -> Option<String> {
        let path = with_slashes(path);
        let is_absolute = is_absolute(&path);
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
        (SNAPSHOT.find(path).map(|root| &path[root.end()..]))
            .or_else(|| self.roots.iter().filter(|root| root.len() > 1).find_map(under))
    }

    /// Where another machine had the repository, if the `paths` that a tool wrote there and its `files` leave little doubt.
    pub fn root_behind(&self, paths: &[&str], files: &[&str]) -> Option<String> {
        let paths = paths.iter().map(|path| with_slashes(path)).filter(|path| is_absolute(path));
        let paths = BTreeSet::from_iter(paths);
        // Then the tool ran here, and whatever else it names is really outside.
        if paths.iter().any(|path| self.inside(path).is_some()) {
            return None;
        }
        let files = BTreeSet::from_iter(files.iter().copied());
        let mut found = BTreeMap::<&str, Vec<&str>>::new();
        for path in &paths {
            // Its longest ending that is a file.
            let mut splits = path.match_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
            if let Some((root, file)) = splits.find(|(_, file)| files.contains(file)) {
                found.entry(root).or_default().push(file);
            }
        }
        // One bare name, such as README.md, is in every project.
        found.retain(|root, files| {
            !root.split('/').any(|part| FOREIGN.contains(&part))
                && (files.len() > 1 || files[0].contains('/') || MOUNTS.contains(root))
        });
        let most = found.values().map(Vec::len).max()?;
        found.retain(|_, files| files.len() == most);
        let root = found.keys().next().filter(|root| found.len() == 1 && root.len() > 1)?;
        Some((*root).to_owned())
    }

    /// `text` with each path into the repository made relative, and of any other personal one only the last part.
    pub fn scrub(&self, text: &str) -> String {
        let mut roots =
            Vec::from_iter(self.roots.iter().map(|root| root.trim_end_matches(['/', '\\'])));
        roots.sort_by_key(|root| Reverse(root.len()));
        let roots = roots.into_iter().filter(|root| !root.is_empty());
        let text = roots.fold(text.to_owned(), |text, root| without_root(&text, root));
        let replace = |found: &Captures<'_>| {
            let path = with_slashes(&found[2]);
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

fn with_slashes(path: &str) -> String {
    path.trim().trim_start_matches("file://").replace('\\', "/")
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~', '$']) && path.contains('/') || path.get(1..3) == Some(":/")
}

/// `text` without `root`, whatever stands before it.
fn without_root(text: &str, root: &str) -> String {
    let in_name = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let (mut shown, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(root) {
        shown.push_str(before.strip_suffix("file://").unwrap_or(before));
        rest = after;
        let word = shown.rsplit(|it| !in_name(it) && !"/.".contains(it)).next().unwrap_or_default();
        let starts_path = word.is_empty() || (word.starts_with('-') && !word.contains('/'));
        let is_other_name = after.strip_prefix('.').unwrap_or(after).starts_with(in_name);
        // A root as short as `/app` is also part of many an innocent path.
        if is_other_name || (!starts_path && root.matches(['/', '\\']).count() < 2) {
            shown.push_str(root);
        } else if !starts_path {
            shown.push_str("/…");
        } else if let Some(inside) = after.strip_prefix(['/', '\\']) {
            rest = inside;
        } else {
            shown.push('.');
        }
    }
    shown + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths() -> LocalPaths {
        LocalPaths { roots: vec!["/srv/my shop/".into(), "/srv/shop".into(), "/app".into()] }
    }

    #[test]
    fn local_paths_go_and_other_slashes_stay() {
        for (written, shown) in [
            ("See `/srv/my shop/b.rs:3` and /srv/shop/c.rs.", "See `b.rs:3` and c.rs."),
            ("(/x/shop-review-7-ab/revpin-snapshot/b.rs)", "(b.rs)"),
            ("/tmp/workflow-review-worktrees/shop-review-7/b.rs", "b.rs"),
            ("${WORKFLOW_REVIEW_WORKTREE_ROOT}/shop-review-7/b.rs", "b.rs"),
            (r"file:///home/ana/shop/src/a.rs C:\Users\ana\src\a.rs", "…/a.rs …/a.rs"),
            ("path:/srv/shop/a.rs:3 |/srv/shop/b| -I/srv/shop/inc", "path:a.rs:3 |b| -Iinc"),
            ("{/srv/shop/a} “/srv/shop/b” file:///srv/shop/c (/srv/shop)", "{a} “b” c (.)"),
            ("/private/srv/shop/a and /app/b", "/private/…/a and b"),
            ("cwd:/home/ana/x/y.py ~/secret/proj/a.py", "cwd:…/y.py …/a.py"),
            ("-I/home/ana/inc |/home/ana/a| “/work/ana/b.c”", "-I…/inc |…/a| “…/b.c”"),
            ("It reads /Users/ana/notes.txt", "It reads …/notes.txt"),
        ] {
            assert_eq!(paths().scrub(written), shown);
        }
        let harmless =
            "GET /home/feed, /etc/hosts, /tmp/lock, a / b, https://example.org/home/ana/src/a.rs";
        let routes =
            "/private/api/keys /builds/7/log ~/.bashrc '~/ui/Button' web/app/a /srv/shopping/a";
        for text in [harmless, routes] {
            assert_eq!(paths().scrub(text), text);
        }
    }

    #[test]
    fn another_machines_root_takes_more_than_one_common_name() {
        let files = ["README.md", "setup.py", "src/a.rs"];
        for (written, root) in [
            (&["file:///ci/job/src/a.rs", "/usr/lib/README.md"][..], Some("/ci/job")),
            (&["/ci/README.md", "/ci/setup.py"], Some("/ci")),
            (&["/code/setup.py"], Some("/code")),
            (&["/home/ana/other/lib/README.md"], None),
            (&["/ci/node_modules/x/src/a.rs"], None),
            (&["/one/src/a.rs", "/two/src/a.rs"], None),
            (&["/srv/shop/setup.py", "/ci/src/a.rs"], None),
        ] {
            assert_eq!(paths().root_behind(written, &files).as_deref(), root, "{written:?}");
        }
    }

    #[test]
    fn a_path_is_inside_or_it_is_not() {
        for path in ["./src/a.rs", r"src\a.rs", "/srv/shop/src/x/../a.rs"] {
            assert_eq!(paths().relative(path).as_deref(), Some("src/a.rs"), "{path}");
        }
        for path in [
            "../a.rs",
            "src/../../a.rs",
            "/home/ana/other/src/a.rs",
            "/srv/shopping/b.rs",
            "/srv/shop/../b",
            "D:/b.rs",
        ] {
            assert_eq!(paths().relative(path), None, "{path}");
        }
    }
}
