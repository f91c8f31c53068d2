//! For `deserialize_with`: other writers of the rounds' files quote numbers, and write null for nothing.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A number, quoted or not. Anything else is none.
pub fn number<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    Ok(value
        .as_u64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .and_then(|number| number.try_into().ok()))
}

/// The same, where none is 0.
pub fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    Ok(number(deserializer)?.unwrap_or(0))
}

/// A text. Null is an empty one, and any other value is its JSON.
pub fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    })
}
