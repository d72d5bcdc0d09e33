//! Which encoding a name or some bytes stand for.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::base::Flaw;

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

/// The likeliest encoding of `sample`, which is not UTF-8 and follows the ASCII text `before`.
pub fn guess_legacy(before: &[u8], sample: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(before, false);
    detector.feed(sample, is_whole);
    detector.guess(None, Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {

    use super::*;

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
