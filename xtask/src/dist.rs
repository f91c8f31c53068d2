//! The release archive for the machine that builds it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use clap_complete::Shell;
use review_model::Hash;

use crate::reference::{plain, programs};
use crate::{cargo, root, succeed, target};

/// In bytes. Every run of the workflows downloads the archive for x86-64 Linux.
const LARGEST: usize = 15_000_000;

/// This machine must be able to run what is built for `triple`.
pub(crate) fn run(triple: Option<String>) -> anyhow::Result<()> {
    let triple = triple.map_or_else(host, Ok)?;
    let (built, is_linux) = (build(&triple)?, triple.contains("linux"));
    let name = format!("revpin-{}-{triple}", env!("CARGO_PKG_VERSION"));
    let (staging, out) = (tempfile::tempdir()?, target().join("dist"));
    fill(&staging.path().join(&name), &built)?;
    if is_linux {
        fs::read_dir(staging.path().join(&name).join("bin"))?
            .try_for_each(|it| check_static(&it?.path()))?;
    }

    fs::create_dir_all(&out)?;
    let archive = out.join(format!("{name}.tar.xz"));
    // Some builds of tar take a drive's colon for a host's, so it writes to its standard output.
    let mut tar = Command::new("tar");
    tar.args(["-cJf", "-", &name]).env("XZ_OPT", "-9").current_dir(staging.path());
    succeed(tar.stdout(fs::File::create(&archive)?))?;
    try_out(&archive, &name)?;

    let (bytes, sums) = (fs::read(&archive)?, out.join("SHA256SUMS"));
    // The lines for other targets stay, so that one directory can serve several.
    let earlier = fs::read_to_string(&sums).unwrap_or_default();
    let others = earlier.split_inclusive('\n').filter(|line| !line.contains(&triple));
    fs::write(sums, format!("{}{}  {name}.tar.xz\n", String::from_iter(others), Hash::of(&bytes)))?;
    println!("{}: {:.1} MB", archive.display(), bytes.len() as f64 / 1e6);
    let is_bound = is_linux && triple.starts_with("x86_64");
    ensure!(!is_bound || bytes.len() < LARGEST, "the archive must be under {LARGEST} bytes");
    Ok(())
}

pub(crate) fn host() -> anyhow::Result<String> {
    printed(Command::new("rustc").args(["--print", "host-tuple"]))
}

/// Builds the programs as they are released, and gives their directory.
pub(crate) fn build(triple: &str) -> anyhow::Result<PathBuf> {
    let mut build = cargo(&format!("build --release --locked --target {triple}"));
    let flags = format!("CARGO_TARGET_{}_RUSTFLAGS", triple.to_uppercase().replace('-', "_"));
    build.envs(triple.contains("linux").then_some((flags, "-C target-feature=+crt-static")));
    // A package that has settings of its own does not take this one from the profile.
    build.args(["--config", "profile.release.package.revpin.strip=true"]);
    succeed(build.env("CARGO_PROFILE_RELEASE_STRIP", "true"))?;
    Ok(target().join(triple).join("release"))
}

fn check_static(program: &Path) -> anyhow::Result<()> {
    let headers = printed(Command::new("readelf").args(["--segments", "--sections"]).arg(program))?;
    ensure!(!headers.contains("INTERP"), "{} is not static", program.display());
    ensure!(!headers.contains(".symtab"), "{} is not stripped", program.display());
    Ok(())
}

fn printed(command: &mut Command) -> anyhow::Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("{name} cannot be run"))?;
    ensure!(output.status.success(), "{name} failed");
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn fill(directory: &Path, built: &Path) -> anyhow::Result<()> {
    let [bin, man, completions] =
        ["bin", "share/man/man1", "share/completions"].map(|path| directory.join(path));
    [&bin, &man, &completions].into_iter().try_for_each(fs::create_dir_all)?;
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(file), directory.join(file))?;
    }
    for mut program in programs() {
        let name = program.get_name().to_owned();
        let file = built.join(&name).with_extension(std::env::consts::EXE_EXTENSION);
        fs::copy(&file, bin.join(file.file_name().context("a program has a name")?))?;
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish, Shell::PowerShell] {
            clap_complete::generate_to(shell, &mut program.clone(), &name, &completions)?;
        }
        program = plain(program);
        clap_mangen::generate_to(program, &man)?;
    }
    Ok(())
}

/// Unpacks it away from the checkout, and runs the main job.
fn try_out(archive: &Path, name: &str) -> anyhow::Result<()> {
    let place = tempfile::tempdir()?;
    succeed(
        Command::new("tar")
            .args(["-xJf", "-"])
            .current_dir(place.path())
            .stdin(fs::File::open(archive)?),
    )?;
    let mut example = Command::new(place.path().join(name).join("bin/revpin"));
    succeed(example.arg("example").current_dir(place.path()).stdout(std::process::Stdio::null()))
}
