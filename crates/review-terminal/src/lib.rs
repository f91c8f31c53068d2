//! One of revpin's own parts: what its programs share of the terminal, the environment and the clock.
//!
//! This is the only library that touches them. Results go to stdout, and notes to stderr.

pub mod actions;
mod note;
mod progress;
mod world;

pub use note::{Note, plain, print};
pub use progress::progress;
pub use world::{block_on, cache, conversation_file, github, now, standard_input, variable};
