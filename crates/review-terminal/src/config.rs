//! The user's own settings. A repository has no say in them.

use std::ops::Range;
use std::path::PathBuf;

use review_files::FileError;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, ValueDeserializer};

use crate::variable;

const SECTIONS: [&str; 3] = ["agent", "servers", "forges"];

/// The table `[section]` of `revpin/config.toml` in the user's config directory, or else the default.
pub(crate) fn user_config<T: DeserializeOwned + Default>(section: &str) -> anyhow::Result<T> {
    let named = variable("XDG_CONFIG_HOME").or_else(|| variable("APPDATA")).map(PathBuf::from);
    let directory = named.or_else(|| Some(std::env::home_dir()?.join(".config")));
    let Some(path) = directory.map(|directory| directory.join("revpin/config.toml")) else {
        return Ok(T::default());
    };
    let text = review_files::read_text_if_present(&path)?.unwrap_or_default();
    let invalid = |span: Option<Range<usize>>, message: &str| {
        let before = text.get(..span.unwrap_or_default().start).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        FileError::typed(
            &path.to_string_lossy(),
            &text,
            before.split('\n').count(),
            column,
            message,
        )
    };
    let refuse = |error: toml::de::Error| invalid(error.span(), error.message().trim());
    let mut all = DeTable::parse(&text).map_err(refuse)?.into_inner();
    if let Some(key) = all.keys().find(|key| !SECTIONS.contains(&&**key.get_ref())) {
        let message = format!(
            "`{key}` is not known here: settings belong under `[{}]`",
            SECTIONS.join("]` or `[")
        );
        return Err(invalid(Some(key.span()), &message).into());
    }
    let table = all.remove(section).map(|table| T::deserialize(ValueDeserializer::from(table)));
    Ok(table.transpose().map_err(refuse)?.unwrap_or_default())
}
