//! Says how each input would be read, for a script that will solve it in pieces.

use super::options::Solve;
use crate::engine::context::Context;
use crate::io::sink::Sink;
use crate::io::source::Source;
use crate::read::open::OpenInput;
use crate::read::request::Request;
use crate::report::failure::Failure;

pub fn describe_inputs(
    context: &Context,
    job: &Solve,
    sources: &[Source],
    sink: &mut Sink,
) -> Result<(), Failure> {
    for source in sources {
        let opened = OpenInput::new(source, &Request::new(&job.inputs.options))?;
        for note in &opened.dialect.notes {
            context.log.warn(format!("{}: {note}", opened.name));
        }
        let line = serde_json::json!({
            "name": opened.name,
            "is_plain_lines": opened.is_plain_lines(),
            "dialect": opened.dialect,
        });
        sink.write(format!("{line}\n").as_bytes())?;
    }
    sink.commit(context.interrupt())
}
