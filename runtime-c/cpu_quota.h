// The CPU time that Linux's control groups allow this process, as `docker run --cpus` sets it. More threads
// than that would use the quota up early in each period, and then all stand still.
#ifndef MLIRC_CPU_QUOTA_H
#define MLIRC_CPU_QUOTA_H

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CGROUP_PATH_BYTES = 1024 };

// The text is empty if there is no such file.
static void read_text(const char *folder, const char *name, char *text, size_t room) {
  char path[CGROUP_PATH_BYTES + 32];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  size_t length = 0;
  for (ssize_t got; file >= 0 && (got = read(file, text + length, room - 1 - length)) > 0;) length += (size_t)got;
  text[length] = '\0';
  if (file >= 0) close(file);
}

// Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. "max" and -1 mean no quota.
static long quota_of_group(const char *folder, bool is_version_2) {
  char text[64], *rest;
  read_text(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text);
  long long quota = strtoll(text, &rest, 10);
  if (quota <= 0) return LONG_MAX;
  if (!is_version_2) read_text(folder, "cpu.cfs_period_us", rest = text, sizeof text);
  long long period = strtoll(rest, NULL, 10);
  return period > 0 && quota / period < LONG_MAX ? (long)((quota - 1) / period + 1) : LONG_MAX;
}

// Every group up to the root counts. A container may see only its own group, mounted as the root.
static long quota_of_ancestors(const char *mounts, const char *group, bool is_version_2) {
  char folder[CGROUP_PATH_BYTES];
  int root_length = snprintf(folder, sizeof folder, "%s%s", mounts, is_version_2 ? "" : "/cpu");
  snprintf(folder + root_length, sizeof folder - (size_t)root_length, "%s", strcmp(group, "/") == 0 ? "" : group);
  for (long least = LONG_MAX;;) {
    long quota = quota_of_group(folder, is_version_2);
    if (quota < least) least = quota;
    char *slash = strrchr(folder + root_length, '/');
    if (!slash) return least;
    *slash = '\0';
  }
}

static bool lists_cpu(char *controllers) {
  for (char *name; (name = strsep(&controllers, ","));)
    if (strcmp(name, "cpu") == 0) return true;
  return false;
}

// In whole CPUs, rounded up, or LONG_MAX. The folders are /proc/self and /sys/fs/cgroup. Not reentrant.
static long cpu_quota(const char *process, const char *mounts) {
  static char groups[8192];
  read_text(process, "cgroup", groups, sizeof groups);
  long least = LONG_MAX;
  // Each line is "NUMBER:CONTROLLERS:GROUP", with no controllers for version 2.
  for (char *rest = groups, *line; (line = strsep(&rest, "\n"));) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line) continue;
    bool is_version_2 = !*controllers;
    long quota = is_version_2 || lists_cpu(controllers) ? quota_of_ancestors(mounts, line, is_version_2) : LONG_MAX;
    if (quota < least) least = quota;
  }
  return least;
}

#endif
