// OpenMP's library routines. The compiler points `omp_NAME` at these; Fortran's `omp_NAME_` takes references.
#include <stdlib.h>

#include "openmp.h"

#define QUERY(type, name, value)                  \
  type __mlirc_omp_##name(void) { return value; } \
  type __mlirc_omp_##name##_(void) { return value; }

QUERY(int32_t, get_thread_num, __mlirc_omp_self()->number)
QUERY(int32_t, get_num_threads, __mlirc_omp_self()->others + 1)
QUERY(int32_t, get_max_threads, __mlirc_omp_default_size())
QUERY(int32_t, get_num_procs, __mlirc_pool_size())
QUERY(int32_t, get_thread_limit, MLIRC_THREADS_AVAILABLE ? LARGEST_GANG : 1)
QUERY(int32_t, in_parallel, __mlirc_omp_self()->active_level > 0)
QUERY(int32_t, get_level, __mlirc_omp_self()->level)
QUERY(int32_t, get_active_level, __mlirc_omp_self()->active_level)
QUERY(int32_t, get_dynamic, 0)
QUERY(int32_t, get_nested, 0)
QUERY(int32_t, get_max_active_levels, 1)
QUERY(int32_t, get_supported_active_levels, 1)
QUERY(int32_t, get_cancellation, 0)
QUERY(int32_t, get_max_task_priority, 0)
QUERY(int32_t, in_final, __mlirc_omp_self()->task->is_final)
QUERY(int32_t, get_num_devices, 0)
QUERY(int32_t, is_initial_device, 1)
QUERY(double, get_wtime, (double)__mlirc_nanoseconds() * 1e-9)
QUERY(double, get_wtick, 1e-9)

#define SETTER(name, body)                           \
  void __mlirc_omp_##name(int32_t value) { body; } \
  void __mlirc_omp_##name##_(const int32_t *value) { __mlirc_omp_##name(*value); }

SETTER(set_num_threads,
       __mlirc_omp_self()->task->settings.threads = value < 1 ? 1 : value > LARGEST_GANG ? LARGEST_GANG : value)
// Teams neither shrink to suit the load nor nest, and OpenMP has these calls do nothing then.
SETTER(set_dynamic, (void)value)
SETTER(set_nested, (void)value)
SETTER(set_max_active_levels, (void)value)

#define AT_LEVEL(name, value)                                       \
  int32_t __mlirc_omp_##name(int32_t level) {                       \
    const struct member *member = __mlirc_omp_self();               \
    while (member && member->level != level) member = member->outer; \
    return member ? value : -1;                                     \
  }                                                                 \
  int32_t __mlirc_omp_##name##_(const int32_t *level) { return __mlirc_omp_##name(*level); }

AT_LEVEL(get_ancestor_thread_num, member->number)
AT_LEVEL(get_team_size, member->others + 1)

// OpenMP numbers the kinds from 1, and has a flag for `monotonic`, which all of ours are.
void __mlirc_omp_set_schedule(int32_t kind, int32_t chunk) {
  int32_t number = (kind & INT32_MAX) - 1;
  if (number >= STATIC && number <= AUTO)
    __mlirc_omp_self()->task->settings.schedule = (struct run_schedule){.is_set = true, .kind = number, .chunk = chunk};
}

void __mlirc_omp_get_schedule(int32_t *kind, int32_t *chunk) {
  struct run_schedule chosen = __mlirc_omp_run_schedule();
  *kind = (int32_t)chosen.kind + 1;
  *chunk = chosen.chunk > 0 ? chosen.chunk : chosen.kind != STATIC;
}

void __mlirc_omp_set_schedule_(const int32_t *kind, const int32_t *chunk) { __mlirc_omp_set_schedule(*kind, *chunk); }
void __mlirc_omp_get_schedule_(int32_t *kind, int32_t *chunk) { __mlirc_omp_get_schedule(kind, chunk); }

#define ON_LOCK(type, name, lock_type, body)        \
  type __mlirc_omp_##name(lock_type *lock) { body; } \
  type __mlirc_omp_##name##_(lock_type *lock) { body; }

ON_LOCK(void, init_lock, atomic_int, *lock = 0)
ON_LOCK(void, destroy_lock, atomic_int, (void)lock)
ON_LOCK(void, set_lock, atomic_int, __mlirc_omp_lock(lock, false))
ON_LOCK(void, unset_lock, atomic_int, unlock(lock))
ON_LOCK(int32_t, test_lock, atomic_int, return try_lock(lock))

// The program's variable has room only for the address of this.
typedef struct nest_lock {
  atomic_int lock;
  int32_t depth;
  const struct task *_Atomic owner;
} *nest_lock;

// The new depth, or 0 if another task holds the lock.
static int32_t deepen(nest_lock nest, bool waits) {
  const struct task *task = __mlirc_omp_self()->task;
  if (nest->owner != task && !(waits ? __mlirc_omp_lock(&nest->lock, false) : try_lock(&nest->lock))) return 0;
  nest->owner = task;
  return ++nest->depth;
}

static void release(nest_lock nest) {
  if (--nest->depth) return;
  nest->owner = NULL;
  unlock(&nest->lock);
}

ON_LOCK(void, init_nest_lock, nest_lock, *lock = __mlirc_alloc(sizeof **lock, 0); **lock = (struct nest_lock){0})
ON_LOCK(void, destroy_nest_lock, nest_lock, free(*lock))
ON_LOCK(void, set_nest_lock, nest_lock, deepen(*lock, true))
ON_LOCK(void, unset_nest_lock, nest_lock, release(*lock))
ON_LOCK(int32_t, test_nest_lock, nest_lock, return deepen(*lock, false))
