//! Plays a line of history, and says in a line what the gate makes of it.

use review_coverage::{
    BlockReport, BlockState, Case, CodeOwners, Limits, People, Permission, Report,
};
use review_model::{
    Approval, Association, Comment, Conversation, Edit, History, Label, Login, PullRequest, Pushed,
    Records, Rendered, Resolution, Review, ReviewState, Thread, ThreadAnchor,
};

use crate::branch::{self, Branch, Push, Text, Tree};

pub(crate) struct Story {
    branch: Branch,
    people: People,
    /// The last id that was given out. It is also the clock.
    clock: u64,
    comments: Vec<Comment>,
    reviews: Vec<Review>,
    threads: Vec<(Thread, Label)>,
    stored: (Records, Vec<Approval>),
    limits: Limits,
    rendered: Option<Rendered>,
    pushes: Option<Vec<Pushed>>,
}

fn login(name: &str) -> Login {
    name.parse().unwrap()
}

impl Story {
    pub(crate) fn told(policy: &str, history: &str) -> Self {
        let mut people = People::new(Some(login("pat")));
        for writer in ["pat", "ana", "ben", "cho"] {
            people.set(&login(writer), Permission::Write);
        }
        for reader in ["reader", "robot[bot]"] {
            people.set(&login(reader), Permission::Read);
        }
        let (clock, comments, reviews, threads, stored, limits, rendered) = Default::default();
        let branch = Branch::new(policy.parse().unwrap());
        let mut story = Self {
            branch,
            people,
            clock,
            comments,
            reviews,
            threads,
            stored,
            limits,
            rendered,
            pushes: Some(Vec::new()),
        };
        for step in history.split("; ") {
            story.play(&Vec::from_iter(step.split(' ')));
        }
        story
    }

    fn play(&mut self, words: &[&str]) {
        match *words {
            ["sync"] => {
                let report = self.judge();
                self.stored = (report.records().clone(), report.approvals().to_vec());
            }
            ["retarget"] => self.branch.retargeted_before = self.clock + 1,
            ["build"] => self.build(),
            ["owners", ref words @ ..] => {
                let owners = CodeOwners::new("CODEOWNERS", &words.join(" ").replace(", ", "\n"));
                self.branch.policy = self.branch.policy.clone().with_owners(owners);
            }
            ["team", name, "is", ref members @ ..] => {
                let members = members.iter().map(|member| login(member)).collect();
                self.people.set_team(&name.parse().unwrap(), Ok(members));
            }
            ["pushes", "are", "unknown"] => self.pushes = None,
            ["pushes", "are", "attributed"] => {
                self.pushes.iter_mut().flatten().for_each(|push| push.attributed = true);
            }
            ["gap"] => self.limits.gaps.push("something".to_owned()),
            ["lose", position] => self.branch.pushes[number(position)].is_lost = true,
            ["edit" | "add" | "remove" | "undo" | "restore" | "move" | "main" | "reset", ..] => {
                self.push_as("pat", words);
            }
            [who, "pushes", ref push @ ..] => self.push_as(who, push),
            [who, "loses", "write"] => self.people.set(&login(who), Permission::Read),
            [who, ref deed @ ..] => self.act(who, deed),
            [] => unreachable!(),
        }
    }

    fn push_as(&mut self, who: &str, words: &[&str]) {
        let before = (self.branch.tip() > 0).then(|| self.branch.head());
        match *words {
            ["reset", "to", position] => self.branch.reset(number(position), self.clock + 1),
            _ => self.push(words),
        }
        let pushed =
            Pushed::new((who != "anybody").then(|| login(who)), before, self.branch.head());
        self.pushes.iter_mut().for_each(|pushes| pushes.push(pushed.clone()));
    }

