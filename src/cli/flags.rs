//! The groups of flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use puzzlekey::{Format, Header, InputFormat, Inputs, Keep, Output, ReadOptions, Search, Variant};

use super::values::{self, one_of};

const FORMATS: &[(&str, Format)] = &[
    ("csv", Format::Csv),
    ("tsv", Format::Tsv),
    ("jsonl", Format::Jsonl),
    ("parquet", Format::Parquet),
];
const INPUT_FORMATS: &[(&str, InputFormat)] = &[
    ("csv", InputFormat::Csv),
    ("tsv", InputFormat::Tsv),
    ("jsonl", InputFormat::Jsonl),
    ("json", InputFormat::Json),
    ("text", InputFormat::Text),
    ("blocks", InputFormat::Blocks),
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

#[derive(Args)]
#[command(next_help_heading = "Running", next_display_order = 900)]
pub struct RunFlags {
    /// Worker threads [default: every core that the process may use]
    #[arg(short, long, global = true, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=1024), hide_default_value = true)]
    pub jobs: u16,
    /// When to draw a progress bar; with no terminal, auto logs a line a minute instead
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(hide_short_help = true)]
    pub progress: When,
    /// No progress and no summary; warnings and errors still show
    #[arg(short, long, global = true, hide_short_help = true)]
    pub quiet: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reading (each is detected unless given)")]
pub struct ReadFlags {
    /// The syntax of the inputs; text has a board on each line, and blocks a row
    #[arg(long, value_name = "FORMAT", value_parser = one_of(INPUT_FORMATS), hide_short_help = true)]
    input_format: Option<InputFormat>,
    /// The character between CSV cells, or 'tab'
    #[arg(long, value_name = "CHAR", value_parser = values::delimiter, hide_short_help = true)]
    delimiter: Option<u8>,
    /// The character before a quote inside a quoted cell; Spark and MySQL write \
    #[arg(long, value_name = "CHAR", value_parser = values::character, hide_short_help = true)]
    escape: Option<u8>,
    /// The line of a table's header, with those above passed over; or none
    #[arg(long, value_name = "LINE|none", value_parser = values::header, hide_short_help = true)]
    header: Option<Header>,
    /// utf-8, utf-16le, utf-16be, cp949, windows-1252, ...
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    encoding: Option<String>,
    /// The key of a JSON document that holds its records, when several could
    #[arg(long, value_name = "FIELD", hide_short_help = true)]
    records: Option<String>,
    /// The column or key of the board
    ///
    /// Dots reach into JSON, as in metadata.board
    #[arg(long, value_name = "FIELD")]
    board_field: Option<String>,
    /// The column or key of the id [default: id, else the record's number]
    #[arg(long, value_name = "FIELD", hide_short_help = true)]
    id_field: Option<String>,
    /// The shape of boards written with no row breaks or as blocks, such as 4x6 or 8
    #[arg(long, value_name = "RxC", value_parser = values::size, hide_short_help = true)]
    size: Option<(usize, usize)>,
    /// A clock's states, 2 to 10 [default: 4]
    ///
    /// A record's own states field wins
    #[arg(long, value_name = "K")]
    states: Option<u8>,
    /// The column or key of a record's states [default: states]
    #[arg(long, value_name = "FIELD", hide_short_help = true)]
    states_field: Option<String>,
    /// The symbols of a clock's hands from 0 up, such as .O; 10 makes "all on" the goal
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true, hide_short_help = true)]
    cells: Option<String>,
    /// clock, shisen or onet, with any rules: clock+wrap
    ///
    /// The puzzle holds for the records whose kind names none. The rules are clock+holes, +wrap, +press=010/101/010
    /// and +press=lines; and onet+inside, +fall and +fall=up, left or right
    #[arg(long, value_name = "NAME", value_parser = values::KindParser, hide_possible_values = true)]
    puzzle: Option<Variant>,
    /// Add +inside to every onet board's kind: paths must stay on the board
    #[arg(long, hide_short_help = true)]
    inside: bool,
    /// The cells of tile boards that mean empty, such as --empty=-1,null; 0 is then a tile unless listed
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, hide_short_help = true)]
    empty: Vec<String>,
    /// The cells that mean a wall or a hole, such as X
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, hide_short_help = true)]
    wall: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Reading --answers (as the flags for the boards)")]
