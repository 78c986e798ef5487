// The teams of OpenMP's parallel regions.
//
// All members of a team must run at once, or a barrier would never open. The pool's workers may be busy with async
// tasks for any time, so a team has threads of its own, which are kept for the next one. Meanwhile it reserves the
// pool, so that loops inside the region do not ask for the cores a second time. A region inside an active one has one thread.
#include <stdlib.h>

#include "openmp.h"

static _Thread_local struct member outermost, *innermost;
static _Thread_local bool is_worker;

struct member *__mlirc_omp_self(void) { return innermost ? innermost : &outermost; }

bool __mlirc_omp_is_worker(void) { return is_worker; }

struct region {
  mlirc_loop_body *body;
  void *closure;
  // That of thread 0, as it starts.
  struct member first;
};

static void take_part(const struct region *region, int number) {
  struct member self = region->first, *outer = innermost;
  struct mlirc_error error;
  self.number = number;
  innermost = &self;
  if (region->body(region->closure, number, number + 1, &error)) {
    // The first to fail reports it, and any other waits here for the end.
    static atomic_int ending;
    __mlirc_omp_lock(&ending);
    __mlirc_error_exit(&error);
  }
  innermost = outer;
}

#if MLIRC_THREADS_AVAILABLE

#include <sched.h>

#include "float_mode.h"

enum { SPIN_NANOSECONDS = 1000000, TESTS_PER_YIELD = 256 };

// Where threads sleep once they have spun for long enough.
struct bell {
  pthread_mutex_t lock;
  pthread_cond_t rung;
  atomic_int sleepers;
};

struct worker {
  struct team *team;
  int number;
  pthread_t thread;
  struct bell bell;
  _Atomic uint64_t posts;
};

struct team {
  // Without a body, it tells the workers to end.
  struct region region;
  float_mode mode;
  struct team *next_idle;
  struct bell bell;
  struct counters counters;
  _Atomic uint64_t arrivals, departures;
  int worker_count;
  struct worker *workers[MOST_TEAM_THREADS - 1];
};

static atomic_int idle_lock;
static struct team *idle;

static void await(struct bell *bell, _Atomic uint64_t *counter, uint64_t least) {
  for (int64_t deadline = 0; !deadline || __mlirc_nanoseconds() < deadline; sched_yield()) {
    for (int test = 0; test < TESTS_PER_YIELD; test++)
      if (*counter >= least) return;
    if (!deadline) deadline = __mlirc_nanoseconds() + SPIN_NANOSECONDS;
  }
  pthread_mutex_lock(&bell->lock);
  bell->sleepers++;
  while (*counter < least) pthread_cond_wait(&bell->rung, &bell->lock);
  bell->sleepers--;
  pthread_mutex_unlock(&bell->lock);
}

static void ring(struct bell *bell) {
  if (!bell->sleepers) return;
  pthread_mutex_lock(&bell->lock);
  pthread_cond_broadcast(&bell->rung);
  pthread_mutex_unlock(&bell->lock);
}

struct counters *__mlirc_omp_counters(struct team *team) { return &team->counters; }

void __mlirc_omp_await(struct team *team, _Atomic uint64_t *counter, uint64_t least) {
  await(&team->bell, counter, least);
}

void __mlirc_omp_wake(struct team *team) { ring(&team->bell); }

void __mlirc_omp_barrier(void) {
  struct member *self = __mlirc_omp_self();
  if (!self->team) return;
  uint64_t all = ++self->barriers * (uint64_t)(self->others + 1);
  if (++self->team->arrivals == all)
    ring(&self->team->bell);
  else
    await(&self->team->bell, &self->team->arrivals, all);
}

void __mlirc_omp_lock(atomic_int *lock) {
  for (int test = 1; *lock || atomic_exchange(lock, 1); test++)
    if (test == TESTS_PER_YIELD) test = 0, sched_yield();
}

static void *serve(void *argument) {
  struct worker *worker = argument;
  struct team *team = worker->team;
  is_worker = true;
  for (uint64_t post = 1;; post++) {
    await(&worker->bell, &worker->posts, post);
    if (!team->region.body) return NULL;
    set_float_mode(team->mode);
    take_part(&team->region, worker->number);
    team->departures++;
    ring(&team->bell);
  }
}

static void post(struct worker *worker) {
  worker->posts++;
  ring(&worker->bell);
}

