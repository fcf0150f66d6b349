//! Binds some C functions to Windows, and not to Ruby's DLL, which exports functions of the same names.
//!
//! Ruby's `Sleep` hangs on a thread that is not Ruby's, and another build of Ruby may lack the others. This
//! crate's libraries are searched before Ruby's, so it is enough to ask for each function here.
//! `rakelib/cross/imports.rb` names any that is missing.

use std::ffi::{c_char, c_int};

#[link(name = "kernel32")]
#[link(name = "mingwex")]
#[link(name = "msvcrt")]
unsafe extern "C" {
    fn Sleep(milliseconds: u32);
    fn round(number: f64) -> f64;
    fn strerror(code: c_int) -> *mut c_char;
}

#[used]
static SLEEP: unsafe extern "C" fn(u32) = Sleep;
#[used]
static ROUND: unsafe extern "C" fn(f64) -> f64 = round;
#[used]
static STRERROR: unsafe extern "C" fn(c_int) -> *mut c_char = strerror;
