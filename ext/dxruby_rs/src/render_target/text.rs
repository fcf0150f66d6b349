//! `draw_font` and `draw_font_ex` on a target, and the two ways in which any text is reserved.

use graphics::canvas::{Placement, Rounding};
use graphics::text::{Finish, Flow, Font, Label, Passage, PlacedStamp, Spot};
use graphics::{Color, Paint};
use magnus::{RHash, Value};

use super::arguments::{Appearance, Destination, placement_from};
use crate::advice;
use crate::image::lettering::finish_from;
use crate::ruby::{Channels, Coordinate, Key, Options, Result, Text};
use crate::typesetting::{brief_typesetter, typeset, typeset_at_length};

/// One text on its way to a target.
pub(super) struct TextDraw<'a> {
    pub destination: &'a Destination,
    pub text: &'a Text,
    pub passage: Passage,
    pub appearance: Appearance,
}

impl TextDraw<'_> {
    /// Reserves a quad for each glyph.
    #[inline(always)]
    pub fn as_glyphs(&self, spot: Spot, color: Color) -> Result<()> {
        let passage = self.passage;
        let mut canvas = self.destination.canvas()?;
        let outcome = self.appearance.with_look(|look| {
            self.text.with(|text| brief_typesetter().reserve_stamps(&mut canvas, text, &passage, &spot, color, look))
        });
        drop(canvas);
        if !matches!(outcome, Err(graphics::Error::OverBudget)) {
            return Ok(outcome?);
        }
        let stamps = typeset_at_length(Some(self.text), move |typesetter, text| {
            typesetter.stamps(text, &passage, &spot, color)
        })?;
        self.reserve(spot, &stamps, color)
    }

    /// Reserves one image, which covers `frame` and all ink.
    pub fn as_picture(&self, spot: Spot, finish: Finish, frame: [i64; 4]) -> Result<()> {
        let passage = self.passage;
        let must_stay_whole = self.appearance.shader.is_some();
        let picture = typeset(Some(self.text), move |typesetter, text| {
            typesetter.picture(text, &passage, &finish, &spot, frame, must_stay_whole)
        })?;
        self.reserve(spot, picture.as_slice(), Color::WHITE)
    }

    pub fn measure(&self) -> Result<[i64; 2]> {
        let passage = self.passage;
        typeset(Some(self.text), move |typesetter, text| typesetter.measure(text, &passage))
    }

    fn reserve(&self, spot: Spot, stamps: &[PlacedStamp], color: Color) -> Result<()> {
        let mut canvas = self.destination.canvas()?;
        Ok(self.appearance.with_look(|look| spot.reserve(&mut canvas, stamps, color, look))?)
    }
}

pub fn draw_font(
    this: Destination,
    x: Coordinate,
    y: Coordinate,
    text: Text,
    font: Font,
    options: Option<RHash>,
) -> Result<Value> {
    let mut given = Options::new();
    let options = given.read(options);
    advice::check_options(options, &advice::DRAW_FONT)?;
    let placement = Placement { rounding: Rounding::Whole, ..placement_from(options)? };
    let asked = Appearance::from_options(options)?;
    let (color, alpha) = match options.get(Key::Color)? {
        Some(Channels { color, has_alpha: true }) => (color.with_alpha(255), color.alpha()),
        other => (other.map_or(Color::WHITE, |channels| channels.color), asked.paint.color.alpha()),
    };
    // As in DXRuby, `blend` has no effect here.
    let appearance = Appearance { paint: Paint::new(alpha, Default::default()), ..asked };
    let draw = TextDraw { destination: &this, text: &text, passage: Passage { font, flow: Flow::Lines }, appearance };
    let spot_at =
        |max_zoom| Result::Ok(Spot::new(&*this.canvas()?, Coordinate::point(x, y), &placement, &font, max_zoom));
    if appearance.shader.is_some() {
        let [width, height] = draw.measure()?;
        let finish = Finish::plain(color);
        if let Some(spot) = spot_at(finish.max_zoom(Some([width, height])))? {
            draw.as_picture(spot, finish, [0, 0, width, height])?;
        }
    } else if let Some(spot) = spot_at(f64::INFINITY)? {
        draw.as_glyphs(spot, color)?;
    }
    Ok(this.value())
}

pub fn draw_font_ex(
    this: Destination,
    x: Coordinate,
    y: Coordinate,
    text: Text,
    font: Font,
    options: Option<RHash>,
) -> Result<Value> {
    let mut given = Options::new();
    let options = given.read(options);
    advice::check_options(options, &advice::DRAW_FONT_EX)?;
    let placement = placement_from(options)?;
    let appearance = Appearance::from_options(options)?;
    let finish = finish_from(options, &font)?;
    let position = Coordinate::point(x, y);
    if !this.canvas()?.has_camera() {
        let reserve = |label: &Label| {
            let mut canvas = this.canvas()?;
            Result::Ok(appearance.with_look(|look| label.reserve(&mut canvas, position, &placement, look))?)
        };
        if let Some(outcome) = text.with(|text| brief_typesetter().with_kept_label(text, font, &finish, reserve)) {
            outcome?;
        } else if let Some(label) = typeset(Some(&text), move |typesetter, text| typesetter.label(text, font, &finish))?
        {
            reserve(&label)?;
        }
        return Ok(this.value());
    }

    let frame = typeset(Some(&text), move |typesetter, text| typesetter.label_frame(text, font, &finish.lettering))?;
    let Some(frame) = frame else { return Ok(this.value()) };
    let max_zoom = finish.max_zoom(appearance.shader.map(|_| frame.size()));
    let spot = frame.spot(&*this.canvas()?, position, &placement, &font, max_zoom);
    if let Some(spot) = spot {
        let draw =
            TextDraw { destination: &this, text: &text, passage: Passage { font, flow: Flow::Line }, appearance };
        draw.as_picture(spot, finish, frame.edges())?;
    }
    Ok(this.value())
}
