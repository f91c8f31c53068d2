//! Setting a repository up: the policy, the workflows and, where wanted, a store in the tree.

mod folios;
mod source;
mod templates;

use review_files::Staged;
use review_git::{Repository, Tree};
use review_kg::{Declaration, StateBranch};
use serde::Serialize;
pub use source::ProgramSource;
pub use templates::folio_workflow;

use crate::loading::{owners, policy};
use crate::{FlowError, Warnings, Workspace};

/// Where editors keep records, besides the state branch that `sync` always writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// Nowhere else.
    Branch,
    /// Also in a todos graph in the tree.
    Tree,
}

/// Writes what a repository needs for the gate. It overwrites nothing.
pub struct InitJob {
    /// The git address that the workflows install revpin from. Without it a repository variable says.
    pub source: Option<String>,
    /// The commit or tag to install.
    pub rev: Option<String>,
    /// By default in the tree for a folio, and otherwise not.
    pub keeping: Option<Keeping>,
    /// Whether the repository has one maintainer, so that no verdict can be asked for.
    pub solo: bool,
}

/// What an [`InitJob`] did. Paths are from the repository's root.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Initialised {
    /// The files that it wrote.
    pub written: Vec<String>,
    /// Those that were there, and are as they were.
    pub kept: Vec<String>,
    /// The folios that it found.
    pub folios: Vec<String>,
    /// The branch that must have the files before anything runs.
    pub default_branch: String,
    /// The branch that `sync` will write.
    pub state_branch: String,
    /// Where the workflows install revpin from, unless a repository variable must say.
    pub source: Option<String>,
    /// The commit or tag that they install.
    pub rev: String,
}

impl InitJob {
    /// Works out every file, and then writes those that are missing.
    pub fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Initialised, FlowError> {
        let repository = workspace.repository()?;
        let (root, tree) =
            repository.workdir().zip(repository.worktree()).ok_or(FlowError::NoWorktree)?;
        let names_source = self.source.is_some() || self.rev.is_some();
        let source = ProgramSource::pinned(self.source, self.rev, &repository, warnings)?;
        let (folios, default_branch) = (folios::find(&tree)?, default_branch(&repository));
        let owners = owners::find(&tree)?.inspect(|it| owners::warn_of_faults(it, warnings));
        let policy = templates::policy(&folios, self.solo, owners.is_some());

        let workflow =
            |name: &str, text: String| (format!(".github/workflows/{name}.yml"), text.into_bytes());
        let mut files = vec![
            (policy::FILE.to_owned(), policy.into_bytes()),
            workflow("revpin", templates::sync_workflow(&source, &default_branch)),
            workflow("revpin-wake", templates::WAKE.to_owned()),
        ];
        files.extend(
            folios.first().map(|folio| workflow("revpin-folio", folio_workflow(&source, folio))),
        );
        if self.keeping.map_or(!folios.is_empty(), |keeping| keeping == Keeping::Tree) {
            let name = root.file_name().unwrap_or_default().to_string_lossy();
            files.extend(graph_files(&tree, &name, warnings)?);
        }

        let (kept, missing): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(path, _)| root.join(path).symlink_metadata().is_ok());
        let state_branch = StateBranch::of(&tree, folios.iter().map(String::as_str))?.name;
        let staged = missing.iter().map(|(path, bytes)| Staged::bytes(&root.join(path), bytes));
        staged.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Staged::put_in_place)?;

        let [kept, written] =
            [kept, missing].map(|files| Vec::from_iter(files.into_iter().map(|(path, _)| path)));
        if self.solo && kept.iter().any(|path| path == policy::FILE) {
            warnings.add("`--solo` changes no revpin.toml that is there: it needs `verdicts = false` under `[gate]`");
        }
        if !self.solo
            && written.iter().any(|path| path == policy::FILE)
            && owners.is_some_and(|it| it.names_a_team())
        {
            warnings.add("CODEOWNERS names teams, which the workflow's token cannot read: run `gh secret set REVPIN_TEAMS_TOKEN` with a token that may (`read:org`), or list them under `[teams]` in revpin.toml");
        }
        if names_source && kept.iter().any(|path| path.ends_with("/revpin.yml")) {
            warnings.add("`--source` and `--rev` change no workflow that is there: delete it and run this again, or set the repository variables REVPIN_SOURCE and REVPIN_REV");
        }
        let ProgramSource { address: source, rev } = source;
        Ok(Initialised { written, kept, folios, default_branch, state_branch, source, rev })
    }
}

/// The branch that is checked out may be the one that is to bring these files in.
fn default_branch(repository: &Repository) -> String {
    let exists = |name: &&str| repository.resolve(&format!("refs/heads/{name}")).is_ok();
    let usual = || ["main", "master"].into_iter().find(exists).map(str::to_owned);
    repository
        .default_branch()
        .or_else(usual)
        .or_else(|| repository.branch())
        .unwrap_or_else(|| "main".to_owned())
}

/// A graph that is there says for itself where its directories are.
fn graph_files(
    tree: &Tree,
    name: &str,
    warnings: &mut Warnings,
) -> Result<Vec<(String, Vec<u8>)>, FlowError> {
    let declaration = Declaration::nearest(tree, "")?;
    if let Some((root, branch)) = declaration.branch_of("todos") {
        warnings
            .add(format!("{root}/ is not written, since it is declared to be kept on `{branch}`"));
        return Ok(Vec::new());
    }
    let mut files = review_kg::new_graph_files(
        declaration.directories_of("todos").next().unwrap_or("todos"),
        name,
    );
    if !tree.entries_at([files[0].0.as_bytes()].into_iter())?.is_empty() {
        files.truncate(1);
    }
    Ok(files)
}
