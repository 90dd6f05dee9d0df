//! Decides where in a loop each node of a graph is computed.

use super::{Graph, Node, V};

pub struct Schedule {
    /// The nodes that are the same for every element, in order.
    pub prologue: Vec<usize>,
    /// The nodes that everyday values need, assuming that no `Seldom` mask is set.
    pub usual: Vec<usize>,
    /// The nodes that are needed to handle any value. A call that only a `Seldom` uses is made by that node instead.
    pub general: Vec<usize>,
    /// The masks that `usual` assumes to be clear.
    pub assumptions: Vec<V>,
}

impl Schedule {
    pub fn new(graph: &Graph, input_varies: impl Fn(usize) -> bool) -> Self {
        let mut varies = Vec::new();
        for (node, _) in &graph.nodes {
            varies.push(match node {
                Node::Load { input, .. } => input_varies(*input),
                _ => node.operands().iter().any(|operand| varies[operand.id()]),
            });
        }
        let general = needed(graph, &|_, node, read| match *node {
            Node::Seldom { mask, rare, usual } if graph.is_call(rare) => {
                read(&[mask, usual]);
                read(&graph.operands(rare));
            }
            _ => read(&node.operands()),
        });
        let mut usual = needed(graph, &|id, node, read| match *node {
            Node::Seldom { mask, usual, .. } if varies[id] => read(&[mask, usual]),
            Node::Seldom { .. } => {}
            _ => read(&node.operands()),
        });
        usual.retain(|&id| varies[id]);
        let mut assumptions = Vec::new();
        for &id in &usual {
            if let Node::Seldom { mask, .. } = graph.nodes[id].0
                && !assumptions.contains(&mask)
            {
                assumptions.push(mask);
            }
        }
        let (general, prologue) = general.into_iter().partition(|&id| varies[id]);
        Self { prologue, usual, general, assumptions }
    }
}

/// Takes values that a node depends on.
type Read<'a> = &'a mut dyn FnMut(&[V]);

/// The nodes that the outputs depend on, in order.
fn needed(graph: &Graph, reads: &dyn Fn(usize, &Node, Read)) -> Vec<usize> {
    let mut used = vec![false; graph.nodes.len()];
    graph.outputs.iter().for_each(|output| used[output.id()] = true);
    for (id, (node, _)) in graph.nodes.iter().enumerate().rev() {
        if used[id] {
            reads(id, node, &mut |operands| operands.iter().for_each(|operand| used[operand.id()] = true));
        }
    }
    (0..used.len()).filter(|&id| used[id]).collect()
}
