//! Why a job could not finish, as a program is told.

use std::fmt;

use super::failure::Failure;
use super::words::printable;

/// Why a job could not finish. A bad record is no error: it becomes an `invalid` row.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The options contradict each other, or ask for what does not exist.
    Options(String),
    /// An input cannot be read to its end. The message names the file and the cause.
    Input(String),
    /// An output cannot be written. The message names the file and the cause.
    Output(String),
    /// The system refused a thread, or puzzlekey has a bug.
    Internal(String),
    /// [`Runner::interrupt`](crate::Runner::interrupt) was called.
    Interrupted,
    /// Whatever was reading the output has gone.
    ClosedPipe,
    /// [`Solve::time_limit`](crate::Solve::time_limit) has passed. What was finished stays.
    OutOfTime,
}

impl Error {
    /// The error's message is safe to print, whatever the input held.
    pub(crate) fn of(failure: Failure) -> Self {
        let message = printable(&failure.to_string());
        match failure {
            Failure::Options(_) => Self::Options(message),
            Failure::Unreadable { .. } | Failure::Record(_) | Failure::Data(_) => {
                Self::Input(message)
            }
            Failure::Unwritable { .. } => Self::Output(message),
            Failure::Internal(_) => Self::Internal(message),
            Failure::Interrupted => Self::Interrupted,
            Failure::ClosedPipe => Self::ClosedPipe,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Options(message)
            | Self::Input(message)
            | Self::Output(message)
            | Self::Internal(message) => f.write_str(message),
            Self::Interrupted => Failure::Interrupted.fmt(f),
            Self::ClosedPipe => Failure::ClosedPipe.fmt(f),
            Self::OutOfTime => f.write_str("stopped at the time limit"),
        }
    }
}

impl std::error::Error for Error {}
