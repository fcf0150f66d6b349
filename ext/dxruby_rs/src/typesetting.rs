//! The one set of fonts, and where work on text runs.

use std::sync::{Arc, LazyLock};

use graphics::Work;
use graphics::text::{Align, Effort, Fonts, Paragraph, Typesetter};

use crate::ruby::{Choice, Error, Key, Options, Result, Text, background, files};

/// In pixels. Any wider paragraph is taken to be this wide.
const MAX_WIDTH: f64 = 1e12;
const MAX_LINE_HEIGHT: f64 = 1000.0;

#[inline(always)]
pub fn fonts() -> &'static Fonts {
    static FONTS: LazyLock<Fonts> = LazyLock::new(|| Fonts::new(files::folders().fonts.clone()));
    &FONTS
}

/// A typesetter for work under the GVL.
#[inline(always)]
pub fn brief_typesetter() -> Typesetter<'static> {
    fonts().typesetter(Effort::up_to(Work::SMALL))
}

/// Does `task` at once if it proves short. Otherwise other threads run meanwhile, so no borrow may be held.
/// No text is an empty one.
#[inline(always)]
pub fn typeset<R: Send + 'static>(
    text: Option<&Text>,
    task: impl Fn(&mut Typesetter, &str) -> graphics::Result<R> + Copy + Send + 'static,
) -> Result<R> {
    let briefly = |text: &str| task(&mut brief_typesetter(), text);
    let outcome = if let Some(text) = text { text.with(briefly) } else { briefly("") };
    match outcome {
        Err(graphics::Error::OverBudget) => typeset_at_length(text, task),
        outcome => Ok(outcome?),
    }
}

/// `typeset` for a task that is known not to be short.
#[cold]
pub fn typeset_at_length<R: Send + 'static>(
    text: Option<&Text>,
    task: impl Fn(&mut Typesetter, &str) -> graphics::Result<R> + Copy + Send + 'static,
) -> Result<R> {
    let text: Arc<str> = text.map_or_else(Arc::default, |text| text.with(|text| text.into()));
    let same_text = text.clone();
    let within_a_frame = move |_: &_| task(&mut fonts().typesetter(Effort::up_to(Work::LONG)), &same_text);
    Ok(match background::run(Work::SMALL, within_a_frame)? {
        Err(graphics::Error::OverBudget) => {
            background::run(Work::LONG, move |cancel| task(&mut fonts().typesetter(Effort::until(cancel)), &text))??
        }
        outcome => outcome?,
    })
}

/// The keywords that say how a paragraph is set.
pub fn paragraph_from(options: &Options) -> Result<Paragraph> {
    let number = |key: Key, most: f64| match options.get::<f64>(key)? {
        Some(number) if number.is_nan() || number < 0.0 => {
            Err(Error::argument(format_args!("{} must be 0 or more, not {number}", key.name())))
        }
        Some(number) if number > most => {
            Err(Error::argument(format_args!("{} must be at most {most}, not {number}", key.name())))
        }
        number => Ok(number),
    };
    let defaults = Paragraph::default();
    Ok(Paragraph {
        width: number(Key::Width, f64::INFINITY)?.filter(|width| width.is_finite()).map(|width| width.min(MAX_WIDTH)),
        align: options.get(Key::Align)?.map_or(Ok(defaults.align), align_from)?,
        line_height: number(Key::LineHeight, MAX_LINE_HEIGHT)?.unwrap_or(defaults.line_height),
        // A count that starts below zero is a pause before the first letter.
        reveal: options.get::<f64>(Key::Reveal)?.map_or(defaults.reveal, |count| count as u32),
    })
}

fn align_from(Choice(name): Choice) -> Result<Align> {
    Ok(match &*name {
        "start" => Align::Start,
        "end" => Align::End,
        "left" => Align::Left,
        "center" => Align::Center,
        "right" => Align::Right,
        _ => {
            return Err(Error::argument(format_args!(
                "align must be :left, :center, :right, :start or :end, not :{name}"
            )));
        }
    })
}
