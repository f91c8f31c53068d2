//! What happened to a pull request, from its timeline.
//!
//! A force-push, or another base, makes Gitea delete every earlier push from the timeline. It then
//! lists all the commits anew, as it does when the pull request is opened. Such a listing says where
//! the branch is, but neither where it was nor who moved it. A push to a closed pull request
//! is not shown at all.

use review_forge::http::MOST_PAGES;
use review_model::{Commit, Course, PullRequest, Push, Pushed, Timestamp};
use serde::Deserialize;

use crate::commits::Parents;
use crate::reviews::Written;
use crate::wire::Account;
use crate::{Asked, Gitea};

#[derive(Deserialize)]
pub(crate) struct Event {
    #[serde(rename = "type")]
    kind: String,
    user: Option<Account>,
    #[serde(default)]
    body: String,
    pub(crate) created_at: Timestamp,
    #[serde(default)]
    old_ref: String,
    #[serde(default)]
    pub(crate) review_id: u64,
}

#[derive(Default, Deserialize)]
struct Moved {
    is_force_push: bool,
    /// Where it was and where it went, if forced. Otherwise the new commits, oldest first.
    commit_ids: Option<Vec<Commit>>,
}

impl Event {
    pub(crate) fn is_submission(&self) -> bool {
        self.kind == "review"
    }

    pub(crate) fn is_dismissal(&self) -> bool {
        self.kind == "dismiss_review"
    }

    /// Whether it was forced, and its commits. One that cannot be read led who knows where.
    fn push(&self) -> Option<(bool, Vec<Commit>)> {
        let unread = || Moved { is_force_push: true, commit_ids: None };
        let read = || serde_json::from_str(&self.body).unwrap_or_else(|_| unread());
        let moved = (self.kind == "pull_push").then(read)?;
        Some((moved.is_force_push, moved.commit_ids.unwrap_or_default()))
    }
}

impl Gitea {
    pub(crate) async fn timeline(&self, pull: &PullRequest) -> Asked<Vec<Event>> {
        let path = format!("/repos/{}/issues/{}/timeline", pull.repo(), pull.number());
        let what = format!("pull request {pull}");
        // Asked for no page, it gives everything. A version that does not gives itself away by the limit.
        let whole: Option<Vec<Event>> = self.api.get(&format!("{path}?limit=1"), &what).await?;
        if let Some(whole) = whole.filter(|events| events.len() > 1) {
            return Ok(whole);
        }
        // Inline comments take up room in the pages and are not shown, and the count is the page's own.
        let hidden = self.one_pull(pull).await?.inline_comments;
        let (size, mut events) = (self.page_size().await? as usize, Vec::new());
        for number in 1..=MOST_PAGES {
            let (page, _): (Option<Vec<Event>>, _) = self.page(&path, number as u64, &what).await?;
            let (page, passed) = (page.unwrap_or_default(), (number - 1) * size);
            if page.is_empty() && passed >= events.len() + hidden {
                return Ok(events);
            }
            events.extend(page);
        }
        Err(self.endless(&path))
    }

    pub(crate) async fn course_of(&self, pull: &PullRequest) -> Asked<Course> {
        let events = self.timeline(pull).await?;
        let has_moved = events.iter().filter_map(Event::push).count() > 1;
        let parents = if has_moved { self.parents_in(pull).await? } else { Parents::new() };
        let mut course = moves_in(&events, &parents);
        if events.iter().any(Event::is_dismissal) {
            add_dismissals(&mut course, &events, &self.written_reviews(pull).await?);
        }
        Ok(course)
    }
}

fn add_dismissals(course: &mut Course, events: &[Event], reviews: &[Written]) {
    for review in reviews {
        let is_its = |it: &&Event| it.is_dismissal() && it.review_id == review.id;
        let Some((event, state)) = events.iter().find(is_its).zip(review.state()) else { continue };
        course.dismissals.push((review.own_id(), (event.created_at.clone(), state)));
        let is_by_push = event.body.starts_with("New commits pushed");
        course.dismissed_by_push.extend(is_by_push.then(|| review.own_id()));
    }
}

