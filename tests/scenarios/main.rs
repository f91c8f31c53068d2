//! End-to-end scenarios, linked as one program. `cargo test --workspace` builds the bins that they run.

#![allow(clippy::unwrap_used, reason = "test support")]

mod agent_limits;
mod agent_manners;
mod agent_prompts;
mod agents;
mod another_forge;
mod any_repository;
mod approve_words;
mod audit_formats;
mod audit_merges;
mod audit_outcomes;
mod audit_ranges;
mod bad_input;
mod comment_files;
#[cfg(unix)]
mod contract;
#[cfg(target_os = "linux")]
mod disk_faults;
mod doctor;
#[cfg(unix)]
mod fix_care;
#[cfg(unix)]
mod fix_edits;
#[cfg(unix)]
mod fix_rounds;
#[cfg(unix)]
mod fixing;
mod folio_coverage;
mod folio_ingest;
mod folio_move;
mod folio_reading;
mod folio_status;
#[cfg(unix)]
mod forge_choice;
#[cfg(unix)]
mod formats;
#[cfg(unix)]
mod gitea;
mod github;
mod growth;
mod init;
mod init_update;
#[cfg(target_os = "linux")]
mod interruptions;
mod judging;
#[cfg(target_os = "linux")]
mod limits;
mod logging;
mod manual;
mod mcp;
mod merging;
mod network_faults;
mod old_labels;
mod open;
mod open_in_browser;
mod page;
mod plain_gate;
mod posting;
mod publish_claims;
mod publish_linter;
mod publish_once;
mod publish_places;
mod publish_sarif;
mod publish_tools;
mod pull_bases;
mod pull_loading;
mod pull_reverts;
mod pull_reviews;
mod pull_rules;
mod pull_texts;
mod pull_threads;
mod pull_trust;
mod pull_verdicts;
#[cfg(unix)]
mod real_history;
mod releasing;
mod remotes;
mod reply;
mod report;
mod review_lanes;
mod review_sources;
mod review_targets;
mod saved_files;
mod shared_data;
mod shop;
mod summary_layout;
mod support;
mod sync_all;
mod sync_events;
mod sync_faults;
mod sync_records;
mod sync_summary;
mod team_inbox;
mod team_overrides;
mod team_owners;
mod team_pushes;
mod threads;
mod triage;
#[cfg(target_os = "linux")]
mod workflows;
mod world;
mod write_faults;