    fn push(&mut self, words: &[&str]) {
        let fresh = self.branch.pushes.len();
        let mut push = Push {
            parent: Some(self.branch.tip()),
            before: self.clock + 1,
            reset_to: None,
            ..self.branch.last().clone()
        };
        let Push { base, head, parent, .. } = &mut push;
        match *words {
            ["edit" | "add", ref names @ ..] => {
                for name in names {
                    head.entry((*name).to_owned()).or_insert(Text::in_file("doc.md")).own = fresh;
                }
            }
            ["remove", name] => _ = head.remove(name),
            ["undo", ref names @ ..] => names.iter().for_each(|name| copy(name, base, head)),
            ["restore", name, position] => {
                copy(name, &self.branch.pushes[number(position)].head, head);
            }
            ["move", name, "to", file] => head.get_mut(name).unwrap().file = file.to_owned(),
            ["main", "moves", name, "to", file] => {
                for tree in [base, head] {
                    file.clone_into(&mut tree.get_mut(name).unwrap().file);
                }
            }
            ["main", "takes", name] => copy(name, head, base),
            ["main", "edits", name, "and", "we", how] => {
                base.get_mut(name).unwrap().mains = fresh;
                if how != "overwrite" {
                    head.get_mut(name).unwrap().mains = fresh;
                }
                *parent = parent.filter(|_| how != "rebase");
            }
            _ => panic!("no such push: {words:?}"),
        }
        self.branch.pushes.push(push);
    }

    /// Each build gives its page and its input a new hash.
    fn build(&mut self) {
        let hash = format!("build{}", self.clock);
        let impact = serde_json::json!({
            "files": [{ "path": "page", "role": "content", "hash": hash }],
            "undetermined": [{ "input": "input", "hash": hash }],
        });
        self.rendered = Some(Rendered::new(serde_json::from_value(impact).unwrap(), None));
    }

    fn act(&mut self, who: &str, deed: &[&str]) {
        let (deed, at) = match deed {
            [deed @ .., "at", position] => (deed, Some(branch::commit(number(position)))),
            _ => (deed, None),
        };
        let mut review = |state, body| {
            let commit = at.clone().unwrap_or_else(|| self.branch.head());
            let said = self.say(who, body);
            self.reviews.push(Review::new(said, state, Some(commit)));
        };
        match *deed {
            ["approves"] => review(ReviewState::Approved, ""),
            ["approves", "by", "model"] => review(ReviewState::Approved, Review::BY_MODEL),
            ["requests", "changes"] => review(ReviewState::ChangesRequested, ""),
            ["comments"] => review(ReviewState::Commented, ""),
            ["is", "dismissed", ref how @ ..] => {
                let last = self.reviews.iter_mut().rfind(|it| *it.said.author() == login(who));
                let last = last.unwrap();
                (last.state, last.was_dismissed_by_push) =
                    (ReviewState::Dismissed, !how.is_empty());
            }
            ["overrides"] => {
                let at = at.unwrap_or_else(|| self.branch.head());
                let comment = self.say(who, &format!("override: the mill is down\nat: {at}"));
                self.comments.push(comment);
            }
            ["touches", "it"] => {
                self.rewrite(who, &format!("{} ", self.comments.last().unwrap().body()))
            }
            ["deletes", "it"] => _ = self.comments.pop(),
            ["rewrites", "it", "to", ref deed @ ..] => self.rewrite(who, &self.tag(deed)),
            [_, "a", "thread"] | [_, "the", "thread"] => self.discuss(who, deed[0]),
            _ => {
                let at = at.map(|commit| format!("\nat: {commit}")).unwrap_or_default();
                let comment = self.say(who, &(self.tag(deed) + &at + "\n\nBecause."));
                self.comments.push(comment);
            }
        }
    }

    fn tag(&self, deed: &[&str]) -> String {
        let (names, role) = match deed {
            [_, names @ .., "as", role] => (names, format!("\nrole: {role}")),
            _ => (&deed[1..], String::new()),
        };
        let line = match deed[0] {
            "oks" => "verdict: ok",
            "objects" => "verdict: changes",
            "waives" => "waive: no time",
            "faults" => "kind: defect",
            "queries" => "kind: question",
            "garbles" => "verdict: okay-ish",
            "says" => {
                let first = self.comments.first().map_or(1.to_string(), |it| it.id().to_string());
                return format!("resolve: review-pr7-c{first}\ndecision: {}", deed[1]);
            }
            other => panic!("no such deed: {other}"),
        };
        if let [built @ ("page" | "input")] = names {
            return format!("{built}: {built}\n{line}");
        }
        let labels: Vec<_> = names.iter().map(|name| self.branch.label(name).to_string()).collect();
        format!("block: {}\n{line}{role}", labels.join(" "))
    }

