//! The store on a state branch: reading what it holds of one pull request, and what to write there.

use std::collections::{HashMap, HashSet};

use review_files::FileError;
use review_git::{File, GitError, ObjectId, Tree, path};
use review_model::{
    Approval, Commit, Journal, MergeOutcome, Outcomes, PullNumber, Records, ReviewComment, Verdict,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::file_name::FileNames;
use crate::graph::{DECLARATION, new_declaration};
use crate::{Declaration, Graph, KgError, Shelf};

/// How the names of a merge's two outcomes start: as of the merge, and with what was read later.
const OUTCOMES: [&str; 2] = ["outcome", "late"];

/// A branch that holds the todos graph, at the path that it would have in a checkout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateBranch {
    /// Its name.
    pub name: String,
    root: String,
}

/// What a state branch holds of one pull request.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    /// The review comments and verdicts.
    pub records: Records,
    /// The approvals, as first seen.
    pub approvals: Vec<Approval>,
    /// The heads and permissions.
    pub journal: Journal,
}

/// The files of one pull request at one tip of a state branch.
#[derive(Debug)]
pub struct State {
    /// What they hold.
    pub kept: Stored,
    /// Why each of those that cannot be read cannot be. They are never written over.
    pub damaged: Vec<KgError>,
    outcomes: Vec<MergeOutcome>,
    late: Vec<MergeOutcome>,
    pull: PullNumber,
    layout: Layout,
    files: HashMap<String, Option<ObjectId>>,
    unreadable: HashSet<String>,
}

/// Where each kind of record is on the branch.
#[derive(Debug, PartialEq, Eq)]
struct Layout {
    root: String,
    feedback: String,
    verdicts: String,
    is_declared: bool,
}

impl Layout {
    /// The commit that landed follows, so that a range's outcomes are found without opening the others.
    fn outcome_prefix(&self, kind: &str, pull: PullNumber) -> String {
        path::join(&self.root, &format!("outcomes/{kind}-pr{pull}-"))
    }
}

impl Default for StateBranch {
    fn default() -> Self {
        Self { name: "revpin/todos".to_owned(), root: "todos".to_owned() }
    }
}

