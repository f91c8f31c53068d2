//! How the example's handbook came to be: four merged pull requests, judged as any others are.

use std::path::Path;

use review_coverage::Landing;
use review_git::{ObjectId, Repository, Step};
use review_kg::{StateBranch, Stored};
use review_model::{Merge, Outcomes, Timestamp};
use serde_json::{Value, json};

use super::{BASE, HANDBOOK, HOUR, MORNING, PULLS};
use crate::reading::workspace::to_commit;
use crate::{FlowError, Offline, SavedConversation, Settings, Warnings, Workspace};

/// The tags on either side of the four.
pub const RELEASES: [&str; 2] = ["v1.0", "v1.1"];

const DAY: i64 = 24 * HOUR;
const FIRST_DRAFT: i64 = MORNING - 30 * DAY;

/// A commit's message, the heading before which its handbook ends, and what is not yet as it will be.
type Draft = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const DRAFTS: [Draft; 6] = [
    ("Start the on-call handbook", "\n## Severities", &[]),
    ("List the severities", "\n## Escalation", &[("30 minutes", "1 hour")]),
    (
        "Say when a page escalates",
        "\n## Shift change",
        &[("30 minutes", "1 hour"), ("after 15", "after 5")],
    ),
    ("Wait longer before escalating", "\n## Shift change", &[("30 minutes", "1 hour")]),
    ("Answer severity 2 sooner", "\n## Shift change", &[]),
    ("Describe the shift change", "", &[]),
];

/// A pull request, which was merged by a fast-forward. Commits are named by their positions.
struct Merged {
    number: u64,
    base: usize,
    head: usize,
    approved: usize,
    is_approved_late: bool,
}

const MERGED: [Merged; 4] = [
    Merged { number: 3, base: 0, head: 1, approved: 1, is_approved_late: false },
    Merged { number: 4, base: 1, head: 3, approved: 2, is_approved_late: false },
    Merged { number: 5, base: 3, head: 4, approved: 4, is_approved_late: true },
    Merged { number: 6, base: 4, head: 5, approved: 5, is_approved_late: false },
];

fn time_of(commit: usize) -> i64 {
    FIRST_DRAFT + 5 * DAY * commit as i64
}

/// Makes the repository with this history and then `later`, and returns the commits of those.
pub(super) fn create(
    directory: &Path,
    later: impl IntoIterator<Item = Step<'static>>,
) -> Result<Vec<ObjectId>, FlowError> {
    let texts = DRAFTS.map(|(_, end, earlier)| {
        let text =
            HANDBOOK.find(end).filter(|_| !end.is_empty()).map_or(HANDBOOK, |end| &HANDBOOK[..end]);
        earlier.iter().fold(text.to_owned(), |text, (now, then)| text.replace(now, then))
    });
    let files = texts
        .each_ref()
        .map(|text| [("on-call.md", &**text), (".gitignore", "/conversation.json\n")]);
    let step = |position: usize| {
        let (time, message) = (time_of(position), DRAFTS[position].0);
        Step { branch: BASE, author: "cho", time, message, files: &files[position] }
    };
    let mut steps = Vec::from_iter((0..DRAFTS.len()).map(step));
    for step in later {
        steps.push(step);
    }
    let mut commits = Repository::create(directory, &steps)?;
    record(&Workspace::at(directory), &commits)?;
    Ok(commits.split_off(DRAFTS.len()))
}

/// Tags the releases, and writes the outcomes as `sync` would have.
fn record(workspace: &Workspace, commits: &[ObjectId]) -> Result<(), FlowError> {
    let (repository, branch, mut files) =
        (workspace.repository()?, StateBranch::default(), Vec::new());
    for (tag, commit) in RELEASES.into_iter().zip([commits[0], commits[DRAFTS.len() - 1]]) {
        repository.name_commit(&format!("refs/tags/{tag}"), commit)?;
    }
    for merged in &MERGED {
        let outcomes = merged.judge(workspace, commits)?;
        let state = outcomes.as_ref().map(|it| branch.read(None, it.then.pr)).transpose()?;
        files.extend(
            state
                .iter()
                .flat_map(|it| it.files_with(&Stored::default(), outcomes.as_ref(), "handbook")),
        );
    }
    files.sort();
    files.dedup();
    let tip = repository.commit_files(None, &files, "review: record the merged pull requests")?;
    Ok(repository.name_commit(&format!("refs/heads/{}", branch.name), tip)?)
}

impl Merged {
    fn judge(
        &self,
        workspace: &Workspace,
        commits: &[ObjectId],
    ) -> Result<Option<Outcomes>, FlowError> {
        let (merged_at, quiet) = (time_of(self.head) + 2 * HOUR, &mut Warnings::default());
        let now = Timestamp::from_second(merged_at + 2 * DAY);
        let settings =
            Settings { scope: Default::default(), config: None, rendered: Default::default(), now };
        let [base, head] = [self.base, self.head].map(|position| to_commit(commits[position]));
        let conversation =
            SavedConversation::piped(self.conversation(commits).to_string().into_bytes());
        let offline = Offline {
            conversation,
            base: base.to_string(),
            head: head.to_string(),
            repo: None,
            number: None,
        };
        let mut loaded = offline.load(workspace, &settings, quiet)?;

        let merge = Merge::new(Timestamp::from_second(merged_at), Some(base), head.clone(), head);
        let mut blank = settings.blank_outcome(&loaded.pull, merge);
        (blank.title, blank.url) = (DRAFTS[self.base + 1].0.to_owned(), loaded.url.clone());
        loaded.landing = Some(Landing::new(blank, None));
        Ok(settings.report(&loaded, None, quiet)?.merged().map(|merged| merged.outcomes.clone()))
    }

    fn conversation(&self, commits: &[ObjectId]) -> Value {
        let at = time_of(self.approved) + if self.is_approved_late { DAY } else { HOUR };
        let approval = json!({
            "author": { "login": "ana" },
            "authorAssociation": "MEMBER",
            "state": "APPROVED",
            "submittedAt": Timestamp::from_second(at),
            "commit": { "oid": commits[self.approved].to_string() },
        });
        let url = format!("{PULLS}/{}", self.number);
        json!({ "url": url, "author": { "login": "cho" }, "comments": [], "reviews": [approval] })
    }
}
