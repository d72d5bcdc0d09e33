//! The commands, their help, and the job that each one's flags describe.

use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use puzzlekey::{
    Board, Column, Generate, Method, MovesAs, Part, ReadOptions, Show, Solve, Stage, Stats,
    Variant, Verify, parse,
};

use super::flags;
use super::flags::{
    AnswersFlags, InputFlags, OutputFlags, RowFlags, RunFlags, SearchFlags, one_of,
};

const METHODS: &[(&str, Method)] = &[("auto", Method::Auto), ("exhaustive", Method::Exhaustive)];
const MOVES_AS: &[(&str, MovesAs)] = &[("list", MovesAs::List), ("grid", MovesAs::Grid)];
const PARTS: &[(&str, Part)] = &[("puzzles", Part::Puzzles), ("answers", Part::Answers)];

/// Exact answer keys for clock (Lights Out), shisen and onet (Shisen-Sho) boards
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
A board is its rows joined by /, as in 0330/3223/0320/0333 or NRYN/ARYA.

Examples:
  puzzlekey show --board NRYN/ARYA
  puzzlekey solve boards.csv -o key.csv",
    after_long_help = "\
A board is its rows joined by /, and its cells tell clock from shisen:
  clock   0330/3223/0320/0333   Digits. The answer is the fewest presses that bring all to 0.
  shisen  DBA/C*A/CDB           Pairs of letters, . for empty and * for a wall. The answer is
                                the alphabetically first order that removes every pair.
  onet    1 2 1 2/2 1 2 1       Named tiles, and two bends; give --puzzle onet. The answer is
                                the first order that removes every tile.

Examples:
  puzzlekey show --board NRYN/ARYA
  puzzlekey solve boards.csv -o key.csv
  puzzlekey generate clock --count 1000 --seed 1 | puzzlekey solve --with board

Exit codes: 0 every record was answered (or correct); 1 the output is whole, but some were not;
2 the run could not finish; 75 stopped by --time-limit; 129, 130 and 143 interrupted."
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
    /// Make a seeded set of boards
    Generate(GenerateArgs),
    /// Grade answers by the rules
    Verify(VerifyArgs),
    /// See what a dataset holds: its kinds, difficulties, faults and duplicates
    Stats(StatsArgs),
    /// Draw boards and their solutions, on screen or as a page to print
    Show(ShowArgs),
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
#[command(after_help = "Example: puzzlekey solve boards.csv --with moves -o key.csv")]
#[command(after_long_help = "\
Reads CSV, JSONL, Parquet, a JSON array or a board a line, plain or compressed, and writes a row for
each record, in order: id, kind, status, answer, error. A bad record's row says what is wrong.

Examples:
  puzzlekey solve --board 0330/3223/0320/0333 --with moves
  puzzlekey solve boards.csv -o key.csv          If it is cut off, slow boards are remembered
  puzzlekey solve lights.jsonl.gz --states 2 --keep source
  puzzlekey solve inbox/ --out-dir keys/ --summary last-run.json")]
pub struct SolveArgs {
    /// Solve this one board, in place of files
    #[arg(long, value_name = "TEXT", conflicts_with = "paths")]
    board: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
    /// Write a key for each input, unless it is up to date
    ///
    /// week1.csv gives DIR/week1.key.csv
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    /// Forget the remembered boards; with --out-dir, redo every key, even over another input's
    #[arg(long, hide_short_help = true)]
    force: bool,
    /// Stop after so long, with exit code 75; finished keys and the results of slow boards are kept
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds, hide_short_help = true, conflicts_with = "stage")]
    time_limit: Option<Duration>,
    /// More columns, such as board,moves,proof
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = flags::column(), hide_possible_values = true)]
    #[arg(long_help = flags::columns_help())]
    with: Vec<Column>,
    #[command(flatten)]
    rows: RowFlags,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    search: SearchFlags,
    /// exhaustive tries every first row of a clock board, with no algebra, to cross-check a key
    #[arg(long, default_value = "auto", value_parser = one_of(METHODS), hide_short_help = true)]
    method: Method,
    /// For the Spark job; see docs/spark.md
    #[arg(long, hide = true, value_name = "split=BYTES|piece|join", value_parser = flags::stage, conflicts_with_all = ["out_dir", "output", "board"])]
    stage: Option<Stage>,
}