    fn say(&mut self, who: &str, body: &str) -> Comment {
        self.clock += 1;
        let (id, time) = (self.clock.to_string(), format!("2026-03-01T10:{:02}:00Z", self.clock));
        let url = format!("https://example.test/{id}");
        Comment::new(id.parse().unwrap(), url, time.parse().unwrap(), body)
            .by(login(who), Association::Member)
            .by_bot(who.ends_with("[bot]"))
    }

    fn rewrite(&mut self, who: &str, body: &str) {
        let old = self.comments.pop().unwrap();
        let is_own = *old.author() == login(who);
        let edit = if is_own {
            Edit::ByAuthor(Some(old.body().to_owned()))
        } else {
            Edit::ByOther(login(who))
        };
        let new = Comment::new(old.id(), old.url(), old.created_at().clone(), body);
        self.comments.push(new.by(old.author().clone(), old.association()).with_edit(Some(edit)));
    }

    fn discuss(&mut self, who: &str, verb: &str) {
        let said = self.say(who, "Why?");
        match (verb, self.threads.last_mut()) {
            ("answers", Some((thread, _))) => thread.replies.push(said),
            ("outdates", Some((thread, _))) => thread.anchor.is_outdated = true,
            ("resolves", Some((thread, _))) => thread.resolution = Resolution::Resolved(login(who)),
            ("starts", _) => {
                let (id, path, anchor) = ("T".into(), "doc.md".into(), ThreadAnchor::default());
                let thread = Thread::new(id, path, anchor, Resolution::Unresolved, said);
                self.threads.push((thread, self.branch.label("a")));
            }
            _ => panic!("nobody {verb} a thread"),
        }
    }

    pub(crate) fn judge(&self) -> Report {
        let head = self.branch.snapshot(&self.branch.head()).unwrap();
        let conversation = Conversation::from_iter(self.comments.clone());
        let pull = PullRequest::new("acme/guide".parse().unwrap(), "7".parse().unwrap());
        let mut case = Case::new(
            pull,
            &head,
            &conversation,
            self.people.clone(),
            "2026-03-02T00:00:00Z".parse().unwrap(),
        );
        case.reviews = &self.reviews;
        (case.stored, case.approvals) = (self.stored.0.clone(), &self.stored.1);
        (case.threads, case.rendered) = (self.threads.clone(), self.rendered.as_ref());
        case.past = Some(&self.branch);
        case.pushes = self.pushes.as_deref();
        case.limits = self.limits.clone();
        case.judge(&self.branch.policy).0
    }
}

fn number(commit: &str) -> usize {
    commit.strip_prefix('c').unwrap().parse().unwrap()
}

fn copy(name: &str, from: &Tree, to: &mut Tree) {
    match from.get(name) {
        Some(text) => to.insert(name.to_owned(), text.clone()),
        None => to.remove(name),
    };
}

/// The gate's answer, each block's state, what else holds, and what is reported as not counting.
pub(crate) fn outcome(report: &Report) -> String {
    let (facts, more) = (report.facts(), report.more_facts());
    let others = [
        ("page", facts.unreviewed_pages),
        ("input", facts.undetermined_inputs),
        ("defect", facts.open_defects),
        ("comment", more.other_open_comments),
        ("request", report.change_requests().len()),
        ("thread", more.unresolved_threads),
        ("discounted", report.discounted().len()),
        ("refused", report.malformed().len()),
    ];
    let others = others.into_iter().filter(|(_, count)| *count > 0).map(|(it, _)| it.to_owned());
    let parts: Vec<_> = report.blocks().iter().map(state).chain(others).collect();
    let answer = match (report.is_covered(), report.may_merge()) {
        (true, _) => "open",
        (false, true) => "overridden",
        (false, false) => "shut",
    };
    format!("{answer}: {}", parts.join(", "))
}

fn state(block: &BlockReport) -> String {
    let state = match block.state() {
        _ if block.is_exempt() => "exempt",
        _ if block.needs_second() => "alone",
        BlockState::Reviewed if block.is_waived() => "waived",
        BlockState::Reviewed => "read",
        BlockState::Unreviewed => "unread",
        BlockState::Stale => "stale",
        _ => "objected",
    };
    let reverted = if block.is_reverted() { " reverted" } else { "" };
    format!("{}{reverted} {state}", branch::name(block.label()))
}
