//! From tensors to buffers that are freed: analyse, rewrite, hoist and free. See `docs/bufferization.md`.

mod analyze;
mod arena;
mod bare_pointers;
mod calls;
mod constants;
mod forward;
mod free;
mod hoist;
mod layouts;
mod order;
mod owners;
mod pool;
mod prepare;
mod raise;
mod rewrite;
mod room;
mod until_return;
mod workspace;

pub use analyze::insert_copies;
pub use forward::forward_copies;
pub use free::free_buffers;
pub use hoist::hoist_buffers;
pub use prepare::prepare_buffers;
pub use raise::raise_buffers;
pub use rewrite::bufferize;
pub use room::compute_in_room;
