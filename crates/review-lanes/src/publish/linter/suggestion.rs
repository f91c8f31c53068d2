//! A tool's fix as a suggestion that GitHub can apply.

use review_triage::{Anchor, Finding, suggestion_in};

use crate::publish::Run;
use crate::publish::places::Places;
use crate::sarif::{Detail, Suggestion};

impl Run<'_> {
    /// The anchor and the body of a comment that suggests the first fix that can be one.
    pub(super) async fn suggesting(
        &mut self,
        finding: &Finding,
        detail: &Detail,
        places: &Places,
    ) -> Option<(Anchor, String)> {
        let file = String::from_utf8(self.read_at_head(&finding.path).await?).ok()?;
        detail.suggestions(&file, finding.lines()?).into_iter().find_map(|suggestion| {
            let anchor = anchor_for(&suggestion, finding, places)?;
            // Where a forge has no suggestions, an empty block alone would say nothing.
            let lead = if suggestion.text.is_empty() { "The fix deletes this.\n\n" } else { "" };
            let text = format!("{}\n\n{lead}{}", finding.text(), fenced(&suggestion.text));
            let body = self.inline_entry(finding, "", &text);
            // Whatever makes a comment harmless, or short enough, must not have changed the code.
            (suggestion_in(&body)? == suggestion.text).then_some((anchor, body))
        })
    }
}

/// A suggestion replaces exactly the lines that its comment stands on.
fn anchor_for(suggestion: &Suggestion, finding: &Finding, places: &Places) -> Option<Anchor> {
    let [start_line, line] = suggestion.lines.map(Some);
    let replaced = Finding { path: finding.path.clone(), start_line, line, ..Finding::default() };
    let anchor = *places.anchors(&replaced).ok()?.first()?;
    ([anchor.start_line.unwrap_or(anchor.line), anchor.line] == suggestion.lines).then_some(anchor)
}

fn fenced(code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}suggestion\n{code}{fence}")
}