impl SolveArgs {
    pub fn into_job(self) -> Solve {
        let mut job = Solve::default();
        job.inputs = self.inputs.into_inputs(self.board);
        job.stage = self.stage;
        job.output = self.output.into_output(self.rows.raw_cells);
        job.out_dir = self.out_dir;
        job.time_limit = self.time_limit;
        job.force = self.force;
        job.with = self.with;
        job.keep = self.rows.keep();
        job.fail_fast = self.rows.fail_fast;
        job.summary = self.rows.summary;
        job.search = self.search.into_search();
        job.search.method = self.method;
        job
    }
}

#[derive(Args)]
#[command(after_help = "Example: puzzlekey generate clock --count 1e6 --seed 1 -o set.csv")]
#[command(after_long_help = "\
The same seed and options give the same set, on any machine. A request that cannot be filled
ends with exit code 2 and writes nothing.

Examples:
  puzzlekey generate clock --count 1e6 --seed 1 -o train.jsonl.zst
  puzzlekey generate clock --count 500 --size 5 --states 2 --difficulty 8..10 --unique
  puzzlekey generate shisen --count 200 --impossible 0.25 --exclude train.csv -o test.csv")]
pub struct GenerateArgs {
    /// clock, shisen or onet, with any rules: clock+wrap, onet+fall
    #[arg(value_name = "PUZZLE", value_parser = flags::KindParser, hide_possible_values = true)]
    variant: Variant,
    /// How many boards
    #[arg(long, value_name = "N", value_parser = parse::count)]
    count: u64,
    /// The seed [default: one is drawn and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Commands that users have stored have `--edition 2`, which says nothing.
    #[arg(long, hide = true, value_parser = flags::edition)]
    edition: Option<()>,
    /// The shape, such as 4x6 or 8
    ///
    /// [default: 8, and 8x18 for onet]
    #[arg(long, value_name = "RxC", value_parser = parse::size)]
    size: Option<(usize, usize)>,
    /// Fewest presses (clock) or rounds (tiles)
    ///
    /// Each solvable board's difficulty, as solve --with difficulty gives it, lies in this range. Both ends count
    #[arg(long, value_name = "MIN..MAX", value_parser = parse::range)]
    difficulty: Option<RangeInclusive<u32>>,
    /// The share of impossible boards
    ///
    /// The share is exact, and such boards are mixed through the set
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0)]
    impossible: f64,
    /// No two alike, even if turned or renamed
    ///
    /// Mirrored boards count as alike too
    #[arg(long)]
    unique: bool,
    /// Order the boards from easy to hard
    ///
    /// They rise evenly through --difficulty, or fall through --win-rate in five equal bands
    #[arg(long)]
    ramp: bool,

    /// Leave out the boards of this file or folder, even if turned or renamed; may be repeated
    #[arg(long, value_name = "INPUT", hide_short_help = true)]
    exclude: Vec<PathBuf>,
    /// Ids are TEXT1, TEXT2 and so on, so that sets can be joined
    #[arg(long, value_name = "TEXT", hide_short_help = true)]
    id_prefix: Option<String>,
    /// More columns, as solve has them, such as prompt,moves; answer adds the status and the answer, and board gives every puzzle the same columns
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = flags::column(), hide_possible_values = true, hide_short_help = true)]
    with: Vec<Column>,
    /// Keep this board's shape, walls, holes and empty cells, and shuffle its tiles, or with --copies, new ones
    #[arg(long, value_name = "BOARD", conflicts_with = "size")]
    #[arg(allow_hyphen_values = true, hide_short_help = true)]
    like: Option<String>,
    /// The cells of --like that mean empty, such as --empty=-1
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "like")]
    #[arg(allow_hyphen_values = true, hide_short_help = true)]
    empty: Vec<String>,
    /// The cells of --like that mean a wall or a hole, such as X
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "like")]
    #[arg(allow_hyphen_values = true, hide_short_help = true)]
    wall: Vec<String>,
    /// The states of a hand, 2 to 10 [default: 4]
    #[arg(long, value_name = "K", help_heading = "Clock")]
    states: Option<u8>,
    /// Shisen: the pairs on each board [default: as many as fit, up to 26]
    #[arg(long, value_name = "P", help_heading = "Tiles", hide_short_help = true)]
    pairs: Option<usize>,
    /// The share of the cells that are walls, or holes [default: 0]
    #[arg(long, value_name = "FRACTION", help_heading = "Tiles", hide_short_help = true)]
    walls: Option<f64>,
    /// Onet: the tiles of each name [default: 4]
    #[arg(long, value_name = "N", help_heading = "Tiles", hide_short_help = true)]
    copies: Option<usize>,
    /// Onet: the share of random games that clear each solvable board, such as ..0.5
    #[arg(long, value_name = "MIN..MAX", value_parser = parse::shares, help_heading = "Tiles", hide_short_help = true)]
    win_rate: Option<RangeInclusive<f64>>,
    /// The same as +inside: onet's paths must stay on the board
    #[arg(long, help_heading = "Tiles", hide_short_help = true)]
    inside: bool,
    #[command(flatten)]
    output: OutputFlags,
}

