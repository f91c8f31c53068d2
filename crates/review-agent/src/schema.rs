//! The schema of an answer: as each back end takes it, and for checking what comes back.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::excerpt;

/// Some builds of llama.cpp refuse to make a grammar for a text of 2,000 characters.
const LONGEST_ASKED: u64 = 1_900;
const BOUNDS: [&str; 5] = ["minimum", "maximum", "maxLength", "maxItems", "minLength"];

/// The JSON Schema of one type, with nothing in it that refers elsewhere.
#[derive(Clone, Debug)]
pub struct Schema {
    checked: Value,
    sent: Value,
}

impl Schema {
    /// That of `T`.
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        });
        let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
        each_schema(&mut schema, &simplify);
        let mut sent = schema.clone();
        each_schema(&mut sent, &|schema| {
            if schema["maxLength"].as_u64().is_some_and(|longest| longest > LONGEST_ASKED) {
                schema["maxLength"] = LONGEST_ASKED.into();
            }
        });
        Self { checked: schema, sent }
    }

    /// The schema itself.
    pub(crate) fn as_json(&self) -> &Value {
        &self.sent
    }

    /// For servers that enforce it: every key is required, and no other allowed. Some refuse `bounds`.
    pub(crate) fn strict(&self, bounds: bool) -> Value {
        let mut schema = self.sent.clone();
        each_schema(&mut schema, &|schema| {
            if let Some(keys) = schema["properties"]
                .as_object()
                .map(|properties| json!(Vec::from_iter(properties.keys())))
            {
                (schema["required"], schema["additionalProperties"]) = (keys, json!(false));
            }
            schema
                .as_object_mut()
                .into_iter()
                .for_each(|keys| keys.retain(|key, _| bounds || !BOUNDS.contains(&key.as_str())));
        });
        schema
    }

    /// The value in `text`, or what is wrong with it.
    pub(crate) fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T, String> {
        let bare = text.trim().trim_start_matches("```json").trim_matches('`');
        let mut value: Value = serde_json::from_str(bare)
            .map_err(|error| format!("it is not one JSON value: {error}"))?;
        mend_case(&mut value, &self.checked);
        self.check(value)
    }

    /// `value` as a `T`, if it fits.
    pub fn check<T: DeserializeOwned>(&self, value: Value) -> Result<T, String> {
        let fault = jsonschema::validate(&self.checked, &value).err();
        if let Some(fault) = fault
            .map(|fault| format!("at `{}`: {}", fault.instance_path(), excerpt(&fault.to_string())))
        {
            return Err(fault);
        }
        serde_json::from_value(value).map_err(|error| error.to_string())
    }
}

/// Applies `change` to `schema` and every schema in it, the inner ones first.
fn each_schema(schema: &mut Value, change: &dyn Fn(&mut Value)) {
    for (key, inner) in schema.as_object_mut().into_iter().flatten() {
        match (key.as_str(), inner) {
            ("properties", Value::Object(schemas)) => {
                schemas.values_mut().for_each(|schema| each_schema(schema, change))
            }
            ("anyOf" | "oneOf", Value::Array(schemas)) => {
                schemas.iter_mut().for_each(|schema| each_schema(schema, change))
            }
            ("items", schema) => each_schema(schema, change),
            _ => {}
        }
    }
    change(schema);
}

/// Not every server knows `oneOf` or `format`, so a choice of words becomes an `enum`.
fn simplify(schema: &mut Value) {
    let Some(keys) = schema.as_object_mut() else { return };
    keys.retain(|key, _| !matches!(key.as_str(), "format" | "default"));
    if let Some(Value::Array(words)) = keys.remove("oneOf") {
        let meaning = |word: &Value| {
            format!("{}: {}", word["const"], word["description"].as_str().unwrap_or_default())
        };
        let meanings: Vec<String> = words.iter().map(meaning).collect();
        keys.insert("description".into(), meanings.join(" ").into());
        keys.insert("type".into(), "string".into());
        keys.insert("enum".into(), words.iter().map(|word| word["const"].clone()).collect());
    }
}

/// Models write `VALID` for `valid`, even where a server holds them to the schema.
fn mend_case(value: &mut Value, schema: &Value) {
    schema["anyOf"].as_array().into_iter().flatten().for_each(|choice| mend_case(value, choice));
    match value {
        Value::Object(keys) => {
            keys.iter_mut().for_each(|(key, inner)| mend_case(inner, &schema["properties"][key]))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mend_case(item, &schema["items"])),
        Value::String(text) => {
            let mut words =
                schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            words
                .find(|word| word.eq_ignore_ascii_case(text))
                .into_iter()
                .for_each(|word| word.clone_into(text));
        }
        _ => {}
    }
}
