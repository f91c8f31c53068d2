//! Times, as they were written.

use std::sync::Arc;

use crate::InvalidValue;

const EXPECTED: &str = "a time with its zone, such as 2026-03-01T08:00:00Z";

/// An RFC 3339 time. It is kept as written, and ordered by its moment.
///
/// Parsing refuses text that is no time. Deserializing does not, so that every stored record opens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp {
    moment: Option<jiff::Timestamp>,
    text: Arc<str>,
}

impl Timestamp {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Nanoseconds since 1970, which two spellings of one moment share. Text that is no time has none.
    pub fn moment(&self) -> Option<i128> {
        self.moment.map(jiff::Timestamp::as_nanosecond)
    }

    /// Whether it is a later moment than `other`, however the two are written.
    pub fn is_after(&self, other: &Self) -> bool {
        self.moment > other.moment
    }

    /// So many seconds after 1970 began, as git dates a commit.
    pub fn from_second(second: i64) -> Self {
        Self::as_written(&jiff::Timestamp::from_second(second).unwrap_or_default().to_string())
    }

    fn as_written(text: &str) -> Self {
        Self { moment: text.parse().ok(), text: text.into() }
    }
}

impl std::str::FromStr for Timestamp {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let time = Self::as_written(text);
        if time.moment.is_some() { Ok(time) } else { Err(InvalidValue::new(text, EXPECTED)) }
    }
}

impl<'de> serde::Deserialize<'de> for Timestamp {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Stored(Timestamp);

        impl std::str::FromStr for Stored {
            type Err = InvalidValue;

            fn from_str(text: &str) -> Result<Self, InvalidValue> {
                if text.is_empty() { text.parse() } else { Ok(Timestamp::as_written(text)) }
                    .map(Self)
            }
        }

        let stored: Stored =
            deserializer.deserialize_str(crate::json::Parsed::expecting(EXPECTED))?;
        Ok(stored.0)
    }
}

impl serde::Serialize for Timestamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl std::fmt::Display for Timestamp {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl std::hash::Hash for Timestamp {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}

impl std::borrow::Borrow<str> for Timestamp {
    fn borrow(&self) -> &str {
        &self.text
    }
}

inline_schema!(Timestamp, { "type": "string", "minLength": 1 });
