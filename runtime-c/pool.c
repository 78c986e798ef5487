// One pool of threads for the process, started by the first loop that needs it.
//
// The pool runs one loop at a time, and the caller works on it too. A loop that finds the pool taken, be
// it nested or from another thread of the host, runs on its caller alone. Idle workers spin for a moment,
// since loops tend to come in quick succession, and then sleep.
#define _GNU_SOURCE
#include "pool.h"

#include <stddef.h>

#include "mlirc_runtime.h"

static void run_alone(mlirc_loop_body *body, void *closure, int64_t count, struct mlirc_error *error) {
  if (count <= 0 || !body(closure, 0, count, error)) error->site = NULL;
}

#if MLIRC_THREADS_AVAILABLE

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "float_mode.h"
#ifdef __linux__
#include "cpu_quota.h"
#endif

enum { MOST_THREADS = 256, SPIN_NANOSECONDS = 200000, PAUSES_PER_YIELD = 64, STACK_BYTES = 8 << 20 };

struct loop {
  mlirc_loop_body *body;
  void *closure;
  int64_t count, grain;
  float_mode mode;
  _Atomic int64_t next;
  // Where the lowest run that failed began; guarded by `lock`, as `error` is.
  int64_t failed_at;
  struct mlirc_error *error;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static pthread_t workers[MOST_THREADS];
// The workers and the caller; 0 until the pool has started.
static atomic_int threads;
static atomic_bool taken, stopping;
// Counts what there has been to wake up for.
static atomic_uint posts;
static atomic_int sleepers;
// A worker counts itself a visitor before it looks for `current`, which lives on the caller's stack.
static atomic_int visitors;
static struct loop *_Atomic current;
static void (*_Atomic background)(void);
static _Thread_local bool is_worker;

static void relax(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Whoever makes `is_ready` true calls `wake` afterwards.
static void wait_until(bool (*is_ready)(unsigned), unsigned argument) {
  for (int64_t deadline = 0; !deadline || nanoseconds() < deadline; sched_yield()) {
    for (int pause = 0; pause < PAUSES_PER_YIELD; pause++, relax())
      if (is_ready(argument)) return;
    if (!deadline) deadline = nanoseconds() + SPIN_NANOSECONDS;
  }
  pthread_mutex_lock(&lock);
  sleepers++;
  while (!is_ready(argument)) pthread_cond_wait(&woken, &lock);
  sleepers--;
  pthread_mutex_unlock(&lock);
}

static void wake(void) {
  if (!sleepers) return;
  pthread_mutex_lock(&lock);
  pthread_cond_broadcast(&woken);
  pthread_mutex_unlock(&lock);
}

static bool has_news(unsigned seen) { return posts != seen; }
static bool has_visitors(unsigned count) { return visitors == (int)count; }

// Runs are claimed in ascending order, so every iteration below a failing one still runs. They shrink
// towards the end, so that the threads finish together.
static void work_on(struct loop *loop) {
  // Read once, because it becomes 0 in the child if the body forks.
  int shares = 4 * threads;
  for (int64_t begin = loop->next; begin < loop->count;) {
    int64_t left = loop->count - begin, length = left / shares;
    if (length < loop->grain) length = loop->grain < left ? loop->grain : left;
    if (!atomic_compare_exchange_weak(&loop->next, &begin, begin + length)) continue;
    struct mlirc_error error;
    if (loop->body(loop->closure, begin, begin + length, &error)) {
      loop->next = loop->count;
      pthread_mutex_lock(&lock);
      if (begin < loop->failed_at) loop->failed_at = begin, *loop->error = error;
      pthread_mutex_unlock(&lock);
    }
    begin = loop->next;
  }
}

static void *serve(void *unused) {
  is_worker = true;
  for (;;) {
    unsigned seen = posts;
    if (stopping) return unused;
    visitors++;
    struct loop *loop = current;
    if (loop) {
      set_float_mode(loop->mode);
      work_on(loop);
    }
    if (--visitors == 0 && !current) wake();
    void (*drain)(void) = background;
    if (drain) drain();
    wait_until(has_news, seen);
  }
}

static long usable_cpus(void) {
#ifdef __linux__
  cpu_set_t allowed;
  long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  long quota = cpu_quota("/proc/self", "/sys/fs/cgroup");
  return quota < count ? quota : count;
#else
  return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

static int wanted_threads(void) {
  const char *setting = getenv("MLIRC_THREADS");
  long count = setting ? strtol(setting, NULL, 10) : 0;
  if (count < 1) count = usable_cpus();
  return count < 1 ? 1 : count > MOST_THREADS ? MOST_THREADS : (int)count;
}

// Joins idle workers, so that leak checkers see nothing left. Busy ones end with the process.
static void stop(void) {
  if (is_worker || atomic_exchange(&taken, true)) return;
  stopping = true;
  posts++;
  wake();
  for (; threads > 1; threads--) pthread_join(workers[threads - 2], NULL);
}

// Only the forking thread exists in the child, which starts a pool of its own when it needs one.
static void forget(void) {
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  woken = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  threads = sleepers = visitors = 0;
  taken = stopping = false;
  current = NULL;
}

static void add_handlers(void) {
  pthread_atfork(NULL, NULL, forget);
  atexit(stop);
}

// Signals from outside go to the host's threads. Those that a thread causes itself can go to no other.
int __mlirc_start_thread(pthread_t *thread, void *(*body)(void *), void *argument) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
  sigset_t blocked, own;
  pthread_sigmask(SIG_SETMASK, NULL, &own);
  sigfillset(&blocked);
  for (size_t at = 0; at < sizeof faults / sizeof *faults; at++) sigdelset(&blocked, faults[at]);
  // A failed write raises these, unless the host blocks them to get an error instead.
  if (!sigismember(&own, SIGPIPE)) sigdelset(&blocked, SIGPIPE);
  if (!sigismember(&own, SIGXFSZ)) sigdelset(&blocked, SIGXFSZ);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_sigmask(SIG_SETMASK, &blocked, NULL);
  int failure = pthread_create(thread, &attributes, body, argument);
  pthread_sigmask(SIG_SETMASK, &own, NULL);
  pthread_attr_destroy(&attributes);
  return failure;
}

static void start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, add_handlers);
  pthread_mutex_lock(&lock);
  if (!threads) {
    int wanted = wanted_threads(), started = 1;
    while (started < wanted && __mlirc_start_thread(&workers[started - 1], serve, NULL) == 0) started++;
    threads = started;
  }
  pthread_mutex_unlock(&lock);
}

