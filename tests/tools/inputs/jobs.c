// A host for jobs.mlir. Its argument names what to try; it exits with 0 if that went well.
#include <assert.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void in_loop(intptr_t count), in_task(int64_t number);

enum { QUICK = -1, BLOCKS = -2 };
static pthread_t caller;
static atomic_bool worker_came, is_done;
static bool waits_for_worker, forks_meanwhile;
static int rounding = FE_TONEAREST;

static void await(atomic_bool *flag) {
  while (!*flag) usleep(100);
}

static int status_of_child(void) {
  int status;
  wait(&status);
  return status;
}

void visit(int64_t number) {
  if (number == QUICK) return;
  if (pthread_equal(pthread_self(), caller)) {
    await(&worker_came);
    return;
  }
  volatile float one = 1, tiny = 1e-20f;
  assert(fegetround() == rounding && (one + tiny > one) == (rounding == FE_UPWARD));
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, NULL, &blocked);
  assert(sigismember(&blocked, SIGINT));
  assert(!sigismember(&blocked, SIGSEGV) && !sigismember(&blocked, SIGBUS) && !sigismember(&blocked, SIGFPE));
  worker_came = true;
  if (number == BLOCKS) await(&is_done);
}

void meanwhile(void) {
  if (waits_for_worker) await(&worker_came);
  if (forks_meanwhile && fork() != 0) {
    assert(status_of_child() == 1 << 8);
    is_done = true;
  }
}

static void workers_follow_their_caller(void) {
  const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_TONEAREST, FE_UPWARD};
  waits_for_worker = true;
  for (int round = 0; round < 8; round++) {
    fesetround(rounding = modes[round % 4]);
    worker_came = false;
    round < 4 ? in_loop(1 << 16) : in_task(0);
    assert(worker_came);
  }
}

static void *start_tasks(void *unused) {
  while (!is_done) in_task(QUICK);
  return unused;
}

static void children_run_tasks_and_loops(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, start_tasks, NULL);
  for (int round = 0; round < 30; round++) {
    usleep(200);
    if (fork() == 0) {
      alarm(60);
      in_task(QUICK);
      in_loop(1 << 16);
      exit(0);
    }
    assert(status_of_child() == 0);
  }
  is_done = true;
  pthread_join(thread, NULL);
}

int main(int count, char **words) {
  assert(count == 2);
  alarm(60);
  caller = pthread_self();
  if (strcmp(words[1], "modes") == 0) workers_follow_their_caller();
  if (strcmp(words[1], "forks") == 0) children_run_tasks_and_loops();
  if (strcmp(words[1], "lost-task") == 0) {
    waits_for_worker = forks_meanwhile = true;
    in_task(BLOCKS);
  }
}
