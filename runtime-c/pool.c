// One pool of threads for the process, started by the first loop that needs it.
//
// The pool runs one loop at a time, and the caller works on it too. A loop that finds the pool taken, be
// it nested or from another thread of the host, runs on its caller alone. Idle workers spin for a moment,
// since loops tend to come in quick succession, and then sleep.
//
// The threads of a gang must all run at once, or its barriers would never open. A gang takes the pool as a loop
// does, and hires the workers that are not running tasks. For the rest it hires spares, which do nothing else.
#define _GNU_SOURCE
#include "pool.h"

#include <stddef.h>

#include "mlirc_runtime.h"

static void run_alone(mlirc_loop_body *body, void *closure, int64_t count, struct mlirc_error *error) {
  if (count <= 0 || !body(closure, 0, count, error)) error->site = NULL;
}

#if MLIRC_THREADS_AVAILABLE

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "float_mode.h"
#ifdef __linux__
#include "cpu_quota.h"
#endif

enum { MOST_THREADS = 256, PAUSES_PER_YIELD = 64 };
// A gang's work is less evenly shared than a loop's, so its threads spin for longer.
enum { SPIN_NANOSECONDS = 200000, GANG_SPIN_NANOSECONDS = 2000000 };

// The iterations that one thread takes, unless others run out of theirs.
struct share {
  _Alignas(64) _Atomic int64_t next;
  int64_t end;
};

struct loop {
  mlirc_loop_body *body;
  void *closure;
  int64_t grain;
  struct share *shares;
  int share_count;
  float_mode mode;
  // Where the lowest run that failed began; written under `lock`, as `error` is.
  _Atomic int64_t failed_at;
  struct mlirc_error *error;
};

struct gang {
  mlirc_gang_body *body;
  void *context;
  int size;
  float_mode mode;
  atomic_int working;
};

// Where threads sleep once they have spun for long enough.
struct bell {
  pthread_cond_t rung;
  atomic_int sleepers;
};

enum state { IDLE, DRAINING, HIRED };