// Joins the idle workers, so that leak checkers see nothing left.
static void stop(void) {
  __mlirc_omp_lock(&idle_lock);
  for (struct team *team; (team = idle); free(team)) {
    idle = team->next_idle;
    team->region.body = NULL;
    for (int at = 0; at < team->worker_count; at++) {
      post(team->workers[at]);
      pthread_join(team->workers[at]->thread, NULL);
      free(team->workers[at]);
    }
  }
  __mlirc_omp_leave(&idle_lock);
}

// Only the forking thread exists in the child.
static void forget(void) {
  idle = NULL;
  idle_lock = 0;
}

static void add_handlers(void) {
  pthread_atfork(NULL, NULL, forget);
  atexit(stop);
}

// A team with `others` workers, or with as many as the system gives.
static struct team *gather(int others) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, add_handlers);
  __mlirc_omp_lock(&idle_lock);
  struct team *team = idle;
  if (team) idle = team->next_idle;
  __mlirc_omp_leave(&idle_lock);
  const struct bell bell = {.lock = PTHREAD_MUTEX_INITIALIZER, .rung = PTHREAD_COND_INITIALIZER};
  if (!team) {
    team = __mlirc_alloc(sizeof *team, 0);
    *team = (struct team){.bell = bell};
  }
  while (team->worker_count < others) {
    struct worker *worker = __mlirc_alloc(sizeof *worker, 0);
    *worker = (struct worker){.team = team, .number = team->worker_count + 1, .bell = bell};
    if (__mlirc_start_thread(&worker->thread, serve, worker) != 0) {
      free(worker);
      break;
    }
    team->workers[team->worker_count++] = worker;
  }
  return team;
}

static void run_team(struct region *region, int others) {
  struct team *team = gather(others);
  if (others > team->worker_count) others = team->worker_count;
  region->first.team = team;
  region->first.others = others;
  region->first.active_level += others > 0;
  team->region = *region;
  team->mode = get_float_mode();
  team->counters.claimed = team->counters.turn = team->arrivals = team->departures = 0;
  bool has_pool = __mlirc_pool_reserve();
  for (int at = 0; at < others; at++) post(team->workers[at]);
  take_part(region, 0);
  await(&team->bell, &team->departures, (uint64_t)others);
  if (has_pool) __mlirc_pool_release();
  __mlirc_omp_lock(&idle_lock);
  team->next_idle = idle;
  idle = team;
  __mlirc_omp_leave(&idle_lock);
}

int __mlirc_omp_default_size(void) {
  static atomic_int known;
  int wanted = __mlirc_omp_self()->wanted;
  if (wanted) return wanted;
  if (!known) {
    const char *setting = getenv("OMP_NUM_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    known = count < 1 ? __mlirc_pool_size() : count > MOST_TEAM_THREADS ? MOST_TEAM_THREADS : (int)count;
  }
  return known;
}

#else

// No member has a team, so nothing reaches the first three.
struct counters *__mlirc_omp_counters(struct team *team) { return (void)team, NULL; }
void __mlirc_omp_await(struct team *team, _Atomic uint64_t *counter, uint64_t least) { (void)team, (void)counter, (void)least; }
void __mlirc_omp_wake(struct team *team) { (void)team; }
void __mlirc_omp_barrier(void) {}
int __mlirc_omp_default_size(void) { return 1; }

void __mlirc_omp_lock(atomic_int *lock) {
  if (atomic_exchange(lock, 1)) __mlirc_fatal("error: the only thread waits for an OpenMP lock that it holds");
}

static void run_team(struct region *region, int others) {
  (void)others;
  take_part(region, 0);
}

#endif

void __mlirc_omp_leave(atomic_int *lock) { atomic_store_explicit(lock, 0, memory_order_release); }

// Is called as `__mlirc_parallel_for` is.
void __mlirc_omp_parallel(mlirc_loop_body *body, void *closure, int64_t size, int64_t grain, struct mlirc_error *error) {
  (void)grain;
  const struct member *outer = __mlirc_omp_self();
  struct region region = {body, closure, {.level = outer->level + 1, .active_level = outer->active_level, .wanted = outer->wanted}};
  if (size < 1) size = __mlirc_omp_default_size();
  if (size > MOST_TEAM_THREADS) size = MOST_TEAM_THREADS;
  if (size == 1 || outer->active_level)
    take_part(&region, 0);
  else
    run_team(&region, (int)size - 1);
  error->site = NULL;
}
