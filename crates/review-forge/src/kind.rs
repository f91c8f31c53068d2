//! Which kind of forge a repository is on.

/// It decides how the files are written that a repository keeps for its forge: its workflows and
/// its `CODEOWNERS`. All else is asked of the [`Forge`](crate::Forge) itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// GitHub, or an Enterprise Server.
    #[default]
    GitHub,
    /// Gitea, or its fork Forgejo.
    #[serde(alias = "forgejo")]
    Gitea,
}

impl std::str::FromStr for Kind {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let word = text.trim().to_ascii_lowercase();
        serde::Deserialize::deserialize(serde::de::value::StringDeserializer::new(word))
    }
}
