//! Posting findings: each once, on a line that GitHub has, and only while the head is the reviewed one.

mod approval;
mod closing;
mod duplicates;
mod inline;
mod origin;
mod places;
mod plain;
mod result;
mod wording;

use duplicates::{Cover, Existing};
use places::Places;
pub use result::{Fate, PublishOutcome, Published, PublishedFinding};
use review_agent::Agent;
use review_flow::{OnGitHub, Warnings, Workspace};
use review_forge::{ForgeError, InlineDraft, Pull};
use review_model::{Commit, CommitPrefix};
use review_triage::{Anchor, Finding, LocalPaths, Side};

use crate::synthesis::scrub;
use crate::{FindingsFile, Rejection};

/// A publication.
pub struct PublishJob<'a> {
    /// GitHub.
    pub source: &'a OnGitHub,
    /// The pull request.
    pub pull: &'a Pull,
    /// What is to be said.
    pub file: FindingsFile,
    /// What is not to be said again.
    pub rejections: Vec<Rejection>,
    /// Settles doubtful duplicates, and words the comments.
    pub agent: Option<&'a Agent>,
    /// The voice that the agent words them in. Without one, they are posted as they are.
    pub voice: Option<&'a str>,
    /// Whether anything is sent. Otherwise the result says what would be.
    pub post: bool,
    /// Whether a clean review also approves.
    pub approve: bool,
}

/// Why nothing more is posted.
#[derive(Debug, thiserror::Error)]
enum Blocker {
    #[error(
        "the findings are about {pinned}, but the pull request's head is {current}: review that commit, and publish again"
    )]
    OtherHead { pinned: String, current: Commit },
    #[error(
        "the findings name no commit, and this checkout is at {checkout}, while the pull request's head is {current}: check that out and run the tool again, or say with `--head` which commit it read"
    )]
    UnknownHead { checkout: String, current: Commit },
    #[error("{0} did not finish, so the review cannot be called complete: run it again")]
    Incomplete(String),
    #[error(
        "every finding was dropped, since its place does not exist, so the change cannot be called clean: read them under Review Coverage, and review again with `--no-cache`"
    )]
    AllDropped,
    #[error(
        "the findings are about uncommitted changes, which the pull request does not have: commit and push first, and review again"
    )]
    Uncommitted,
    #[error(transparent)]
    GitHub(#[from] ForgeError),
}

/// A publication under way.
struct Run<'a> {
    job: &'a PublishJob<'a>,
    workspace: &'a Workspace,
    warnings: &'a mut Warnings,
    /// As it was when the head was last checked.
    pull: Pull,
    paths: LocalPaths,
    existing: Existing,
    published: Published,
    /// The findings for the general comment, by their positions.
    deferred: Vec<usize>,
    covers: Vec<Cover>,
    /// The base of the review, unless it is known to be that of the pull request.
    other_base: Option<&'a str>,
}

impl PublishJob<'_> {
    /// Publishes as far as it safely can. Whatever stops it is in the result, whose outcome is then `blocked`.
    pub async fn run(self, workspace: &Workspace, warnings: &mut Warnings) -> Published {
        let checkout = workspace.checkout().map(|root| root.display().to_string());
        let mut run = Run {
            job: &self,
            workspace,
            warnings,
            pull: self.pull.clone(),
            paths: LocalPaths { roots: checkout.into_iter().collect() },
            existing: Existing::default(),
            published: Published::new(&self),
            deferred: Vec::new(),
            covers: Vec::new(),
            other_base: self.file.extent.base.as_deref(),
        };
        let ended = run.publish().await;
        let mut published = run.published;
        published.current_head = run.pull.head_commit.to_string();
        published.commented_findings =
            published.findings.iter().filter(|handled| handled.is_commented()).count();
        match ended {
            Ok(outcome) => published.outcome = outcome,
            Err(blocker) => published.blocker = Some(blocker.to_string()),
        }
        published
    }
}

