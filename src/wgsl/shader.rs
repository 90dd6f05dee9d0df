//! One dispatch under construction. Its text depends on structure alone, so that its pipeline is reused; lengths,
//! strides and literals are parameters.

use crate::error::Result;
use std::fmt::{Display, Write};

/// Threads in a workgroup: the most that every device allows, in compatibility mode too.
pub(super) const WORKGROUP: usize = 128;
/// Vectors in the table of walks: enough for 14 arrays over 32 axes, or a product's six walks.
const TABLE_VECTORS: usize = 160;
/// What a shader may see of the buffer of parameters: two for each literal, its own, and the table.
pub const MOST_PARAMETER_WORDS: usize = 1024;
/// Reading or writing an element takes about as long as this many multiply-adds.
pub(super) const ACCESS_WORK: f64 = 32.0;

/// Asks for a temporary buffer of this many bytes, and gives its number among the call's.
pub type Temporaries<'a> = dyn FnMut(u64) -> Result<usize> + 'a;

/// The best settings for one device.
#[derive(Clone, Copy, Default)]
pub struct Tuning {
    /// The longest side of a product's tile: 32, 64 or 128. A workgroup has twice that many threads.
    pub largest_side: usize,
    /// The workgroups that keep the device busy.
    pub enough_groups: usize,
    pub has_subgroups: bool,
    pub has_f16: bool,
}

#[derive(Clone, Copy)]
pub struct File {
    name: &'static str,
    text: &'static str,
}

impl File {
    pub(super) const fn new(name: &'static str, text: &'static str) -> Self {
        Self { name, text }
    }
}

/// One axis of a walk: its length, and the stride of each array in elements. Negative numbers wrap.
pub(super) type Step<const N: usize> = (usize, [usize; N]);

#[derive(Clone)]
pub struct Shader {
    /// The generated text. It also names the included files, so it serves as the pipeline's cache key.
    pub declarations: String,
    files: Vec<&'static str>,
    fields: String,
    mentions: String,
    /// The second and third are for the range of workgroups.
    pub parameters: Vec<u32>,
    table: Vec<u32>,
    /// The call's buffer for each binding after the parameters'.
    pub buffers: Vec<usize>,
    pub workgroups: usize,
    /// The approximate work of one workgroup, in multiply-adds.
    pub work: f64,
    /// Whether each thread must write whole words of packed elements.
    pub(super) owns_words: bool,
    /// Set before its only walk, if that has one axis at the most.
    pub(super) is_flat: bool,
}

impl Shader {
    pub(super) fn new(files: &[File]) -> Self {
        let mut shader = Self {
            declarations: String::with_capacity(1024),
            files: Vec::new(),
            fields: "zero: u32, first_group: u32, end_group: u32, ".into(),
            mentions: String::new(),
            parameters: vec![0; 3],
            table: Vec::new(),
            buffers: Vec::new(),
            workgroups: 0,
            work: 0.0,
            owns_words: false,
            is_flat: false,
        };
        shader.include(files!["prelude", "main"]).include(files);
        shader
    }

    pub(super) fn include(&mut self, files: &[File]) -> &mut Self {
        for file in files {
            self.files.push(file.text);
            self.declare(format_args!("// {}", file.name));
        }
        self
    }

    pub(super) fn declare(&mut self, line: impl Display) -> &mut Self {
        let _ = writeln!(self.declarations, "{line}");
        self
    }

    pub(super) fn enable(&mut self, extension: &str) -> &mut Self {
        self.declarations.insert_str(0, &format!("enable {extension};\n"));
        self
    }

    pub(super) fn flag(&mut self, name: &str, value: bool) -> &mut Self {
        self.declare(format_args!("const {name} = {value};"))
    }

    pub(super) fn constant(&mut self, name: &str, value: usize) -> &mut Self {
        self.declare(format_args!("const {name} = {value}u;"))
    }

    /// Makes `p.name` a parameter. Negative numbers wrap, which suits address arithmetic.
    pub(super) fn set(&mut self, name: impl Display, value: usize) -> &mut Self {
        let _ = write!(self.fields, "{name}: u32, ");
        self.parameters.push(value as u32);
        self
    }

    /// Declares the call's buffer number `buffer` as an array of `element`.
    pub(super) fn bind(&mut self, name: impl Display, buffer: usize, element: &str, is_written: bool) -> &mut Self {
        self.buffers.push(buffer);
        let (number, access) = (self.buffers.len(), if is_written { "read_write" } else { "read" });
        let _ = write!(self.mentions, "_ = &{name}; ");
        self.declare(format_args!("@group(0) @binding({number}) var<storage, {access}> {name}: array<{element}>;"))
    }

    /// Makes `p.name` a walk, for shaders/walk.wgsl, of arrays from `starts` over `axes`, the outermost first.
    pub(super) fn walk<const N: usize>(&mut self, name: &str, starts: &[usize], axes: &[Step<N>]) -> &mut Self {
        let width = starts.len() / 4 + 1;
        if self.table.is_empty() {
            self.flag("IS_FLAT", self.is_flat).include(files!["walk"]).constant("WIDTH", width);
        }
        self.set(name, self.table.len() / 4);
        let axes = axes.iter().rev().filter(|axis| axis.0 != 1).map(|(len, strides)| (*len, &strides[..]));
        for (last, row) in [(axes.clone().count(), starts)].into_iter().chain(axes) {
            self.table.extend((0..4 * width - 1).map(|i| row.get(i).map_or(0, |&word| word as u32)));
            self.table.push(last as u32);
        }
        self
    }

    /// Ends a shader whose `run` takes the numbers of a workgroup and of a thread within it.
    pub(super) fn finish(mut self, threads: usize, workgroups: usize, work: f64) -> Self {
        let (fields, mentions) = (std::mem::take(&mut self.fields), std::mem::take(&mut self.mentions));
        self.constant("WORKGROUP", threads);
        self.declare(format_args!("struct Parameters {{ {fields}table: array<vec4u, {TABLE_VECTORS}> }}"));
        // A binding that the code never mentions would be left out of the pipeline's layout.
        self.declare(format_args!("fn mention_bindings() {{ {mentions}}}"));
        self.parameters.resize(self.parameters.len().next_multiple_of(4), 0);
        self.parameters.append(&mut self.table);
        Self { workgroups, work, ..self }
    }

    /// Ends a shader whose `visit` takes each number below `count`. `work` is for one, beyond an access of each buffer.
    pub(super) fn for_each(mut self, count: usize, work: f64) -> Self {
        const EACH: usize = 4 * WORKGROUP;
        let (owns_words, work) = (self.owns_words, work + ACCESS_WORK * self.buffers.len() as f64);
        self.include(files!["each"]).flag("OWNS_WORDS", owns_words).set("count", count);
        self.finish(WORKGROUP, count.div_ceil(EACH), EACH as f64 * work)
    }

    pub fn code(&self) -> String {
        self.declarations.clone() + &self.files.concat()
    }
}
