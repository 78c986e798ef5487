// Tasks and groups of the `async` dialect.
//
// Tasks wait in one queue for the pool's workers. Whoever awaits a task that has not begun runs it on the
// spot, so a wait blocks only on a task that is running, and one thread is enough.
//
// A handle points to the address of its object. The first is the start of the object's `data`, and
// compiled code lays out the rest. A handle that is poison is null, and can only be passed around.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "float_mode.h"
#include "mlirc_runtime.h"
#include "pool.h"

#if MLIRC_THREADS_AVAILABLE
#include "system_threads.h"
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static void enter(void) { pthread_mutex_lock(&lock); }
static void leave(void) { pthread_mutex_unlock(&lock); }
static void await_change(void) { pthread_cond_wait(&changed, &lock); }
static void announce_change(void) { pthread_cond_broadcast(&changed); }
#else
static void enter(void) {}
static void leave(void) {}
static void await_change(void) { __mlirc_fatal("error: an await waits for something that no task is left to do"); }
static void announce_change(void) {}
#endif

// Past this many waiting tasks, a new one runs at once. That bounds memory, and the depth of a chain of awaits.
enum { LONGEST_QUEUE = 256 };

typedef int32_t task_body(void *token, struct mlirc_error *error);

struct object {
  // Null for a group, and for a promise: a token or a value that the program makes available itself.
  task_body *body;
  // An inherited task was queued when the process forked. The parent runs it; the child does so only to await it.
  enum { QUEUED, INHERITED, RUNNING, PROMISED, DONE } state;
  // The task that will make a promise available, if that is known.
  struct object *producer;
  // Of a producer: it may leave the promise to others or wait after it, so it must not run on top of the awaiter.
  bool waits_later;
  // That of the code that made the task.
  float_mode mode;
  // Of a running task: the value of `forks` in the process that runs it, and the task below it on its thread's stack.
  int forks;
  struct object *outer;
  int64_t references;
  struct mlirc_error error;
  struct object *previous, *next;
  // The tasks of a group, which wants `size` of them; or the objects that a task's values refer to.
  struct object **held;
  int64_t held_count, size;
  void *buffer;
  struct object *data[];
};

// Everything is guarded by `lock`, but for the data and the error of a running task.
static struct object *first, *last;
static int queued, aside, forks;
static bool has_promises;
// The task that this thread is running.
static _Thread_local struct object *innermost;

#if MLIRC_THREADS_AVAILABLE
// Only the forking thread exists in the child, and the queued tasks may refer to the stacks of the others.
static void renew_in_child(void) {
  changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  for (; first; first = first->next) first->state = INHERITED;
  last = NULL;
  queued = aside = 0;
  forks++;
  for (struct object *task = innermost; task; task = task->outer) task->forks = forks;
  leave();
}

__attribute__((constructor)) static void prepare_for_forks(void) { pthread_atfork(enter, leave, renew_in_child); }
#endif

static struct object *object_of(const void *handle) {
  struct object *object;
  memcpy(&object, handle, sizeof object);
  return object;
}

static bool is_group(const struct object *object) { return !object->body && object->state == QUEUED; }

static struct object *create(int64_t data_bytes, int64_t references) {
  struct object *object = __mlirc_alloc((int64_t)sizeof *object + data_bytes, 0);
  memset(object, 0, sizeof *object);
  object->references = references;
  object->data[0] = object;
  return object;
}

static void release(struct object *object) {
  if (--object->references) return;
  for (int64_t at = 0; at < object->held_count; at++) release(object->held[at]);
  free(object->held);
  free(object->buffer);
  free(object);
}

static void dequeue(struct object *task) {
  *(task->previous ? &task->previous->next : &first) = task->next;
  *(task->next ? &task->next->previous : &last) = task->previous;
  if (--queued == 0 && aside) announce_change();
}

// Gives up the lock while the body runs, and the task's reference to itself afterwards.
static void run(struct object *task) {
  task->state = RUNNING;
  task->forks = forks;
  task->outer = innermost;
  innermost = task;
  leave();
  float_mode own = get_float_mode();
  set_float_mode(task->mode);
  if (!task->body(task->data, &task->error)) task->error.site = NULL;
  set_float_mode(own);
  innermost = task->outer;
  enter();
  task->state = DONE;
  release(task);
  announce_change();
}

static void run_queued(struct object *task) {
  dequeue(task);
  run(task);
}

static void drain(void) {
  enter();
  while (first) run_queued(first);
  leave();
}

#if MLIRC_THREADS_AVAILABLE
// Runs `task`, or else all that are queued.
static void *run_aside(void *task) {
  if (!task) drain();
  enter();
  if (task) run(task);
  aside--;
  announce_change();
  leave();
  return NULL;
}
#endif

// A task that ran at once could await a promise of its creator's, so another thread empties the queue instead. A creator
// that is a task cannot wait for that, since a queued task may await it.
static void make_room(void) {
#if MLIRC_THREADS_AVAILABLE
  pthread_t thread;
  if (!has_promises || innermost || __mlirc_start_thread(&thread, run_aside, NULL) != 0) return;
  pthread_detach(thread);
  aside++;
  while (first) await_change();
#endif
}

// A queued task may await what this stack does later, so it gets a thread of its own.
static void run_unrelated(struct object *task) {
  dequeue(task);
#if MLIRC_THREADS_AVAILABLE
  pthread_t thread;
  if (__mlirc_start_thread(&thread, run_aside, task) == 0) {
    pthread_detach(thread);
    task->state = RUNNING;
    task->forks = forks;
    aside++;
    return;
  }
#endif
  run(task);
}

