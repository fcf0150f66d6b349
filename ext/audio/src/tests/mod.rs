//! Tests that go through `Clip` and `Mixer`, with files that are built from bytes.

mod midi;
mod mpeg;
mod playing;
mod wav;

use kira::Frame;

use crate::clip::Stream;
use crate::{Clip, Playing};

const ONCE: Playing = Playing { start: 0, repeats: Some(0), loop_points: [0; 2] };

/// All of a stream, and the seconds that it takes.
fn drain(stream: &mut dyn Stream) -> (Vec<Frame>, f64) {
    let mut frames = Vec::new();
    let mut seconds = 0.0;
    loop {
        let before = frames.len();
        stream.read(&mut frames);
        if frames.len() == before {
            return (frames, seconds);
        }
        seconds += (frames.len() - before) as f64 / f64::from(stream.rate());
    }
}

fn decode(file: &[u8], playing: Playing) -> (Vec<Frame>, f64) {
    drain(&mut *Clip::load(file.to_vec()).unwrap().stream(playing).unwrap())
}

fn refusal(file: &[u8]) -> String {
    Clip::load(file.to_vec()).err().expect("it should be refused").to_string()
}

/// Whatever loads must play for as long as it says, and nothing may panic or hang.
#[test]
fn damaged_files_are_refused_or_keep_their_word() {
    let mut random = fastrand::Rng::with_seed(3);
    let originals = [wav::plain(&wav::ramp(300)), wav::ima_adpcm(700), mpeg::with_summary(6, 6), midi::two_tracks()];
    let mut loaded = 0;
    for round in 0..4000 {
        let mut file = originals[round % originals.len()].clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..file.len().min(80));
            file[at] = [random.u8(..), 0, 0xff][random.usize(..3)];
        }
        if random.usize(..4) == 0 {
            file.truncate(random.usize(..file.len()));
        }
        let Ok(clip) = Clip::load(file.clone()) else { continue };
        loaded += 1;
        let mut stream = clip.stream(ONCE).unwrap();
        if clip.is_midi() {
            stream.read(&mut Vec::new());
        } else {
            let (_, seconds) = drain(&mut *stream);
            assert!((seconds - clip.seconds()).abs() < 1e-6, "{seconds} {} {file:02x?}", clip.seconds());
        }
    }
    assert!((1000..3900).contains(&loaded), "{loaded}");
}