struct worker {
  _Alignas(64) struct gang *_Atomic gang;
  _Atomic enum state state;
  atomic_bool is_asleep;
  bool is_spare;
  int number;
  unsigned seen_posts;
  struct worker *next_hired;
  pthread_t thread;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct bell pool_bell = {.rung = PTHREAD_COND_INITIALIZER}, spare_bell = {.rung = PTHREAD_COND_INITIALIZER},
                   gang_bell = {.rung = PTHREAD_COND_INITIALIZER};
// The spares come last.
static struct worker workers[LARGEST_GANG - 1];
static atomic_int worker_count;
// The workers and the caller; 0 until the pool has started.
static atomic_int threads;
static atomic_bool taken, stopping;
// Counts what there has been to wake up for.
static atomic_uint posts;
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

static bool spin_until(bool (*is_ready)(void *), void *argument, int64_t patience) {
  for (int64_t deadline = 0; !deadline || __mlirc_nanoseconds() < deadline; sched_yield()) {
    for (int pause = 0; pause < PAUSES_PER_YIELD; pause++, relax())
      if (is_ready(argument)) return true;
    if (!deadline) deadline = __mlirc_nanoseconds() + patience;
  }
  return false;
}

// Whoever makes `is_ready` true rings the bell afterwards.
static void sleep_until(bool (*is_ready)(void *), void *argument, struct bell *bell) {
  pthread_mutex_lock(&lock);
  bell->sleepers++;
  while (!is_ready(argument)) pthread_cond_wait(&bell->rung, &lock);
  bell->sleepers--;
  pthread_mutex_unlock(&lock);
}

static void ring(struct bell *bell) {
  if (!bell->sleepers) return;
  pthread_mutex_lock(&lock);
  pthread_cond_broadcast(&bell->rung);
  pthread_mutex_unlock(&lock);
}

static struct bell *bell_of(const struct worker *worker) { return worker->is_spare ? &spare_bell : &pool_bell; }

static bool has_news(void *argument) {
  const struct worker *worker = argument;
  return worker->gang || (!worker->is_spare && posts != worker->seen_posts);
}

static bool has_no_visitors(void *unused) { return (void)unused, visitors == 0; }

static bool leave_idle(struct worker *worker, enum state state) {
  enum state idle = IDLE;
  return atomic_compare_exchange_strong(&worker->state, &idle, state);
}

// Runs shrink towards the end, so that the threads finish together. Every iteration below a failing one still runs.
static void work_on_share(struct loop *loop, struct share *share) {
  for (int64_t begin = share->next; begin < share->end && begin < loop->failed_at;) {
    int64_t left = share->end - begin, length = left / 4;
    if (length < loop->grain) length = loop->grain < left ? loop->grain : left;
    if (!atomic_compare_exchange_weak(&share->next, &begin, begin + length)) continue;
    struct mlirc_error error;
    if (loop->body(loop->closure, begin, begin + length, &error)) {
      pthread_mutex_lock(&lock);
      if (begin < loop->failed_at) {
        loop->failed_at = begin;
        *loop->error = error;
      }
      pthread_mutex_unlock(&lock);
    }
    begin = share->next;
  }
}

// A thread starts on the same share of every loop, and so tends to read what it wrote in the loop before.
static void work_on(struct loop *loop, int thread) {
  for (int done = 0; done < loop->share_count; done++)
    work_on_share(loop, &loop->shares[(thread + done) % loop->share_count]);
}

static void share_out(struct loop *loop, int64_t count) {
  int64_t length = count / loop->share_count, longer = count % loop->share_count, begin = 0;
  for (int at = 0; at < loop->share_count; at++) {
    atomic_store_explicit(&loop->shares[at].next, begin, memory_order_relaxed);
    begin += length + (at < longer);
    loop->shares[at].end = begin;
  }
}

static void help_loop_and_tasks(struct worker *self) {
  visitors++;
  struct loop *loop = current;
  if (loop) {
    set_float_mode(loop->mode);
    work_on(loop, (int)(self - workers) + 1);
  }
  if (--visitors == 0 && !current) ring(&pool_bell);
  void (*drain)(void) = background;
  if (!drain) return;
  if (leave_idle(self, DRAINING)) {
    drain();
    self->state = IDLE;
  } else {
    // It was hired just now, and comes back to the tasks afterwards.
    self->seen_posts--;
  }
}

static void work_in(struct gang *gang, struct worker *self) {
  set_float_mode(gang->mode);
  gang->body(gang->context, self->number, gang->size);
  self->gang = NULL;
  self->state = IDLE;
  if (--gang->working == 0) ring(&gang_bell);
}

static void *serve(void *argument) {
  struct worker *self = argument;
  is_worker = true;
  for (;;) {
    struct gang *gang = self->gang;
    if (gang && !gang->body) return NULL;
    if (gang) work_in(gang, self);
    // After a gang, a worker stays idle unless there is news, so that the next gang gets the same threads.
    if (!self->is_spare && posts != self->seen_posts && self->state != HIRED) {
      self->seen_posts = posts;
      if (stopping) return NULL;
      help_loop_and_tasks(self);
    }
    if (spin_until(has_news, self, gang ? GANG_SPIN_NANOSECONDS : SPIN_NANOSECONDS)) continue;
    self->is_asleep = true;
    sleep_until(has_news, self, bell_of(self));
    self->is_asleep = false;
  }
}

static void assign(struct worker *worker, struct gang *gang) {
  worker->gang = gang;
  if (worker->is_asleep) ring(bell_of(worker));
}

static long usable_cpus(void) {
#ifdef __linux__
  cpu_set_t allowed;
  long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  long quota = cpu_quota("/proc/self", "/sys/fs/cgroup");
  return quota < count ? quota : count;
#elif defined(_WIN32)
  return __mlirc_usable_cpus();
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
  ring(&pool_bell);
  static struct gang dismissal;
  for (struct worker *worker = workers; worker < workers + worker_count; worker++) {
    if (worker->is_spare) {
      if (!leave_idle(worker, HIRED)) continue;
      assign(worker, &dismissal);
    }
    pthread_join(worker->thread, NULL);
  }
  threads = 1;
}

// Only the forking thread exists in the child, which starts a pool of its own when it needs one.
static void forget(void) {
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  pool_bell = spare_bell = gang_bell = (struct bell){.rung = PTHREAD_COND_INITIALIZER};
  threads = worker_count = visitors = 0;
  taken = stopping = false;
  current = NULL;
}

static void add_handlers(void) {
  pthread_atfork(NULL, NULL, forget);
  if (MLIRC_JOINS_AT_EXIT) atexit(stop);
}

// The setting is a number of KiB, unless B, K, M or G follows it.
size_t __mlirc_stack_bytes(void) {
  enum { LEAST_MIB = 8, MOST_MIB = sizeof(long) > 4 ? 1 << 20 : 1 << 10 };
  const char *setting = getenv("OMP_STACKSIZE");
  char *unit = NULL;
  long long count = setting ? strtoll(setting, &unit, 10) : 0, mib = 0;
  if (count > 0) {
    while (*unit == ' ' || *unit == '\t') unit++;
    int letter = *unit | ' ';
    mib = letter == 'g' ? (count < MOST_MIB ? count << 10 : count)
                        : ((count - 1) >> (letter == 'm' ? 0 : letter == 'b' ? 20 : 10)) + 1;
  }
  return (size_t)(mib < LEAST_MIB ? LEAST_MIB : mib > MOST_MIB ? MOST_MIB : mib) << 20;
}

#ifndef _WIN32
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
  pthread_attr_setstacksize(&attributes, __mlirc_stack_bytes());
  pthread_sigmask(SIG_SETMASK, &blocked, NULL);
  int failure = pthread_create(thread, &attributes, body, argument);
  pthread_sigmask(SIG_SETMASK, &own, NULL);
  pthread_attr_destroy(&attributes);
  return failure;
}
#endif

