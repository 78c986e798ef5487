// The blocks in which compiled functions keep their buffers of static size.
//
// A block that is given back waits in an atomic slot, so that the next call neither allocates nor
// faults its pages in. Each thread has its own row of slots, which keeps a block in one core's cache.

#include "mlirc_runtime.h"

#include <stdint.h>
#include <stdlib.h>

enum {
  HEADER_BYTES = 64,
  SMALLEST_CLASS = 12,
  CLASSES = 40,
  // How many blocks of one size a thread keeps, for calls that nest.
  WAYS = 4,
  ROWS = MLIRC_THREADS_AVAILABLE ? 64 : 1,
};

typedef struct {
  int size_class;
} Block;

static Block *slots[ROWS][CLASSES][WAYS];

#if MLIRC_THREADS_AVAILABLE
static unsigned rows_dealt;

static unsigned own_row(void) {
  static _Thread_local unsigned ticket;
  if (ticket == 0)
    ticket = __atomic_add_fetch(&rows_dealt, 1, __ATOMIC_RELAXED);
  return (ticket - 1) % ROWS;
}

static Block *exchange(Block **slot, Block *block) { return __atomic_exchange_n(slot, block, __ATOMIC_ACQ_REL); }
#else
static unsigned own_row(void) { return 0; }

static Block *exchange(Block **slot, Block *block) {
  Block *held = *slot;
  *slot = block;
  return held;
}
#endif

// A block has room for a power of two. The pages that no buffer reaches are never touched.
static int64_t capacity(int size_class) { return (int64_t)1 << (SMALLEST_CLASS + size_class); }

void *__mlirc_workspace_acquire(int64_t bytes) {
  int size_class = 0;
  while (size_class < CLASSES - 1 && capacity(size_class) < bytes)
    size_class++;
  Block **ways = slots[own_row()][size_class];
  Block *block = NULL;
  for (int way = 0; way < WAYS && !block; way++)
    block = exchange(&ways[way], NULL);
  if (!block) {
    block = __mlirc_alloc(HEADER_BYTES + capacity(size_class), HEADER_BYTES);
    block->size_class = size_class;
  }
  return (char *)block + HEADER_BYTES;
}

void __mlirc_workspace_release(void *workspace) {
  Block *block = (Block *)((char *)workspace - HEADER_BYTES);
  Block **ways = slots[own_row()][block->size_class];
  for (int way = 0; way < WAYS && block; way++)
    block = exchange(&ways[way], block);
  free(block);
}
