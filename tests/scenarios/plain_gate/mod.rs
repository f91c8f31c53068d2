//! Over random histories, the real binary never opens where a plain model of the rule stays shut.

mod model;
mod stage;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use model::{BLOCKS, Model};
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
        (Some(block), _) => {
            Some(format!("nobody has read block {block}, and nothing waits for it"))
        }
        (_, Some(block)) => {
            Some(format!("block {block} was read as it is, and is asked for again"))
        }
        _ => None,
    }
}

async fn replay(events: &[Event]) -> Result<(), TestCaseError> {
    let (mut stage, mut was_retargeted) = (Stage::new().await, false);
    for (step, event) in events.iter().enumerate() {
        stage.play(*event);
        was_retargeted |= matches!(event, Event::Retarget { .. });
        if !stage.model.said.is_empty() {
            let status = stage.world.status();
            let found = disagreement(&stage.model, &status, was_retargeted);
            prop_assert_eq!(found, None, "after step {}: {}", step, status["blocks"]);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(review_testkit::seeded(32))]

    #[test]
    fn the_gate_never_opens_where_the_model_stays_shut(events in any_history()) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(replay(&events))?;
    }
}
