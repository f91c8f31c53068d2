//! What to try on the example.

use std::io::{self, Write};
use std::path::Path;

use review_flow::example::{BASE, CONVERSATION, HEAD, RELEASES};
use review_terminal::plain;

use super::BOLD;

pub(crate) fn things_to_try(out: &mut dyn Write, example: &Path) -> io::Result<()> {
    let place = plain(example.display());
    let place = if place.contains([' ', '\'', '$']) {
        format!("'{}'", place.replace('\'', r"'\''"))
    } else {
        place
    };
    writeln!(out, "\n{BOLD}The example is a git repository. Try:{BOLD:#}\n")?;
    writeln!(
        out,
        "revpin -C {place} status --base {BASE} --head {HEAD} --comments {CONVERSATION} --diff"
    )?;
    writeln!(out, "revpin -C {place} changes --base {BASE} --head {HEAD}")?;
    writeln!(out, "revpin -C {place} blocks")?;
    writeln!(out, "revpin -C {place} audit {} --offline", RELEASES.join(".."))?;
    let offline = format!("--base {BASE} --comments {CONVERSATION}");
    writeln!(out, "revpin -C {place} page {offline} --out review.html")?;
    // Unlike the others it runs until it is stopped, so it is not to be pasted along with them.
    let open = format!("revpin -C {place} open {offline} --as ana");
    writeln!(out, "\n{BOLD}Or finish the review in your browser, with no account:{BOLD:#} {open}")
}
