//! Seeded properties of the codecs and filters. `spec/` compares them with other programs.

use std::sync::Arc;

use fastrand::Rng;
use graphics::image::{Bitmap, View};
use graphics::{Cancel, Color, Rect, Result, Size};
use pictures::{Fit, Format, blur, decode_frames, encode_animation, from_rgba, resize, to_rgba};

const LOSSLESS: &[Format] = &[
    Format::Png,
    Format::Bmp,
    Format::Tga,
    Format::Dds,
    #[cfg(feature = "webp")]
    Format::WebP,
];

fn decode(file: &[u8]) -> Result<Bitmap> {
    pictures::decode(file, &Arc::default())
}

fn encode(picture: View, format: Format) -> Vec<u8> {
    pictures::encode(picture, format, None, Cancel::never()).unwrap()
}

fn pixels(picture: View) -> Vec<u32> {
    picture.rows().flatten().copied().collect()
}

fn random_size(random: &mut Rng) -> Size {
    Size::new(random.u16(1..70), random.u16(1..70))
}

/// Runs of colours from `palette`.
fn picture_of(random: &mut Rng, size: Size, palette: &[u32]) -> Bitmap {
    let longest_run = random.usize(1..20);
    let runs = std::iter::repeat_with(|| vec![palette[random.usize(..palette.len())]; random.usize(1..=longest_run)]);
    Bitmap::from_pixels(size, runs.flatten()).unwrap()
}

fn random_picture(random: &mut Rng) -> Bitmap {
    let alpha = if random.bool() { Color::BLACK.0 } else { 0 };
    let count = [1, 2, 256, 257, 5000][random.usize(..5)];
    let palette: Vec<u32> = (0..count).map(|_| random.u32(..) | alpha).collect();
    let size = random_size(random);
    picture_of(random, size, &palette)
}

/// The whole picture, or a part whose rows have gaps between them.
fn random_part<'a>(random: &mut Rng, picture: &'a Bitmap) -> View<'a> {
    let Size { width, height } = picture.size();
    let [x, y] = if random.bool() { [0, 0] } else { [random.u16(..width), random.u16(..height)] };
    picture.view().part(Rect::new(x, y, width - x, height - y))
}

#[test]
fn lossless_formats_keep_every_channel() {
    let mut random = Rng::with_seed(1);
    for _ in 0..150 {
        let picture = random_picture(&mut random);
        let part = random_part(&mut random, &picture);
        for &format in LOSSLESS {
            let loaded = decode(&encode(part, format)).unwrap();
            assert_eq!((loaded.size(), loaded.pixels()), (part.size, &pixels(part)[..]), "{format:?}");
        }
        assert_eq!(from_rgba(part.size, &to_rgba(part).unwrap()).unwrap().pixels(), pixels(part));
    }
}

#[test]
fn a_file_cut_anywhere_loads_whole_or_fails() {
    let mut random = Rng::with_seed(2);
    let palette: Vec<u32> = (0..300).map(|_| random.u32(..) | Color::BLACK.0).collect();
    let picture = picture_of(&mut random, Size::new(23, 18), &palette);
    for &format in LOSSLESS.iter().chain(&[Format::Gif, Format::Jpeg]) {
        let file = encode(picture.view(), format);
        let whole = decode(&file).unwrap();
        for length in 0..file.len() {
            if let Ok(loaded) = decode(&file[..length]) {
                assert!(loaded.pixels() == whole.pixels(), "{format:?} cut to {length} of {}", file.len());
            }
        }
        // What follows the last pixel.
        let spare = match format {
            Format::Png => 20,
            Format::Jpeg | Format::Gif => 2,
            _ => 0,
        };
        for cut in 1..=spare {
            assert!(decode(&file[..file.len() - cut]).is_ok(), "{format:?} without {cut} bytes");
        }
    }
}

#[test]
fn damaged_files_never_panic() {
    let mut random = Rng::with_seed(3);
    for _ in 0..40 {
        let picture = random_picture(&mut random);
        for &format in LOSSLESS.iter().chain(&[Format::Gif, Format::Jpeg]) {
            let whole = encode(picture.view(), format);
            for _ in 0..30 {
                let mut file = whole.clone();
                let reach = if random.bool() { file.len().min(150) } else { file.len() };
                // One bit, since a whole byte of a size would often make a picture that is slow to fill.
                file[random.usize(..reach)] ^= 1 << random.u8(..8);
                drop(decode(&file));
                drop(decode_frames(&file, &Arc::default()));
            }
        }
    }
}

#[test]
fn an_animation_of_few_colours_comes_back_exactly_and_on_time() {
    let mut random = Rng::with_seed(4);
    for _ in 0..60 {
        let mut palette: Vec<u32> = (0..random.usize(1..255)).map(|_| random.u32(..) | Color::BLACK.0).collect();
        palette.extend(random.bool().then_some(Color::CLEAR.0));
        let size = random_size(&mut random);
        let mut pictures = vec![picture_of(&mut random, size, &palette)];
        for _ in 0..random.usize(..6) {
            let mut next = pictures.last().unwrap().view().to_bitmap().unwrap();
            for _ in 0..random.usize(..4) {
                next.pixels_mut()[random.usize(..size.area())] = palette[palette.len() - 1];
            }
            pictures.push(next);
        }
        let frames: Vec<_> = pictures.iter().map(|picture| (picture.view(), 1.0 / 30.0)).collect();
        let loaded =
            decode_frames(&encode_animation(frames.iter().copied(), Cancel::never()).unwrap(), &Arc::default())
                .unwrap();
        assert!(loaded.iter().map(|frame| frame.picture.pixels()).eq(pictures.iter().map(Bitmap::pixels)));
        let seconds: f64 = loaded.iter().map(|frame| frame.seconds).sum();
        assert!((seconds - frames.len() as f64 / 30.0).abs() < 0.0051);
    }
}

