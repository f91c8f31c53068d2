//! Where GitHub will take a comment. Only its own patches tell, since its diff may differ from git's.

use review_flow::Warnings;
use review_forge::{ChangedFile, Forge, ForgeError, Pull};
use review_triage::{Anchor, Finding, LocalPaths, Patch};

/// The files of a pull request.
pub(super) struct Places {
    /// In the order of their paths.
    files: Vec<ChangedFile>,
    /// How many more it has than GitHub lists.
    unlisted: usize,
}

impl Places {
    pub(super) async fn list(
        forge: &dyn Forge,
        pull: &Pull,
        warnings: &mut Warnings,
    ) -> Result<Self, ForgeError> {
        let mut files = forge.changed_files(&pull.id).await?;
        files.sort_by(|left, right| left.path.cmp(&right.path));
        let unlisted = pull.changed_files.saturating_sub(files.len());
        if unlisted > 0 {
            warnings.add(format!(
                "the forge lists only {} of the {} changed files, so findings on the others go into the general comment",
                files.len(), pull.changed_files
            ));
        }
        Ok(Self { files, unlisted })
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &*file.path)
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.file(path).is_some()
    }

    /// Whether GitHub lists every changed file.
    pub(super) fn is_whole(&self) -> bool {
        self.unlisted == 0
    }

    pub(super) fn whole_patch(&self, path: &str) -> Option<Patch> {
        self.file(path)?.patch.as_deref().map(Patch::read).filter(Patch::is_whole)
    }

    /// Gives `finding` the path that GitHub knows its file by. Of one outside the repository, only the name is kept.
    pub(super) fn locate(
        &self,
        finding: &mut Finding,
        paths: &LocalPaths,
        warnings: &mut Warnings,
    ) {
        if self.file(&finding.path).is_some() {
            return;
        }
        let Some(path) = paths.relative(&finding.path) else {
            warnings.add(format!(
                "{} is outside the repository, so its finding goes into the general comment",
                finding.path
            ));
            finding.path = LocalPaths::last_part(&finding.path);
            return;
        };
        let renamed = self
            .files
            .iter()
            .find(|file| file.renamed_from.as_ref() == Some(&path) && self.file(&path).is_none());
        finding.path = renamed.map_or(path, |file| file.path.clone());
    }

    /// At least one anchor, or why there is none.
    pub(super) fn anchors(&self, finding: &Finding) -> Result<Vec<Anchor>, String> {
        let why_not = match self
            .file(&finding.path)
            .map(|file| file.patch.as_deref().map(Patch::read))
        {
            None if finding.path.is_empty() => "it names no file",
            None if self.unlisted > 0 => "its file is not among those that the forge lists",
            None => "its file is not part of the pull request",
            Some(None) => "the forge has no patch for its file, which is binary or too large",
            Some(Some(patch)) if !patch.is_whole() => "the forge's patch for its file is cut short",
            Some(_) if finding.line.is_none() => "it is about a whole file",
            Some(Some(patch)) => match patch.anchors(finding) {
                anchors if anchors.is_empty() => "its line is outside the diff",
                anchors => return Ok(anchors),
            },
        };
        Err(why_not.to_owned())
    }

    fn file(&self, path: &str) -> Option<&ChangedFile> {
        self.files.get(self.files.binary_search_by_key(&path, |file| &file.path).ok()?)
    }
}
