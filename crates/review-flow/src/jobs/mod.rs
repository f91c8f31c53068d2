//! The jobs: one for each command, or family of commands.

pub(crate) mod audit;
pub(crate) mod doctor;
pub(crate) mod dossier;
pub mod example;
pub mod folio;
pub(crate) mod inbox;
pub(crate) mod init;
pub(crate) mod listing;
pub(crate) mod owners;
pub(crate) mod post;
pub(crate) mod sitting;
pub(crate) mod status;
pub(crate) mod sync;