#[test]
fn a_gif_of_many_colours_is_clear_just_where_the_picture_is() {
    let mut random = Rng::with_seed(5);
    let noise = (0..).map(|index| if index % 997 == 0 { 0x7fff_ffff } else { random.u32(..) | 0x8000_0000 });
    let picture = Bitmap::from_pixels(Size::new(60, 50), noise).unwrap();
    let loaded = decode(&encode(picture.view(), Format::Gif)).unwrap();
    for (index, &pixel) in loaded.pixels().iter().enumerate() {
        assert_eq!(Color(pixel).alpha(), if index % 997 == 0 { 0 } else { 255 });
    }
}

fn distance(a: u32, b: u32) -> u8 {
    Color(a).argb().into_iter().zip(Color(b).argb()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[test]
fn resizing_takes_no_colour_from_clear_pixels() {
    let mut random = Rng::with_seed(6);
    for _ in 0..200 {
        let color = Color(random.u32(..) | Color::BLACK.0);
        let size = random_size(&mut random);
        let picture = picture_of(&mut random, size, &[color.0, 0x00ff_00ff]);
        let fit = [Fit::Fill, Fit::Cover, Fit::Contain][random.usize(..3)];
        let resized = resize(random_part(&mut random, &picture), random_size(&mut random), fit).unwrap();
        for &pixel in resized.pixels().iter().filter(|&&pixel| Color(pixel).alpha() > 3) {
            assert!(distance(Color(pixel).with_alpha(255).0, color.0) <= 1, "{pixel:x} from {color:x?}");
        }
    }
}

#[test]
fn a_flat_picture_stays_flat_to_its_edges() {
    let mut random = Rng::with_seed(7);
    for _ in 0..1000 {
        let color = Color(random.u32(..)).with_alpha(if random.bool() { 255 } else { random.u8(128..) });
        let picture = Bitmap::new(random_size(&mut random), color).unwrap();
        let resized = resize(picture.view(), random_size(&mut random), Fit::Cover).unwrap();
        assert!(resized.pixels().iter().all(|&pixel| pixel == color.0));
        let deviation = 10_f64.powf(random.f64() * 8.0 - 2.0);
        let blurred = blur(picture.view(), deviation).unwrap();
        let allowed = u8::from(color.alpha() < 255);
        assert!(blurred.pixels().iter().all(|&pixel| distance(pixel, color.0) <= allowed), "{color:x?} by {deviation}");
    }
}

#[test]
fn a_large_picture_resizes_without_seams() {
    let mut random = Rng::with_seed(8);
    let shades: Vec<u32> = (0..1500).map(|_| random.u32(..) | 0x8000_0000).collect();
    for alpha in [0, Color::BLACK.0] {
        let stripes = |width: u16| {
            let rows = shades.iter().flat_map(|shade| std::iter::repeat_n(shade | alpha, width.into()));
            Bitmap::from_pixels(Size::new(width, 1500), rows).unwrap()
        };
        let large = stripes(1500);
        for height in [random.u16(64..300), random.u16(300..3000), 1500] {
            let in_bands = resize(large.view(), Size::new(1, height), Fit::Fill).unwrap();
            let at_once = resize(stripes(2).view(), Size::new(1, height), Fit::Fill).unwrap();
            assert!(in_bands.pixels().iter().zip(at_once.pixels()).all(|(&a, &b)| distance(a, b) <= 1), "{height}");
        }
        for _ in 0..5 {
            let size = Size::new(random.u16(1..500), random.u16(64..500));
            assert_eq!(resize(large.view(), size, Fit::Cover).unwrap().size(), size);
        }
    }
}

#[test]
fn a_blurred_edge_follows_the_gaussian() {
    const WIDTH: usize = 1200;
    let halves = (0..).map(|index| if index % WIDTH < WIDTH / 2 { Color::BLACK.0 } else { Color::WHITE.0 });
    let edge = Bitmap::from_pixels(Size::new(WIDTH as u16, 9), halves).unwrap();
    for deviation in [0.7, 1.0, 1.9, 2.0, 3.3, 8.0, 16.0, 16.5, 40.0, 150.0] {
        let weight = |offset: i32| (-0.5 * (f64::from(offset) / deviation).powi(2)).exp();
        let total: f64 = (-900..=900).map(weight).sum();
        let blurred = blur(edge.view(), deviation).unwrap();
        for (x, &pixel) in blurred.view().row(4).iter().enumerate() {
            let expected = 255.0 * (-900..=x as i32 - WIDTH as i32 / 2).map(weight).sum::<f64>() / total;
            let got = f64::from(pixel & 255);
            assert!((got - expected).abs() <= 6.0, "{got} for {expected} at {x} by {deviation}");
        }
    }
}

#[test]
fn cancelled_work_stops() {
    let cancel = Arc::<Cancel>::default();
    cancel.request();
    let picture = Bitmap::new(Size::new(600, 600), Color::WHITE).unwrap();
    for &format in LOSSLESS.iter().chain(&[Format::Gif, Format::Jpeg]) {
        assert!(pictures::encode(picture.view(), format, None, &cancel).is_err(), "{format:?}");
        assert!(pictures::decode(&encode(picture.view(), format), &cancel).is_err(), "{format:?}");
    }
}