impl StateBranch {
    /// The one that `tree` declares for the repository or around one of `folios`, or else the usual one.
    pub fn of<'a>(tree: &Tree, folios: impl Iterator<Item = &'a str>) -> Result<Self, KgError> {
        for directory in [""].into_iter().chain(folios) {
            if let Some((root, name)) = Declaration::nearest(tree, directory)?.branch_of("todos") {
                review_git::branch_ref(name)?;
                return Ok(Self { name: name.to_owned(), root: root.to_owned() });
            }
        }
        Ok(Self::default())
    }

    /// The files of `pull` in the branch's `tree`. Until the branch exists there is no tree.
    ///
    /// Those of other pull requests are not opened, however many have built up.
    pub fn read(&self, tree: Option<&Tree>, pull: PullNumber) -> Result<State, KgError> {
        let mut state = State {
            layout: self.layout(tree)?,
            pull,
            kept: Stored::default(),
            damaged: Vec::new(),
            outcomes: Vec::new(),
            late: Vec::new(),
            files: HashMap::new(),
            unreadable: HashSet::new(),
        };
        let Some(tree) = tree else { return Ok(state) };
        let [comments, verdicts, approvals, journal] = state.prefixes();
        let mut comments: Vec<ReviewComment> = state.read(tree, &comments)?;
        let mut verdicts: Vec<Verdict> = state.read(tree, &verdicts)?;
        comments.sort_by_key(ReviewComment::id);
        verdicts.sort_by_key(Verdict::comment_id);
        state.kept = Stored {
            records: Records::new(comments, verdicts),
            approvals: state.read(tree, &approvals)?,
            journal: state.read(tree, &journal)?.pop().unwrap_or_default(),
        };
        let [then, late] = OUTCOMES.map(|kind| state.layout.outcome_prefix(kind, pull));
        (state.outcomes, state.late) = (state.read(tree, &then)?, state.read(tree, &late)?);
        Ok(state)
    }

    /// Hands what `tree` holds of the merges that made any of `commits` to `digest`, on all cores.
    ///
    /// An error is about one file, which cannot be read or is not of the commit that its name says.
    pub fn outcomes<T: Send>(
        &self,
        tree: &Tree,
        commits: &HashSet<&str>,
        digest: impl Fn(Outcomes) -> T + Sync,
    ) -> Result<Vec<Result<T, String>>, KgError> {
        let directory = path::join(&self.layout(Some(tree))?.root, "outcomes");
        let commit_of =
            |name: &str| Some(name.strip_suffix(".json")?.rsplit('-').next()?.to_owned());
        let files = tree.files_in(&directory, |name| {
            commit_of(name).is_some_and(|it| commits.contains(&*it))
        })?;
        let [then, late] = OUTCOMES
            .map(|kind| Vec::from_iter(files.iter().filter(|it| it.path.starts_with(kind))));
        let parse = |file: &File, bytes: Result<&[u8], GitError>| {
            let name = path::join(&directory, &file.path);
            let bytes = bytes.map_err(|error| error.to_string())?;
            let outcome: MergeOutcome =
                review_files::parse_json(&name, bytes).map_err(|error| error.to_string())?;
            let is_its_own =
                commit_of(&file.path).as_deref() == Some(outcome.merge.commit.as_str());
            is_its_own.then_some(outcome).ok_or(format!("{name} is the outcome of another commit"))
        };
        let (late, faults): (Vec<_>, Vec<_>) =
            tree.read_each(&late, parse)?.into_iter().partition(Result::is_ok);
        let late: HashMap<Commit, _> =
            late.into_iter().flatten().map(|it| (it.merge.commit.clone(), it)).collect();
        let mut all = tree.read_each(&then, |file, bytes| {
            let then = parse(file, bytes)?;
            let late = late.get(&then.merge.commit).cloned();
            Ok(digest(Outcomes::new(then, late)))
        })?;
        all.extend(faults.into_iter().filter_map(Result::err).map(Err));
        Ok(all)
    }

    /// A branch that someone set up by hand may have the graph at its top.
    fn layout(&self, tree: Option<&Tree>) -> Result<Layout, KgError> {
        for (tree, root) in tree.into_iter().flat_map(|tree| [(tree, &*self.root), (tree, "")]) {
            let graph = match Graph::open(tree.clone(), root) {
                Err(KgError::NoGraph(_)) => continue,
                graph => graph?,
            };
            return Ok(Layout {
                root: root.to_owned(),
                feedback: graph.directory(Shelf::Feedback)?,
                verdicts: graph.directory(Shelf::Verdicts)?,
                is_declared: true,
            });
        }
        let [feedback, verdicts] = [Shelf::Feedback, Shelf::Verdicts]
            .map(|shelf| path::join(&self.root, shelf.usual_name()));
        Ok(Layout { root: self.root.clone(), feedback, verdicts, is_declared: false })
    }
}

impl State {
    /// Whether the pull request's files are the same in `other`, whatever else is not.
    pub fn is_same(&self, other: &Self) -> bool {
        self.files == other.files
    }

    /// What is on record of the merge that made `commit`.
    pub fn outcomes_of(&self, commit: &Commit) -> Option<Outcomes> {
        let of_it =
            |all: &[MergeOutcome]| all.iter().find(|it| it.merge.commit == *commit).cloned();
        Some(Outcomes::new(of_it(&self.outcomes)?, of_it(&self.late)))
    }

    /// The files to write, each as its path and content, so that the branch also holds `wanted`.
    ///
    /// Nothing is ever removed. `name` is the graph's, in case the branch has none yet.
    pub fn files_for(&self, wanted: &Stored, name: &str) -> Vec<(String, Vec<u8>)> {
        self.files_with(wanted, None, name)
    }

