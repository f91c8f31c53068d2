//! What `init` wrote, and what is left for the maintainer to do.

use std::io::{self, Write};

use review_flow::Initialised;
use review_terminal::plain;

use super::{BOLD, DIM};

pub(crate) fn initialised(out: &mut dyn Write, done: &Initialised) -> io::Result<()> {
    done.written.iter().try_for_each(|path| writeln!(out, "wrote {}", plain(path)))?;
    done.kept
        .iter()
        .try_for_each(|path| writeln!(out, "{DIM}kept  {} as it was{DIM:#}", plain(path)))?;
    writeln!(out, "\n{BOLD}Next steps{BOLD:#}")?;
    next_steps(done).iter().zip(1..).try_for_each(|(step, number)| {
        let lines: Vec<String> = step.lines().map(plain).collect();
        writeln!(out, "  {number}. {}", lines.join("\n     "))
    })
}

fn next_steps(done: &Initialised) -> Vec<String> {
    let Initialised { default_branch, state_branch, rev, .. } = done;
    let has_written = |name: &str| done.written.iter().any(|path| path.ends_with(name));
    let steps = [
        (done.source.is_none() && has_written("/revpin.yml")).then(|| {
            format!(
                "Tell the workflows where to install revpin from, and which commit if not the tag {rev}:\n  \
                 gh variable set REVPIN_SOURCE --body GIT_URL\n  gh variable set REVPIN_REV --body COMMIT"
            )
        }),
        Some(format!("Commit these files, and merge them into {default_branch}. Nothing runs until then.")),
        Some(format!(
            "Open a pull request. It gets a summary comment and the commit status `revpin`, and its\n\
             record goes to the branch {state_branch}."
        )),
        Some(format!(
            "Require that status: in Settings > Rules > Rulesets, add a rule for {default_branch} under\n\
             \"Require status checks to pass\", and name the check `revpin`. Turn off \"Dismiss stale\n\
             pull request approvals\" there, since revpin reopens only what a push touched."
        )),
        has_written("/revpin-folio.yml").then(|| {
            "To publish a preview of the folio, call revpin-folio.yml as its first lines show.\n\
             Whoever can see the published site can then read every pull request."
                .to_owned()
        }),
    ];
    steps.into_iter().flatten().collect()
}
