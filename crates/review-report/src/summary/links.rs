//! Where a block's lines are on the forge's own pages.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use review_coverage::{BlockReport, Report};
use review_model::FileLinks;

use crate::lists;
use crate::markdown::{code, link};

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Its label, as a link if the pull request's address is known.
pub(super) fn label(block: &BlockReport, report: &Report) -> String {
    let shown = code(block.label().as_str());
    address(block, report).map_or(shown.clone(), |url| link(&shown, &url))
}

/// At the head. A block that is gone is shown where it last was.
fn address(block: &BlockReport, report: &Report) -> Option<String> {
    let change = block.change();
    let (place, commit) = match change.head() {
        Some(place) => (place, report.head().commit()?),
        None if block.is_reverted() => (change.base()?, lists::last_word(block)?.commit.as_ref()?),
        None => (change.base()?, report.base().commit()?),
    };
    let (file, lines) =
        place.prose_file.as_ref().map_or((&place.file, place.lines), |it| (it, None));
    let lines = lines.map(|[first, last]| format!("L{first}-L{last}"));
    let path = utf8_percent_encode(file, IN_A_PATH).to_string();
    Some(FileLinks::new(report.url()?, commit)?.to(&path, lines.as_deref()))
}
