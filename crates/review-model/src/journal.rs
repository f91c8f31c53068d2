//! What was seen of a pull request that GitHub may not tell later.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{CommentId, Commit, Hash, Login, OtherKeys, Override, Pushed, Team};

format_name!(JournalFormat, "revpin-journal/v1");

/// The heads that one pull request was seen to have, who its people were, and its policy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", expecting = "a journal")]
pub struct Journal {
    #[serde(rename = "$schema")]
    format: JournalFormat,
    /// Oldest first.
    heads: Vec<Sighting>,
    /// Whether each person had write permission when last looked up, by login in lower case.
    can_write: BTreeMap<String, bool>,
    /// The text of the policy that it was last judged by. Without one, the defaults applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    policy: Option<String>,
    /// The path of the `CODEOWNERS` that it was last judged by, and the lines that bore on it.
    /// The lines between them are left blank, so that each keeps its number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owners: Option<(String, String)>,
    /// A hash of all the rules of that file, which tells when they have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owners_digest: Option<Hash>,
    /// The members of each team that mattered, when last looked up.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    teams: BTreeMap<Team, Vec<Login>>,
    /// Who pushed, oldest first, where the policy asks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pushes: Vec<Pushed>,
    /// Every override that has stood, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    overrides: Vec<Override>,
    /// Who was asked for a review, by the head at the time.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    asked: BTreeMap<Commit, Vec<Login>>,
    #[serde(flatten)]
    other: OtherKeys,
}

/// A head, and what it was compared with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Sighting {
    /// The head.
    pub commit: Commit,
    /// The base branch.
    pub base: String,
    /// Their merge base.
    pub merge_base: Commit,
    /// How often the pull request had been given another base by then.
    pub retargetings: usize,
    /// The newest comment then. Ids only grow, so any higher one was posted after the sighting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after_comment: Option<CommentId>,
    #[serde(flatten)]
    other: OtherKeys,
}

impl Sighting {
    /// The head `commit`, seen against the branch `base` before any comment or retargeting.
    pub fn new(commit: Commit, base: impl Into<String>, merge_base: Commit) -> Self {
        let (base, other) = (base.into(), OtherKeys::new());
        Self { commit, base, merge_base, retargetings: 0, after_comment: None, other }
    }

    fn is_same_comparison(&self, other: &Self) -> bool {
        (&self.commit, &self.merge_base, self.retargetings)
            == (&other.commit, &other.merge_base, other.retargetings)
    }
}

impl Journal {
    /// Adds `sighting`, unless the latest one says the same.
    pub fn note_head(&mut self, sighting: Sighting) {
        if !self.heads.last().is_some_and(|last| last.is_same_comparison(&sighting)) {
            self.heads.push(sighting);
        }
    }

    /// Notes whether `login` has write permission.
    pub fn note_permission(&mut self, login: &Login, can_write: bool) {
        self.can_write.insert(login.folded().to_string(), can_write);
    }

    /// Notes the text of the policy that applies now.
    pub fn note_policy(&mut self, policy: Option<String>) {
        self.policy = policy;
    }

    /// The text of the policy that applied last.
    pub fn policy(&self) -> Option<&str> {
        self.policy.as_deref()
    }

    /// Notes the path and the text of the `CODEOWNERS` that applies now.
    pub fn note_owners(&mut self, owners: Option<(String, String)>) {
        self.owners = owners;
    }

    /// The path and the text of the `CODEOWNERS` that applied last.
    pub fn owners(&self) -> Option<(&str, &str)> {
        self.owners.as_ref().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// Notes a hash of all the rules of that file.
    pub fn note_owners_digest(&mut self, digest: Option<Hash>) {
        self.owners_digest = digest;
    }

    /// The hash of all the rules of the `CODEOWNERS` that applied last.
    pub fn owners_digest(&self) -> Option<&Hash> {
        self.owners_digest.as_ref()
    }

    /// Notes who is in `team`, or that what was noted holds no longer.
    pub fn note_team(&mut self, team: &Team, members: Option<Vec<Login>>) {
        self.teams.remove(team);
        self.teams.extend(members.map(|members| (team.clone(), members)));
    }

    /// Who was in each team that was ever looked up.
    pub fn teams(&self) -> &BTreeMap<Team, Vec<Login>> {
        &self.teams
    }

    /// Notes who pushed, as far as the forge has told.
    pub fn note_pushes(&mut self, pushes: Vec<Pushed>) {
        self.pushes = pushes;
    }

    /// Who pushed, oldest first.
    pub fn pushes(&self) -> &[Pushed] {
        &self.pushes
    }

    /// Adds `standing`, unless its comment is on record.
    pub fn note_override(&mut self, standing: &Override) {
        if !self.overrides.iter().any(|known| known.comment_id == standing.comment_id) {
            self.overrides.push(standing.clone());
        }
    }

    /// Notes that `login` was asked to review `head`.
    pub fn note_asked(&mut self, head: &Commit, login: &Login) {
        if !self.was_asked(head, login) {
            self.asked.entry(head.clone()).or_default().push(login.clone());
        }
    }

    /// Whether `login` was asked to review `head`.
    pub fn was_asked(&self, head: &Commit, login: &Login) -> bool {
        self.asked.get(head).is_some_and(|asked| asked.iter().any(|it| it.is_same_person(login)))
    }

    /// The heads, oldest first.
    pub fn heads(&self) -> &[Sighting] {
        &self.heads
    }

    /// The heads that were seen before the conversation comment `id` was posted, oldest first.
    pub fn heads_before(&self, id: CommentId) -> impl DoubleEndedIterator<Item = &Sighting> {
        self.heads.iter().filter(move |sighting| sighting.after_comment < Some(id))
    }

    /// Whether `login` had write permission, if that was ever looked up.
    pub fn can_write(&self, login: &Login) -> Option<bool> {
        self.can_write.get(login.folded().as_str()).copied()
    }
}
