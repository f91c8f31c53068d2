//! The release archive for the machine that builds it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Context;
use clap_complete::Shell;

use crate::reference::{plain, programs};
use crate::{built, cargo, root, succeed, target};

pub(crate) fn run() -> anyhow::Result<()> {
    succeed(&mut cargo("build --release --locked"))?;
    let name = format!(
        "revpin-{}-{}-{}",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::ARCH,
        std::env::consts::OS
    );
    let (staging, out) = (tempfile::tempdir()?, target().join("dist"));
    fill(&staging.path().join(&name))?;

    fs::create_dir_all(&out)?;
    let archive = out.join(format!("{name}.tar.gz"));
    // Some builds of tar take a drive's colon for a host's, so it writes to its standard output.
    let mut tar = Command::new("tar");
    succeed(
        tar.args(["-czf", "-", &name])
            .current_dir(staging.path())
            .stdout(fs::File::create(&archive)?),
    )?;
    try_out(&archive, &name)?;
    println!("{}", archive.display());
    Ok(())
}

fn fill(directory: &Path) -> anyhow::Result<()> {
    let [bin, man, completions] =
        ["bin", "share/man/man1", "share/completions"].map(|path| directory.join(path));
    [&bin, &man, &completions].into_iter().try_for_each(fs::create_dir_all)?;
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(file), directory.join(file))?;
    }
    for mut program in programs() {
        let name = program.get_name().to_owned();
        let file = built(&name);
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
            .args(["-xzf", "-"])
            .current_dir(place.path())
            .stdin(fs::File::open(archive)?),
    )?;
    let mut example = Command::new(place.path().join(name).join("bin/revpin"));
    succeed(example.arg("example").current_dir(place.path()).stdout(std::process::Stdio::null()))
}
