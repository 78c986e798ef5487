// The thread pool, as parallel loops, async tasks and OpenMP teams use it.
#ifndef MLIRC_POOL_H
#define MLIRC_POOL_H

#include <stdbool.h>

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

enum { LARGEST_GANG = 1024 };

typedef void mlirc_gang_body(void *context, int number, int size);

// Calls `body` on `wanted` threads at once, or on as many as the system gives, and waits for them. The caller is number 0.
void __mlirc_pool_gang(mlirc_gang_body *body, void *context, int wanted);

// For the threads of a gang to wait for one another. Whoever makes `is_ready` true calls `__mlirc_gang_wake` afterwards.
void __mlirc_gang_await(bool (*is_ready)(void *), void *argument);
void __mlirc_gang_wake(void);

// A step of a loop that waits for a lock. `attempt` counts from 1.
void __mlirc_back_off(unsigned attempt);

#if MLIRC_THREADS_AVAILABLE
#include "system_threads.h"
#endif

#endif
