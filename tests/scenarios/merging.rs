//! Merging a [`World`]'s pull requests as GitHub does, and auditing what landed.

use review_testkit::Run;
use serde_json::Value;

use crate::support::each;
use crate::world::World;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Way {
    MergeCommit,
    Squash,
    Rebase,
    FastForward,
}

impl World {
    /// The same, with the tag `v1` where `main` is.
    pub(crate) async fn released(files: &[(&str, &str)]) -> Self {
        let world = Self::with_base(files).await;
        world.git("tag v1 main");
        world
    }

    /// Merges pull request 7, and returns the commits that this brings to `main`.
    pub(crate) fn merge(&self, way: Way) -> Vec<String> {
        self.merge_with(way, || {})
    }

    /// The same, with `edit` slipped into the last of them.
    pub(crate) fn merge_with(&self, way: Way, edit: impl FnOnce()) -> Vec<String> {
        self.git("switch --quiet main");
        let before = self.git("rev-parse HEAD");
        match way {
            Way::MergeCommit => {
                self.git("merge --quiet --no-ff --no-edit --strategy-option theirs edit")
            }
            Way::Squash => self.git("merge --quiet --squash edit") + &self.commit("Squashed"),
            Way::Rebase => self.git("cherry-pick -x main..edit"),
            Way::FastForward => self.git("merge --quiet --ff-only edit"),
        };
        edit();
        if !self.git("status --short").is_empty() {
            self.git("commit --quiet --all --amend --no-edit");
        }
        self.landed(7, &before)
    }

    fn landed(&self, number: u64, before: &str) -> Vec<String> {
        self.git("push --quiet ../remote.git main");
        let commits = self.git(&format!("rev-list --first-parent --reverse {before}..main"));
        let commits = Vec::from_iter(commits.lines().map(str::to_owned));
        self.github.state().merge(number, &commits);
        commits
    }

    /// Opens pull request `number`, which adds `path`, lets `review` happen at its head, and squashes it.
    pub(crate) fn land(&self, number: u64, path: &str, review: impl FnOnce(&str)) -> String {
        self.git("switch --quiet --detach main");
        self.write(path, format!("# Page {number}\n\nIts text.\n"));
        let head = self.commit("Add a page");
        self.git(&format!("push --quiet ../remote.git HEAD:refs/pull/{number}/head"));
        self.github.state().open(number, &head);
        review(&head);
        self.git("switch --quiet main");
        let before = self.git("rev-parse HEAD");
        self.git(&format!("merge --quiet --squash {head}"));
        self.commit(&format!("Add a page (#{number})"));
        self.landed(number, &before);
        head
    }

    /// Runs `audit` in a clone that has only what GitHub's branches and the tag have.
    pub(crate) fn audit(&self, arguments: &str) -> Run {
        if !self.path("../auditor").exists() {
            self.git("push --quiet ../remote.git v1");
            self.git("clone --quiet --no-local --branch main ../remote.git ../auditor");
        }
        self.git("-C ../auditor pull --quiet --no-rebase --all");
        self.here(&format!("audit --repo acme/guide {arguments}")).within(self.path("../auditor"))
    }

    /// The changes since `v1`.
    pub(crate) fn changes(&self, flags: &str) -> Value {
        self.audit(&format!("v1..main --json {flags}")).ok().json()["changes"].take()
    }

    pub(crate) fn results(&self, flags: &str) -> Value {
        each(&self.changes(flags), "/result")
    }
}
