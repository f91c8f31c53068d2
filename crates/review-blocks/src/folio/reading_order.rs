//! The order in which a reader meets blocks: by path, except where a folio's manifests say otherwise.

use std::collections::HashMap;

use review_git::{GitError, Tree, path};

/// A block's position. Each step is a rank that a manifest gives, and then a name.
pub(crate) type Position = (Vec<(usize, String)>, u32);

/// What no manifest lists comes after all that is listed.
pub(crate) const UNLISTED: usize = usize::MAX;

/// Works out positions. It reads each document's manifest once.
pub(crate) struct Positions<'a> {
    tree: &'a Tree,
    folios: &'a [String],
    manifests: HashMap<String, String>,
}

impl<'a> Positions<'a> {
    pub(crate) fn new(tree: &'a Tree, folios: &'a [String]) -> Self {
        Self { tree, folios, manifests: HashMap::new() }
    }

    /// The position of `line` in `file`, which has this `rank` in its directory.
    pub(crate) fn of(&mut self, file: &str, rank: usize, line: u32) -> Result<Position, GitError> {
        let (directory, name) = path::split(file);
        let (mut steps, mut parent) = (Vec::new(), String::new());
        for child in directory.split('/').filter(|child| !child.is_empty()) {
            steps.push((self.rank_in(&parent, child)?, child.to_owned()));
            parent = path::join(&parent, child);
        }
        steps.push((rank, name.to_owned()));
        Ok((steps, line))
    }

    /// A document's manifest is named after its directory, and lists the chapters' directories in order.
    fn rank_in(&mut self, parent: &str, child: &str) -> Result<usize, GitError> {
        if !self.folios.iter().any(|folio| path::within(folio, parent).is_some()) {
            return Ok(UNLISTED);
        }
        if !self.manifests.contains_key(parent) {
            let name = path::join(parent, &format!("{}.ts", path::split(parent).1));
            let bytes = self.tree.read(&name)?.unwrap_or_default();
            self.manifests.insert(parent.to_owned(), String::from_utf8_lossy(&bytes).into_owned());
        }
        let named = ['"', '\'']
            .iter()
            .filter_map(|quote| self.manifests[parent].rfind(&format!("{quote}{child}{quote}")));
        Ok(named.max().unwrap_or(UNLISTED))
    }
}
