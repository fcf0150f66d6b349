use super::*;

/// An organ's note of half a second, with a pause of the same length before it.
const NOTE: &[u8] = b"\0\xc0\x10\x60\x90\x45\x64\x60\x80\x45\0";
const END: &[u8] = b"\0\xff\x2f\0";

fn header(format: u8, tracks: u8) -> Vec<u8> {
    [b"MThd\0\0\0\x06", &[0, format, 0, tracks, 0, 96][..]].concat()
}

fn claiming(length: usize, events: &[&[u8]]) -> Vec<u8> {
    [b"MTrk", &(length as u32).to_be_bytes()[..], &events.concat()].concat()
}

fn track(events: &[&[u8]]) -> Vec<u8> {
    claiming(events.concat().len(), events)
}

fn single(events: &[&[u8]]) -> Vec<u8> {
    [header(0, 1), track(&[&events.concat(), END])].concat()
}

pub fn two_tracks() -> Vec<u8> {
    [header(1, 2), track(&[b"\0\xff\x51\x03\x07\xa1\x20", END]), track(&[NOTE, END])].concat()
}

/// The first second.
fn sound_of(file: &[u8]) -> Vec<Frame> {
    let mut stream = Clip::load(file.to_vec()).unwrap().stream(ONCE).unwrap();
    let mut frames = Vec::new();
    for _ in 0..172 {
        stream.read(&mut frames);
    }
    frames
}

#[test]
fn running_status_outlives_any_event() {
    let expected = sound_of(&single(&[NOTE]));
    assert!(expected.iter().any(|frame| frame.left > 0.01));
    for between in [&b"\0\xff\x01\x01x"[..], b"\0\xf0\x02\x7d\xf7", b"\0\xf7\x01\xfa", b"\0\xf8", b"\0\xf2\x01\x02"] {
        let file = single(&[b"\0\xc0\x10\0\x90\x3c\0", between, b"\x60\x45\x64", between, b"\x60\x45\0"]);
        assert!(sound_of(&file) == expected, "{between:02x?}");
    }
}

#[test]
fn wrong_lengths_and_counts_lose_no_note() {
    let expected = sound_of(&single(&[NOTE]));
    let empty = track(&[END]);
    let notes = track(&[NOTE, END]);
    let variations: [(&str, &[&[u8]]); 13] = [
        ("too long", &[&header(0, 1), &claiming(999, &[NOTE, END])]),
        ("too short", &[&header(0, 1), &claiming(5, &[NOTE, END])]),
        ("of no length", &[&header(1, 2), &claiming(0, &[NOTE, END]), &claiming(0, &[END])]),
        ("over the next", &[&header(1, 2), &claiming(9, &[END]), &notes]),
        ("over all the rest", &[&header(1, 2), &claiming(4 + notes.len(), &[END]), &notes]),
        ("no end", &[&header(0, 1), &track(&[NOTE])]),
        ("a short end", &[&header(0, 1), &claiming(15, &[NOTE, &END[..3]])]),
        ("too many tracks", &[&header(1, 9), &empty, &notes]),
        ("too few tracks", &[&header(0, 1), &empty, &notes]),
        ("junk", &[&[0; 128], &header(1, 2), b"XFIH\0\0\0\x01x", &empty, &[0; 3], &notes, &[0x1a; 99]]),
        ("a long header", &[b"MThd\0\0\0\x08", &header(0, 1)[8..], &[0; 2], &notes]),
        ("a title that spells the mark", &[&header(0, 1), &track(&[b"\0\xff\x03\x05MTrks", NOTE, END])]),
        ("in RIFF", &[b"RIFF\0\0\0\0RMIDdata\0\0\0\0", &header(0, 1), &notes, b"LIST\x04\0\0\0INFO"]),
    ];
    for (name, pieces) in variations {
        let file = pieces.concat();
        assert!(sound_of(&file) == expected, "{name}");
        assert_eq!(Clip::load(file).unwrap().seconds(), 1.0, "{name}");
    }
    let file = single(&[NOTE]);
    assert_eq!(refusal(&file[..file.len() - 6]), "the file is cut short");
}

#[test]
fn the_tracks_of_format_2_follow_each_other() {
    let file = [header(2, 2), track(&[NOTE, END]), track(&[NOTE, END])].concat();
    assert_eq!(Clip::load(file).unwrap().seconds(), 2.0);
}

#[test]
fn gs_xg_and_gm2_choose_the_drum_parts() {
    let stroke =
        |setup: &[&[u8]], channel: u8| sound_of(&single(&[&setup.concat(), &[0, 0x90 | channel, 38, 100, 96, 0xf8]]));
    let drum = stroke(&[], 9);
    let piano = stroke(&[], 0);
    assert!(drum != piano);
    let gs_reset: &[u8] = b"\0\xf0\x0a\x41\x10\x42\x12\x40\0\x7f\0\x41\xf7";
    let gs_part = |block: u8, kit: u8| [0, 0xf0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, block, 0x15, kit, 0, 0xf7];
    let xg_reset: &[u8] = b"\0\xf0\x08\x43\x10\x4c\0\0\x7e\0\xf7";
    let bank = |channel: u8, bank: u8| [0, 0xb0 | channel, 0, bank, 0, 0xc0 | channel, 0];
    let cases: [(&str, &[&[u8]], u8, bool); 12] = [
        ("GS part 11", &[gs_reset, &gs_part(0x1a, 2), &bank(10, 0)], 10, true),
        ("GS part 1", &[&gs_part(0x11, 1)], 0, true),
        ("GS part 10 as an instrument", &[gs_reset, &gs_part(0x10, 0)], 9, false),
        ("GS after a reset", &[&gs_part(0x1a, 1), gs_reset], 10, false),
        ("GS's bank 127", &[gs_reset, &bank(3, 127)], 3, false),
        ("XG's bank 127", &[xg_reset, &bank(3, 127)], 3, true),
        ("XG's bank 127 with no reset", &[&bank(8, 127)], 8, true),
        ("XG's part mode", &[xg_reset, b"\0\xf0\x08\x43\x10\x4c\x08\x0a\x07\x02\xf7"], 10, true),
        ("XG's tenth channel", &[xg_reset], 9, true),
        ("XG's tenth channel as an instrument", &[xg_reset, &bank(9, 0)], 9, false),
        ("GM2's drum bank", &[&bank(10, 120)], 10, true),
        ("bank 0 on the tenth channel", &[&bank(9, 0)], 9, true),
    ];
    for (name, setup, channel, plays_drums) in cases {
        assert!(stroke(setup, channel) == if plays_drums { &drum[..] } else { &piano }, "{name}");
    }
}

#[test]
fn a_play_is_as_long_as_was_worked_out() {
    const ECHO_SECONDS: f64 = 2.0;
    let clip = Clip::load(single(&[b"\0\xff\x51\x03\x01\0\0\x60\xff\x51\x03\0\x80\0", NOTE])).unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let [start, loop_start, loop_end] = [(); 3].map(|()| 400 * random.u32(..8));
        let playing = Playing { start, repeats: Some(random.u32(..3)), loop_points: [loop_start, loop_end] };
        let (_, seconds) = drain(&mut *clip.stream(playing).unwrap());
        assert!((seconds - ECHO_SECONDS - clip.playing_seconds(playing)).abs() < 1e-4, "{playing:?} {seconds}");
    }
}
