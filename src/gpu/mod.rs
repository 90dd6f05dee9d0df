//! The WebGPU back end: runs shaders in batches, on pooled buffers.
//!
//! JavaScript owns each array's buffer and passes it in for every call. Nothing here refers to a buffer that is in
//! use, so the garbage collector can take it with its array.

mod batch;
mod buffers;
mod device;

pub use batch::Batch;
pub use buffers::Pool;
pub use device::Device;
