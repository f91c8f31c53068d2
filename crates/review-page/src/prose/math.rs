//! TeX as MathML, which a browser draws without a script.

use std::sync::LazyLock;
use std::thread;

use math_core::{LatexToMathML, MathDisplay};

use crate::words::escape;

/// The converter recurses on each command and group. It gets a stack that this many fit on.
const MOST_NESTING: usize = 500;
const STACK: usize = 64 << 20;

/// Nothing is kept by which one part could hide another: no colour, phantom or negative space.
static SANITISER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
    let elements = "math menclose mfrac mi mmultiscripts mn mo mover mprescripts mroot mrow mspace msqrt \
        msub msubsup msup mtable mtd mtext mtr munder munderover";
    let attributes = "accent accentunder data-style display displaystyle form linethickness lspace mathvariant \
        maxsize minsize movablelimits notation rspace scriptlevel stretchy symmetric width";
    let mut sanitiser = ammonia::Builder::empty();
    sanitiser
        .tags(elements.split(' ').collect())
        .generic_attributes(attributes.split(' ').collect())
        .attribute_filter(|_, _, value| (!value.starts_with('-')).then(|| value.into()));
    sanitiser
});

pub(super) fn html(tex: &str, is_display: bool) -> String {
    let (dollars, written) = (if is_display { "$$" } else { "$" }, escape(tex));
    match mathml(tex, is_display) {
        Some(mathml) => format!("<span class=\"formula\" title=\"{written}\">{mathml}</span>"),
        None => format!("<code>{dollars}{written}{dollars}</code>"),
    }
}

/// Whether some of it may not be drawn as it will be where it is published.
pub(super) fn hides_something(tex: &str) -> bool {
    ["%", "phantom", "color", "\\label", "cancel"].iter().any(|command| tex.contains(command))
}

fn mathml(tex: &str, is_display: bool) -> Option<String> {
    if tex.matches(['\\', '{', '^', '_']).count() > MOST_NESTING {
        return None;
    }
    let (tex, display) =
        (tex.to_owned(), if is_display { MathDisplay::Block } else { MathDisplay::Inline });
    let convert =
        move || Some(LatexToMathML::default().convert_with_local_state(&tex, display).ok()?.mathml);
    let made = thread::Builder::new().stack_size(STACK).spawn(convert).ok()?.join().ok()??;
    // The page's policy allows no inline style. Its own style sheet takes the alignment from this.
    Some(SANITISER.clean(&made.replace(" style=\"", " data-style=\"")).to_string())
}
