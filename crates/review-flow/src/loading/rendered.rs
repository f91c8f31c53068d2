//! Reading what a build says about the rendered site.

use std::path::{Path, PathBuf};

use review_model::Rendered;
use serde::de::DeserializeOwned;

use crate::{FlowError, Warnings};

/// The files of `--rendered` and `--measured`.
#[derive(Clone, Debug, Default)]
pub struct RenderedFiles {
    /// `rendered-impact.json`.
    pub impact: Option<PathBuf>,
    /// `rendered-measured.json`.
    pub measurement: Option<PathBuf>,
}

impl RenderedFiles {
    /// Reads them. One that is named and missing would otherwise open the gate.
    pub(crate) fn read(&self) -> Result<Option<Rendered>, FlowError> {
        let measurement = self.measurement.as_deref().map(review_files::read_json).transpose()?;
        Ok(self
            .impact
            .as_deref()
            .map(review_files::read_json)
            .transpose()?
            .map(|impact| Rendered::new(impact, measurement)))
    }

    /// Reads those that exist. A folio's workflow names both, whether or not its build writes them.
    pub(crate) fn read_present(
        &self,
        warnings: &mut Warnings,
    ) -> Result<Option<Rendered>, FlowError> {
        let Some(impact) = if_present(self.impact.as_deref(), warnings)? else {
            if self.measurement.is_some() {
                warnings.add("`--measured` is read only together with a rendered impact");
            }
            return Ok(None);
        };
        Ok(Some(Rendered::new(impact, if_present(self.measurement.as_deref(), warnings)?)))
    }
}

fn if_present<T: DeserializeOwned>(
    path: Option<&Path>,
    warnings: &mut Warnings,
) -> Result<Option<T>, FlowError> {
    let Some(path) = path else { return Ok(None) };
    let found = review_files::read_json_if_present(path)?;
    if found.is_none() {
        warnings.add(format!("{} does not exist, so its pages are not counted", path.display()));
    }
    Ok(found)
}
