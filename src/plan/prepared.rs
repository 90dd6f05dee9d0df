//! Plans for small calls, made once for their layouts and dtypes and then replayed on any addresses.
//!
//! Planning takes longer than the work on a few elements. The views given here only describe arrays, and are not read.

use crate::codegen;
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::{Program, Scratch, TILE, call_step, single_step};
use crate::kernels::matmul::{Dot, Stack};
use crate::kernels::reduce::few::{self, Filter};
use crate::kernels::reduce::{self, Domain, Reduction};
use crate::layout::{self, Plan, View};
use std::slice::from_raw_parts;

/// Two operands, the second of which may be unused, and the result.
pub type Addresses = [*mut u8; 3];

/// Works on arrays at these addresses, which the caller of [`Prepared::run`] vouches for.
type Work = Box<dyn Fn(Addresses) -> Result<()>>;

pub struct Prepared {
    work: Work,
    /// The plan holds generated kernels, so it is stale once any has left the cache.
    evictions: usize,
}

/// An array's dtype and layout.
struct Form {
    dtype: DType,
    shape: Box<[usize]>,
    strides: Box<[isize]>,
}

impl Form {
    fn of(view: View) -> Self {
        Self { dtype: view.dtype(), shape: view.shape().into(), strides: view.strides().into() }
    }

    /// # Safety
    /// An array of this form lies at `data` (invariants 1 to 3).
    unsafe fn at(&self, data: *mut u8) -> View<'_> {
        // SAFETY: the caller vouches for the array.
        unsafe { View::new(data, self.dtype, &self.shape, &self.strides) }
    }
}

/// Copies the elements of an operand that is strided or broadcast to a buffer, in the order of the result.
struct Gather {
    offsets: Box<[isize]>,
    copy: unsafe fn(*const u8, &[isize], *mut u8),
}

impl Gather {
    fn new(input: View, shape: &[usize]) -> Self {
        /// # Safety
        /// A `T` lies at each offset from `from`, and `to` has room for them all.
        unsafe fn each<T>(from: *const u8, offsets: &[isize], to: *mut u8) {
            for (i, &offset) in offsets.iter().enumerate() {
                // SAFETY: the caller vouches for both sides.
                unsafe { to.cast::<T>().add(i).write(from.offset(offset).cast::<T>().read_unaligned()) }
            }
        }
        let plan = Plan::in_order(shape, &[input]);
        let copy = match input.dtype().size() {
            1 => each::<u8>,
            2 => each::<u16>,
            4 => each::<u32>,
            8 => each::<u64>,
            _ => each::<wide::u8x16>,
        };
        Self { offsets: (0..plan.size()).map(|index| plan.locate(index)[0]).collect(), copy }
    }
}

impl Prepared {
    fn new(work: impl Fn(Addresses) -> Result<()> + 'static) -> Self {
        Self { work: Box::new(work), evictions: codegen::evictions() }
    }

    /// An elementwise step on one or two inputs. `out` is contiguous.
    pub fn step(operation: u32, inputs: &[View], out: View) -> Option<Self> {
        let count = out.contiguous_size().filter(|count| (1..=TILE).contains(count))?;
        let operands = Some(inputs.len()).filter(|operands| (1..=2).contains(operands))?;
        let is_single = |input: &View| input.contiguous_size() != Some(count) && input.is_uniform();
        let code = |code: u32, input: &View| code << 5 | u32::from(is_single(input)) << 4 | input.dtype() as u32;
        let entry = single_step(operation, inputs.iter().rfold(1, code)).ok()?;
        let gather = |i: usize| {
            let input = inputs.get(i).filter(|input| input.contiguous_size() != Some(count) && !input.is_uniform())?;
            Some(Gather::new(*input, out.shape()))
        };
        Some(match [gather(0), gather(1)] {
            [None, None] => Self::new(move |addresses| {
                // SAFETY: the arrays are as the kernel expects.
                unsafe { call_step(entry, operands, addresses, count) };
                Ok(())
            }),
            gathers => Self::new(move |mut addresses| {
                let mut scratch = Scratch::default();
                // SAFETY: the offsets are those of each input's elements, a buffer holds a tile of any dtype, and the
                // arrays are then as the kernel expects.
                unsafe {
                    for (i, Gather { offsets, copy }) in (0..2).filter_map(|i| Some((i, gathers[i].as_ref()?))) {
                        copy(addresses[i], offsets, scratch.buffer(i));
                        addresses[i] = scratch.buffer(i);
                    }
                    call_step(entry, operands, addresses, count);
                }
                Ok(())
            }),
        })
    }

    /// A product of floats that need no converting. The views are at address 0.
    pub fn matmul(a: View, b: View, out: View) -> Option<Self> {
        let is_ready = |view: &View| view.dtype() == out.dtype() && layout::size(view.shape()) > 0;
        if !matches!(out.dtype(), DType::F32 | DType::F64) || ![a, b, out].iter().all(is_ready) {
            return None;
        }
        let stack = Stack::new(a, b, out).ok()?;
        Some(Self::new(move |addresses| {
            // SAFETY: the stack was planned for arrays of these forms at address 0.
            unsafe { stack.multiply(addresses.map(|address| address.addr() as isize)) };
            Ok(())
        }))
    }

    /// The dot product of two contiguous vectors of `len` floats.
    pub fn dot(dtype: DType, len: usize) -> Option<Self> {
        fn of<T: Dot>(len: usize) -> Prepared {
            Prepared::new(move |[a, b, out]| {
                // SAFETY: the operands are such vectors, and the result is one `T`.
                unsafe { *out.cast() = T::dot(from_raw_parts(a.cast(), len), from_raw_parts(b.cast(), len)) };
                Ok(())
            })
        }
        match dtype {
            DType::F32 => Some(of::<f32>(len)),
            DType::F64 => Some(of::<f64>(len)),
            _ => None,
        }
    }

    pub fn reduce(reduction: Reduction, axes: u32, ddof: f64, input: View, out: View) -> Self {
        let (input, output) = (Form::of(input), Form::of(out));
        Self::new(move |[a, _, out]| {
            let domain = Domain { shape: &input.shape, strides: &input.strides, axes };
            // SAFETY: the arrays have the forms that the plan was made for.
            let (input, out) = unsafe { (input.at(a), output.at(out)) };
            reduce::reduce(reduction, &mut Program::of(input), domain, ddof, out)
        })
    }

    /// `input` is as for [`few::reduce`].
    pub fn reduce_few(reduction: Reduction, filter: Filter, ddof: f64, input: View) -> Self {
        let input = Form::of(input);
        Self::new(move |[a, _, out]| {
            // SAFETY: the input has the form that the plan was made for, and the result is of the reduction's type.
            unsafe { few::reduce(reduction, filter, input.at(a), ddof, out) };
            Ok(())
        })
    }

    /// Gives `None`, having done nothing, if the plan is stale.
    ///
    /// # Safety
    /// The addresses are those of arrays with the dtypes and layouts that the plan was made for (invariants 1 to 3).
    pub unsafe fn run(&self, addresses: Addresses) -> Option<Result<()>> {
        (self.evictions == codegen::evictions()).then(|| (self.work)(addresses))
    }
}
