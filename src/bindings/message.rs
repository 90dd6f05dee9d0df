//! Reads a call's words from the message area, and writes the reply over them.

use crate::dtype::DType;
use crate::fusion::{Program, Step};
use crate::layout::View;
use std::cell::UnsafeCell;
use wasm_bindgen::prelude::*;

/// Enough for an index array on each of 32 axes, each with 32 dimensions.
const WORDS: usize = 4096;

#[repr(align(16))]
struct Area(UnsafeCell<[usize; WORDS]>);

// SAFETY: only the thread that owns the arrays writes the area, and never during a call's parallel work.
unsafe impl Sync for Area {}

static AREA: Area = Area(UnsafeCell::new([0; WORDS]));

#[wasm_bindgen(js_name = messageAddress)]
pub fn message_address() -> usize {
    AREA.0.get() as usize
}

pub struct Message<'a> {
    words: &'a [usize],
}

impl<'a> Message<'a> {
    /// Runs `call` on the current message, which it cannot keep.
    #[inline(always)]
    pub fn read<R>(call: impl FnOnce(Message) -> R) -> R {
        // SAFETY: the area is written only by JavaScript between calls, and by `reply` once reading is over.
        call(Message { words: unsafe { &*AREA.0.get() } })
    }

    fn take(&mut self, count: usize) -> &'a [usize] {
        self.words.split_off(..count).unwrap_or_default()
    }

    pub fn word(&mut self) -> usize {
        self.words.split_off_first().copied().unwrap_or(0)
    }

    /// A count, and that many words.
    pub fn list(&mut self) -> &'a [usize] {
        let count = self.word();
        self.take(count)
    }

    /// A list of lengths, and as many strides.
    pub fn layout(&mut self) -> (&'a [usize], &'a [isize]) {
        let shape = self.list();
        (shape, bytemuck::cast_slice(self.take(shape.len())))
    }

    /// An address, a dtype and a layout.
    pub fn view(&mut self) -> View<'a> {
        let (data, dtype) = (self.word() as *mut u8, DType::from_code(self.word()));
        let (shape, strides) = self.layout();
        // SAFETY: the JavaScript runtime describes only arrays that it holds in padded blocks for the length of the
        // call, with layouts derived by `layout`, and copies a source that overlaps its target.
        unsafe { View::new(data, dtype, shape, strides) }
    }

    /// A count and that many views, then a count and that many steps.
    pub fn program(&mut self, program: &mut Program<'a>) {
        for _ in 0..self.word() {
            program.add_input(self.view());
        }
        for _ in 0..self.word() {
            program.steps.push(Step { operation: self.word() as u32, arguments: (self.word() as u32).to_le_bytes() });
        }
    }
}

/// Writes `words` and then `signed` from the start of the area. No message may still be in use.
pub fn reply(words: &[usize], signed: &[isize]) {
    // SAFETY: `Message::read` lends the area only for the length of its closure, and callers reply after that.
    let area = unsafe { &mut *AREA.0.get() };
    area.iter_mut().zip(words.iter().chain(bytemuck::cast_slice(signed))).for_each(|(slot, &word)| *slot = word);
}
