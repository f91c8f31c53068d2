//! What a pull request changes. Gitea's list of files has no hunks, so they are cut from its diff.

use diffy::PatchFormatter;
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use review_forge::ChangedFile;
use review_model::PullRequest;

use crate::{Asked, Gitea};

impl Gitea {
    pub(crate) async fn files_of(&self, pull: &PullRequest) -> Asked<Vec<ChangedFile>> {
        let path = format!("/repos/{}/pulls/{}.diff", pull.repo(), pull.number());
        let diff = self.api.text(&path, &format!("pull request {pull}")).await?;
        if diff.trim().is_empty() {
            return Ok(Vec::new());
        }
        let files = PatchSet::parse(&diff, ParseOptions::gitdiff()).map(|file| file.map(changed));
        files.collect::<Result<_, _>>().map_err(|it| self.api.unreadable(&self.api.url(&path), it))
    }
}

fn changed(file: FilePatch<'_, str>) -> ChangedFile {
    // Only a rename and a copy give their paths without git's `a/` and `b/`.
    let (path, renamed_from) = match (file.operation(), &file.operation().strip_prefix(1)) {
        (FileOperation::Rename { from, to }, _) => (to.to_string(), Some(from.to_string())),
        (FileOperation::Copy { to: path, .. }, _)
        | (_, FileOperation::Delete(path) | FileOperation::Create(path))
        | (_, FileOperation::Modify { modified: path, .. })
        | (_, FileOperation::Rename { to: path, .. } | FileOperation::Copy { to: path, .. }) => {
            (path.to_string(), None)
        }
    };
    let patch = file.patch().as_text().and_then(|patch| {
        let text = PatchFormatter::new().suppress_blank_empty(false).fmt_patch(patch).to_string();
        let start = if text.starts_with("@@") { 0 } else { text.find("\n@@")? + 1 };
        Some(text[start..].to_owned())
    });
    ChangedFile { path, renamed_from, patch }
}
