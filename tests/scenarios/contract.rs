//! What every forge must do alike. Each test runs on the fake GitHub, and on a real Gitea.

use std::ops::Deref;
use std::sync::Arc;

use review_flow::{Access, Client, Timing};
use review_forge::http::Token;
use review_forge::{CommitState, CommitStatus, Forge, InlineDraft, Listing};
use review_model::{Edit, PullRequest, Resolution, ReviewState};
use review_testkit::{Run, Scratch};
use serde_json::{Value, json};

use crate::gitea::OnGitea;
use crate::world::{BOTH_UNREAD, URL, World, unread};

const BOTH: &str = "block: guide.md#dose guide.md#storage\nverdict: ok";

/// One pull request by `author`, who like `ana` and `ben` may write. revpin has the token of `gate`.
trait Site: Deref<Target = Scratch> {
    fn forge(&self) -> (Box<dyn Forge>, PullRequest);
    fn run(&self, command: &str) -> Run;
    fn say(&self, login: &str, body: &str) -> u64;
    fn rewrite(&self, id: u64, editor: &str, body: &str);
    fn take_side(&self, login: &str, approves: bool);
    fn dismiss_last(&self);
    fn start_thread(&self, login: &str, line: u32, body: &str);
    fn push_edits(&self);
    /// The number of summary comments, and the state of the head's status.
    fn written(&self) -> (usize, Value);

    #[track_caller]
    fn expect(&self, is_covered: bool, left: &[&str]) {
        let status = self.run("status --json").ok().json();
        assert!(status["covered"] == is_covered && unread(&status) == left, "{status:#}");
    }
}

fn pull(number: u64) -> PullRequest {
    PullRequest::new("acme/guide".parse().unwrap(), number.try_into().unwrap())
}

fn unpaced() -> Timing {
    Timing { between_writes: std::time::Duration::ZERO, ..Timing::default() }
}

#[rustfmt::skip]
impl Site for World {
    fn forge(&self) -> (Box<dyn Forge>, PullRequest) {
        let variable = |name: &str| match name {
            "GITHUB_API_URL" => Some(self.github.api_url()),
            "GH_TOKEN" => self.github.state().token.clone(),
            _ => None,
        };
        (Box::new(Client::new(Access::new(None, variable).unwrap(), unpaced(), |_| {}).unwrap()), pull(7))
    }
    fn run(&self, command: &str) -> Run { self.elsewhere(&format!("{command} {URL}")) }
    fn say(&self, login: &str, body: &str) -> u64 { self.github.comment(login, body) }
    fn rewrite(&self, id: u64, editor: &str, body: &str) { self.github.state().edit_comment(id, editor, body) }
    fn take_side(&self, login: &str, approves: bool) {
        self.github.state().review(login, if approves { "APPROVED" } else { "CHANGES_REQUESTED" }, "Read.");
    }
    fn dismiss_last(&self) {
        let last = self.github.state().reviews.len() - 1;
        self.github.state().dismiss(last, false);
    }
    fn start_thread(&self, login: &str, line: u32, body: &str) {
        self.github.state().thread(Some(login), "guide.md", Some(line), body);
    }
    fn push_edits(&self) { self.push(); }
    fn written(&self) -> (usize, Value) { (self.summaries().len(), self.commit_state("revpin")) }
}

#[rustfmt::skip]
impl Site for OnGitea {
    fn forge(&self) -> (Box<dyn Forge>, PullRequest) {
        let (site, token) = (self.gitea.url().parse().unwrap(), Token::new(self.gitea.token("gate"), "a test"));
        (Box::new(review_gitea::Gitea::new(site, token, unpaced(), Arc::new(|_| {})).unwrap()), pull(1))
    }
    fn run(&self, command: &str) -> Run { self.elsewhere(command) }
    fn say(&self, login: &str, body: &str) -> u64 { self.comment(login, body) }
    fn rewrite(&self, id: u64, editor: &str, body: &str) { self.edit_comment(id, editor, body) }
    fn take_side(&self, login: &str, approves: bool) {
        self.review(login, if approves { "APPROVED" } else { "REQUEST_CHANGES" });
    }
    fn dismiss_last(&self) {
        let all = self.call("owner", "GET /pulls/1/reviews", Value::Null);
        let last = &all.as_array().unwrap().last().unwrap()["id"];
        self.call("owner", &format!("POST /pulls/1/reviews/{last}/dismissals"), json!({ "message": "No." }));
    }
    fn start_thread(&self, login: &str, line: u32, body: &str) { self.thread(login, line, body) }
    fn push_edits(&self) { self.push_as("author") }
    fn written(&self) -> (usize, Value) { (self.summaries().len(), self.commit_state()) }
}

macro_rules! on_both {
    ($($contract:ident),* $(,)?) => {$(
        mod $contract {
            #[tokio::test]
            async fn on_the_fake_github() {
                let world = super::World::new().await;
                world.github.state().token = Some("the-token".into());
                world.github.state().viewer = Some("gate".into());
                world.github.state().writers.push("gate".into());
                super::$contract(&world).await;
            }

            #[tokio::test]
            #[ignore = "needs Gitea"]
            async fn on_gitea() {
                super::$contract(&super::OnGitea::new()).await;
            }
        }
    )*};
}

on_both!(
    what_is_there_is_read,
    what_is_written_is_read_back,
    an_edit_reopens_what_it_touched_and_sync_repeats_nothing,
    only_the_unedited_word_of_a_writer_counts,
    the_last_side_taken_stands_until_it_is_dismissed,
);

