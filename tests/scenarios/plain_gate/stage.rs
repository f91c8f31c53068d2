//! Makes each event happen twice: to a real repository behind the fake GitHub, and to the model.

use super::Event;
use super::model::{BLOCKS, Model, Pull, Said, Text, Tree, Word, is_prose};
use super::rules::{ROBOT, Rules};
use crate::world::World;

/// Each block has its own words, so that none is taken for another.
const TOPICS: [&str; BLOCKS] = [
    "millstones grind slowly whenever winter rivers freeze",
    "barley sacks travel north aboard wooden carts",
    "ovens burn oak logs before dawn breaks",
    "ledger totals balance against yearly tax demands",
    "customers queue outside holding paper tickets",
    "pulleys hoist heavy flour toward upper lofts",
];

pub(super) struct Stage {
    pub(super) world: World,
    pub(super) model: Model,
    base: String,
    root: String,
    pusher: &'static str,
    /// A number that nothing has had yet.
    fresh: usize,
}

fn path(tree: &Tree, block: usize) -> String {
    format!("file{}.{}", tree.file(block), if is_prose(block) { "md" } else { "py" })
}

fn written(block: usize, Text { own, bases, is_rewrapped }: Text) -> String {
    let (topic, gap) = (TOPICS[block], if is_rewrapped { "\n" } else { " " });
    if is_prose(block) {
        format!(
            "## Part{block}\n\nOwn {own}.\n\nHere{gap}{topic}.\n\nSo {topic}.\n\nBase's {bases}.\n\n"
        )
    } else {
        let middle = format!("    say('{topic}')\n").repeat(3);
        format!("def part{block}():\n    own = {own}\n{middle}    bases = {bases}\n\n\n")
    }
}

impl Stage {
    pub(super) async fn new(rules: Rules) -> Self {
        let texts = std::array::from_fn(|block| (block % 3 < 2).then(Text::default));
        let policy = rules.policy();
        let files = [("revpin.toml", &*policy), ("CODEOWNERS", Rules::CODEOWNERS)];
        let (world, tree) = (World::with_base(&files).await, Tree { texts, files: [0, 0] });
        let (pull, writers) = (Pull { base: tree, head: tree }, vec!["ana", "ben", "author"]);
        let pusher = if rules.exempt { ROBOT } else { "author" };
        world.github.state().activity()[0]["actor"]["login"] = pusher.into();
        world.github.state().teams.insert("acme/coders".into(), vec!["ben".into()]);
        let (said, pushes, defects, is_overridden) = Default::default();
        let model =
            Model { pull, bases: vec![tree], said, writers, rules, pushes, defects, is_overridden };
        let mut stage =
            Self { world, model, base: "main".into(), root: String::new(), pusher, fresh: 10 };
        stage.move_base(true);
        stage.root = stage.world.git("rev-parse main");
        stage
    }

    pub(super) fn play(&mut self, event: Event) {
        let head = |stage: &Self| stage.world.github.state().pulls[0].head.clone();
        let (before, old_head, bases) = (self.model.pull, head(self), self.model.bases.len());
        self.act(event);
        let is_push = head(self) != old_head;
        self.model.pushes.extend(is_push.then_some((self.pusher, [before, self.model.pull])));
        self.model.is_overridden &= !is_push && self.model.bases.len() == bases;
    }

    fn act(&mut self, event: Event) {
        self.fresh += 1;
        let (fresh, Pull { base, head }) = (self.fresh, &mut self.model.pull);
        match event {
            Event::Edit { block, version } => {
                head.texts[block].get_or_insert_default().own = version
            }
            Event::Remove { block } => head.texts[block] = None,
            Event::Undo { block } => head.texts[block] = base.texts[block],
            Event::Rewrap { block } => {
                head.texts[block].iter_mut().for_each(|it| it.is_rewrapped ^= true)
            }
            Event::Rename { is_prose } => head.files[usize::from(is_prose)] = fresh,
            Event::UndoRenames => head.files = base.files,
            Event::BaseEdits { block, is_kept, is_rebase } => {
                let Some(text) = &mut base.texts[block] else { return };
                let before = std::mem::replace(&mut text.bases, fresh);
                let merged = head.texts[block].as_mut().filter(|it| is_kept && it.bases == before);
                merged.into_iter().for_each(|text| text.bases = fresh);
                return self.move_base(is_rebase);
            }
            Event::BaseRenames { is_prose, is_rebase } => {
                let file = usize::from(is_prose);
                let before = std::mem::replace(&mut base.files[file], fresh);
                head.files[file] =
                    if head.files[file] == before { fresh } else { head.files[file] };
                return self.move_base(is_rebase);
            }
            Event::BaseTakes { block, is_rebase } => {
                base.texts[block] = head.texts[block];
                return self.move_base(is_rebase);
            }
            _ => return self.play_on_github(event),
        }
        self.write(&self.model.pull.head);
        self.push();
    }

