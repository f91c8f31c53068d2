//! Judging a reviewer's thread: from what an agent and the reactions say of it, to the reply.

pub(crate) mod asking;
pub(crate) mod assessment;
pub(crate) mod gate;
pub(crate) mod lean;
pub(crate) mod stance;
