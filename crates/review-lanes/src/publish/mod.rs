//! Posting findings: each once, on a line that GitHub has, and only while the head is the reviewed one.

mod approval;
mod closing;
mod doubts;
mod duplicates;
mod general;
mod inline;
mod linter;
mod moves;
mod options;
mod origin;
mod places;
mod plain;
mod result;
mod wording;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub use doubts::Doubt;
use duplicates::{Cover, Existing};
use general::General;
pub use linter::{KeptOpen, Linted};
use moves::Moves;
pub use options::{LinterScope, PublishOptions};
use places::Places;
pub use result::{Fate, Publication, PublishOutcome, Published, PublishedFinding};
use review_agent::Agent;
use review_flow::{OnGitHub, Warnings, Workspace};
use review_forge::{ForgeError, InlineDraft, Pull};
use review_model::{CommentId, Commit, CommitPrefix};
use review_triage::{Anchor, Finding, LocalPaths, Side};

use crate::sarif::Detail;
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
    #[error("{failed} did not finish{why}, so the review cannot be called complete: run it again")]
    Incomplete { failed: String, why: String },
    #[error("a thread whose finding is gone could not be resolved: {0}")]
    Unresolved(String),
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
    options: &'a PublishOptions,
    workspace: &'a Workspace,
    warnings: &'a mut Warnings,
    /// As it was when the head was last checked.
    pull: Pull,
    paths: LocalPaths,
    existing: Existing,
    /// Listed when first needed.
    general: Option<General>,
    /// Between the pairs of commits that were compared.
    moves: HashMap<[String; 2], Option<Arc<Moves>>>,
    /// What the agent said of each doubtful pair.
    judged: HashMap<String, bool>,
    /// Those that are the caller's to settle, by the finding's position and the comment.
    doubts: BTreeMap<(usize, CommentId), Doubt>,
    published: Published,
    /// What SARIF told of each of those findings.
    details: Vec<Option<&'a Detail>>,
    linted: Linted,
    /// The findings for the general comment, by their positions.
    deferred: Vec<usize>,
    covers: Vec<Cover>,
    /// The base of the review, unless it is known to be that of the pull request.
    other_base: Option<&'a str>,
}

impl PublishJob<'_> {
    /// Publishes as far as it safely can. Whatever stops it is in the result, whose outcome is then `blocked`.
    pub async fn run(self, workspace: &Workspace, warnings: &mut Warnings) -> Published {
        self.run_with(&PublishOptions::default(), workspace, warnings).await.published
    }

    /// The same, with `options`.
    pub async fn run_with(
        self,
        options: &PublishOptions,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Publication {
        let FindingsFile { findings, extent, .. } = &self.file;
        let mut order = Vec::from_iter(0..findings.len());
        order.sort_by_key(|&at| findings[at].severity);
        // A caller may have added or removed findings since they were read.
        let details = Some(&extent.logs.details).filter(|all| all.len() == findings.len());
        let checkout = workspace.checkout().map(|root| root.display().to_string());
        let mut run = Run {
            job: &self,
            options,
            workspace,
            warnings,
            pull: self.pull.clone(),
            paths: LocalPaths { roots: checkout.into_iter().collect() },
            existing: Existing::default(),
            general: None,
            moves: HashMap::new(),
            judged: HashMap::new(),
            doubts: BTreeMap::new(),
            published: Published::new(&self, &order),
            details: order.iter().map(|&at| details?[at].as_ref()).collect(),
            linted: Linted::default(),
            deferred: Vec::new(),
            covers: Vec::new(),
            other_base: self.file.extent.base.as_deref(),
        };
        let ended = run.publish().await;
        run.conclude(ended)
    }
}

impl Run<'_> {
    fn conclude(self, ended: Result<PublishOutcome, Blocker>) -> Publication {
        let mut published = self.published;
        published.current_head = self.pull.head_commit.to_string();
        published.commented_findings =
            published.findings.iter().filter(|handled| handled.is_commented()).count();
        match ended {
            Ok(outcome) => published.outcome = outcome,
            Err(blocker) => published.blocker = Some(blocker.to_string()),
        }
        let standing = published.findings.iter().filter(|handled| handled.fate != Fate::Rejected);
        let open = self.doubts.into_iter().filter(|((at, _), _)| published.findings[*at].is_new());
        Publication {
            linter: self.options.linter.map(|_| self.linted),
            failing: self
                .options
                .fail_on
                .map(|least| standing.filter(|it| it.finding.severity <= least).count()),
            doubts: open.map(|(_, doubt)| doubt).collect(),
            published,
        }
    }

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
        self.place_offsets().await;
        self.compare_bases().await;
        self.check_head().await?;
        match self.options.linter {
            Some(scope) => self.lint(scope, &places).await?,
            None => self.handle_each(&places).await?,
        }
        self.close().await
    }

    /// Gives lines to the findings that SARIF places by characters or bytes.
    async fn place_offsets(&mut self) {
        for index in 0..self.details.len() {
            let Some(detail) = self.details[index].filter(|it| it.has_offsets()) else { continue };
            let path = self.published.findings[index].finding.path.clone();
            let file = self.read_at_head(&path).await.and_then(|it| String::from_utf8(it).ok());
            let finding = &mut self.published.findings[index].finding;
            match file.and_then(|file| detail.lines_in(&file)) {
                Some([first, last]) => (finding.start_line, finding.line) = ((first < last).then_some(first), Some(last)),
                None => self.warnings.add(format!("a finding's offset in {path} gives no line, so it is taken to be about the whole file")),
            }
        }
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

    async fn handle_each(&mut self, places: &Places) -> Result<(), Blocker> {
        let all = self.published.total_findings;
        for index in 0..all {
            (self.job.source.progress)(&format!("Finding {} of {all}", index + 1));
            self.handle(index, places).await?;
        }
        Ok(())
    }

    async fn handle(&mut self, index: usize, places: &Places) -> Result<(), Blocker> {
        let finding = self.published.findings[index].finding.clone();
        if self.leave_out_if_said(index).await? {
            return Ok(());
        }
        let Some(anchors) = self.anchors_or_defer(index, places) else { return Ok(()) };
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
            let draft = draft(finding, anchor, self.inline_body(finding, text, anchor));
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

    /// Where the finding at `index` can stand. If nowhere, it goes into the general comment.
    fn anchors_or_defer(&mut self, index: usize, places: &Places) -> Option<Vec<Anchor>> {
        let finding = &self.published.findings[index].finding;
        let anchors = if finding.side == Side::Left && self.other_base.is_some() {
            Err("its line counts in another base than the pull request's".to_owned())
        } else {
            places.anchors(finding)
        };
        anchors.map_err(|reason| self.defer(index, reason)).ok()
    }

    fn defer(&mut self, index: usize, reason: String) {
        self.published.findings[index].reason = Some(reason);
        self.deferred.push(index);
    }
}

fn draft(
    finding: &Finding,
    Anchor { side, line, start_line }: Anchor,
    body: String,
) -> InlineDraft {
    InlineDraft {
        path: finding.path.clone(),
        line,
        start_line,
        is_on_base: side == Side::Left,
        body,
    }
}
