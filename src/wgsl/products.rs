//! Sums of products, over operands that walks describe: stacks of matrices with any strides, and convolutions.

use super::access::start_of;
use super::folds::Folding;
use super::shader::{ACCESS_WORK, Step, WORKGROUP};
use super::{Operand, Shader, Source, Temporaries, Tuning};
use crate::dtype::DType::{self, *};
use crate::error::Result;
use crate::kernels::reduce::{Domain, Reduction};
use crate::layout::{Plan, View, checked_size};

/// A result with a side this short would leave a tile nearly empty.
const THIN: usize = 8;
const LEAST_SIDE: usize = 32;
/// The longest span of terms. Sums are also cut into shorter spans when there is too little other work to share out.
const MOST_SPAN: usize = 1 << 15;
/// Adding up the spans takes an extra dispatch, which is not worth it for fewer terms than this in each thread.
const LEAST_SPAN: usize = 512;

/// Its strides are those of the address, and of the row and the column within an image.
pub(super) struct Factor<'a> {
    pub operand: Operand<'a>,
    /// Beyond the view's own start.
    pub start: [usize; 3],
    /// The rows of `a` or the columns of `b`.
    pub side: Vec<Step<3>>,
    pub terms: Vec<Step<3>>,
}

fn length(axes: &[Step<3>]) -> usize {
    axes.iter().map(|axis| axis.0).product()
}

/// The address's stride from the first step to the second, or the largest if there is none.
fn inner_stride(axes: &[Step<3>]) -> usize {
    axes.iter().rfind(|axis| axis.0 > 1).map_or(usize::MAX, |axis| (axis.1[0] as isize).unsigned_abs())
}

impl Factor<'_> {
    fn runs_along_terms(&self) -> bool {
        inner_stride(&self.terms) < inner_stride(&self.side)
    }

    /// Whether it lies in runs of four that start at multiples of four.
    fn is_aligned(&self, stack_strides: impl Iterator<Item = usize>) -> bool {
        let (run, other) = if self.runs_along_terms() { (&self.terms, &self.side) } else { (&self.side, &self.terms) };
        let strides = other.iter().filter(|axis| axis.0 > 1).map(|axis| axis.1[0]).chain(stack_strides);
        matches!(run[..], [(len, [1, ..])] if len.is_multiple_of(4))
            && strides.chain([start_of(self.operand.view)]).all(|stride| stride.is_multiple_of(4))
    }

    /// Declares `name(at)`, which gives one number, or if `is_aligned` the four from `4 * at`.
    fn declare(&self, shader: &mut Shader, name: &str, number: DType, is_aligned: bool) {
        let dtype = self.operand.view.dtype();
        let kind = if number == F32 { dtype.name() } else { "word" };
        if is_aligned {
            shader.bind(
                format_args!("{name}_fours"),
                self.operand.buffer,
                ["u32", "vec2u", "vec4u"][dtype.size() / 2],
                false,
            );
            shader.declare(format_args!("fn {name}(at: u32) -> Four {{ return four_{kind}({name}_fours[at]); }}"));
        } else {
            shader.reader(format_args!("{name}_bits"), self.operand);
            shader.declare(format_args!("fn {name}(at: u32) -> Number {{ return from_{kind}({name}_bits(at)); }}"));
        }
        shader.walk(&format!("{name}_side"), &self.start, &self.side).walk(
            &format!("{name}_terms"),
            &[0; 3],
            &self.terms,
        );
        shader.set(format_args!("{name}_runs_along_terms"), self.runs_along_terms().into());
    }
}

/// For a `float32` result the factors may be `float16`, `bfloat16` or of bytes. Otherwise all are 32-bit integers.
pub(super) struct Product<'a> {
    pub factors: [Factor<'a>; 2],
    /// A whole buffer, which is not empty.
    pub out: Operand<'a>,
    /// With the strides of both factors and the result.
    pub stack: Vec<Step<3>>,
    pub out_row: usize,
    pub out_columns: Vec<Step<3>>,
    /// The rows and columns of the images, if `b` is their windows.
    pub image: Option<[usize; 2]>,
}

/// How a product is shared among threads.
struct Sharing {
    side: usize,
    /// For a thin product, the threads that take each tile's terms in turn.
    lanes: Option<usize>,
    span: usize,
}

