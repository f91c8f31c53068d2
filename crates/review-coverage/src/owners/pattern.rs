//! The patterns of `CODEOWNERS`: gitignore's, without `!`, `[a-z]` and `\#`, and with a `docs/*`
//! that does not reach into subdirectories.

/// What the names of a path must be, from the root down.
#[derive(Clone, Debug)]
pub(super) struct Pattern(Vec<Step>);

#[derive(Clone, Debug)]
enum Step {
    /// Any number of names, or none.
    AnyDepth,
    Name(String),
    Wild(Vec<Piece>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Piece {
    Any,
    One,
    Just(char),
}

/// Where in one of its names a path must have some text, if a pattern is to match it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Anchor {
    Whole,
    Start,
    End,
}

impl Pattern {
    /// An error says what GitHub does not take.
    pub(super) fn new(written: &str) -> Result<Self, &'static str> {
        let names: Vec<&str> = written.split('/').filter(|name| !name.is_empty()).collect();
        let last = match () {
            () if written.starts_with('!') => return Err("`!` does not negate here"),
            () if written.starts_with("\\#") => return Err("`\\#` does not escape here"),
            () if written.contains('\u{fffd}') => return Err("the pattern is not saved as UTF-8"),
            () if written.contains("***") => return Err("`***` is no wildcard"),
            () => *names.last().ok_or("`/` names no file, and `*` names all")?,
        };
        let is_anchored = written.trim_end_matches('/').contains('/');
        let mut steps = Vec::from_iter((!is_anchored).then_some(Step::AnyDepth));
        for name in names {
            steps.push(Step::new(name)?);
        }
        if written.ends_with('/') || last == "**" {
            steps.extend([Step::Wild(vec![Piece::Any]), Step::AnyDepth]);
        } else if last != "*" {
            steps.push(Step::AnyDepth);
        }
        Ok(Self(steps))
    }

    pub(super) fn matches(&self, names: &[&str]) -> bool {
        let fits_name = |step: &Step, name: &&str| match step {
            Step::Name(wanted) => wanted == name,
            Step::Wild(pieces) => fits(
                pieces,
                &Vec::from_iter(name.chars()),
                |piece| *piece == Piece::Any,
                |piece, &found| [Piece::One, Piece::Just(found)].contains(piece),
            ),
            Step::AnyDepth => false,
        };
        fits(&self.0, names, |step| matches!(step, Step::AnyDepth), fits_name)
    }

    /// Texts that every path which it matches has.
    pub(super) fn clues(&self) -> Vec<(Anchor, String)> {
        let just = |piece: &Piece| if let Piece::Just(it) = piece { Some(*it) } else { None };
        let mut clues = Vec::new();
        for step in &self.0 {
            match step {
                Step::AnyDepth => {}
                Step::Name(name) => clues.push((Anchor::Whole, name.clone())),
                Step::Wild(pieces) => {
                    let end = pieces.rsplit(|piece| just(piece).is_none()).next();
                    clues.push((Anchor::Start, pieces.iter().map_while(just).collect()));
                    clues.push((Anchor::End, end.into_iter().flatten().filter_map(just).collect()));
                }
            }
        }
        clues.retain(|(_, text)| !text.is_empty());
        clues
    }
}

impl Step {
    fn new(written: &str) -> Result<Self, &'static str> {
        if written == "**" {
            return Ok(Self::AnyDepth);
        }
        if !written.contains(['*', '?', '[', ']', '\\']) {
            return Ok(Self::Name(written.to_owned()));
        }
        let (mut characters, mut pieces) = (written.chars(), Vec::new());
        while let Some(character) = characters.next() {
            pieces.push(match character {
                '*' => Piece::Any,
                '?' => Piece::One,
                '[' | ']' => return Err("`[ ]` is no range here, and a name's own are `\\[ \\]`"),
                '\\' => Piece::Just(characters.next().ok_or("a `\\` has nothing to escape")?),
                _ => Piece::Just(character),
            });
        }
        Ok(Self::Wild(pieces))
    }
}

/// Whether `items` fit `pattern`, in which a gap stands for any number of them. Only the last gap
/// is ever widened, so no pattern takes exponential time.
fn fits<P, I>(
    pattern: &[P],
    items: &[I],
    is_gap: impl Fn(&P) -> bool,
    fits_one: impl Fn(&P, &I) -> bool,
) -> bool {
    let (mut next, mut item, mut last_gap) = (0, 0, None);
    while item < items.len() {
        (next, item) = match (pattern.get(next), last_gap) {
            (Some(gap), _) if is_gap(gap) => *last_gap.insert((next + 1, item)),
            (Some(one), _) if fits_one(one, &items[item]) => (next + 1, item + 1),
            (_, Some((after, end))) => *last_gap.insert((after, end + 1)),
            (_, None) => return false,
        };
    }
    pattern[next..].iter().all(is_gap)
}
