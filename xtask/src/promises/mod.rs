//! The two promises of a release: its public items keep compiling, and what it stored still opens.

mod reexports;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::{cargo, root, succeed, target};

const TOOL: &str = "cargo-semver-checks";
const TOOL_VERSION: &str = "0.51.0";
/// The only crates that were never offered to anyone.
const UNPUBLISHED: &str = "--exclude review-testkit --exclude revpin-tests --exclude xtask";

pub(crate) fn run() -> anyhow::Result<()> {
    let released = fs::read_to_string(root().join(".ci/released"))?.trim().to_owned();
    succeed(&mut git(&format!("cat-file -e {released}")))
        .context("this clone lacks the released commit: run `git fetch --unshallow`")?;
    check_public_items(&released)?;
    check_stored_formats(&released)
}

/// Under `--release-type patch` no break is allowed, although a version 0.x would permit one.
fn check_public_items(released: &str) -> anyhow::Result<()> {
    let (tool, place) = (installed_tool()?, target().join("promises"));
    let (then, now) = (place.join(released), place.join("now"));
    if !then.exists() {
        let (sources, archive) = (place.join("sources"), place.join("sources.tar"));
        let _ = fs::remove_dir_all(&sources);
        fs::create_dir_all(&sources)?;
        succeed(git(&format!("archive {released} --output")).arg(&archive))?;
        succeed(Command::new("tar").arg("-xmf").arg(&archive).current_dir(&sources))?;
        describe(&sources, &place, &then)?;
    }
    describe(root(), &place, &now)?;

    let mut broken = Vec::new();
    for file in fs::read_dir(&then)? {
        let name = file?.file_name();
        println!("{}", Path::new(&name).with_extension("").display());
        let mut check = Command::new(&tool);
        check.args(["semver-checks", "--release-type", "patch"]);
        check.arg("--baseline-rustdoc").arg(then.join(&name));
        check.arg("--current-rustdoc").arg(now.join(&name));
        broken.extend(succeed(&mut check).err().map(|_| name));
    }
    ensure!(broken.is_empty(), "a program written against {released} would break: {broken:?}");
    Ok(())
}

/// Writes the API of each library in `workspace` into the directory `to`, as rustdoc's JSON.
fn describe(workspace: &Path, place: &Path, to: &Path) -> anyhow::Result<()> {
    const JSON: &str =
        "-Z unstable-options --output-format json --document-private-items --cap-lints allow";
    let (build, partial) = (place.join("build"), place.join("partial"));
    [&build.join("doc"), &partial, to].into_iter().for_each(|old| _ = fs::remove_dir_all(old));
    let mut doc =
        cargo(&format!("doc --workspace --lib --no-deps --all-features --locked {UNPUBLISHED}"));
    doc.current_dir(workspace).env("CARGO_TARGET_DIR", &build);
    succeed(doc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", JSON))?;
    reexports::inline_all(&build.join("doc"), &partial)?;
    Ok(fs::rename(partial, to)?)
}

/// It takes minutes to build, so it is kept with the other tools.
fn installed_tool() -> anyhow::Result<PathBuf> {
    let place = target().join("tools").join(format!("{TOOL}-{TOOL_VERSION}"));
    let tool = place.join("bin").join(TOOL).with_extension(std::env::consts::EXE_EXTENSION);
    if !tool.exists() {
        let mut install = cargo(&format!("install --locked --debug {TOOL}@{TOOL_VERSION} --root"));
        // Its own profile optimises each dependency, which takes longer than it ever saves.
        install.arg(&place).args(["--config", "profile.dev.package.'*'.opt-level=0"]);
        succeed(install.env("CARGO_PROFILE_DEV_DEBUG", "false"))?;
    }
    Ok(tool)
}

/// The release's own tests made sure that its samples were what it wrote.
fn check_stored_formats(released: &str) -> anyhow::Result<()> {
    let changed = format!(
        "diff --exit-code --stat --no-renames --diff-filter=a {released} -- fixtures/formats"
    );
    succeed(&mut git(&changed)).context("a sample that the release wrote has been changed")?;
    succeed(&mut cargo("test --workspace --tests --quiet -- formats::"))
}

fn git(arguments: &str) -> Command {
    let mut command = Command::new("git");
    command.current_dir(root()).args(arguments.split(' '));
    command
}
