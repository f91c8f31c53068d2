//! Front matter as a table. Its lines are only arranged and not parsed, so that none is lost.

use crate::words::escape;

/// `front` has its delimiters, or is empty.
pub(super) fn table(front: &str) -> String {
    let mut lines = Vec::from_iter(front.lines().skip(1));
    let Some(last) = lines.pop() else { return String::new() };
    // An Internet-Draft's last delimiter also opens its abstract.
    lines.extend(Some(last).filter(|last| last.contains(char::is_alphanumeric)));
    let goes_on = |_: &&str, next: &&str| {
        next.is_empty() || next.starts_with([' ', '\t', ']', '}']) || next.starts_with("- ")
    };
    let rows: String = lines.chunk_by(goes_on).map(row).collect();
    format!("<table data-kind=\"front-matter\"><tbody>{rows}</tbody></table>")
}

fn row(lines: &[&str]) -> String {
    let entry = lines.join("\n");
    let keyed = entry.split_once([':', '=']).filter(|(key, _)| !key.contains(['#', '\n']));
    let (key, value) = keyed.unwrap_or(("", &entry));
    let value = escape(value.trim_end().trim_start_matches(' '));
    let value = match value.contains('\n') {
        true => format!("<pre><code>{}\n</code></pre>", value.strip_prefix('\n').unwrap_or(&value)),
        false => value,
    };
    format!("<tr><th>{}</th><td>{value}</td></tr>", escape(key.trim()))
}
