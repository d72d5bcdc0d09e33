//! Pipes that stay open.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::channel;
use std::time::Duration;

use crate::common::{Sandbox, pipe};

#[test]
fn each_record_is_answered_before_the_next_is_sent() {
    let cases = [
        ("verify", "", "{\"id\":\"가\",\"board\":\"AA/BB\",\"answer\":\"BA\"}\n", "not_optimal"),
        (
            "verify --keep model",
            "",
            "{\n \"board\": \"AA\",\n \"answer\": \"A\", \"model\": 1\n}\n",
            "correct",
        ),
        ("solve --format jsonl", "Week one boards\nid;board\n", "1;\"AA\nBB\"\r\n", "\"AB\""),
        ("solve", "", "AA/BB\n", "\"AB\""),
        ("solve --input-format text --encoding cp949", "", "0000\n", "\"0\""),
    ];
    for (args, heading, record, expected) in cases {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(args);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, rows) = channel();
        std::thread::spawn(move || output.lines().try_for_each(|row| sender.send(row.unwrap())));
        input.write_all(heading.as_bytes()).unwrap();
        for _ in 0..5 {
            input.write_all(record.as_bytes()).unwrap();
            // The limit only keeps a failure from hanging.
            let row = rows.recv_timeout(Duration::from_secs(30)).expect(args);
            assert!(row.contains(expected), "{row}");
        }
        drop(input);
        child.wait().unwrap();
        assert!(rows.recv().is_err());
    }
}

#[test]
fn a_slow_pipe_of_clocks_with_too_few_states_fails_as_a_fast_one_does() {
    let script = "for _ in $(seq 12); do echo 12/20; sleep 0.05; done | $PUZZLEKEY solve";
    Sandbox::new().shell(script).exits(2).says("--states 3");
}

#[test]
fn a_slow_pipe_is_read_as_a_fast_one_is() {
    let cases: [(&str, &[u8]); 8] = [
        ("", b"board\nid,board\n7,AA/BB\n"),
        ("", b"0330\n3223\n0320\n0333\n"),
        ("", b"1,10/11,\n2,12/10,AA/BB\n3,11/11,CC/DD\n"),
        ("", b"[\n{\"board\":\"AA\"},\n{\"board\":\"BB\"}\n]\n"),
        ("", b"id,board\n\xB0\xA1,AA\n\xBB\xE7\xC3\xB5\xBC\xBA,BB\n"),
        ("", b"\xFF\xFEA\0A\0/\0\n\0B\0B\0/\0\n\0"),
        ("--keep-all", b"{\"board\":\"AA\"}\n{\"board\":\"BB\",\"late\":1}\n"),
        ("--keep late", b"{\"board\":\"AA\"}\n{\"board\":\"BB\",\"late\":\"x\"}\n"),
    ];
    for (flags, text) in cases {
        let args = format!("solve -q {flags}");
        let fast = pipe(&args, text);
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&args);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        for piece in text.chunks(3) {
            child.stdin.as_mut().unwrap().write_all(piece).unwrap();
            std::thread::sleep(Duration::from_millis(15));
        }
        let slow = child.wait_with_output().unwrap();
        assert_eq!(
            (slow.status.code(), String::from_utf8(slow.stdout).unwrap()),
            (Some(fast.code), fast.out)
        );
    }
}
