//! Flags that say which agent judges.

use clap::Args;
use review_agent::{Agent, Meter};
use review_terminal::AgentSettings;

#[derive(Args)]
#[command(next_help_heading = "Agent")]
pub(crate) struct AgentFlags {
    /// The back end
    #[arg(long, value_name = "NAME", value_parser = AgentSettings::NAMES, conflicts_with = "agent_command")]
    agent: Option<String>,
    /// A program that reads {task, prompt, schema} and prints JSON that fits the schema
    #[arg(long, value_name = "'PROGRAM ARGS'")]
    agent_command: Option<String>,
    /// The model [default: the program's own choice]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The address of an HTTP back end, such as http://localhost:11434
    #[arg(long, value_name = "URL")]
    agent_url: Option<String>,
    /// How many calls are under way at once [default: 4]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
    /// How long one call may take [default: 600]
    #[arg(long, value_name = "SECONDS")]
    agent_timeout: Option<std::num::NonZeroU64>,
    /// Make at most this many calls; running it again goes on from the cache
    #[arg(long, value_name = "N")]
    max_calls: Option<usize>,
    /// How many tokens an HTTP back end may use for one answer, with its thinking [default: 32000]
    #[arg(long, value_name = "N", env = "REVPIN_MAX_TOKENS")]
    max_tokens: Option<std::num::NonZeroU32>,
    /// Ask again, even where an answer is cached
    #[arg(long)]
    no_cache: bool,
}

impl AgentFlags {
    /// The agent that the flags, the environment or the user's config file set up, if any.
    pub(crate) fn agent(self) -> anyhow::Result<Option<Agent>> {
        review_terminal::set_meter(Meter::new(self.max_calls, self.max_tokens.map(Into::into)));
        let settings = AgentSettings {
            name: self.agent,
            command: self.agent_command,
            model: self.model,
            url: self.agent_url,
            jobs: self.jobs,
            timeout: self.agent_timeout,
        };
        settings.agent(!self.no_cache)
    }
}
