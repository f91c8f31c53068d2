//! Which commands are the tests.

use std::path::Path;
use std::time::Duration;

use review_agent::Launcher;
use review_files::{decode, read_text_if_present};
use review_flow::Code;
use serde::Deserialize;
use serde_saphyr::budget::BudgetBreach;

use crate::RespondError;

const CONFIG: &str = ".autoskillit/config.yaml";
const TOO_DEEP: &str =
    "it is nested more than 64 levels deep, the most that is read, so flatten it";
const TOO_LARGE: &str =
    "with its aliases expanded it holds more than is read, so shorten it or use fewer aliases";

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
    pub(super) commands: Vec<Vec<String>>,
    pub(super) timeout: Duration,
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
        let is_there = |words: &Vec<String>| Launcher::find(&words[0], checkout);
        commands.iter().try_for_each(is_there).map_err(RespondError::NoTestProgram)?;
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
