//! The generated kernels that cover a result with tiles.

use crate::codegen::{self, Entry, Form, Kernel, TileArguments, TileShape};
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::Grid;
use crate::ir::{Class, Lane};

impl TileShape {
    /// The usual tile for a result of `m` by `n`.
    pub fn new(form: Form, dtype: DType, m: usize, n: usize) -> Self {
        let class = if dtype.is_inexact() { Class::Float } else { Class::Signed };
        let (lane, lanes) = (Lane { class, bytes: dtype.size() as u8 }, 16 / dtype.size());
        // Sums, a row of `b` and one factor must fit the 14 vector registers that engines have free on x86-64.
        let (rows, columns) = match (form, m, n.div_ceil(lanes)) {
            (Form::Dot { .. }, 2, _) => (2, 4),
            (Form::Dot { .. }, ..4, _) => (m, 3),
            (Form::Dot { .. }, ..) => (m.min(5), 2),
            (_, 1, _) => (1, 8 * lanes),
            (_, 2, _) => (2, 4 * lanes),
            (_, _, 1) => (m.min(8), lanes),
            _ => (m.min(5), 2 * lanes),
        };
        Self { form, lane, rows, columns, a_pitch: None, narrow: None }
    }

    /// There is none for an empty tile.
    fn kernel(self) -> Result<Option<Kernel>> {
        let form = match self.form {
            Form::Outer => 0,
            Form::Indirect => 1,
            Form::Dot { is_split } => 2 + usize::from(is_split),
            Form::Unrolled { depth } => 4 + usize::from(depth),
        };
        // Each with the bits that it takes. A pitch is a whole number of cache lines.
        let fields = [
            (form, 5),
            (self.lane.bytes.into(), 4),
            ((self.lane.class == Class::Float).into(), 1),
            (self.rows, 4),
            (self.columns, 6),
            (self.narrow.map_or(0, |narrow| 1 + narrow as usize), 3),
            (self.a_pitch.map_or(0, |pitch| pitch / 64), 6),
        ];
        let key = [fields.iter().fold(0, |key, &(value, bits)| key << bits | value as u32)];
        let generate = |target| Ok(codegen::matmul_tile(self, target));
        (self.rows * self.columns > 0).then(|| codegen::kernel(&key, &generate)).transpose()
    }
}

impl TileArguments {
    /// For one tile.
    pub fn new(a: Grid, b: Grid, c: Grid, depth: usize, accumulates: bool) -> Self {
        Self {
            a: a.start,
            a_row: a.row,
            a_column: a.column,
            a_next: 0,
            b: b.start,
            b_row: b.row,
            b_column: b.column,
            b_next: 0,
            b_offsets: std::ptr::null(),
            c: c.start,
            c_row: c.row,
            c_column: c.column,
            c_next: 0,
            depth,
            accumulate: accumulates.into(),
        }
    }

    /// The same for the tile that starts at row `i` and column `j` of `c`.
    fn from(&self, i: usize, j: usize) -> Self {
        let (i, j) = (i as isize, j as isize);
        Self {
            a: self.a.wrapping_offset(self.a_row * i),
            b: self.b.wrapping_offset(self.b_column * j),
            c: self.c.wrapping_offset(self.c_row * i + self.c_column * j),
            ..*self
        }
    }
}

pub struct Tiles {
    pub shape: TileShape,
    /// For a whole tile and for the one at the far edge: by rows, then by columns.
    kernels: [[Option<Kernel>; 2]; 2],
}

impl Tiles {
    /// For a result of `m` by `n`, and for any part of it that is cut along the edges of tiles.
    pub fn new(shape: TileShape, m: usize, n: usize) -> Result<Self> {
        let kernel = |rows: usize, columns: usize| TileShape { rows, columns, ..shape }.kernel();
        let sides = |len: usize, tile: usize| [if len < tile { 0 } else { tile }, len % tile];
        let ([tall, short], [wide, narrow]) = (sides(m, shape.rows), sides(n, shape.columns));
        let kernels = [[kernel(tall, wide)?, kernel(tall, narrow)?], [kernel(short, wide)?, kernel(short, narrow)?]];
        Ok(Self { shape, kernels })
    }

    /// The code for the current thread. Call this before writing anything, as for [`Kernel::entry`].
    pub fn installed(&self) -> Installed {
        let entries =
            self.kernels.each_ref().map(|row| row.each_ref().map(|kernel| kernel.as_ref().map(Kernel::entry)));
        Installed { shape: self.shape, entries }
    }
}

pub struct Installed {
    shape: TileShape,
    entries: [[Option<Entry>; 2]; 2],
}

impl Installed {
    /// Computes `count` tiles of `rows` by `columns`.
    ///
    /// # Safety
    /// That is the size of one of the tiles, and `arguments` lead to valid, padded operands that suit their [`Form`].
    #[inline(always)]
    pub unsafe fn run(&self, mut arguments: TileArguments, rows: usize, columns: usize, count: usize) {
        let entry = self.entries[usize::from(rows < self.shape.rows)][usize::from(columns < self.shape.columns)];
        if let Some(entry) = entry.filter(|_| rows * columns * count > 0) {
            // SAFETY: the caller vouches for the operands.
            unsafe { entry((&raw mut arguments).cast(), count) };
        }
    }

    /// Computes `rows` of a result that is one tile wide.
    ///
    /// # Safety
    /// As for `run`, where `rows` are cut along the edges of tiles.
    #[inline(always)]
    pub unsafe fn down(&self, first: &TileArguments, rows: usize, columns: usize) {
        let height = self.shape.rows;
        let (whole, [a_next, c_next]) = (rows / height, [first.a_row, first.c_row].map(|row| row * height as isize));
        // SAFETY: the tiles cover those rows and no more.
        unsafe {
            self.run(TileArguments { a_next, c_next, ..*first }, height, columns, whole);
            self.run(first.from(whole * height, 0), rows - whole * height, columns, 1);
        }
    }

    /// Computes `rows` by `columns` of a result, a row of tiles at a time, from a `b` that is not in panels.
    ///
    /// # Safety
    /// As for `run`, where both are cut along the edges of tiles.
    pub unsafe fn across(&self, first: &TileArguments, rows: usize, columns: usize) {
        let TileShape { form, rows: height, columns: width, .. } = self.shape;
        let whole = columns / width;
        // The columns of a dot tile are far apart, so that each pointer reads one long stream.
        let [apart, next] = if matches!(form, Form::Dot { .. }) { [whole, 1] } else { [1, width] }.map(|n| n as isize);
        let &TileArguments { b_column: b, c_column: c, .. } = first;
        let spread =
            TileArguments { b_column: b * apart, b_next: b * next, c_column: c * apart, c_next: c * next, ..*first };
        for top in (0..rows).step_by(height) {
            // SAFETY: the tiles cover those rows and columns and no more.
            unsafe {
                self.run(spread.from(top, 0), height.min(rows - top), width, whole);
                self.run(first.from(top, whole * width), height.min(rows - top), columns - whole * width, 1);
            }
        }
    }
}
