// The blocks in which compiled functions keep their buffers of static size, and each temporary of dynamic size.
//
// A thread keeps the blocks that it gives back, so that its next call neither allocates nor faults their
// pages in. They are freed when the thread ends.

#include "mlirc_runtime.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#if MLIRC_BARE_METAL

// Memory is scarce and has no pages, so a block has just its own size and is not kept.
void *__mlirc_workspace_acquire(int64_t bytes) { return __mlirc_alloc((uint64_t)bytes, 64); }
void *__mlirc_workspace_acquire_dynamic(int64_t bytes) { return __mlirc_workspace_acquire(bytes); }
void __mlirc_workspace_release(void *workspace) { free(workspace); }

#else

enum {
  HEADER_BYTES = 64,
  SMALLEST_CLASS = 12,
  CLASSES = 40,
  // How many blocks of one size a thread keeps, for calls that nest and temporaries that are live together.
  WAYS = 8,
  // A larger temporary takes just its own size, and goes back to the system.
  LARGEST_KEPT_TEMPORARY = 1 << 26,
  NOT_KEPT = -1,
};

typedef struct Block {
  int size_class;
  // Of a kept block: the length of the list that it begins, and the rest of that list.
  int count;
  struct Block *next;
  void *allocation;
} Block;

static Block *create(uint64_t bytes, int size_class) {
  void *allocation = __mlirc_alloc(HEADER_BYTES + bytes, HEADER_BYTES);
  Block *block = __mlirc_aligned(allocation, HEADER_BYTES);
  *block = (Block){.size_class = size_class, .allocation = allocation};
  return block;
}

#if MLIRC_THREADS_AVAILABLE
#include "system_threads.h"

static _Thread_local Block *kept[CLASSES];
static _Thread_local bool frees_at_end;
static pthread_key_t key;
static _Atomic bool has_key;

static void free_kept(void *unused) {
  (void)unused;
  frees_at_end = false;
  for (int size_class = 0; size_class < CLASSES; size_class++)
    for (Block *block; (block = kept[size_class]); free(block->allocation))
      kept[size_class] = block->next;
}

static void create_key(void) { has_key = pthread_key_create(&key, free_kept) == 0; }

// A thread that ends after this code has been unloaded must not call it.
__attribute__((destructor)) static void delete_key(void) {
  free_kept(NULL);
  if (!has_key)
    return;
  has_key = false;
  pthread_key_delete(key);
}

static bool may_keep(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!frees_at_end) {
    pthread_once(&once, create_key);
    frees_at_end = has_key && pthread_setspecific(key, kept) == 0;
  }
  return frees_at_end;
}
#else
static Block *kept[CLASSES];

static bool may_keep(void) { return true; }
#endif

// A block has room for a power of two. The pages that no buffer reaches are never touched.
static int64_t capacity(int size_class) { return (int64_t)1 << (SMALLEST_CLASS + size_class); }

void *__mlirc_workspace_acquire(int64_t bytes) {
  int size_class = 0;
  while (size_class < CLASSES - 1 && capacity(size_class) < bytes)
    size_class++;
  Block *block = kept[size_class];
  if (block)
    kept[size_class] = block->next;
  else
    block = create((uint64_t)capacity(size_class), size_class);
  return (char *)block + HEADER_BYTES;
}

void *__mlirc_workspace_acquire_dynamic(int64_t bytes) {
  if (bytes <= LARGEST_KEPT_TEMPORARY)
    return __mlirc_workspace_acquire(bytes);
  return (char *)create((uint64_t)bytes, NOT_KEPT) + HEADER_BYTES;
}

void __mlirc_workspace_release(void *workspace) {
  Block *block = (Block *)((char *)workspace - HEADER_BYTES);
  if (block->size_class == NOT_KEPT) {
    free(block->allocation);
    return;
  }
  block->next = kept[block->size_class];
  block->count = block->next ? block->next->count + 1 : 1;
  if (block->count <= WAYS && may_keep())
    kept[block->size_class] = block;
  else
    free(block->allocation);
}

#endif
