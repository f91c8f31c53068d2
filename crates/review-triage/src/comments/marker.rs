//! The hidden lines at the end of what revpin posts, by which a later run knows what is done.

use review_model::CommentId;
use review_model::tag::{MARKER, SAID};

/// The line that says that `what` is done, such as `reply 12`.
pub fn line(what: &str) -> String {
    format!("{MARKER}{what} -->")
}

/// Whether `body` ends with that line, among any other hidden ones. A quoted one does not count.
pub fn is_in(body: &str, what: &str) -> bool {
    all_in(body).any(|said| said == what)
}

/// What each of those lines says is done.
pub fn all_in(body: &str) -> impl Iterator<Item = &str> {
    hidden_lines(body).filter_map(|hidden| hidden.strip_prefix(MARKER)?.strip_suffix(" -->"))
}

/// Whether it ends with any such line whose subject is of this `kind`.
pub fn has_kind(body: &str, kind: &str) -> bool {
    hidden_lines(body)
        .filter_map(|hidden| hidden.strip_prefix(MARKER))
        .any(|rest| rest.starts_with(kind))
}

/// What the marker of a reply to the remark `id` says.
pub fn reply_to(id: CommentId) -> String {
    format!("reply {id}")
}

/// Whether `body` answers the remark `id`, by our marker or by that of the autoskillit workflow.
pub fn answers(body: &str, id: CommentId) -> bool {
    let theirs = |hidden: &str| {
        let mut words = hidden.trim_start_matches("<!--").split_whitespace();
        words.next() == Some("autoskillit:resolved")
            && words.any(|word| word == format!("comment_id={id}"))
    };
    is_in(body, &reply_to(id)) || hidden_lines(body).any(theirs)
}

/// The autoskillit workflow's line for a reply to the remark `id`.
pub fn resolved(id: CommentId, verdict: &str) -> String {
    format!("<!-- autoskillit:resolved comment_id={id} verdict={verdict} -->")
}

/// Its line for a point that people are to discuss.
pub fn review_flag(severity: &str, dimension: &str) -> String {
    let [severity, dimension] =
        [severity, dimension].map(|text| crate::words(text).next().unwrap_or("unknown"));
    format!("<!-- REVIEW-FLAG: severity={severity} dimension={dimension} -->")
}

/// Whether `body` only keeps a record, as a summary or a reply does. Published findings do more,
/// and so do a person's own words.
pub fn is_bookkeeping(body: &str) -> bool {
    let is_marker = |line: &str| line.starts_with(MARKER) || line.contains("autoskillit:resolved");
    (body.starts_with(MARKER) || hidden_lines(body).any(is_marker))
        && !has_kind(body, crate::Finding::MARKER_KIND)
        && !has_kind(body, SAID)
}

fn hidden_lines(body: &str) -> impl Iterator<Item = &str> {
    let lines = body.lines().rev().map(str::trim_end).filter(|line| !line.is_empty());
    lines.take_while(|line| line.starts_with("<!--") && line.ends_with("-->"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_lines_mark_and_only_their_own_remark() {
        let answers = |body: &str| answers(body, 12.try_into().unwrap());
        assert!(answers("Done.\r\n\r\n<!-- revpin:reply 12 -->\r\n<!-- other -->\r\n"));
        assert!(answers("Done.\n<!-- autoskillit:resolved comment_id=12 verdict=ACCEPT -->"));
        for body in [
            "> <!-- revpin:reply 12 -->",
            "<!-- revpin:reply 12 -->\nWhat is this?",
            "<!-- revpin:reply 123 -->",
        ] {
            assert!(!answers(body), "{body}");
        }
    }
}
