//! Lets a job read from a reader that it only borrows.
//!
//! A job's own threads may outlive it, so they cannot hold a borrow. A thread that is waited for
//! holds the reader, and passes its bytes on.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::live::Pipe;

const PIECE: usize = 64 << 10;

/// Some bytes, none at the end, or an error.
type Piece = io::Result<Vec<u8>>;

/// Clones read from one stream.
#[derive(Clone, Debug)]
pub struct LentStream(Arc<Mutex<Inbox>>);

#[derive(Debug)]
struct Inbox {
    /// Each message asks for one piece, and says where to send it. `None` ends the loan.
    requests: SyncSender<Option<SyncSender<Piece>>>,
    /// Where the piece that has been asked for will come.
    awaited: Option<Receiver<Piece>>,
    arrived: Option<Piece>,
    unread: Cursor<Vec<u8>>,
}

/// Calls `user` with a stream of the bytes of `reader`. Returns once `user` has, and no read is
/// under way.
pub fn lend<T>(reader: impl Read + Send, user: impl FnOnce(LentStream) -> T) -> io::Result<T> {
    let (requests, asked) = sync_channel(1);
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, move || serve(reader, &asked))?;
        let _loan = Loan(requests.clone());
        Ok(user(LentStream(Arc::new(Mutex::new(Inbox {
            requests,
            awaited: None,
            arrived: None,
            unread: Cursor::default(),
        })))))
    })
}

/// Ends the loan when dropped, however many streams are left.
struct Loan(SyncSender<Option<SyncSender<Piece>>>);

impl Drop for Loan {
    fn drop(&mut self) {
        let _ = self.0.send(None);
    }
}

fn serve(mut reader: impl Read, requests: &Receiver<Option<SyncSender<Piece>>>) {
    let mut buffer = vec![0; PIECE];
    while let Ok(Some(asker)) = requests.recv() {
        let piece = reader.read(&mut buffer).map(|length| buffer[..length].to_vec());
        let _ = asker.send(piece);
    }
}

impl Inbox {
    /// Waits up to so long for something to read, and returns whether there is.
    fn fetch(&mut self, wait: Duration) -> bool {
        if self.arrived.is_some() || self.unread.position() < self.unread.get_ref().len() as u64 {
            return true;
        }
        let awaited = self.awaited.get_or_insert_with(|| {
            let (sender, answer) = sync_channel(1);
            // If the lender has gone, the sender is dropped, and the answer says so.
            drop(self.requests.send(Some(sender)));
            answer
        });
        self.arrived = match awaited.recv_timeout(wait) {
            Ok(piece) => Some(piece),
            Err(RecvTimeoutError::Timeout) => return false,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(io::Error::other("the stream was taken back")))
            }
        };
        self.awaited = None;
        true
    }
}

impl Pipe for LentStream {
    fn is_ready(&mut self, wait: Duration) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).fetch(wait)
    }
}

impl Read for LentStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut inbox = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        inbox.fetch(Duration::MAX);
        if let Some(piece) = inbox.arrived.take() {
            inbox.unread = Cursor::new(piece?);
        }
        inbox.unread.read(buffer)
    }
}