    /// The same, and for `outcomes`. The one as of the merge is never written over.
    pub fn files_with(
        &self,
        wanted: &Stored,
        outcomes: Option<&Outcomes>,
        name: &str,
    ) -> Vec<(String, Vec<u8>)> {
        let [_, _, approvals, journal] = self.prefixes();
        let mut files = self.comment_files(wanted.records.comments());
        files.extend(self.verdict_files(wanted.records.verdicts()));
        for approval in &wanted.approvals {
            let path = format!("{approvals}{}.json", approval.review_id());
            files.extend((!self.files.contains_key(&path)).then(|| json_file(path, approval)));
        }
        if wanted.journal != self.kept.journal {
            files.push(json_file(format!("{journal}json"), &wanted.journal));
        }
        files.extend(outcomes.into_iter().flat_map(|outcomes| self.outcome_files(outcomes)));
        files.retain(|(path, _)| !self.unreadable.contains(path));
        if !files.is_empty() && !self.layout.is_declared {
            files.push(json_file(
                path::join(&self.layout.root, DECLARATION),
                &new_declaration(name),
            ));
        }
        files
    }

    fn outcome_files(&self, Outcomes { then, late, .. }: &Outcomes) -> Vec<(String, Vec<u8>)> {
        let [first, second] = OUTCOMES.map(|kind| {
            format!("{}{}.json", self.layout.outcome_prefix(kind, self.pull), then.merge.commit)
        });
        let first = (!self.files.contains_key(&first)).then(|| json_file(first, then));
        let second =
            late.as_ref().filter(|late| !self.late.contains(late)).map(|it| json_file(second, it));
        first.into_iter().chain(second).collect()
    }

    /// They are dated by their last move and not by this machine's clock, so that two runs write the same bytes.
    fn comment_files(&self, comments: &[ReviewComment]) -> Vec<(String, Vec<u8>)> {
        let kept: HashMap<_, _> =
            self.kept.records.comments().iter().map(|comment| (comment.id(), comment)).collect();
        let file = |comment: &ReviewComment| {
            let last_move = comment.history().last().map(|entry| entry.at());
            let mut dated = comment.clone();
            dated.set_updated_at(last_move.unwrap_or(comment.created_at()).clone());
            json_file(format!("{}/{}.json", self.layout.feedback, comment.id()), &dated)
        };
        comments
            .iter()
            .filter(|comment| kept.get(&comment.id()) != Some(comment))
            .map(file)
            .collect()
    }

    fn verdict_files(&self, verdicts: &[Verdict]) -> Vec<(String, Vec<u8>)> {
        let kept: HashSet<_> = self.kept.records.verdicts().iter().map(Verdict::id).collect();
        let readable = self.files.keys().filter(|path| !self.unreadable.contains(*path));
        let mut names = FileNames::new(readable.map(|path| path::split(path).1));
        let file = |verdict: &Verdict| {
            json_file(path::join(&self.layout.verdicts, &names.claim(verdict.id())), verdict)
        };
        verdicts.iter().filter(|verdict| !kept.contains(verdict.id())).map(file).collect()
    }

    /// How the paths of the comments, the verdicts, the approvals and the journal start.
    fn prefixes(&self) -> [String; 4] {
        let (Layout { root, feedback, verdicts, .. }, pull) = (&self.layout, self.pull);
        [
            format!("{feedback}/review-pr{pull}-c"),
            format!("{verdicts}/verdict-pr{pull}-c"),
            path::join(root, &format!("approvals/approval-pr{pull}-r")),
            path::join(root, &format!("journals/journal-pr{pull}.")),
        ]
    }

    fn read<T: DeserializeOwned + Send>(
        &mut self,
        tree: &Tree,
        prefix: &str,
    ) -> Result<Vec<T>, KgError> {
        let (directory, start) = path::split(prefix);
        let files =
            tree.files_in(directory, |name| name.starts_with(start) && name.ends_with(".json"))?;
        let path_of = |file: &File| path::join(directory, &file.path);
        let parsed = tree.read_each(&files.iter().collect::<Vec<_>>(), |file, bytes| {
            Ok::<Result<T, FileError>, KgError>(review_files::parse_json(&path_of(file), bytes?))
        })?;
        let mut records = Vec::new();
        for (file, parsed) in files.iter().zip(parsed) {
            self.files.insert(path_of(file), file.object());
            match parsed? {
                Ok(record) => records.push(record),
                Err(error) => {
                    self.unreadable.insert(path_of(file));
                    self.damaged.push(error.into());
                }
            }
        }
        Ok(records)
    }
}

fn json_file(path: String, value: &impl Serialize) -> (String, Vec<u8>) {
    (path, review_files::to_json(value))
}
