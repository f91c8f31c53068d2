//! Reading the records of a todos graph.

use review_git::{File, Tree, path};
use review_model::{PullNumber, Records};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Declaration, KgError};

pub(crate) const DECLARATION: &str = "todos.json";

/// One of the two directories of a graph that hold review records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    /// Review comments.
    Feedback,
    /// Verdicts.
    Verdicts,
}

impl Shelf {
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::Feedback => "todo-feedback",
            Self::Verdicts => "review-verdicts",
        }
    }

    pub(crate) fn usual_name(self) -> &'static str {
        match self {
            Self::Feedback => "feedback",
            Self::Verdicts => "verdicts",
        }
    }

    /// Whether a `$schema` is some version of this shelf's records, known to us or not.
    fn holds(self, format: &str) -> bool {
        let family = format.split('/').next().unwrap_or_default();
        match self {
            Self::Feedback => matches!(family, "review-comment" | "folio-review-comment"),
            Self::Verdicts => family == "folio-review-verdict",
        }
    }

    fn names_record_of(self, file_name: &str, pull: PullNumber) -> bool {
        match self {
            Self::Feedback => file_name.starts_with(&format!("review-pr{pull}-c")),
            Self::Verdicts => file_name.starts_with(&format!("verdict-pr{pull}-c")),
        }
    }
}

/// The directories of a new graph, each with its kind.
fn usual_directories() -> [(&'static str, &'static str); 3] {
    let [feedback, verdicts] =
        [Shelf::Feedback, Shelf::Verdicts].map(|shelf| (shelf.usual_name(), shelf.kind()));
    [("items", "todo-items"), feedback, verdicts]
}

/// The `todos.json` of a new graph called `name`.
pub(crate) fn new_declaration(name: &str) -> serde_json::Value {
    let directories = usual_directories()
        .map(|(id, kind)| serde_json::json!({ "id": id, "path": id, "graphTypologies": [kind] }));
    serde_json::json!({ "name": name, "directories": directories })
}

/// The files of a new graph called `name` at `root`, each as its path and content. `todos.json` is first.
pub fn new_graph_files(root: &str, name: &str) -> Vec<(String, Vec<u8>)> {
    let declaration = (DECLARATION.to_owned(), review_files::to_json(&new_declaration(name)));
    // Git keeps no empty directory.
    let keepers =
        usual_directories().map(|(directory, _)| (format!("{directory}/.gitkeep"), Vec::new()));
    let files = [declaration].into_iter().chain(keepers);
    files.map(|(path, content)| (path::join(root, &path), content)).collect()
}

/// What [`Graph::load`] found.
#[derive(Debug, Default)]
pub struct Loaded {
    /// The records, of every pull request.
    pub records: Records,
    /// Why each file that was passed over could not be read.
    pub skipped: Vec<KgError>,
}

/// A todos graph in some tree.
pub struct Graph {
    tree: Tree,
    root: String,
    declaration: Declaration,
}

impl Graph {
    /// The graph whose `todos.json` is in the directory `root` of `tree`.
    pub fn open(tree: Tree, root: &str) -> Result<Self, KgError> {
        let name = tree.describe(&path::join(root, DECLARATION));
        let files = tree.files_in(root, |name| name == DECLARATION)?;
        let mut parsed = tree.read_each(&files.iter().collect::<Vec<_>>(), |_, bytes| {
            Ok::<Declaration, KgError>(review_files::parse_json(&name, bytes?)?)
        })?;
        let declaration = parsed.pop().ok_or(KgError::NoGraph(name))??;
        Ok(Self { tree, root: root.to_owned(), declaration })
    }

    /// The directory of `shelf`, from the tree's root. It need not exist yet.
    pub fn directory(&self, shelf: Shelf) -> Result<String, KgError> {
        let declared = self.declaration.directories_of(shelf.kind()).next();
        declared.map(|directory| path::join(&self.root, directory)).ok_or_else(|| {
            KgError::Undeclared {
                file: self.tree.describe(&path::join(&self.root, DECLARATION)),
                shelf,
            }
        })
    }

    /// Reads the shelves that are declared.
    ///
    /// An unreadable file is skipped, unless its name makes it a record of `pull`: going on without
    /// that one would give a wrong answer, and might overwrite it.
    pub fn load(&self, pull: PullNumber) -> Result<Loaded, KgError> {
        let mut skipped = Vec::new();
        let comments = self
            .read_shelf(Shelf::Feedback, pull, &mut skipped)?
            .into_iter()
            .map(|(_, record)| record);
        let verdicts = self
            .read_shelf(Shelf::Verdicts, pull, &mut skipped)?
            .into_iter()
            .map(|(_, record)| record);
        Ok(Loaded { records: Records::new(comments.collect(), verdicts.collect()), skipped })
    }

    pub(crate) fn files(&self, shelf: Shelf) -> Result<Vec<File>, KgError> {
        let Ok(directory) = self.directory(shelf) else { return Ok(Vec::new()) };
        Ok(self
            .tree
            .files_in(&directory, |name| name.ends_with(".json") && !name.starts_with('.'))?)
    }

    /// The records of `shelf`, each with its file's name.
    pub(crate) fn read_shelf<T: DeserializeOwned + Send>(
        &self,
        shelf: Shelf,
        pull: PullNumber,
        skipped: &mut Vec<KgError>,
    ) -> Result<Vec<(String, T)>, KgError> {
        let (files, directory) = (self.files(shelf)?, self.directory(shelf).unwrap_or_default());
        let parsed = self.tree.read_each(&files.iter().collect::<Vec<_>>(), |file, bytes| {
            let name = self.tree.describe(&path::join(&directory, &file.path));
            parse_record(shelf, &name, bytes?)
        })?;
        let mut records = Vec::new();
        for (file, parsed) in files.into_iter().zip(parsed) {
            match parsed {
                Ok(record) => records.extend(record.map(|record| (file.path, record))),
                Err(error) if shelf.names_record_of(&file.path, pull) => return Err(error),
                Err(error) => skipped.push(error),
            }
        }
        Ok(records)
    }
}

/// Nothing for JSON that is not a record: other tools keep their files on the same shelves.
fn parse_record<T: DeserializeOwned>(
    shelf: Shelf,
    file: &str,
    bytes: &[u8],
) -> Result<Option<T>, KgError> {
    #[derive(Deserialize)]
    struct Format<F> {
        #[serde(rename = "$schema")]
        name: F,
    }

    let failure = match review_files::parse_json(file, bytes) {
        Ok(record) => return Ok(Some(record)),
        Err(failure) => failure,
    };
    review_files::parse_json::<serde::de::IgnoredAny>(file, bytes)?;
    match review_files::parse_json::<Format<String>>(file, bytes) {
        Ok(format) if shelf.holds(&format.name) => Err(failure.in_format(&format.name).into()),
        _ => Ok(None),
    }
}
