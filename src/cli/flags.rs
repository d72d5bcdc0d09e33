//! The groups of flags that several commands share, and the parsers of flags' values.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Args, Command, ValueEnum};
use puzzlekey::{
    Column, Format, Header, InputFormat, Inputs, Keep, Kind, Output, ReadOptions, Search, Stage,
    Variant, parse,
};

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
    /// The format of the inputs; text has a board on each line, and blocks has a row on each line
    #[arg(long, value_name = "FORMAT", value_parser = one_of(INPUT_FORMATS), hide_short_help = true)]
    input_format: Option<InputFormat>,
    /// The character between CSV cells, or 'tab'
    #[arg(long, value_name = "CHAR", value_parser = delimiter, hide_short_help = true)]
    delimiter: Option<u8>,
    /// The character before a quote inside a quoted cell; Spark and MySQL write \
    #[arg(long, value_name = "CHAR", value_parser = character, hide_short_help = true)]
    escape: Option<u8>,
    /// The line on which a table's header is, or none; the lines above it are skipped
    #[arg(long, value_name = "LINE|none", value_parser = header, hide_short_help = true)]
    header: Option<Header>,
    /// The text's encoding: utf-8, utf-16le, utf-16be, cp949, windows-1252, ...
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
    #[arg(long, value_name = "RxC", value_parser = parse::size, hide_short_help = true)]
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
    /// and +press=lines; and onet+inside, +fall and +fall=up, left, right, up-down, down-up, left-right or right-left
    #[arg(long, value_name = "NAME", value_parser = KindParser, hide_possible_values = true)]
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
    #[arg(long, value_name = "CHAR", value_parser = delimiter, hide_short_help = true)]
    answers_delimiter: Option<u8>,
    /// The character before a quote inside a quoted cell
    #[arg(long, value_name = "CHAR", value_parser = character, hide_short_help = true)]
    answers_escape: Option<u8>,
    /// The line of their header, or none
    #[arg(long, value_name = "LINE|none", value_parser = header, hide_short_help = true)]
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
    /// The output's format [default: FILE's extension, else csv if the first input is CSV, else jsonl]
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
    /// Give a board up as undecided after N candidate solutions (clock) or search steps (onet)
    ///
    /// The default gives up within about a minute: it is 2^32, and 2^26 for tiles that fall
    #[arg(long, value_name = "N", value_parser = parse::count, hide_short_help = true)]
    max_search: Option<u64>,
}

impl SearchFlags {
    pub fn into_search(self) -> Search {
        let mut search = Search::default();
        search.max_search = self.max_search;
        search
    }
}

/// One of a few names, which help and completions list.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let choices = choices.to_vec();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(move |given| {
        let chosen = choices.iter().find(|(name, _)| *name == given);
        chosen.map(|(_, value)| *value).ok_or("not a choice")
    })
}

pub fn column() -> impl TypedValueParser<Value = Column> {
    let names = Column::choices().map(|(_, name, _)| PossibleValue::new(name));
    let as_column = PossibleValue::new("win_rate").hide(true);
    PossibleValuesParser::new(names.chain([as_column])).try_map(|name| name.parse::<Column>())
}

pub fn columns_help() -> String {
    let lines = Column::choices().map(|(_, name, help)| format!("\n  {name:12} {help}"));
    format!("More columns, such as board,moves,proof\n{}", String::from_iter(lines))
}

/// The names by which people know the puzzles, in small letters alone.
const OTHER_NAMES: [(&[&str], &str); 2] = [
    (&["lightsout", "lights", "flip"], "Lights Out is called 'clock' here"),
    (
        &["shisensho", "sichuan", "mahjongconnect", "pikachu"],
        "with the classic two bends it is called 'onet' here, and with one bend 'shisen'",
    ),
];

/// A puzzle's name and its rules. One of its other names gets a tip.
#[derive(Clone)]
pub struct KindParser;

impl TypedValueParser for KindParser {
    type Value = Variant;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Variant, clap::Error> {
        if value.to_string_lossy().contains('+') {
            return Variant::from_str.parse_ref(command, arg, value);
        }
        let choices = Vec::from_iter(Kind::ALL.iter().map(|&kind| (kind.name(), kind.into())));
        one_of(&choices).parse_ref(command, arg, value).map_err(|mut error| {
            let letters = value.to_string_lossy().to_lowercase().replace(['-', '_', ' '], "");
            if let Some((_, tip)) = OTHER_NAMES.iter().find(|(names, _)| names.contains(&&*letters))
            {
                error.remove(ContextKind::SuggestedValue);
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Kind::ALL.iter().map(|kind| PossibleValue::new(kind.name()))))
    }
}

pub fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [byte] => Ok(*byte),
        _ => Err("expected one ASCII character, or 'tab'"),
    }
}

pub fn character(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        [byte] => Ok(*byte),
        _ => Err("expected one ASCII character"),
    }
}

pub fn header(text: &str) -> Result<Header, &'static str> {
    match text.parse() {
        Ok(line @ 1..) => Ok(Header::Line(line)),
        _ if text.eq_ignore_ascii_case("none") => Ok(Header::None),
        _ => Err("expected a line's number, counted from 1, or 'none'"),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 3600 or 0.5")
}

pub fn stage(text: &str) -> Result<Stage, &'static str> {
    match text {
        "piece" => Ok(Stage::Piece),
        "join" => Ok(Stage::Join),
        _ => parse::count(text.strip_prefix("split=").ok_or("not a stage")?).map(Stage::Split),
    }
}

pub fn edition(text: &str) -> Result<(), &'static str> {
    if text == "2" { Ok(()) } else { Err("there is one generator; leave --edition out") }
}
