#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void count_up(int64_t *allocated, int64_t *aligned, intptr_t offset, intptr_t size, intptr_t stride, int64_t start);

enum { SIZE = 100000, ROUNDS = 20, HOSTS = 3 };

static void *check(void *wrong) {
  int64_t *numbers = malloc(SIZE * sizeof *numbers);
  for (int round = 0; round < ROUNDS; round++) {
    count_up(numbers, numbers, 0, SIZE, 1, round);
    for (int at = 0; at < SIZE; at++) *(int *)wrong += numbers[at] != round + at;
  }
  free(numbers);
  return NULL;
}

void drive(void) {
  pthread_t hosts[HOSTS];
  int wrong[HOSTS] = {0}, total = 0, status;
  for (int at = 0; at < HOSTS; at++) pthread_create(&hosts[at], NULL, check, &wrong[at]);
  for (int at = 0; at < HOSTS; at++) pthread_join(hosts[at], NULL), total += wrong[at];
  printf("%d wrong in threads\n", total);
  fflush(stdout);
  if (fork() == 0) {
    check(&total);
    printf("%d wrong in the child\n", total);
    exit(0);
  }
  wait(&status);
}
