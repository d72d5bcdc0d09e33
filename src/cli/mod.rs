//! The command line, which uses only the library's public items.
//!
//! `commands` and `flags` turn arguments into a job. This file runs the job and chooses the exit
//! code, while `watch` draws the `progress` and catches signals. `summary` words the last lines,
//! and `tables` and `census` lay out what `verify` and `stats` find. Start with [`run`].

mod census;
mod commands;
mod flags;
mod progress;
mod summary;
mod tables;
mod watch;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use puzzlekey::{Board, Error, Inputs, Runner, Stage, Stats, Summary, Verify};

use self::commands::{Cli, Command, GenerateArgs};
use self::flags::RunFlags;
use self::progress::Progress;
use self::summary::{OUT_OF_TIME, Verb, say_stopped};
use self::watch::Signals;

const SOME_RECORDS_FAILED: u8 = 1;
const COULD_NOT_FINISH: u8 = 2;

pub fn run() -> ExitCode {
    let Cli { command, mut flags } = match Cli::try_parse() {
        Ok(cli) => cli,
        // The message may quote an argument, which `say` makes safe to show.
        Err(error) if error.use_stderr() => {
            say(error.to_string().trim_end());
            return COULD_NOT_FINISH.into();
        }
        Err(help) => help.exit(),
    };
    ExitCode::from(match command {
        Command::Solve(args) => {
            let job = args.into_job();
            flags.quiet |= job.stage.is_some_and(|stage| stage != Stage::Join);
            help_instead(&job.inputs, "solve").unwrap_or_else(|| {
                let code = run_job(&flags, Verb::Solve { time_limit: job.time_limit }, |runner| {
                    runner.solve(&job)
                });
                point_to_board(&job.inputs, code)
            })
        }
        Command::Generate(args) => generate(args, &flags),
        Command::Verify(args) => {
            let job = args.into_job();
            help_instead(&job.inputs, "verify").unwrap_or_else(|| verify(&job, &flags))
        }
        Command::Stats(args) => {
            let (is_json, job) = (args.json, args.into_job());
            help_instead(&job.inputs, "stats").unwrap_or_else(|| stats(&job, is_json, &flags))
        }
        Command::Show(args) => {
            let job = args.into_job();
            help_instead(&job.inputs, "show").unwrap_or_else(|| {
                let verb = Verb::Show { to_file: job.path.is_some() };
                point_to_board(&job.inputs, run_job(&flags, verb, |runner| runner.show(&job)))
            })
        }
        Command::Completions { shell } => {
            // Written in one piece, because clap_complete panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "puzzlekey", &mut script);
            print(&script, 0)
        }
    })
}

fn verify(job: &Verify, flags: &RunFlags) -> u8 {
    let mut groups = Vec::new();
    let code = run_job(flags, Verb::Verify, |runner| {
        runner.verify(job).inspect(|summary| groups.clone_from(&summary.groups))
    });
    // The table was asked for, so --quiet leaves it.
    if !groups.is_empty() {
        say(tables::scores(&groups, &job.by));
    }
    code
}

fn stats(job: &Stats, is_json: bool, flags: &RunFlags) -> u8 {
    let mut text = String::new();
    let code = run_job(flags, Verb::Stats, |runner| {
        let (census, summary) = (runner.stats(job)?, runner.summary());
        let json = || serde_json::to_string(&census).unwrap_or_default() + "\n";
        text = if is_json { json() } else { census::screen(&census, summary.counts()) };
        Ok(summary)
    });
    print(text.as_bytes(), code)
}

/// Returns `code`, unless standard output cannot be written.
fn print(text: &[u8], code: u8) -> u8 {
    match io::stdout().write_all(text) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            fail(format!("cannot write standard output: {cause}"))
        }
        _ => code,
    }
}