async fn what_is_there_is_read(site: &impl Site) {
    let ((forge, id), first) = (site.forge(), site.say("ana", "One."));
    site.say("eve", "Two.");
    site.rewrite(first, "ben", "Once.");
    site.take_side("ana", true);
    site.start_thread("ben", 7, "Why?");

    let pull = forge.pull(&id).await.unwrap();
    assert_eq!(
        (&*pull.head_branch, &*pull.base_branch, pull.author.as_str()),
        ("edit", "main", "author")
    );
    assert_eq!(pull.head_commit.as_str(), site.git("rev-parse HEAD"));
    assert!(forge.pull(&self::pull(99)).await.unwrap_err().is_absence());
    for (branch, found) in [("edit", 1), ("other", 0)] {
        let listing = Listing::OpenFrom { branch, owner: Some("acme") };
        assert_eq!(forge.pulls(id.repo(), listing).await.unwrap().len(), found);
    }
    let said = forge.conversation_with_edits(&pull).await.unwrap();
    let said = said.comments().iter().map(|it| (it.author().as_str(), it.body(), it.edit()));
    assert_eq!(
        Vec::from_iter(said),
        [("ana", "Once.", Some(&Edit::ByUnknown)), ("eve", "Two.", None)]
    );
    let review = forge.reviews(&id).await.unwrap().remove(0);
    assert_eq!((review.state, review.commit), (ReviewState::Approved, Some(pull.head_commit)));
    let thread = forge.threads(&id).await.unwrap().found.remove(0);
    assert_eq!((&*thread.path, thread.anchor.line), ("guide.md", Some(7)));
    assert_eq!((thread.first.body(), thread.resolution), ("Why?", Resolution::Unresolved));
    let file = forge.changed_files(&id).await.unwrap().remove(0);
    assert!(file.path == "guide.md" && file.patch.unwrap().contains("\n+Take 10 mg"));
    for (login, may) in [("ana", true), ("eve", false), ("nobody", false)] {
        assert_eq!(forge.may_write(id.repo(), &login.parse().unwrap()).await.unwrap(), Ok(may));
    }
}

async fn what_is_written_is_read_back(site: &impl Site) {
    let (forge, id) = site.forge();
    let (pull, repo) = (forge.pull(&id).await.unwrap(), id.repo());
    let posted = forge.post_once(&id, "Größe 水", &[]).await.unwrap();
    assert!(forge.is_viewer(posted.author()).await && posted.author().as_str() == "gate");
    assert!(forge.rewrite(repo, posted.id(), "Other").await.unwrap());
    assert_eq!(forge.conversation(&id).await.unwrap().comments()[0].body(), "Other");
    for _ in 0..2 {
        forge.delete(repo, posted.id()).await.unwrap();
    }
    assert!(!forge.rewrite(repo, posted.id(), "Gone").await.unwrap());

    let [red, green] = [CommitState::Failure, CommitState::Success]
        .map(|state| CommitStatus::new("revpin".into(), state, "Why."));
    for (set, other) in [(&red, &green), (&green, &red)] {
        forge.set_status(repo, &pull.head_commit, set).await.unwrap();
        assert!(forge.has_status(repo, &pull.head_commit, set).await.unwrap());
        assert!(!forge.has_status(repo, &pull.head_commit, other).await.unwrap());
    }
    let (path, body) = ("guide.md".to_owned(), "Was it wrong?".to_owned());
    let draft = InlineDraft { path, line: 7, start_line: None, is_on_base: true, body };
    let started = forge.start_thread(&pull, &draft, None).await.unwrap();
    let thread = forge.inline_comments(&pull).await.unwrap().remove(0);
    assert!(thread.first.id() == started.id() && thread.anchor.is_on_base);
}

async fn an_edit_reopens_what_it_touched_and_sync_repeats_nothing(site: &impl Site) {
    let sync = |state: &str| {
        site.run("sync").ok();
        site.run("sync").ok().says(&["nothing is new"]);
        assert_eq!(site.written(), (1, json!(state)));
    };
    sync("failure");
    site.say("ana", BOTH);
    site.edit("guide.md", "10 mg", "20 mg");
    site.push_edits();
    site.expect(false, &["guide.md#dose stale"]);
    site.take_side("ben", true);
    sync("success");
    site.edit("guide.md", "cold", "cool");
    site.git("commit --quiet --all --amend --no-edit");
    site.push_edits();
    site.expect(false, &["guide.md#storage stale"]);
    sync("failure");
}

async fn only_the_unedited_word_of_a_writer_counts(site: &impl Site) {
    site.take_side("eve", true);
    site.say("eve", BOTH);
    site.say("author", BOTH);
    site.rewrite(site.say("ana", "I will look."), "author", BOTH);
    site.expect(false, &BOTH_UNREAD);
    site.say("ana", BOTH);
    site.expect(true, &[]);
    site.start_thread("eve", 7, "Why?");
    site.expect(true, &[]);
    site.start_thread("ben", 7, "Indeed, why?");
    site.expect(false, &[]);
}

async fn the_last_side_taken_stands_until_it_is_dismissed(site: &impl Site) {
    site.take_side("ana", true);
    site.take_side("ben", false);
    site.expect(false, &[]);
    site.dismiss_last();
    site.expect(true, &[]);
    site.take_side("ana", true);
    site.expect(true, &[]);
    site.dismiss_last();
    site.expect(false, &BOTH_UNREAD);
}
