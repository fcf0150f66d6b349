//! Warnings for beginners' mistakes. They change nothing that is drawn.
//!
//! `checks` notices a mistake, at the price of a comparison or two in a correct call. This file sees to it that each line
//! hears of each mistake once, without running Ruby when it repeats. `lib/dxruby_rs/advice.rb` has the words.

mod checks;

use std::ffi::CStr;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;
use magnus::{Module, Object, RArray, Ruby};

use crate::render_target::RenderTarget;
use crate::ruby::{Global, Result, calls, functions, make};
pub use checks::*;

/// Stops a program that makes up lines with `eval` from filling the table, and the terminal.
const MOST_PLACES: usize = 10_000;

static IS_SWITCHED_ON: AtomicBool = AtomicBool::new(false);
static AWAITS_FIRST_DRAW: AtomicBool = AtomicBool::new(true);
static HAS_OPENED_WINDOW: AtomicBool = AtomicBool::new(false);
/// By the hash of a mistake and a place, whether that place is the program's own.
static ADVISED: Global<HashMap<u64, bool>> = Global::new(HashMap::default);

/// Under the command, or `ruby -w`.
#[inline]
fn is_on() -> bool {
    // SAFETY: Ruby gives the address of this Ractor's `$VERBOSE`.
    IS_SWITCHED_ON.load(Relaxed) || rb_sys::TEST(unsafe { *rb_sys::rb_ruby_verbose_ptr() })
}

/// `mistake` names the method of `Advice::Messages` that takes `details`. No borrow may be held.
#[inline]
fn advise(mistake: &'static str, details: impl FnOnce() -> Result<RArray>) -> Result<()> {
    if !is_on() {
        return Ok(());
    }
    let Some(places) = unadvised_places(mistake) else { return Ok(()) };
    let is_programs_line = calls::advise(mistake, details()?)?;
    ADVISED.borrow_mut().extend([(places.line, is_programs_line), (places.callers, true)]);
    Ok(())
}

/// Keys of `ADVISED`.
struct Places {
    line: u64,
    /// It tells calls apart when the line is in one of the gem's own wrappers.
    callers: u64,
}

#[inline(never)]
fn unadvised_places(mistake: &'static str) -> Option<Places> {
    const DEPTH: usize = 6;
    let advised = ADVISED.borrow_mut();
    // SAFETY: these only read the present frames, and the name is used before Ruby can free it.
    let line = unsafe {
        let file = Some(rb_sys::rb_sourcefile()).filter(|file| !file.is_null())?;
        advised.hasher().hash_one((mistake, CStr::from_ptr(file), rb_sys::rb_sourceline()))
    };
    if advised.get(&line) == Some(&true) || advised.len() >= MOST_PLACES {
        return None;
    }
    let mut frames = [0; DEPTH];
    let mut lines = [0; DEPTH];
    // SAFETY: both have room for that many.
    unsafe { rb_sys::rb_profile_frames(0, DEPTH as _, frames.as_mut_ptr(), lines.as_mut_ptr()) };
    let callers = advised.hasher().hash_one((line, frames, lines));
    (!advised.contains_key(&callers)).then_some(Places { line, callers })
}

#[inline(always)]
pub fn awaits_first_draw() -> bool {
    AWAITS_FIRST_DRAW.load(Relaxed)
}

/// For the first draw on `Window`, which is a mistake if no frame ever follows.
#[cold]
pub fn note_first_draw() -> Result<()> {
    AWAITS_FIRST_DRAW.store(false, Relaxed);
    advise("no_loop", make::empty_array)
}

pub fn note_window() {
    AWAITS_FIRST_DRAW.store(false, Relaxed);
    HAS_OPENED_WINDOW.store(true, Relaxed);
}

fn are_draws_stranded() -> Result<bool> {
    Ok(!HAS_OPENED_WINDOW.load(Relaxed) && !RenderTarget::screen().canvas()?.is_empty())
}

pub fn init(ruby: &Ruby) -> Result<()> {
    functions!(ruby.define_module("DXRubyRS")?.define_module("Advice")?.singleton_class()?,
        "switch_on"() => || Ok(IS_SWITCHED_ON.swap(true, Relaxed)),
        "draws_stranded?"() => are_draws_stranded,
        "floats_reach_255?"() => || Ok(floats_reach_255()),
    )
}
