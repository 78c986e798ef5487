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

// OMP_SCHEDULE is `[modifier:]kind[,chunk]`.
static enum schedule schedule_from_environment(int64_t *chunk) {
  const char *setting = getenv("OMP_SCHEDULE"), *mark;
  if (!setting) return STATIC;
  if ((mark = strchr(setting, ':'))) setting = mark + 1;
  if ((mark = strchr(setting, ','))) *chunk = strtol(mark + 1, NULL, 10);
  setting += strspn(setting, " \t");
  return !strncasecmp(setting, "dynamic", 7) ? DYNAMIC : !strncasecmp(setting, "guided", 6) ? GUIDED : STATIC;
}

void __mlirc_omp_loop(struct loop *loop, uint64_t count, int64_t chunk, int32_t schedule, int32_t is_ordered) {
  struct member *self = __mlirc_omp_self();
  uint64_t size = (uint64_t)self->others + 1, number = (uint64_t)self->number;
  if (schedule == RUNTIME) schedule = schedule_from_environment(&chunk);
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
  _Atomic uint64_t *claimed = &__mlirc_omp_counters(self->team)->claimed;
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

static void await_turn(const struct member *self, uint64_t turn) {
  __mlirc_omp_await(self->team, &__mlirc_omp_counters(self->team)->turn, turn);
}

static void set_turn(const struct member *self, uint64_t turn) {
  __mlirc_omp_counters(self->team)->turn = turn;
  __mlirc_omp_wake(self->team);
}

// Ends this thread's run of iterations, and finds its next if there is one.
int32_t __mlirc_omp_next(struct loop *loop) {
  struct member *self = __mlirc_omp_self();
  if (loop->is_ordered && loop->begin < loop->end) {
    await_turn(self, loop->first_turn + loop->begin);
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

void __mlirc_omp_ordered(void) {
  const struct member *self = __mlirc_omp_self();
  if (self->team) await_turn(self, self->ordered_turn);
}

int32_t __mlirc_omp_single(void) {
  struct member *self = __mlirc_omp_self();
  uint64_t unclaimed = self->claims++;
  return !self->team || atomic_compare_exchange_strong(&__mlirc_omp_counters(self->team)->claimed, &unclaimed, unclaimed + 1);
}

// Gives all threads the address that the chosen one passes. A barrier must follow before the next call.
void *__mlirc_omp_broadcast(void *address, int32_t is_chosen) {
  struct team *team = __mlirc_omp_self()->team;
  if (!team) return address;
  if (is_chosen) __mlirc_omp_counters(team)->broadcast = address;
  __mlirc_omp_barrier();
  return __mlirc_omp_counters(team)->broadcast;
}

// Threads add their parts of a reduction in the order of their numbers, so that a sum of floats is repeatable.
void __mlirc_omp_await_turn(void) {
  const struct member *self = __mlirc_omp_self();
  if (self->team) await_turn(self, self->turns + (uint64_t)self->number);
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
  _Alignas(64) char bytes[];
};

static struct entry *find(struct entry *list, uint64_t key) {
  while (list && list->key != key) list = list->next;
  return list;
}

static struct entry *create(struct entry *next, uint64_t key, const void *bytes, uint64_t size) {
  struct entry *entry = __mlirc_alloc(sizeof *entry + size, _Alignof(struct entry));
  *entry = (struct entry){.key = key, .next = next};
  if (size) memcpy(entry->bytes, bytes, (size_t)size);
  return entry;
}

static struct entry *find_or_add(struct entry *_Atomic *list, uint64_t key, const void *bytes, uint64_t size) {
  static atomic_int adding;
  struct entry *entry = find(*list, key);
  if (entry) return entry;
  __mlirc_omp_lock(&adding);
  if (!(entry = find(*list, key))) *list = entry = create(*list, key, bytes, size);
  __mlirc_omp_leave(&adding);
  return entry;
}

atomic_int *__mlirc_omp_enter(uint64_t name) {
  static struct entry *_Atomic locks;
  atomic_int *lock = &find_or_add(&locks, name, NULL, 0)->lock;
  __mlirc_omp_lock(lock);
  return lock;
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
