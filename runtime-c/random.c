/* Upstream's random numbers (a 32-bit Mersenne Twister), shuffling and sorting. */
#include <stdlib.h>

#include "mlirc_runtime.h"

enum { WORDS = 624, MIDDLE = 397 };

struct twister {
  uint32_t state[WORDS];
  int next;
};

static uint32_t draw(struct twister *twister) {
  uint32_t *state = twister->state;
  int at = twister->next;
  twister->next = (at + 1) % WORDS;
  uint32_t word = (state[at] & 0x80000000u) | (state[twister->next] & 0x7fffffffu);
  word = state[at] = state[(at + MIDDLE) % WORDS] ^ word >> 1 ^ (word & 1 ? 0x9908b0dfu : 0);
  word ^= word >> 11;
  word ^= word << 7 & 0x9d2c5680u;
  word ^= word << 15 & 0xefc60000u;
  return word ^ word >> 18;
}

/* Uniform from 0 to `most`, with the draws that libstdc++'s distribution makes, so that the numbers are upstream's. */
static uint64_t draw_up_to(struct twister *twister, uint64_t most) {
  while (most > UINT32_MAX) {
    uint64_t high = draw_up_to(twister, most >> 32), wide = high << 32 | draw(twister);
    if (wide <= most)
      return wide;
  }
  /* Scales a draw, and draws again if it falls in the uneven remainder. */
  uint64_t bound = most + 1;
  uint32_t remainder = (uint32_t)((UINT64_C(1) << 32) % bound);
  uint64_t scaled;
  do
    scaled = draw(twister) * bound;
  while ((uint32_t)scaled < remainder);
  return scaled >> 32;
}

MLIRC_REPLACEABLE void *rtsrand(uint64_t seed) {
  struct twister *twister = __mlirc_alloc(sizeof *twister, 0);
  twister->state[0] = (uint32_t)seed;
  for (uint32_t at = 1; at < WORDS; at++)
    twister->state[at] = 1812433253u * (twister->state[at - 1] ^ twister->state[at - 1] >> 30) + at;
  twister->next = 0;
  return twister;
}

MLIRC_REPLACEABLE uint64_t rtrand(void *twister, uint64_t most) { return draw_up_to(twister, most); }
MLIRC_REPLACEABLE void rtdrand(void *twister) { free(twister); }

/* Fills a memref<?xi64> with a random order of its indices. */
MLIRC_REPLACEABLE void _mlir_ciface_shuffle(struct mlirc_memref *memref, void *twister) {
  uint64_t *order = (uint64_t *)memref->aligned + memref->offset;
  for (intptr_t at = 0; at < memref->extents[0]; at++) {
    uint64_t other = draw_up_to(twister, (uint64_t)at);
    order[at] = order[other];
    order[other] = (uint64_t)at;
  }
}

#define SORT(name, type)                                                                           \
  static int compare_##name(const void *a, const void *b) {                                        \
    return (*(const type *)a > *(const type *)b) - (*(const type *)a < *(const type *)b);          \
  }                                                                                                \
  MLIRC_REPLACEABLE void _mlir_ciface_stdSort##name(uint64_t count, struct mlirc_memref *memref) { \
    qsort((type *)memref->aligned + memref->offset, (size_t)count, sizeof(type), compare_##name);  \
  }

SORT(I64, int64_t)
SORT(F32, float)
SORT(F64, double)
