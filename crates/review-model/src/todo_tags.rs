//! The `tags` that every todo carries. They are for other tools: written once, then only kept.

use serde::{Deserialize, Serialize};

use crate::transition::{COMMITTEE, INGEST_TASK};
use crate::{OtherKeys, PullRequest, Role};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct TodoTags {
    roles: Box<[String]>,
    processes: Box<[String]>,
    tasks: Box<[Task]>,
    identities: Box<[Identity]>,
    references: Box<[OtherKeys]>,
    artefacts: Box<[Artefact]>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Task {
    process: String,
    task: String,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Identity {
    provider: String,
    id: String,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Artefact {
    kind: String,
    id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    provider: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repo: Option<String>,
    #[serde(flatten)]
    other: OtherKeys,
}

impl TodoTags {
    pub(crate) fn at_ingest(pull: &PullRequest, said: &crate::Comment, role: &Role) -> Self {
        let (reviewer, provider) = (said.author(), crate::links::provider(said.url()));
        let (process, other) = (COMMITTEE[0], OtherKeys::new);
        Self {
            roles: [role.to_string()].into(),
            processes: [process.into()].into(),
            tasks: [Task { process: process.into(), task: INGEST_TASK.into(), other: other() }]
                .into(),
            identities: [Identity {
                provider: provider.into(),
                id: reviewer.to_string(),
                other: other(),
            }]
            .into(),
            artefacts: [Artefact {
                kind: "pull-request".into(),
                id: pull.number().to_string(),
                provider: Some(provider.into()),
                repo: Some(pull.repo().to_string()),
                other: other(),
            }]
            .into(),
            ..Self::default()
        }
    }
}
