//! Working out the answers that are not on record. Requests go one after another, while all cores judge.

use std::sync::mpsc::{Receiver, Sender, channel};

use review_coverage::audit::Entry;
use review_forge::{Forge, ForgeError, Pull};
use review_git::ObjectId;
use review_kg::StateBranch;
use review_model::MergeResult;

use super::AuditJob;
use super::accounts::{Accounts, Span};
use super::cache::{Cache, Slot};
use crate::loading::merge::Merging;
use crate::loading::objects::{MOST_SINGLE_FETCHES, Objects};
use crate::loading::{Loaded, store};
use crate::{FlowError, OnForge, Settings, Warnings, Workspace};

/// The heads of this many pull requests are fetched in one go.
const HEADS_AT_ONCE: usize = 200;

/// One merge that is to be judged.
struct Task {
    span: Span,
    pull: Pull,
    slot: Option<Slot>,
}

/// What came of a task: its entry, and any trouble with the cache.
type Verdict = (Task, Result<(Entry, Option<String>), FlowError>);

pub(super) struct Judging<'a, 'l, F> {
    pub(super) job: &'a AuditJob,
    pub(super) source: &'a OnForge<F>,
    pub(super) workspace: &'a Workspace,
    pub(super) objects: Objects,
    pub(super) state: (StateBranch, Option<ObjectId>),
    pub(super) accounts: &'a mut Accounts<'l>,
    pub(super) warnings: &'a mut Warnings,
}

/// The tasks that are under way.
struct Desk {
    /// Heard, and waiting for commits to be fetched.
    waiting: Vec<(Task, Loaded)>,
    missing: Vec<String>,
    on_cores: usize,
    results: (Sender<Verdict>, Receiver<Verdict>),
    done: usize,
    all: usize,
}

impl<F: AsRef<dyn Forge>> Judging<'_, '_, F> {
    pub(super) async fn run(
        mut self,
        merges: Vec<(Span, Pull)>,
        cache: &Cache,
    ) -> Result<(), FlowError> {
        let mut tasks = Vec::new();
        for (span, pull) in merges {
            let slot = cache.slot(
                &pull,
                self.accounts.commit(span.start).parent,
                self.accounts.commit(span.end - 1).id,
            );
            match slot.as_ref().filter(|_| !self.job.refresh).and_then(Slot::read) {
                Some(outcomes) => self.accounts.add(span, Entry::of(&outcomes)),
                None => tasks.push(Task { span, pull, slot }),
            }
        }
        let (waiting, missing, on_cores, done) = Default::default();
        let desk =
            &mut Desk { waiting, missing, on_cores, results: channel(), done, all: tasks.len() };
        while !tasks.is_empty() {
            let batch = Vec::from_iter(tasks.drain(..tasks.len().min(HEADS_AT_ONCE)));
            self.objects.gather(batch.iter().map(|task| task.pull.head_commit.as_str()));
            for task in batch {
                self.take_on(task, desk).await?;
            }
        }
        self.fetch_for_waiting(desk).await;
        self.collect(desk, 0);
        Ok(())
    }

    /// Commits that were force-pushed away are fetched for several pull requests at once.
    async fn take_on(&mut self, task: Task, desk: &mut Desk) -> Result<(), FlowError> {
        (self.job.on_progress)(desk.done, desk.all);
        let loaded = match self.hear(&task).await {
            Ok(loaded) => loaded,
            Err(error @ FlowError::GitHub(ForgeError::RateLimited { .. })) => return Err(error),
            Err(error) => {
                self.settle((task, Err(error)), desk);
                return Ok(());
            }
        };
        let mut missing = loaded.commits_wanted();
        missing.retain(|commit| self.objects.find(commit).is_none());
        if missing.is_empty() {
            self.hand_over(task, loaded, desk).await;
            return Ok(());
        }
        missing.sort();
        missing.dedup();
        if desk.missing.len() + missing.len() > MOST_SINGLE_FETCHES {
            self.fetch_for_waiting(desk).await;
        }
        desk.missing.extend(missing);
        desk.waiting.push((task, loaded));
        Ok(())
    }

    async fn hear(&self, Task { span, pull, .. }: &Task) -> Result<Loaded, FlowError> {
        let (settings, quiet, workspace) =
            (&self.job.settings, &mut Warnings::default(), self.workspace.apart()?);
        let (first, last) = (self.accounts.commit(span.start), self.accounts.commit(span.end - 1));
        let (at, _) =
            pull.merged.as_ref().ok_or_else(|| FlowError::NoCommit(pull.id.to_string()))?;
        let (branch, tip) = &self.state;
        let state = store::read(self.workspace, branch, *tip, &pull.id)?;
        let (base, commit, stored) = (first.parent, last.id, state.kept.clone());
        let mut loaded = Merging { pull, at, base, commit, stored, recorded: None }
            .load(&workspace, settings, quiet)?;
        store::note_damage(branch, &state, &mut loaded.limits);
        let transcript = self.source.forge().transcript(pull).await;
        self.source.hear(pull, transcript, &mut loaded, settings, quiet).await?;
        Ok(loaded)
    }

    async fn fetch_for_waiting(&mut self, desk: &mut Desk) {
        self.objects.gather(std::mem::take(&mut desk.missing).iter().map(String::as_str));
        for (task, loaded) in std::mem::take(&mut desk.waiting) {
            self.hand_over(task, loaded, desk).await;
        }
    }

    async fn hand_over(&mut self, task: Task, mut loaded: Loaded, desk: &mut Desk) {
        self.source.weigh(&task.pull, &mut loaded).await;
        self.collect(desk, rayon::current_num_threads());
        let (settings, results) = (self.job.settings.clone(), desk.results.0.clone());
        desk.on_cores += 1;
        rayon::spawn(move || {
            let judged = judge(&loaded, &settings, task.slot.as_ref());
            _ = results.send((task, judged));
        });
    }

    /// Waits until at most `left` are on the cores, which bounds the memory.
    fn collect(&mut self, desk: &mut Desk, left: usize) {
        while desk.on_cores > left
            && let Ok(verdict) = desk.results.1.recv()
        {
            desk.on_cores -= 1;
            self.settle(verdict, desk);
        }
    }

    fn settle(&mut self, (Task { span, pull, .. }, judged): Verdict, desk: &mut Desk) {
        let (entry, trouble) = judged.unwrap_or_else(|error| {
            let mut entry = self.accounts.unknown(span.end - 1, vec![error.to_string()]);
            (entry.pr, entry.author) = (Some(pull.id.number()), Some(pull.author));
            (entry.title, entry.url) = (pull.title, pull.url);
            (entry, None)
        });
        self.warnings.add_all(trouble);
        self.accounts.add(span, entry);
        desk.done += 1;
    }
}

fn judge(
    loaded: &Loaded,
    settings: &Settings,
    slot: Option<&Slot>,
) -> Result<(Entry, Option<String>), FlowError> {
    let report = settings.report(loaded, None, &mut Warnings::default())?;
    let merged = report.merged().ok_or_else(|| FlowError::NoCommit(loaded.pull.to_string()))?;
    let mut entry = Entry::of(&merged.outcomes);
    if entry.result == MergeResult::Unknown {
        entry.unknown.clone_from(&report.limits().gaps);
    }
    let trouble = slot.and_then(|slot| slot.keep(&merged.outcomes).err());
    Ok((
        entry,
        trouble.map(|_| {
            "answers cannot be cached: set XDG_CACHE_HOME to a directory that can be written"
                .to_owned()
        }),
    ))
}