    fn play_on_github(&mut self, event: Event) {
        let (world, Pull { base, head }) = (&self.world, &self.model.pull);
        let (by, word) = match event {
            Event::Ok { by, block } => {
                let file = path(if head.texts[block].is_some() { head } else { base }, block);
                world.github.comment(by, &format!("block: {file}#part{block}\nverdict: ok"));
                (by, Word::Ok(block))
            }
            Event::Approve { by } => {
                world.approve(by);
                (by, Word::Approval)
            }
            Event::RequestChanges { by } => {
                world.github.state().review(by, "CHANGES_REQUESTED", "");
                (by, Word::Request)
            }
            Event::Dismiss => return self.dismiss_last_review(),
            Event::MoveReviews => {
                let commit = world.git("rev-parse HEAD");
                let mut state = world.github.state();
                return state.reviews.iter_mut().for_each(|it| it["commit_id"] = (&*commit).into());
            }
            Event::LoseWrite { who } => {
                world.github.state().writers.retain(|writer| writer != who);
                return self.model.writers.retain(|writer| *writer != who);
            }
            Event::TakeOver { by } => return self.pusher = by,
            Event::Fault { by } => {
                world
                    .github
                    .comment(by, &format!("block: {}#part0\nkind: defect\n\nNo.", path(head, 0)));
                return self.model.defects.push((by, self.model.said.len()));
            }
            Event::Override { by } => {
                world
                    .github
                    .comment(by, &format!("override: now\nat: {}", world.git("rev-parse HEAD")));
                return self.model.is_overridden |= by == "author" && self.model.rules.overriding;
            }
            Event::BaseRewinds => return self.rewind_base(),
            Event::Retarget { has_pull } => return self.retarget(has_pull),
            _ => {
                world.sync().ok();
                return self.settle_bases(true);
            }
        };
        let (of, bases) = (self.model.pull, self.model.bases.len());
        self.model.said.push(Said { by, word, of, bases, is_base_known: None });
    }

    fn settle_bases(&mut self, are_known: bool) {
        self.model.said.iter_mut().for_each(|it| _ = it.is_base_known.get_or_insert(are_known));
    }

    fn dismiss_last_review(&mut self) {
        let mut said = self.model.said.iter_mut();
        let Some(last) = said.rfind(|said| !matches!(said.word, Word::Ok(_))) else { return };
        last.word = Word::Dismissed;
        let mut state = self.world.github.state();
        let position = state.reviews.len() - 1;
        state.dismiss(position, false);
    }

    /// The new base is where the old one began, so all that the old one did is now the pull request's.
    fn retarget(&mut self, has_pull: bool) {
        let (new, number) = (format!("base{}", self.fresh), self.fresh as u64);
        let (old, world) = (std::mem::replace(&mut self.base, new.clone()), &self.world);
        world.git(&format!("branch {new} {}", self.root));
        world.git(&format!("push --quiet ../remote.git {new} {old}:refs/pull/{number}/head"));
        let (head, mut state) = (world.git(&format!("rev-parse {old}")), world.github.state());
        let lower = review_testkit::Pull { number, branch: old, head, ..state.pulls[0].clone() };
        state.pulls.extend(has_pull.then_some(review_testkit::Pull { base: new.clone(), ..lower }));
        state.retarget(&new);
        drop(state);
        self.settle_bases(has_pull);
        self.model.pull.base = self.model.bases[0];
        self.model.bases.push(self.model.pull.base);
    }

    fn rewind_base(&mut self) {
        let (world, name, root) = (&self.world, &self.base, &self.root);
        let before = world.git(&format!("rev-parse {name}"));
        world.git(&format!("branch --force {name} {root}"));
        world.git(&format!("push --quiet --force ../remote.git {name}"));
        world.github.state().base_force_pushed(Some(&before), root);
        self.settle_bases(true);
        self.model.pull.base = self.model.bases[0];
        self.model.bases.push(self.model.pull.base);
    }

    fn move_base(&mut self, is_rebase: bool) {
        let (Pull { base, head }, name) = (&self.model.pull, &self.base);
        self.world.on_branch(name, || self.write(base));
        self.world.git(&match is_rebase {
            true => format!("reset --quiet --hard {name}"),
            false => format!("merge --quiet --no-commit --no-ff --strategy ours {name}"),
        });
        self.write(head);
        self.push();
        self.model.bases.push(*base);
    }

    fn write(&self, tree: &Tree) {
        self.world.git("rm --quiet --force --ignore-unmatch file*");
        for first in [0, BLOCKS / 2] {
            let text = |block| Some(written(block, tree.texts[block]?));
            let text: String = (first..first + BLOCKS / 2).filter_map(text).collect();
            self.world.write(&path(tree, first), text.trim_end().to_owned() + "\n");
        }
    }

    fn push(&self) {
        self.world.commit(&format!("step {}", self.fresh));
        self.world.github.state().pusher = Some(self.pusher.into());
        self.world.push();
    }
}
