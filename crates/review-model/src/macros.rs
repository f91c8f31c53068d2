//! The three shapes that most of the vocabulary takes: checked text, one of a few words, and a
//! format's name.

/// Deserializes through `FromStr` and serializes through `Display`.
macro_rules! serde_as_text {
    ($name:ident, $expected:expr) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
        deserialize_from_str!($name, $expected);
    };
}

macro_rules! deserialize_from_str {
    ($name:ident, $expected:expr) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str($crate::json::Parsed::expecting($expected))
            }
        }
    };
}

macro_rules! inline_schema {
    ($name:ident, $schema:tt) => {
        #[cfg(feature = "schemars")]
        impl schemars::JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }
            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}

/// What every type with an `as_str` and a `FromStr` shares.
macro_rules! through_as_str {
    ($name:ident, $expected:expr) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
        deserialize_from_str!($name, $expected);
    };
}

/// Text that passed a check. Cloning it is cheap.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $expected:literal, $check:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) std::sync::Arc<str>);

        impl $name {
            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }
        impl std::str::FromStr for $name {
            type Err = $crate::InvalidValue;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let check: fn(&str) -> bool = $check;
                if check(text) { Ok(Self(text.into())) } else { Err($crate::InvalidValue::new(text, $expected)) }
            }
        }
        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }
        through_as_str!($name, $expected);
        inline_schema!($name, { "type": "string", "minLength": 1 });
    };
}

/// An enum whose variants are each written as one word.
macro_rules! words {
    (
        $(#[$doc:meta])* $vis:vis $name:ident, $expected:literal,
        { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)+ }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis enum $name {
            $($(#[$variant_doc])* $variant,)+
        }

        impl $name {
            /// Every value.
            #[allow(dead_code, reason = "a private enum may not need it")]
            $vis const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word that tags and records use.
            $vis fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }
        impl std::str::FromStr for $name {
            type Err = $crate::InvalidValue;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::InvalidValue::among(text, $expected, &[$($word),+])),
                }
            }
        }
        through_as_str!($name, $expected);
        inline_schema!($name, { "type": "string", "enum": [$($word),+] });
    };
}

/// The value of a `$schema` key. It reads any of the names, and writes the first.
macro_rules! format_name {
    ($name:ident, $current:literal $(, $older:literal)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct $name;

        impl $name {
            fn as_str(self) -> &'static str {
                $current
            }
        }
        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text {
                    $current $(| $older)* => Ok(Self),
                    _ => Err($crate::json::unknown_format(text, $current)),
                }
            }
        }
        through_as_str!($name, $current);
        inline_schema!($name, { "type": "string", "enum": [$current $(, $older)*] });
    };
}
