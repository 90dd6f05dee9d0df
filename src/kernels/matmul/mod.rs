//! Batched matrix products. Every dtype is converted to one of the four that have a vector kernel.

mod blocked;
pub mod correlate;
mod dots;
mod narrow;
mod streamed;
pub(super) mod tiles;

use super::temporary::{Constant, Temporary};
use crate::codegen::{Form, Narrow, TileShape};
use crate::dtype::DType::{self, *};
use crate::error::Result;
use crate::fusion::{Grid, Program, evaluate};
use crate::layout::{self, Axis, Plan, Shape, Strides, View};
use crate::ops::id;
use crate::parallel;
use blocked::Blocked;
pub use dots::Dot;
use streamed::Streamed;

/// A `b` this small stays in the first-level cache as it is.
const SMALL_BYTES: usize = 24 << 10;

/// `c` becomes `a` times `b`: `m` by `k` times `k` by `n`.
#[derive(Clone, Copy)]
struct Product {
    a: Grid,
    b: Grid,
    c: Grid,
    m: usize,
    n: usize,
    k: usize,
    dtype: DType,
    /// How `b` is stored, if not as `dtype`.
    narrow: Option<Narrow>,
    /// Whether the product is added to what `c` holds.
    accumulates: bool,
}

impl Product {
    /// In cheap element operations.
    fn cost(&self) -> u64 {
        (self.m as u64 * self.n as u64).saturating_mul(self.k as u64) / 4 + (self.k * self.m.max(self.n) / 2) as u64
    }

    fn b_size(&self) -> usize {
        self.narrow.map_or(self.dtype.size(), Narrow::size)
    }

    fn is_b_small(&self) -> bool {
        self.k.saturating_mul(self.n) <= SMALL_BYTES / self.b_size()
    }

    fn tile(&self, form: Form) -> TileShape {
        // Converting takes registers of its own.
        let rows = if self.narrow.is_some() { self.m.min(4) } else { self.m };
        TileShape { narrow: self.narrow, ..TileShape::new(form, self.dtype, rows, self.n) }
    }

    /// The product whose `a`, `b` and `c` lie these many bytes on.
    fn moved(&self, [a, b, c]: [isize; 3]) -> Self {
        let on = |grid: Grid, bytes: isize| Grid { start: grid.start.wrapping_offset(bytes), ..grid };
        Self { a: on(self.a, a), b: on(self.b, b), c: on(self.c, c), ..*self }
    }

    /// The same product, computed as the transpose of `b` times the transpose of `a`.
    fn swapped(self) -> Self {
        Self { a: self.b.transposed(), b: self.a.transposed(), c: self.c.transposed(), m: self.n, n: self.m, ..self }
    }
}

/// `a` and `b` have two or more axes and agree on the inner length; `out` is contiguous with the broadcast result's
/// shape. If `is_b_finite` is set, a `float16` `b` is not scanned for infinities and NaN. It becomes set if a scan
/// finds none.
pub fn matmul(a: View, b: View, out: View, is_b_finite: &mut bool) -> Result<()> {
    if layout::size(out.shape()) == 0 || layout::size(a.shape()) == 0 {
        return evaluate(&mut Program::of(Constant::new(0.0).view()), out);
    }
    let working = match out.dtype() {
        // Narrow integers wrap the same when summed wider, and bools count their true pairs.
        Bool | U8 | U16 | I8 | I16 => I32,
        other => other.working(),
    };
    let is_complex = working.real() != working;
    let prepared = |view: View| {
        let ready = view.dtype() == working && (!is_complex || view.contiguous_size().is_some());
        (!ready).then(|| Temporary::copy_of(view, working, view.shape())).transpose()
    };
    let staging = (out.dtype() != working).then(|| Temporary::new(working, out.shape())).transpose()?;
    let c = staging.as_ref().map_or(out, Temporary::view);
    if !narrow::multiply(a, b, c, is_b_finite)? {
        let copies = [prepared(a)?, prepared(b)?];
        let [a, b] = [(&copies[0], a), (&copies[1], b)].map(|(copy, view)| copy.as_ref().map_or(view, Temporary::view));
        if is_complex { complex(a, b, c) } else { real(a, b, c) }?;
    }
    if staging.is_some() { evaluate(&mut Program::of(c), out) } else { Ok(()) }
}

