//! A folio under review, and the programs to run on it.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use review_testkit::{Run, Scratch};
use serde_json::{Value, json};

pub(crate) const ADDRESS: &str =
    "--process Process_Review --task Task_EditorDecides --to addressed";

pub(crate) fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where cargo puts the programs: above the directory that holds this test.
pub(crate) fn bin_directory() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

pub(crate) trait Programs {
    fn bin(&self, name: &str, arguments: &str) -> Run;

    fn revpin(&self, arguments: &str) -> Run {
        self.bin("revpin", arguments)
    }
}

impl Programs for Scratch {
    fn bin(&self, name: &str, arguments: &str) -> Run {
        self.program(bin_directory().join(name)).words(arguments)
    }
}

/// Comment number `id` of `acme/guide#7`, in the folio platform's shape.
pub(crate) fn comment(id: usize, login: &str, association: &str, body: &str) -> Value {
    json!({
        "id": id,
        "body": body,
        "user": login,
        "association": association,
        "createdAt": format!("2026-03-01T08:{:02}:{:02}Z", id / 60, id % 60),
        "url": format!("https://github.com/acme/guide/pull/7#issuecomment-{id}"),
    })
}

/// A conversation in which a member says each of `bodies`, numbered from 1.
pub(crate) fn conversation(bodies: &[&str]) -> String {
    Value::from_iter(bodies.iter().zip(1..).map(|(body, id)| comment(id, "ana", "MEMBER", body)))
        .to_string()
}

/// The value at `pointer` in each item of `list`.
pub(crate) fn each(list: &Value, pointer: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

/// Expects `value` to fit the published schema `name`.
#[track_caller]
pub(crate) fn assert_fits(name: &str, value: &Value) {
    let text =
        std::fs::read(project_root().join(format!("docs/schemas/{name}.schema.json"))).unwrap();
    if let Err(error) = jsonschema::validate(&serde_json::from_slice(&text).unwrap(), value) {
        panic!("{name}: {error}");
    }
}

/// A repository whose branch `edit` rewords `prose:dose` and adds `prose:storage`. Files made by runs go to `out/`.
pub(crate) struct Folio(Scratch);

impl Deref for Folio {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Folio {
    pub(crate) fn new() -> Self {
        let folio = Self(Scratch::repository());
        folio.write(".gitignore", "/out\n");
        folio.declare(&["todo-feedback", "review-verdicts"]);
        folio.block("intro", "Read this first.\n");
        folio.block("dose", "Take 5 mg.\n");
        folio.list(&["intro", "dose"]);
        folio.commit("base");
        folio.git("switch --quiet --create edit");
        folio.block("dose", "Take 10 mg.\n");
        folio.block("storage", "Keep it cool.\n");
        folio.list(&["intro", "dose", "storage"]);
        folio.commit("edit");
        folio.say(&[]);
        folio
    }

    /// Writes a `todos.json` with a directory for each of `kinds`, named after the kind's last word.
    pub(crate) fn declare(&self, kinds: &[&str]) {
        let directory = |kind: &&str| json!({ "id": kind, "path": kind.rsplit('-').next(), "graphTypologies": [kind] });
        self.write("todos/todos.json", json!({ "name": "guide", "directories": Value::from_iter(kinds.iter().map(directory)) }).to_string());
    }

    pub(crate) fn block(&self, slug: &str, prose: &str) {
        self.write(
            &format!("folio/ch/{slug}.ts"),
            format!("export default prose({{ label: \"prose:{slug}\", title: \"T\" }});\n"),
        );
        self.write(&format!("folio/ch/{slug}.md"), prose);
    }

    pub(crate) fn rename(&self, slug: &str, label: &str) {
        self.edit(
            &format!("folio/ch/{slug}.ts"),
            &format!("\"prose:{slug}\""),
            &format!("\"{label}\", renamedFrom: [\"prose:{slug}\"]"),
        );
    }

    pub(crate) fn list(&self, slugs: &[&str]) {
        self.write("folio/ch/ch.ts", format!("export default chapter({{ sections: [{{ label: \"sec:a\", blocks: {slugs:?} }}] }});\n"));
    }

    pub(crate) fn say(&self, bodies: &[&str]) {
        self.write("out/comments.json", conversation(bodies));
    }

    /// Ingests into `out/ledger.json`, starting from that file.
    pub(crate) fn ingest(&self, more: &str) -> Run {
        self.ingest_from_github(&format!("--comments out/comments.json {more}"))
    }

    pub(crate) fn ingest_from_github(&self, more: &str) -> Run {
        let files = "--folio folio --blocks-out out/blocks.json --existing out/ledger.json --out out/ledger.json";
        self.bin("folio-review-comments", &format!("--repo acme/guide --pr 7 {files} {more}"))
    }

    pub(crate) fn ledger(&self) -> Value {
        self.json("out/ledger.json")
    }

    pub(crate) fn move_comment(&self, id: usize, more: &str) -> Run {
        self.bin(
            "folio-review-comment-move",
            &format!("--id review-pr7-c{id} --published out/ledger.json {more}"),
        )
    }

    pub(crate) fn coverage(&self, more: &str) -> Run {
        self.revpin("changes --folio folio --base main --out out/changeset.json").ok();
        let files =
            "--changeset out/changeset.json --blocks out/blocks.json --comments out/ledger.json";
        self.bin("folio-review-coverage", &format!("{files} {more}"))
    }

    pub(crate) fn status(&self, more: &str) -> Run {
        self.revpin(&format!(
            "status --folio folio --base main --head edit --comments out/comments.json {more}"
        ))
    }
}

/// An agent with an empty script.
pub(crate) fn agent() -> review_testkit::ScriptedAgent {
    review_testkit::ScriptedAgent::new(env!("CARGO_BIN_EXE_scripted-agent"))
}