impl Run<'_> {
    async fn publish(&mut self) -> Result<PublishOutcome, Blocker> {
        self.pin_head()?;
        self.warnings
            .add_all(self.pull.ended.as_ref().map(|ended| format!("{} is {ended}", self.pull.id)));
        let places = Places::list(self.job.source.forge(), &self.pull, self.warnings).await?;
        self.find_origin(&places);
        for PublishedFinding { finding, .. } in &mut self.published.findings {
            places.locate(finding, &self.paths, self.warnings);
            scrub(finding, &self.paths);
            // Escaped, a local path would not have been recognised.
            if std::mem::take(&mut finding.is_plain) {
                finding.body = plain::as_markdown(&finding.body);
            }
        }
        self.compare_bases().await;
        self.check_head().await?;
        for index in 0..self.published.findings.len() {
            (self.job.source.progress)(&format!(
                "Finding {} of {}",
                index + 1,
                self.published.total_findings
            ));
            self.handle(index, &places).await?;
        }
        self.close().await
    }

    async fn compare_bases(&mut self) {
        let Some(base) = self.other_base else { return };
        let span = self.code().await.and_then(|code| code.span().ok());
        if span.is_some_and(|[own, _]| own.to_string() == base) {
            self.other_base = None;
        }
    }

    /// What the review left out of the pull request.
    fn limits(&self) -> Option<String> {
        self.job.file.extent.limits(self.other_base)
    }

    /// Findings that name no commit are taken to be about what is checked out.
    fn pin_head(&mut self) -> Result<(), Blocker> {
        let (named, current) = (&self.job.file.head, self.pull.head_commit.clone());
        if self.job.file.extent.uncommitted {
            return Err(Blocker::Uncommitted);
        } else if named.is_empty() {
            let is_of_pull = |clone: &review_git::Repository| {
                clone.resolve(current.as_str()).is_ok()
                    || self
                        .workspace
                        .remote()
                        .is_some_and(|remote| remote.repo == *self.pull.id.repo())
            };
            match self
                .workspace
                .repository()
                .ok()
                .filter(is_of_pull)
                .and_then(|clone| clone.resolve("HEAD").ok())
            {
                Some(checkout) if checkout.to_string() == current.as_str() => {}
                Some(checkout) => {
                    return Err(Blocker::UnknownHead { checkout: checkout.to_string(), current });
                }
                None => self.warnings.add(format!(
                    "the findings name no commit, so they are taken to be about the head, {}",
                    current.short()
                )),
            }
        } else if !named
            .to_lowercase()
            .parse()
            .is_ok_and(|prefix: CommitPrefix| prefix.names(&current))
        {
            return Err(Blocker::OtherHead { pinned: named.clone(), current });
        }
        self.published.head = current.to_string();
        Ok(())
    }

    /// GitHub would take a comment on an old commit, and show it as outdated. So this comes last before every write.
    async fn check_head(&mut self) -> Result<(), Blocker> {
        let forge = self.job.source.forge();
        forge.wait_for_turn().await;
        self.pull = forge.pull(&self.pull.id).await?;
        if self.pull.head_commit.as_str() == self.published.head {
            return Ok(());
        }
        Err(Blocker::OtherHead {
            pinned: self.published.head.clone(),
            current: self.pull.head_commit.clone(),
        })
    }

    async fn handle(&mut self, index: usize, places: &Places) -> Result<(), Blocker> {
        let finding = self.published.findings[index].finding.clone();
        if self.leave_out_if_said(index).await? {
            return Ok(());
        }
        if finding.side == Side::Left && self.other_base.is_some() {
            self.defer(index, "its line counts in another base than the pull request's".to_owned());
            return Ok(());
        }
        let anchors = match places.anchors(&finding) {
            Ok(anchors) => anchors,
            Err(reason) => {
                self.defer(index, reason);
                return Ok(());
            }
        };
        if !self.job.post {
            self.published.findings[index].place_at(anchors[0], None);
            return Ok(());
        }
        let text = self.in_voice(finding.text()).await;
        // If that took an agent's time, someone may have said it meanwhile.
        if self.leave_out_if_said(index).await? {
            Ok(())
        } else {
            self.post_inline(index, &finding, &text, &anchors).await
        }
    }

    /// A line that GitHub refuses gets one other try.
    async fn post_inline(
        &mut self,
        index: usize,
        finding: &Finding,
        text: &str,
        anchors: &[Anchor],
    ) -> Result<(), Blocker> {
        for &anchor in anchors.iter().take(2) {
            let body = self.inline_body(finding, text, anchor);
            let Anchor { side, line, start_line } = anchor;
            let draft = InlineDraft {
                path: finding.path.clone(),
                line,
                start_line,
                is_on_base: side == Side::Left,
                body,
            };
            self.check_head().await?;
            let posted = self
                .job
                .source
                .forge()
                .start_thread(&self.pull, &draft, self.existing.last_id())
                .await;
            self.existing.expire();
            match posted {
                Ok(comment) => {
                    self.published.findings[index].place_at(anchor, Some(comment.url().to_owned()));
                    return Ok(());
                }
                Err(error) if error.refuses_place() => {}
                Err(error) => return Err(error.into()),
            }
        }
        self.check_head().await?;
        self.defer(index, "GitHub refused its line".to_owned());
        Ok(())
    }

    fn defer(&mut self, index: usize, reason: String) {
        self.published.findings[index].reason = Some(reason);
        self.deferred.push(index);
    }
}