/// One `float64` product within larger matrices, as a factorization needs.
///
/// # Safety
/// No side is zero, the grids are valid and padded, and the rows of `c` are contiguous and apart from `a` and `b`.
pub unsafe fn update([a, b, c]: [Grid; 3], [m, n, k]: [usize; 3], accumulates: bool) -> Result<()> {
    let product = Product { a, b, c, m, n, k, dtype: F64, narrow: None, accumulates };
    // SAFETY: the caller's promises are passed on.
    Blocked::new(&product).map(|blocked| unsafe { blocked.multiply_each(&product, [0; 3], 1) })
}

/// A complex product as one real product of contiguous arrays. Each row of `b` is followed by itself times i, so the
/// interleaved parts of `a` and of the result need no rearranging.
#[inline(never)]
fn complex(a: View, b: View, out: View) -> Result<()> {
    let (dtype, part) = (out.dtype(), out.dtype().real());
    let scaled = |view: View, [rows, columns]: [usize; 2]| -> (Shape, Strides) {
        let mut shape: Shape = view.shape().iter().copied().collect();
        let last = shape.len() - 1;
        (shape[last - 1], shape[last]) = (rows * shape[last - 1], columns * shape[last]);
        let strides = layout::contiguous_strides(&shape);
        (shape, strides)
    };
    let (a_layout, b_layout, out_layout) = (scaled(a, [1, 2]), scaled(b, [2, 2]), scaled(out, [1, 2]));
    let expanded = Temporary::new(part, &b_layout.0)?;
    let n = b.shape()[b.shape().len() - 1];
    let shape = [layout::checked_size(b.shape())? / n, n];
    let (data, n) = (expanded.view().data(), n as isize);
    let (plain, pairs, spread) = ([n, 1], [2 * n, 2], [4 * n, 2]);
    let copies = [2 * n, 1];
    // SAFETY: every view is a contiguous array seen as its parts, or every other row of the expanded one.
    unsafe {
        evaluate(
            &mut Program::of(View::new(b.data(), dtype, &shape, &plain)),
            View::new(data, dtype, &shape, &copies),
        )?;
        for half in 0..2 {
            let mut program = Program::of(View::new(b.data().add((1 - half) * part.size()), part, &shape, &pairs));
            if half == 0 {
                program.then(const { id("negative") }, None, part, part);
            }
            evaluate(&mut program, View::new(data.add((2 * shape[1] + half) * part.size()), part, &shape, &spread))?;
        }
        let a = View::new(a.data(), part, &a_layout.0, &a_layout.1);
        real(a, expanded.view(), View::new(out.data(), part, &out_layout.0, &out_layout.1))
    }
}

fn real(a: View, b: View, out: View) -> Result<()> {
    // SAFETY: the plan is for these very arrays.
    Stack::new(a, b, out).map(|stack| unsafe { stack.multiply([0; 3]) })
}

#[allow(clippy::large_enum_variant, reason = "a box would be an allocation that can fail, in every call")]
enum Method {
    Dots,
    Streamed(Streamed),
    Blocked(Blocked),
}

impl Method {
    /// Chooses a method, and gives whether it is for the swapped product (see `Product::swapped`).
    fn new(product: &Product) -> Result<(Self, bool)> {
        let (size, is_plain) = (product.dtype.size() as isize, product.narrow.is_none());
        let turned = |swaps: bool| if swaps { product.swapped() } else { *product };
        // The larger matrix is read once: along whichever way it lies in memory.
        let swaps = is_plain && product.m > product.n;
        if let Some(streamed) = Streamed::of_columns(&turned(swaps))? {
            return Ok((Self::Streamed(streamed), swaps));
        }
        let swaps = match (product.m, product.n) {
            (1, 1) => false,
            (_, 1) => product.a.column != size && product.a.row == size,
            (1, _) => product.b.row == size,
            _ => false,
        } && is_plain;
        let method = match Streamed::of_rows(&turned(swaps))? {
            Some(streamed) => Self::Streamed(streamed),
            None if is_plain && dots::suits(&turned(swaps)) => Self::Dots,
            None => Self::Blocked(Blocked::new(&turned(swaps))?),
        };
        Ok((method, swaps))
    }
}

