//! Makes a seeded set of boards.
//!
//! A `trial` first refuses a request that would give a poor set. `plan` then fixes each row's id
//! and whether it is impossible, and keeps repeated and `excluded` boards out. `rows` makes the
//! boards on the workers, each from a random stream of its own, so the threads change nothing.
//! Start with `run`.

pub mod excluded;
pub mod options;
pub mod plan;
pub mod rows;
pub mod trial;

use std::io::{self, Write};

use self::excluded::Excluded;
use self::options::Generate;
use self::plan::{Deduplicator, batches_of};
use self::rows::SetRows;
use super::solve::columns::Column;
use crate::base::{Error, Failure, Stop};
use crate::engine::{Context, Delivery, Job, Runner, StandIn, Summary};
use crate::notation::PlainType;
use crate::write::{Format, TableColumn};

impl Runner {
    /// Writes a set of boards: all of it, or nothing.
    pub fn generate(&self, job: &Generate) -> Result<Summary, Error> {
        self.run(job)
    }

    /// [`Runner::generate`] with `output` in place of standard output.
    ///
    /// ```
    /// use puzzlekey::{Generate, Kind, Runner};
    ///
    /// let mut set = Vec::new();
    /// Runner::new(0)?.generate_stream(&Generate::new(Kind::Shisen, 3, 7), &mut set)?;
    /// assert_eq!(String::from_utf8(set)?.lines().count(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate_stream(&self, job: &Generate, output: impl Write) -> Result<Summary, Error> {
        self.run_on(job, io::empty(), output)
    }
}

impl Job for Generate {
    fn run(&self, context: &Context, stdout: StandIn<'_>) -> Result<(), Failure> {
        self.output.check()?;
        let generator = self.generator(context.interrupt())?;
        self.check(&*generator)?;
        trial::check_labels_are_hidden(self, context)?;
        trial::warn_of_few_boards(self, context)?;
        let quota = self.quota();
        let excluded = Excluded::list(context, self, generator.states())?;
        let steps = self.with_own_seed(&*generator).steps(context.interrupt())?;
        let mut sink = context.open_sink(self.output.path.as_deref(), stdout, &excluded.sources)?;
        let is_deduplicated = self.unique || !excluded.sources.is_empty();
        if is_deduplicated
            || quota > 0
            || self.recipe.may_fail()
            || Column::need_solutions(&self.with)
        {
            sink = sink.spool()?;
        }

        let id_type = if self.id_prefix.is_some() { PlainType::Text } else { PlainType::Integer };
        let mut columns =
            vec![("id", id_type), ("kind", PlainType::Text), ("board", PlainType::Text)];
        if self.states_column(generator.states()).is_some() {
            columns.push(("states", PlainType::Integer));
        }
        columns.extend(self.key_columns().into_iter().flat_map(Column::fields));
        let columns = columns.into_iter().map(TableColumn::from).collect();
        let format = self.output.format_for(Format::Jsonl);
        let delivery = Delivery::new(context, (format, &self.output), columns, false)?;
        delivery.write_header(context, &mut sink)?;

        let taken = excluded.classes(context)?;
        let mut deduplicator =
            is_deduplicated.then(|| Deduplicator::new(context, generator, taken));
        let batches = batches_of(steps).map(move |batch| match &mut deduplicator {
            Some(deduplicator) => deduplicator.fill(batch),
            None => Ok(batch),
        });
        let rows = SetRows(delivery.clone());
        let work = move |batch, stop: &Stop| rows.work(batch, stop);
        context.pipeline.run(batches, work, delivery.deliver_each(context, &mut sink))?;
        delivery.table.write_footer(&mut sink)?;
        sink.commit(context.interrupt())
    }
}
