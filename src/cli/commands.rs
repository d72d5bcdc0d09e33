//! The commands, their help, and the job that each one's flags describe.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use puzzlekey::{Column, Method, Origin, Solve};

use super::flags::{InputFlags, OutputFlags, RowFlags, RunFlags, SearchFlags};
use super::values::{self, one_of};

const METHODS: &[(&str, Method)] = &[("auto", Method::Auto), ("exhaustive", Method::Exhaustive)];
const COLUMNS: &[(&str, Column)] = &[
    ("board", Column::Board),
    ("moves", Column::Moves),
    ("difficulty", Column::Difficulty),
    ("proof", Column::Proof),
];

/// Exact answer keys for clock (Lights Out) and shisen (Shisen-Sho) boards
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
A board is its rows joined by /, and its cells tell the puzzles apart:
  clock   0330/3223/0320/0333   Digits. The answer is the fewest presses that bring all to 0.
  shisen  DBA/C*A/CDB           Pairs of letters, . for empty and * for a wall. The answer is
                                the alphabetically first order that removes every pair.

Examples:
  puzzlekey show --board NRYN/ARYA
  puzzlekey solve boards.csv -o key.csv
  puzzlekey generate clock --count 1000 --seed 1 | puzzlekey solve --with board

Exit codes: 0 every record was answered (or correct); 1 the output is whole, but some were not;
2 the run could not finish; 130 and 143 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub flags: RunFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Boards in, answer key out
    Solve(SolveArgs),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  puzzlekey completions bash > ~/.local/share/bash-completion/completions/puzzlekey"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(after_help = "\
Reads CSV, JSONL, a JSON array or a board a line, plain or compressed, and writes one row for each
record, in order: id, kind, status, answer, error. A bad record gets an invalid row that says why.

Examples:
  puzzlekey solve --board 0330/3223/0320/0333 --with moves
  puzzlekey solve boards.csv -o key.csv          If it is cut off, run it again to resume
  puzzlekey solve lights.jsonl.gz --states 2 --keep source
  puzzlekey solve inbox/ --out-dir keys/ --summary last-run.json")]
pub struct SolveArgs {
    /// Solve this one board, in place of files
    #[arg(long, value_name = "TEXT", conflicts_with = "paths")]
    board: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
    /// Write a key for each input (week1.csv to DIR/week1.key.csv), unless it is up to date
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    /// With --out-dir, redo keys that are up to date
    #[arg(long)]
    force: bool,
    /// More columns
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of(COLUMNS))]
    with: Vec<Column>,
    #[command(flatten)]
    rows: RowFlags,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    search: SearchFlags,
    /// exhaustive tries every first row of a clock board, with no algebra, to cross-check a key
    #[arg(long, default_value = "auto", value_parser = one_of(METHODS))]
    method: Method,
    /// For scripts that cut a file into pieces; see docs/spark.md
    #[arg(long, hide = true, value_name = "RECORDS:LINES:NAME", value_parser = values::origin, conflicts_with = "out_dir")]
    origin: Option<Origin>,
}

impl SolveArgs {
    pub fn into_job(self) -> Solve {
        let mut job = Solve::default();
        job.inputs = self.inputs.into_inputs(self.board);
        job.inputs.origin = self.origin;
        job.output = self.output.into_output(self.rows.raw_cells);
        (job.out_dir, job.force, job.with) = (self.out_dir, self.force, self.with);
        (job.keep, job.fail_fast, job.summary) =
            (self.rows.keep(), self.rows.fail_fast, self.rows.summary);
        job.search = self.search.into_search();
        job.search.method = self.method;
        job
    }
}
