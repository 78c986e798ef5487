// What the files of the OpenMP runtime share.
//
// A call that waits for other threads takes `can_leave`, and returns whether to go on. Once an error has left a
// thread of the team, it returns false if its caller can leave with an error too, and else ends the program.
#ifndef MLIRC_OPENMP_H
#define MLIRC_OPENMP_H

#include <stdatomic.h>
#include <stdbool.h>

#include "pool.h"

enum schedule { STATIC, DYNAMIC, GUIDED, AUTO, RUNTIME };

struct run_schedule {
  bool is_set;
  enum schedule kind;
  int32_t chunk;
};

// What the `omp_set_` routines asked for. A region or a task inherits it.
struct settings {
  // Or 0.
  int threads;
  struct run_schedule schedule;
};

// An explicit task, or the implicit one of a thread in a region.
struct task {
  struct task *parent;
  int depth;
  bool is_final;
  struct settings settings;
  // While it is not 0, new tasks run at once.
  int reductions;
  atomic_int unfinished_children;
  // One until the task ends, and one for each child until all of that child's descendants have ended.
  atomic_int references;
  // The innermost `taskgroup` that the task is in now.
  struct group *group;
  // What its children depend on.
  struct dependences *dependences;
};

// The tasks that are ready, of one member. It takes the newest, and other members the oldest.
struct queue {
  atomic_int lock, length;
  struct explicit_task *oldest, *newest;
  char to_next_cache_line[128];
};

struct team {
  // These only grow, so that no construct needs a barrier to reset them.
  _Alignas(64) _Atomic uint64_t arrivals;
  _Alignas(64) _Atomic uint64_t claimed;
  _Alignas(64) _Atomic uint64_t turn;
  _Alignas(64) atomic_bool has_tasks, has_failed;
  struct queue *queues;
  void *offered;
  // The first error that left a thread or a task.
  atomic_int error_lock;
  struct mlirc_error error;
};

// A thread's part in the innermost parallel region. Outside any, it is alone at level 0.
struct member {
  // Null in a team of one.
  struct team *team;
  // The member that began the region.
  const struct member *outer;
  int number, others, level, active_level;
  // All members meet the same constructs in the same order, so these agree without being shared. They count the
  // barriers, the iterations that were handed out on demand, and the turns, of all the constructs so far.
  uint64_t barriers, claims, turns;
  // The turn at which the current run of an ordered loop starts.
  uint64_t ordered_turn;
  // The innermost critical region that it is in.
  struct entry *critical;
  struct task *task;
};

struct member *__mlirc_omp_self(void);
// Whether this thread is in a team that another began.
bool __mlirc_omp_is_worker(void);
// The size of a team that asks for none.
int __mlirc_omp_default_size(void);
struct run_schedule __mlirc_omp_run_schedule(void);

void __mlirc_omp_fail(struct team *team, const struct mlirc_error *error);
int32_t __mlirc_omp_goes_on(const struct member *self, int32_t can_leave);

int32_t __mlirc_omp_lock(atomic_int *lock, int32_t can_leave);
void __mlirc_omp_leave(void);

// Runs tasks of the team until `is_over`.
void __mlirc_omp_help_until(struct member *self, bool (*is_over)(void *), void *argument);
// Waits for all the descendants of the current task.
void __mlirc_omp_await_descendants(void);
// Frees what a task without descendants still holds.
void __mlirc_omp_clean_up(struct task *task);

// A lock is 0 when it is free.
static inline bool try_lock(atomic_int *lock) { return !*lock && !atomic_exchange(lock, 1); }

static inline void spin_lock(atomic_int *lock) {
  for (unsigned attempt = 1; !try_lock(lock); attempt++) __mlirc_back_off(attempt);
}

static inline void unlock(atomic_int *lock) { atomic_store_explicit(lock, 0, memory_order_release); }

#endif
