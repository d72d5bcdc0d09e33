//! Runs the binary in a scratch folder.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub use crate::seeded::seeded;

pub const BINARY: &str = env!("CARGO_BIN_EXE_puzzlekey");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "expected {text:?} in {:?}", self.err);
        self
    }

    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// One field of every JSONL row, as text.
    pub fn column(&self, name: &str) -> Vec<String> {
        let text =
            |row: &Value| row[name].as_str().map_or_else(|| row[name].to_string(), String::from);
        self.rows().iter().map(text).collect()
    }
}

pub struct Sandbox {
    folder: tempfile::TempDir,
    pub env: Vec<(&'static str, String)>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), env: Vec::new() }
    }

    pub fn with_env(mut self, name: &'static str, value: impl ToString) -> Self {
        self.env.push((name, value.to_string()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The names in a folder, hidden ones too.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).envs(self.env.iter().cloned()).stdin(Stdio::null());
        command
    }

    /// `args` are split at spaces.
    pub fn command(&self, args: &str) -> Command {
        // The tests may have been started with SIGINT ignored, which the binary would inherit.
        let is_linux = cfg!(target_os = "linux");
        let mut command = self.program(if is_linux { "env" } else { BINARY });
        if is_linux {
            command.args(["--default-signal", BINARY]);
        }
        command.args(args.split_whitespace());
        command
    }

    pub fn run(&self, args: &str) -> Run {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &str, input: impl Into<Vec<u8>>) -> Run {
        finish(self.command(args), input.into())
    }

    /// Runs a shell script, in which `$PUZZLEKEY` is the binary.
    pub fn shell(&self, script: &str) -> Run {
        let mut command = self.program("sh");
        command.args(["-c", script]).env("PUZZLEKEY", BINARY);
        finish(command, Vec::new())
    }
}

fn finish(mut command: Command, input: Vec<u8>) -> Run {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // The program may well end without reading it all.
    std::thread::spawn(move || stdin.write_all(&input));
    let process = Pid::from_child(&child);
    let (_running, ended) = channel::<()>();
    // The limit only keeps a failure from hanging.
    std::thread::spawn(move || {
        if ended.recv_timeout(Duration::from_secs(300)) == Err(RecvTimeoutError::Timeout) {
            let _ = kill_process(process, Signal::KILL);
        }
    });
    let output = child.wait_with_output().unwrap();
    let (out, err) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    Run { code: output.status.code().unwrap_or(-1), out, err }
}

/// Runs the binary on `input` from standard input.
pub fn pipe(args: &str, input: impl Into<Vec<u8>>) -> Run {
    Sandbox::new().pipe(args, input)
}

pub fn run(args: &str) -> Run {
    pipe(args, "")
}

/// Waits for something that must happen. The limit only keeps a failure from hanging.
#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A solvable 39×39 board, far from clear: every cell has been pressed three times. Its search takes days.
pub fn hopeless_clock() -> String {
    let is_edge = |line: usize| usize::from(line == 0 || line == 38);
    let row =
        |row| String::from_iter((0..39).map(|col| ["1", "0", "3"][is_edge(row) + is_edge(col)]));
    Vec::from_iter((0..39).map(row)).join("/")
}

/// Rows of equal cells, joined by `/`.
pub fn filled(cell: char, rows: usize, cols: usize) -> String {
    format!("{}/", cell.to_string().repeat(cols)).repeat(rows)
}
