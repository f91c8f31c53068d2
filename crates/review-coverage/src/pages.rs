//! The pages and inputs that are still to be reviewed.

use std::collections::HashSet;

use review_model::{Input, Label, Page, PageRole, Rendered, Target};
use serde::Serialize;

use crate::{Measured, Prediction};

/// What a rendered impact leaves to review. A list that is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Pages {
    pub(crate) rendered: Prediction,
    pub(crate) unreviewed_pages: Vec<Label>,
    pub(crate) undetermined_inputs: Vec<Label>,
    pub(crate) measured: Measured,
    pub(crate) missed_pages: Vec<Label>,
}

impl Pages {
    /// `signed` holds the blocks, pages and inputs that verdicts cover.
    pub(crate) fn judge(rendered: &Rendered, signed: &HashSet<(Target, &Label)>) -> Self {
        let covers = |label: &Label| signed.contains(&(Target::Block, label));
        let is_signed = |page: &Page| signed.contains(&(Target::Page, page.path()));
        let is_read = |page: &Page| {
            is_signed(page) || (!page.anchors().is_empty() && page.anchors().iter().all(covers))
        };
        let pin = |page: &Page| rendered.pin(Target::Page, page.path());

        // Data that has the pin of a page was made from the same inputs, and is seen in that page.
        let read_content =
            rendered.pages().filter(|page| page.role() == PageRole::Content && is_read(page));
        let read_pins: HashSet<_> = read_content.filter_map(pin).collect();
        let is_seen = |page: &Page| {
            page.role() == PageRole::Data && pin(page).is_some_and(|pin| read_pins.contains(pin))
        };

        let needs_review = |page: &&Page| page.role() != PageRole::Index;
        let measurement =
            rendered.measurement().filter(|measurement| measurement.is_against_base());
        let missed = measurement.into_iter().flat_map(|measurement| measurement.missed());
        Self {
            rendered: Prediction::Known,
            unreviewed_pages: sorted(
                rendered
                    .pages()
                    .filter(needs_review)
                    .filter(|page| !is_read(page) && !is_seen(page))
                    .map(Page::path),
            ),
            undetermined_inputs: sorted(
                rendered
                    .inputs()
                    .map(Input::path)
                    .filter(|path| !signed.contains(&(Target::Input, path))),
            ),
            measured: match (measurement, rendered.measurement()) {
                (Some(_), _) => Measured::Known,
                (None, Some(_)) => Measured::NotBase,
                (None, None) => Measured::Absent,
            },
            missed_pages: sorted(
                missed.filter(needs_review).filter(|page| !is_signed(page)).map(Page::path),
            ),
        }
    }
}

/// By UTF-16 code unit, as the folio format has it.
fn sorted<'a>(paths: impl Iterator<Item = &'a Label>) -> Vec<Label> {
    let mut paths: Vec<Label> = paths.cloned().collect();
    paths.sort_by(|left, right| left.as_str().encode_utf16().cmp(right.as_str().encode_utf16()));
    paths
}