// The caller holds `lock`. A spare starts out hired.
static struct worker *add_worker(bool is_spare) {
  if (worker_count == LARGEST_GANG - 1) return NULL;
  struct worker *worker = &workers[worker_count];
  *worker = (struct worker){.state = is_spare ? HIRED : IDLE, .is_spare = is_spare, .seen_posts = posts};
  if (__mlirc_start_thread(&worker->thread, serve, worker) != 0) return NULL;
  worker_count++;
  return worker;
}

static void start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, add_handlers);
  pthread_mutex_lock(&lock);
  if (!threads) {
    int wanted = wanted_threads();
    while (worker_count + 1 < wanted && add_worker(false)) continue;
    threads = worker_count + 1;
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
  int share_count = count / grain < threads ? (int)(count / grain) : threads;
  struct share shares[share_count];
  struct loop loop = {.body = body, .closure = closure, .grain = grain, .shares = shares, .share_count = share_count,
                      .mode = get_float_mode(), .failed_at = count, .error = error};
  share_out(&loop, count);
  error->site = NULL;
  atomic_store_explicit(&current, &loop, memory_order_release);
  posts++;
  ring(&pool_bell);
  work_on(&loop, 0);
  current = NULL;
  if (!spin_until(has_no_visitors, NULL, SPIN_NANOSECONDS)) sleep_until(has_no_visitors, NULL, &pool_bell);
  atomic_store_explicit(&taken, false, memory_order_release);
}

void __mlirc_pool_post(void (*drain)(void)) {
  if (!has_workers()) return;
  background = drain;
  posts++;
  ring(&pool_bell);
}

int __mlirc_pool_size(void) {
  int started = threads;
  return started ? started : wanted_threads();
}

// The first idle worker from number `*next` on, or a new spare. Without the pool, its workers may be in a loop.
static struct worker *hire(int *next, bool has_pool) {
  while (*next < worker_count) {
    struct worker *worker = &workers[(*next)++];
    if ((has_pool || worker->is_spare) && leave_idle(worker, HIRED)) return worker;
  }
  pthread_mutex_lock(&lock);
  struct worker *spare = add_worker(true);
  pthread_mutex_unlock(&lock);
  return spare;
}

static bool has_finished(void *gang) { return ((struct gang *)gang)->working == 0; }

void __mlirc_pool_gang(mlirc_gang_body *body, void *context, int wanted) {
  if (!threads) start();
  bool has_pool = !atomic_exchange(&taken, true);
  struct gang gang = {.body = body, .context = context, .size = 1, .mode = get_float_mode()};
  struct worker *hired = NULL, *worker;
  for (int next = 0; gang.size < wanted && (worker = hire(&next, has_pool)); hired = worker) {
    worker->number = gang.size++;
    worker->next_hired = hired;
  }
  gang.working = gang.size - 1;
  while ((worker = hired)) {
    hired = worker->next_hired;
    assign(worker, &gang);
  }
  body(context, 0, gang.size);
  __mlirc_gang_await(has_finished, &gang);
  if (has_pool) atomic_store_explicit(&taken, false, memory_order_release);
}

void __mlirc_gang_await(bool (*is_ready)(void *), void *argument) {
  if (!spin_until(is_ready, argument, GANG_SPIN_NANOSECONDS)) sleep_until(is_ready, argument, &gang_bell);
}

void __mlirc_gang_wake(void) { ring(&gang_bell); }

void __mlirc_back_off(unsigned attempt) {
  if (attempt % PAUSES_PER_YIELD) relax();
  else sched_yield();
}

#else

int __mlirc_pool_size(void) { return 1; }

void __mlirc_parallel_for(mlirc_loop_body *body, void *closure, int64_t count, int64_t grain,
                          struct mlirc_error *error) {
  (void)grain;
  run_alone(body, closure, count, error);
}

void __mlirc_pool_post(void (*drain)(void)) { (void)drain; }

void __mlirc_pool_gang(mlirc_gang_body *body, void *context, int wanted) {
  (void)wanted;
  body(context, 0, 1);
}

void __mlirc_gang_await(bool (*is_ready)(void *), void *argument) {
  if (!is_ready(argument)) __mlirc_back_off(1);
}

void __mlirc_gang_wake(void) {}

void __mlirc_back_off(unsigned attempt) {
  (void)attempt;
  __mlirc_fatal("error: the only thread waits for an OpenMP lock that it holds");
}

#endif
