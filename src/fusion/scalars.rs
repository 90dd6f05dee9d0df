//! A whole function on tiny arrays, as steps on single elements. js/compile/scalars.ts writes the records.

use super::Step;
use crate::codegen::{self, Entry, Store, Target};
use crate::dtype::DType;
use crate::error::{Result, type_error};
use crate::ir::{Element, Graph, V};

/// A kind, and four operands. A step's kind is its operation, and the others have a dtype in their low bits.
type Record = [u32; 5];

const LOAD: u32 = 1;
const CONSTANT: u32 = 2;
const STORE: u32 = 3;
const REQUIRE: u32 = 4;

/// Each node is a local variable, and engines allow 50,000.
const MOST_NODES: usize = 1 << 14;

#[derive(Default)]
struct Function {
    /// One for each record. Records are named by their positions, counting from 1.
    values: Vec<Element>,
    stores: Vec<Store>,
    /// Whether all the requirements are met.
    condition: Option<V>,
}

impl Function {
    fn add(&mut self, &[kind, a, b, c, d]: &Record) -> Option<()> {
        let dtype = DType::from_code(kind as usize & 15).ok();
        let value = |id: u32| self.values.get((id as usize).checked_sub(1)?).copied();
        let result = match kind >> 16 {
            LOAD => Element::entry(a as usize, dtype?, b),
            CONSTANT => Element::constant(dtype?, bytemuck::cast([a, b, c, d])),
            STORE => {
                let (element, parts) = (value(a)?, value(a)?.stored());
                let first = c.checked_mul(parts.len() as u32)?;
                self.stores.extend(parts.into_iter().zip(first..).map(|(value, entry)| Store {
                    value,
                    pointer: b as usize,
                    entry,
                }));
                element
            }
            REQUIRE => {
                let element = value(a)?;
                self.condition = Some(self.condition.map_or(element.value(), |others| others & element.value()));
                element
            }
            _ => {
                let arguments: Vec<Element> = [a, b, c, d].into_iter().map_while(value).collect();
                Step::new(kind, [0; 4]).ok()?.record(&arguments)?
            }
        };
        self.values.push(result);
        Some(())
    }
}

fn generate(records: &[Record], target: Target) -> Result<Vec<u8>> {
    let (mut function, mut is_whole) = (Function::default(), false);
    let graph = Graph::record(|| {
        is_whole = records.iter().try_for_each(|record| function.add(record)).is_some();
        function.stores.iter().map(|store| store.value).chain(function.condition).collect()
    });
    if !is_whole || graph.nodes.len() > MOST_NODES {
        return Err(type_error!("the steps have no form as one function"));
    }
    Ok(codegen::straight_line(&graph, &function.stores, function.condition, target))
}

/// The function's arguments are a word, which it sets to 1 if the requirements are met, and then its addresses.
pub fn scalar_function(words: &[u32]) -> Result<Entry> {
    // No other kernel's key starts with this word, so the keys cannot clash.
    let key = [&[u32::MAX], words].concat();
    codegen::kernel(&key, &|target| generate(words.as_chunks().0, target)).map(|kernel| kernel.entry())
}
