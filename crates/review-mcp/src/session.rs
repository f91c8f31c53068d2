//! What one client has read and submitted.

use std::collections::HashMap;

use review_flow::{Code, OnGitHub, Pull, Warnings, Which, to_commit};
use review_lanes::FindingsFile;
use review_model::{Commit, PullNumber};
use review_respond::{Given, Triage};

use crate::Server;
use crate::error::ToolError;

pub(crate) struct Session<'a> {
    pub(crate) server: &'a Server,
    /// The latest of each pull request. It outlives a push, which may bring a fix to announce.
    pub(crate) triages: HashMap<PullNumber, Triage>,
    /// By pull request. Nothing stands for the checked-out commit.
    desks: HashMap<Option<PullNumber>, Desk>,
    /// Whether it has been told how to judge a thread.
    pub(crate) knows_the_rules: bool,
}

/// The work on one head.
pub(crate) struct Desk {
    pub(crate) head: Commit,
    /// Every assessment so far, so that a run of dismissals is seen however it is split into calls.
    pub(crate) answers: HashMap<String, Given>,
    /// By thread: the commit that is said to have fixed it.
    pub(crate) fixed_in: HashMap<String, String>,
    pub(crate) findings: Option<FindingsFile>,
}

impl Desk {
    fn new(head: Commit) -> Self {
        Self { head, answers: HashMap::new(), fixed_in: HashMap::new(), findings: None }
    }
}

impl<'a> Session<'a> {
    pub(crate) fn new(server: &'a Server) -> Self {
        Self { server, triages: HashMap::new(), desks: HashMap::new(), knows_the_rules: false }
    }

    pub(crate) fn source(&self, number: Option<PullNumber>) -> Result<OnGitHub, ToolError> {
        (self.server.source)(number).map_err(ToolError::NoSource)
    }

    pub(crate) async fn find(
        &self,
        number: Option<PullNumber>,
    ) -> Result<(OnGitHub, Pull), ToolError> {
        let source = self.source(number)?;
        let pull = source.find(&self.server.workspace).await?;
        Ok((OnGitHub { which: Which::Number(pull.id.number()), ..source }, pull))
    }

    /// A pull request's change, or with `base` the checked-out commit's; and its number and head.
    pub(crate) async fn code(
        &self,
        number: Option<PullNumber>,
        base: Option<&str>,
        warnings: &mut Warnings,
    ) -> Result<(Code, Option<PullNumber>, Commit), ToolError> {
        let (code, number) = match (number, base) {
            (Some(_), Some(_)) => {
                return Err(ToolError::Arguments("give `pr` or `base`, and not both".to_owned()));
            }
            (None, Some(base)) => {
                let repository = self.server.workspace.repository()?;
                (
                    Code::between(
                        &repository,
                        repository.resolve(base)?,
                        repository.resolve("HEAD")?,
                    )?,
                    None,
                )
            }
            (number, None) => {
                let (source, pull) = self.find(number).await?;
                (
                    source.code(&pull, [], &self.server.workspace, warnings).await?,
                    Some(pull.id.number()),
                )
            }
        };
        let head = to_commit(code.span()?[1]);
        Ok((code, number, head))
    }

    /// Notes that the client was shown `head`. What it submitted for another is dropped.
    pub(crate) fn show(&mut self, number: Option<PullNumber>, head: &Commit) {
        if self.desks.get(&number).is_none_or(|desk| desk.head != *head) {
            self.desks.insert(number, Desk::new(head.clone()));
        }
    }

    /// The desk for a submission on `head`, unless the client last read another.
    pub(crate) fn desk_at(
        &mut self,
        number: Option<PullNumber>,
        head: &Commit,
    ) -> Result<&mut Desk, ToolError> {
        let desk = self.desks.entry(number).or_insert_with(|| Desk::new(head.clone()));
        if desk.head == *head {
            Ok(desk)
        } else {
            Err(ToolError::Moved(desk.head.clone(), head.clone()))
        }
    }

    pub(crate) fn desk(&self, number: PullNumber) -> Option<&Desk> {
        self.desks.get(&Some(number))
    }
}
