//! The special functions that are not in the core module, computed one element at a time in double precision.

mod beta;
mod gamma;
mod numeric;
mod quantile;
mod ratios;

use numeric::Tails;

numlane_link::side_module!();

/// Each row becomes an export, which takes the arguments of [`map`]. It ignores the arrays that it has no use for.
macro_rules! functions {
    ($($name:ident($($argument:ident),+) = $body:expr;)+) => {$(
        /// # Safety
        /// As for [`map`].
        #[unsafe(export_name = concat!("map_", stringify!($name)))]
        #[allow(non_snake_case)]
        pub unsafe extern "C" fn $name(
            single: bool, output: *mut u8, len: usize,
            a: *const u8, a_step: usize, b: *const u8, b_step: usize, c: *const u8, c_step: usize,
        ) -> i32 {
            let arguments = [(a, a_step), (b, b_step), (c, c_step)];
            // SAFETY: the caller's promises are passed on.
            unsafe { map(|[$($argument,)+ ..]| $body, single, output, len, arguments) };
            0
        }
    )+};
}

functions! {
    dawsn(x) = xsf::dawsn(x);
    expint(x) = xsf::expi(x);
    fresnelSin(x) = xsf::fresnel(x).0;
    fresnelCos(x) = xsf::fresnel(x).1;
    spence(x) = xsf::spence(x);

    besselI0e(x) = xsf::bessel_i0e(x);
    besselI1e(x) = xsf::bessel_i1e(x);
    besselK0(x) = xsf::bessel_k0(x);
    besselK0e(x) = xsf::bessel_k0e(x);
    besselK1(x) = xsf::bessel_k1(x);
    besselK1e(x) = xsf::bessel_k1e(x);
    besselJ0(x) = xsf::bessel_j0(x);
    besselJ1(x) = xsf::bessel_j1(x);
    besselY0(x) = xsf::bessel_y0(x);
    besselY1(x) = xsf::bessel_y1(x);

    gamma(x) = xsf::gamma(x);
    gammainc(a, x) = below(gamma::ordinary_tails(a, x), || xsf::gammainc(a, x));
    gammaincc(a, x) = above(gamma::ordinary_tails(a, x), || xsf::gammaincc(a, x));
    gammaincinv(a, y) = gamma::quantile(a, Tails::from_below(y));
    gammainccinv(a, y) = gamma::quantile(a, Tails::from_above(y));
    gammaDensity(a, x) = gamma::density(a, x);

    beta(a, b) = beta::function(a, b);
    betaln(a, b) = beta::ln_function(a, b);
    betainc(a, b, x) = below(beta::ordinary_tails(a, b, x / (1.0 - x)), || xsf::betainc(a, b, x));
    betaincc(a, b, x) = above(beta::ordinary_tails(a, b, x / (1.0 - x)), || xsf::betaincc(a, b, x));
    betaincinv(a, b, y) = beta::parts(beta::quantile(a, b, Tails::from_below(y), None)).0;
    betainccinv(a, b, y) = beta::parts(beta::quantile(a, b, Tails::from_above(y), None)).0;
    betaDensity(a, b, x) = beta::density(a, b, x);

    stdtr(df, t) = ratios::student_below(df, t);
    stdtrit(df, p) = ratios::student_quantile(df, p);
    studentDensity(df, t) = ratios::student_density(df, t);

    chdtr(v, x) = below(gamma::ordinary_tails(0.5 * v, 0.5 * x), || xsf::chdtr(v, x));
    chdtrc(v, x) = above(gamma::ordinary_tails(0.5 * v, 0.5 * x), || xsf::chdtrc(v, x));
    chdtri(v, p) = 2.0 * gamma::quantile(0.5 * v, Tails::from_above(p));

    fdtr(dfn, dfd, x) = below(ratios::ordinary_fisher_tails(dfn, dfd, x), || xsf::fdtr(dfn, dfd, x));
    fdtrc(dfn, dfd, x) = above(ratios::ordinary_fisher_tails(dfn, dfd, x), || {
        // xsf does not propagate a NaN in `dfn` when `dfd` is infinite.
        if dfn.is_nan() { dfn } else { xsf::fdtrc(dfn, dfd, x) }
    });
    fdtri(dfn, dfd, p) = ratios::fisher_quantile(dfn, dfd, p);
    fisherDensity(dfn, dfd, x) = ratios::fisher_density(dfn, dfd, x);
}

fn below(ordinary: Option<Tails>, general: impl FnOnce() -> f64) -> f64 {
    ordinary.map_or_else(general, |tails| tails.below)
}

fn above(ordinary: Option<Tails>, general: impl FnOnce() -> f64) -> f64 {
    ordinary.map_or_else(general, |tails| tails.above)
}

/// Writes `len` values of `function` to `output`. Each argument is an address and a stride in elements, which is 0 for
/// a broadcast.
///
/// # Safety
/// The elements are `float32` if `single`, and otherwise `float64`. `output` points to `len` of them, and each argument
/// points to `len` of them at its stride.
unsafe fn map(
    function: impl Fn([f64; 3]) -> f64,
    single: bool,
    output: *mut u8,
    len: usize,
    arguments: [(*const u8, usize); 3],
) {
    for i in 0..len {
        // SAFETY: the caller guarantees `len` elements at each stride, of the type that `single` says, and `i < len`.
        unsafe {
            let read = |(start, step): (*const u8, usize)| {
                if single { f64::from(*start.cast::<f32>().add(i * step)) } else { *start.cast::<f64>().add(i * step) }
            };
            let value = function(arguments.map(read));
            if single { *output.cast::<f32>().add(i) = value as f32 } else { *output.cast::<f64>().add(i) = value }
        }
    }
}
