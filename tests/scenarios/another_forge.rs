//! `sync` and `status` run on a forge that is not GitHub, and that has only what every forge must have.

use std::sync::{Arc, Mutex};

use review_flow::{
    Dossier, OnForge, Settings, StatusJob, SyncJob, Warnings, Which, Wording, Workspace,
};
use review_forge::{
    Able, ChangedFile, CommitState, CommitStatus, Forge, ForgeError, Host, InlineDraft, Issue,
    Listing, Partly, Pull,
};
use review_model::{
    Association, Comment, CommentId, Commit, Conversation, Course, Login, PullNumber, PullRequest,
    Repo, Review, ReviewState, Thread,
};
use serde_json::json;

use crate::world::{STATE, World};

type Asked<T> = Result<T, ForgeError>;

#[derive(Default)]
struct Held {
    comments: Vec<Comment>,
    reviews: Vec<Review>,
    status: Option<CommitStatus>,
}

struct InMemory {
    pull: Pull,
    held: Arc<Mutex<Held>>,
}

fn said(id: u64, by: &str, body: &str) -> Comment {
    let time = "2026-03-01T10:00:00Z".parse().unwrap();
    Comment::new(id.try_into().unwrap(), format!("https://forge.test/{id}"), time, body)
        .by(by.parse().unwrap(), Association::Unknown)
}

#[review_forge::async_trait]
#[rustfmt::skip]
impl Forge for InMemory {
    fn site(&self) -> Host { Host::new("forge.test") }
    fn workflow_login(&self) -> Login { "forge-actions".parse().unwrap() }
    async fn viewer(&self) -> Option<Login> { None }
    async fn may_write(&self, _: &Repo, who: &Login) -> Asked<Able<bool>> { Ok(Ok(who.as_str() == "ana")) }

