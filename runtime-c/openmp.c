// What OpenMP's constructs call inside a team: the sharing of work, turns, critical regions and `threadprivate`.
#include "openmp.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A thread's place in a worksharing loop. Compiled code gives it room, and reads `begin` and `end`.
struct loop {
  uint64_t begin, end, count, chunk;
  // Of a static loop, this thread's next iteration. Of any other, the team's count of claims when the loop began.
  uint64_t cursor;
  uint64_t first_turn;
  int32_t schedule, is_ordered;
};

_Static_assert(sizeof(struct loop) <= 8 * sizeof(int64_t), "compiled code reserves eight words");

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

int64_t __mlirc_omp_thread(void) { return __mlirc_omp_self()->number; }

int64_t __mlirc_omp_threads(void) { return __mlirc_omp_self()->others + 1; }

// OMP_SCHEDULE is `[modifier:]kind[,chunk]`.
struct run_schedule __mlirc_omp_run_schedule(void) {
  struct run_schedule chosen = __mlirc_omp_self()->task->settings.schedule;
  if (chosen.is_set) return chosen;
  const char *setting = getenv("OMP_SCHEDULE"), *mark;
  if (!setting) return chosen;
  if ((mark = strchr(setting, ':'))) setting = mark + 1;
  if ((mark = strchr(setting, ','))) chosen.chunk = atoi(mark + 1);
  setting += strspn(setting, " \t");
  chosen.kind = !strncasecmp(setting, "dynamic", 7) ? DYNAMIC : !strncasecmp(setting, "guided", 6) ? GUIDED : STATIC;
  return chosen;
}

void __mlirc_omp_loop(struct loop *loop, uint64_t count, int64_t chunk, int32_t schedule, int32_t is_ordered) {
  struct member *self = __mlirc_omp_self();
  uint64_t size = (uint64_t)self->others + 1, number = (uint64_t)self->number;
  if (schedule == RUNTIME) {
    struct run_schedule chosen = __mlirc_omp_run_schedule();
    schedule = chosen.kind;
    chunk = chosen.chunk;
  }
  if (schedule == AUTO) schedule = STATIC;
  *loop = (struct loop){.count = count, .chunk = chunk < 1 ? 1 : smaller((uint64_t)chunk, count), .first_turn = self->turns,
                        .schedule = self->team ? schedule : STATIC, .is_ordered = is_ordered && self->team};
  if (loop->is_ordered) self->turns += count;
  if (loop->schedule != STATIC) {
    loop->cursor = self->claims;
    self->claims += count;
  } else if (schedule != STATIC || chunk >= 1) {
    loop->cursor = number * loop->chunk;
  } else {
    // One run each. It is the last, since `count` is then the run's end.
    loop->cursor = number * (count / size) + smaller(number, count % size);
    loop->chunk = count / size + (number < count % size);
    loop->count = loop->cursor + loop->chunk;
  }
}

static bool claim(struct loop *loop, const struct member *self) {
  _Atomic uint64_t *claimed = &self->team->claimed;
  for (uint64_t seen = *claimed; seen - loop->cursor < loop->count;) {
    uint64_t begin = seen - loop->cursor, left = loop->count - begin;
    uint64_t share = loop->schedule == GUIDED ? left / (2 * ((uint64_t)self->others + 1)) : 0;
    uint64_t length = smaller(share > loop->chunk ? share : loop->chunk, left);
    if (atomic_compare_exchange_weak(claimed, &seen, seen + length)) {
      loop->begin = begin;
      loop->end = begin + length;
      return true;
    }
  }
  return false;
}

struct turn_wait {
  const struct team *team;
  uint64_t turn;
};

static bool is_turn(void *argument) {
  const struct turn_wait *wait = argument;
  return wait->team->turn >= wait->turn || wait->team->has_failed;
}

// False if the team has failed.
static bool await_turn(const struct member *self, uint64_t turn) {
  __mlirc_gang_await(is_turn, &(struct turn_wait){self->team, turn});
  return !self->team->has_failed;
}

static void set_turn(const struct member *self, uint64_t turn) {
  self->team->turn = turn;
  __mlirc_gang_wake();
}

// Ends this thread's run of iterations, and finds its next if there is one.
int32_t __mlirc_omp_next(struct loop *loop) {
  struct member *self = __mlirc_omp_self();
  if (loop->is_ordered && loop->begin < loop->end) {
    if (!await_turn(self, loop->first_turn + loop->begin)) return false;
    set_turn(self, loop->first_turn + loop->end);
  }
  if (loop->schedule == STATIC) {
    if (loop->cursor >= loop->count) return false;
    loop->begin = loop->cursor;
    loop->end = smaller(loop->begin + loop->chunk, loop->count);
    loop->cursor += loop->chunk * ((uint64_t)self->others + 1);
  } else if (!claim(loop, self)) {
    return false;
  }
  self->ordered_turn = loop->first_turn + loop->begin;
  return true;
}

