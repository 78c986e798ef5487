// The thread pool, as parallel loops and async tasks use it.
#ifndef MLIRC_POOL_H
#define MLIRC_POOL_H

#include "error.h"
#include "mlirc_runtime.h"

// Runs the iterations from `begin` up to `end`. Returns nonzero after writing an error.
typedef int32_t mlirc_loop_body(void *closure, int64_t begin, int64_t end, struct mlirc_error *error);

// Runs the iterations below `count`, at least `grain` at a time, and waits for them. Gives the error of
// the lowest iteration that failed, or one without a site.
void __mlirc_parallel_for(mlirc_loop_body *body, void *closure, int64_t count, int64_t grain,
                          struct mlirc_error *error);

// Has the workers, if there are any, call `drain` soon.
void __mlirc_pool_post(void (*drain)(void));

// How many threads the pool has or will have, the caller among them.
int __mlirc_pool_size(void);

#if MLIRC_THREADS_AVAILABLE
#include <pthread.h>
#include <stdbool.h>

// If the pool is free, has loops run on their callers until it is released.
bool __mlirc_pool_reserve(void);
void __mlirc_pool_release(void);

// As `pthread_create`, with the stack and the signal mask that compiled code needs.
int __mlirc_start_thread(pthread_t *thread, void *(*body)(void *), void *argument);
#endif

#endif
