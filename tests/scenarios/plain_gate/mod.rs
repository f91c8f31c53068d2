//! Over random histories, the real binary never opens where a plain model of the rule stays shut.

mod model;
mod rules;
mod stage;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use model::{BLOCKS, Model};
use rules::Rules;
use stage::Stage;

#[derive(Clone, Copy, Debug)]
enum Event {
    Edit {
        block: usize,
        version: usize,
    },
    Remove {
        block: usize,
    },
    Undo {
        block: usize,
    },
    Rewrap {
        block: usize,
    },
    Rename {
        is_prose: bool,
    },
    UndoRenames,
    /// The branch then takes the base in, and may drop the edit as it does.
    BaseEdits {
        block: usize,
        is_kept: bool,
        is_rebase: bool,
    },
    BaseRenames {
        is_prose: bool,
        is_rebase: bool,
    },
    BaseTakes {
        block: usize,
        is_rebase: bool,
    },
    /// The old base may have a pull request of its own.
    Retarget {
        has_pull: bool,
    },
    /// The base is force-pushed back to where it began.
    BaseRewinds,
    Ok {
        by: &'static str,
        block: usize,
    },
    Approve {
        by: &'static str,
    },
    RequestChanges {
        by: &'static str,
    },
    Dismiss,
    /// GitHub makes every review name the head.
    MoveReviews,
    LoseWrite {
        who: &'static str,
    },
    Sync,
    /// The next pushes are this person's.
    TakeOver {
        by: &'static str,
    },
    Fault {
        by: &'static str,
    },
    Override {
        by: &'static str,
    },
}

/// The first block of each file is never removed, so that the file stays.
fn any_block() -> impl Strategy<Value = usize> {
    select(&[1, 2, 4, 5][..])
}

fn anyone() -> impl Strategy<Value = &'static str> {
    select(&["ana", "ana", "ben"][..])
}

fn any_edit() -> impl Strategy<Value = Event> {
    prop_oneof![
        6 => (0..BLOCKS, 1..3usize).prop_map(|(block, version)| Event::Edit { block, version }),
        1 => any_block().prop_map(|block| Event::Remove { block }),
    ]
}

fn any_verdict() -> impl Strategy<Value = Event> {
    prop_oneof![
        3 => anyone().prop_map(|by| Event::Approve { by }),
        2 => (anyone(), 0..BLOCKS).prop_map(|(by, block)| Event::Ok { by, block }),
    ]
}

fn any_event() -> impl Strategy<Value = Event> {
    let flag = any::<bool>;
    prop_oneof![
        4 => any_edit(),
        5 => any_verdict(),
        4 => (0..BLOCKS).prop_map(|block| Event::Undo { block }),
        1 => (0..BLOCKS / 2).prop_map(|block| Event::Rewrap { block }),
        2 => flag().prop_map(|is_prose| Event::Rename { is_prose }),
        1 => Just(Event::UndoRenames),
        4 => (0..BLOCKS, flag(), flag())
            .prop_map(|(block, is_kept, is_rebase)| Event::BaseEdits { block, is_kept, is_rebase }),
        1 => (flag(), flag())
            .prop_map(|(is_prose, is_rebase)| Event::BaseRenames { is_prose, is_rebase }),
        1 => (0..BLOCKS, flag()).prop_map(|(block, is_rebase)| Event::BaseTakes { block, is_rebase }),
        2 => flag().prop_map(|has_pull| Event::Retarget { has_pull }),
        1 => Just(Event::BaseRewinds),
        2 => anyone().prop_map(|by| Event::RequestChanges { by }),
        2 => Just(Event::Dismiss),
        2 => Just(Event::MoveReviews),
        1 => anyone().prop_map(|who| Event::LoseWrite { who }),
        2 => Just(Event::Sync),
    ]
}

/// One event, or a few that matter together and that chance would seldom put in a row.
fn any_episode() -> impl Strategy<Value = Vec<Event>> {
    let takes_back = |by| vec![Event::Approve { by }, Event::RequestChanges { by }, Event::Dismiss];
    let new_base = prop_oneof![
        any::<bool>().prop_map(|has_pull| Event::Retarget { has_pull }),
        Just(Event::BaseRewinds),
    ];
    let loses_its_base = |(block, by, new_base)| {
        let below = Event::BaseEdits { block, is_kept: true, is_rebase: true };
        vec![below, Event::Approve { by }, new_base]
    };
    prop_oneof![
        18 => any_event().prop_map(|event| vec![event]),
        1 => anyone().prop_map(takes_back),
        2 => (anyone(), any_edit())
            .prop_map(|(by, push)| vec![Event::Approve { by }, push, Event::MoveReviews]),
        2 => (0..BLOCKS, anyone(), new_base).prop_map(loses_its_base),
    ]
}

