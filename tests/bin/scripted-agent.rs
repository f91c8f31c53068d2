//! The agent program that the scenarios run.

fn main() -> std::process::ExitCode {
    review_testkit::ScriptedAgent::serve()
}