fn generate(args: GenerateArgs, flags: &RunFlags) -> u8 {
    let tell_seed =
        |seed| say(format_args!("puzzlekey: seed {seed} (--seed {seed} makes this set again)"));
    let job = match args.into_job(tell_seed) {
        Ok(job) => job,
        Err(cause) => return fail(cause),
    };
    run_job(flags, Verb::Generate { count: job.count }, move |runner| runner.generate(&job))
}

/// Prints help, and gives the exit code, if the job would only sit waiting on a terminal.
fn help_instead(inputs: &Inputs, name: &str) -> Option<u8> {
    if !inputs.paths.is_empty() || inputs.board.is_some() || !io::stdin().is_terminal() {
        return None;
    }
    let mut command = Cli::command();
    command.build();
    let _ = command.find_subcommand_mut(name)?.print_help();
    Some(COULD_NOT_FINISH)
}

/// If a run has failed on a file that is not there and whose name is a board, says what was meant.
fn point_to_board(inputs: &Inputs, code: u8) -> u8 {
    let is_board = |text: &&str| {
        Board::parse_with(text, &inputs.options).is_ok() || Board::parse(text, 10).is_ok()
    };
    let missing = inputs.paths.iter().filter(|path| !path.exists());
    if code == COULD_NOT_FINISH
        && let Some(board) = missing.filter_map(|path| path.to_str()).find(is_board)
    {
        let is_one_word =
            board.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./".contains(&byte));
        let board = if is_one_word { board.into() } else { format!("{board:?}") };
        say(format_args!("puzzlekey: if that is a board and not a file, give --board {board}"));
    }
    code
}

fn run_job(
    flags: &RunFlags,
    verb: Verb,
    job: impl FnOnce(&Runner) -> Result<Summary, Error>,
) -> u8 {
    let progress = Progress::new(flags, verb);
    let signals = Signals::catch();
    let runner = match Runner::new(flags.jobs.into()) {
        Ok(runner) => {
            runner.on_note(progress.note_printer()).interrupted_by(signals.has_arrived.clone())
        }
        Err(error) => return fail(error),
    };
    let outcome = watch::until_done(&runner, &signals, verb, progress, job);
    let summary = runner.summary();
    // Pictures and tables on the screen speak for themselves.
    let is_wanted = !flags.quiet && !matches!(verb, Verb::Show { to_file: false } | Verb::Stats);
    if is_wanted && (summary.complete || !summary.files.is_empty()) {
        say(summary::describe(&summary, verb));
    }
    let has_unknown_ids = summary.unknown_ids > 0 && matches!(verb, Verb::Show { .. });
    let has_failures = summary.counts().failed() > 0 || summary.unanswered > 0 || has_unknown_ids;
    match (outcome, signals.exit_code()) {
        (Ok(_), _) if has_failures => SOME_RECORDS_FAILED,
        (Ok(_), _) | (Err(Error::ClosedPipe), None) => 0,
        (Err(_), Some(code)) => say_stopped(&summary, code),
        // A file that has failed needs someone to look at it, which a time limit does not.
        (Err(Error::OutOfTime), None) if !summary.file_errors.is_empty() => {
            say_stopped(&summary, OUT_OF_TIME);
            COULD_NOT_FINISH
        }
        (Err(Error::OutOfTime), None) => say_stopped(&summary, OUT_OF_TIME),
        (Err(error), None) => fail(error),
    }
}

fn fail(error: impl std::fmt::Display) -> u8 {
    say(format_args!("puzzlekey: error: {error}"));
    COULD_NOT_FINISH
}

/// A line on standard error, with its control characters spelled out. Unlike `eprintln!`, it survives
/// a closed pipe.
fn say(line: impl std::fmt::Display) {
    let shown = |c: char| {
        if c.is_control() && c != '\n' { c.escape_default().to_string() } else { c.to_string() }
    };
    let _ = io::stderr()
        .write_all(String::from_iter(format!("{line}\n").chars().map(shown)).as_bytes());
}
