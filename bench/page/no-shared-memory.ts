// jax-js has no setting for threads: once imported, it starts a worker for each core wherever memory can be shared.
Reflect.deleteProperty(globalThis, "SharedArrayBuffer");