impl GenerateArgs {
    pub fn into_job(self, on_drawn_seed: impl FnOnce(u64)) -> Result<Generate, String> {
        let inside = if self.inside { "+inside" } else { "" };
        let variant = format!("{}{inside}", self.variant).parse::<Variant>();
        let variant = variant.map_err(|cause| format!("--inside: {cause}"))?;
        let mut options = ReadOptions::default();
        options.puzzle = Some(variant);
        options.states = self.states;
        options.empty = self.empty;
        options.wall = self.wall;
        let like = self.like.map(|text| Board::parse_with(&text, &options)).transpose();
        let like = like.map_err(|cause| format!("--like: {cause}"))?;
        let seed = self.seed.unwrap_or_else(|| {
            // Short enough to type, and to survive a spreadsheet.
            let seed = RandomState::new().hash_one(()) >> 16;
            on_drawn_seed(seed);
            seed
        });
        let mut job = Generate::new(variant, self.count, seed);
        let recipe = &mut job.recipe;
        recipe.size = self.size.unwrap_or(recipe.size);
        recipe.copies = self.copies;
        recipe.difficulty = self.difficulty;
        recipe.states = self.states;
        recipe.pairs = self.pairs;
        recipe.walls = self.walls;
        recipe.like = like;
        recipe.win_rate = self.win_rate;
        job.with = self.with;
        job.impossible = self.impossible;
        job.unique = self.unique;
        job.ramp = self.ramp;
        job.exclude = self.exclude;
        job.id_prefix = self.id_prefix;
        job.output = self.output.into_output(false);
        Ok(job)
    }
}

#[derive(Args)]
#[command(after_help = "Example: puzzlekey verify boards.csv --answers replies.csv")]
#[command(after_long_help = "\
Replays each record's answer and moves (either or both), checks its proof if it has one, and writes
id, kind, verdict, expected, reason. The verdict is correct, not_optimal, wrong, missing, invalid
or undecided. The exit code is 0 only if every one is correct.

Examples:
  puzzlekey verify homework.csv --answer-field reply --keep student
  puzzlekey verify boards.jsonl --answers replies.csv -o grades.csv
  puzzlekey verify set.csv --answers batch.jsonl --sample-mark=-s --with reward --by model
  puzzlekey solve boards.csv --with board,moves,proof | puzzlekey verify")]
