// The teams of OpenMP's parallel regions, each a gang of the pool. A region inside an active one has one thread.
#include <stdlib.h>
#include <string.h>

#include "openmp.h"

static _Thread_local struct member *innermost;
static _Thread_local bool is_worker;

struct member *__mlirc_omp_self(void) {
  static _Thread_local struct member outermost;
  static _Thread_local struct task initial_task = {.references = 1};
  if (innermost) return innermost;
  outermost.task = &initial_task;
  return innermost = &outermost;
}

bool __mlirc_omp_is_worker(void) { return is_worker; }

int __mlirc_omp_default_size(void) {
  static atomic_int known;
  int wanted = __mlirc_omp_self()->task->settings.threads;
  if (!MLIRC_THREADS_AVAILABLE) return 1;
  if (wanted) return wanted;
  if (!known) {
    const char *setting = getenv("OMP_NUM_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    known = count < 1 ? __mlirc_pool_size() : count > LARGEST_GANG ? LARGEST_GANG : (int)count;
  }
  return known;
}

void __mlirc_omp_fail(struct team *team, const struct mlirc_error *error) {
  spin_lock(&team->error_lock);
  if (!team->has_failed) team->error = *error;
  team->has_failed = true;
  unlock(&team->error_lock);
  __mlirc_gang_wake();
}

int32_t __mlirc_omp_goes_on(const struct member *self, int32_t can_leave) {
  if (!self->team || !self->team->has_failed) return true;
  if (can_leave) return false;
  // The first to come reports it, and any other waits here for the end.
  static atomic_int ending;
  spin_lock(&ending);
  __mlirc_error_exit(&self->team->error);
}

static bool is_open(void *member) {
  const struct member *self = member;
  return self->team->arrivals >= self->barriers * (uint64_t)(self->others + 1) || self->team->has_failed;
}

// A member arrives when its own tasks have ended, and then helps with those of the others.
int32_t __mlirc_omp_barrier(int32_t can_leave) {
  struct member *self = __mlirc_omp_self();
  if (!self->team) return true;
  __mlirc_omp_await_descendants();
  if (++self->team->arrivals == ++self->barriers * (uint64_t)(self->others + 1))
    __mlirc_gang_wake();
  else
    __mlirc_omp_help_until(self, is_open, self);
  return __mlirc_omp_goes_on(self, can_leave);
}

struct region {
  struct team team;
  mlirc_loop_body *body;
  void *closure;
  const struct member *outer;
  struct settings settings;
};

static void take_part(void *argument, int number, int size) {
  struct region *region = argument;
  const struct member *outer = region->outer;
  struct task implicit = {.references = 1, .settings = region->settings};
  struct member self = {.team = size > 1 ? &region->team : NULL, .outer = outer, .number = number, .others = size - 1,
                        .level = outer->level + 1, .active_level = outer->active_level + (size > 1), .task = &implicit};
  struct member *previous = innermost;
  struct mlirc_error error;
  innermost = &self;
  if (number) is_worker = true;
  if (region->body(region->closure, number, number + 1, &error)) {
    __mlirc_omp_fail(&region->team, &error);
    while (self.critical) __mlirc_omp_leave();
    __mlirc_omp_await_descendants();
  }
  __mlirc_omp_clean_up(&implicit);
  if (number) is_worker = false;
  innermost = previous;
}

// Is called as `__mlirc_parallel_for` is. The body ends with a barrier.
void __mlirc_omp_parallel(mlirc_loop_body *body, void *closure, int64_t size, int64_t grain, struct mlirc_error *error) {
  (void)grain;
  struct region region = {.body = body, .closure = closure, .outer = __mlirc_omp_self()};
  region.settings = region.outer->task->settings;
  if (size < 1) size = __mlirc_omp_default_size();
  if (size > LARGEST_GANG) size = LARGEST_GANG;
  if (size == 1 || region.outer->active_level) {
    take_part(&region, 0, 1);
  } else {
    size_t bytes = (size_t)size * sizeof(struct queue);
    region.team.queues = memset(__mlirc_alloc(bytes, 0), 0, bytes);
    __mlirc_pool_gang(take_part, &region, (int)size);
    free(region.team.queues);
  }
  *error = region.team.error;
}
