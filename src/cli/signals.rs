//! The signals that end a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

#[derive(Clone, Default)]
pub struct Signals {
    /// Set by the handler itself, so that nothing can be committed between the signal and the flag.
    pub has_arrived: Arc<AtomicBool>,
    number: Arc<AtomicUsize>,
}

impl Signals {
    /// Catches the signals, but for those that were ignored at the start, as under `nohup`.
    pub fn catch() -> Self {
        let signals = Self::default();
        let ignored = ignored_at_start();
        let mut numbers = vec![SIGINT, SIGTERM];
        // Where `nohup` cannot be seen, catching SIGHUP would undo it.
        if ignored.is_some() {
            numbers.push(SIGHUP);
        }
        // Caught, so that a file size limit is a write error like any other.
        let _ = flag::register(SIGXFSZ, Arc::default());
        numbers.retain(|number| ignored.unwrap_or(0) & 1 << (number - 1) == 0);
        for number in numbers {
            // Without a handler the signal still ends the run, only less tidily.
            let _ = flag::register_usize(number, signals.number.clone(), number as usize);
            let _ = flag::register(number, signals.has_arrived.clone());
        }
        signals
    }

    /// The exit code that a shell gives for the signal that has arrived, if one has.
    pub fn exit_code(&self) -> Option<u8> {
        let number = self.number.load(Ordering::SeqCst) as u8;
        (number != 0).then_some(128 + number)
    }
}

/// Bit n - 1 is set if signal n is ignored. `None` on a system that does not say.
fn ignored_at_start() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
