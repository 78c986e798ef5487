/* The timing loop and the profile of `mlirc bench`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mlirc_runtime.h"

enum { MIN_SAMPLES = 5, MAX_SAMPLES = 2000, PROFILE_ROWS = 20, MAX_KINDS = 32, BAR_WIDTH = 24 };
/* In nanoseconds. Calls are timed in batches long enough for the clock to resolve. */
static const int64_t WARM_UP = 200000000, MEASURING = 1000000000, BATCH = 100000;

/* One for each source op that the compiler times; it lays these out. */
struct mlirc_site {
  int64_t nanoseconds;
  /* The kind of the op, a zero, and its place. */
  const char *label;
  struct mlirc_site *next;
};

static struct {
  int64_t first_start, batch_start, measuring_start, batch, left, calls;
  double samples[MAX_SAMPLES];
  int count;
} bench = {.batch = 1};

static struct mlirc_site last_site = {.label = "other\0(other)"}, *sites = &last_site;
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

static void print_row(double time, double total, const char *name) {
  char text[32];
  printf("%9s %5.1f%%  ", duration(text, time / (double)bench.calls), 100 * time / total);
  for (int cell = 0; cell < BAR_WIDTH; cell++)
    fputs(cell < BAR_WIDTH * time / total - 0.25 ? "\u2588" : " ", stdout);
  fputs("  ", stdout);
  __mlirc_write_printable(stdout, name, strlen(name));
  putchar('\n');
}

static void print_heading(const char *name) { printf("\n%9s %6s  %-*s  %s\n", "time", "share", BAR_WIDTH, "", name); }

static void print_kinds(double total) {
  struct { const char *name; double time; } kinds[MAX_KINDS] = {{0}};
  for (struct mlirc_site *site = sites; site; site = site->next) {
    int kind = 0;
    while (kind < MAX_KINDS - 1 && kinds[kind].name && strcmp(kinds[kind].name, site->label))
      kind++;
    kinds[kind].name = site->label;
    kinds[kind].time += (double)site->nanoseconds;
  }
  print_heading("kind");
  for (;;) {
    int longest = 0;
    for (int kind = 1; kind < MAX_KINDS; kind++)
      longest = kinds[kind].time > kinds[longest].time ? kind : longest;
    if (kinds[longest].time == 0)
      return;
    print_row(kinds[longest].time, total, kinds[longest].name);
    kinds[longest].time = 0;
  }
}

static void print_profile(void) {
  double total = 0, shown = 0;
  for (struct mlirc_site *site = sites; site; site = site->next)
    total += (double)site->nanoseconds;
  print_kinds(total);
  print_heading("source op");
  for (int row = 0; row < PROFILE_ROWS; row++) {
    struct mlirc_site *longest = sites;
    for (struct mlirc_site *site = sites; site; site = site->next)
      longest = site->nanoseconds > longest->nanoseconds ? site : longest;
    if (longest->nanoseconds == 0)
      return;
    print_row((double)longest->nanoseconds, total, longest->label + strlen(longest->label) + 1);
    shown += (double)longest->nanoseconds;
    longest->nanoseconds = 0;
  }
  print_row(total - shown, total, "(the rest)");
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
