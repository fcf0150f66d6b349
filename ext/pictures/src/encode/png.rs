//! PNG, in whichever of three ways suits the picture.
//!
//! Drawings and text repeat themselves, which deflate finds best in unfiltered rows. Photographs do not: they gain only
//! from filters, and searching them for repeats takes five times as long. A trial on a few rows tells the two apart.
//! A picture of few colours gets a palette, which leaves a third as much to compress.

use std::io::Write;

use graphics::image::View;
use graphics::{Cancel, Color, Error, Result};
use png::{ColorType, DeflateCompression, Encoder, Filter};

use super::palette::{self, Indexed};
use crate::channels::{needed_channels, pack};
use crate::stream::Writer;

#[derive(Clone, Copy)]
struct Method {
    filter: Filter,
    compression: DeflateCompression,
}

const FOR_DRAWINGS: Method = Method { filter: Filter::NoFilter, compression: DeflateCompression::Level(5) };
const FOR_PHOTOGRAPHS: Method = Method { filter: Filter::Adaptive, compression: DeflateCompression::FdeflateUltraFast };
const FOR_PALETTES: Method = Method { filter: Filter::NoFilter, compression: DeflateCompression::Level(2) };

pub fn write(image: View, writer: &mut Writer, cancel: &Cancel) -> Result<()> {
    if let Some(indexed) = palette::index_exactly(image.rows(), image.size.area())? {
        return write_indexed(image, &indexed, writer, cancel);
    }
    let channels = needed_channels(image);
    let rows: Vec<_> = image.rows().collect();
    write_rows(&rows, channels, best_method(&rows, channels, cancel)?, writer, cancel)
}

fn best_method(rows: &[&[u32]], channels: usize, cancel: &Cancel) -> Result<Method> {
    const BAND_ROWS: usize = 96;
    const TRIED_ROWS: usize = 3;
    let middles = rows.chunks(BAND_ROWS).flat_map(|band| band[band.len() / 2..].iter().take(TRIED_ROWS));
    let sample: Vec<_> = middles.copied().collect();
    let bytes_with = |method| {
        let mut trial = Writer::new(cancel);
        write_rows(&sample, channels, method, &mut trial, cancel).map(|()| trial.file.len() as f64)
    };
    // A sample has fewer repeats than the whole.
    const REPEATS_MISSED: f64 = 0.8;
    let is_drawing = bytes_with(FOR_DRAWINGS)? * REPEATS_MISSED < bytes_with(FOR_PHOTOGRAPHS)?;
    Ok(if is_drawing { FOR_DRAWINGS } else { FOR_PHOTOGRAPHS })
}

fn write_rows(rows: &[&[u32]], channels: usize, method: Method, writer: &mut Writer, cancel: &Cancel) -> Result<()> {
    let mut encoder = Encoder::new(writer, rows[0].len() as u32, rows.len() as u32);
    encoder.set_color(if channels == 4 { ColorType::Rgba } else { ColorType::Rgb });
    let mut samples = vec![0; rows[0].len() * channels];
    compress(encoder, method, |stream| {
        rows.iter().try_for_each(|row| {
            cancel.check()?;
            pack(row, channels, &mut samples);
            stream.write_all(&samples).map_err(Error::codec)
        })
    })
}

fn write_indexed(image: View, indexed: &Indexed, writer: &mut Writer, cancel: &Cancel) -> Result<()> {
    let mut encoder = Encoder::new(writer, image.size.width.into(), image.size.height.into());
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(indexed.rgb_palette());
    let alphas: Vec<u8> = indexed.colors.iter().map(|&color| Color(color).alpha()).collect();
    if alphas.iter().any(|&alpha| alpha < 255) {
        encoder.set_trns(alphas);
    }
    compress(encoder, FOR_PALETTES, |stream| {
        indexed.indices.chunks(image.size.width.into()).try_for_each(|row| {
            cancel.check()?;
            stream.write_all(row).map_err(Error::codec)
        })
    })
}

fn compress(
    mut encoder: Encoder<&mut Writer>,
    method: Method,
    write_samples: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    const CHUNK_BYTES: usize = 64 << 10;
    encoder.set_deflate_compression(method.compression);
    encoder.set_filter(method.filter);
    let mut png = encoder.write_header().map_err(Error::codec)?;
    let mut stream = png.stream_writer_with_size(CHUNK_BYTES).map_err(Error::codec)?;
    write_samples(&mut stream)?;
    stream.finish().map_err(Error::codec)?;
    png.finish().map_err(Error::codec)
}