    async fn pull(&self, _: &PullRequest) -> Asked<Pull> { Ok(self.pull.clone()) }
    async fn pulls(&self, _: &Repo, _: Listing<'_>) -> Asked<Vec<Pull>> { Ok(Vec::new()) }
    async fn reviews(&self, _: &PullRequest) -> Asked<Vec<Review>> { Ok(self.held.lock().unwrap().reviews.clone()) }
    async fn threads(&self, _: &PullRequest) -> Asked<Partly<Vec<Thread>>> { Ok(Partly::default()) }
    async fn inline_comments(&self, _: &Pull) -> Asked<Vec<Thread>> { Ok(Vec::new()) }
    async fn course(&self, _: &PullRequest, _: bool) -> Asked<Course> { Ok(Course::default()) }
    async fn conversation_with_edits(&self, pull: &Pull) -> Asked<Conversation> { self.conversation(&pull.id).await }
    async fn conversation(&self, _: &PullRequest) -> Asked<Conversation> {
        Ok(self.held.lock().unwrap().comments.iter().cloned().collect())
    }

    async fn post_once(&self, _: &PullRequest, body: &str, known: &[CommentId]) -> Asked<Comment> {
        let posted = said(known.len() as u64 + 1, "forge-actions", body);
        self.held.lock().unwrap().comments.push(posted.clone());
        Ok(posted)
    }
    async fn rewrite(&self, _: &Repo, id: CommentId, body: &str) -> Asked<bool> {
        self.held.lock().unwrap().comments[id.get() as usize - 1] = said(id.get(), "forge-actions", body);
        Ok(true)
    }
    async fn has_status(&self, _: &Repo, _: &Commit, status: &CommitStatus) -> Asked<bool> {
        Ok(self.held.lock().unwrap().status.as_ref() == Some(status))
    }
    async fn set_status(&self, _: &Repo, _: &Commit, status: &CommitStatus) -> Asked<()> {
        self.held.lock().unwrap().status = Some(status.clone());
        Ok(())
    }

    async fn delete(&self, _: &Repo, _: CommentId) -> Asked<()> { unreachable!() }
    async fn changed_files(&self, _: &PullRequest) -> Asked<Vec<ChangedFile>> { unreachable!() }
    async fn issue(&self, _: &Repo, _: u64) -> Asked<Issue> { unreachable!() }
    async fn start_thread(&self, _: &Pull, _: &InlineDraft, _: Option<CommentId>) -> Asked<Comment> { unreachable!() }
    async fn start_threads(&self, _: &Pull, _: &str, _: &[InlineDraft]) -> Asked<()> { unreachable!() }
}

struct Terse;

#[rustfmt::skip]
impl Wording for Terse {
    fn headline(&self, report: &review_coverage::Report) -> String { format!("covered: {}", report.is_covered()) }
    fn footer(&self, _: PullNumber) -> Option<String> { None }
    fn page(&self, _: &Dossier) -> Vec<u8> { unreachable!() }
    fn summary(&self, judged: Result<&review_coverage::Report, &str>, _: &[String], _: usize) -> String {
        self.headline(judged.unwrap())
    }
}

fn open(world: &World, held: &Arc<Mutex<Held>>) -> (OnForge<Box<dyn Forge>>, Settings) {
    let repo = json!({ "full_name": "acme/guide", "default_branch": "main", "clone_url": world.path("../remote.git") });
    let end =
        |name| json!({ "ref": name, "sha": world.git(&format!("rev-parse {name}")), "repo": repo });
    let pull = json!({ "number": 7, "user": { "login": "pat" }, "base": end("main"), "head": end("edit") });
    let forge = InMemory { pull: serde_json::from_value(pull).unwrap(), held: held.clone() };
    let source = OnForge {
        client: Box::new(forge) as Box<dyn Forge>,
        repo: "acme/guide".parse().unwrap(),
        which: Which::Number("7".parse().unwrap()),
        base: None,
        head: None,
        cache: None,
        progress: |_| {},
    };
    let (scope, config, rendered) = Default::default();
    let settings =
        Settings { scope, config, rendered, now: "2026-03-02T00:00:00Z".parse().unwrap() };
    (source, settings)
}

async fn sync(world: &World, held: &Arc<Mutex<Held>>) -> Vec<String> {
    let (source, settings) = open(world, held);
    let (event, with_dossier, publish_on, dry_run) = Default::default();
    let job =
        SyncJob { source, settings, event, wording: &Terse, with_dossier, publish_on, dry_run };
    let mut warnings = Warnings::default();
    let synced = job.run(&Workspace::at(world.path("")), &mut warnings).await.unwrap();
    assert_eq!(synced[0].sync.failures, [""; 0]);
    warnings.iter().map(str::to_owned).collect()
}

#[tokio::test]
async fn sync_keeps_the_gate_there_and_names_what_the_forge_cannot_tell() {
    let (world, held) = (World::new().await, Arc::<Mutex<Held>>::default());
    let state = || held.lock().unwrap().status.as_ref().map(|status| status.state);
    sync(&world, &held).await;
    assert_eq!(state(), Some(CommitState::Failure));

    let head = world.git("rev-parse HEAD").parse().ok();
    held.lock().unwrap().reviews.push(Review::new(said(9, "ana", ""), ReviewState::Approved, head));
    let warnings = sync(&world, &held).await;
    assert_eq!(state(), Some(CommitState::Success));
    assert!(warnings.concat().contains("this forge cannot list pushes"), "{warnings:?}");

    let (source, settings) = open(&world, &held);
    let (workspace, mut warnings) = (Workspace::at(world.path("")), Warnings::default());
    let report = StatusJob { source, settings }.run(&workspace, &mut warnings).await.unwrap();
    assert!(report.is_covered());

    let comments = held.lock().unwrap().comments.clone();
    assert!(matches!(&comments[..], [summary] if summary.body().contains("covered: true")));
    assert!(world.stored(STATE).contains("approval-pr7-r9.json"));
    assert_eq!(world.github.requests().len(), 0);
}