pub struct VerifyArgs {
    /// Take the answers from FILE, matched by id
    ///
    /// A batch output of OpenAI, vLLM, Anthropic or Gemini needs no other flag
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The answer's column or key [default: answer]
    #[arg(long, value_name = "FIELD")]
    answer_field: Option<String>,
    /// The column or key of the moves [default: moves]
    #[arg(long, value_name = "FIELD", hide_short_help = true)]
    moves_field: Option<String>,
    /// Find the answer in free text
    ///
    /// The text's last <answer>…</answer>, \boxed{…} or Answer: … is graded
    #[arg(long)]
    extract: bool,
    /// Write a row for each record of --answers
    ///
    /// A board may then have many. A * in --answer-field, as in choices.*.text, gives each item a row
    #[arg(long, requires = "answers")]
    each_answer: bool,
    /// The column or key of the id in --answers
    #[arg(long, value_name = "FIELD", requires = "answers", hide_short_help = true)]
    answers_id_field: Option<String>,
    /// An answer's id ends before its last TEXT: with -s, q1-s0 answers q1
    #[arg(long, value_name = "TEXT", requires = "answers")]
    #[arg(allow_hyphen_values = true, hide_short_help = true)]
    sample_mark: Option<String>,
    /// Grade a count or an order that comes without its moves as missing
    #[arg(long, value_name = "WHAT", value_parser = ["moves"], hide_short_help = true)]
    require: Option<String>,
    /// More columns: score adds steps, left and board_after, and reward adds reward and cause
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = ["score", "reward"], hide_short_help = true)]
    with: Vec<String>,

    /// A table of scores by these fields
    ///
    /// The fields are found as those of --keep are, and kind is the board's. The table goes to standard error
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    by: Vec<String>,
    /// What the answers call the first row and column
    #[arg(long, value_name = "0|1", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=1), hide_short_help = true)]
    base: u8,
    /// With grid, a clock's moves are a count of presses for each cell
    #[arg(long, value_name = "FORM", default_value = "list", value_parser = one_of(MOVES_AS), hide_short_help = true)]
    moves_as: MovesAs,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    rows: RowFlags,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    answers_read: AnswersFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl VerifyArgs {
    pub fn into_job(self) -> Verify {
        let mut job = Verify::default();
        job.inputs = self.inputs.into_inputs(None);
        job.output = self.output.into_output(self.rows.raw_cells);
        job.answers = self.answers;
        job.answer_field = self.answer_field;
        job.moves_field = self.moves_field;
        job.extract = self.extract;
        job.each_answer = self.each_answer;
        job.answers_id_field = self.answers_id_field;
        job.answers_options = self.answers_read.into_options();
        job.sample_mark = self.sample_mark;
        job.require_moves = self.require.is_some();
        job.with_score = self.with.contains(&"score".into());
        job.with_reward = self.with.contains(&"reward".into());
        job.by = self.by;
        job.base = self.base;
        job.moves_as = self.moves_as;
        job.keep = self.rows.keep();
        job.fail_fast = self.rows.fail_fast;
        job.summary = self.rows.summary;
        job.search = self.search.into_search();
        job
    }
}

#[derive(Args)]
#[command(after_help = "Example: puzzlekey stats train.csv test.csv")]
pub struct StatsArgs {
    /// Print one JSON object in place of the tables
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    inputs: InputFlags,

    #[command(flatten)]
    search: SearchFlags,
}

impl StatsArgs {
    pub fn into_job(self) -> Stats {
        let mut job = Stats::default();
        job.inputs = self.inputs.into_inputs(None);
        job.search = self.search.into_search();
        job
    }
}

#[derive(Args)]
#[command(after_help = "Example: puzzlekey show --board NRYN/ARYA")]
#[command(after_long_help = "\
Examples:
  puzzlekey show --board NRYN/ARYA
  puzzlekey show boards.csv --id 7 --id 12
  puzzlekey show week1.csv --title 'Week 1' -o key.html     Puzzle sheets, then the answers")]
pub struct ShowArgs {
    /// Show this one board, in place of files
    #[arg(long, value_name = "TEXT", conflicts_with = "paths")]
    board: Option<String>,
    /// Show only the records with this id; may be repeated
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    id: Vec<String>,
    /// The most records to show; 0 for all [default: 100, and all with -o]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Write a page to print to FILE.html
    ///
    /// FILE.txt gets the screen's text
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only the puzzles, or only the answers
    #[arg(long, value_parser = one_of(PARTS), hide_short_help = true)]
    part: Option<Part>,
    /// The page's title [default: Puzzles]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl ShowArgs {
    pub fn into_job(self) -> Show {
        let mut job = Show::default();
        if self.output.is_none() && std::io::stdout().is_terminal() {
            let refuses_colour =
                std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
            job.colour =
                !refuses_colour && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
            job.width = console::Term::stdout().size().1.into();
        }
        job.inputs = self.inputs.into_inputs(self.board);
        job.search = self.search.into_search();
        job.ids = self.id;
        job.limit = self.limit;
        job.path = self.output;
        job.part = self.part;
        job.title = self.title;
        job
    }
}
