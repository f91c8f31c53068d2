//! The `folio-review-comments` program.

fn main() -> std::process::ExitCode {
    folio_review::comments()
}
