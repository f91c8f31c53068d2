//! Whether a finding has been said already: by our marker, by its words, or as an agent judges.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use review_coverage::{Claim, Trust};
use review_flow::Code;
use review_model::{Comment, CommentId, Thread};
use review_triage::{Finding, Likeness, Remarks, Side, marker};

use super::inline::Inline;
use super::{Blocker, Fate, Run};

/// Without the commits, lines this close are taken to be in one block.
const NEAR: u32 = 10;

/// What is on the pull request, as far as it was asked for.
#[derive(Default)]
pub(super) struct Existing {
    pub(super) inline: Inline,
    /// Whether nothing that takes time has happened since they were listed.
    is_fresh: bool,
    /// The thread that a linter has started for a finding, by the finding's position.
    pub(super) paired: HashMap<usize, Thread>,
    /// The first comments of that linter's threads, which stand for no other finding.
    pub(super) passed_over: HashSet<CommentId>,
    /// The markers of the findings in hand.
    markers: OnceCell<HashSet<String>>,
    /// The findings that were looked for, with their positions, by path and line.
    earlier: HashMap<(String, Option<u32>), (Remarks, Vec<usize>)>,
    /// Fetched when first needed, which for most runs is never. It may not be had.
    code: Option<Option<Code>>,
}

/// Who said a finding first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cover {
    /// An earlier publication, at this head.
    OursNow,
    /// One at an earlier head.
    OursBefore,
    /// Someone else, or an earlier rejection.
    Theirs,
}

impl Existing {
    pub(super) fn expire(&mut self) {
        self.is_fresh = false;
    }

    pub(super) fn last_id(&self) -> Option<CommentId> {
        self.inline.last().map(|(id, _)| *id)
    }
}

