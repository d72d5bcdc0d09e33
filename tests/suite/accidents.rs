//! Runs that end badly: signals, inputs that change, and file systems that refuse.
//! Faults are injected by `strace`.

use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Seek, SeekFrom, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::process::Stdio;

use crate::common::{BINARY, Run, Sandbox, wait_until};

const PART: &str = ".key.csv.puzzlekey-part";
const KEY: &str = "id,kind,status,answer,error\n1,shisen,solved,A,\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "board\nAA\n");
    sandbox.write("key.csv", "earlier");
    sandbox
}

/// Runs the binary with one kind of system call failing.
fn with_fault(sandbox: &Sandbox, calls: &str, fault: &str, args: &str) -> Run {
    sandbox.shell("strace -o /dev/null true").exits(0);
    let strace = format!("strace -f -o /dev/null -e trace={calls} -e inject={calls}:{fault}");
    sandbox.shell(&format!("env --default-signal {strace} $PUZZLEKEY {args}; exit $?"))
}

#[test]
fn a_signal_that_also_ends_the_producer_never_commits() {
    for (name, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)].repeat(4) {
        let sandbox = sandbox();
        let mut command = sandbox.command("solve -q -o key.csv --summary run.json");
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all("AA/\n".repeat(100_000).as_bytes()).unwrap();
        sandbox.shell(&format!("kill -{name} {}", child.id()));
        drop(pipe);
        assert_eq!(child.wait().unwrap().code(), Some(code));
        assert_eq!(sandbox.read("key.csv"), "earlier");
        assert_eq!(sandbox.json("run.json")["complete"], false);
        assert_eq!(sandbox.list("."), ["in.csv", "key.csv", "run.json"]);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_signal_during_the_last_sync_never_commits() {
    for args in ["solve in.csv", "verify in.csv", "generate clock --count 1 --seed 1"] {
        let sandbox = sandbox();
        let args = format!("{args} -o key.csv");
        let run = with_fault(&sandbox, "fsync", "signal=TERM", &args);
        run.exits(143);
        assert_eq!(sandbox.read("key.csv"), "earlier");
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let sandbox = sandbox();
    let script = format!(
        "mkfifo pipe; nohup $PUZZLEKEY solve pipe -o key.csv & exec 3>pipe
         until [ -e {PART} ]; do sleep 0.01; done
         kill -HUP $!; kill -INT $!; cat in.csv >&3; exec 3>&-; wait $!"
    );
    sandbox.shell(&script).exits(0);
    assert_eq!(sandbox.read("key.csv"), KEY);
}

/// Changes `in.csv` once it has been read, while the run waits for the end of a second input.
fn change_during_a_run(change: impl Fn(&mut fs::File)) -> (Run, String) {
    let sandbox = sandbox();
    let mut command = sandbox.command("solve -q in.csv - -o key.csv");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all("BB/\n".repeat(1 << 18).as_bytes()).unwrap();
    wait_until(|| fs::metadata(sandbox.path(PART)).is_ok_and(|part| part.len() > 1000));
    let mut input = fs::File::options().write(true).open(sandbox.path("in.csv")).unwrap();
    let modified = input.metadata().unwrap().modified().unwrap();
    change(&mut input);
    input.set_modified(modified).unwrap();
    let ended = child.wait_with_output().unwrap();
    let err = String::from_utf8(ended.stderr).unwrap();
    (Run { code: ended.status.code().unwrap(), out: String::new(), err }, sandbox.read("key.csv"))
}

#[test]
fn an_input_that_shrinks_or_is_rewritten_fails_and_one_that_grows_is_told_of() {
    let (run, key) = change_during_a_run(|input| input.set_len(6).unwrap());
    assert!(run.exits(2).err.contains("in.csv: the file shrank") && key == "earlier");
    for text in ["board\nCC\n", "board\nCC\nDD\n"] {
        let (run, key) = change_during_a_run(|input| input.write_all(text.as_bytes()).unwrap());
        assert!(run.exits(2).err.contains("was rewritten") && key == "earlier");
    }
    let (run, key) = change_during_a_run(|input| {
        input.seek(SeekFrom::End(0)).unwrap();
        input.write_all(b"CC\n").unwrap();
    });
    assert!(run.exits(0).err.contains("the file grew") && key.starts_with(KEY));
    assert_eq!(change_during_a_run(|_| {}).0.exits(0).err, "");
}

#[test]
fn a_file_on_standard_input_that_is_cut_while_it_is_read_fails() {
    let sandbox = sandbox();
    sandbox.write("in.csv", "AA/\n".repeat(3 << 20));
    let mut command = sandbox.command("solve -q -j 1");
    command.stdin(fs::File::open(sandbox.path("in.csv")).unwrap());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    sandbox.write("in.csv", "");
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(2));
}

#[test]
#[ignore = "needs strace"]
fn a_file_system_without_sync_or_locks_gets_a_warning() {
    let faults = [
        ("fsync,fdatasync", "EINVAL", "cannot sync"),
        ("fsync,fdatasync", "EOPNOTSUPP", "cannot sync"),
        ("flock", "ENOLCK", "cannot lock"),
    ];
    for (calls, errno, warning) in faults {
        for (output, key) in [("-o key.csv", "key.csv"), ("--out-dir keys", "keys/in.key.csv")] {
            let sandbox = sandbox();
            let args = format!("solve in.csv {output} --summary run.json");
            let run = with_fault(&sandbox, calls, &format!("error={errno}"), &args);
            assert_eq!(run.exits(0).err.matches(warning).count(), 1);
            assert_eq!(sandbox.read(key), KEY);
            assert!(sandbox.json("run.json")["warnings"][0].as_str().unwrap().contains(warning));
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_failed_sync_keeps_the_earlier_key_and_leaves_nothing_else() {
    let sandbox = sandbox();
    let run = with_fault(&sandbox, "fsync", "error=EIO", "solve in.csv -o key.csv");
    run.exits(2).says("Input/output error");
    assert_eq!(sandbox.read("key.csv"), "earlier");
    assert_eq!(sandbox.list("."), ["in.csv", "key.csv"]);
}

#[test]
#[ignore = "needs strace"]
fn without_locks_an_overtaken_run_fails_and_harms_nothing() {
    let sandbox = sandbox();
    let mut first = sandbox.command("solve -q -o key.csv").stdin(Stdio::piped()).spawn().unwrap();
    first.stdin.as_mut().unwrap().write_all("BB/\n".repeat(100_000).as_bytes()).unwrap();
    let second = with_fault(&sandbox, "flock", "error=ENOLCK", "solve in.csv -o key.csv");
    let code = first.wait_with_output().unwrap().status.code();
    assert_eq!((code, second.code, &*sandbox.read("key.csv")), (Some(2), 0, KEY));
}

#[test]
fn a_replaced_key_keeps_its_group_and_its_part_is_no_more_open() {
    let sandbox = sandbox();
    let access = |name| {
        fs::metadata(sandbox.path(name)).map(|file| (file.mode() & 0o777, file.gid())).unwrap()
    };
    // Only root may give a file to any group.
    let _ = chown(sandbox.path("key.csv"), None, Some(4242));
    fs::set_permissions(sandbox.path("key.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    let before = access("key.csv");
    let mut child = sandbox.command("solve -q -o key.csv").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all("AA/\n".repeat(100_000).as_bytes()).unwrap();
    assert_eq!(access(PART), before);
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(access("key.csv"), before);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a file system with access control lists"]
fn a_replaced_key_keeps_its_access_control_list() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    const NAME: &str = "system.posix_acl_access";
    // After the version, a tag, rights and an id each: the owner, user 4242, the group, the mask, others.
    let entries = [(1, 6, !0), (2, 4, 4242), (4, 0, !0), (16, 4, !0), (32, 0, !0)];
    let words =
        entries.into_iter().flat_map(|(tag, rights, id): (u32, u32, u32)| [tag | rights << 16, id]);
    let list: Vec<u8> = [2].into_iter().chain(words).flat_map(u32::to_le_bytes).collect();
    let sandbox = sandbox();
    setxattr(sandbox.path("key.csv"), NAME, &list, XattrFlags::empty()).unwrap();
    sandbox.run("solve in.csv -o key.csv").exits(0);
    let mut kept = [0; 100];
    let length = getxattr(sandbox.path("key.csv"), NAME, &mut kept).unwrap();
    assert_eq!((&kept[..length], &*sandbox.read("key.csv")), (&list[..], KEY));
}

#[test]
#[ignore = "needs strace"]
fn a_lock_that_needs_the_right_to_write_is_taken_shared() {
    let sandbox = sandbox();
    let fault = "error=EBADF:when=1";
    let run = with_fault(&sandbox, "flock", fault, "solve in.csv -o key.csv");
    run.exits(0);
    assert_eq!(sandbox.read("key.csv"), KEY);
}

#[test]
fn what_another_users_dead_run_left_does_not_block() {
    for (folder_mode, file_mode) in [("777", "444"), ("777", "000"), ("1777", "444")] {
        let sandbox = sandbox();
        fs::copy(BINARY, sandbox.path("puzzlekey")).unwrap();
        // Root becomes another user. For anyone else, the modes alone deny access.
        let script = format!(
            "mkdir out; cd out; touch .puzzlekey-lock .in.key.csv.puzzlekey-part {PART}
             chmod {file_mode} .*puzzlekey*; chmod {folder_mode} .; chmod -R a+rX ../in.csv; chmod 755 ..
             [ $(id -u) = 0 ] && as='setpriv --reuid 65534 --regid 65534 --clear-groups'
             $as ../puzzlekey solve ../in.csv -o key.csv && $as ../puzzlekey solve ../in.csv --out-dir ."
        );
        sandbox.shell(&script).exits(0);
        assert_eq!([sandbox.read("out/key.csv"), sandbox.read("out/in.key.csv")], [KEY; 2]);
    }
}

#[test]
fn names_that_are_not_utf8_keep_their_bytes() {
    let sandbox = sandbox();
    let path = |stem: &[u8], ending: &str| {
        sandbox.path("in").join(OsStr::from_bytes(&[stem, ending.as_bytes()].concat()))
    };
    fs::create_dir(sandbox.path("in")).unwrap();
    let inputs = [(b"\xB0\xA1", "A"), (b"\xB0\xA2", "B")];
    for (stem, tile) in inputs {
        fs::write(path(stem, ".csv"), format!("board\n{tile}{tile}\n")).unwrap();
    }
    sandbox.run("solve in --out-dir in").exits(0).says("files: 2 solved");
    sandbox.run("solve in --out-dir in").exits(0).says("2 up to date");
    for (stem, tile) in inputs {
        assert_eq!(fs::read_to_string(path(stem, ".key.csv")).unwrap(), KEY.replace('A', tile));
    }
}
