//! For `deserialize_with`: scripts and models write null for a default, and quote numbers.

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a line number, such as 5")]
enum Line {
    Plain(u32),
    Quoted(String),
}

impl Line {
    /// Tools say line 0 for a file as a whole.
    fn number<E: serde::de::Error>(self) -> Result<Option<u32>, E> {
        let number = match self {
            Self::Plain(number) => number,
            Self::Quoted(text) => text.trim().parse().map_err(|_| {
                E::custom(format!("expected a line number, such as 5, and found {text:?}"))
            })?,
        };
        Ok((number > 0).then_some(number))
    }
}

pub(super) fn line<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    Option::<Line>::deserialize(from)?.map_or(Ok(None), Line::number)
}

pub(super) fn lines<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u32>, D::Error> {
    let lines: Vec<Line> = or_default(from)?;
    lines.into_iter().filter_map(|line| line.number().transpose()).collect()
}

pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

/// An enum's word. Read as an enum, any other value would be blamed on the JSON's syntax.
pub(super) fn word<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    let word = Option::<String>::deserialize(from)?;
    word.map_or(Ok(T::default()), |word| T::deserialize(word.into_deserializer()))
}
