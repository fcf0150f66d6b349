//! The private `DXRubyRS::SelfTest`: bugs on purpose, with which the specs see that a real one would be noticed.

use magnus::{Module, Object, Ruby};

use crate::ruby::{Result, functions};

fn panic() -> Result<()> {
    panic!("this panic was asked for")
}

/// With overflow checks, 255 panics.
fn next_byte(byte: u8) -> Result<u8> {
    Ok(byte + 1)
}

pub fn init(ruby: &Ruby) -> Result<()> {
    functions!(ruby.define_module("DXRubyRS")?.define_module("SelfTest")?.singleton_class()?,
        "panic"() => panic,
        "next_byte"(byte) => next_byte,
    )
}
