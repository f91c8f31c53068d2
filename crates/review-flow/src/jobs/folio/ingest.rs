//! From a conversation to `review-comments.json`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use review_files::Staged;
use review_git::{Repository, Tree, path};
use review_kg::{Declaration, Graph, KgError, Shelf};
use review_model::{
    Blocks, Commit, Conversation, Ingest, Ledger, PullRequest, Records, Snapshot, Timestamp,
};

use super::history::FolioHistory;
use super::load_records;
use crate::github::{Client, Saved};
use crate::loading::conversation::note_other_pull;
use crate::reading::scope::note_doubts;
use crate::reading::workspace::to_commit;
use crate::{FlowError, RenderedFiles, SavedConversation, Warnings, Workspace};
use review_blocks::{Builders, FolioPlace, FolioReader};
use review_forge::Forge;

/// Where the head's blocks come from.
pub enum BlockSource {
    /// A folio on disk.
    Folio {
        /// Its directory.
        folio: PathBuf,
        /// Builders besides the usual ones.
        builders: Vec<String>,
        /// Where to write its `blocks.json`.
        out: Option<PathBuf>,
    },
    /// The `blocks.json` of an earlier run.
    File(PathBuf),
}

/// Where the conversation comes from.
pub enum ConversationSource {
    /// A file.
    Saved(SavedConversation),
    /// The pull request itself.
    GitHub(Box<Client>),
}

/// How an ingestion uses the todos graph.
pub enum Store {
    /// Not at all.
    None,
    /// It reads the graph in this directory.
    Read(PathBuf),
    /// It also writes each newly decided comment there.
    WriteDecided(PathBuf),
}

/// Ingests a conversation, and writes the ledger.
pub struct IngestJob {
    /// The pull request.
    pub pull: PullRequest,
    /// Its head; by default the workspace's.
    pub commit: Option<Commit>,
    /// The head's blocks.
    pub blocks: BlockSource,
    /// An earlier run's ledger, which need not exist.
    pub existing: Option<PathBuf>,
    /// The todos graph.
    pub store: Store,
    /// The head's pages and inputs.
    pub rendered: RenderedFiles,
    /// Where to write the ledger.
    pub out: PathBuf,
    /// The time.
    pub now: Timestamp,
}

/// What an [`IngestJob`] wrote.
pub struct Ingested {
    /// The ledger.
    pub ledger: Ledger,
    /// How many decided comments were written, and to which directory.
    pub decided: Option<(usize, PathBuf)>,
}

