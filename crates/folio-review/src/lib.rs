//! One of revpin's own parts: the three replacements for a folio's review scripts.

mod comment_move;
mod comments;
mod coverage;
mod manners;

use clap::{Command, CommandFactory};
pub use comment_move::comment_move;
pub use comments::comments;
pub use coverage::coverage;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Their command lines, from which the reference and the man pages are made.
pub fn commands() -> [Command; 3] {
    [comments::Flags::command(), comment_move::Flags::command(), coverage::Flags::command()]
}
