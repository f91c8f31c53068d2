//! Markdown, rendered and made safe, and two versions of it compared.

mod admonitions;
mod definitions;
mod diff;
mod events;
mod front_matter;
mod inline;
mod math;
mod merged;
mod pairing;
mod render;
mod tree;
mod unseen;

pub(crate) use definitions::Definitions;
pub(crate) use diff::diff;
pub(crate) use render::{Rendered, Renderer, Surroundings};

#[cfg(test)]
mod tests;