impl IngestJob {
    /// Reads everything, then writes.
    pub async fn run(
        self,
        source: ConversationSource,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Ingested, FlowError> {
        let (file, listed) = match source {
            ConversationSource::Saved(file) => (Some(file), Saved::default()),
            ConversationSource::GitHub(client) => (
                None,
                Saved {
                    conversation: Forge::conversation(&*client, &self.pull).await?,
                    ..Saved::default()
                },
            ),
        };
        let (existing, (blocks, saved)) = rayon::join(
            || self.existing.as_deref().map(review_files::read_json_if_present).transpose(),
            || {
                rayon::join(
                    || self.read_blocks(warnings),
                    || file.map_or(Ok(listed), |file| file.parse()),
                )
            },
        );
        let ((blocks, history), existing, saved) = (blocks?, existing?.flatten(), saved?);
        note_other_pull(&saved, &self.pull, warnings);
        let commit = self
            .commit
            .clone()
            .or_else(|| workspace.repository().ok()?.resolve("HEAD").ok().map(to_commit));
        let head = Snapshot::new(commit.unwrap_or_else(Commit::unknown), blocks);

        let locked = match &self.store {
            Store::WriteDecided(root) => Some(review_kg::Store::lock(root)?),
            Store::None | Store::Read(_) => None,
        };
        let stored = self.read_store(warnings)?;
        let as_stored: HashMap<_, _> =
            stored.comments().iter().map(|comment| (comment.id(), comment.clone())).collect();
        let ledger =
            self.ingest(&head, history, existing, stored, &saved.conversation, warnings)?;
        let outputs = self.stage(&ledger, head.blocks())?;

        let write_decided = |store: &review_kg::Store| {
            let comments = ledger.records().comments().iter();
            let decided =
                comments.filter(|comment| comment.has_news_for(as_stored.get(&comment.id())));
            let decided: Vec<_> = decided.cloned().collect();
            Ok::<_, FlowError>((decided.len(), store.write_comments(decided, &self.now)?))
        };
        let decided = locked.as_ref().map(write_decided).transpose()?;
        outputs.into_iter().try_for_each(Staged::put_in_place)?;
        Ok(Ingested { ledger, decided })
    }

    fn read_blocks(
        &self,
        warnings: &mut Warnings,
    ) -> Result<(Blocks, Option<FolioHistory>), FlowError> {
        let (directory, builders) = match &self.blocks {
            BlockSource::File(path) => return Ok((review_files::read_json(path)?, None)),
            BlockSource::Folio { folio, builders, .. } => (folio, builders),
        };
        let name = directory.display().to_string();
        let real = directory
            .canonicalize()
            .ok()
            .filter(|real| real.is_dir())
            .ok_or_else(|| FlowError::NoFolio(name.clone()))?;
        let place = Workspace::at(&real)
            .repository_if_any()
            .inspect_err(|error| warnings.add(format!("the folio's history is not used: {error}")))
            .unwrap_or_default()
            .and_then(|repository| Some((repository.clone(), repository.locate(&real)?)));
        let without_content = without_content(&real, place.as_ref())?;

        let mut reader = FolioReader::new(Builders::with(builders));
        let folio = reader.read(&FolioPlace {
            tree: &Tree::of_directory(directory),
            root: "",
            without_content,
        })?;
        let folio = folio.ok_or_else(|| FlowError::NoFolio(name.clone()))?;
        note_doubts(&folio, &name, warnings);
        Ok((
            folio.blocks()?,
            place.map(|(repository, root)| FolioHistory {
                repository,
                root,
                reader: reader.into(),
            }),
        ))
    }

    fn read_store(&self, warnings: &mut Warnings) -> Result<Records, FlowError> {
        let (Store::Read(root) | Store::WriteDecided(root)) = &self.store else {
            return Ok(Records::default());
        };
        let graph = match Graph::open(Tree::of_directory(root), "") {
            Err(error @ KgError::NoGraph(_)) => {
                warnings.add(error);
                return Ok(Records::default());
            }
            graph => graph?,
        };
        if matches!(self.store, Store::WriteDecided(_)) {
            graph.directory(Shelf::Feedback)?;
        }
        warnings.add_all(
            [Shelf::Feedback, Shelf::Verdicts]
                .into_iter()
                .filter_map(|shelf| graph.directory(shelf).err()),
        );
        load_records(&graph, self.pull.number(), warnings)
    }

    fn ingest(
        &self,
        head: &Snapshot,
        history: Option<FolioHistory>,
        existing: Option<Ledger>,
        stored: Records,
        conversation: &Conversation,
        warnings: &mut Warnings,
    ) -> Result<Ledger, FlowError> {
        let rendered = self.rendered.read_present(warnings)?;
        let earlier_pull = existing.as_ref().map(|ledger| ledger.pull().clone());
        let mut ingest = Ingest::new(self.pull.clone(), head, self.now.clone())
            .existing(existing)
            .stored(stored);
        if let Some(history) = &history {
            ingest = ingest.history(history);
        }
        let ingested = ingest.rendered(rendered.as_ref()).run(conversation);

        if let (Some(file), Some(found), 1..) = (&self.existing, earlier_pull, ingested.left_out) {
            if found != self.pull && is_same_file(file, &self.out) {
                return Err(FlowError::OtherPull {
                    file: file.clone(),
                    found,
                    wanted: self.pull.clone(),
                });
            }
            warnings.add(format!(
                "{} record(s) in {} are not of {}, and are left out",
                ingested.left_out,
                file.display(),
                self.pull
            ));
        }
        warnings.add_about_tags(&ingested.warnings);
        Ok(ingested.ledger)
    }

    fn stage(&self, ledger: &Ledger, blocks: &Blocks) -> Result<Vec<Staged>, FlowError> {
        let blocks_out = match &self.blocks {
            BlockSource::Folio { out, .. } => out.as_deref(),
            BlockSource::File(_) => None,
        };
        let (ledger, blocks) = rayon::join(
            || Staged::output(&self.out, ledger),
            || blocks_out.map(|out| Staged::output(out, blocks)).transpose(),
        );
        let (ledger, blocks) = (ledger?, blocks?);
        Ok(blocks.into_iter().chain([ledger]).collect())
    }
}

/// The directories of the folio at `real` that hold no blocks, from the folio's root.
///
/// Its declaration is looked for up to the repository's root, or outside one in the directory above.
fn without_content(
    real: &Path,
    place: Option<&(Repository, String)>,
) -> Result<Vec<String>, FlowError> {
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let in_repository =
        place.and_then(|(repository, root)| Some((repository.workdir()?, root.as_str())));
    let (top, root) = in_repository.unwrap_or((real.parent().unwrap_or(real), &name));
    let declaration = Declaration::nearest(&Tree::of_directory(top), root)?;
    Ok(declaration
        .without_content()
        .filter_map(|directory| path::within(root, directory))
        .map(str::to_owned)
        .collect())
}

fn is_same_file(left: &Path, right: &Path) -> bool {
    left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}
