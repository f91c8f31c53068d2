//! One of revpin's own parts: a review in words. It holds no rule, and does no I/O.
//!
//! [`words`] and [`lists`] say what every face says, as plain text. [`summary`] lays that out as the
//! pull request's summary comment, and [`disposition`] accounts for every remark. [`audit`] words an audit.

pub mod audit;
pub mod disposition;
pub mod lists;
pub mod markdown;
pub mod summary;
mod table;
pub mod words;
