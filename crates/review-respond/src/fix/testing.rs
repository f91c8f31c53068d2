//! Running the tests in the user's checkout, and letting an agent mend what the fixes broke.

use review_agent::{Finished, Prompt};
use review_flow::Warnings;
use review_git::ObjectId;
use review_triage::cut;

use super::checkout::{Checkout, check_clean};
use super::editor::{self, Purpose};
use super::outcomes::{Setback, Stop};
use super::round::Round;
use super::{FixJob, TestRun};
use crate::triage::{LEFT_OUT, diff_text};
use crate::{RespondError, fixes};

const INSTRUCTIONS: &str = include_str!("../../prompts/repair.md");
const REPAIRS: usize = 3;
/// Of a failed command's output.
const LINES_KEPT: usize = 40;

/// Nothing if there are no tests to run, or no fixes.
pub(super) async fn test(
    round: &Round,
    job: &FixJob,
    warnings: &mut Warnings,
) -> Result<Option<TestRun>, RespondError> {
    let has_fixes =
        round.checkout.has_new_commits()? || round.items.iter().any(|it| it.fix.is_some());
    if !has_fixes || round.suite.commands.is_empty() {
        return Ok(None);
    }
    // What passes must be what is committed.
    check_clean(&round.checkout.branch)?;
    let mut run = TestRun { iterations: 1, failure: first_failure(round, job).await? };
    for attempt in 1..=REPAIRS {
        let Some(failure) = run.failure.as_ref().filter(|_| job.editor().is_some()) else { break };
        (job.progress)(&format!("Repairing the tests, round {attempt} of {REPAIRS}"));
        match repair(failure, attempt, &round.checkout, job).await {
            Ok(_) => {
                run.iterations += 1;
                run.failure = first_failure(round, job).await?;
            }
            Err(Stop::Setback(Setback(_, why))) => {
                warnings.add(format!("repair {attempt} of the tests was not kept: {why}"))
            }
            Err(Stop::Error(error)) => return Err(error),
        }
    }
    Ok(Some(run))
}

/// The first command that fails, with the end of its output.
async fn first_failure(round: &Round, job: &FixJob) -> Result<Option<String>, RespondError> {
    let Round { suite, checkout, .. } = round;
    for words in &suite.commands {
        let name = words.join(" ");
        (job.progress)(&format!("Running {name}"));
        let Finished { status, stdout, stderr } =
            match job.launcher.log(words, checkout.branch.workdir(), suite.timeout).await {
                Err(missing @ review_agent::AgentError::NoProgram { .. }) => {
                    return Err(RespondError::NoTestProgram(missing));
                }
                Err(error) => return Ok(Some(format!("`{name}`: {error}"))),
                Ok(finished) => finished,
            };
        if !status.success() || pytest_failed(&stdout) {
            let output = tail(&stdout) + &tail(&stderr);
            return Ok(Some(format!("`{name}` failed ({status}){output}")));
        }
    }
    Ok(None)
}

async fn repair(
    failure: &str,
    attempt: usize,
    checkout: &Checkout,
    job: &FixJob,
) -> Result<ObjectId, Stop> {
    let head = checkout.branch.head()?;
    let changed = diff_text(&checkout.repository().diff(Some(checkout.judged_at), head, &[], 3)?);
    // The agent works in a snapshot, and a path into the checkout would lead it out of that.
    let workdir = checkout.branch.workdir();
    let roots = [std::fs::canonicalize(workdir).unwrap_or(workdir.to_owned()), workdir.to_owned()];
    let failure = roots.iter().fold(failure.to_owned(), |text, root| {
        let root = root.to_string_lossy().trim_end_matches(std::path::is_separator).to_owned();
        text.replace(&format!("{root}{}", std::path::MAIN_SEPARATOR), "").replace(&root, ".")
    });
    let prompt = Prompt::new(INSTRUCTIONS)
        .with_fenced("The failure", &failure)
        .with_fenced("What the fixes changed", &cut(&changed, 40_000, LEFT_OUT));
    let proposal = editor::edit("repair", prompt, checkout, job).await?;
    let (subject, trailer) = ("repair the tests".to_owned(), format!("{}{attempt}", fixes::REPAIR));
    let purpose = Purpose { subject, trailers: vec![trailer], ..Purpose::default() };
    editor::commit(proposal, &purpose, checkout, &job.launcher)
}

fn tail(output: &str) -> String {
    let skipped = output.lines().count().saturating_sub(LINES_KEPT);
    output.lines().skip(skipped).map(|line| format!("\n{line}")).collect()
}

/// A wrapper can exit 0 although pytest's last summary, such as `== 1 failed, 2 passed in 3s ==`, counts failures.
fn pytest_failed(output: &str) -> bool {
    let is_summary =
        |line: &&str| line.starts_with('=') && line.ends_with('=') && line.contains(" in ");
    let words: Vec<&str> = output
        .lines()
        .map(str::trim)
        .rfind(is_summary)
        .unwrap_or_default()
        .split([' ', ','])
        .collect();
    words.windows(2).any(|pair| {
        pair[0].parse::<u32>().is_ok_and(|count| count > 0)
            && matches!(pair[1], "failed" | "error" | "errors")
    })
}
