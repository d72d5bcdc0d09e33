//! Fingerprints are stored by users, so the values here must never change.

use puzzlekey::Board;

use crate::common::pipe;

fn fingerprint(text: &str) -> u128 {
    text.parse::<Board>().unwrap().fingerprint()
}

#[test]
fn the_values_are_pinned() {
    let pinned = [
        ("clock,0330/3223/0320/0333,4", "13af405107c5d32051cc9570dca717e5"),
        ("clock,011/001,2", "2909ad464a40f9f30aec56abb6befbe0"),
        ("shisen,DBA/C*A/CDB,", "0bd83154d012b6f68c435ddc3f3be6be"),
        ("shisen,A..B/..../B*.A,", "2b56ff86993dff856f2323292a5e855d"),
        ("onet,cat 7 ./7 * cat,", "06468fd22bec925f28732be8955ac35f"),
        (",AAA,", ""),
    ];
    // Enough of each for a series, which has its own way to the column.
    let records = pinned.map(|(record, _)| format!("{record}\n").repeat(20)).concat();
    let key =
        pipe("solve --with fingerprint --format jsonl", format!("kind,board,states\n{records}"));
    assert_eq!(key.column("fingerprint"), pinned.map(|(_, value)| [value; 20]).concat());
}

#[test]
fn boards_share_one_exactly_if_they_are_one_puzzle() {
    let classes: [&[&str]; 7] = [
        &["012/300", "210/003", "300/012", "03/10/20", "02/01/30"],
        &["013/200"],
        &["012/300/000"],
        &["AB*/.BA", "XC*/.CX", "A./BB/*A", "A.B*/..../..BA"],
        &["AB./.BA"],
        &["AB*/.AB"],
        &["../..", "./"],
    ];
    for (class, boards) in classes.iter().enumerate() {
        for (other, others) in classes.iter().enumerate() {
            for board in *boards {
                assert_eq!(fingerprint(board) == fingerprint(others[0]), class == other, "{board}");
            }
        }
    }
    assert_ne!(Board::parse("01/10", 2).unwrap().fingerprint(), fingerprint("01/10"));
}