impl Product<'_> {
    fn lengths(&self) -> [usize; 3] {
        let [a, b] = &self.factors;
        [length(&a.side), length(&b.side), length(&a.terms)]
    }

    fn tiles(&self, side: usize) -> usize {
        let [rows, columns, _] = self.lengths();
        length(&self.stack) * rows.div_ceil(side) * columns.div_ceil(side)
    }

    /// The one with the longer side, whose reading takes the time.
    fn larger_factor(&self) -> &Factor<'_> {
        let [rows, columns, _] = self.lengths();
        &self.factors[usize::from(columns >= rows)]
    }

    fn sharing(&self, Tuning { largest_side, enough_groups, .. }: Tuning) -> Sharing {
        let [rows, columns, terms] = self.lengths();
        let (side, lanes, groups, least_span) = if rows.min(columns) <= THIN {
            let side_by_side = if self.larger_factor().runs_along_terms() { 4 } else { 16 };
            let lanes = terms
                .div_ceil(16)
                .next_power_of_two()
                .min(WORKGROUP / self.tiles(4).next_power_of_two().min(side_by_side));
            (4, Some(lanes), self.tiles(4).div_ceil(WORKGROUP / lanes), LEAST_SPAN.max(64 * lanes))
        } else {
            let suits = |&side: &usize| {
                side <= largest_side && 2 * rows.min(columns) > side && self.tiles(side) >= enough_groups
            };
            let side = [4 * LEAST_SIDE, 2 * LEAST_SIDE].into_iter().find(suits).unwrap_or(LEAST_SIDE);
            (side, None, self.tiles(side), LEAST_SPAN)
        };
        let pieces = (2 * enough_groups / groups).min(terms / least_span).max(terms.div_ceil(MOST_SPAN));
        Sharing { side, lanes, span: terms.div_ceil(pieces).next_multiple_of(16) }
    }

    /// A shader with all that shaders/factors.wgsl needs, but for the output and how the work is shared.
    fn reading(&self) -> Shader {
        let ([rows, columns, terms], number) = (self.lengths(), self.out.view.dtype());
        let strides = |i: usize| self.stack.iter().map(move |axis| axis.1[i]);
        let is_aligned = self.image.is_none() && (0..2).all(|i| self.factors[i].is_aligned(strides(i)));
        let mut shader = Shader::new(if is_aligned { files!["aligned_factors"] } else { files!["scattered_factors"] });
        // Signed and unsigned products have the same bits.
        shader.include(files!["factors"]).declare(if number == F32 {
            "alias Number = f32;"
        } else {
            "alias Number = u32;"
        });
        self.factors[0].declare(&mut shader, "a", number, is_aligned);
        self.factors[1].declare(&mut shader, "b", number, is_aligned);
        let [a, b] = self.factors.each_ref().map(|factor| start_of(factor.operand.view));
        shader.walk("stack", &[a, b, 0], &self.stack).walk("out_columns", &[0; 3], &self.out_columns);
        shader.set("out_row", self.out_row).set("rows", rows).set("columns", columns).set("terms", terms);
        let [image_rows, image_columns] = self.image.unwrap_or_default();
        shader
            .flag("ARE_MATRICES", self.image.is_none())
            .set("image_rows", image_rows)
            .set("image_columns", image_columns);
        shader
    }

    pub fn shaders(&self, tuning: Tuning, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
        let (Sharing { side, lanes, span }, size) = (self.sharing(tuning), checked_size(self.out.view.shape())?);
        let pieces = self.lengths()[2].div_ceil(span);
        let sums = if pieces > 1 { temporary(4 * pieces as u64 * size as u64)? } else { self.out.buffer };
        let (mut shader, tiles) = (self.reading(), self.tiles(side) * pieces);
        shader.bind("out", sums, "Number", true).constant("SIDE", side);
        shader.set("span", span).set("pieces", pieces).set("size", size);
        let mut shaders = vec![if let Some(lanes) = lanes {
            shader.include(files!["thin_product"]).set("lanes", lanes).set("tiles", tiles);
            shader.set("lanes_are_adjacent", self.larger_factor().runs_along_terms().into());
            let slots = WORKGROUP / lanes;
            shader.finish(WORKGROUP, tiles.div_ceil(slots), 4.0 * ACCESS_WORK * (slots * span) as f64)
        } else {
            // Keeping `float16` factors as `f16` loses nothing, and halves the workgroup memory. The sums stay `f32`.
            let stages_halves = tuning.has_f16 && self.factors.iter().all(|factor| factor.operand.view.dtype() == F16);
            if stages_halves {
                shader.enable("f16");
            }
            shader.include(files!["tiled_product"]);
            shader.declare(if stages_halves { "alias Staged = f16;" } else { "alias Staged = Number;" });
            shader.finish(2 * side, tiles, (side * side * span) as f64)
        }];
        if pieces > 1 {
            let (shape, strides) = ([pieces, size], [size as isize, 1]);
            // SAFETY: the address is an offset within a GPU buffer, and nothing follows it.
            let view = unsafe { View::new(std::ptr::null_mut(), self.out.view.dtype(), &shape, &strides) };
            let (source, domain) =
                (Source::of(Operand { buffer: sums, view }), Domain { shape: &shape, strides: &strides, axes: 1 });
            shaders.extend(Folding::new(Reduction::Sum, source, domain, self.out, None).reduce(temporary)?);
        }
        Ok(shaders)
    }
}

/// Both factors have two or more axes, and at least one term.
pub fn matmul([a, b, out]: [Operand; 3], tuning: Tuning, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
    let axis = |view: View, back: usize| -> Step<3> {
        let axis = view.shape().len() - back;
        (view.shape()[axis], [view.strides()[axis] as usize, 0, 0])
    };
    let stacks = [a, b, out].map(|operand| operand.view.without_last(2));
    let in_elements =
        |bytes: &[isize]| std::array::from_fn(|i| (bytes[i] / stacks[i].dtype().size() as isize) as usize);
    let plan = Plan::in_order(stacks[2].shape(), &stacks);
    let mut stack: Vec<Step<3>> = plan.axes.iter().map(|axis| (axis.len, in_elements(&axis.strides))).collect();
    let mut rows = axis(a.view, 2);
    // Stacked matrices that share one `b` are a single tall matrix.
    if let Some((len, [step, ..])) =
        stack.pop_if(|(_, [a, b, _])| *b == 0 && (rows.0 == 1 || *a == rows.0.wrapping_mul(rows.1[0])))
    {
        rows = (len * rows.0, if rows.0 == 1 { [step, 0, 0] } else { rows.1 });
    }
    let factors = [
        Factor { operand: a, start: [0; 3], side: vec![rows], terms: vec![axis(a.view, 1)] },
        Factor { operand: b, start: [0; 3], side: vec![axis(b.view, 1)], terms: vec![axis(b.view, 2)] },
    ];
    let columns = axis(out.view, 1).0;
    Product { factors, out, stack, out_row: columns, out_columns: vec![(columns, [1, 0, 0])], image: None }
        .shaders(tuning, temporary)
}
