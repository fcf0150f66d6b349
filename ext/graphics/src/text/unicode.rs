//! What the Unicode database says of characters, as far as drawing them goes.

use icu_properties::props::{BidiClass, DefaultIgnorableCodePoint, Emoji, EmojiModifier, EmojiPresentation, LineBreak};
use icu_properties::{CodePointMapData, CodePointSetData};

pub use icu_properties::props::Script;

const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

pub fn script_of(character: char) -> Script {
    CodePointMapData::<Script>::new().get(character)
}

/// Whether characters of `script` take on that of their neighbours, as spaces, digits and accents do.
pub fn is_neutral(script: Script) -> bool {
    matches!(script, Script::Common | Script::Inherited | Script::Unknown)
}

/// Whether its letters stand side by side, each as it is.
pub fn is_simple(script: Script) -> bool {
    let alphabets = [Script::Latin, Script::Greek, Script::Cyrillic, Script::Common, Script::Unknown];
    let east_asian = [Script::Han, Script::Hiragana, Script::Katakana, Script::Hangul, Script::Bopomofo];
    alphabets.contains(&script) || east_asian.contains(&script)
}

/// Whether a character's glyph or place depends on its neighbours.
#[inline(always)]
pub fn needs_shaping(character: char) -> bool {
    match character {
        ..'\u{300}' | '\u{3041}'..='\u{3096}' | '\u{309b}'..='\u{9fff}' => false,
        // Hangul in parts, the controls of direction, and emoji.
        '\u{1100}'..='\u{11ff}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        '\u{1f000}'..='\u{1faff}' => true,
        _ => !is_simple(script_of(character)),
    }
}

#[inline(always)]
pub fn any_needs_shaping(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(needs_shaping)
}

/// Controls, joiners and the like, and the byte order mark that a file saved by Notepad starts with.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || !character.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// The character whose glyph is drawn. Some fonts, the bundled one among them, give the no-break space a mark.
pub fn drawn_as(character: char) -> char {
    if character == '\u{a0}' { ' ' } else { character }
}

/// Whether a grapheme is meant to be a colour picture.
pub fn is_emoji(grapheme: &str) -> bool {
    let Some(first) = grapheme.chars().next().filter(|_| !grapheme.is_ascii()) else { return false };
    let asks_for_color = |character| {
        matches!(character, AS_EMOJI | KEYCAP) || CodePointSetData::new::<EmojiModifier>().contains(character)
    };
    CodePointSetData::new::<Emoji>().contains(first)
        && !grapheme.contains(AS_TEXT)
        && (CodePointSetData::new::<EmojiPresentation>().contains(first) || grapheme.contains(asks_for_color))
}

pub fn has_right_to_left(text: &str) -> bool {
    use BidiClass as Class;
    let classes = [
        Class::RightToLeft,
        Class::ArabicLetter,
        Class::RightToLeftEmbedding,
        Class::RightToLeftOverride,
        Class::RightToLeftIsolate,
    ];
    text.chars()
        .any(|character| character >= '\u{590}' && classes.contains(&CodePointMapData::<Class>::new().get(character)))
}

/// Thai and its kin have no spaces, so that finding their words is slow.
pub fn hides_its_words(character: char) -> bool {
    character >= '\u{e00}' && CodePointMapData::<LineBreak>::new().get(character) == LineBreak::ComplexContext
}

/// Closing punctuation, small kana and the like.
pub fn must_not_start_a_line(character: char) -> bool {
    let classes = [
        LineBreak::ClosePunctuation,
        LineBreak::CloseParenthesis,
        LineBreak::Exclamation,
        LineBreak::InfixNumeric,
        LineBreak::Nonstarter,
        LineBreak::ConditionalJapaneseStarter,
    ];
    classes.contains(&CodePointMapData::<LineBreak>::new().get(character))
}

pub fn ends_a_line(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
