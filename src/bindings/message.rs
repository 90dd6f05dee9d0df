//! Reads a call's words as lists, views and programs.

use crate::code::{BadCode, Decoded};
use crate::dtype::DType;
use crate::fusion::{Program, Step};
use crate::kernels::windows::Slide;
use crate::layout::View;

pub struct Message<'a> {
    words: &'a [usize],
}

impl<'a> Message<'a> {
    /// # Safety
    /// Whatever is read as a view keeps invariant A of this module's parent.
    pub unsafe fn of(words: &'a [usize]) -> Self {
        Self { words }
    }

    #[cfg(not(feature = "gpu"))]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    fn take(&mut self, count: usize) -> &'a [usize] {
        self.words.split_off(..count).unwrap_or_default()
    }

    pub fn word(&mut self) -> usize {
        self.words.split_off_first().copied().unwrap_or(0)
    }

    /// A count that is at most `most`.
    pub fn count(&mut self, most: usize) -> Decoded<usize> {
        let count = self.word();
        if count <= most { Ok(count) } else { Err(BadCode { what: "count", code: count }) }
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
    pub fn view(&mut self) -> Decoded<View<'a>> {
        let (data, dtype) = (self.word() as *mut u8, DType::from_code(self.word())?);
        let (shape, strides) = self.layout();
        // SAFETY: whoever made the message vouched for its views.
        Ok(unsafe { View::new(data, dtype, shape, strides) })
    }

    /// Four numbers for sliding down, and four for sliding across.
    pub fn slides(&mut self) -> [Slide; 2] {
        [(); 2].map(|()| Slide {
            taps: self.word(),
            stride: self.word(),
            dilation: self.word(),
            before: self.word() as isize,
        })
    }

    /// A count and that many views, then a count and that many steps.
    pub fn program(&mut self, program: &mut Program<'a>) -> Decoded<()> {
        for _ in 0..self.count(program.inputs.remaining_capacity())? {
            program.add_input(self.view()?);
        }
        for _ in 0..self.count(program.steps.remaining_capacity())? {
            program.steps.push(Step::new(self.word() as u32, (self.word() as u32).to_le_bytes())?);
        }
        Ok(())
    }
}
