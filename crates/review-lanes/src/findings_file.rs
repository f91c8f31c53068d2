//! Reading what is to be published: a findings file, or SARIF.

use review_flow::Warnings;
use review_triage::Finding;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Extent, LanesError, sarif};

/// Fewer digits may name another commit.
const SHORTEST_HEAD: usize = 7;

/// Posting this many takes three hours.
const MOST_FINDINGS: usize = 10_000;

/// Findings, and the commit that they are about.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with `head` and `findings`")]
pub struct FindingsFile {
    /// The commit's id, or its first seven or more digits. SARIF may leave it empty.
    #[serde(default)]
    pub head: String,
    /// The findings.
    pub findings: Vec<Finding>,
    /// The lanes or tools that did not finish.
    #[serde(default)]
    pub failed_lanes: Vec<String>,
    /// How far the review went.
    #[serde(default)]
    pub extent: Extent,
}

impl FindingsFile {
    /// Reads the `bytes` of `file`. `head` stands in where it names no commit.
    pub fn read(
        file: &str,
        bytes: &[u8],
        head: Option<&str>,
        warnings: &mut Warnings,
    ) -> Result<Self, LanesError> {
        #[derive(Deserialize)]
        #[serde(expecting = "a findings file, or SARIF")]
        struct Kind {
            runs: Option<IgnoredAny>,
        }

        let refuse = |cause: String| LanesError::BadFindings { file: file.to_owned(), cause };
        let is_sarif = review_files::parse_json::<Kind>(file, bytes)?.runs.is_some();
        let mut read: Self = if is_sarif {
            sarif::read(review_files::parse_json(file, bytes)?, warnings).map_err(refuse)?
        } else {
            review_files::parse_json(file, bytes)?
        };
        if read.findings.len() > MOST_FINDINGS {
            return Err(refuse(format!(
                "it has more than {MOST_FINDINGS} findings, the most that are published: run the tool on the changed files only"
            )));
        }
        match head {
            Some(head) if read.head.is_empty() => head.clone_into(&mut read.head),
            Some(head) if !read.head.starts_with(head) && !head.starts_with(&read.head) => {
                return Err(refuse(format!(
                    "it is about {}, not {head}: leave out `--head`, or review that commit",
                    read.head
                )));
            }
            None if read.head.is_empty() && !is_sarif => {
                return Err(refuse("it has no `head`: add the id of the commit that was reviewed, or pass `--head`".to_owned()));
            }
            _ => {}
        }
        if (1..SHORTEST_HEAD).contains(&read.head.len()) {
            return Err(refuse(format!(
                "its head, `{}`, is too short for a commit's id: give at least {SHORTEST_HEAD} digits",
                read.head
            )));
        }
        match read.findings.iter().find(|finding| finding.body.trim().is_empty()) {
            Some(empty) => Err(refuse(format!(
                "the finding at {} has no text: write one, or remove it",
                empty.place()
            ))),
            None => Ok(read),
        }
    }
}
