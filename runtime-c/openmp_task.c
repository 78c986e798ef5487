// OpenMP's explicit tasks, scheduled by work stealing.
//
// Every task is tied: a thread that waits inside one runs only that task's descendants. So its stack is no deeper than
// the tree of tasks, and it never starts a task that wants a lock which the waiting one holds. Without a team, and
// when enough tasks are ready, a new task runs at once.
//
// Dependences work as a fair readers-writer lock for each address: siblings line up in the order of their creation.
#include <stdlib.h>
#include <string.h>

#include "openmp.h"

// The first two bound the memory of a loop that makes tasks.
enum { LONGEST_QUEUE = 256, MOST_WAITING_CHILDREN = 1024, BUCKETS = 251 };

struct group {
  struct group *outer;
  const struct task *owner;
  atomic_int unfinished;
};

struct access {
  struct explicit_task *task;
  struct line *line;
  struct access *earlier, *later, *next_of_task;
  bool writes, is_granted;
};

// The accesses of unfinished tasks to one address.
struct line {
  const void *address;
  struct access *first, *last;
  struct line *next_in_bucket;
};

struct dependences {
  atomic_int lock;
  struct line *buckets[BUCKETS];
};

struct explicit_task {
  struct task task;
  mlirc_loop_body *body;
  void *closure, *closure_block;
  struct explicit_task *older, *newer;
  struct access *accesses;
  // The accesses that are not yet granted, and one until the creator lets go of the task.
  atomic_int blockers;
  // The allocation that holds this and, after it, the task's private variables.
  void *block;
};

// Room for `bytes` of compiled code's, after `header` bytes. The alignment of a type divides its size.
static char *allocate(uint64_t header, uint64_t bytes, void **block) {
  uintptr_t alignment = (uintptr_t)(bytes & -bytes);
  alignment = alignment < 16 ? 16 : alignment > 4096 ? 4096 : alignment;
  char *start = *block = __mlirc_alloc(header + alignment + bytes, 0);
  return start + header + (-(uintptr_t)(start + header) & (alignment - 1));
}

static struct explicit_task *task_of(void *room) { return (struct explicit_task *)room - 1; }

static void push(struct member *self, struct explicit_task *task) {
  struct queue *queue = &self->team->queues[self->number];
  if (!self->team->has_tasks) self->team->has_tasks = true;
  spin_lock(&queue->lock);
  task->older = queue->newest;
  *(queue->newest ? &queue->newest->newer : &queue->oldest) = task;
  queue->newest = task;
  queue->length++;
  unlock(&queue->lock);
  __mlirc_gang_wake();
}

static bool descends_from(const struct task *task, const struct task *ancestor) {
  while (task->depth > ancestor->depth) task = task->parent;
  return task == ancestor;
}

// `ancestor` is null if any task will do.
static struct explicit_task *take(const struct member *self, const struct task *ancestor) {
  for (int step = 0; self->team->has_tasks && step <= self->others; step++) {
    struct queue *queue = &self->team->queues[(self->number + step) % (self->others + 1)];
    if (!queue->length) continue;
    spin_lock(&queue->lock);
    struct explicit_task *task = step ? queue->oldest : queue->newest;
    // The owner of the queue may have left a team that has failed.
    if (task && ancestor && !descends_from(&task->task, ancestor) && !self->team->has_failed) task = NULL;
    if (task) {
      *(task->older ? &task->older->newer : &queue->oldest) = task->newer;
      *(task->newer ? &task->newer->older : &queue->newest) = task->older;
      queue->length--;
    }
    unlock(&queue->lock);
    if (task) return task;
  }
  return NULL;
}

static struct line **find_line(struct dependences *table, const void *address) {
  struct line **link = &table->buckets[(uintptr_t)address % BUCKETS];
  while (*link && (*link)->address != address) link = &(*link)->next_in_bucket;
  return link;
}

static void *zeroed(size_t bytes) { return memset(__mlirc_alloc(bytes, 0), 0, bytes); }

