//! Runs a list of calls that js/compile/script.ts has noted, without returning to JavaScript in between.

use super::area::reply;
use super::message::Message;
use super::status::answer;
use super::{compute, contiguous};
use crate::code::decode;
use wasm_bindgen::prelude::*;

/// Takes a call's arguments as integers, and its third argument again as a float.
type Call = unsafe fn([usize; 5], f64) -> i32;

/// The status with which a call ends the script early, without an error.
const UNMET: i32 = 1;

/// The exports that a script can call, by their names in JavaScript.
#[allow(clippy::undocumented_unsafe_blocks, reason = "each is a `Call`, whose caller keeps invariant A")]
pub const CALLS: [(&str, Call); 11] = [
    ("evaluate", |_, _| unsafe { compute::evaluate() }),
    ("step", |[a, b, c, ..], _| unsafe { compute::step(a as u32, b as u32, c) }),
    ("reduce", |[a, b, ..], ddof| unsafe { compute::reduce(a, b as u32, ddof) }),
    ("reduceFew", |[a, b, ..], ddof| unsafe { compute::reduce_few(a, b, ddof) }),
    ("scan", |[a, b, ..], _| unsafe { compute::scan(a != 0, b) }),
    ("matmul", |_, _| unsafe { compute::matmul(false).min(0) }),
    ("dot", |[a, b, c, d, e], _| unsafe { contiguous::dot(a as _, b as _, c as _, d, e) }),
    ("sort", |[a, b, ..], _| unsafe { compute::sort(a != 0, b as isize) }),
    ("gather", |[a, b, ..], _| unsafe { compute::gather(a, b) }),
    ("scatter", |[a, b, c, ..], _| unsafe { compute::scatter(a, b, c) }),
    ("requireTrue", |[a, ..], _| unsafe { require_true(a as _) }),
];

/// Within a script, ends it unless the `bool` at this address is true.
#[wasm_bindgen(js_name = requireTrue)]
pub unsafe fn require_true(condition: *const u8) -> i32 {
    // SAFETY: the address is that of one element (invariant A).
    if unsafe { *condition } == 0 { UNMET } else { 0 }
}

/// Runs a script. Each call in it is its position in [`CALLS`], its arguments, its message as a list, and a list to
/// copy to the `stage`. Gives 1 if every call ran.
#[wasm_bindgen(js_name = runScript)]
pub unsafe fn run_script(start: *const usize, len: usize, stage: *mut usize) -> i32 {
    // SAFETY: the script is an array of this length, and each of its calls keeps invariant A, as it did when it was noted.
    let mut script = unsafe { Message::of(std::slice::from_raw_parts(start, len)) };
    while !script.is_empty() {
        let (call, arguments) = (decode("call", &CALLS, script.word()), std::array::from_fn(|_| script.word()));
        let float = f64::from_bits(script.word() as u64 | (script.word() as u64) << 32);
        reply(script.list(), &[]);
        // SAFETY: these words were on the stage when the call was noted, so it has room for them.
        script.list().iter().enumerate().for_each(|(i, &word)| unsafe { stage.add(i).write_volatile(word) });
        // SAFETY: the message and the stage are as they were then, but for the addresses.
        match call.map(|(_, call)| unsafe { call(arguments, float) }) {
            Ok(0) => {}
            Ok(UNMET) => return 0,
            Ok(failure) => return failure,
            Err(bad) => return answer(Err(bad.into())),
        }
    }
    1
}
