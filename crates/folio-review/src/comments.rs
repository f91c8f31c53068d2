//! Ingests a pull request's conversation into `review-comments.json`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgGroup, Parser};
use review_flow::Workspace;
use review_flow::folio::{BlockSource, ConversationSource, IngestJob, Ingested, Store};
use review_model::{Commit, PullNumber, PullRequest, Repo};
use review_report::words::count;
use review_terminal::{Note, block_on, conversation_file, github, now, variable};

use crate::manners::{RenderedFlags, with_warnings};

/// Turn a pull request's tagged comments into review-comments.json
#[derive(Parser)]
#[command(name = "folio-review-comments", version, group(ArgGroup::new("head").required(true).args(["folio", "blocks"])))]
pub(crate) struct Flags {
    /// The repository
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Repo,
    /// The pull request's number
    #[arg(long, value_name = "NUMBER")]
    pr: PullNumber,
    /// Where to write review-comments.json
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Read the blocks from this folio
    #[arg(long, value_name = "DIR")]
    folio: Option<PathBuf>,
    /// Read the blocks from an earlier run's blocks.json
    #[arg(long, value_name = "FILE")]
    blocks: Option<PathBuf>,
    /// Also write the folio's blocks.json
    #[arg(long, value_name = "FILE")]
    blocks_out: Option<PathBuf>,
    /// Take manifests made with this builder for blocks too; may be repeated
    #[arg(long, value_name = "NAME")]
    builder: Vec<String>,
    /// An earlier run's review-comments.json, whose records are kept; may be missing, and may be --out
    #[arg(long, value_name = "FILE")]
    existing: Option<PathBuf>,
    /// The head commit [default: $GITHUB_SHA, else git's HEAD]
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,
    /// Read the conversation from this file, or from standard input for -, and not from GitHub
    #[arg(long, value_name = "FILE")]
    comments: Option<PathBuf>,
    /// The directory that holds todos.json; its records win over those of --existing
    #[arg(long, value_name = "DIR")]
    todos: Option<PathBuf>,
    /// Write each newly decided comment into the todos graph, without committing
    #[arg(long, requires = "todos")]
    write_decided: bool,
    #[command(flatten)]
    rendered: RenderedFlags,
}

/// Runs `folio-review-comments`.
pub fn comments() -> ExitCode {
    crate::manners::run(|flags: Flags| {
        let pull = PullRequest::new(flags.repo, flags.pr);
        let source = match flags.comments {
            Some(path) => ConversationSource::Saved(conversation_file(&path)?),
            None => ConversationSource::GitHub(Box::new(github(None)?)),
        };
        if flags.blocks.is_some() && flags.blocks_out.is_some() {
            Note::Warning.say("`--blocks-out` is written only with `--folio`");
        }
        let job = IngestJob {
            pull,
            commit: flags
                .commit
                .into_iter()
                .chain(variable("GITHUB_SHA"))
                .find_map(|commit| commit.parse::<Commit>().ok()),
            blocks: match flags.folio {
                Some(folio) => {
                    BlockSource::Folio { folio, builders: flags.builder, out: flags.blocks_out }
                }
                None => BlockSource::File(flags.blocks.unwrap_or_default()),
            },
            existing: flags.existing,
            store: flags.todos.map_or(
                Store::None,
                if flags.write_decided { Store::WriteDecided } else { Store::Read },
            ),
            rendered: flags.rendered.into(),
            out: flags.out.clone(),
            now: now(),
        };
        let ingested =
            with_warnings(|warnings| block_on(job.run(source, &Workspace::at("."), warnings)))?;
        report(&ingested, &flags.out);
        // Freeing thousands of records one by one would only delay the exit.
        std::mem::forget(ingested);
        Ok(ExitCode::SUCCESS)
    })
}

fn report(Ingested { ledger, decided }: &Ingested, out: &Path) {
    if let Some((written, directory)) = decided {
        Note::Done.say(format_args!(
            "{} written to {}",
            count(*written, "decided comment"),
            directory.display()
        ));
    }
    let records = ledger.records();
    Note::Done.say(format_args!(
        "{} ({} orphaned) and {} in {}; {} untagged, {} malformed",
        count(records.comments().len(), "comment"),
        records.comments().iter().filter(|comment| comment.is_orphaned()).count(),
        count(records.verdicts().len(), "verdict"),
        out.display(),
        ledger.untagged(),
        ledger.malformed().len(),
    ));
    for entry in ledger.malformed() {
        Note::Warning.say(format_args!("{}: {}", entry.url(), entry.error()));
    }
}
