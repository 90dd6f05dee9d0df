//! Reads a call's words as lists, views and programs.

use crate::dtype::DType;
use crate::fusion::{Program, Step};
use crate::layout::View;

pub struct Message<'a> {
    words: &'a [usize],
}

impl<'a> Message<'a> {
    pub fn of(words: &'a [usize]) -> Self {
        Self { words }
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
