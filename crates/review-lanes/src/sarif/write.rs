//! A review as SARIF.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use review_triage::{Finding, Severity, Side};
use serde_json::{Value, json};

use super::OURS;
use crate::Reviewed;

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

impl Reviewed {
    /// Its findings as a SARIF log, with a rule for each lane.
    pub fn sarif(&self) -> Value {
        let lanes = BTreeSet::from_iter(self.findings.iter().map(|finding| &finding.lane));
        let rules = lanes.iter().map(|lane| json!({ "id": lane, "shortDescription": { "text": format!("Found by the {lane} lane") } }));
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": { "name": "revpin", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules) } },
                "invocations": [{ "executionSuccessful": self.failed_lanes.is_empty() }],
                "results": Value::from_iter(self.findings.iter().map(result)),
                "properties": { "head": self.head, OURS: { "failedLanes": self.failed_lanes, "extent": self.extent } },
            }],
        })
    }
}

fn result(finding: &Finding) -> Value {
    let mut place = json!({ "artifactLocation": { "uri": utf8_percent_encode(&finding.path, IN_PATH).to_string() } });
    // SARIF has no way to name a line that is gone.
    if let Some([first, last]) = finding.lines().filter(|_| finding.side == Side::Right) {
        place["region"] = json!({ "startLine": first, "endLine": last });
    }
    let level = match finding.severity {
        Severity::P0 | Severity::P1 => "error",
        Severity::P2 => "warning",
        Severity::P3 => "note",
    };
    json!({
        "ruleId": finding.lane,
        "level": level,
        "message": { "text": finding.text() },
        "locations": [{ "physicalLocation": place }],
        "properties": { OURS: finding },
    })
}
