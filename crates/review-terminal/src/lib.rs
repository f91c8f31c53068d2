//! One of revpin's own parts: what its programs share of the terminal, the environment and the clock.
//!
//! This is the only library that touches them. Results go to stdout, and notes to stderr.

pub mod actions;
mod agent;
pub mod ask;
mod config;
mod forges;
mod log;
mod note;
mod progress;
mod servers;
mod signals;
mod world;

pub use agent::{AgentSettings, HOW_TO_SET_AN_AGENT_UP, command_words, launcher, meter, set_meter};
use config::user_config;
pub use forges::{Forges, github, patience};
pub use log::start_log;
pub use note::{Note, plain, print};
pub use progress::{progress, progress_bar};
pub use servers::ServerSettings;
pub use signals::{Interrupted, block_on_interruptibly, stop_on_signals};
pub use world::{
    block_on, cache, conversation_file, file_or_standard_input, now, rounds_root, snapshots,
    standard_input_text, variable,
};
