//! Why a job could not finish, in the kinds that the library itself tells apart. It becomes the
//! public `Error`, whose kinds are fewer and cannot change, as the job returns.

use std::fmt::{self, Display};
use std::io;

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
