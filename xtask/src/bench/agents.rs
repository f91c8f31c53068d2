//! Triage with a slow agent: revpin's own work should vanish beside the waiting.

use std::time::{Duration, Instant};

use super::pull::Pull;
use super::{built, median, print_row};

const THREADS: u32 = 40;
const WORKERS: u32 = 8;
const ROUNDS: usize = 3;
const AGENT: &str = r#"cat > /dev/null; sleep 1; echo '{"assessment":"valid","confidence":0.9,"evidence":[],"explanation":""}'"#;

pub(super) fn run() -> anyhow::Result<()> {
    let pull = Pull::with_files(THREADS)?;
    let Pull { github, clone } = &pull;
    for file in 0..THREADS {
        github.state().thread(
            Some("ana"),
            &format!("{file}.md"),
            Some(3),
            &format!("Why drop `rule_{file}`?"),
        );
    }
    clone.write("../agent.sh", AGENT);

    let round = |_| {
        let triage = format!(
            "triage 7 --repo acme/guide --json --no-cache --jobs {WORKERS} --agent-command"
        );
        let run = pull.run(built("revpin")).words(&triage).arg("sh ../agent.sh");
        let start = Instant::now();
        let ran = run.ok();
        let time = start.elapsed();
        anyhow::ensure!(
            ran.stdout.matches("\"disposition\": \"fix\"").count() == THREADS as usize,
            "{ran}"
        );
        Ok(time)
    };
    let ours = median((0..ROUNDS).map(round).collect::<anyhow::Result<_>>()?);
    let name =
        "`triage` of 40 threads with a one-second agent and 8 workers, beside the waiting alone";
    print_row(name, ours, Duration::from_secs((THREADS / WORKERS).into()), 1.5, None);
    Ok(())
}
