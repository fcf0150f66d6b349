use std::sync::{Arc, Mutex};
use std::thread::ThreadId;

use super::*;
use crate::read_ahead::ReadAhead;
use crate::timeline::{Clock, Timeline};
use crate::{Controls, Destination, Mixer};

/// Notes the threads that read it.
struct Watched(Box<dyn Stream>, Arc<Mutex<Vec<ThreadId>>>);

impl Stream for Watched {
    fn rate(&self) -> u32 {
        self.0.rate()
    }

    fn read(&mut self, frames: &mut Vec<Frame>) {
        self.1.lock().unwrap().push(std::thread::current().id());
        self.0.read(frames);
    }
}

fn half_a_second() -> Clip {
    Clip::load(wav::plain(&wav::ramp(22_050))).unwrap()
}

#[test]
fn a_muted_mix_is_silent_and_unmuting_drops_what_the_game_has_outrun() {
    let path = std::env::temp_dir().join(format!("dxruby_rs-muted-{}.wav", std::process::id()));
    let is_heard_after = |game_seconds| {
        let mut mixer = Mixer::new(Destination::File(path.clone())).unwrap();
        mixer.keep_time(Some(0.0));
        mixer.set_muted(true);
        mixer.play(&half_a_second(), &Arc::new(Controls::new(0.0)), ONCE).unwrap();
        mixer.end_frame(0.01).unwrap();
        mixer.keep_time(Some(game_seconds));
        mixer.set_muted(false);
        mixer.end_frame(0.01).unwrap();
        let mix: Vec<i16> = hound::WavReader::open(&path).unwrap().samples().map(|sample| sample.unwrap()).collect();
        let (muted, unmuted) = mix.split_at(mix.len() / 2);
        assert!(muted.iter().all(|&sample| sample == 0));
        unmuted.iter().any(|&sample| sample != 0)
    };
    assert!(is_heard_after(0.4));
    assert!(!is_heard_after(0.6));
    std::fs::remove_file(&path).unwrap();
}

#[test]
fn reading_ahead_gives_the_same_frames_and_the_player_decodes_none() {
    let playing = Playing { repeats: Some(2), ..ONCE };
    let readers = Arc::new(Mutex::new(Vec::new()));
    let read_ahead = ReadAhead::start().unwrap();
    let mut decoded =
        read_ahead.take_over(Box::new(Watched(half_a_second().stream(playing).unwrap(), readers.clone())));
    let player = std::thread::spawn(move || {
        // It plays as fast as it can, so it often has to wait, in a silence that the ramp never has.
        let mut heard = Vec::new();
        let mut block = vec![Frame::ZERO];
        while !block.is_empty() {
            block.clear();
            decoded.read(&mut block);
            heard.extend(block.iter().filter(|frame| frame.left != 0.0));
        }
        heard
    });
    let player_id = player.thread().id();
    let heard: Vec<Frame> = player.join().unwrap();
    assert!(heard == drain(&mut *half_a_second().stream(playing).unwrap()).0);
    assert!(!readers.lock().unwrap().contains(&player_id));
}

#[test]
fn an_endless_stream_is_let_go_with_its_voice() {
    let readers = Arc::new(Mutex::new(Vec::new()));
    let endless = half_a_second().stream(Playing { repeats: None, ..ONCE }).unwrap();
    let read_ahead = ReadAhead::start().unwrap();
    drop(read_ahead.take_over(Box::new(Watched(endless, readers.clone()))));
    let is_let_go = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        Arc::strong_count(&readers) == 1
    });
    assert!(is_let_go);
}

/// How many frames of a sixtieth of a second it plays for, with `meddle` called before each.
fn frames_played(playing: Playing, meddle: impl Fn(usize, &Controls, &mut Mixer)) -> usize {
    let mut mixer = Mixer::new(Destination::Nowhere).unwrap();
    let controls = Arc::new(Controls::new(0.0));
    mixer.play(&half_a_second(), &controls, playing).unwrap();
    let frames = (0..200).take_while(|&frame| {
        meddle(frame, &controls, &mut mixer);
        let is_playing = mixer.has_unfinished(&controls);
        mixer.end_frame(1.0 / 60.0).unwrap();
        is_playing
    });
    frames.count()
}

#[test]
fn the_timeline_follows_repeats_speed_and_pauses() {
    assert_eq!(frames_played(ONCE, |_, _, _| {}), 30);
    assert_eq!(frames_played(Playing { repeats: Some(2), start: 384, ..ONCE }, |_, _, _| {}), 75);
    assert_eq!(frames_played(Playing { repeats: None, ..ONCE }, |_, _, _| {}), 200);
    assert_eq!(frames_played(ONCE, |frame, controls, _| controls.set_speed(if frame < 10 { 1.0 } else { 2.0 })), 20);
    let pause = |frame, controls: &Controls, mixer: &mut Mixer| match frame {
        10 => controls.pause_after(mixer.now(), 0.0),
        25 => controls.resume(),
        _ => {}
    };
    assert_eq!(frames_played(ONCE, pause), 45);
    let fade_out = |frame, controls: &Controls, mixer: &mut Mixer| {
        if frame == 4 {
            controls.stop_after(mixer.now(), 0.1);
        }
    };
    assert_eq!(frames_played(ONCE, fade_out), 10);
}

#[test]
fn a_game_with_a_clock_of_its_own_has_the_only_say() {
    let at_half_speed = |frame, _: &Controls, mixer: &mut Mixer| mixer.keep_time(Some(7.0 + frame as f64 / 120.0));
    assert_eq!(frames_played(ONCE, at_half_speed), 60);
}

#[test]
fn the_systems_clock_counts_only_in_a_frame_that_waits() {
    let mut timeline = Timeline::default();
    [5.0, 5.1, 5.2].into_iter().for_each(|seconds| timeline.follow(Clock::System(seconds)));
    timeline.end_frame(0.5);
    assert_eq!(timeline.now(), 0.5);
    [9.0, 9.125, 11.0].into_iter().for_each(|seconds| timeline.follow(Clock::System(seconds)));
    assert_eq!(timeline.now(), 2.25);
}
