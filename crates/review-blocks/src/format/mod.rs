//! The kinds of file that are split. To add one, write its module and list it in [`FORMATS`].
//!
//! A folio is none: no path tells its files, and its blocks span two, so it is read before these.

mod asciidoc;
mod document;
mod latex;
pub(crate) mod markdown;
pub(crate) mod piece;
mod rst;
#[cfg(feature = "source")]
mod source;

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use piece::Piece;

/// Pins record it. Raise it with any change that gives a file other labels or hashes. The first,
/// which pins do not name, took whole what it could not parse, and knew fewer formats and symbols.
pub(crate) const SPLITTER: u32 = 2;

/// The first that claims a file splits it. A file that none claims is one block.
static FORMATS: &[&dyn Format] = &[
    &markdown::Markdown,
    &markdown::Mdx,
    &markdown::Pandoc,
    &rst::RST,
    &asciidoc::ASCIIDOC,
    &latex::LATEX,
    #[cfg(feature = "source")]
    &source::Source,
];

/// A way to split a file by its own text. The bounds are those of a `Text`, which holds one.
pub(crate) trait Format: Debug + Sync + RefUnwindSafe {
    fn claims(&self, path: &str) -> bool;

    /// The pieces of a file that it claims, each with its canonical text, or why it has none.
    fn split(&self, path: &str, text: &str) -> Result<Vec<Piece>, String>;

    /// `text` without what is no change, such as where a paragraph's lines break.
    fn canonical(&self, text: &str) -> String {
        text.to_owned()
    }

    /// Whether its sections can be shown as Markdown. Any others are shown as they are written.
    fn is_rendered(&self) -> bool {
        false
    }
}

pub(crate) fn of(path: &str) -> Option<&'static dyn Format> {
    FORMATS.iter().copied().find(|format| format.claims(path))
}

/// In lower case, and empty if there is none.
fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}
