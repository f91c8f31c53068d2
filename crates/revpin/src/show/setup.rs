//! What `init` wrote and `doctor` found, and what is left for the maintainer to do.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use review_flow::{Check, CheckResult, Diagnosis, FileUpdate, InitReport, Initialised, Kind};
use review_report::words::count;
use review_terminal::plain;

use super::{BOLD, DIM, column_width, write_diff};

const LAST_STEP: &str = "Run `revpin doctor`. It checks all of this, and says what to change.";

pub(crate) fn initialised(out: &mut dyn Write, report: &InitReport) -> io::Result<()> {
    let done = &report.initialised;
    let refused = report.refused.iter().map(|file| ("would update", file));
    for (verb, FileUpdate { path, diff, .. }) in
        report.updated.iter().map(|file| ("updated", file)).chain(refused)
    {
        writeln!(out, "{BOLD}{verb} {}{BOLD:#}", plain(path))?;
        write_diff(out, diff)?;
        writeln!(out)?;
    }
    done.written.iter().try_for_each(|path| writeln!(out, "wrote {}", plain(path)))?;
    done.kept
        .iter()
        .try_for_each(|path| writeln!(out, "{DIM}kept  {} as it was{DIM:#}", plain(path)))?;
    for archive in &report.archives {
        writeln!(
            out,
            "\nThe workflows install {}\nif its SHA-256 is {}.",
            plain(&archive.url),
            archive.sha256
        )?;
    }
    let remarks = [
        (
            report.advisory,
            "The status is advisory, and so always green. `revpin init --update --enforce` ends that.",
        ),
        (
            done.written.iter().any(|path| path.ends_with("/revpin-folio.yml")),
            "To publish a preview of the folio, call revpin-folio.yml as its first lines show.\n\
             Whoever can see the published site can then read every pull request.",
        ),
    ];
    remarks.iter().filter(|it| it.0).try_for_each(|(_, remark)| writeln!(out, "\n{remark}"))?;
    if done.written.is_empty() && report.updated.is_empty() {
        return writeln!(
            out,
            "\nNothing was written. `revpin doctor` says if anything is left to do."
        );
    }
    writeln!(out, "\n{BOLD}Three steps are left{BOLD:#}")?;
    let steps = if report.forge == Kind::Gitea { steps_on_gitea(report) } else { steps(report) };
    steps.iter().zip(1..).try_for_each(|(step, number)| {
        let lines: Vec<String> = step.lines().map(plain).collect();
        writeln!(out, "  {number}. {}", lines.join("\n     "))
    })
}

fn steps(report: &InitReport) -> [String; 3] {
    let Initialised { default_branch, state_branch, source, rev, .. } = &report.initialised;
    let variables = (source.is_none() && report.archives.is_empty()).then(|| {
        format!(
            "gh variable set REVPIN_SOURCE --body GIT_URL  # where to build revpin from\n  \
             gh variable set REVPIN_REV --body COMMIT      # and which commit, if not {rev}"
        )
    });
    let secrets =
        report.secrets.iter().map(|(name, what)| format!("gh secret set {name}  # {what}"));
    let needs =
        String::from_iter(variables.into_iter().chain(secrets).map(|line| format!("\n  {line}")));
    let needs = if needs.is_empty() {
        needs
    } else {
        format!("\nFirst give the workflows what they need:{needs}")
    };
    let (gate, record) = (report.rulesets[0], report.rulesets[1]);
    [
        format!(
            "Commit these files, and merge them into {default_branch}. Nothing runs until then.{needs}"
        ),
        format!(
            "Import each ruleset under Settings > Rules > Rulesets > New ruleset, in place of any earlier copy.\n\
             {gate} turns on \"Require status checks to pass\" for `revpin`, and\n\
             {record} protects the record on the branch {state_branch}."
        ),
        LAST_STEP.to_owned(),
    ]
}

fn steps_on_gitea(report: &InitReport) -> [String; 3] {
    let Initialised { default_branch, state_branch, .. } = &report.initialised;
    let install = match report.archives.is_empty() {
        true => {
            "\nThe runner must have revpin, unless `revpin init --update --release URL` pins an archive."
        }
        false => "",
    };
    [
        format!(
            "Commit these files, and merge them into {default_branch}. Nothing runs until then.{install}\n\
             With Actions on, whoever can open a pull request can set the status and read the secrets.\n\
             If strangers can, turn Actions off, and run `revpin sync` from another CI instead."
        ),
        format!(
            "Add two rules under Settings > Branches.\n\
             For {default_branch}: \"Disable Push\", \"Enable Status Check\" with the pattern `revpin`, and\n\
             \"Administrators must follow branch protection rules\".\n\
             For {state_branch}, which holds the record: \"Enable Push\"."
        ),
        LAST_STEP.to_owned(),
    ]
}

pub(crate) fn diagnosis(out: &mut dyn Write, diagnosis: &Diagnosis) -> io::Result<()> {
    let width = column_width(diagnosis.checks.iter().map(|check| check.name));
    for Check { name, result, detail, remedy, .. } in &diagnosis.checks {
        let (word, style) = match result {
            CheckResult::Ok => ("ok", AnsiColor::Green.on_default()),
            CheckResult::Warning => ("warning", AnsiColor::Yellow.on_default()),
            CheckResult::Problem => ("problem", AnsiColor::Red.on_default().bold()),
            _ => ("unknown", Style::new()),
        };
        writeln!(out, "{style}{word:7}{style:#}  {name:width$}  {}", plain(detail))?;
        remedy
            .iter()
            .try_for_each(|remedy| writeln!(out, "{:7}  {:width$}  → {}", "", "", plain(remedy)))?;
    }
    let [problems, warnings, unknown] =
        [CheckResult::Problem, CheckResult::Warning, CheckResult::Unknown]
            .map(|it| diagnosis.count(it));
    let (problems, warnings) = (count(problems, "problem"), count(warnings, "warning"));
    writeln!(out, "\n{BOLD}{problems}, {warnings}, {unknown} unknown{BOLD:#}")
}
