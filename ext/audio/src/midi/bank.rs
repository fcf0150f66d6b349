//! A small General MIDI bank, generated as a SoundFont 2 file: one voice for each family of eight
//! instruments, and drums.

use std::f64::consts::TAU;

/// One cycle of a pitched voice. At this rate it is exactly the A of key 45, 110 Hz.
const CYCLE: usize = 256;
const CYCLE_RATE: u32 = 110 * CYCLE as u32;
const CYCLE_KEY: u8 = 45;
const DRUM_RATE: u32 = 44_100;
/// The highest key of each zone, and how many harmonics it can have without aliasing.
const ZONES: [(u8, usize); 3] = [(71, 24), (89, 8), (127, 2)];

struct Family {
    /// How fast the harmonics fall off, and how strong the even ones are.
    dullness: f64,
    evens: f64,
    /// Attack, decay and release, in seconds.
    times: [f64; 3],
    /// How far the decay falls, in decibels.
    fall: f64,
}

#[rustfmt::skip]
const FAMILIES: [Family; 16] = {
    const fn family(dullness: f64, evens: f64, times: [f64; 3], fall: f64) -> Family { Family { dullness, evens, times, fall } }
    [
        family(1.7, 0.9, [0.002, 7.0, 0.4], 100.0), // pianos
        family(2.6, 1.5, [0.001, 3.0, 1.0], 100.0), // tuned percussion
        family(1.6, 1.6, [0.010, 1.0, 0.1], 2.0),   // organs
        family(1.4, 0.7, [0.002, 5.0, 0.3], 100.0), // guitars
        family(1.9, 1.0, [0.004, 8.0, 0.1], 30.0),  // basses
        family(1.2, 1.0, [0.060, 1.0, 0.4], 3.0),   // strings
        family(1.4, 1.0, [0.120, 1.0, 0.8], 3.0),   // ensembles
        family(1.0, 1.0, [0.030, 1.0, 0.2], 5.0),   // brass
        family(1.1, 0.3, [0.020, 1.0, 0.1], 4.0),   // reeds
        family(3.0, 0.8, [0.040, 1.0, 0.2], 2.0),   // pipes
        family(1.0, 0.0, [0.003, 1.0, 0.1], 5.0),   // leads
        family(1.8, 1.0, [0.300, 1.0, 1.5], 3.0),   // pads
        family(1.6, 0.4, [0.050, 9.0, 1.2], 14.0),  // synthetic effects
        family(1.1, 0.8, [0.002, 3.5, 0.4], 100.0), // ethnic
        family(2.2, 0.3, [0.001, 1.2, 0.5], 100.0), // percussive
        family(2.0, 0.5, [0.020, 1.0, 0.3], 100.0), // sound effects
    ]
};

