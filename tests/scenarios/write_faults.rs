//! A count that is wrong, a throttle, and a write in doubt neither stop a post nor fake one.

use review_testkit::{Fault, State};
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::judging::{Court, answer};
use crate::shop::{BY_ZERO, CART, POST_INLINE, Shop, finding};
use crate::support::each;
use crate::world::{URL, World};

const LIST_INLINE: &str = "GET /api/v3/repos/acme/guide/pulls/7/comments";

#[tokio::test]
async fn a_count_of_inline_comments_that_stays_too_high_stops_nothing() {
    let shop = Shop::new().await;
    let mut state = shop.github.state();
    state.thread(Some("ana"), CART, Some(43), "Why fifty?");
    (state.miscounted_inline, state.has_graphql) = (1, false);
    drop(state);

    shop.here("threads 7 --repo acme/guide").ok().prints(&["Why fifty?"]);
    shop.publish(&[finding(3, "P1", BY_ZERO)], "--post").ok();

    assert_eq!(each(&shop.inline(), "/line"), json!([43, 3]));
}

#[tokio::test]
async fn a_short_listing_that_differs_from_the_next_is_still_refused() {
    let shop = Shop::new().await;
    let mut state = shop.github.state();
    state.thread(Some("ana"), CART, Some(43), "Why fifty?");
    (state.miscounted_inline, state.has_graphql) = (1, false);
    drop(state);
    let none = ResponseTemplate::new(200).set_body_json(json!([]));
    shop.github.fail_once(LIST_INLINE, Fault::Answer(none));

    shop.here("threads 7 --repo acme/guide").exits(2).says(&["listed 1 of the 2 inline comments"]);
}

/// It names a wait, since a test cannot sit out the usual minute.
fn throttle(status: u16, body: Value) -> Fault {
    Fault::Answer(
        ResponseTemplate::new(status).insert_header("retry-after", "0").set_body_json(body),
    )
}

#[tokio::test]
async fn a_write_that_comes_too_quickly_is_waited_for_and_sent_again() {
    for error in [
        json!({ "resource": "PullRequestReview", "code": "abuse", "field": "base" }),
        json!({ "resource": "IssueComment", "code": "custom", "message": "was submitted too quickly" }),
        json!("was submitted too quickly"),
    ] {
        let shop = Shop::new().await;
        let body = json!({ "message": "Validation Failed", "errors": [error] });
        shop.github.fail_once(POST_INLINE, throttle(422, body));

        shop.publish(&[finding(3, "P1", BY_ZERO)], "--post")
            .ok()
            .says(&["rate limit", "trying again"]);

        assert_eq!(each(&shop.inline(), "/line"), json!([3]));
    }
}

#[tokio::test]
async fn so_is_the_resolving_of_a_thread() {
    let court = Court::new().await;
    court.judged(7, "Too much.", answer("invalid", 0.9, 2));
    court.triage();
    let errors = json!([{ "type": "UNPROCESSABLE", "message": "was submitted too quickly" }]);
    court.github.fail_once("graphql Resolve", throttle(200, json!({ "errors": errors })));

    court.unaided("reply 7 --post --resolve settled").ok().says(&["rate limit"]);

    assert_eq!(court.resolved(), [true]);
}

/// Lets the next request to `post` take effect and fail, and makes what it `stored` someone else's.
fn lose_to_a_copy(world: &World, post: &'static str, stored: fn(&mut State) -> Option<&mut Value>) {
    let (path, github) = (post.trim_start_matches("POST "), &world.github);
    github.fail_once(post, Fault::AfterEffect(ResponseTemplate::new(502)));
    // Each listing does this, so that it is done in the first one after the post.
    for _ in 0..10 {
        let disown = move |state: &mut State| {
            if state.requests.iter().filter(|request| request.line == post).count() == 1 {
                stored(state).unwrap()["user"] = json!({ "login": "mallory", "type": "User" });
            }
        };
        github.fail_once(&format!("GET {path}"), Fault::Meanwhile(Box::new(disown)));
    }
}

#[tokio::test]
async fn after_a_doubtful_write_the_same_text_from_someone_else_is_not_ours() {
    let shop = Shop::new().await;
    let authors = |said: Value| each(&said, "/user/login");
    shop.github.state().viewer = Some("ana".into());

    lose_to_a_copy(&shop, "POST /api/v3/repos/acme/guide/pulls/7/reviews", |state| {
        state.reviews.last_mut()
    });
    shop.publish(&[], "--post --approve").ok();
    assert_eq!(authors(shop.github.state().reviews.clone().into()), json!(["mallory", "ana"]));

    lose_to_a_copy(&shop, POST_INLINE, |state| state.threads.last_mut()?.first_mut());
    shop.publish(&[finding(3, "P1", BY_ZERO)], "--post").ok();
    assert_eq!(authors(shop.inline()), json!(["mallory", "ana"]));

    shop.github.state().comments.clear();
    shop.github.state().requests.clear();
    lose_to_a_copy(&shop, "POST /api/v3/repos/acme/guide/issues/7/comments", |state| {
        state.comments.last_mut()
    });
    shop.here(&format!("verdict --all --pr {URL}")).ok();
    assert_eq!(authors(shop.github.state().comments.clone().into()), json!(["mallory", "ana"]));
}
