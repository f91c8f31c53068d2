//! Setting a repository up: the policy, the workflows and, where wanted, a store in the tree.

mod archives;
pub(crate) mod folios;
pub(crate) mod setup;
mod source;
mod templates;
mod terms;
pub(crate) mod words;

pub use archives::Archive;
use review_files::Staged;
use review_forge::{Forge, Host};
use review_git::{Repository, Tree};
use review_kg::Declaration;
use setup::{Layout, Managed, Setup, Standing};
pub use source::ProgramSource;
pub use templates::folio_workflow;
pub use terms::{FileUpdate, InitError, InitOptions, InitReport, Initialised, Overwrite};
use words::Words;

use crate::loading::{owners, policy};
use crate::{FlowError, Kind, Warnings, Workspace};

/// Where editors keep records, besides the state branch that `sync` always writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// Nowhere else.
    Branch,
    /// Also in a todos graph in the tree.
    Tree,
}

/// Writes what a repository needs for the gate. By itself it overwrites nothing.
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

impl InitJob {
    /// Works out every file, and then writes those that are missing. It pins no archive.
    pub fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Initialised, FlowError> {
        let (checkout, options) = (Checkout::open(workspace, None)?, InitOptions::default());
        let setup = self.setup(&options, &checkout, warnings)?;
        Ok(self.write(setup, &options, &checkout, warnings)?.initialised)
    }

    /// The same, with `options` and the release's archives. `connect` gives the forge at a host if the
    /// user's token may go there, and with no host the usual one.
    pub async fn run_with<F: AsRef<dyn Forge>>(
        self,
        options: &InitOptions,
        connect: impl Fn(Option<&Host>) -> Option<F>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<InitReport, InitError> {
        let checkout = Checkout::open(workspace, options.forge)?;
        if checkout.kind == Kind::Gitea && options.app.flatten().is_some() {
            return Err(InitError::NoApps);
        }
        let mut setup = self.setup(options, &checkout, warnings)?;
        match &options.release {
            _ if self.keeps_pins(options, &checkout) => {}
            Some(url) => {
                let forge = connect(None)
                    .filter(|_| source::is_address(url))
                    .ok_or(InitError::BadRelease)?;
                let archives = Archive::in_directory(forge.as_ref(), url).await;
                setup.source.archives =
                    archives.map_err(|why| InitError::NoArchives(why.to_string()))?;
            }
            None => {
                let earlier = checkout.earlier.as_ref().map(|it| &it.source);
                let earlier = earlier.filter(|it| {
                    it.has_archives() && it.address == setup.source.address && self.rev.is_none()
                });
                let failure =
                    setup.source.find_archives(self.rev.as_deref(), earlier, connect).await;
                warnings.add_all(failure.err().and_then(|why| setup.without_new_archives(&why)));
            }
        }
        Ok(self.write(setup, options, &checkout, warnings)?)
    }

    fn setup(
        &self,
        options: &InitOptions,
        checkout: &Checkout,
        warnings: &mut Warnings,
    ) -> Result<Setup, FlowError> {
        let earlier = checkout.earlier.clone().unwrap_or_default();
        // A file that is added must agree with those that stay.
        if checkout.earlier.is_some() && options.overwrite == Overwrite::Nothing {
            let is_in_vain = self.names_version(options) || options.has_switch();
            warnings.add_all(
                is_in_vain
                    .then_some("without `--update`, these flags change no workflow that is there"),
            );
            return Ok(earlier);
        }
        let (address, rev) = (self.source.clone(), self.rev.clone());
        Ok(Setup {
            kind: checkout.kind,
            source: match self.keeps_pins(options, checkout) {
                true => earlier.source,
                false => earlier.source.pinned(address, rev, &checkout.repository, warnings)?,
            },
            is_advisory: options.is_advisory.unwrap_or(earlier.is_advisory),
            app: options.app.unwrap_or(earlier.app),
        })
    }

    fn names_version(&self, options: &InitOptions) -> bool {
        [&self.source, &self.rev, &options.release].iter().any(|it| it.is_some())
    }

    /// Throwing a switch must not bring in another archive unasked.
    fn keeps_pins(&self, options: &InitOptions, checkout: &Checkout) -> bool {
        let only_switches = options.has_switch() && !self.names_version(options);
        checkout.earlier.as_ref().is_some_and(|earlier| {
            options.overwrite == Overwrite::Nothing
                || (only_switches && earlier.source.has_archives())
        })
    }

    fn write(
        &self,
        setup: Setup,
        options: &InitOptions,
        checkout: &Checkout,
        warnings: &mut Warnings,
    ) -> Result<InitReport, FlowError> {
        let Checkout { root, tree, repository, earlier, kind } = checkout;
        let layout = Layout::of(tree, default_branch(repository), folios::find(tree)?)?;
        let managed = setup.files(earlier.as_ref().unwrap_or(&setup), &layout, tree)?;
        let mut files = self.users_files(&setup, &layout, checkout, warnings)?;
        files.splice(
            1..1,
            managed.iter().map(|it| (it.path.to_owned(), it.wanted.clone().into_bytes())),
        );

        let is_due = |file: &&Managed| {
            options.overwrite != Overwrite::Nothing
                && matches!(file.standing(), Standing::Outdated | Standing::Edited)
        };
        let may_go = |file: &&Managed| {
            options.overwrite == Overwrite::All || file.standing() == Standing::Outdated
        };
        let (mut updated, refused): (Vec<_>, Vec<_>) =
            managed.iter().filter(is_due).partition(may_go);
        // With a switch thrown in only one of them, two workflows would undo each other's status.
        if options.has_switch() && !refused.is_empty() {
            warnings.add("no file was updated, since the workflows must agree on `--advisory`, `--enforce` and `--app`");
            updated.clear();
        }
        files.retain(|(path, _)| !updated.iter().any(|file| file.path == path));
        let (kept, missing): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(path, _)| root.join(path).symlink_metadata().is_ok());
        let new = missing.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
        let all = new.chain(updated.iter().map(|file| (file.path, file.wanted.as_bytes())));
        let staged = all.map(|(path, bytes)| Staged::bytes(&root.join(path), bytes));
        staged.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Staged::put_in_place)?;

