//! `revpin blocks --folio` and `revpin changes --folio`.

use serde_json::{Value, json};

use crate::support::{Folio, Programs, assert_fits, each};

fn labels(blocks: &Value) -> Vec<&str> {
    blocks.as_object().unwrap().keys().map(String::as_str).collect()
}

/// The blocks on disk, which must also be those of the same files in a commit.
fn blocks(folio: &Folio, more: &str) -> Value {
    folio.commit("snapshot");
    let [on_disk, in_git] = ["worktree", "HEAD"].map(|rev| {
        folio.revpin(&format!("blocks --folio folio --json --rev {rev} {more}")).ok().json()
    });
    assert_eq!(on_disk, in_git);
    on_disk
}

#[test]
fn a_block_has_the_hash_of_its_prose() {
    let folio = Folio::new();
    folio.block("dose", "abc");
    let sha256_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(
        blocks(&folio, "")["prose:dose"],
        json!({ "hash": sha256_of_abc, "renamedFrom": [], "section": "ch::sec:a", "file": "ch/dose.ts", "lines": [1, 1] })
    );
}

#[test]
fn each_aspect_of_a_change_is_named() {
    let folio = Folio::new();
    folio.block("gone", "Soon removed.\n");
    folio.commit("before");
    folio.remove("folio/ch/gone.ts");
    folio.rename("intro", "prose:Welcome");
    folio.block("dose", "Take 7 mg.\n");
    folio.edit("folio/ch/storage.ts", "\"T\"", "\"Storage\"");
    folio.list(&["dose", "intro", "storage"]);
    ["b", "B", "a10", "a2", "_z", "é"].iter().for_each(|slug| folio.block(slug, slug));
    folio.commit("after");

    let changeset =
        folio.revpin("-C folio/ch changes --folio .. --base HEAD~ --head HEAD --json").ok().json();

    let changes = &changeset["changes"];
    let unlisted = ["prose:_z", "prose:a10", "prose:a2", "prose:b", "prose:B", "prose:é"];
    assert_eq!(
        each(changes, "/label"),
        json!(
            [&unlisted[..], &["prose:dose", "prose:Welcome", "prose:storage", "prose:gone"]]
                .concat()
        )
    );
    assert_eq!(
        each(changes, "/aspects").as_array().unwrap()[6..9],
        [json!(["prose"]), json!(["renamed", "moved"]), json!(["manifest"])]
    );
    assert_eq!(
        (&changes[7]["from"], &changeset["folio"]),
        (&json!("prose:intro"), &json!("folio"))
    );
    assert_eq!(
        folio.revpin("changes --folio folio --base HEAD~ --json").ok().json()["changes"],
        *changes
    );
    assert_fits("changeset", &changeset);
}

#[test]
fn a_folio_that_the_base_lacks_is_all_added() {
    let folio = Folio::new();
    folio.git("mv folio handbook");
    folio
        .revpin("changes --folio handbook --base main")
        .ok()
        .prints(&["3 added, 0 changed, 0 removed"]);
}

#[test]
fn what_may_be_misread_is_reported_with_its_file() {
    let folio = Folio::new();
    folio.write("folio/ch/twin.ts", "export default prose({ label: 'prose:dose' });");
    folio.write("folio/ch/bundle.ts", "export default careBundle({ label: 'care:a' });");
    folio.write("folio/ch/open.ts", "export default prose({ label: 'prose:open', title: 'x });");

    folio.revpin("blocks --folio folio").ok().says(&[
        "twin.ts: ch/dose.ts is labelled `prose:dose` too",
        "bundle.ts: `careBundle` is not a known builder",
        "open.ts: a string or a comment that opens on line 1",
    ]);

    assert!(labels(&blocks(&folio, "--builder careBundle")).contains(&"care:a"));
    folio.ingest("--builder care-bundle").ok();
    assert!(labels(&folio.json("out/blocks.json")).contains(&"care:a"));
}

#[test]
fn some_directories_hold_no_blocks() {
    let folio = Folio::new();
    for directory in [".drafts", "node_modules", "ch/lean", "inbox"] {
        folio.write(&format!("folio/{directory}/x.ts"), "export default prose({ label: 'no' });");
    }
    let directories = json!([{ "path": "folio", "graphs": ["folio"] }, { "path": "folio/inbox", "graphs": ["uploads"] }]);
    folio.write("guide.json", json!({ "name": "guide", "directories": directories }).to_string());

    folio.ingest("").ok();

    assert_eq!(labels(&blocks(&folio, "")), ["prose:dose", "prose:intro", "prose:storage"]);
    assert_eq!(
        labels(&folio.json("out/blocks.json")),
        ["prose:dose", "prose:intro", "prose:storage"]
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_in_a_commit_as_on_disk() {
    let folio = Folio::new();
    folio.write("common/notice.ts", "export default remark({ label: 'rem:notice' });");
    folio.link("folio/common", "../common");
    folio.link("common/notice.md", "../folio/./ch/dose.md");
    folio.link("folio/ch/dangling.ts", "nowhere.ts");

    let blocks = blocks(&folio, "");

    assert_eq!(blocks["rem:notice"]["hash"], blocks["prose:dose"]["hash"]);
    for rev in ["worktree", "HEAD"] {
        folio
            .revpin(&format!("blocks --folio folio --rev {rev}"))
            .ok()
            .says(&["dangling.ts: this link leads to no file"]);
    }
}
