//! What the tests of this crate share: a host whose values are indices into a list of images.

use glam::dvec2;

use crate::canvas::{Drawable, Look, Placement, Rounding};
use crate::image::{Bitmap, Image};
use crate::{Cancel, Color, Engine, Error, Paint, RendererChoice, RendererKind, Size, Target};

pub struct Host {
    pub engine: Engine,
    pub images: Vec<Image>,
}

impl Host {
    pub fn new(images: impl IntoIterator<Item = Bitmap>) -> Self {
        let engine = Engine::new(RendererChoice::Only(RendererKind::Cpu));
        Self { engine, images: images.into_iter().map(Image::new).collect() }
    }

    pub fn drawable(&self, image: usize) -> Drawable<'static, usize> {
        Drawable::hosted(self.images[image].key(), self.images[image].size(), image)
    }

    pub fn draw(&self, target: &mut Target<usize>, [x, y]: [f64; 2], image: usize, z: f32) {
        let placement = Placement::plain(Rounding::Whole);
        target.canvas.draw(dvec2(x, y), self.drawable(image), &placement, &Look::new(Paint::PLAIN, z)).unwrap();
    }

    /// Freezes the waiting draws, and renders nothing that need not be.
    pub fn start_update(&self, target: &mut Target<usize>, paints_over: bool) {
        target.update(&self.engine, paints_over, |image| Ok::<_, Error>(self.images[image].freeze())).unwrap();
    }

    /// Row by row, premultiplied.
    pub fn pixels(&self, target: &mut Target<usize>) -> Vec<Color> {
        self.engine.read(target.picture(), Cancel::never()).unwrap();
        target.finish_update();
        target.picture().pixels().unwrap().pixels().iter().copied().map(Color).collect()
    }

    pub fn updated_pixels(&self, target: &mut Target<usize>) -> Vec<Color> {
        self.start_update(target, false);
        self.pixels(target)
    }
}

pub fn flat(width: u16, height: u16, color: Color) -> Bitmap {
    Bitmap::new(Size::new(width, height), color).unwrap()
}
