//! What a result or a notification says (§3.11).

use serde_json::Value;

use super::descriptor::Descriptor;
use super::items;

/// The text of `owner`'s message, and whether it is plain. It may be a template of its descriptor or its tool.
pub(super) fn message(owner: &Value, descriptor: &Descriptor<'_>) -> Option<(String, bool)> {
    let (message, arguments) = (&owner["message"], items(&owner["message"]["arguments"]));
    let id = message["id"].as_str().unwrap_or_default();
    let templates =
        [&descriptor.own["messageStrings"][id], &descriptor.component["globalMessageStrings"][id]];
    let fill = |(text, is_plain): (&str, bool)| (filled(text, arguments), is_plain);
    let keep = |(text, is_plain): (&str, bool)| (text.to_owned(), is_plain);
    let (text, is_plain) = match wording(message) {
        // Tools quote code in such a text, and do not double its braces.
        Some(own) if arguments.is_empty() => keep(own),
        Some(own) => fill(own),
        None => templates.into_iter().find_map(wording).map(fill).or_else(|| {
            let descriptions = ["shortDescription", "fullDescription"];
            descriptions.into_iter().find_map(|key| wording(&descriptor.own[key])).map(fill)
        })?,
    };
    Some((without_inner_links(text, owner), is_plain))
}

fn wording(source: &Value) -> Option<(&str, bool)> {
    let under = |key: &str| source[key].as_str().filter(|text| !text.trim().is_empty());
    under("markdown").map(|text| (text, false)).or(under("text").map(|text| (text, true)))
}

/// §3.11.5. It takes one pass, since an argument may look like a placeholder.
fn filled(template: &str, arguments: &[Value]) -> String {
    let (mut text, mut rest) = (String::new(), template);
    while let Some(at) = rest.find(['{', '}']) {
        let (brace, after) = rest[at..].split_at(1);
        let argument = || {
            let (index, after) = after.split_once('}').filter(|_| brace == "{")?;
            Some((arguments.get(index.parse::<usize>().ok()?)?.as_str()?, after))
        };
        let doubled = after.strip_prefix(brace).map(|after| (brace, after));
        let (piece, after) = doubled.or_else(argument).unwrap_or((brace, after));
        text.extend([&rest[..at], piece]);
        rest = after;
    }
    text + rest
}

/// A link such as `[this value](1)` leads to a place in the log (§3.11.6), so only its words are kept.
fn without_inner_links(mut text: String, owner: &Value) -> String {
    let places = items(&owner["relatedLocations"]).iter().chain(items(&owner["locations"]));
    for id in places.filter_map(|place| place["id"].as_u64()) {
        let ending = format!("]({id})");
        while let Some(end) = text.find(&ending) {
            let mut starts = text[..end].rmatch_indices('[').map(|(at, _)| at);
            let Some(start) = starts.find(|&at| !text[..at].ends_with('\\')) else { break };
            let words = text[start + 1..end].replace("\\[", "[").replace("\\]", "]");
            text.replace_range(start..end + ending.len(), &words);
        }
    }
    text
}
