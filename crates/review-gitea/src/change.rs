//! What a pull request changes. Gitea's list of files has no hunks, so they are cut from its diff.

use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use diffy::{Hunk, Line};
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
    let hunks = file.patch().as_text().map(|patch| patch.hunks()).filter(|all| !all.is_empty());
    ChangedFile { path, renamed_from, patch: hunks.map(|all| all.iter().map(written).collect()) }
}

/// diffy's own way of writing one leaves a blank row under a header that names a function.
fn written(hunk: &Hunk<'_, str>) -> String {
    let row = |line: &Line<'_, str>| {
        let (sign, text) = match line {
            Line::Context(text) => (' ', text),
            Line::Delete(text) => ('-', text),
            Line::Insert(text) => ('+', text),
        };
        format!("{sign}{}\n", text.trim_end_matches('\n'))
    };
    let rows = String::from_iter(hunk.lines().iter().map(row));
    format!("@@ -{} +{} @@\n{rows}", hunk.old_range(), hunk.new_range())
}

#[cfg(test)]
mod tests {
    use review_testkit::Scratch;
    use review_triage::{Patch, Side};

    use super::*;

    #[test]
    fn every_row_keeps_the_line_number_that_git_gave_it() {
        let (clone, text) = (Scratch::repository(), "Title\n\n1\n2\n\n3\n-- 4\n\n5\n6\n7\n");
        let names = ["plain", "a b", "größe", "b/in \"quotes\"", "crlf", "unended"];
        let spelt = |name: &str, text: &str| match name {
            "crlf" => text.replace('\n', "\r\n"),
            "unended" => text.trim_end().to_owned(),
            _ => text.to_owned(),
        };
        names.iter().for_each(|name| clone.write(name, spelt(name, text)));
        clone.write("gone", "Gone.\n");
        clone.commit("base");
        names.iter().for_each(|name| clone.write(name, spelt(name, &text.replace("-- 4", "++ 4"))));
        clone.remove("gone");
        clone.write("empty", "");
        clone.write("binary", [0, 1]);
        clone.commit("edit");

        let diff = clone.program("git").words("diff HEAD~ HEAD").ok().stdout;
        let files = PatchSet::parse(&diff, ParseOptions::gitdiff()).map(|it| changed(it.unwrap()));
        let (with, without): (Vec<_>, Vec<_>) = files.partition(|file| file.patch.is_some());
        assert_eq!(Vec::from_iter(without.iter().map(|it| &it.path)), ["binary", "empty"]);
        assert!(with.iter().any(|it| it.path == "gone"));
        for name in names {
            let file = with.iter().find(|it| it.path == name).unwrap();
            let patch = Patch::read(file.patch.as_ref().unwrap());
            let row = &patch.rows()[patch.position(Side::Right, 7).unwrap()];
            assert!(patch.is_whole() && row.text.trim_end() == "+++ 4", "{file:?}");
        }
    }
}
