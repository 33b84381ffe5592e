//! The one place where the bytes of a text file become text.

use std::borrow::Cow;

/// Bytes that are not text in an encoding that [`decode_text`] reads.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not UTF-8 text; save it as UTF-8")]
pub struct TextError {
    line: u32,
}

impl TextError {
    /// The first line that is not text, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }
}

/// Decodes UTF-8, or UTF-16 that starts with a byte order mark. The mark is removed, and every line
/// break becomes `\n`.
///
/// ```
/// assert_eq!(tercio_core::decode_text(b"\xff\xfeo\0k\0\r\0\n\0").unwrap(), "ok\n");
/// ```
///
/// # Errors
/// When the bytes are malformed or hold a NUL, as those of a binary file or another encoding do.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, TextError> {
    let (mut text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    match text.find(|it| it == '\0' || is_malformed && it == char::REPLACEMENT_CHARACTER) {
        None => Ok(text),
        Some(offset) => {
            let line = text[..offset].split('\n').count();
            Err(TextError { line: line.try_into().unwrap_or(u32::MAX) })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one() {
        let (clean, saved) = ("a = \"é\u{fffd}\"\nb\n", "\u{feff}a = \"é\u{fffd}\"\r\nb\r");
        let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [clean.into(), saved.into(), little, big] as [Vec<u8>; 4] {
            assert_eq!(decode_text(&bytes).unwrap(), clean);
        }
    }

    #[test]
    fn other_bytes_are_refused_with_their_line() {
        let line = |bytes| decode_text(bytes).unwrap_err().line();
        assert_eq!(line(b"a\r\nb\rcaf\xe9\n"), 3, "Windows-1252");
        assert_eq!(line(b"\xff\xfea\0\n\0b"), 2, "UTF-16 that is cut short");
        assert_eq!(line(b"a\0\n\0b\0"), 1, "UTF-16 without its mark");
    }
}
