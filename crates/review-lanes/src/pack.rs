//! A prompt pack: the user's own lenses, and their voice.

use std::path::{Path, PathBuf};

use review_files::read_text_if_present;
use review_triage::Lane;

use crate::LanesError;

const PLAN_LANES: &str = "sections/plan-review-lanes";

/// What a pack adds to the built-in prompts. The default adds nothing.
#[derive(Debug, Default)]
pub struct PromptPack {
    root: Option<PathBuf>,
    fault: Option<String>,
    /// Each with its lane and its path in the pack.
    lenses: Vec<(Lane, String, String)>,
    voice: Option<String>,
}

impl PromptPack {
    /// The pack at `root`. A directory without `orchestrator.md` is none, which the review reports.
    pub fn open(root: &Path) -> Result<Self, LanesError> {
        if !root.join("orchestrator.md").is_file() {
            let fault = format!(
                "the prompt pack {} has no orchestrator.md, so only the built-in prompts serve",
                root.display()
            );
            return Ok(Self { fault: Some(fault), ..Self::default() });
        }
        let mut lenses = Vec::new();
        for (lane, file) in
            Lane::ALL.into_iter().flat_map(|lane| files_of(lane).map(move |file| (lane, file)))
        {
            lenses.extend(read_text_if_present(&root.join(&file))?.map(|text| (lane, file, text)));
        }
        let voice = read_text_if_present(&root.join("SOUL.md"))?;
        Ok(Self { root: Some(root.to_owned()), fault: None, lenses, voice })
    }

    /// Why the directory that was named is not used.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// The whole of `SOUL.md`, for the step that words what is posted.
    pub fn voice(&self) -> Option<&str> {
        self.voice.as_deref()
    }

    pub(crate) fn voice_file(&self) -> Option<String> {
        self.voice
            .as_ref()
            .and(self.root.as_ref())
            .map(|root| root.join("SOUL.md").display().to_string())
    }

    /// The lenses of `lanes`, each once, as its path and its text.
    pub(crate) fn lenses(&self, lanes: &[Lane]) -> Vec<(&str, &str)> {
        let own = self.lenses.iter().filter(|(lane, ..)| lanes.contains(lane));
        let own: std::collections::BTreeMap<&str, &str> =
            own.map(|(_, file, text)| (&**file, &**text)).collect();
        own.into_iter().collect()
    }

    /// What the review's coverage says of it.
    pub(crate) fn summary(&self) -> String {
        match (&self.fault, &self.root) {
            (Some(fault), _) => fault.clone(),
            (_, Some(root)) => {
                let files =
                    Vec::from_iter(self.lenses(&Lane::ALL).into_iter().map(|(file, _)| file));
                format!(
                    "{}, with {}",
                    root.display(),
                    if files.is_empty() { "no lens".to_owned() } else { files.join(", ") }
                )
            }
            _ => "built in".to_owned(),
        }
    }
}

/// The files that a pack may have for `lane`: ours, and those that the workflow's own packs have.
fn files_of(lane: Lane) -> impl Iterator<Item = String> {
    let (of_plans, others): (&[&str], &[&str]) = match lane {
        Lane::Approach => (&["principal-architecture"], &[]),
        Lane::Correctness => (&["adversarial-contract"], &[]),
        Lane::Guardrail => (&["executor-readiness"], &[]),
        Lane::Contract => {
            (&["api-data-model-ownership", "adversarial-contract"], &["planning-phase"])
        }
        Lane::Database => (&["database-migration-safety", "api-data-model-ownership"], &[]),
        Lane::Security => (&["security-abuse"], &[]),
        Lane::E2e => (&[], &["implementation-quality-gate"]),
    };
    let of_plans = ["common"].iter().chain(of_plans).map(|name| format!("{PLAN_LANES}/{name}.md"));
    let others = others.iter().map(|name| format!("sections/{name}.md"));
    ["lanes/common.md".to_owned(), format!("lanes/{lane}.md")]
        .into_iter()
        .chain(of_plans)
        .chain(others)
}
