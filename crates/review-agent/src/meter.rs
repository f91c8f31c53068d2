//! What a run may spend on its agent, and what it has spent.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use crate::AgentError;

tokio::task_local! {
    static METER: Meter;
}

/// Bounds and counts the calls of every [`Agent`](crate::Agent) within one job.
#[derive(Clone, Debug, Default)]
pub struct Meter {
    most_calls: Option<usize>,
    pub(crate) most_tokens: Option<u32>,
    usage: Arc<Mutex<Usage>>,
}

/// What was spent. Cached answers cost nothing.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    calls: usize,
    refused: usize,
    /// Read and written, where the back end tells.
    tokens: Option<[u64; 2]>,
    dollars: Option<f64>,
}

impl Meter {
    /// `most_tokens` is for one answer of an HTTP back end, with its thinking.
    pub fn new(most_calls: Option<usize>, most_tokens: Option<u32>) -> Self {
        Self { most_calls, most_tokens, usage: Arc::default() }
    }

    /// Runs `job` under it.
    pub async fn during<T>(self, job: impl Future<Output = T>) -> T {
        METER.scope(self, job).await
    }

    /// What was spent so far.
    pub fn usage(&self) -> Usage {
        self.spent().clone()
    }

    /// Outside [`during`](Self::during), one that bounds nothing.
    pub(crate) fn current() -> Self {
        METER.try_with(Self::clone).unwrap_or_default()
    }

    pub(crate) fn start_call(&self) -> Result<(), AgentError> {
        let mut spent = self.spent();
        if self.most_calls.is_some_and(|most| spent.calls >= most) {
            spent.refused += 1;
            return Err(AgentError::Failed("`--max-calls` is used up".to_owned()));
        }
        spent.calls += 1;
        Ok(())
    }

    /// Adds what an `answer` says that it took, in any vendor's words.
    pub(crate) fn add(&self, answer: &Value) {
        let usage = &answer["usage"];
        let sum = |keys: &str| {
            keys.split(' ').filter_map(|key| usage[key].as_u64()).reduce(u64::saturating_add)
        };
        let read = sum("prompt_tokens")
            .or(sum("input_tokens cache_read_input_tokens cache_creation_input_tokens"));
        let written = sum("completion_tokens").or(sum("output_tokens"));
        let mut spent = self.spent();
        if let Some((read, written)) = read.zip(written) {
            let before = spent.tokens.unwrap_or_default();
            spent.tokens =
                Some([before[0].saturating_add(read), before[1].saturating_add(written)]);
        }
        if let Some(dollars) = answer["total_cost_usd"].as_f64().or(usage["cost"].as_f64()) {
            spent.dollars = Some(spent.dollars.unwrap_or_default() + dollars);
        }
    }

    fn spent(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Usage {
    /// Whether the back end told anything of it.
    pub fn is_told(&self) -> bool {
        self.tokens.is_some() || self.dollars.is_some()
    }

    /// How many calls the bound kept from being made.
    pub fn refused(&self) -> usize {
        self.refused
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} {} to the agent",
            self.calls,
            if self.calls == 1 { "call" } else { "calls" }
        )?;
        if let Some([read, written]) = self.tokens {
            write!(formatter, ": {read} tokens read, {written} written")?;
        }
        self.dollars.map_or(Ok(()), |dollars| write!(formatter, ", ${dollars:.2}"))
    }
}
