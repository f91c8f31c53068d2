//! Walking a commit's tree as a checkout of it would read, with symbolic links followed.

use std::collections::HashSet;

use git2::{FileMode, Oid};

use crate::tree::Content;
use crate::{File, GitError, Listing, Mode, Tree, path};

/// Linux gives up after as many.
pub(crate) const MOST_HOPS: usize = 40;
/// A few links to directories that hold links can otherwise multiply without bound.
const MOST_LINKED_DIRECTORIES: usize = 10_000;

/// An entry of a tree.
#[derive(Clone)]
struct Node {
    /// Its path with no link in it.
    real: String,
    id: Oid,
    mode: i32,
}

impl Node {
    fn is(&self, mode: FileMode) -> bool {
        self.mode == i32::from(mode)
    }
}

enum Step {
    Visit(String, Node),
    Leave(String),
}

pub(crate) struct Walk<'a> {
    tree: &'a Tree,
    repository: &'a git2::Repository,
    root: Node,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(tree: &'a Tree, repository: &'a git2::Repository, root: Oid) -> Self {
        Self {
            tree,
            repository,
            root: Node { real: String::new(), id: root, mode: FileMode::Tree.into() },
        }
    }

    pub(crate) fn list(
        &self,
        directory: &str,
        keep: &dyn Fn(&str, bool) -> bool,
    ) -> Result<Option<Listing>, GitError> {
        let Some(start) = self.follow(directory)?.filter(|node| node.is(FileMode::Tree)) else {
            return Ok(None);
        };
        let (mut listing, mut ancestors, mut linked) = (Listing::default(), HashSet::new(), 0);
        let mut steps = vec![Step::Visit(String::new(), start)];
        while let Some(step) = steps.pop() {
            let (path, node) = match step {
                Step::Visit(path, node) => (path, node),
                Step::Leave(real) => {
                    ancestors.remove(&real);
                    continue;
                }
            };
            if node.is(FileMode::Link) {
                if keep(&path, true) || keep(&path, false) {
                    match self.follow(&node.real)? {
                        Some(target) => steps.push(Step::Visit(path, target)),
                        None => listing.dangling.extend(keep(&path, false).then_some(path)),
                    }
                }
            } else if !node.is(FileMode::Tree) {
                if !node.is(FileMode::Commit) && keep(&path, false) {
                    listing.files.push(File::new(path, Mode::Plain, Content::Blob(node.id)));
                }
            } else if path.is_empty() || keep(&path, true) {
                let whole = path::join(directory, &path);
                linked += usize::from(whole != node.real);
                if !ancestors.insert(node.real.clone()) {
                    return Err(GitError::LinkLoop(self.tree.describe(&whole)));
                } else if linked > MOST_LINKED_DIRECTORIES {
                    return Err(GitError::TooManyLinks(
                        self.tree.describe(directory),
                        MOST_LINKED_DIRECTORIES,
                    ));
                }
                steps.push(Step::Leave(node.real.clone()));
                let children = self.children(&node)?.into_iter().rev();
                steps.extend(children.map(|child| {
                    Step::Visit(path::join(&path, path::split(&child.real).1), child)
                }));
            }
        }
        Ok(Some(listing))
    }

    /// By name, as a directory on disk is listed; git sorts a directory as if its name ended in `/`.
    fn children(&self, directory: &Node) -> Result<Vec<Node>, GitError> {
        let tree = self.open(directory)?;
        let mut children: Vec<Node> = tree.iter().map(|entry| child(directory, &entry)).collect();
        children.sort_by(|left, right| left.real.cmp(&right.real));
        Ok(children)
    }

    fn open(&self, directory: &Node) -> Result<git2::Tree<'a>, GitError> {
        self.repository
            .find_tree(directory.id)
            .map_err(|error| self.tree.object_error(&directory.real, error))
    }

    pub(crate) fn route(&self, path: &str) -> Result<Vec<String>, GitError> {
        let mut route = Vec::new();
        let end = self.follow_noting(path, &mut route)?;
        route.extend(end.map(|node| node.real));
        Ok(route)
    }

    /// What `path` leads to, unless that is nothing or is outside the tree.
    fn follow(&self, path: &str) -> Result<Option<Node>, GitError> {
        self.follow_noting(path, &mut Vec::new())
    }

    fn follow_noting(&self, path: &str, hops: &mut Vec<String>) -> Result<Option<Node>, GitError> {
        let mut ahead: Vec<String> = path.rsplit('/').map(str::to_owned).collect();
        let mut trail = vec![self.root.clone()];
        while let Some(name) = ahead.pop() {
            let Some(here) = trail.last().filter(|node| node.is(FileMode::Tree)) else {
                return Ok(None);
            };
            match name.as_str() {
                "" | "." => {}
                ".." => drop(trail.pop()),
                name => match self.open(here)?.get_name(name).map(|entry| child(here, &entry)) {
                    None => return Ok(None),
                    Some(_) if hops.len() > MOST_HOPS => return Err(self.endless(path, hops)),
                    Some(link) if link.is(FileMode::Link) => {
                        let target = self.target(&link)?;
                        if target.starts_with('/') {
                            return Ok(None);
                        }
                        ahead.extend(target.rsplit('/').map(str::to_owned));
                        hops.push(link.real);
                    }
                    Some(node) => trail.push(node),
                },
            }
        }
        Ok(trail.pop())
    }

    /// Why `path` was given up after the links `hops`.
    fn endless(&self, path: &str, hops: &[String]) -> GitError {
        let path = self.tree.describe(path);
        if hops.iter().collect::<HashSet<_>>().len() < hops.len() {
            GitError::LinkLoop(path)
        } else {
            GitError::TooManyLinks(path, MOST_HOPS)
        }
    }

    fn target(&self, link: &Node) -> Result<String, GitError> {
        let blob = self
            .repository
            .find_blob(link.id)
            .map_err(|error| self.tree.object_error(&link.real, error))?;
        Ok(String::from_utf8_lossy(blob.content()).into_owned())
    }
}

fn child(directory: &Node, entry: &git2::TreeEntry<'_>) -> Node {
    let real = path::join(&directory.real, &String::from_utf8_lossy(entry.name_bytes()));
    Node { real, id: entry.id(), mode: entry.filemode() }
}
