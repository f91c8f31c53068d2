//! Setting an agent up: from flags, then the environment, then the user's config file.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, bail};
use review_agent::{Agent, Backend, Launcher, Meter, Server, Watch};
use serde::Deserialize;

use crate::{Note, cache, progress, user_config, variable};

/// One line for a user who has no agent.
pub const HOW_TO_SET_AN_AGENT_UP: &str = "pass `--agent claude`, `--agent codex`, `--agent openai --agent-url URL --model NAME` or `--agent-command 'PROGRAM ARGS'`, or set REVPIN_AGENT";

static METER: OnceLock<Meter> = OnceLock::new();

/// Puts every job of this run under `meter`.
pub fn set_meter(meter: Meter) {
    METER.get_or_init(|| meter);
}

/// The one that was set, or else one that bounds nothing.
pub fn meter() -> Meter {
    METER.get().cloned().unwrap_or_default()
}

/// What one source says of the agent.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentSettings {
    /// One of [`Self::NAMES`].
    pub name: Option<String>,
    /// A program and its arguments, quoted as for a shell.
    pub command: Option<String>,
    /// The model.
    pub model: Option<String>,
    /// The address of an HTTP back end.
    pub url: Option<String>,
    /// How many calls are under way at once.
    pub jobs: Option<NonZeroUsize>,
    /// The seconds that one call may take.
    pub timeout: Option<NonZeroU64>,
}

impl AgentSettings {
    /// The back ends that have a name.
    pub const NAMES: [&str; 4] = ["claude", "codex", "openai", "anthropic"];

    /// The agent that these settings give, with their gaps filled from the other sources.
    pub fn agent(self, is_cached: bool) -> anyhow::Result<Option<Agent>> {
        let settings = self.over(Self::from_environment()).over(user_config("agent")?);
        Ok(settings.backend()?.map(|backend| Agent {
            backend,
            model: settings.model,
            jobs: settings.jobs.map_or(4, NonZeroUsize::get),
            timeout: Duration::from_secs(settings.timeout.map_or(600, NonZeroU64::get)),
            cache: cache().filter(|_| is_cached).map(|cache| cache.join("answers")),
            launcher: launcher(),
            watch: Watch { note: |line| Note::Detail.say(line), progress: progress::calls },
        }))
    }

    fn from_environment() -> Self {
        Self {
            name: variable("REVPIN_AGENT"),
            command: variable("REVPIN_AGENT_COMMAND"),
            model: variable("REVPIN_MODEL"),
            url: variable("REVPIN_AGENT_URL"),
            ..Self::default()
        }
    }

    /// A model and an address that were given for one back end do not carry over to another.
    fn over(self, mut weaker: Self) -> Self {
        let chooses = |settings: &Self| settings.name.is_some() || settings.command.is_some();
        if chooses(&self)
            && chooses(&weaker)
            && (&self.name, &self.command) != (&weaker.name, &weaker.command)
        {
            weaker = Self { jobs: weaker.jobs, timeout: weaker.timeout, ..Self::default() };
        }
        Self {
            name: self.name.or(weaker.name),
            command: self.command.or(weaker.command),
            model: self.model.or(weaker.model),
            url: self.url.or(weaker.url),
            jobs: self.jobs.or(weaker.jobs),
            timeout: self.timeout.or(weaker.timeout),
        }
    }

    fn backend(&self) -> anyhow::Result<Option<Backend>> {
        Ok(Some(match (self.name.as_deref(), &self.command) {
            (None, None) if self.url.is_some() => bail!(
                "an agent's address is set, but not its kind: pass `--agent openai` or `--agent anthropic`"
            ),
            (None, None) => return Ok(None),
            (None, Some(command)) => Backend::Command(words_of(command)?),
            (Some(name), Some(_)) => {
                bail!("both the agent `{name}` and an agent command are set: keep one")
            }
            (Some("claude"), _) => Backend::Claude,
            (Some("codex"), _) => Backend::Codex,
            (Some("openai"), _) => {
                Backend::OpenAi(self.server("https://api.openai.com", "OPENAI_API_KEY")?)
            }
            (Some("anthropic"), _) => {
                Backend::Anthropic(self.server("https://api.anthropic.com", "ANTHROPIC_API_KEY")?)
            }
            (Some(other), _) => {
                bail!("there is no agent `{other}`: use one of {}", Self::NAMES.join(", "))
            }
        }))
    }

    /// A vendor's key goes to that vendor alone.
    fn server(&self, vendor: &str, vendor_key: &str) -> anyhow::Result<Server> {
        let url = self.url.clone().unwrap_or(vendor.to_owned());
        if !url.starts_with("http://") && !url.starts_with("https://") {
            bail!("`{url}` is no address for an agent: start it with http:// or https://");
        }
        self.model.as_ref().context("this agent needs a model: pass `--model NAME`")?;
        let is_vendor = url.trim_end_matches('/').trim_end_matches("/v1") == vendor;
        let key =
            variable("REVPIN_AGENT_KEY").or_else(|| variable(vendor_key).filter(|_| is_vendor));
        if is_vendor && key.is_none() {
            bail!(
                "{vendor} needs a key: set {vendor_key}, or name another server with `--agent-url URL`"
            );
        }
        Ok(Server { url, key: key.map(Into::into) })
    }
}

/// A command's words, as a shell would split them.
pub fn command_words(command: &str) -> anyhow::Result<Vec<String>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let is_operator =
        |word: &&String| ["&&", "||", "|", ";", ">", ">>", "<"].contains(&word.as_str());
    if let Some(operator) = words.iter().flatten().find(is_operator) {
        bail!(
            "no shell runs `{command}`, so its `{operator}` would do nothing: write it as `sh -c '…'`"
        );
    }
    words.with_context(|| {
        format!("the command `{command}` is empty, or has a quote that is not closed")
    })
}

/// The program runs in a snapshot, where a relative path would name a file of the change under review.
pub(crate) fn words_of(command: &str) -> anyhow::Result<Vec<String>> {
    let words = command_words(command)?;
    let anchored = |(index, word): (usize, String)| {
        let is_path = if index == 0 {
            word.contains(std::path::is_separator)
        } else {
            Path::new(&word).is_file()
        };
        let absolute = std::path::absolute(&word).ok().filter(|_| is_path);
        absolute.map_or(word, |path| path.display().to_string())
    };
    Ok(words.into_iter().enumerate().map(anchored).collect())
}

/// Starts programs without any forge's tokens, under whatever name the environment has them.
pub fn launcher() -> Launcher {
    const TOKENS: [&str; 9] = [
        "GH_TOKEN",
        "GITHUB_TOKEN",
        "GH_ENTERPRISE_TOKEN",
        "GITHUB_ENTERPRISE_TOKEN",
        "REVPIN_TEAMS_TOKEN",
        "REVPIN_APP_TOKEN",
        "GITEA_TOKEN",
        "GITEA_SERVER_TOKEN",
        "FORGEJO_TOKEN",
    ];
    /// A shorter value is no token, and would be found in unrelated variables.
    const SHORTEST: usize = 8;
    let tokens = TOKENS.into_iter().filter_map(variable);
    let tokens: Vec<String> = tokens.filter(|token| token.trim().len() >= SHORTEST).collect();
    let holds_one = |value: &str| tokens.iter().any(|token| value.contains(token.trim()));
    let copies = std::env::vars_os().filter(|(_, value)| holds_one(&value.to_string_lossy()));
    Launcher { withheld: copies.map(|(name, _)| name).chain(TOKENS.map(Into::into)).collect() }
}
