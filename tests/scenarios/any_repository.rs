//! `blocks`, `changes` and the offline `status` on a repository that was not prepared for them.

use review_testkit::Scratch;
use serde_json::{Value, json};

use crate::support::{Folio, Programs, assert_fits, comment, conversation, each};
use crate::world::{GUIDE, unread};

fn repository(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::repository();
    files.iter().for_each(|(path, text)| scratch.write(path, text));
    scratch.commit("base");
    scratch.git("switch --quiet --create edit");
    scratch
}

/// The changes since `main`, as `change label aspects`. On disk and in a commit they must be the same.
fn changes(scratch: &Scratch) -> Vec<String> {
    let on_disk = scratch.revpin("changes --base main --json").ok().json();
    scratch.commit("edit");
    let committed = scratch.revpin("changes --base main --head edit --json").ok().json();
    assert_eq!(on_disk["changes"], committed["changes"]);
    assert_fits("changeset", &committed);
    let words = |change: &Value| {
        [&change["change"], &change["label"]]
            .into_iter()
            .chain(change["aspects"].as_array().into_iter().flatten())
            .map(|word| word.as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    committed["changes"].as_array().unwrap().iter().map(|change| words(change).join(" ")).collect()
}

fn status(scratch: &Scratch, bodies: &[&str]) -> Value {
    scratch.revpin("status --base main --comments - --json").input(conversation(bodies)).ok().json()
}

#[test]
fn a_label_can_be_pasted_into_a_tag_as_it_is_printed() {
    let scratch = repository(&[]);
    scratch.write("my notes, 100%/é #1.md", "Top.\n\n# A {#a,b}\n\n# Same\n\n# Same\n\n# Same 1\n");
    scratch.commit("add");

    let printed = scratch.revpin("status --base main --comments -").input("[]").ok().stdout;

    let path = "my%20notes%2C%20100%25/é%20%231.md";
    let tag = printed.split("\n\n").find(|part| part.starts_with("block:")).unwrap();
    assert!(
        tag.starts_with(&format!(
            "block: {path} {path}#a%2Cb {path}#same {path}#same-1 {path}#same-1-1\n"
        )),
        "{tag}"
    );
    assert_eq!(status(&scratch, &[tag])["covered"], true);
}

#[test]
fn a_label_may_be_shortened_where_that_is_unique() {
    let scratch = repository(&[("a.md", GUIDE), ("b.md", "# Dose\n"), ("c.md", "# Untouched\n")]);
    scratch.write("a.md", GUIDE.replace("5 mg", "7 mg").replace("cool", "cold"));
    scratch.write("b.md", "# Dose\n\nNone.\n");
    scratch.commit("edit");

    let status = status(
        &scratch,
        &[
            "block: #storage #dose c.md#*\nverdict: ok",
            "block: c.md#untouched",
            "block: b.md#*\nverdict: ok",
        ],
    );

    assert_eq!(unread(&status), ["a.md#dose unreviewed"]);
    assert_eq!(
        each(&status["malformed"], "/error"),
        json!([
            "no verdict on `#dose`: it could be a.md#dose or b.md#dose: write the whole label",
            "no verdict on `c.md#*`: that file has no changed block"
        ])
    );
    assert_eq!(status["comments"][0]["review"]["orphaned"], false);
}

#[test]
fn blocks_lists_the_paths_asked_for_with_their_lines() {
    let scratch = repository(&[
        ("docs/guide.md", GUIDE),
        ("src/lib.rs", "use a;\n\nfn b() {}\n"),
        (".gitignore", "*.log"),
        ("docs/x.log", ""),
    ]);
    let blocks = scratch.revpin("-C docs blocks . ../src/lib.rs --json").ok().json();
    let lines: Value = blocks
        .as_object()
        .unwrap()
        .iter()
        .map(|(label, block)| (label.clone(), block["lines"].clone()))
        .collect();
    assert_eq!(
        lines,
        json!({ "docs/guide.md#intro": [1, 4], "docs/guide.md#dose": [5, 10], "docs/guide.md#storage": [11, 13], "src/lib.rs": [1, 3], "src/lib.rs#b": [3, 3] })
    );
    assert_fits("blocks", &blocks);
    assert_eq!(scratch.revpin("blocks docs src --rev main --json").ok().json(), blocks);
    scratch.revpin("blocks absent").fails(2, &["there is no file at"]);
}

#[cfg(unix)]
#[test]
fn modes_links_binaries_and_submodules_are_blocks_too() {
    let scratch = repository(&[
        ("guide.md", GUIDE),
        ("bom.md", GUIDE),
        ("run.py", "def main(): pass\n"),
        ("was-a-file", "guide.md"),
        ("x.bin", "\0a"),
    ]);
    scratch.make_executable("guide.md");
    scratch.make_executable("run.py");
    scratch.write("bom.md", format!("\u{feff}{GUIDE}"));
    scratch.remove("was-a-file");
    scratch.link("was-a-file", "guide.md");
    scratch.write("x.bin", b"\0\xff");
    scratch.write("latin.md", b"# Caf\xe9\n");
    scratch.git("clone --quiet . module");

    assert_eq!(
        changes(&scratch),
        [
            "changed bom.md mode",
            "changed guide.md mode",
            "added latin.md",
            "added module",
            "changed run.py mode",
            "changed was-a-file mode",
            "changed x.bin prose"
        ]
    );
    scratch
        .revpin("changes --base main")
        .ok()
        .says(&["latin.md: it is not UTF-8, so it is one block"]);
}

#[test]
fn a_verdict_on_code_does_not_outlive_a_reordering_or_a_new_path() {
    let scratch = repository(&[("a.py", "import os\n\ndef kept():\n    return 1\n")]);
    let code = |first, second| {
        format!(
            "import os\n\ndef kept():\n    return 1\n\ndef {first}():\n    pass\n\ndef {second}():\n    pass\n"
        )
    };
    scratch.write("a.py", code("one", "two"));
    assert_eq!(changes(&scratch), ["added a.py#one", "added a.py#two"]);
    let verdict = format!("block: a.py#*\nverdict: ok\nat: {}", scratch.git("rev-parse HEAD"));

    scratch.write("a.py", code("one", "two") + "\ndef three():\n    pass\n");
    scratch.commit("a neighbour");
    assert_eq!(unread(&status(&scratch, &[&verdict])), ["a.py#three unreviewed"]);

    scratch.write("a.py", code("two", "one"));
    scratch.commit("a swap");
    assert_eq!(unread(&status(&scratch, &[&verdict])), ["a.py#two stale", "a.py#one stale"]);

    scratch.remove("a.py");
    scratch.write("b.py", code("one", "two"));
    scratch.commit("a new path");
    assert_eq!(
        unread(&status(&scratch, &[&verdict])),
        ["b.py unreviewed", "b.py#kept unreviewed", "b.py#one stale", "b.py#two stale"]
    );
}

#[test]
fn a_request_for_changes_to_code_outlives_a_new_path() {
    let scratch = repository(&[("a.py", "def f():\n    return 1\n")]);
    scratch.edit("a.py", "1", "2");
    let verdict = format!("block: a.py#f\nverdict: changes\nat: {}", scratch.commit("edit"));
    scratch.git("mv a.py b.py");
    scratch.commit("move");
    assert!(
        unread(&status(&scratch, &[&verdict])).contains(&"b.py#f changes-requested".to_owned())
    );
}

#[test]
fn one_verdict_signs_off_a_removed_block_and_the_one_that_took_its_label() {
    let examples = [
        "## Example\n\nA child takes half a tablet.\n\n",
        "## Example\n\nTravellers pack the bottle.\n",
    ];
    let scratch = repository(&[("faq.md", &examples.concat())]);
    scratch.write("faq.md", examples[1]);
    assert_eq!(changes(&scratch), ["removed faq.md#example", "changed faq.md#example renamed"]);
    assert_eq!(status(&scratch, &["block: faq.md#example\nverdict: ok"])["covered"], true);
}

#[test]
fn a_declared_folio_keeps_its_labels_and_its_pins_cover_the_manifests() {
    let folio = Folio::new();
    folio.write("guide.json", json!({ "name": "guide", "directories": [{ "path": "folio", "graphTypologies": ["folio"] }] }).to_string());
    folio.write("folio/ch/figure.svg", "<svg/>");
    folio.write("folio/ch/twin.ts", "export default prose({ label: 'prose:dose' });\n");
    assert_eq!(
        changes(&folio),
        [
            "changed prose:dose prose",
            "added prose:storage",
            "changed folio/ch/ch.ts prose",
            "added folio/ch/figure.svg",
            "added folio/ch/twin.ts",
            "added guide.json"
        ]
    );
    let verdict = format!(
        "block: prose:dose prose:storage folio/ch/ch.ts#* folio/ch/figure.svg folio/ch/twin.ts guide.json\nverdict: ok\nat: {}",
        folio.git("rev-parse HEAD")
    );

    folio.rename("storage", "prose:keeping");
    folio.edit("folio/ch/storage.md", "it cool", "it\ncool");
    folio.edit("folio/ch/dose.ts", "\"T\"", "\"T \"");
    folio.commit("a rename, a re-wrap and a caption");

    assert_eq!(unread(&status(&folio, &[&verdict])), ["prose:dose stale"]);
}

#[test]
fn only_valid_records_in_the_store_that_the_base_declares_need_no_review() {
    let folio = Folio::new();
    folio.say(&["block: prose:dose", "resolve: review-pr7-c1\ndecision: addressed"]);
    folio.ingest("--todos todos --write-decided").ok();
    folio.git("branch --force main");
    let record = folio.read("todos/feedback/review-pr7-c1.json");
    folio.write("todos/feedback/review-pr7-c2.json", "{ \"not\": \"a record\" }");
    folio.write("other/todos.json", folio.read("todos/todos.json"));
    folio.write("other/feedback/review-pr7-c1.json", record);

    assert_eq!(
        changes(&folio),
        [
            "added other/feedback/review-pr7-c1.json",
            "added other/todos.json",
            "added todos/feedback/review-pr7-c2.json"
        ]
    );
    folio.revpin("changes --base main").ok().prints(&["; 1 file ignored"]);
}

#[test]
fn between_two_commits_only_the_files_that_differ_are_read() {
    let scratch =
        repository(&[("guide.md", GUIDE), ("far/away.md", "# Away\n"), ("near.md", "# Near\n")]);
    scratch.edit("guide.md", "5 mg", "7 mg");
    scratch.commit("edit");
    for object in
        ["far", "far/away.md", "near.md"].map(|path| scratch.git(&format!("rev-parse HEAD:{path}")))
    {
        scratch.remove(&format!(".git/objects/{}/{}", &object[..2], &object[2..]));
    }
    assert_eq!(
        scratch.revpin("changes --base main --head edit --json").ok().json()["summary"]["unchanged"],
        2
    );
}

#[test]
fn an_incomplete_or_unusual_clone_names_its_remedy() {
    let origin = repository(&[("guide.md", GUIDE)]);
    origin.git("config uploadpack.allowFilter true");
    origin.edit("guide.md", "5 mg", "7 mg");
    origin.commit("edit");
    let clone = |flags: &str, name: &str| {
        origin.git(&format!("clone --quiet {flags} file://{} ../{name}", origin.path("").display()))
    };
    let status = |name: &str| {
        origin.revpin(&format!("-C ../{name} status --base origin/main --comments -")).input("[]")
    };

    for (name, flags, remedy) in [
        ("shallow", "--depth 1 --no-single-branch", "fetch --unshallow"),
        ("partial", "--filter=blob:none", "fetch --refetch --no-filter"),
    ] {
        clone(flags, name);
        status(name).fails(2, &[&format!("`git {remedy}`")]);
        origin.git(&format!("-C ../{name} {remedy} --quiet"));
        status(name).ok().prints(&["1 block to read"]);
    }
    origin.git("init --quiet --object-format=sha256 ../sha256");
    status("sha256").fails(2, &["cannot be opened", "compare two directories"]);
}

#[test]
fn what_cannot_be_split_is_noted() {
    let scratch = repository(&[("a.rs", "fn a() {}\nfn b() {}\n"), ("big.md", "# A\n")]);
    scratch.write("c.rs", "let ??? = ;\n");
    scratch.write("a.rs", "fn a() {}\nfn b( {}\n");
    scratch.write("big.md", format!("# A\n{}", "x".repeat(8 << 20)));
    assert_eq!(changes(&scratch), ["changed a.rs#b prose", "changed big.md prose", "added c.rs"]);
    scratch
        .revpin("changes --base main")
        .ok()
        .says(&["c.rs: it does not parse as Rust near line 1", "big.md: it is larger than 8 MiB"]);
}

#[test]
fn offline_a_check_that_the_file_has_no_data_for_is_named_and_skipped() {
    let scratch = repository(&[("guide.md", GUIDE)]);
    scratch.edit("guide.md", "5 mg", "7 mg");
    scratch.commit("edit");
    let verdict = |association: Value| {
        let mut verdict = comment(1, "ana", "", "block: #dose\nverdict: ok");
        verdict["association"] = association;
        verdict
    };
    for (saved, is_covered, is_skipped) in [
        (json!([verdict(Value::Null)]), true, [true, true]),
        (json!([verdict("CONTRIBUTOR".into())]), false, [false, true]),
        (
            json!({ "author": { "login": "ana" }, "comments": [verdict("OWNER".into())] }),
            false,
            [false, false],
        ),
        (
            json!({ "author": { "login": "ben" }, "comments": [verdict("OWNER".into())] }),
            true,
            [false, false],
        ),
    ] {
        let status = scratch
            .revpin("status --base main --comments - --json")
            .input(saved.to_string())
            .ok()
            .json();
        let skipped = ["who has write permission", "who wrote the pull request"]
            .map(|check| status["skipped"].to_string().contains(check));
        assert_eq!((status["covered"] == true, skipped), (is_covered, is_skipped), "{saved}");
    }
}

#[test]
fn a_page_with_no_hash_can_be_signed_off() {
    let scratch = repository(&[]);
    scratch.write(
        "../impact.json",
        json!({ "files": [{ "path": "index.html", "role": "content" }] }).to_string(),
    );
    let run = |bodies| {
        scratch
            .revpin("status --base main --comments - --rendered ../impact.json --check")
            .input(conversation(bodies))
    };
    run(&[]).exits(1).prints(&["1 page to read", "page: index.html\nverdict: ok"]);
    run(&["page: index.html\nverdict: ok"]).ok();
}