static bool has_workers(void) {
  if (!threads) start();
  return threads > 1;
}

void __mlirc_parallel_for(mlirc_loop_body *body, void *closure, int64_t count, int64_t grain,
                          struct mlirc_error *error) {
  if (grain < 1) grain = 1;
  if (count / 2 < grain || !has_workers() || atomic_exchange(&taken, true)) {
    run_alone(body, closure, count, error);
    return;
  }
  struct loop loop = {.body = body, .closure = closure, .count = count, .grain = grain,
                      .mode = get_float_mode(), .failed_at = count, .error = error};
  error->site = NULL;
  atomic_store_explicit(&current, &loop, memory_order_release);
  posts++;
  wake();
  work_on(&loop);
  current = NULL;
  wait_until(has_visitors, 0);
  atomic_store_explicit(&taken, false, memory_order_release);
}

void __mlirc_pool_post(void (*drain)(void)) {
  if (!has_workers()) return;
  background = drain;
  posts++;
  wake();
}

int __mlirc_pool_size(void) {
  int started = threads;
  return started ? started : wanted_threads();
}

bool __mlirc_pool_reserve(void) { return !atomic_exchange(&taken, true); }

void __mlirc_pool_release(void) { taken = false; }

#else

int __mlirc_pool_size(void) { return 1; }

void __mlirc_parallel_for(mlirc_loop_body *body, void *closure, int64_t count, int64_t grain,
                          struct mlirc_error *error) {
  (void)grain;
  run_alone(body, closure, count, error);
}

void __mlirc_pool_post(void (*drain)(void)) { (void)drain; }

#endif
