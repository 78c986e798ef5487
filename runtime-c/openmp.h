// What the files of the OpenMP runtime share.
#ifndef MLIRC_OPENMP_H
#define MLIRC_OPENMP_H

#include <stdatomic.h>
#include <stdbool.h>

#include "pool.h"

enum { MOST_TEAM_THREADS = 1024 };

enum schedule { STATIC, DYNAMIC, GUIDED, RUNTIME };

// A thread's part in the innermost parallel region. Outside any, it is alone at level 0.
struct member {
  // Null in a team of one.
  struct team *team;
  int number, others, level, active_level;
  // What `omp_set_num_threads` asked for, or 0.
  int wanted;
  // All members meet the same constructs in the same order, so these agree without being shared. They count the
  // barriers, the iterations that were handed out on demand, and the turns, of all the constructs so far.
  uint64_t barriers, claims, turns;
  // The turn at which the current run of an ordered loop starts.
  uint64_t ordered_turn;
};

struct member *__mlirc_omp_self(void);
// Whether the runtime started this thread for a team.
bool __mlirc_omp_is_worker(void);
// The size of a team that asks for none.
int __mlirc_omp_default_size(void);

void __mlirc_omp_barrier(void);

// A lock is 0 when it is free.
void __mlirc_omp_lock(atomic_int *lock);
void __mlirc_omp_leave(atomic_int *lock);

// The counters that a team shares. They only grow, so that no construct needs a barrier to reset them.
struct counters {
  _Atomic uint64_t claimed, turn;
  void *broadcast;
};

struct counters *__mlirc_omp_counters(struct team *team);
void __mlirc_omp_await(struct team *team, _Atomic uint64_t *counter, uint64_t least);
// Follows a change to a counter that another member may await.
void __mlirc_omp_wake(struct team *team);

#endif
