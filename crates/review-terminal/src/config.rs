//! The user's own settings. A repository has no say in them.

use std::path::PathBuf;

use anyhow::anyhow;
use serde::de::DeserializeOwned;

use crate::variable;

/// The table `[section]` of `revpin/config.toml` in the user's config directory, or else the default.
pub(crate) fn user_config<T: DeserializeOwned + Default>(section: &str) -> anyhow::Result<T> {
    let named = variable("XDG_CONFIG_HOME").or_else(|| variable("APPDATA")).map(PathBuf::from);
    let directory = named.or_else(|| Some(std::env::home_dir()?.join(".config")));
    let Some(path) = directory.map(|directory| directory.join("revpin/config.toml")) else {
        return Ok(T::default());
    };
    let text = review_files::read_text_if_present(&path)?.unwrap_or_default();
    let invalid = |place: String, error: toml::de::Error| {
        anyhow!("{}, {place}: {}: correct that", path.display(), error.message().trim())
    };
    let mut all: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        let before = &text[..error.span().map_or(0, |span| span.start)];
        invalid(format!("line {}", before.matches('\n').count() + 1), error)
    })?;
    if let Some((key, _)) = all.iter().find(|(_, value)| !value.is_table()) {
        return Err(anyhow!(
            "{}: `{key}` belongs under a heading such as `[{section}]`",
            path.display()
        ));
    }
    let table = all.remove(section).map(toml::Value::try_into).transpose();
    Ok(table.map_err(|error| invalid(format!("under `[{section}]`"), error))?.unwrap_or_default())
}