impl Run<'_> {
    /// If the finding at `index` has been said, notes where. Returns whether it was.
    pub(super) async fn leave_out_if_said(&mut self, index: usize) -> Result<bool, Blocker> {
        let own = &self.published.findings[index].finding.clone();
        // A tool does not put one finding into two wordings: `user` and `users` are two findings.
        let is_linter = self.options.linter.is_some();
        let repeats = |other: &Finding| {
            (other.line, other.side, &other.path) == (own.line, own.side, &own.path)
                && !(is_linter && other.lane == own.lane && other.body != own.body)
                && Likeness::to_finding(&other.text(), own) == Likeness::Same
        };
        let (remarks, here) =
            self.existing.earlier.entry((own.path.clone(), own.line)).or_default();
        if here.last() != Some(&index) {
            remarks.add(&own.text());
            here.push(index);
        }
        let mut earlier = remarks.near(own).into_iter().map(|it| here[it]).filter(|&at| at < index);
        let first = match earlier.find(|&at| repeats(&self.published.findings[at].finding)) {
            None => self.other_lanes_word(index, own).await,
            found => found,
        };
        if let Some(first) = first.map(|at| &self.published.findings[at]) {
            let (url, reason) = (first.url.clone(), "another of these findings says it".to_owned());
            self.published.findings[index].leave_out(Fate::Duplicate, url, reason);
            return Ok(true);
        }
        let (fate, url, reason, cover) =
            if let Some((comment, cover)) = self.said_by(index, own).await? {
                let reason = if cover == Cover::Theirs {
                    format!("{} has said it", comment.author())
                } else {
                    "it was posted before".to_owned()
                };
                (Fate::Duplicate, Some(comment.url().to_owned()), reason, cover)
            } else if let Some(rejection) =
                self.job.rejections.iter().find(|rejection| rejection.covers(own))
            {
                (
                    Fate::Rejected,
                    None,
                    format!("an earlier round rejected it: {}", rejection.evidence),
                    Cover::Theirs,
                )
            } else {
                return Ok(false);
            };
        self.published.findings[index].leave_out(fate, url, reason);
        self.covers.push(cover);
        Ok(true)
    }

    /// Brings the inline comments up to date.
    pub(super) async fn list_inline(&mut self) -> Result<(), Blocker> {
        if !self.existing.is_fresh {
            let forge = self.job.source.forge();
            forge.wait_for_turn().await;
            let listed = match self.existing.inline.last() {
                Some((_, time)) => forge.inline_comments_since(&self.pull, time).await?,
                None => forge.inline_comments(&self.pull).await?,
            };
            self.existing.inline.add(listed);
            self.existing.is_fresh = true;
        }
        Ok(())
    }

    async fn said_by(
        &mut self,
        index: usize,
        finding: &Finding,
    ) -> Result<Option<(Comment, Cover)>, Blocker> {
        if let Some(thread) = self.existing.paired.get(&index) {
            return Ok(Some((thread.first.clone(), Cover::OursBefore)));
        }
        self.list_inline().await?;
        if let Some(comment) = self.general_comment_with(finding).await? {
            let is_now = marker::is_in(comment.body(), &self.general_marker());
            return Ok(Some((comment, if is_now { Cover::OursNow } else { Cover::OursBefore })));
        }
        let mut doubtful = Vec::new();
        for (likeness, thread) in self.candidates(finding) {
            let comment = thread.first.clone();
            let is_ours = marker::has_kind(comment.body(), Finding::MARKER_KIND)
                && self.believes(&comment).await?;
            let cover = match thread.anchor.commit.as_ref() {
                _ if !is_ours => Cover::Theirs,
                Some(commit) if *commit != self.pull.head_commit => Cover::OursBefore,
                _ => Cover::OursNow,
            };
            if is_ours && marker::is_in(comment.body(), &finding.marker()) {
                return Ok(Some((comment, cover)));
            }
            match likeness {
                Likeness::Same if self.shares_block(finding, &thread).await => {
                    return Ok(Some((comment, cover)));
                }
                Likeness::Doubtful
                    if self.has_judge() && self.shares_block(finding, &thread).await =>
                {
                    doubtful.push((comment, cover))
                }
                _ => {}
            }
        }
        for (comment, cover) in doubtful {
            if self.is_judged_same(index, finding, &comment).await {
                return Ok(Some((comment, cover)));
            }
        }
        Ok(None)
    }

    /// The inline comments on its file that have its marker, and then those whose words are like its own.
    ///
    /// One that was posted for another of these findings stands for that one alone.
    fn candidates(&self, finding: &Finding) -> Vec<(Likeness, Thread)> {
        let (own, all) = (finding.marker(), self.published.findings.iter());
        let markers =
            self.existing.markers.get_or_init(|| all.map(|it| it.finding.marker()).collect());
        let is_anothers = |said: &str| said != own && markers.contains(said);
        let around = self.existing.inline.around(finding, self.has_judge());
        let around = around.filter(|it| !self.existing.passed_over.contains(&it.first.id()));
        let around = around.filter(|it| !it.first.is_abuse());
        let around = around.filter(|it| !marker::all_in(it.first.body()).any(is_anothers));
        let weigh = |thread: &Thread| {
            let (body, likeness) =
                (thread.first.body(), Likeness::to_finding(thread.first.body(), finding));
            (likeness != Likeness::Different || marker::is_in(body, &own))
                .then(|| (likeness, thread.clone()))
        };
        around.filter_map(weigh).collect()
    }

    /// Anyone can copy a marker. Only members of a role need the policy, and so the commits.
    pub(super) async fn believes(&mut self, comment: &Comment) -> Result<bool, Blocker> {
        let (source, author) = (self.job.source, comment.author());
        let is_given = |code: &Code| Claim::Done(code.policy()).trust(author) == Trust::Given;
        Ok(source.is_us_or_writer(author).await? || self.code().await.is_some_and(is_given))
    }

    async fn shares_block(&mut self, finding: &Finding, thread: &Thread) -> bool {
        let (anchor, is_old) = (&thread.anchor, finding.side == Side::Left);
        let (Some([first, last]), Some(line)) =
            (finding.lines(), anchor.line.or(anchor.original_line))
        else {
            // One of them is about the whole file.
            return true;
        };
        if !anchor.is_outdated && anchor.is_on_base == is_old && (first..=last).contains(&line) {
            return true;
        }
        match self.code().await {
            Some(code) if is_old => {
                code.place(thread) == code.block_before(&finding.path, finding.line)
            }
            Some(code) => code.place(thread) == code.block_at(&finding.path, finding.line),
            None => line.abs_diff(last) <= NEAR,
        }
    }

    pub(super) async fn code(&mut self) -> Option<&Code> {
        if self.existing.code.is_none() {
            let commits = self.existing.inline.commits();
            let code =
                self.job.source.code(&self.pull, commits, self.workspace, self.warnings).await;
            let note = |error| {
                self.warnings.add(format!(
                    "the code cannot be read, so duplicates are looked for within {NEAR} lines, not by block: {error}"
                ))
            };
            self.existing.code = Some(code.map_err(note).ok());
        }
        self.existing.code.as_ref()?.as_ref()
    }

    pub(super) async fn read_at_head(&mut self, path: &str) -> Option<Vec<u8>> {
        self.code().await?.tree().read(path).ok()?
    }
}
