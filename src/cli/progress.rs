//! A bar on a terminal, and a plain line a minute in a log.

use std::io::{self, IsTerminal};
use std::time::Duration;

use console::measure_text_width;
use indicatif::{
    HumanBytes, HumanCount, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle,
};
use puzzlekey::{SlowBoard, Summary};

use super::flags::{RunFlags, When};
use super::say;
use super::summary::Verb;

/// The columns that the bar and its percentage take.
const BAR_COLUMNS: usize = 22;

pub struct Progress {
    bar: ProgressBar,
    verb: Verb,
    /// The seconds between lines in a log, and when the next is due.
    log: Option<(f64, f64)>,
}

impl Progress {
    pub fn new(flags: &RunFlags, verb: Verb) -> Self {
        let when = if flags.quiet { When::Never } else { flags.progress };
        let is_terminal = io::stderr().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let target = if when == When::Always || when == When::Auto && is_terminal {
            ProgressDrawTarget::term_like_with_hz(Box::new(console::Term::buffered_stderr()), 10)
        } else {
            ProgressDrawTarget::hidden()
        };
        // Tests cannot wait a minute.
        let given =
            std::env::var("PUZZLEKEY_LOG_SECONDS").ok().and_then(|seconds| seconds.parse().ok());
        let log = (when == When::Auto && !is_terminal)
            .then_some(given.unwrap_or(60.0))
            .map(|every| (every, every));
        Self {
            bar: ProgressBar::with_draw_target(None, target).with_style(style("{msg}")),
            verb,
            log,
        }
    }

    /// Prints above the bar. `ProgressBar::println` would drop the line when there is no bar.
    pub fn note_printer(&self) -> impl Fn(&str) + Send + Sync + 'static {
        let bar = self.bar.clone();
        move |note| bar.suspend(|| say(format_args!("puzzlekey: {note}")))
    }

    pub fn show(&mut self, summary: &Summary) {
        let (done, total) = match self.verb {
            Verb::Generate { count } => (summary.records, Some(count)),
            _ => (summary.bytes_done, summary.bytes_total),
        };
        if let Some((every, due)) = self.log.as_mut().filter(|(_, due)| summary.seconds >= *due) {
            *due = summary.seconds + *every;
            say(format_args!(
                "puzzlekey: {} boards so far, {}",
                HumanCount(summary.records),
                describe(summary, done, total, usize::MAX)
            ));
        }
        if self.bar.is_hidden() {
            return;
        }
        if let Some(total) = total.filter(|&total| Some(total) != self.bar.length()) {
            self.bar.set_length(total);
            self.bar.set_style(style("{wide_bar} {percent:>3}%  {msg}"));
        }
        let columns = usize::from(console::Term::stderr().size().1);
        self.bar.set_message(describe(summary, done, total, columns.saturating_sub(BAR_COLUMNS)));
        // All the input may have been read while boards are still being searched.
        self.bar.set_position(total.map_or(done, |total| done.min(total - total.div_ceil(100))));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

/// The file, bytes, boards a second, time left and the slow board, as far as each is known. The
/// first of them give way if the text is wider than `columns`.
fn describe(summary: &Summary, done: u64, total: Option<u64>, columns: usize) -> String {
    let mut parts = Vec::new();
    if summary.files_total > 0 {
        let place = summary.files_total.min(summary.files.len() as u64 + 1);
        parts.push(format!("file {} of {}", HumanCount(place), HumanCount(summary.files_total)));
    }
    match summary.bytes_total {
        Some(total) => {
            parts.push(format!("{} of {}", HumanBytes(summary.bytes_done), HumanBytes(total)))
        }
        None if summary.bytes_done > 0 => parts.push(HumanBytes(summary.bytes_done).to_string()),
        None => {}
    }
    let rate = summary.records as f64 / summary.seconds.max(1e-9);
    parts.push(if rate < 100.0 {
        format!("{rate:.1} boards/s")
    } else {
        format!("{} boards/s", HumanCount(rate as u64))
    });
    match (&summary.slow_board, total) {
        // The pace so far says nothing of a slow board.
        (Some(board), _) => parts.push(describe_search(board, columns)),
        (None, Some(total)) => {
            let records_left =
                summary.records as f64 * total.saturating_sub(done) as f64 / done as f64;
            parts.extend(time_left(records_left / rate));
        }
        (None, None) => {}
    }
    let mut texts = (0..parts.len()).map(|first| parts[first..].join(", "));
    texts.find(|text| measure_text_width(text) <= columns).unwrap_or_default()
}

/// A long path loses its start, so that the text fits `columns`.
fn describe_search(
    SlowBoard { place, done, seconds_left, .. }: &SlowBoard,
    columns: usize,
) -> String {
    let percent = 100.0 * done;
    let state = match seconds_left.and_then(time_left) {
        Some(left) => format!(" ({percent:.1}% done, {left})"),
        None if seconds_left.is_some() || *done == 0.0 => String::new(),
        None => format!(" ({percent:.1}% of --max-search)"),
    };
    let endings = place.char_indices().skip(1).map(|(start, _)| format!("…{}", &place[start..]));
    let mut texts =
        [place.clone()].into_iter().chain(endings).map(|place| format!("searching {place}{state}"));
    texts.find(|text| measure_text_width(text) <= columns).unwrap_or_default()
}

fn time_left(seconds: f64) -> Option<String> {
    Some(format!("{:#} left", HumanDuration(Duration::try_from_secs_f64(seconds).ok()?)))
}
