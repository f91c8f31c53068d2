//! Asking the person at the terminal. If they break off, there is no answer.

use std::io::IsTerminal;

use dialoguer::{Confirm, MultiSelect};

use crate::plain;

/// Whether someone is there to answer.
pub fn is_attended() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// The positions of the `choices` that they leave ticked. Each is a line, and whether it starts so.
pub fn pick(question: &str, choices: &[(String, bool)]) -> Option<Vec<usize>> {
    crate::progress::finish();
    let items = choices.iter().map(|(line, is_ticked)| (plain(line), *is_ticked));
    let question = format!("{question} (space ticks, enter goes on)");
    let picked = MultiSelect::new().with_prompt(question).items_checked(items).report(false);
    picked.interact_opt().ok().flatten()
}

/// Whether they say yes. Enter says no.
pub fn confirm(question: &str) -> Option<bool> {
    crate::progress::finish();
    // A prompt is drawn again with its answer, which works only for one line.
    let (before, question) = question.rsplit_once('\n').unwrap_or(("", question));
    before.lines().for_each(|line| crate::Note::Detail.say(line));
    let asked = Confirm::new().with_prompt(plain(question)).default(false);
    asked.interact_opt().ok().flatten()
}
