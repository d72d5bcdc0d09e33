//! One job in three steps, for a scheduler that knows nothing of boards. See docs/spark.md.
//!
//! ```text
//! inputs ── split ─┬─ piece ── rows, report ─┬─ join ── warnings, summary, exit code
//!                  └─ piece ── rows, report ─┘
//! ```

use std::io::BufReader;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::options::{Solve, Stage};
use super::rows::KeyRows;
use crate::base::{Failure, Note};
use crate::engine::{
    Batch, Batches, Context, InputColumns, Survey, Tally, for_each_in, no_such_field,
};
use crate::io::{PassedOver, Sink};
use crate::read::{PieceRecords, ReadRequest};
use crate::write::Format;

/// Records in a row of one input. The last piece has none.
#[derive(Serialize, Deserialize)]
struct Piece {
    survey: Survey,
    content: Option<PieceRecords>,
    first_number: u64,
    report: Report,
}

#[derive(Default, Serialize, Deserialize)]
struct Report {
    /// What the split has said already, and what it passed over.
    told: Vec<Note>,
    passed_over: Vec<(String, String)>,
    notes: Vec<Note>,
    tally: Tally,
    /// The kept fields that no record of the piece has, and the fields that there are.
    unseen: Vec<String>,
    fields: String,
    /// The message of the record that has ended the run.
    stopped_by: Option<String>,
}

pub fn run(stage: Stage, context: &Context, job: &Solve, sink: &mut Sink) -> Result<(), Failure> {
    let format = job.output.format.unwrap_or(Format::Jsonl);
    if !format.is_text() {
        let cause = "a key in parts is text; give --format jsonl, csv or tsv";
        return Err(Failure::Options(cause.into()));
    }
    match stage {
        Stage::Split(bytes) => split(context, job, bytes, sink),
        Stage::Piece => {
            let mut pieces = read_lines(context)?.into_iter();
            pieces.try_for_each(|piece| solve_piece(context, job, format, piece, sink))
        }
        Stage::Join => {
            join(context, read_lines(context)?)?;
            sink.write(format.extension().as_bytes())
        }
    }
}

fn split(context: &Context, job: &Solve, piece_bytes: u64, sink: &mut Sink) -> Result<(), Failure> {
    let sources = job.inputs.board_sources(context)?;
    let batches = Batches::new(context, ReadRequest::new(&job.inputs.options), sources);
    let (mut batches, survey) = Survey::of(batches, &job.keep)?;
    InputColumns::of(&survey, &job.keep, &mut batches.request)?;
    let inputs_read = batches.inputs_read.clone();

    let mut piece = Piece { survey, content: None, first_number: 1, report: Report::default() };
    let mut input: Option<Arc<str>> = None;
    let mut bytes = 0;
    let mut records = 0;
    for batch in batches {
        let Batch { chunk, records: range, .. } = batch?;
        for index in range {
            let is_new_input = !input.as_ref().is_some_and(|name| Arc::ptr_eq(name, &chunk.name));
            if is_new_input || bytes >= piece_bytes {
                piece.hand_on(records, sink)?;
                input = Some(chunk.name.clone());
                bytes = 0;
            }
            piece
                .content
                .get_or_insert_with(|| PieceRecords::like(&chunk))
                .add(&chunk, index..index + 1);
            bytes += chunk.raw.spans[index].range().len() as u64 + 1;
            records += 1;
        }
    }
    piece.hand_on(records, sink)?;
    inputs_read.check_unchanged(context)?;

    let spelled = |entry: &PassedOver| (entry.path.display().to_string(), entry.reason.into());
    let passed_over = context.summary().passed_over.iter().map(spelled).collect();
    piece.report = Report { told: context.log.notes(), passed_over, ..Report::default() };
    write_line(&piece, sink)
}

impl Piece {
    /// Writes it if it has records, and empties it for those after the first so many.
    fn hand_on(&mut self, records: u64, sink: &mut Sink) -> Result<(), Failure> {
        if self.content.is_some() {
            write_line(self, sink)?;
        }
        self.content = None;
        self.first_number = records + 1;
        Ok(())
    }
}

fn solve_piece(
    context: &Context,
    job: &Solve,
    format: Format,
    Piece { survey, content, first_number, mut report }: Piece,
    sink: &mut Sink,
) -> Result<(), Failure> {
    // Only the join can tell which warnings come first.
    let context = &context.aside();

    let mut request = ReadRequest::new(&job.inputs.options);
    let columns = InputColumns::of(&survey, &job.keep, &mut request)?;
    let unseen = columns.unseen.clone();
    let handler = KeyRows::new(context, job, format, columns, None)?;
    let delivery = handler.delivery.clone();
    if first_number == 1 {
        delivery.write_header(context, sink)?;
    }
    let chunk = content.map(|content| content.open(&request)).transpose().map_err(Failure::Data)?;
    let batch = chunk.map(|chunk| Ok(Batch::of(chunk, first_number)));

    let deliver = delivery.deliver_each(context, sink);
    match for_each_in(context, batch.into_iter(), handler, deliver) {
        Err(Failure::Record(message)) => report.stopped_by = Some(message),
        outcome => _ = outcome?,
    }
    report.notes = context.log.notes();
    report.tally = context.summary().tally;
    report.unseen = unseen.names();
    report.fields = unseen.others;
    write_line(&report, sink)
}

fn join(context: &Context, mut reports: Vec<Report>) -> Result<(), Failure> {
    let last = reports.last_mut().ok_or_else(|| Failure::Data("no piece has reported".into()))?;
    for note in last.told.drain(..) {
        context.log.keep(note);
    }
    // The process ends with the summary, which these few words are to last for.
    let entry =
        |(path, reason): (String, String)| PassedOver { path: path.into(), reason: reason.leak() };
    context.update(|summary| summary.passed_over = last.passed_over.drain(..).map(entry).collect());
    let mut unseen = last.unseen.clone();
    let fields = last.fields.clone();

    for report in reports {
        for note in report.notes {
            context.log.tell(note);
        }
        context.update(|summary| summary.add(report.tally));
        unseen.retain(|name| report.unseen.contains(name));
        if let Some(message) = report.stopped_by {
            return Err(Failure::Record(message));
        }
    }
    match unseen.first() {
        Some(name) if context.summary().records > 0 => Err(no_such_field(name, &fields)),
        _ => Ok(()),
    }
}

fn read_lines<T: DeserializeOwned>(context: &Context) -> Result<Vec<T>, Failure> {
    let name = context.stdin.name();
    let stream = context.stdin.open().map_err(|cause| Failure::input(&name, cause))?;
    let values = serde_json::Deserializer::from_reader(BufReader::new(stream)).into_iter();
    values.collect::<Result<_, _>>().map_err(|cause| Failure::input(&name, cause))
}

fn write_line(value: &impl Serialize, sink: &mut Sink) -> Result<(), Failure> {
    let line =
        serde_json::to_string(value).map_err(|cause| Failure::Internal(cause.to_string()))?;
    sink.write((line + "\n").as_bytes())
}
