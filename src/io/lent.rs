//! Lets a job read from a reader that it only borrows.
//!
//! A job's own threads may outlive it, so they cannot hold a borrow. A thread that is waited for
//! holds the reader, and passes its bytes on.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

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
    unread: Cursor<Vec<u8>>,
}

/// Calls `user` with a stream of the bytes of `reader`. Returns once `user` has, and no read is
/// under way.
pub fn lend<T>(reader: impl Read + Send, user: impl FnOnce(LentStream) -> T) -> io::Result<T> {
    let (requests, asked) = sync_channel(1);
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, move || serve(reader, &asked))?;
        let _loan = Loan(requests.clone());
        Ok(user(LentStream(Arc::new(Mutex::new(Inbox { requests, unread: Cursor::default() })))))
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

impl Read for LentStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut inbox = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if inbox.unread.position() == inbox.unread.get_ref().len() as u64 {
            let (sender, answer) = sync_channel(1);
            // If the lender has gone, the sender is dropped, and the answer says so.
            drop(inbox.requests.send(Some(sender)));
            let piece = answer.recv().map_err(|_| io::Error::other("the stream was taken back"))?;
            inbox.unread = Cursor::new(piece?);
        }
        inbox.unread.read(buffer)
    }
}
