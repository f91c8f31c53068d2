//! The command reference, made from the programs' own help.

use clap::Command;

const WIDTH: usize = 116;

/// Every program's command line.
pub(crate) fn programs() -> Vec<Command> {
    [revpin::command()].into_iter().chain(folio_review::commands()).collect()
}

pub(crate) fn page() -> String {
    let mut page =
        "# Commands\n\nThis is what `--help` prints. `cargo xtask generate` writes it.\n"
            .to_owned();
    for program in programs() {
        let mut program = plain(program);
        program.build();
        for command in [&program].into_iter().chain(program.get_subcommands()) {
            let name = command.get_bin_name().unwrap_or(command.get_name());
            let help = command.clone().render_help().to_string();
            let lines: Vec<&str> = help.lines().map(str::trim_end).collect();
            page.push_str(&format!("\n## `{name}`\n\n```text\n{}\n```\n", lines.join("\n")));
        }
    }
    page
}

/// The same on every machine: without the terminal's width, or the values of its environment.
pub(crate) fn plain(command: Command) -> Command {
    command
        .term_width(WIDTH)
        .disable_help_subcommand(true)
        .mut_args(|it| if it.get_env().is_some() { it.hide_env_values(true) } else { it })
        .mut_subcommands(plain)
}
