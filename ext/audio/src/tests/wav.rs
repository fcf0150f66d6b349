use super::*;

pub fn ramp(count: usize) -> Vec<i16> {
    (0..count).map(|index| (index * 37 % 30_000) as i16 + 1).collect()
}

fn sized(name: &[u8], size: u32, body: &[u8]) -> Vec<u8> {
    [name, &size.to_le_bytes(), body].concat()
}

fn chunk(name: &[u8], body: &[u8]) -> Vec<u8> {
    sized(name, body.len() as u32, body)
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

fn format(encoding: u16, channels: u16, rate: u32, block_size: u16, bits: u16) -> Vec<u8> {
    let bytes_per_second = rate * u32::from(block_size);
    let halves = [encoding, channels, rate as u16, (rate >> 16) as u16, bytes_per_second as u16, 0, block_size, bits];
    halves.into_iter().flat_map(u16::to_le_bytes).collect()
}

fn mono() -> Vec<u8> {
    format(1, 1, 44_100, 2, 16)
}

fn bytes_of(samples: &[i16]) -> Vec<u8> {
    samples.iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

pub fn plain(samples: &[i16]) -> Vec<u8> {
    riff(&[&chunk(b"fmt ", &mono()), &chunk(b"data", &bytes_of(samples))])
}

pub fn ima_adpcm(bytes: usize) -> Vec<u8> {
    riff(&[&chunk(b"fmt ", &format(0x11, 1, 8000, 256, 4)), &chunk(b"data", &vec![0x11; bytes])])
}

fn left_side(file: &[u8], playing: Playing) -> Vec<i16> {
    decode(file, playing).0.iter().map(|frame| (frame.left * 32768.0).round() as i16).collect()
}

fn with_file_size(mut file: Vec<u8>, size: u32) -> Vec<u8> {
    file[4..8].copy_from_slice(&size.to_le_bytes());
    file
}

#[test]
fn odd_chunks_sizes_and_orders_give_the_same_samples() {
    let samples = ramp(3000);
    let body = bytes_of(&samples);
    let fmt = chunk(b"fmt ", &mono());
    let data = chunk(b"data", &body);
    let claiming = |size| sized(b"data", size, &body);
    let titles = chunk(b"LIST", b"INFOINAM\x04\0\0\0data");
    let odd = chunk(b"note", b"abc");
    let variations = [
        ("a long fmt", riff(&[&chunk(b"fmt ", &[mono(), vec![0; 34]].concat()), &data])),
        ("a fmt without bits", riff(&[&chunk(b"fmt ", &mono()[..14]), &data])),
        ("a fmt that claims too much", riff(&[&sized(b"fmt ", 18, &mono()), &data])),
        ("a fmt that claims too little", riff(&[&sized(b"fmt ", 16, &[mono(), vec![0; 2]].concat()), &data])),
        ("a wrong block size", riff(&[&chunk(b"fmt ", &format(1, 1, 44_100, 4, 16)), &data])),
        ("12 bits", riff(&[&chunk(b"fmt ", &format(1, 1, 44_100, 2, 12)), &data])),
        ("data first", riff(&[&data, &fmt])),
        ("data of no size first", riff(&[&claiming(0), &fmt])),
        ("chunks all round", riff(&[&titles, &fmt, &chunk(b"fact", &[0; 8]), &chunk(b"JUNK", &[]), &data, &titles])),
        ("a padded chunk", riff(&[&fmt, &odd, b"\0", &data])),
        ("a chunk without its padding", riff(&[&odd, &fmt, &odd, &data])),
        ("a chunk of a wrong size", riff(&[&fmt, &sized(b"bext", 99_999, b"1234"), &data])),
        ("zeros between chunks", riff(&[&[0; 6], &fmt, &[0; 10], &data])),
        ("an empty data chunk too", riff(&[&fmt, &chunk(b"data", &[]), &data])),
        ("two data chunks", riff(&[&fmt, &chunk(b"data", &body[..1000]), &chunk(b"data", &body[1000..])])),
        ("data past the end", riff(&[&fmt, &claiming(90_000), &titles])),
        ("data counted in samples", riff(&[&fmt, &claiming(3000)])),
        ("data counted with the header", with_file_size(riff(&[&fmt, &claiming(6044)]), 6080)),
        ("half a sample more", riff(&[&fmt, &chunk(b"data", &[&body[..], &[9]].concat())])),
        ("sizes of 0", with_file_size(riff(&[&fmt, &claiming(0)]), 0)),
        ("the sizes of an empty file", with_file_size(riff(&[&fmt, &claiming(0)]), 36)),
        ("the sizes of a pipe", with_file_size(riff(&[&fmt, &claiming(u32::MAX)]), u32::MAX)),
        ("only the file's size wrong", with_file_size(plain(&samples), 999_999)),
        ("only the file's size too small", with_file_size(plain(&samples), 3000)),
        ("one size too small and one too large", with_file_size(riff(&[&fmt, &claiming(9000)]), 3000)),
        ("both sizes too large, and unlike", with_file_size(riff(&[&fmt, &claiming(9000)]), 99_000)),
        ("junk after it", [plain(&samples), vec![0x99; 500]].concat()),
        ("tags round it", [b"ID3\x03\0\0\0\0\0\x02ab", &plain(&samples)[..], b"TAG", &[b' '; 125]].concat()),
        ("another joined on", [plain(&samples[..1111]), plain(&samples[1111..])].concat()),
        (
            "64-bit sizes",
            [b"RF64\xff\xff\xff\xffWAVE", &chunk(b"ds64", &[0; 28])[..], &fmt, &claiming(u32::MAX)].concat(),
        ),
    ];
    for (name, file) in variations {
        let found = left_side(&file, ONCE);
        assert!(found == samples, "{name}: {} samples", found.len());
    }
}

#[test]
fn damage_is_named() {
    let file = plain(&ramp(3000));
    assert_eq!(refusal(&file[..4000]), "the file is cut short");
    assert_eq!(refusal(&file[..30]), "the file is cut short");
    assert!(refusal(&riff(&[&chunk(b"data", &[0; 9])])).contains("no fmt chunk"));
    assert!(refusal(&riff(&[&chunk(b"fmt ", &mono())])).contains("no data chunk"));
    let with_format = |format: Vec<u8>| refusal(&riff(&[&chunk(b"fmt ", &format), &chunk(b"data", &[0; 130])]));
    assert!(with_format(format(0x31, 1, 8000, 65, 0)).contains("WAV encoding 0x31"));
    assert!(with_format(format(1, 0, 8000, 2, 16)).contains("0 channels"));
    assert!(with_format(format(1, 1, 0, 2, 16)).contains("sample rate"));
}

#[test]
fn each_of_many_channels_is_heard_on_its_own_side() {
    let sides = |channels: u16, mask: Option<u32>| -> String {
        let mut fmt = format(if mask.is_some() { 0xfffe } else { 1 }, channels, 44_100, 2 * channels, 16);
        fmt.extend(mask.iter().flat_map(|mask| [&[22, 0, 16, 0], &mask.to_le_bytes()[..], &[1], &[0; 15]].concat()));
        let one_by_one = (0..channels).flat_map(|frame| (0..channels).map(move |at| i16::from(at == frame) * 9999));
        let data = chunk(b"data", &bytes_of(&one_by_one.collect::<Vec<_>>()));
        let side =
            |frame: &Frame| ['-', 'L', 'R', 'C'][usize::from(frame.left > 0.1) + 2 * usize::from(frame.right > 0.1)];
        decode(&riff(&[&chunk(b"fmt ", &fmt), &data]), ONCE).0.iter().map(side).collect()
    };
    let usual = [1, 2, 3, 4, 5, 6, 7, 8, 10].map(|channels| sides(channels, None));
    assert_eq!(usual, ["C", "LR", "LRC", "LRLR", "LRCLR", "LRCCLR", "LRCCCLR", "LRCCLRLR", "LRCCLRLRCC"]);
    assert_eq!([sides(4, Some(0x107)), sides(1, Some(1)), sides(4, Some(0))], ["LRCC", "C", "LRLR"]);
}

#[test]
fn the_unfinished_last_block_of_adpcm_plays() {
    assert_eq!(decode(&ima_adpcm(256 + 14), ONCE).0.len(), 505 + 21);
}

#[test]
fn a_start_and_repeats_cross_the_parts_of_a_joined_file() {
    let samples = ramp(50_000);
    let file = [plain(&samples[..10_000]), plain(&samples[10_000..])].concat();
    let playing = Playing { start: 768, repeats: Some(1), ..ONCE };
    assert!(left_side(&file, playing) == [&samples[22_050..], &samples].concat());
    assert!(left_side(&file, Playing { start: 9999, ..ONCE }).is_empty());
    assert!(left_side(&plain(&[]), Playing { repeats: None, ..ONCE }).is_empty());
}

#[test]
fn it_may_hold_mp3() {
    let file = riff(&[&chunk(b"fmt ", &format(0x55, 1, 44_100, 1, 0)), &chunk(b"data", &mpeg::silent_frames(9))]);
    assert_eq!(decode(&file, ONCE).0.len(), 9 * 1152);
}
