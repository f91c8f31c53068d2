//! Markdown, rendered and made safe, and two versions of it compared.

mod diff;
mod inline;
mod render;
mod tree;
mod unseen;

pub(crate) use diff::diff;
pub(crate) use render::{Definitions, Rendered, Renderer, Surroundings};

#[cfg(test)]
mod tests;
