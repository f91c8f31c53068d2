//! One of revpin's own parts: the page on which a change is read and reviewed.
//!
//! All that needs care is done here, ahead of time: Markdown is rendered and sanitised, and versions
//! are compared. The script in `web/` only lays the results out, and holds no rule of the review.

mod highlight;
mod images;
mod prose;
mod shell;
mod site;
mod source;
mod texts;
mod words;

pub use shell::{DATA_FILES, reading_from, served, with_data};
pub use site::{review_data, single_file, site};
pub use texts::ChangesetText;
