//! `page`.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use review_flow::{Dossier, Staged, Warnings, Workspace};
use review_terminal::{Note, block_on, cache};

use super::status::job;
use crate::Answer;
use crate::arguments::Page;

pub(super) fn page(
    flags: Page,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let out = flags.out.or_else(|| Some(cache()?.join("review.html")));
    let out =
        out.context("there is no home directory to write the page in: pass `--out FILE.html`")?;
    ensure!(
        is_one_file(&out) || !flags.open,
        "`--open` needs one file, since a site must be served: pass `--out FILE.html`"
    );
    match flags.data_root {
        Some(root) => {
            if flags.subject.is_named() {
                Note::Warning.say("with `--data-root` the page shows the files there, and no pull request is read");
            }
            write_beside(&out, &root)?;
        }
        None => {
            write(&out, &block_on(job(flags.subject, workspace)?.dossier(workspace, warnings))?)?
        }
    }
    let how = if is_one_file(&out) { "open it in a browser" } else { "serve it over HTTP" };
    Note::Done.say(format_args!("wrote {}: {how}", out.display()));
    if flags.open {
        opener::open_browser(std::path::absolute(&out)?)
            .context("no browser could be started: open the file yourself")?;
    }
    Ok(Answer::Yes)
}

pub(super) fn is_one_file(out: &Path) -> bool {
    out.extension().is_some_and(|extension| {
        ["html", "htm"].iter().any(|html| extension.eq_ignore_ascii_case(html))
    })
}

/// Writes the page of `dossier` as one file, or as a site.
pub(super) fn write(out: &Path, dossier: &Dossier) -> anyhow::Result<()> {
    let files = match is_one_file(out) {
        true => vec![(out.to_owned(), review_page::single_file(dossier).into_bytes())],
        false => review_page::site(dossier)
            .into_iter()
            .map(|(name, bytes)| (out.join(name), bytes))
            .collect(),
    };
    let staged: Vec<Staged> =
        files.iter().map(|(path, bytes)| Staged::bytes(path, bytes)).collect::<Result<_, _>>()?;
    Ok(staged.into_iter().try_for_each(Staged::put_in_place)?)
}

/// Writes a page for data files that other programs wrote into `root`.
fn write_beside(out: &Path, root: &Path) -> anyhow::Result<()> {
    let (path, html) = if is_one_file(out) {
        let read = |name: &&'static str| {
            review_flow::read_text_if_present(&root.join(name))
                .map(|text| text.map(|text| (*name, text)))
                .transpose()
        };
        let files: Vec<_> =
            review_page::DATA_FILES.iter().filter_map(read).collect::<Result<_, _>>()?;
        ensure!(
            !files.is_empty(),
            "{} holds no changeset.json: give `--data-root` the directory that does",
            root.display()
        );
        (out.to_owned(), review_page::with_data(files.into_iter()))
    } else {
        if ![root.to_owned(), out.join(root)]
            .iter()
            .any(|root| root.join("changeset.json").exists())
        {
            Note::Warning.say(format_args!(
                "{} holds no changeset.json yet, and the page shows nothing until it does",
                root.display()
            ));
        }
        (out.join("index.html"), review_page::reading_from(&address_of(root, out)?))
    };
    Ok(Staged::bytes(&path, html.as_bytes())?.put_in_place()?)
}

/// `root` as the page in `out` reaches it. `../..` is that already.
fn address_of(root: &Path, out: &Path) -> anyhow::Result<String> {
    let only_climbs = root.components().all(|component| component == Component::ParentDir);
    let (from, to) = (std::path::absolute(out)?, std::path::absolute(root)?);
    let relative: PathBuf = if only_climbs {
        root.to_owned()
    } else {
        pathdiff::diff_paths(to, from).unwrap_or_default()
    };
    let names = relative.iter().map(|name| {
        name.to_string_lossy().replace('%', "%25").replace('#', "%23").replace('?', "%3F")
    });
    Ok([".".to_owned()].into_iter().chain(names).collect::<Vec<_>>().join("/"))
}