fn moves_in(events: &[Event], parents: &Parents) -> Course {
    let (mut course, mut pushes) = (Course::default(), Vec::new());
    // Where the branch is, as long as no move of it can be missing.
    let mut head: Option<Commit> = None;
    for (index, event) in events.iter().enumerate() {
        let at = event.created_at.clone();
        if event.kind == "change_target_branch" {
            course.retargetings.push((at.clone(), Some(event.old_ref.clone())));
        }
        // Each may hide any push, a forced one too.
        if matches!(&*event.kind, "change_target_branch" | "close" | "reopen") {
            let unknown = Push { before: None, after: None, at };
            course.force_pushes.push(unknown.clone());
            pushes.push(unknown);
            head = None;
            continue;
        }
        let Some((is_forced, commits)) = event.push() else { continue };
        let after = commits.last().cloned();
        let next = events[index + 1..].iter().find_map(Event::push);
        if !is_forced
            && next.is_some_and(|(is_forced, to)| is_forced && to.last() == after.as_ref())
        {
            continue;
        }
        // Where the new commits start elsewhere, a push between was lost from Gitea's queue.
        let is_parent = |it: &Commit| {
            commits.iter().flat_map(|new| parents.get(new)).flatten().any(|parent| parent == it)
        };
        let from =
            if is_forced { commits.first().cloned() } else { head.clone().filter(is_parent) };
        let made = from.clone().zip(after.clone()).map(|(from, after)| {
            Pushed::new(Account::known(event.user.as_ref()), Some(from), after)
        });
        let push = Push { before: head.and(from), after: after.clone(), at };
        if is_forced {
            course.force_pushes.push(push.clone());
            course.force_pushers.extend(made.clone());
        }
        course.pushers.extend(made);
        pushes.push(push);
        head = after;
    }
    (course.pushes, course.keeps_reviews_in_place) = (Some(pushes), true);
    course
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each of `events` is a kind of event, or who pushed which commits, with a `!` if it was forced.
    /// A commit's parent is the letter before it.
    fn course(events: &[&str]) -> Course {
        let event = |(second, said): (usize, &&str)| {
            let (login, commits) = said.split_once(' ').unwrap_or((said, ""));
            let ids = commits.chars().filter(char::is_ascii_hexdigit);
            let ids = Vec::from_iter(ids.map(|digit| digit.to_string().repeat(40)));
            json!({
                "type": if commits.is_empty() { said } else { "pull_push" },
                "user": { "id": 5, "login": login },
                "body": json!({ "is_force_push": said.ends_with('!'), "commit_ids": ids }).to_string(),
                "created_at": format!("2026-03-01T10:00:0{second}Z"),
            })
        };
        let events = events.iter().enumerate().map(event).map(serde_json::from_value);
        let commit = |letter: u8| char::from(letter).to_string().repeat(40).parse().unwrap();
        let parents = (b'b'..=b'f').map(|it| (commit(it), vec![commit(it - 1)])).collect();
        moves_in(&events.collect::<Result<Vec<Event>, _>>().unwrap(), &parents)
    }

    /// The pushes, the force-pushes, and who made which.
    fn told(events: &[&str]) -> [String; 3] {
        let name = |it: Option<&Commit>| it.map_or('?', |it| it.as_str().as_bytes()[0].into());
        let moves = |all: &[Push]| {
            let each =
                |it: &Push| format!("{}{} ", name(it.before.as_ref()), name(it.after.as_ref()));
            all.iter().map(each).collect()
        };
        let made = |it: &Pushed| {
            let by = it.by.as_ref().unwrap();
            format!("{by}:{}{} ", name(it.before.as_ref()), name(Some(&it.after)))
        };
        let course = course(events);
        let pushers = course.pushers.iter().map(made).collect();
        [moves(&course.pushes.unwrap()), moves(&course.force_pushes), pushers]
    }

    #[test]
    fn whoever_opens_a_pull_request_need_not_have_pushed_it() {
        assert_eq!(told(&["pat ab", "ben cd"]), ["?b bd ", "", "ben:bd "]);
    }

    #[test]
    fn what_a_force_push_replaced_is_not_taken_for_all_that_came_before() {
        assert_eq!(told(&["pat ae", "pat de!", "ben f"]), ["?e ef ", "?e ", "pat:de ben:ef "]);
    }

    #[test]
    fn another_base_may_hide_a_force_push() {
        assert_eq!(told(&["change_target_branch", "pat ab"]), ["?? ?b ", "?? ", ""]);
    }

    #[test]
    fn a_push_that_is_not_shown_is_not_put_down_to_the_next_pusher() {
        assert_eq!(told(&["pat a", "ben c", "pat d"]), ["?a ?c cd ", "", "pat:cd "]);
        assert_eq!(told(&["pat a", "close", "reopen", "ben b"]), ["?a ?? ?? ?b ", "?? ?? ", ""]);
    }

    #[test]
    fn a_server_that_forgets_nothing_gives_the_whole_story() {
        assert_eq!(told(&["pat a", "ben ab!"]), ["?a ab ", "ab ", "ben:ab "]);
    }
}