/// Some edits, a verdict, and then anything.
fn any_history() -> impl Strategy<Value = Vec<Event>> {
    (vec(any_edit(), 2..5), any_verdict(), vec(any_episode(), 3..9))
        .prop_map(|(edits, verdict, rest)| [edits, vec![verdict], rest.concat()].concat())
}

/// A history in which the people of a team also push, raise defects and override.
fn any_teamwork() -> impl Strategy<Value = Vec<Event>> {
    let person = || select(&["ana", "ben", "kim", "author"][..]);
    let reviewer = || select(&["ana", "ben", "kim"][..]);
    let fixes_up = |(by, edit)| vec![Event::TakeOver { by }, edit, Event::Approve { by }];
    let episode = prop_oneof![
        8 => any_episode(),
        4 => (reviewer(), any_edit()).prop_map(fixes_up),
        2 => person().prop_map(|by| vec![Event::TakeOver { by }]),
        4 => reviewer().prop_map(|by| vec![Event::Approve { by }]),
        2 => (person(), 0..BLOCKS).prop_map(|(by, block)| vec![Event::Ok { by, block }]),
        1 => reviewer().prop_map(|by| vec![Event::Fault { by }]),
        2 => person().prop_map(|by| vec![Event::Override { by }]),
    ];
    (vec(any_edit(), 2..5), any_verdict(), vec(episode, 3..8))
        .prop_map(|(edits, verdict, rest)| [edits, vec![verdict], rest.concat()].concat())
}

/// It compares block by block, since one unread block would otherwise hide a mistake about another.
fn disagreement(model: &Model, status: &Value, was_retargeted: bool) -> Option<String> {
    let waits_for = |block: usize| {
        let is_it = |it: &Value| it["label"].as_str().unwrap().ends_with(&format!("#part{block}"));
        status["blocks"].as_array().unwrap().iter().any(|it| is_it(it) && it["uncovered"] == true)
    };
    let is_read = |block| model.pull.changes(block) && model.is_plainly_read(block);
    let missed = (0..BLOCKS).find(|&block| model.is_unread(block) && !waits_for(block));
    let needless = (0..BLOCKS).find(|&block| !was_retargeted && is_read(block) && waits_for(block));
    let is_shut = model.is_held() || (0..BLOCKS).any(|block| model.is_unread(block));
    match (missed, needless) {
        _ if is_shut && status["covered"] == true => Some("the gate is open".to_owned()),
        _ if model.is_held() != (status["facts"]["changesRequested"] != 0) => {
            Some("a request for changes is misjudged".to_owned())
        }
        _ if status["facts"]["openDefects"] != model.open_defects() => {
            Some("a defect is misjudged".to_owned())
        }
        _ if status["override"].is_object()
            != (model.is_overridden && status["covered"] == false) =>
        {
            Some("an override is misjudged".to_owned())
        }
        (Some(block), _) => {
            Some(format!("nobody has read block {block}, and nothing waits for it"))
        }
        (_, Some(block)) => {
            Some(format!("block {block} was read as it is, and is asked for again"))
        }
        _ => None,
    }
}

async fn replay(rules: Rules, events: &[Event]) -> Result<(), TestCaseError> {
    let (mut stage, mut was_retargeted) = (Stage::new(rules).await, false);
    for (step, event) in events.iter().enumerate() {
        stage.play(*event);
        // What the old base did is then put down to whoever pushed it into the branch.
        was_retargeted |= matches!(event, Event::Retarget { .. })
            || (rules.two_people && matches!(event, Event::BaseRewinds));
        if !stage.model.said.is_empty() {
            let status = stage.world.status();
            let found = disagreement(&stage.model, &status, was_retargeted);
            prop_assert_eq!(found, None, "after step {}: {}", step, status["blocks"]);
        }
    }
    Ok(())
}

fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

proptest! {
    #![proptest_config(review_testkit::seeded(32))]

    #[test]
    fn the_gate_never_opens_where_the_model_stays_shut(events in any_history()) {
        runtime().block_on(replay(Rules::default(), &events))?;
    }

    #[test]
    fn nor_does_it_under_the_rules_for_teams(rules in rules::any_rules(), events in any_teamwork()) {
        runtime().block_on(replay(rules, &events))?;
    }
}
