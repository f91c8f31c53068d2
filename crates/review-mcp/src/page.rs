//! Small answers, in which other people's text is marked.

use review_agent::Prompt;
use review_triage::cut;
use serde_json::{Value, json};

/// About 2,500 tokens.
const PAGE_BYTES: usize = 10_000;
/// In characters, within a list.
const LONGEST_QUOTE: usize = 400;

/// `answer` with the `items` from `cursor` that fit a page, their `total`, and the `next` cursor if more follow.
pub(crate) fn with_items(mut answer: Value, items: Vec<Value>, cursor: usize) -> Value {
    let (total, mut bytes) = (items.len(), 0);
    let fits = |item: &Value| {
        let has_room = bytes < PAGE_BYTES;
        bytes += item.to_string().len();
        has_room
    };
    let page: Vec<Value> = items.into_iter().skip(cursor).take_while(fits).collect();
    answer["next"] = Some(cursor.saturating_add(page.len())).filter(|&next| next < total).into();
    (answer["total"], answer["items"]) = (total.into(), page.into());
    answer
}

/// The page of `text` that starts at the byte `cursor`, and the next one's cursor. It ends with a line if it can.
pub(crate) fn of_text(text: &str, cursor: usize) -> (&str, Option<usize>) {
    let start = text.floor_char_boundary(cursor);
    let rest = &text[start..];
    if rest.len() <= PAGE_BYTES {
        return (rest, None);
    }
    let most = rest.floor_char_boundary(PAGE_BYTES);
    let end = rest[..most].rfind('\n').map_or(most, |newline| newline + 1);
    (&rest[..end], Some(start + end))
}

/// Other people's text, between marks that it cannot itself contain.
pub(crate) fn marked(text: &str) -> Value {
    json!(Prompt::fence(text))
}

/// The same, cut short.
pub(crate) fn quoted(text: &str) -> Value {
    marked(&cut(text, LONGEST_QUOTE, "…"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_of_a_text_add_up_to_it() {
        let text = format!("{}\n{}", "é".repeat(12_001), "line\n".repeat(3_000));
        let (mut read, mut cursor) = (String::new(), Some(0));
        while let Some((page, next)) = cursor.map(|cursor| of_text(&text, cursor)) {
            assert!(page.len() <= PAGE_BYTES);
            (read, cursor) = (read + page, next);
        }
        assert_eq!(read, text);
        assert_eq!(of_text(&text, usize::MAX), ("", None));
    }
}
