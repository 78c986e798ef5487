/* The timing loop and the profile of `mlirc bench`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mlirc_runtime.h"

enum { MIN_SAMPLES = 5, MAX_SAMPLES = 2000, PROFILE_ROWS = 20, BAR_WIDTH = 24 };
/* In nanoseconds. Calls are timed in batches long enough for the clock to resolve. */
static const int64_t WARM_UP = 200000000, MEASURING = 1000000000, BATCH = 100000;

/* One for each source op that the compiler times; it lays these out. */
struct mlirc_site {
  int64_t nanoseconds;
  const char *label;
  struct mlirc_site *next;
};

static struct {
  int64_t first_start, batch_start, measuring_start, batch, left, calls;
  double samples[MAX_SAMPLES];
  int count;
} bench = {.batch = 1};

static struct mlirc_site last_site = {.label = "(other)"}, *sites = &last_site;
/* Only the thread that runs the benchmark has a current site. */
static _Thread_local struct mlirc_site *current_site;
static int64_t site_start;

/* Charges the time from now on to `site`, or to no op if it is null. */
void __mlirc_profile(struct mlirc_site *site, const char *label) {
  if (!current_site)
    return;
  int64_t now = __mlirc_nanoseconds();
  current_site->nanoseconds += now - site_start;
  site_start = now;
  current_site = site ? site : &last_site;
  if (site && !site->label) {
    *site = (struct mlirc_site){0, label, sites};
    sites = site;
  }
}

static const char *duration(char text[static 32], double nanoseconds) {
  const char *units[] = {"ns", "us", "ms", "s"};
  int unit = 0;
  for (; nanoseconds >= 999.5 && unit < 3; unit++)
    nanoseconds /= 1000;
  snprintf(text, 32, "%.*f %s", nanoseconds < 9.995 ? 2 : nanoseconds < 99.95 ? 1 : 0, nanoseconds, units[unit]);
  return text;
}

static void print_profile(void) {
  double total = 0, shown = 0;
  char text[32];
  for (struct mlirc_site *site = sites; site; site = site->next)
    total += (double)site->nanoseconds;
  printf("\n%9s %6s  %-*s  %s\n", "time", "share", BAR_WIDTH, "", "source op");
  for (int row = 0; row < PROFILE_ROWS; row++) {
    struct mlirc_site *longest = sites;
    for (struct mlirc_site *site = sites; site; site = site->next)
      longest = site->nanoseconds > longest->nanoseconds ? site : longest;
    double time = (double)longest->nanoseconds;
    if (time == 0)
      return;
    printf("%9s %5.1f%%  ", duration(text, time / (double)bench.calls), 100 * time / total);
    for (int cell = 0; cell < BAR_WIDTH; cell++)
      fputs(cell < BAR_WIDTH * time / total - 0.25 ? "\u2588" : " ", stdout);
    fputs("  ", stdout);
    __mlirc_write_printable(stdout, longest->label, strlen(longest->label));
    putchar('\n');
    shown += time;
    longest->nanoseconds = 0;
  }
  printf("%9s %5.1f%%  %-*s  (the rest)\n", duration(text, (total - shown) / (double)bench.calls), 100 - 100 * shown / total, BAR_WIDTH, "");
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(void) {
  char median[32], fastest[32], slowest[32];
  double *samples = bench.samples;
  int count = bench.count;
  qsort(samples, (size_t)count, sizeof *samples, ascending);
  double spread = (samples[count * 3 / 4] - samples[count / 4]) / 2 / samples[count / 2];
  printf("median %s \u00b1 %.1f%%  (fastest %s, slowest %s, %lld calls)\n", duration(median, samples[count / 2]), 100 * spread,
         duration(fastest, samples[0]), duration(slowest, samples[count - 1]), (long long)bench.calls);
  if (sites != &last_site)
    print_profile();
}

/* Whether to call the entry once more. */
int64_t __mlirc_bench_next(void) {
  if (bench.left-- > 0)
    return 1;
  __mlirc_profile(NULL, NULL);
  int64_t now = __mlirc_nanoseconds(), elapsed = now - bench.batch_start;
  if (!bench.first_start) {
    bench.first_start = now;
  } else if (bench.measuring_start) {
    bench.samples[bench.count++] = (double)elapsed / (double)bench.batch;
    bench.calls += bench.batch;
    if (bench.count == MAX_SAMPLES || (bench.count >= MIN_SAMPLES && now - bench.measuring_start > MEASURING)) {
      report();
      return 0;
    }
  } else if (elapsed < BATCH) {
    bench.batch *= 2;
  } else if (now - bench.first_start > WARM_UP) {
    bench.measuring_start = site_start = now;
    current_site = &last_site;
  }
  bench.left = bench.batch - 1;
  bench.batch_start = __mlirc_nanoseconds();
  return 1;
}
