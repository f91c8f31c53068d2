//! A review, as text and as Markdown.

use std::io::{self, Write};

use review_lanes::{Reviewed, RuleCheck};
use review_report::markdown;
use review_report::words::count;
use review_terminal::plain;
use review_triage::{Finding, quiet};

use super::{BOLD, DIM, columns, coverage, published};

pub(crate) fn review(out: &mut dyn Write, reviewed: &Reviewed) -> io::Result<()> {
    writeln!(out, "{}\n\n{BOLD}Findings{BOLD:#}", plain(headline(reviewed)))?;
    for finding in &reviewed.findings {
        let (place, lanes) = (plain(finding.place()), plain(lanes(finding)));
        writeln!(out, "  {BOLD}{} {place}{BOLD:#}  {DIM}{lanes}{DIM:#}", finding.severity)?;
        let text = finding.text();
        text.lines()
            .filter(|line| !line.trim().is_empty())
            .try_for_each(|line| writeln!(out, "     {}", plain(line)))?;
    }
    if reviewed.findings.is_empty() {
        writeln!(out, "  None.")?;
    }
    for (title, remarks) in remarks(reviewed) {
        writeln!(
            out,
            "\n{BOLD}{title}{BOLD:#}{}",
            if remarks.is_empty() { "\n  None." } else { "" }
        )?;
        remarks.iter().try_for_each(|remark| writeln!(out, "  - {}", plain(remark)))?;
    }
    writeln!(out, "\n{BOLD}Review Coverage{BOLD:#}")?;
    columns(out, &coverage::rows(&reviewed.coverage))?;
    publication(out, reviewed)
}

pub(crate) fn review_in_markdown(out: &mut dyn Write, reviewed: &Reviewed) -> io::Result<()> {
    writeln!(out, "{}\n\n## Findings\n", markdown::text(&headline(reviewed)))?;
    for finding in &reviewed.findings {
        let (place, lanes) = (markdown::code(&finding.place()), markdown::text(&lanes(finding)));
        writeln!(
            out,
            "### {} {place}\n\n{}\n\nLane: {lanes}\n",
            finding.severity,
            quiet(&finding.text())
        )?;
    }
    if reviewed.findings.is_empty() {
        writeln!(out, "None.\n")?;
    }
    for (title, remarks) in remarks(reviewed) {
        let items: String =
            remarks.iter().map(|remark| format!("- {}\n", markdown::message(remark))).collect();
        writeln!(out, "## {title}\n\n{}", if items.is_empty() { "None.\n" } else { &items })?;
    }
    let rows = coverage::rows(&reviewed.coverage).into_iter().map(<[String; 2]>::from);
    write!(out, "## Review Coverage\n\n{}", markdown::table(["What", "How"], rows))?;
    let row = |it: &RuleCheck| {
        [&it.file, &it.source, &it.rule, &it.compliance.to_string(), &it.evidence]
            .map(String::clone)
    };
    let matrix = reviewed.coverage.guardrail_matrix.iter().map(row);
    match markdown::table(["File", "Source", "Rule", "Compliance", "Evidence"], matrix) {
        table if table.is_empty() => Ok(()),
        table => write!(out, "\n{table}"),
    }
}

fn publication(out: &mut dyn Write, reviewed: &Reviewed) -> io::Result<()> {
    let Some(publication) = &reviewed.publication else { return Ok(()) };
    writeln!(out, "\n{BOLD}Publication{BOLD:#}")?;
    published(out, publication)
}

fn headline(reviewed: &Reviewed) -> String {
    let unfinished = match &reviewed.failed_lanes[..] {
        [] => String::new(),
        lanes => format!(" It is not complete: {} did not finish.", lanes.join(", ")),
    };
    let (name, findings) =
        (&reviewed.coverage.target.name, count(reviewed.findings.len(), "finding"));
    let dropped = match reviewed.coverage.dropped.len() {
        0 => String::new(),
        dropped => format!(", and {dropped} dropped"),
    };
    format!("Review of {name}: {findings}{dropped}.{unfinished}")
}

fn remarks(reviewed: &Reviewed) -> [(&str, &[String]); 2] {
    [("Open Questions", &reviewed.open_questions), ("Residual Risk", &reviewed.residual_risks)]
}

fn lanes(finding: &Finding) -> String {
    Vec::from_iter(finding.lanes()).join(", ")
}
