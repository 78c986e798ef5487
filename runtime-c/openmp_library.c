// OpenMP's library routines. The compiler points `omp_NAME` at these; Fortran's `omp_NAME_` takes references.
#include "openmp.h"

#define QUERY(type, name, value)                  \
  type __mlirc_omp_##name(void) { return value; } \
  type __mlirc_omp_##name##_(void) { return value; }

QUERY(int32_t, get_thread_num, __mlirc_omp_self()->number)
QUERY(int32_t, get_num_threads, __mlirc_omp_self()->others + 1)
QUERY(int32_t, get_max_threads, __mlirc_omp_default_size())
QUERY(int32_t, get_num_procs, __mlirc_pool_size())
QUERY(int32_t, get_thread_limit, MLIRC_THREADS_AVAILABLE ? MOST_TEAM_THREADS : 1)
QUERY(int32_t, in_parallel, __mlirc_omp_self()->active_level > 0)
QUERY(int32_t, get_level, __mlirc_omp_self()->level)
QUERY(int32_t, get_active_level, __mlirc_omp_self()->active_level)
QUERY(int32_t, get_dynamic, 0)
QUERY(double, get_wtime, (double)__mlirc_nanoseconds() * 1e-9)
QUERY(double, get_wtick, 1e-9)

void __mlirc_omp_set_num_threads(int32_t count) {
  __mlirc_omp_self()->wanted = count < 1 ? 1 : count > MOST_TEAM_THREADS ? MOST_TEAM_THREADS : count;
}

void __mlirc_omp_set_num_threads_(const int32_t *count) { __mlirc_omp_set_num_threads(*count); }

// Teams never shrink to suit the load, and OpenMP has this call do nothing then.
void __mlirc_omp_set_dynamic(int32_t is_allowed) { (void)is_allowed; }
void __mlirc_omp_set_dynamic_(const int32_t *is_allowed) { (void)is_allowed; }

#define ON_LOCK(type, name, body)                     \
  type __mlirc_omp_##name(atomic_int *lock) { body; } \
  type __mlirc_omp_##name##_(atomic_int *lock) { body; }

ON_LOCK(void, init_lock, *lock = 0)
ON_LOCK(void, destroy_lock, (void)lock)
ON_LOCK(void, set_lock, __mlirc_omp_lock(lock))
ON_LOCK(void, unset_lock, __mlirc_omp_leave(lock))
ON_LOCK(int32_t, test_lock, return !atomic_exchange(lock, 1))
