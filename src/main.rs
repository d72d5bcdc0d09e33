//! The `puzzlekey` program: a command line over the library's jobs.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run()
}
