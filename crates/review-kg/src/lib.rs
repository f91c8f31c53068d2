//! One of revpin's own parts: the todos graph, where review records are kept in git.
//!
//! A [`Graph`] reads the records of any tree. A [`Store`] is a graph on disk, locked for writing. A
//! repository's [`Declaration`] says where its graph and its folios are, and whether the graph is
//! kept on a [`StateBranch`].

mod around;
mod declaration;
mod file_name;
mod graph;
mod state;
mod store;

use std::path::PathBuf;

pub use around::{folios_around, records_among};
pub use declaration::Declaration;
pub use graph::{Graph, Loaded, Shelf, new_graph_files};
pub use state::{State, StateBranch, Stored};
pub use store::Store;

/// A graph that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum KgError {
    #[error("{0} does not exist: name the directory that holds todos.json")]
    NoGraph(String),
    #[error("{file} declares no directory of kind `{kind}`: add {{\"id\": \"{name}\", \"path\": \"{name}\", \"graphTypologies\": [\"{kind}\"]}} to its `directories`", kind = shelf.kind(), name = shelf.usual_name())]
    Undeclared { file: String, shelf: Shelf },
    #[error("{} leads out of the todos graph through a symbolic link: make it a plain directory", .0.display())]
    Escapes(PathBuf),
    #[error("{} has been locked by another run for {} seconds: wait for that run, or stop it", .0.display(), .1)]
    Locked(PathBuf, u64),
    #[error("{} cannot be locked: {}; check its permissions", .0.display(), .1)]
    Unlockable(PathBuf, std::io::Error),
    #[error("{} is not in the working tree, so it cannot be committed: name a todos graph of this repository", .0.display())]
    OutsideRepository(PathBuf),
    #[error(transparent)]
    File(#[from] review_files::FileError),
    #[error(transparent)]
    Git(#[from] review_git::GitError),
}

/// Its former name.
pub use Stored as Kept;
