//! One of revpin's own parts: Gitea, and its fork Forgejo, as a [`Forge`](review_forge::Forge).
//!
//! Gitea tells less than GitHub. Wherever it leaves doubt, the answer is the one that keeps the gate shut.

mod change;
mod client;
mod commits;
mod conversation;
mod course;
mod forge;
mod people;
mod pulls;
mod reviews;
mod settings;
mod statuses;
mod threads;
mod wire;

pub use client::Gitea;

type Asked<T> = Result<T, review_forge::ForgeError>;
