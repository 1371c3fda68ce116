//! From the bytes that an editor saved to text, and back.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Little,
    Utf16Big,
}

/// Why bytes were not clean text. The offsets are into the text that was made of them anyway.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Garbled {
    /// Not UTF-8: nearly always Latin-1 or Windows-1252.
    Latin1 { at: usize, byte: u8 },
    /// Half a UTF-16 character.
    BrokenUtf16 { at: usize },
    /// UTF-16 with no byte-order mark, UTF-32, or no text at all.
    ZeroByte { at: usize },
}

const BOM: &str = "\u{feff}";

impl Encoding {
    /// The text without its byte-order mark. What cannot be decoded is guessed at, and reported.
    pub fn decode(bytes: Vec<u8>) -> (String, Encoding, Option<Garbled>) {
        let (encoding, (text, garbled)) = match bytes.as_slice() {
            [0xff, 0xfe, rest @ ..] => (Encoding::Utf16Little, from_utf16(rest, u16::from_le_bytes)),
            [0xfe, 0xff, rest @ ..] => (Encoding::Utf16Big, from_utf16(rest, u16::from_be_bytes)),
            [0xef, 0xbb, 0xbf, rest @ ..] => (Encoding::Utf8WithBom, from_utf8(rest.to_vec())),
            _ => (Encoding::Utf8, from_utf8(bytes)),
        };
        let zero = text.find('\0').map(|at| Garbled::ZeroByte { at });
        (text, encoding, zero.or(garbled))
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || BOM.encode_utf16().chain(text.encode_utf16());
        match self {
            Encoding::Utf8 => text.into(),
            Encoding::Utf8WithBom => [BOM, text].concat().into(),
            Encoding::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn from_utf8(bytes: Vec<u8>) -> (String, Option<Garbled>) {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return (text, None),
        Err(failure) => failure.into_bytes(),
    };
    let (mut text, mut first) = (String::new(), None);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            first.get_or_insert(Garbled::Latin1 { at: text.len(), byte });
            text.push(if byte < 0xa0 { char::REPLACEMENT_CHARACTER } else { byte.into() });
        }
    }
    (text, first)
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<Garbled>) {
    let (pairs, odd) = bytes.as_chunks();
    let characters = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok);
    let (mut text, mut first) = (String::new(), None);
    for character in characters.chain(odd.iter().map(|_| None)) {
        if character.is_none() {
            first.get_or_insert(Garbled::BrokenUtf16 { at: text.len() });
        }
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    (text, first)
}
