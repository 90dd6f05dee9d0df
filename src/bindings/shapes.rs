//! The rules about shapes and strides. Each function's comment lists its message, and then its reply.

use crate::code::{BadCode, Decoded};
use super::area::reply;
use super::message::Message;
use super::status::{answer, done, fail};
use crate::layout::index::{self, Item};
use crate::layout::{self, MAX_DIMS, Shape, index_syntax};
use arrayvec::ArrayVec;
use wasm_bindgen::prelude::*;

/// Message: `count` shapes. Replies with the shape they broadcast to, and gives its number of dimensions.
#[wasm_bindgen]
pub unsafe fn broadcast(count: usize) -> i32 {
    let mut shape = Shape::new();
    let result =
        Message::read(|mut message| (0..count).try_for_each(|_| layout::broadcast_into(&mut shape, message.list())));
    reply(&shape, &[]);
    answer(result.map(|()| shape.len()))
}

/// Message: two shapes. Fails unless the first broadcasts to the second.
#[wasm_bindgen(js_name = checkBroadcastsTo)]
pub unsafe fn check_broadcasts_to() -> i32 {
    done(Message::read(|mut message| layout::check_broadcasts_to(message.list(), message.list())))
}

/// Message: a layout, and a shape that may hold -1. Replies with the new shape. If that can be a view, gives 1, and the
/// strides follow.
#[wasm_bindgen]
pub unsafe fn reshape() -> i32 {
    let result = Message::read(|mut message| {
        let (shape, strides) = message.layout();
        let new_shape = layout::resolve_shape(shape, bytemuck::cast_slice(message.list()))?;
        Ok((layout::restride(shape, strides, &new_shape), new_shape))
    });
    answer(result.map(|(strides, shape)| {
        reply(&shape, strides.as_deref().unwrap_or_default());
        strides.is_some().into()
    }))
}

/// An index item is four words: its kind, and three values. A slice's kind is this plus a bit for each value it has.
const SLICE: usize = 8;
const INTEGER: usize = 0;
const ELLIPSIS: usize = 1;
const NEW_AXIS: usize = 2;
const ARRAY: usize = 3;

/// An integer and a new axis for every dimension, and an ellipsis.
const MAX_ITEMS: usize = 2 * MAX_DIMS + 1;

fn decode(&[kind, a, b, c]: &[usize; 4]) -> Decoded<Item> {
    let value = |bit: usize, word: usize| (kind >> bit & 1 == 1).then_some(i64::from(word as i32));
    Ok(match kind {
        INTEGER => Item::Integer(i64::from(a as i32)),
        ELLIPSIS => Item::Ellipsis,
        NEW_AXIS => Item::NewAxis,
        ARRAY => Item::Array(a),
        _ if kind & !7 == SLICE => Item::Slice { start: value(0, a), stop: value(1, b), step: value(2, c) },
        _ => return Err(BadCode { what: "kind of index", code: kind }),
    })
}

fn encode(item: Item) -> [usize; 4] {
    // No axis is longer than this, so clamping changes no selection.
    let word = |value: i64| value.clamp(i32::MIN.into(), i32::MAX.into()) as usize;
    match item {
        Item::Integer(index) => [INTEGER, word(index), 0, 0],
        Item::Ellipsis => [ELLIPSIS, 0, 0, 0],
        Item::NewAxis => [NEW_AXIS, 0, 0, 0],
        Item::Array(axes) => [ARRAY, axes, 0, 0],
        Item::Slice { start, stop, step } => {
            let present = [start, stop, step].iter().rfold(0, |bits, value| bits << 1 | usize::from(value.is_some()));
            let [a, b, c] = [start, stop, step].map(|value| value.map_or(0, word));
            [SLICE | present, a, b, c]
        }
    }
}

/// Replies with the items of an index string, and gives the number of words.
#[wasm_bindgen(js_name = parseIndex)]
pub fn parse_index(text: &str) -> i32 {
    answer(index_syntax::parse(text).map(|items| {
        let words: Vec<usize> = items.into_iter().take(MAX_ITEMS + 1).flat_map(encode).collect();
        reply(&words, &[]);
        words.len()
    }))
}

/// Message: a layout, and a list of items. Replies with the view's offset, picked axes, landing place, shape and
/// strides, and gives its number of dimensions.
#[wasm_bindgen]
pub unsafe fn select() -> i32 {
    let result = Message::read(|mut message| {
        let (shape, strides) = message.layout();
        let mut items = ArrayVec::<Item, MAX_ITEMS>::new();
        for words in message.list().as_chunks().0.iter().take(MAX_ITEMS) {
            items.push(decode(words)?);
        }
        index::select(shape, strides, &items)
    });
    result.map_or_else(fail, |view| {
        let mut words = ArrayVec::<usize, { MAX_DIMS + 3 }>::new();
        words.extend(
            [view.offset as usize, view.picked as usize, view.landing].into_iter().chain(view.shape.iter().copied()),
        );
        reply(&words, &view.strides);
        view.shape.len() as i32
    })
}
