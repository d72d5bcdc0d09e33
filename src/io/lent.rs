//! Lets a job read from a reader that it only borrows.
//!
//! A job's own threads may outlive it, so they cannot hold a borrow. A thread that is waited for
//! holds the reader, and copies it into a pipe.

use std::io::{self, BufReader, PipeReader, Read};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::platform::duplicate;
use super::source::Source;
use super::stream::Stream;

/// Calls `job` with a source of the bytes of `reader`. Returns once `job` has, and no read is
/// under way.
pub fn lend<T>(reader: impl Read + Send, job: impl FnOnce(Source) -> T) -> io::Result<T> {
    let (pipe, mut writer) = io::pipe()?;
    let (begin, begun) = channel();
    let (report, outcome) = channel();
    let copy = move || {
        if begun.recv().is_ok() {
            let mut reader = BufReader::with_capacity(64 << 10, reader);
            let _ = report.send(io::copy(&mut reader, &mut writer));
        }
    };
    let file = duplicate(&pipe)?;
    let borrowed = Borrowed { pipe, begin: Some(begin), outcome };
    std::thread::scope(|scope| {
        let loan = Loan(Source::given(Stream::of_file(borrowed, file)?));
        std::thread::Builder::new().spawn_scoped(scope, copy)?;
        Ok(job(loan.0.clone()))
    })
}

/// Closes the pipe when dropped, if the job has not opened it.
struct Loan(Source);

impl Drop for Loan {
    fn drop(&mut self) {
        drop(self.0.open());
    }
}

struct Borrowed {
    pipe: PipeReader,
    /// A reader that the job does not need is left alone.
    begin: Option<Sender<()>>,
    outcome: Receiver<io::Result<u64>>,
}

impl Read for Borrowed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(begin) = self.begin.take() {
            let _ = begin.send(());
        }
        let read = self.pipe.read(buffer)?;
        if read == 0 {
            // The pipe also closes when the reader fails, which must not pass for its end.
            self.outcome.recv().map_err(|_| io::Error::other("the stream was taken back"))??;
        }
        Ok(read)
    }
}