// A task names the addresses that it writes before those that it only reads.
void __mlirc_omp_depend(void *room, const void *address, int32_t writes) {
  if (!__mlirc_omp_self()->team) return;
  struct explicit_task *task = task_of(room);
  struct task *parent = task->task.parent;
  if (!parent->dependences) parent->dependences = zeroed(sizeof *parent->dependences);
  spin_lock(&parent->dependences->lock);
  struct line **link = find_line(parent->dependences, address);
  if (!*link) (*link = zeroed(sizeof **link))->address = address;
  struct access *last = (*link)->last;
  if (!last || last->task != task) {
    struct access *access = __mlirc_alloc(sizeof *access, 0);
    *access = (struct access){.task = task, .line = *link, .earlier = last, .next_of_task = task->accesses, .writes = writes,
                              .is_granted = !last || (last->is_granted && !last->writes && !writes)};
    task->accesses = (*link)->last = *(last ? &last->later : &(*link)->first) = access;
    task->blockers += !access->is_granted;
  }
  unlock(&parent->dependences->lock);
}

// Queues the siblings that waited only for `task`.
static void release_accesses(struct member *self, struct explicit_task *task) {
  struct dependences *table = task->task.parent->dependences;
  spin_lock(&table->lock);
  for (struct access *access; (access = task->accesses); free(access)) {
    struct line *line = access->line;
    task->accesses = access->next_of_task;
    *(access->earlier ? &access->earlier->later : &line->first) = access->later;
    *(access->later ? &access->later->earlier : &line->last) = access->earlier;
    for (struct access *next = line->first; next && !next->is_granted; next = next->later) {
      if (next->earlier && (next->writes || next->earlier->writes)) break;
      next->is_granted = true;
      if (--next->task->blockers == 0) push(self, next->task);
    }
    if (!line->first) {
      *find_line(table, line->address) = line->next_in_bucket;
      free(line);
    }
  }
  unlock(&table->lock);
}

// Frees the groups of `task` inside `kept`.
static void pop_groups(struct task *task, const struct group *kept) {
  for (struct group *group; (group = task->group) != kept && group->owner == task; free(group)) task->group = group->outer;
}

void __mlirc_omp_clean_up(struct task *task) {
  pop_groups(task, NULL);
  free(task->dependences);
}

// An implicit task keeps its first reference.
static void release(struct task *task) {
  while (--task->references == 0) {
    struct task *parent = task->parent;
    free(task->dependences);
    free(((struct explicit_task *)task)->block);
    task = parent;
  }
}

// Returns nonzero after writing an error. Once the team has failed, tasks end without running.
static int32_t run(struct member *self, struct explicit_task *task, struct mlirc_error *error) {
  struct task *outer = self->task;
  struct group *group = task->task.group;
  const struct entry *critical = self->critical;
  self->task = &task->task;
  int32_t has_failed = !(self->team && self->team->has_failed) && task->body(task->closure, 0, 1, error);
  if (has_failed && self->team) __mlirc_omp_fail(self->team, error);
  while (self->critical != critical) __mlirc_omp_leave();
  self->task = outer;
  pop_groups(&task->task, group);
  free(task->closure_block);
  if (task->accesses) release_accesses(self, task);
  if (group) group->unfinished--;
  task->task.parent->unfinished_children--;
  release(&task->task);
  if (self->team) __mlirc_gang_wake();
  return has_failed;
}

struct task_wait {
  const struct member *self;
  const struct task *ancestor;
  bool (*is_over)(void *);
  void *argument;
  struct explicit_task *found;
};

static bool is_over_or_finds_task(void *argument) {
  struct task_wait *wait = argument;
  wait->found = NULL;
  return wait->is_over(wait->argument) || (wait->found = take(wait->self, wait->ancestor));
}

static void help(struct member *self, const struct task *ancestor, bool (*is_over)(void *), void *argument) {
  struct task_wait wait = {self, ancestor, is_over, argument, NULL};
  struct mlirc_error error;
  for (__mlirc_gang_await(is_over_or_finds_task, &wait); wait.found; __mlirc_gang_await(is_over_or_finds_task, &wait))
    run(self, wait.found, &error);
}

