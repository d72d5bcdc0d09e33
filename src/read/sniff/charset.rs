//! Which encoding a name or some bytes stand for.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, SHIFT_JIS, WINDOWS_1252};

use crate::report::words::Flaw;

/// Takes the web's labels and Python's codec names.
pub fn encoding_named(name: &str) -> Result<&'static Encoding, Flaw> {
    let bare = name.to_ascii_lowercase().replace(['-', '_', ' '], "");
    let label = match &*bare {
        "utf8sig" | "u8" => "utf-8",
        "utf16" | "utf16le" | "u16" => "utf-16le",
        "utf16be" => "utf-16be",
        "latin" => "latin1",
        "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
        "cp932" | "shiftjis" | "mskanji" => "shift_jis",
        "eucjp" | "ujis" => "euc-jp",
        "iso2022jp" => "iso-2022-jp",
        "cp936" | "ms936" | "euccn" => "gbk",
        "cp950" | "ms950" | "big5hkscs" => "big5",
        "cp874" => "windows-874",
        "iso885916" | "latin10" => "iso-8859-16",
        "latin9" => "iso-8859-15",
        "macroman" => "macintosh",
        "maccyrillic" => "x-mac-cyrillic",
        other => other,
    };
    let labels = [name, &name.replace('_', "-"), label];
    let known =
        labels.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.ok_or_else(|| {
        format!("unknown encoding {name}; try utf-8, utf-16le, utf-16be, cp949 or windows-1252")
    })
}

/// Legacy text is valid UTF-8 only by chance, so a few bad bytes among good ones are damage.
pub fn is_mostly_utf8(sample: &[u8]) -> bool {
    let good =
        sample.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii());
    let bad = sample.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
    bad == 0 || good.count() > bad
}

/// The encoding of `sample`, which follows the ASCII text `before`, and its name for a message.
///
/// The detector is made for pages of prose. Shown one id, it picks among two dozen encodings nearly
/// at random, so its answer is held to the three in which spreadsheets save our users' files.
pub fn guess_legacy(
    before: &[u8],
    sample: &[u8],
    is_whole: bool,
) -> (&'static Encoding, &'static str) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(before, false);
    detector.feed(sample, is_whole);
    let guess = detector.guess(None, Utf8Detection::Deny);
    if guess == SHIFT_JIS || guess != EUC_KR && has_japanese_word(sample) {
        return (SHIFT_JIS, "Shift-JIS");
    }
    let could_be_korean = detector.guess(Some(b"kr"), Utf8Detection::Deny) == EUC_KR;
    // One syllable reads as two accented letters too, but as two that no word has.
    let starts_with_hangul = matches!(sample, [0xB0..=0xC8, 0xA1..=0xFE, ..]);
    if could_be_korean && (guess != WINDOWS_1252 || starts_with_hangul) {
        (EUC_KR, "CP949")
    } else {
        (WINDOWS_1252, "Windows-1252")
    }
}

/// The common Shift-JIS characters start with bytes that are punctuation in Windows-1252, which
/// the detector forgives. Two in a row are a word.
fn has_japanese_word(sample: &[u8]) -> bool {
    let whole_lines = sample.rsplitn(2, |&byte| byte == b'\n').last().unwrap_or_default();
    let has_word = sample.windows(3).any(|bytes| matches!(bytes, [0x81..=0x9F, _, 0x81..=0x9F]));
    has_word && !SHIFT_JIS.decode_without_bom_handling(whole_lines).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_short_id_is_enough_to_tell_the_encoding() {
        let cases = [
            (
                EUC_KR,
                "가|1번 똠|사천성|김철수|문제1|학생A|번호|판|예제 1|박|첫 번째|①|장|이1|똠방각하",
            ),
            (
                WINDOWS_1252,
                "é|Ärger’s café|naïve|Größe|ação|€5|£3|“x”|l’été|µ|«a»|Hämäläinen|fácil|o’clock",
            ),
            (SHIFT_JIS, "四川省|問題|テスト|山田太郎|パズル1|時計|さくら|簡単な問題です"),
        ];
        for (encoding, ids) in cases {
            for id in ids.split('|') {
                let text = format!("id,board\n{id},AA/BB\n");
                let bytes = encoding.encode(&text).0;
                let (before, sample) = bytes.split_at(Encoding::ascii_valid_up_to(&bytes));
                assert_eq!(guess_legacy(before, sample, true).0, encoding, "{id}");
            }
        }
    }

    #[test]
    fn pythons_codec_names_are_known() {
        let cases = [
            ("utf_8 utf8 utf-8-sig UTF_8_SIG ", "UTF-8"),
            ("utf_16 utf_16_le utf-16le", "UTF-16LE"),
            ("latin_1 latin-1 iso8859_1 cp1252 ascii windows_1252", "windows-1252"),
            ("cp949 euc_kr uhc", "EUC-KR"),
            ("shift_jis shift-jis sjis cp932", "Shift_JIS"),
            ("gbk cp936 gb2312", "GBK"),
            ("iso8859_15 latin9", "ISO-8859-15"),
            ("mac_roman", "macintosh"),
            ("koi8_r", "KOI8-R"),
        ];
        for (names, expected) in cases {
            for name in names.split_whitespace() {
                assert_eq!(encoding_named(name).unwrap().name(), expected, "{name}");
            }
        }
        assert!(encoding_named("cp437").is_err());
    }
}
