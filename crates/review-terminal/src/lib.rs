//! One of revpin's own parts: what its programs share of the terminal, the environment and the clock.
//!
//! This is the only library that touches them. Results go to stdout, and notes to stderr.

mod note;
mod world;

pub use note::{Note, count, plain, print};
pub use world::{block_on, conversation_file, github, now, variable};
