//! NumPy's print options.

/// What stands before a number that is not negative.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Nothing,
    Plus,
    Space,
}

/// How many digits follow the point.
#[derive(Clone, Copy, PartialEq)]
pub enum FloatMode {
    /// As few as identify each number, up to the precision.
    MaxPrecision,
    /// As many for each number as the longest needs, up to the precision.
    MaxPrecisionEqual,
    /// Exactly the precision.
    Fixed,
    /// As few as identify each number, whatever the precision.
    Unique,
}

/// The order of these lists is that in js/core/print-options.ts.
pub const SIGNS: [Sign; 3] = [Sign::Nothing, Sign::Plus, Sign::Space];
pub const FLOAT_MODES: [FloatMode; 4] =
    [FloatMode::MaxPrecision, FloatMode::MaxPrecisionEqual, FloatMode::Fixed, FloatMode::Unique];

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub precision: usize,
    /// Arrays with more elements show only `edge_items` at the ends of each axis.
    pub threshold: u64,
    pub edge_items: usize,
    pub line_width: usize,
    /// The columns that precede the opening bracket.
    pub indent: usize,
    /// Whether small numbers stay in positional notation.
    pub suppress: bool,
    pub sign: Sign,
    pub float_mode: FloatMode,
    /// Whether a 0-d array is shown as a scalar, with all its digits, as `str` does.
    pub as_scalar: bool,
    pub nan: &'a str,
    pub infinity: &'a str,
    pub separator: &'a str,
}

impl Options<'_> {
    pub const DEFAULT: Self = Self {
        precision: 8,
        threshold: 1000,
        edge_items: 3,
        line_width: 75,
        indent: 0,
        suppress: false,
        sign: Sign::Nothing,
        float_mode: FloatMode::MaxPrecision,
        as_scalar: true,
        nan: "nan",
        infinity: "inf",
        separator: " ",
    };
}