/// The plan for a stack of real products.
pub struct Stack {
    /// The first product, as it is computed: transposed if `swaps`.
    first: Product,
    swaps: bool,
    method: Method,
    /// The stack's axes but the last, and the last.
    outer: Plan,
    run: Axis,
}

impl Stack {
    /// All three have one dtype that has a kernel, except that `b` may be narrow. None is empty.
    pub fn new(a: View, b: View, out: View) -> Result<Self> {
        let matrix = |view: View| {
            let ndim = view.shape().len();
            let grid = Grid {
                start: view.data(),
                row: view.byte_stride(ndim - 2, ndim),
                column: view.byte_stride(ndim - 1, ndim),
            };
            (grid, view.shape()[ndim - 2], view.shape()[ndim - 1])
        };
        let ((a_grid, m, k), (b_grid, _, n)) = (matrix(a), matrix(b));
        let dtype = out.dtype();
        let mut product = Product {
            a: a_grid,
            b: b_grid,
            c: Grid::contiguous(out.data(), n, dtype.size()),
            m,
            n,
            k,
            dtype,
            narrow: narrow::kind_of(b.dtype()),
            accumulates: false,
        };

        let mut batch = Plan::in_order(out.without_last(2).shape(), &[a, b, out].map(|view| view.without_last(2)));
        // Stacked matrices that share one `b` are a single tall matrix.
        if let Some(&Axis { len, strides: [a_step, 0, ..] }) = batch.axes.last()
            && (m == 1 || a_step == a_grid.row * m as isize)
        {
            product.a.row = a_step / m as isize;
            product.m *= len;
            batch.pop();
        }
        let (method, swaps) = Method::new(&product)?;
        let first = if swaps { product.swapped() } else { product };
        Ok(Self { first, swaps, method, run: batch.pop(), outer: batch })
    }

    /// # Safety
    /// Arrays like those given to `new` lie these many bytes on from them (invariants 1 and 2), with `out` apart.
    pub unsafe fn multiply(&self, [a, b, c]: [isize; 3]) {
        let Self { first, swaps, method, outer, run } = self;
        let ordered = |[a, b, c]: [isize; 3]| if *swaps { [b, a, c] } else { [a, b, c] };
        let steps = ordered([run.strides[0], run.strides[1], run.strides[2]]);
        // SAFETY: the offsets are those of one matrix of each array, which `len` more follow.
        let multiply_run = |offsets: [isize; 3], len: usize| unsafe {
            let first = first.moved(ordered(offsets));
            let each = (0..len).map(|i| first.moved(steps.map(|step| step * i as isize)));
            match method {
                Method::Dots => each.for_each(|product| dots::multiply(&product)),
                Method::Streamed(streamed) => each.for_each(|product| streamed.multiply(&product)),
                Method::Blocked(blocked) => blocked.multiply_each(&first, steps, len),
            }
        };
        let count = outer.size() * run.len;
        if count == 1 {
            return multiply_run([a, b, c], 1);
        }
        // With few matrices, threads share each product. With many, each thread takes whole products.
        let cost = if count < 4 { 0 } else { (first.cost() + 32).saturating_mul(count as u64) };
        parallel::for_ranges(count, cost, &|mut indices| {
            while !indices.is_empty() {
                let mut offsets = outer.locate(indices.start / run.len);
                run.advance(&mut offsets, indices.start % run.len);
                let len = indices.len().min(run.len - indices.start % run.len);
                multiply_run([a.wrapping_add(offsets[0]), b.wrapping_add(offsets[1]), c.wrapping_add(offsets[2])], len);
                indices.start += len;
            }
        });
    }
}
