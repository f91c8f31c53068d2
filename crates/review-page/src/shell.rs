//! The HTML file: the script, the style, and a policy that lets nothing else run or load.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use review_model::{Kind, Outcome, Status};
use serde_json::json;
use sha2::{Digest, Sha256};

/// Every file that the page can use. Only the first is needed.
pub const DATA_FILES: &[&str] = &[
    "changeset.json",
    "changeset-text.json",
    "blocks.json",
    "review-comments.json",
    "status.json",
    "coverage.json",
    "discussion.json",
    "rendered-impact.json",
    "rendered-measured.json",
    "staging.json",
    "outline.json",
    "block-qa.json",
];

/// These share one scope, as scripts do, and the last starts the page.
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("../web/dom.js"),
    include_str!("../web/files.js"),
    include_str!("../web/review.js"),
    include_str!("../web/server.js"),
    include_str!("../web/dialog.js"),
    include_str!("../web/tags.js"),
    include_str!("../web/ticks.js"),
    include_str!("../web/markup.js"),
    include_str!("../web/notes.js"),
    include_str!("../web/content.js"),
    include_str!("../web/cards.js"),
    include_str!("../web/overview.js"),
    include_str!("../web/map.js"),
    include_str!("../web/lists.js"),
    include_str!("../web/search.js"),
    include_str!("../web/filters.js"),
    include_str!("../web/place.js"),
    include_str!("../web/navigation.js"),
    include_str!("../web/board.js"),
    include_str!("../web/inbox.js"),
    include_str!("../web/main.js"),
);
const STYLE: &str = concat!(include_str!("../web/page.css"), include_str!("../web/content.css"));

/// A page that reads its data from `root`, an address on the same site, when it is opened.
pub fn reading_from(root: &str) -> String {
    reading(root, DATA_FILES)
}

pub(crate) fn reading(root: &str, names: &[&str]) -> String {
    page(
        "'self'",
        json!({ "root": format!("{}/", root.trim_end_matches('/')), "files": names }),
        "",
    )
}

/// A page that asks the server that it came from for its data, and posts through it.
pub fn served() -> String {
    page("'self'", json!({ "root": null, "files": [], "isServed": true }), "")
}

/// A page that holds its data: some of [`DATA_FILES`], each with its text.
pub fn with_data<'a>(files: impl Iterator<Item = (&'a str, impl AsRef<str>)>) -> String {
    let data: String = files.map(|(name, json)| embedded(name, json.as_ref())).collect();
    page("'none'", json!({ "root": null, "files": DATA_FILES }), &data)
}

/// Only `</` and `<!` mean anything inside the element. JSON has them only in strings, where escapes say the same.
fn embedded(name: &str, json: &str) -> String {
    format!(
        "<script type=\"application/json\" id=\"{name}\">{}</script>\n",
        json.replace("</", "<\\/").replace("<!", "<\\u0021")
    )
}

fn page(may_connect: &str, mut settings: serde_json::Value, data: &str) -> String {
    let moves = Status::ALL.iter().map(|status| (status.as_str(), Vec::from_iter(status.moves())));
    settings["moves"] = json!(BTreeMap::from_iter(moves));
    (settings["kinds"], settings["outcomes"]) = (json!(Kind::ALL), json!(Outcome::ALL));
    // A browser reads any line ending as LF before it checks a hash.
    let [script, style] = [SCRIPT, STYLE].map(|text| text.replace("\r\n", "\n"));
    let [script_hash, style_hash] =
        [&script, &style].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        include_str!("../web/page.html"),
        policy = format_args!(
            "default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'; \
             img-src data:; connect-src {may_connect}; base-uri 'none'; form-action 'none'"
        ),
        settings = embedded("settings", &settings.to_string()),
        script = script,
        style = style,
        data = data,
    )
}
