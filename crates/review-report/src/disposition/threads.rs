//! The row of an inline thread.

use review_coverage::{Report, ThreadReport, ThreadState};
use review_model::{Comment, Outcome, Resolution, Role, Thread};

use super::Row;
use super::remarks::{self, exchange, written};

pub(super) fn row(placed: &ThreadReport, thread: &Thread, report: &Report) -> Row {
    let replies: Vec<_> =
        thread.replies.iter().map(|reply| (reply, split_outcome(&written(reply.body())))).collect();
    // A passer-by's outcome does not replace that of the people involved.
    let is_involved = |reply: &Comment| {
        let involved = [report.author(), Some(thread.first.author())];
        reply.association().is_insider()
            || involved.iter().flatten().any(|login| login.is_same_person(reply.author()))
    };
    let decided = replies
        .iter()
        .filter_map(|(reply, (outcome, _))| Some((reply, (*outcome)?)))
        .max_by_key(|(reply, _)| is_involved(reply));
    let said = replies
        .iter()
        .filter(|(_, (_, text))| !text.is_empty())
        .map(|(reply, (_, text))| (reply.author().as_str(), text));
    let resolver = if let Resolution::Resolved(by) = &thread.resolution {
        by.to_string()
    } else {
        String::new()
    };
    let status = match placed.state {
        ThreadState::Unresolved => "unresolved",
        ThreadState::Resolved => "resolved",
        ThreadState::Unanswered => "resolved by the author with no answer",
        _ => "not known",
    };
    Row {
        id: thread.id.clone(),
        block: placed.label.to_string(),
        role: Role::default().to_string(),
        status: status.to_owned(),
        outcome: decided.map(|(_, outcome)| outcome.to_string()).unwrap_or_default(),
        answer: exchange(&said.collect::<Vec<_>>()),
        decided_by: decided.map_or(resolver, |(reply, _)| reply.author().to_string()),
        decided_at: decided.map(|(reply, _)| reply.created_at().to_string()).unwrap_or_default(),
        ..remarks::row(&thread.first, "thread", written(thread.first.body()))
    }
}

/// The outcome that a reply names on a line of its own, outside quotes and code, and the rest of it.
fn split_outcome(reply: &str) -> (Option<Outcome>, String) {
    let (mut outcome, mut is_code, mut rest) = (None, false, Vec::new());
    for line in reply.lines() {
        is_code ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        let named = line
            .to_lowercase()
            .strip_prefix("outcome:")
            .and_then(|word| word.trim().trim_end_matches('.').parse().ok());
        match named.filter(|_| !is_code) {
            Some(named) => outcome = Some(named),
            None => rest.push(line),
        }
    }
    (outcome, rest.join("\n").trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_is_a_line_of_the_reply_itself() {
        assert_eq!(
            split_outcome("Done.\nOutcome: Accepted."),
            (Some(Outcome::Accepted), "Done.".to_owned())
        );
        for reply in [
            "> outcome: rejected",
            "```\noutcome: rejected\n```",
            "outcome: unclear",
            "The outcome: noted",
        ] {
            assert_eq!(split_outcome(reply), (None, reply.to_owned()));
        }
    }
}