static void drain_at_exit(void) {
  drain();
  enter();
  while (aside > 0 && !innermost) await_change();
  leave();
}

static void await_promise(struct object *promise) {
  while (promise->state != DONE) {
    struct object *producer = promise->producer;
    if (producer && producer->state == QUEUED) {
      producer->waits_later ? run_unrelated(producer) : run_queued(producer);
    } else if (producer && producer->state == INHERITED) {
      run(producer);
    } else if (producer && producer->state == DONE && producer->error.site) {
      promise->error = producer->error;
      promise->state = DONE;
    } else if (first && (!producer || producer->state == DONE || producer->waits_later)) {
      run_unrelated(first);
    } else {
      await_change();
    }
  }
}

static void finish(struct object *task) {
  if (task->state == PROMISED) await_promise(task);
  if (task->state == QUEUED) run_queued(task);
  if (task->state == INHERITED) run(task);
  if (task->state == RUNNING && task->forks != forks) {
    leave();
    __mlirc_fatal("error: cannot await a task that another thread was running when the process forked");
  }
  while (task->state != DONE) await_change();
}

static int64_t hold(struct object *holder, struct object *object) {
  int64_t count = holder->held_count++;
  if ((count & (count - 1)) == 0) {
    struct object **grown = __mlirc_alloc((2 * count + 1) * (int64_t)sizeof *grown, 0);
    if (count) memcpy(grown, holder->held, (size_t)count * sizeof *grown);
    free(holder->held);
    holder->held = grown;
  }
  holder->held[count] = object;
  return count;
}

// A task with a reference for each of its handles, to be filled in and then started or run.
void *__mlirc_async_task(task_body *body, int64_t data_bytes, int64_t handles) {
  struct object *task = create(data_bytes, handles + 1);
  task->body = body;
  task->mode = get_float_mode();
  return task->data;
}

void __mlirc_async_run(void *token) {
  enter();
  run(object_of(token));
  leave();
}

void __mlirc_async_start(void *token) {
  static bool drains_at_exit;
  struct object *task = object_of(token);
  enter();
  bool is_first = !drains_at_exit;
  drains_at_exit = true;
  if (queued >= LONGEST_QUEUE) make_room();
  if (queued < LONGEST_QUEUE) {
    task->previous = last;
    *(last ? &last->next : &first) = task;
    last = task;
    queued++;
    announce_change();
  } else {
    run(task);
  }
  leave();
  __mlirc_pool_post(drain);
  // Tasks that nothing awaits still run, before the pool stops.
  if (is_first) atexit(drain_at_exit);
}

void *__mlirc_async_group(int64_t size) {
  struct object *group = create(sizeof group, 1);
  group->size = size;
  return group->data;
}

int64_t __mlirc_async_hold(void *group, void *handle) {
  if (!handle) return 0;
  enter();
  object_of(handle)->references++;
  int64_t rank = hold(object_of(group), object_of(handle));
  announce_change();
  leave();
  return rank;
}

// Makes a task the owner of a handle that its body returned.
void __mlirc_async_adopt(void *token, void *handle) {
  if (!handle) return;
  enter();
  hold(object_of(token), object_of(handle));
  leave();
}

// The same for a buffer from `__mlirc_alloc`.
void __mlirc_async_adopt_buffer(void *token, void *buffer) {
  struct object *owner = create(sizeof owner, 1);
  owner->buffer = buffer;
  __mlirc_async_adopt(token, owner->data);
}

void __mlirc_async_join(void *handle, struct mlirc_error *error) {
  struct object *object = object_of(handle);
  error->site = NULL;
  enter();
  if (!is_group(object)) {
    finish(object);
    *error = object->error;
  }
  for (int64_t at = 0; is_group(object) && (at < object->held_count || at < object->size); at++) {
    // Some task has yet to add this one.
    while (at == object->held_count) first ? run_unrelated(first) : await_change();
    finish(object->held[at]);
    if (!error->site) *error = object->held[at]->error;
  }
  leave();
}

void *__mlirc_async_promise(int64_t data_bytes) {
  struct object *promise = create(data_bytes, 1);
  promise->state = PROMISED;
  enter();
  has_promises = true;
  leave();
  return promise->data;
}

void __mlirc_async_bind(void *handle, void *token, int32_t waits_later) {
  __mlirc_async_hold(handle, token);
  enter();
  object_of(handle)->producer = object_of(token);
  object_of(token)->waits_later |= waits_later != 0;
  announce_change();
  leave();
}

// Makes a promise available: as an error, if there is a site.
void __mlirc_async_settle(void *handle, const char *site) {
  struct object *promise = object_of(handle);
  enter();
  if (promise->state == PROMISED) {
    promise->error = (struct mlirc_error){.site = site, .code = -1};
    promise->state = DONE;
    announce_change();
  }
  leave();
}

static bool has_failed(const struct object *object) { return object->state == DONE && object->error.site; }

int32_t __mlirc_async_has_failed(void *handle) {
  const struct object *object = object_of(handle);
  enter();
  bool found = has_failed(object);
  for (int64_t at = 0; is_group(object) && at < object->held_count; at++) found |= has_failed(object->held[at]);
  leave();
  return found;
}

void __mlirc_async_retain(void *handle) {
  if (!handle) return;
  enter();
  object_of(handle)->references++;
  leave();
}

void __mlirc_async_release(void *handle) {
  if (!handle) return;
  enter();
  release(object_of(handle));
  leave();
}
