//! Why a job could not finish.
//!
//! Inside the library that is a [`Failure`], which keeps its kind, place and cause apart. It
//! becomes the public [`Error`], which has fewer kinds, as the job returns.

use std::fmt::{self, Display};
use std::io;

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

#[derive(Debug)]
pub enum Failure {
    Options(String),
    /// An input cannot be read on, from this line if one is known.
    Unreadable {
        name: String,
        line: Option<u64>,
        cause: String,
    },
    /// One record ends the run. The message is its row's, which starts with the record's place.
    Record(String),
    /// What was read will not do, and no one place is to blame.
    Data(String),
    Unwritable {
        name: String,
        cause: String,
    },
    Internal(String),
    Interrupted,
    ClosedPipe,
}

impl Failure {
    pub fn input(name: impl Display, cause: impl Display) -> Self {
        Self::Unreadable { name: name.to_string(), line: None, cause: cause.to_string() }
    }

    pub fn output(name: impl Display, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Unwritable { name: name.to_string(), cause: cause.to_string() },
        }
    }

    /// Whether its message says which input it is about.
    pub fn names_input(&self) -> bool {
        matches!(self, Self::Unreadable { .. } | Self::Record(_))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Options(message)
            | Self::Record(message)
            | Self::Data(message)
            | Self::Internal(message) => f.write_str(message),
            Self::Unreadable { name, line: None, cause } => write!(f, "{name}: {cause}"),
            Self::Unreadable { name, line: Some(line), cause } => {
                write!(f, "{name}:{line}: {cause}")
            }
            Self::Unwritable { name, cause } => write!(f, "cannot write {name}: {cause}"),
            Self::Interrupted => f.write_str("interrupted"),
            Self::ClosedPipe => f.write_str("the output pipe was closed"),
        }
    }
}