#[group(requires = "answers")]
pub struct AnswersFlags {
    /// The syntax of the answers
    #[arg(long, value_name = "FORMAT", value_parser = one_of(INPUT_FORMATS), hide_short_help = true)]
    answers_input_format: Option<InputFormat>,
    /// The character between their cells
    #[arg(long, value_name = "CHAR", value_parser = values::delimiter, hide_short_help = true)]
    answers_delimiter: Option<u8>,
    /// The character before a quote inside a quoted cell
    #[arg(long, value_name = "CHAR", value_parser = values::character, hide_short_help = true)]
    answers_escape: Option<u8>,
    /// The line of their header, or none
    #[arg(long, value_name = "LINE|none", value_parser = values::header, hide_short_help = true)]
    answers_header: Option<Header>,
    /// The encoding of the answers
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    answers_encoding: Option<String>,
    /// The key of a JSON document that holds them
    #[arg(long, value_name = "FIELD", hide_short_help = true)]
    answers_records: Option<String>,
}

impl AnswersFlags {
    pub fn into_options(self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.format = self.answers_input_format;
        options.delimiter = self.answers_delimiter;
        options.escape = self.answers_escape;
        options.header = self.answers_header;
        options.encoding = self.answers_encoding;
        options.records = self.answers_records;
        options
    }
}

#[derive(Args)]
pub struct InputFlags {
    /// Files, folders, or - for standard input [default: -]
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    paths: Vec<PathBuf>,
    /// Go into the subfolders of folders
    #[arg(short, long, help_heading = "Folders", hide_short_help = true)]
    recursive: bool,
    /// Pass over a folder's files that changed more recently: they may still be arriving
    #[arg(long, value_name = "SECONDS", help_heading = "Folders", hide_short_help = true)]
    min_age: Option<u64>,
    #[command(flatten)]
    read: ReadFlags,
}

impl InputFlags {
    pub fn into_inputs(self, board: Option<String>) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.paths = self.paths;
        inputs.board = board;
        inputs.recursive = self.recursive;
        inputs.min_age = self.min_age.map(Duration::from_secs);
        let options = &mut inputs.options;
        let flags = self.read;
        options.format = flags.input_format;
        options.delimiter = flags.delimiter;
        options.encoding = flags.encoding;
        options.board_field = flags.board_field;
        options.id_field = flags.id_field;
        options.size = flags.size;
        options.states = flags.states;
        options.escape = flags.escape;
        options.records = flags.records;
        options.header = flags.header;
        options.states_field = flags.states_field;
        options.cells = flags.cells;
        options.puzzle = flags.puzzle;
        options.inside = flags.inside;
        options.empty = flags.empty;
        options.wall = flags.wall;
        inputs
    }
}

#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub struct OutputFlags {
    /// Write to FILE [default: standard output]
    ///
    /// The file is written whole or not at all. Its extension gives the format; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: FILE's extension, else csv if the first input is CSV, else jsonl]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(FORMATS), hide_short_help = true)]
    format: Option<Format>,
}

impl OutputFlags {
    pub fn into_output(self, raw_cells: bool) -> Output {
        let mut output = Output::default();
        output.path = self.output;
        output.format = self.format;
        output.raw_cells = raw_cells;
        output
    }
}

/// The flags of the commands that write a row for each record.
#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub struct RowFlags {
    /// Copy these input fields, after ours
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    keep: Vec<String>,
    /// Copy every input field
    #[arg(long, hide_short_help = true)]
    keep_all: bool,
    /// Put no ' before CSV cells that a spreadsheet would run as formulas
    #[arg(long, hide_short_help = true)]
    pub raw_cells: bool,
    /// Write the run's summary to FILE as JSON, even if the run fails
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub summary: Option<PathBuf>,
    /// Stop at the first bad record, with exit code 2
    #[arg(long, help_heading = "Running", hide_short_help = true)]
    pub fail_fast: bool,
}

impl RowFlags {
    pub fn keep(&self) -> Keep {
        let mut keep = Keep::default();
        keep.fields = self.keep.clone();
        keep.all = self.keep_all;
        keep
    }
}

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct SearchFlags {
    /// The most first rows (clock) or steps (onet) for one board; past it, the board is undecided
    ///
    /// The default gives up within about a minute: it is 2^32, and 2^26 for tiles that fall
    #[arg(long, value_name = "N", value_parser = values::count, hide_short_help = true)]
    max_search: Option<u64>,
}

impl SearchFlags {
    pub fn into_search(self) -> Search {
        let mut search = Search::default();
        search.max_search = self.max_search;
        search
    }
}
