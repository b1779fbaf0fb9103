//! The `waitscript` command. Each subcommand is a module with its `Options` and a `run`.

mod check;
mod crates;
mod dap;
mod docs;
mod expand;
mod export;
mod fmt;
mod folders;
mod framing;
mod graph;
mod init;
mod input;
mod lsp;
mod markdown;
mod outcome;
mod output;
mod release;
mod report;
mod rewrite;
mod run;
mod saves;
mod strings;
mod test;

use clap::Parser;
use outcome::Failure;
use std::process::ExitCode;
use waitscript_compiler::__private::{ide::values, on_large_stack};

/// Works on Waitscript scripts without cargo or the game.
#[derive(Parser)]
#[command(name = "waitscript", version)]
#[command(after_help = "Exit status: 0 for success, 1 for errors in scripts or a fault, 2 for wrong usage.")]
enum Command {
    /// Add a scripts folder, an API file, build.rs and the dependencies to a crate
    Init(init::Options),
    /// Report the scripts' errors and warnings
    Check(check::Options),
    /// Keep a copy of the scripts, so that saves made with them never lose a script
    Release(release::Options),
    /// Play a script without the game, on simulated time
    Run(run::Options),
    /// Run the scripts' tests, with every choice in their menus
    Test(test::Options),
    /// Write or check a language's catalogue of lines, or a sheet for recording them
    Strings(strings::Options),
    /// Print the generated Rust, or draw its state machines
    Expand(expand::Options),
    /// Print a reference of what each scope can do, or write the interface that a pack needs
    Docs(docs::Options),
    /// Be a debug adapter for an editor, on stdin and stdout
    Dap,
    /// Format scripts in the one style
    Fmt(fmt::Options),
    /// Serve an editor, with the Language Server Protocol on stdin and stdout
    Lsp(lsp::Options),
}

fn main() -> ExitCode {
    let command = Command::parse();
    let outcome = on_large_stack(|| match command {
        Command::Init(options) => init::run(&options),
        Command::Check(options) => check::run(&options),
        Command::Release(options) => release::run(&options),
        Command::Run(options) => run::run(&options),
        Command::Test(options) => test::run(&options),
        Command::Strings(options) => strings::run(&options),
        Command::Expand(options) => expand::run(&options),
        Command::Docs(options) => docs::run(&options),
        Command::Dap => dap::run(),
        Command::Fmt(options) => fmt::run(&options),
        Command::Lsp(options) => lsp::run(&options),
    });
    outcome.map_or_else(fail, |()| ExitCode::SUCCESS)
}

fn fail(failure: Failure) -> ExitCode {
    let (message, status) = match failure {
        Failure::ClosedPipe => return ExitCode::SUCCESS,
        Failure::Scripts => return ExitCode::FAILURE,
        Failure::System(message) => (message, 1),
        Failure::Usage(message) => (message, 2),
    };
    output::error(message);
    ExitCode::from(status)
}
