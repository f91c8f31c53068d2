//! `status`, `example`, `open`, `page` and `report`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use review_model::Login;

use super::Subject;

#[derive(Args)]
pub(crate) struct Open {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// Offline: review as this person, and add what you say to the file of --comments
    #[arg(long = "as", value_name = "LOGIN", requires = "comments")]
    pub(crate) login: Option<Login>,
    /// Only print the page's address
    #[arg(long)]
    pub(crate) no_browser: bool,
    /// Listen on this port of 127.0.0.1 [default: the same one each time for a repository, if it is free]
    #[arg(long)]
    pub(crate) port: Option<u16>,
}

#[derive(Args)]
pub(crate) struct Page {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// A directory for a site that reads its JSON files when opened, or FILE.html for one file that holds it all
    #[arg(long, value_name = "PATH", required_unless_present = "open")]
    pub(crate) out: Option<PathBuf>,
    /// Show the files that the folio bins and `changes` wrote into this directory; ../.. is taken from the page
    #[arg(long, value_name = "DIR")]
    pub(crate) data_root: Option<PathBuf>,
    /// Open the one file in a browser
    #[arg(long)]
    pub(crate) open: bool,
}

#[derive(Args)]
pub(crate) struct Report {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// The format [default: that of the file's extension, else md]
    #[arg(long)]
    pub(crate) format: Option<Format>,
    /// Write it to this file, and do not print it
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Md,
    Csv,
    Xlsx,
}

#[derive(Args)]
pub(crate) struct Status {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// Exit 1 if the change is neither covered nor overridden
    #[arg(long)]
    pub(crate) check: bool,
    #[command(flatten)]
    pub(crate) showing: Showing,
}

#[derive(Args, Clone, Copy, Default)]
pub(crate) struct Showing {
    /// Show what changed in each block since its verdict, or since a reviewer last saw it
    #[arg(long)]
    pub(crate) diff: bool,
    /// List everything, however long the lists are
    #[arg(long)]
    pub(crate) all: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Example {
    /// Where to unpack it
    #[arg(value_name = "DIR", default_value = "revpin-example")]
    pub(crate) place: PathBuf,
    #[command(flatten)]
    pub(crate) showing: Showing,
}