int32_t __mlirc_omp_ordered(int32_t can_leave) {
  const struct member *self = __mlirc_omp_self();
  if (self->team) await_turn(self, self->ordered_turn);
  return __mlirc_omp_goes_on(self, can_leave);
}

int32_t __mlirc_omp_single(void) {
  struct member *self = __mlirc_omp_self();
  uint64_t unclaimed = self->claims++;
  return !self->team || atomic_compare_exchange_strong(&self->team->claimed, &unclaimed, unclaimed + 1);
}

// For `copyprivate`. Barriers lie between the offer, the calls that take it, and the next offer.
void __mlirc_omp_offer(void *address) {
  struct team *team = __mlirc_omp_self()->team;
  if (team) team->offered = address;
}

void *__mlirc_omp_offered(void) { return __mlirc_omp_self()->team->offered; }

// Threads add their parts of a reduction in the order of their numbers, so that a sum of floats is repeatable.
int32_t __mlirc_omp_await_turn(int32_t can_leave) {
  const struct member *self = __mlirc_omp_self();
  if (self->team) await_turn(self, self->turns + (uint64_t)self->number);
  return __mlirc_omp_goes_on(self, can_leave);
}

void __mlirc_omp_pass_turn(void) {
  struct member *self = __mlirc_omp_self();
  if (!self->team) return;
  set_turn(self, self->turns + (uint64_t)self->number + 1);
  self->turns += (uint64_t)self->others + 1;
}

// The lock of a critical region's name, the first value of a `threadprivate` global, or a thread's copy of that.
struct entry {
  uint64_t key;
  struct entry *next;
  atomic_int lock;
  // The lock that its holder took before.
  struct entry *outer;
  _Alignas(64) char bytes[];
};

static struct entry *find(struct entry *list, uint64_t key) {
  while (list && list->key != key) list = list->next;
  return list;
}

static struct entry *create(struct entry *next, uint64_t key, const void *bytes, uint64_t size) {
  struct entry *entry =
      __mlirc_aligned(__mlirc_alloc(sizeof *entry + size, _Alignof(struct entry)), _Alignof(struct entry));
  *entry = (struct entry){.key = key, .next = next};
  if (size) memcpy(entry->bytes, bytes, (size_t)size);
  return entry;
}

static struct entry *find_or_add(struct entry *_Atomic *list, uint64_t key, const void *bytes, uint64_t size) {
  static atomic_int adding;
  struct entry *entry = find(*list, key);
  if (entry) return entry;
  spin_lock(&adding);
  if (!(entry = find(*list, key))) *list = entry = create(*list, key, bytes, size);
  unlock(&adding);
  return entry;
}

// A thread that has failed may hold one of the program's own locks for ever.
int32_t __mlirc_omp_lock(atomic_int *lock, int32_t can_leave) {
  for (unsigned attempt = 1; !try_lock(lock); attempt++) {
    if (!__mlirc_omp_goes_on(__mlirc_omp_self(), can_leave)) return false;
    __mlirc_back_off(attempt);
  }
  return true;
}

int32_t __mlirc_omp_enter(uint64_t name, int32_t can_leave) {
  static struct entry *_Atomic locks;
  struct entry *entry = find_or_add(&locks, name, NULL, 0);
  if (!__mlirc_omp_lock(&entry->lock, can_leave)) return false;
  struct member *self = __mlirc_omp_self();
  entry->outer = self->critical;
  self->critical = entry;
  return true;
}

// Ends the innermost critical region.
void __mlirc_omp_leave(void) {
  struct member *self = __mlirc_omp_self();
  struct entry *entry = self->critical;
  self->critical = entry->outer;
  unlock(&entry->lock);
}

// A worker has a copy of what the global held when any thread first asked for it. Other threads use the global.
void *__mlirc_omp_threadprivate(void *global, uint64_t size) {
  static struct entry *_Atomic first_values, *_Atomic copies;
  static _Thread_local struct entry *own;
  struct entry *copy = find(own, (uintptr_t)global);
  if (copy) return copy->bytes;
  const struct entry *first = find_or_add(&first_values, (uintptr_t)global, global, size);
  if (!__mlirc_omp_is_worker()) return global;
  own = create(own, (uintptr_t)global, first->bytes, size);
  // The copies outlast their thread, and a leak checker finds them from here.
  find_or_add(&copies, (uintptr_t)own, &own, sizeof own);
  return own->bytes;
}
