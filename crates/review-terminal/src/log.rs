//! The log on stderr, which `-v` and `REVPIN_LOG` turn on.

use std::io::{self, Write};

use anyhow::Context;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::layer::SubscriberExt;

/// Starts it if `REVPIN_LOG` says what to show, or else if `is_verbose`.
pub fn start_log(is_verbose: bool) -> anyhow::Result<()> {
    let Some(wanted) = crate::variable("REVPIN_LOG").or(is_verbose.then(|| "debug".to_owned()))
    else {
        return Ok(());
    };
    let wanted = wanted.replace('-', "_").replace(' ', "").parse::<Targets>().ok();
    let wanted = wanted.filter(|it| it.iter().all(|(part, _)| part.starts_with("review_"))).context(
        "REVPIN_LOG cannot be read: set it to `debug`, or to a list such as `review_git,review_coverage`",
    )?;
    // Other libraries log headers and bodies, and so tokens and comments.
    let ours = filter_fn(|event| event.target().starts_with("review_"));
    let lines = tracing_subscriber::fmt::layer().with_timer(uptime()).with_level(false);
    let log =
        tracing_subscriber::registry().with(lines.with_writer(|| Line)).with(wanted).with(ours);
    Ok(tracing::subscriber::set_global_default(log)?)
}

/// Writes to stderr, with any progress out of its way.
struct Line;

impl Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        crate::progress::around(|| io::stderr().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
