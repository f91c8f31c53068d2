//! What an agent says of a thread. These comments go to the agent too, in the schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Severity;

/// Whether a review comment is right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Assessment {
    /// It is right, about code that belongs in this change.
    Valid,
    /// It is right, about code that does not belong in this change.
    Yagni,
    /// It is wrong.
    Invalid,
    /// It asks something, and needs no change.
    Question,
    /// It asks for more than this change is meant to do.
    OutOfScope,
    /// The evidence does not tell.
    #[default]
    Uncertain,
}

/// What a comment asks for, with the most pressing first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    /// A change to code.
    CodeChange,
    /// A change to documentation or comments.
    DocUpdate,
    /// An explanation.
    Question,
    /// Another design.
    Disagree,
    /// Style or naming.
    Nit,
}

/// How much work it is to do as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effort {
    /// A few lines.
    Small,
    /// One file or function, with its tests.
    Medium,
    /// More.
    Large,
}

/// The mistake behind a comment that is wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    /// It has an API's behaviour the wrong way round.
    ApiDirectionMisunderstanding,
    /// It flags a pattern that is used on purpose.
    FalsePositiveIntentionalPattern,
    /// It misreads what the code is for.
    DesignIntentMisread,
    /// The code has changed since.
    StaleComment,
    /// Something else.
    #[default]
    Other,
}

/// A line that supports an answer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Citation {
    /// The file, from the repository's root.
    pub path: String,
    /// The line, counted from 1.
    pub line: i64,
}

impl std::fmt::Display for Citation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.path, self.line)
    }
}

/// A judge's answer about one thread.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Assessed {
    /// What was found, in a few sentences.
    #[schemars(length(max = 2000))]
    pub explanation: String,
    /// The lines that show it. Setting a remark aside needs 4 with content for P0, 3 for P1, 2 for P2 and 1 for P3.
    #[schemars(length(max = 20))]
    pub evidence: Vec<Citation>,
    /// The conclusion.
    pub assessment: Assessment,
    /// How likely that conclusion is to be right, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub confidence: f64,
    /// How bad it would be if the comment were right. Setting a remark aside needs it.
    pub severity: Option<Severity>,
    /// What the comment asks for.
    pub category: Option<Category>,
    /// How much work that is.
    pub effort: Option<Effort>,
    /// For `invalid`: the mistake behind the comment.
    pub mistake: Option<Mistake>,
    /// What the author could answer in the thread, in Markdown.
    #[schemars(length(max = 2000))]
    pub reply: Option<String>,
    /// For `yagni`: the name of the feature that does not belong, as the code calls it.
    #[schemars(length(max = 200))]
    pub feature: Option<String>,
}
