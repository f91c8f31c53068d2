//! Each fault at each request of `sync`, `reply` and `publish`. The next run ends where an undisturbed one does.

use fastrand::Rng;
use review_testkit::{Fault, Run};
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::judging::{Court, answer};
use crate::shop::{BY_ZERO, CART, Shop, finding};
use crate::support::each;
use crate::sync_faults::{take_result, under_review};
use crate::world::World;

const SEED: u64 = 7;
/// How many cases of each command the quick tests try.
const SAMPLE: usize = 10;
/// How many requests in a row fail: one, all the tries of one, or the rest of the run.
const LENGTHS: [usize; 3] = [1, 4, 500];

#[derive(Clone, Copy, Debug)]
enum Kind {
    ServerError,
    RateLimit,
    Dropped,
    CutOff,
    ErrorAfterEffect,
}

impl Kind {
    const ALL: [Self; 5] =
        [Self::ServerError, Self::RateLimit, Self::Dropped, Self::CutOff, Self::ErrorAfterEffect];

    fn fault(self) -> Fault {
        match self {
            Self::ServerError => Fault::Answer(ResponseTemplate::new(503)),
            Self::RateLimit => {
                Fault::Answer(ResponseTemplate::new(429).insert_header("retry-after", "0"))
            }
            Self::Dropped => Fault::Dropped,
            Self::CutOff => Fault::CutOff,
            Self::ErrorAfterEffect => Fault::AfterEffect(ResponseTemplate::new(502)),
        }
    }
}

/// Tries up to `most` cases, and returns what an undisturbed run leaves.
///
/// `take` says what the runs have left on GitHub, and undoes it.
fn converges(world: &World, most: usize, run: impl Fn() -> Run, take: impl Fn() -> Value) -> Value {
    world.github.use_relay();
    let run = || run().env("REVPIN_RETRY_PAUSE_MS", "0");
    // With an empty cache, every first run makes the same requests, fetches among them.
    let forget = || std::fs::remove_dir_all(world.path("../home/.cache"));
    let (_, earlier) = (forget(), world.github.requests().len());
    run().ok();
    let (requests, whole) = (world.github.requests().split_off(earlier), take());

    let mut random = Rng::with_seed(SEED);
    let mut cases =
        Vec::from_iter((0..requests.len()).flat_map(|at| Kind::ALL.map(|kind| (at, kind))));
    random.shuffle(&mut cases);
    for (at, kind) in cases.into_iter().take(most) {
        let length = random.choice(LENGTHS).unwrap();
        let (_, earlier) = (forget(), world.github.requests().len());
        world.github.fail_after(at, (0..length).map(|_| kind.fault()));
        let first = run().run();
        let case = format!("{length} × {kind:?} from request {at}, {}\n{first}", requests[at].line);
        assert_eq!(world.github.requests()[earlier + at].line, requests[at].line, "{case}");
        assert!(
            first.code == 0 || (matches!(first.code, 1 | 2) && !first.stderr.is_empty()),
            "{case}"
        );

        world.github.fail_after(0, []);
        let writes = world.writes_of(|| assert_eq!(run().run().code, 0, "after {case}"));
        assert!(first.code != 0 || writes.is_empty(), "success left {writes:?} undone: {case}");
        assert_eq!(take(), whole, "{case}");
    }
    whole
}

/// What is said on the pull request. Taking it puts back what was there when this was called.
fn remarks(world: &World) -> impl Fn() -> Value {
    let state = world.github.state();
    let before = (state.threads.clone(), state.comments.clone(), state.reviews.clone());
    move || {
        let mut state = world.github.state();
        let thread = |comments: &Vec<Value>| {
            json!([
                comments[0]["line"],
                comments[0]["resolved_by"],
                each(&json!(comments), "/body")
            ])
        };
        let said = json!({
            "threads": Vec::from_iter(state.threads.iter().map(thread)),
            "comments": each(&json!(state.comments), "/body"),
            "reviews": each(&json!(state.reviews), "/state"),
        });
        (state.threads, state.comments, state.reviews) = before.clone();
        said
    }
}

async fn sync(most: usize) {
    let world = under_review().await;
    let whole = converges(&world, most, || world.sync(), || json!(take_result(&world)));
    assert_eq!(
        (whole[0].as_str().unwrap().lines().count(), whole[1].as_array().unwrap().len()),
        (5, 1)
    );
}

/// Two replies, one of which resolves its thread, and an answer to a review's body.
async fn reply(most: usize) {
    let court = Court::new().await;
    court.agent.answers("", answer("invalid", 0.9, 2));
    court.thread(7, "Too much.");
    court.judged(13, "Why cold?", answer("question", 0.9, 1));
    court.github.state().review("ben", "CHANGES_REQUESTED", "Wrong on the whole.");
    court.run("triage 7 --out ../triage.json").ok();
    let run = || court.unaided("reply --from ../triage.json --post --resolve settled");
    let whole = converges(&court, most, run, remarks(&court));
    assert_eq!(each(&whole["threads"], "/1"), json!(["author", null]));
    assert!(whole["threads"][1][2][1].is_string() && whole["comments"][0].is_string(), "{whole:#}");
}

/// Two inline comments, one for the general comment and one that was said already; then a clean review.
async fn publish(most: usize) {
    let shop = Shop::new().await;
    shop.github.state().viewer = Some("ben".to_owned());
    shop.github.state().thread(Some("ana"), CART, Some(41), "The rate is tenfold.");
    let findings = [
        finding(3, "P1", BY_ZERO),
        finding(43, "P2", "The rate is tenfold."),
        finding(43, "P3", "Shipping needs units."),
        finding(20, "P2", "Name this constant."),
    ];
    let whole = converges(&shop, most, || shop.publish(&findings, "--post"), remarks(&shop));
    assert_eq!(each(&whole["threads"], "/0"), json!([41, 3, 43]));
    assert!(whole["comments"].to_string().contains("Name this constant."));

    let clean =
        converges(&shop, most / 2, || shop.publish(&[], "--post --approve"), remarks(&shop));
    assert_eq!(clean["reviews"], json!(["APPROVED"]));
}

#[tokio::test]
async fn each_fault_that_lasts_is_named() {
    let world = World::new().await;
    world.github.use_relay();
    let causes = ["503", "rate limit", "connection closed", "end of file", "502"];
    for (kind, cause) in Kind::ALL.into_iter().zip(causes) {
        world.github.fail_after(0, (0..LENGTHS[2]).map(|_| kind.fault()));
        world
            .sync()
            .env("REVPIN_RETRY_PAUSE_MS", "0")
            .exits(2)
            .says(&[cause, "trying again in 0.0 s"]);
    }
}

#[tokio::test]
async fn a_sample_of_faults_loses_and_doubles_nothing() {
    sync(SAMPLE).await;
    reply(SAMPLE).await;
    publish(SAMPLE).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn sync_survives_every_fault_at_every_request() {
    sync(usize::MAX).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn reply_survives_every_fault_at_every_request() {
    reply(usize::MAX).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn publish_survives_every_fault_at_every_request() {
    publish(usize::MAX).await;
}
