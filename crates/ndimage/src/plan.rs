//! A kernel's parameters, read in the order that JavaScript wrote them.

use numlane_link::code::decode;
use numlane_link::error::Result;

pub struct Plan<'a>(&'a [f64]);

impl<'a> Plan<'a> {
    pub fn new(numbers: &'a [f64]) -> Self {
        Self(numbers)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(never)]
    pub fn numbers(&mut self, count: usize) -> &'a [f64] {
        let (first, rest) = self.0.split_at(count);
        self.0 = rest;
        first
    }

    pub fn number(&mut self) -> f64 {
        self.numbers(1)[0]
    }

    pub fn count(&mut self) -> usize {
        self.number() as usize
    }

    pub fn flag(&mut self) -> bool {
        self.number() != 0.0
    }

    /// Reads a length, and then that many counts.
    #[inline(never)]
    pub fn counts(&mut self) -> Vec<usize> {
        (0..self.count()).map(|_| self.count()).collect()
    }

    pub fn choice<T: Copy>(&mut self, what: &'static str, choices: &[T]) -> Result<T> {
        Ok(decode(what, choices, self.count())?)
    }
}