        let [kept, written] =
            [kept, missing].map(|files| Vec::from_iter(files.into_iter().map(|(path, _)| path)));
        let [updated, refused] = [updated, refused].map(|files| {
            Vec::from_iter(
                files.iter().map(|it| FileUpdate { path: it.path.to_owned(), diff: it.diff() }),
            )
        });
        let (Layout { default_branch, state_branch, folios }, secrets) = (layout, setup.secrets());
        let ProgramSource { address: source, rev, archives } = setup.source;
        let initialised =
            Initialised { written, kept, folios, default_branch, state_branch, source, rev };
        let rulesets = managed.iter().map(|it| it.path).filter(|path| path.ends_with(".json"));
        let (advisory, rulesets, forge) = (setup.is_advisory, rulesets.collect(), *kind);
        Ok(InitReport {
            initialised,
            updated,
            refused,
            archives,
            advisory,
            secrets,
            rulesets,
            forge,
        })
    }

    /// The policy and then any todos graph, which are the user's own once they are there.
    fn users_files(
        &self,
        setup: &Setup,
        layout: &Layout,
        Checkout { root, tree, .. }: &Checkout,
        warnings: &mut Warnings,
    ) -> Result<Vec<(String, Vec<u8>)>, FlowError> {
        let owners =
            owners::find(tree, setup.kind)?.inspect(|it| owners::warn_of_faults(it, warnings));
        let policy = templates::policy(&layout.folios, self.solo, owners.is_some());
        let has_policy = root.join(policy::FILE).symlink_metadata().is_ok();
        if self.solo && has_policy {
            warnings.add("`--solo` changes no revpin.toml that is there: it needs `verdicts = false` under `[gate]`");
        }
        if !self.solo
            && !has_policy
            && setup.app.is_none()
            && owners.is_some_and(|it| it.names_a_team())
        {
            let Words { teams_secret: (name, what), set_secret, .. } = Words::of(setup.kind);
            warnings.add(format!(
                "CODEOWNERS names teams, which the workflow's token cannot read: {} with {what} in revpin.toml",
                set_secret(name)
            ));
        }
        let has = |directory: &str| root.join(directory).join("workflows").is_dir();
        if setup.kind == Kind::Gitea && has(".forgejo") {
            warnings.add("Forgejo reads no other workflows while .forgejo/workflows is there: copy revpin.yml into it");
        } else if setup.kind == Kind::Gitea && has(".github") && !has(".gitea") {
            warnings.add("once .gitea/workflows is there, Gitea runs nothing from .github/workflows: move those that you need");
        }
        let mut files = vec![(policy::FILE.to_owned(), policy.into_bytes())];
        if self.keeping.map_or(!layout.folios.is_empty(), |keeping| keeping == Keeping::Tree) {
            let name = root.file_name().unwrap_or_default().to_string_lossy();
            files.extend(graph_files(tree, &name, warnings)?);
        }
        Ok(files)
    }
}

/// The working tree that is set up.
struct Checkout {
    repository: Repository,
    root: std::path::PathBuf,
    tree: Tree,
    /// What its workflows say, if it has any.
    earlier: Option<Setup>,
    kind: Kind,
}

impl Checkout {
    fn open(workspace: &Workspace, chosen: Option<Kind>) -> Result<Self, FlowError> {
        let repository = workspace.repository()?;
        let (root, tree) =
            repository.workdir().zip(repository.worktree()).ok_or(FlowError::NoWorktree)?;
        let expected = chosen.unwrap_or(workspace.kind);
        let earlier = match Setup::of(&tree, expected)? {
            // Nothing but its workflow may say that a clone is on Gitea.
            None if chosen.is_none() => Setup::of(&tree, Kind::Gitea)?,
            found => found,
        };
        let kind = earlier.as_ref().map_or(expected, |it| it.kind);
        Ok(Self { earlier, kind, root: root.to_owned(), tree, repository })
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
