//! Running the tests in the user's checkout, and letting an agent mend what the fixes broke.

use std::path::Path;
use std::time::Duration;

use review_agent::{Finished, Prompt};
use review_files::{decode, read_text_if_present};
use review_flow::{Code, Warnings};
use review_triage::cut;
use serde::Deserialize;
use serde_saphyr::budget::BudgetBreach;

use super::TestRun;
use super::editor::Purpose;
use super::round::{Round, Setback, check_clean};
use crate::{RespondError, fixes};

const INSTRUCTIONS: &str = include_str!("../../prompts/repair.md");
const CONFIG: &str = ".autoskillit/config.yaml";
const TOO_DEEP: &str =
    "it is nested more than 64 levels deep, the most that is read, so flatten it";
const TOO_LARGE: &str =
    "with its aliases expanded it holds more than is read, so shorten it or use fewer aliases";
const REPAIRS: usize = 3;
/// Of a failed command's output.
const LINES_KEPT: usize = 40;

/// What is run after the fixes.
pub enum Tests {
    /// Nothing.
    None,
    /// Commands.
    Run {
        /// Each as its words. With none, they come from the repository.
        commands: Vec<Vec<String>>,
        /// How long each may take, where the user says so.
        timeout: Option<Duration>,
    },
}

/// The commands, settled.
#[derive(Default)]
pub(super) struct Suite {
    commands: Vec<Vec<String>>,
    timeout: Duration,
}

#[derive(Default, Deserialize)]
struct Config {
    test_check: Option<TestCheck>,
}

#[derive(Default, Deserialize)]
struct TestCheck {
    command: Option<Vec<String>>,
    commands: Option<Vec<Vec<String>>>,
    timeout: Option<u64>,
}

impl Tests {
    /// The user's commands; else the policy's; else those of the autoskillit workflow.
    pub(super) fn suite(&self, code: &Code, checkout: &Path) -> Result<Suite, RespondError> {
        const USUAL_SECONDS: u64 = 600;
        let Self::Run { commands, timeout } = self else { return Ok(Suite::default()) };
        let own = [commands, code.policy().test_commands()].into_iter().find(|it| !it.is_empty());
        let (commands, seconds) = match own {
            Some(commands) => (commands.to_vec(), None),
            None => configured(code, checkout)?,
        };
        if commands.is_empty() || commands.iter().any(Vec::is_empty) {
            return Err(RespondError::NoTests);
        }
        Ok(Suite {
            commands,
            timeout: timeout.unwrap_or(Duration::from_secs(seconds.unwrap_or(USUAL_SECONDS))),
        })
    }
}

/// The base's file, or else one in the checkout that the change did not bring.
fn configured(
    code: &Code,
    checkout: &Path,
) -> Result<(Vec<Vec<String>>, Option<u64>), RespondError> {
    let text = match (code.base_tree().read(CONFIG)?, code.tree().read(CONFIG)?) {
        (Some(bytes), _) => Some(decode(CONFIG, &bytes)?.into_owned()),
        (None, Some(_)) => None,
        (None, None) => read_text_if_present(&checkout.join(CONFIG))?,
    };
    let Some(text) = text else { return Ok((Vec::new(), None)) };
    let invalid = |cause: String| RespondError::BadTestConfig { file: CONFIG, cause };
    let config: Option<Config> =
        serde_saphyr::from_str(&text).map_err(|error| invalid(explain(&error)))?;
    let TestCheck { command, commands, timeout } =
        config.and_then(|it| it.test_check).unwrap_or_default();
    match (command, commands) {
        (Some(_), Some(_)) => Err(invalid("it has both `command` and `commands`".to_owned())),
        (None, Some(commands)) => Ok((commands, timeout)),
        (command, None) => Ok((
            vec![command.unwrap_or_else(|| vec!["task".to_owned(), "test-check".to_owned()])],
            timeout,
        )),
    }
}

/// The YAML parser names its limits by its own insides.
fn explain(error: &serde_saphyr::Error) -> String {
    let said = error.without_snippet().to_string();
    let cause = match (error.budget_breach(), error.original_error()) {
        (Some(BudgetBreach::Depth { .. }), _) => TOO_DEEP,
        (Some(_), _)
        | (
            _,
            serde_saphyr::Error::AliasReplayLimitExceeded { .. }
            | serde_saphyr::Error::AliasExpansionLimitExceeded { .. }
            | serde_saphyr::Error::AliasReplayStackDepthExceeded { .. },
        ) => TOO_LARGE,
        _ if said.contains("recursion limit") => TOO_DEEP,
        _ => return said,
    };
    cause.to_owned()
}

impl Round<'_> {
    /// Nothing if there are no tests to run.
    pub(super) async fn test(
        &self,
        warnings: &mut Warnings,
    ) -> Result<Option<TestRun>, RespondError> {
        if self.suite.commands.is_empty() {
            return Ok(None);
        }
        // What passes must be what is committed.
        check_clean(self.branch)?;
        let mut run = TestRun { iterations: 1, failure: self.failure().await? };
        for round in 1..=REPAIRS {
            let Some(failure) = run.failure.as_ref().filter(|_| self.editor().is_some()) else {
                break;
            };
            (self.job.progress)(&format!("Repairing the tests, round {round} of {REPAIRS}"));
            let purpose = Purpose {
                subject: "repair the tests".to_owned(),
                trailers: vec![format!("{}{round}", fixes::REPAIR)],
                ..Purpose::default()
            };
            let repaired = match self.edit("repair", self.repair_prompt(failure)?).await? {
                Ok(proposal) => self.commit(proposal, &purpose)?,
                Err(setback) => Err(setback),
            };
            match repaired {
                Ok(_) => {
                    run = TestRun { iterations: run.iterations + 1, failure: self.failure().await? }
                }
                Err(Setback(_, why)) => {
                    warnings.add(format!("repair {round} of the tests was not kept: {why}"))
                }
            }
        }
        Ok(Some(run))
    }

    /// The first command that fails, with the end of its output.
    async fn failure(&self) -> Result<Option<String>, RespondError> {
        for words in &self.suite.commands {
            let name = words.join(" ");
            (self.job.progress)(&format!("Running {name}"));
            let Finished { status, stdout, stderr } =
                match self.job.launcher.log(words, self.branch.workdir(), self.suite.timeout).await
                {
                    Err(missing @ review_agent::AgentError::NoProgram { .. }) => {
                        return Err(RespondError::NoTestProgram(missing));
                    }
                    Err(error) => return Ok(Some(format!("`{name}`: {error}"))),
                    Ok(finished) => finished,
                };
            if !status.success() || pytest_failed(&stdout) {
                let tail = |text: &str| {
                    text.lines()
                        .skip(text.lines().count().saturating_sub(LINES_KEPT))
                        .map(|line| format!("\n{line}"))
                        .collect::<String>()
                };
                return Ok(Some(format!(
                    "`{name}` failed ({status}){}{}",
                    tail(&stdout),
                    tail(&stderr)
                )));
            }
        }
        Ok(None)
    }

    fn repair_prompt(&self, failure: &str) -> Result<Prompt, RespondError> {
        let diffs = self.branch.repository().diff(
            Some(self.code.span()?[1]),
            self.branch.head()?,
            &[],
            3,
        )?;
        let fixes: String =
            diffs.iter().map(|file| format!("--- {}\n{}", file.path, file.hunks)).collect();
        Ok(Prompt::new(INSTRUCTIONS).with_fenced("The failure", failure).with_fenced(
            "What the fixes changed",
            &cut(&fixes, 40_000, "\n(The rest is left out here.)"),
        ))
    }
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