void __mlirc_omp_help_until(struct member *self, bool (*is_over)(void *), void *argument) { help(self, NULL, is_over, argument); }

struct limit {
  const atomic_int *counter;
  int most;
};

static bool is_within(void *argument) {
  const struct limit *limit = argument;
  return *limit->counter <= limit->most;
}

// Runs descendants of the current task until `counter` has fallen to `most`.
static void await_fall(struct member *self, const atomic_int *counter, int most) {
  if (*counter > most) help(self, self->task, is_within, &(struct limit){counter, most});
}

void __mlirc_omp_await_descendants(void) {
  struct member *self = __mlirc_omp_self();
  await_fall(self, &self->task->references, 1);
}

// A new task with room for `bytes` of private variables. Compiled code knows it by the address of that room.
void *__mlirc_omp_task(uint64_t bytes, int32_t is_final) {
  struct task *parent = __mlirc_omp_self()->task;
  void *block, *room = allocate(sizeof(struct explicit_task), bytes, &block);
  *task_of(room) = (struct explicit_task){
      .task = {.parent = parent, .depth = parent->depth + 1, .is_final = is_final || parent->is_final,
               .settings = parent->settings, .reductions = parent->reductions, .references = 1, .group = parent->group},
      .blockers = 1, .block = block};
  return room;
}

// The closure starts with what `__mlirc_omp_task` returned. There is an error only if the task has run at once.
void __mlirc_omp_spawn(mlirc_loop_body *body, void *closure, int64_t may_defer, int64_t closure_bytes, struct mlirc_error *error) {
  struct member *self = __mlirc_omp_self();
  struct explicit_task *task = task_of(*(void **)closure);
  struct task *parent = self->task;
  task->body = body;
  task->closure = closure;
  parent->references++;
  parent->unfinished_children++;
  if (parent->group) parent->group->unfinished++;
  error->site = NULL;
  if (!self->team || !may_defer || parent->is_final || parent->reductions ||
      (task->blockers == 1 && self->team->queues[self->number].length >= LONGEST_QUEUE)) {
    await_fall(self, &task->blockers, 1);
    if (!run(self, task, error)) error->site = NULL;
    return;
  }
  task->closure = memcpy(allocate(0, (uint64_t)closure_bytes, &task->closure_block), closure, (size_t)closure_bytes);
  if (--task->blockers == 0) push(self, task);
  await_fall(self, &parent->unfinished_children, MOST_WAITING_CHILDREN);
}

int32_t __mlirc_omp_taskwait(int32_t can_leave) {
  struct member *self = __mlirc_omp_self();
  await_fall(self, &self->task->unfinished_children, 0);
  return __mlirc_omp_goes_on(self, can_leave);
}

void __mlirc_omp_taskyield(void) {
  struct member *self = __mlirc_omp_self();
  struct explicit_task *task = self->team ? take(self, self->task) : NULL;
  struct mlirc_error error;
  if (task) run(self, task, &error);
}

void *__mlirc_omp_begin_group(void) {
  struct member *self = __mlirc_omp_self();
  if (!self->team) return NULL;
  struct group *group = __mlirc_alloc(sizeof *group, 0);
  *group = (struct group){.outer = self->task->group, .owner = self->task};
  return self->task->group = group;
}

int32_t __mlirc_omp_end_group(struct group *group, int32_t can_leave) {
  struct member *self = __mlirc_omp_self();
  if (!group) return true;
  // An error that was caught has left a group inside this one open.
  if (self->task->group != group) __mlirc_omp_await_descendants();
  await_fall(self, &group->unfinished, 0);
  pop_groups(self->task, group->outer);
  return __mlirc_omp_goes_on(self, can_leave);
}

// Begins (1) or ends (-1) a reduction that tasks take part in. They run one after another, all on the same variable.
void __mlirc_omp_task_reduction(int32_t change) { __mlirc_omp_self()->task->reductions += change; }