/// Its keys; the tone's pitch at the start and later; the share of noise, and how shrill that is; its length.
type Drum = (&'static [u8], [f64; 2], f64, f64, f64);

#[rustfmt::skip]
const DRUMS: [Drum; 8] = [
    (&[33, 35, 36], [140.0, 48.0], 0.02, 0.0, 0.35),
    (&[25, 27, 28, 29, 31, 34, 38, 39, 40], [260.0, 180.0], 0.65, 0.3, 0.25),
    (&[42, 44, 54, 69, 70, 82, 83], [0.0, 0.0], 0.35, 1.0, 0.08),
    (&[46, 51, 53, 59, 84], [0.0, 0.0], 0.25, 1.0, 0.6),
    (&[49, 52, 55, 57], [0.0, 0.0], 0.4, 0.8, 1.6),
    (&[41, 43, 45, 61, 64, 66, 86, 87], [150.0, 95.0], 0.05, 0.0, 0.45),
    (&[47, 48, 50, 60, 62, 63, 65], [260.0, 180.0], 0.05, 0.0, 0.3),
    (&[26, 30, 32, 37, 56, 58, 67, 68, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 85], [900.0, 820.0], 0.1, 0.5, 0.09),
];

// The numbers of SoundFont 2's generators.
const ATTACK: u16 = 34;
const DECAY: u16 = 36;
const SUSTAIN: u16 = 37;
const RELEASE: u16 = 38;
const INSTRUMENT: u16 = 41;
const KEY_RANGE: u16 = 43;
const SAMPLE: u16 = 53;
const LOOPING: u16 = 54;
const SEMITONE_CENTS: u16 = 56;

/// A list of presets or of instruments, with their zones and those zones' generators.
#[derive(Default)]
struct Zones {
    headers: Vec<u8>,
    bags: Vec<u8>,
    generators: Vec<u8>,
}

impl Zones {
    /// A header is a name, what comes `before` the index of its first zone, that index, and `after` zeros.
    fn start(&mut self, before: &[u16], after: usize) {
        self.headers.extend([0; 20]);
        self.headers.extend(before.iter().chain(&[(self.bags.len() / 4) as u16]).flat_map(|field| field.to_le_bytes()));
        self.headers.extend(std::iter::repeat_n(0, after));
    }

    fn zone(&mut self, generators: &[(u16, i16)]) {
        self.bags.extend(((self.generators.len() / 4) as u32).to_le_bytes());
        self.generators
            .extend(generators.iter().flat_map(|(kind, amount)| [kind.to_le_bytes(), amount.to_le_bytes()]).flatten());
    }
}

#[derive(Default)]
struct Waves {
    data: Vec<u8>,
    headers: Vec<u8>,
    count: i16,
}

impl Waves {
    /// Returns the number of the sample, whose loop is its second cycle.
    fn add(&mut self, wave: impl Iterator<Item = f64>, rate: u32) -> i16 {
        let start = self.data.len() as u32 / 2;
        self.data.extend(wave.flat_map(|level| ((level * 32767.0) as i16).to_le_bytes()));
        let fields = [start, self.data.len() as u32 / 2, start + CYCLE as u32, start + 2 * CYCLE as u32, rate];
        // The format asks for this much silence after each.
        self.data.extend([0; 92]);
        self.headers.extend(
            [0; 20].into_iter().chain(fields.into_iter().flat_map(u32::to_le_bytes)).chain([CYCLE_KEY, 0, 0, 0, 1, 0]),
        );
        self.count += 1;
        self.count - 1
    }
}

fn timecents(seconds: f64) -> i16 {
    (1200.0 * seconds.log2()) as i16
}

fn keys(low: u8, high: u8) -> (u16, i16) {
    (KEY_RANGE, i16::from_le_bytes([low, high]))
}

fn cycles(family: &Family, harmonics: usize) -> impl Iterator<Item = f64> {
    let strengths: Vec<f64> = (1..=harmonics)
        .map(|n| (n as f64).powf(-family.dullness) * if n % 2 == 0 { family.evens } else { 1.0 })
        .collect();
    let scale = 0.45 / strengths.iter().map(|strength| strength * strength).sum::<f64>().sqrt();
    let level = |at: usize| {
        (1..).zip(&strengths).map(|(n, strength)| strength * (TAU * (n * at) as f64 / CYCLE as f64).sin()).sum::<f64>()
            * scale
    };
    (0..CYCLE).map(level).collect::<Vec<_>>().repeat(3).into_iter()
}

fn stroke(&(_, [first_pitch, last_pitch], noisiness, shrillness, seconds): &Drum) -> impl Iterator<Item = f64> {
    let (mut random, mut phase, mut last_noise) = (fastrand::Rng::with_seed(1), 0.0, 0.0);
    (0..(seconds * f64::from(DRUM_RATE)) as u32).map(move |at| {
        let (time, noise) = (f64::from(at) / f64::from(DRUM_RATE), random.f64() * 2.0 - 1.0);
        phase += TAU * (last_pitch + (first_pitch - last_pitch) * (-30.0 * time).exp()) / f64::from(DRUM_RATE);
        let hiss = noise - shrillness * std::mem::replace(&mut last_noise, noise);
        (phase.sin() * (1.0 - noisiness) + hiss * noisiness) * (-6.0 * time / seconds).exp() * 0.85
    })
}

fn chunk(name: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [name, &(body.len() as u32).to_le_bytes(), &body].concat()
}

pub fn generate() -> Vec<u8> {
    let (mut presets, mut instruments, mut waves) = (Zones::default(), Zones::default(), Waves::default());
    for family in &FAMILIES {
        instruments.start(&[], 0);
        let ([attack, decay, release], mut low) = (family.times.map(timecents), 0);
        for (high, harmonics) in ZONES {
            let (sample, sustain) = (waves.add(cycles(family, harmonics), CYCLE_RATE), (family.fall * 10.0) as i16);
            instruments.zone(&[
                keys(low, high),
                (ATTACK, attack),
                (DECAY, decay),
                (SUSTAIN, sustain),
                (RELEASE, release),
                (LOOPING, 1),
                (SAMPLE, sample),
            ]);
            low = high + 1;
        }
    }
    instruments.start(&[], 0);
    for drum in &DRUMS {
        let sample = waves.add(stroke(drum), DRUM_RATE);
        drum.0.iter().for_each(|&key| {
            instruments.zone(&[keys(key, key), (RELEASE, timecents(20.0)), (SEMITONE_CENTS, 0), (SAMPLE, sample)])
        });
    }
    // The drums are the first program of bank 128.
    for number in 0..=128 {
        presets.start(&[number % 128, number & 128], 12);
        presets.zone(&[(INSTRUMENT, number as i16 / 8)]);
    }
    // Each list ends with a record that only marks its end.
    presets.start(&[0, 0], 12);
    instruments.start(&[], 0);
    [&mut presets, &mut instruments].into_iter().for_each(|list| list.zone(&[(0, 0)]));
    waves.headers.extend([0; 46]);
    let tables = [
        (b"phdr", &presets.headers),
        (b"pbag", &presets.bags),
        (b"pgen", &presets.generators),
        (b"inst", &instruments.headers),
        (b"ibag", &instruments.bags),
        (b"igen", &instruments.generators),
        (b"shdr", &waves.headers),
    ];
    let lists = [
        chunk(b"LIST", &[b"INFO", &chunk(b"ifil", &[&[2, 0, 1, 0]])]),
        chunk(b"LIST", &[b"sdta", &chunk(b"smpl", &[&waves.data])]),
        chunk(b"LIST", &[b"pdta", &tables.map(|(name, table)| chunk(name, &[table])).concat()]),
    ];
    chunk(b"RIFF", &[b"sfbk", &lists.concat()])
}
