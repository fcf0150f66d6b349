//! Old Japanese fonts, whose character map and names are in Shift_JIS alone. No font library reads those.

use encoding_rs::SHIFT_JIS;
use foldhash::HashMap;
use skrifa::raw::tables::cmap::{CmapSubtable, PlatformId};
use skrifa::raw::{FontData, FontRef, TableProvider};
use skrifa::string::StringId;

const WINDOWS: u16 = 3;
const WINDOWS_SHIFT_JIS: u16 = 2;
const MACINTOSH: u16 = 1;
const MACINTOSH_JAPANESE: u16 = 1;

/// Windows stores a character in 16 bits, so one of a single byte has a zero before it.
fn decode(padded: &[u8]) -> Option<String> {
    let bytes: Vec<u8> = padded.iter().copied().filter(|&byte| byte != 0).collect();
    let mut text = vec![0; 3 * bytes.len() + 4];
    let mut decoder = SHIFT_JIS.new_decoder_without_bom_handling();
    let (outcome, _, length) = decoder.decode_to_utf8_without_replacement(&bytes, &mut text, true);
    text.truncate(length);
    String::from_utf8(text).ok().filter(|_| outcome == encoding_rs::DecoderResult::InputEmpty)
}

/// The glyph of each character; `None` unless the font has a Shift_JIS map.
pub fn character_map(font: &FontRef) -> Option<HashMap<char, u16>> {
    let cmap = font.cmap().ok()?;
    let mut records = cmap.encoding_records().iter();
    let record = records
        .find(|record| record.platform_id() == PlatformId::Windows && record.encoding_id() == WINDOWS_SHIFT_JIS)?;
    let table = record.subtable(cmap.offset_data()).ok()?;
    let table_bytes = cmap.offset_data().split_off(record.subtable_offset().to_u32() as usize)?;
    let entry = |code: u16| {
        let glyph = match table {
            CmapSubtable::Format2(_) => glyph_in_format_2(table_bytes, code)?,
            _ => table.map_codepoint(code)?.to_u32().try_into().ok()?,
        };
        let character = decode(&code.to_be_bytes())?.parse().ok()?;
        (glyph != 0).then_some((character, glyph))
    };
    Some((1..=0xff).chain(0x8140..=0xfcfc).filter_map(entry).collect())
}

/// OpenType's "high byte mapping through table": the first byte picks a header, which maps a range of second bytes.
fn glyph_in_format_2(table: FontData, code: u16) -> Option<u16> {
    const HEADER_OFFSETS: usize = 6;
    const HEADERS: usize = HEADER_OFFSETS + 2 * 256;
    let word = |at: usize| table.read_at::<u16>(at).ok();
    let [high, low] = code.to_be_bytes();
    let first_byte = if high == 0 { low } else { high };
    let header_offset = usize::from(word(HEADER_OFFSETS + 2 * usize::from(first_byte))?);
    // The first header is that of the single bytes.
    if (header_offset == 0) != (high == 0) {
        return None;
    }
    let header = HEADERS + header_offset;
    let count = word(header + 2)?;
    let index = u16::from(low).checked_sub(word(header)?).filter(|&index| index < count)?;
    let glyphs = header + 6 + usize::from(word(header + 6)?);
    let glyph = word(glyphs + 2 * usize::from(index)).filter(|&glyph| glyph != 0)?;
    Some(glyph.wrapping_add(word(header + 4)?))
}

/// The font's names of one kind that are in Shift_JIS.
pub fn names(font: &FontRef, id: StringId) -> Vec<String> {
    let Ok(table) = font.name() else { return Vec::new() };
    let records = table.name_record().iter().filter(|record| {
        let encoding = (record.platform_id(), record.encoding_id());
        record.name_id() == id && matches!(encoding, (WINDOWS, WINDOWS_SHIFT_JIS) | (MACINTOSH, MACINTOSH_JAPANESE))
    });
    let name = |record: &skrifa::raw::tables::name::NameRecord| {
        let start = record.string_offset().to_u32() as usize;
        decode(table.string_data().as_bytes().get(start..start + usize::from(record.length()))?)
    };
    records.filter_map(name).filter(|name| !name.is_empty()).collect()
}
