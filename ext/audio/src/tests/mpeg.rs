use super::*;

const FRAME_SECONDS: f64 = 1152.0 / 44_100.0;
const GAP_SECONDS: f64 = (576.0 + 1000.0) / 44_100.0;

fn frames(header: [u8; 4], size: usize, count: usize) -> Vec<u8> {
    [&header[..], &vec![0; size - 4]].concat().repeat(count)
}

/// Mono, at 44,100 Hz and 64 kbit/s.
pub fn silent_frames(count: usize) -> Vec<u8> {
    frames([0xff, 0xfb, 0x50, 0xc4], 208, count)
}

/// With a first frame that promises a length, 576 samples of delay and 1,000 of padding.
pub fn with_summary(promised: u32, count: usize) -> Vec<u8> {
    let gaps = (576_u32 << 12 | 1000).to_be_bytes();
    let summary = [b"Xing\0\0\0\x01", &promised.to_be_bytes()[..], b"LAME", &[0; 16], &gaps].concat();
    let mut file = silent_frames(count + 1);
    file[21..][..summary.len()].copy_from_slice(&summary);
    file
}

#[test]
fn every_frame_plays_whatever_lies_between() {
    let plain = silent_frames(10);
    let described = with_summary(10, 10);
    let faster = frames([0xff, 0xfb, 0xe0, 0xc4], 1044, 10);
    let stereo_at_half_the_rate = frames([0xff, 0xf3, 0x80, 0x04], 208, 10);
    let tag_with_frames_in_it = [b"ID3\x03\0\0\0\0\x10\x20", &plain[..]].concat();
    let old_tag = [&b"TAG"[..], &[0xff; 125]].concat();
    let variations: [(&str, &[&[u8]], f64); 10] = [
        ("no summary", &[&plain], 10.0),
        ("one frame", &[&silent_frames(1)], 1.0),
        ("a change of bit rate", &[&faster, &plain, &plain], 30.0),
        ("a change of rate and channels", &[&plain, &stereo_at_half_the_rate, &plain], 30.0),
        ("tags", &[&tag_with_frames_in_it, &plain, &old_tag, &tag_with_frames_in_it, &plain, &old_tag], 20.0),
        ("a start inside a frame", &[&plain[100..]], 9.0),
        ("an end inside a frame", &[&plain[..2000]], 9.0),
        ("junk", &[&[0; 3000], &plain, b"\xff\xfb\x50junk", &[7; 300], &plain], 20.0),
        ("two summaries", &[&described, &described], 20.0 - 2.0 * GAP_SECONDS / FRAME_SECONDS),
        ("a summary of the first part", &[&described, &plain], 20.0 - GAP_SECONDS / FRAME_SECONDS),
    ];
    for (name, pieces, frames) in variations {
        let file = pieces.concat();
        for seconds in [decode(&file, ONCE).1, Clip::load(file).unwrap().seconds()] {
            assert!((seconds / FRAME_SECONDS - frames).abs() < 1e-6, "{name}: {}", seconds / FRAME_SECONDS);
        }
    }
}

#[test]
fn it_may_be_split_at_a_frame_but_not_cut_short() {
    let file = with_summary(100, 10);
    assert_eq!(decode(&file, ONCE).0.len(), 10 * 1152 - 576 - 529);
    assert_eq!(refusal(&file[..2000]), "the file is cut short");
}

#[test]
fn it_starts_on_the_sample() {
    assert_eq!(decode(&silent_frames(100), Playing { start: 3072, ..ONCE }).0.len(), 115_200 - 88_200);
}

#[test]
fn noise_is_not_taken_for_frames() {
    let mut noise = vec![0; 1 << 20];
    fastrand::Rng::with_seed(4).fill(&mut noise);
    assert!(refusal(&noise).starts_with("it is not a WAV"));
}
