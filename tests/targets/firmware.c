// Calls a model once on a bare core, and prints its results and the stack that it took. firmware.py writes call.h.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

enum { PAINT = 0xA5, GUARD_BYTES = 64 };

// The arena starts at an odd address, between two guards.
static unsigned char memory[1 + model_main_ARENA_BYTES + GUARD_BYTES] __attribute__((aligned(8)));
static mlirc_error error;
extern unsigned char __heap_end[];

static void print_bytes(const void *bytes, size_t count) {
  for (const unsigned char *byte = bytes; count--; byte++) {
    putchar("0123456789abcdef"[*byte >> 4]);
    putchar("0123456789abcdef"[*byte & 15]);
  }
  putchar('\n');
}

#include "call.h"

static __attribute__((noinline)) unsigned char *stack_pointer(void) { return __builtin_frame_address(0); }

int main(void) {
  memset(memory, PAINT, sizeof memory);
  volatile unsigned char *top = stack_pointer(), *deepest = __heap_end;
  for (volatile unsigned char *byte = deepest; byte < top - GUARD_BYTES; byte++) *byte = PAINT;
  if (call(memory + 1)) {
    puts(error.message);
    _exit(1);
  }
  while (*deepest == PAINT) deepest++;
  int is_intact = memory[0] == PAINT;
  for (size_t at = sizeof memory - GUARD_BYTES; at < sizeof memory; at++) is_intact &= memory[at] == PAINT;
  if (!is_intact || model_main_arena_bytes != model_main_ARENA_BYTES) {
    puts("the model does not keep to the arena of its header");
    _exit(1);
  }
  uint32_t stack = (uint32_t)(top - deepest);
  print_bytes(&stack, sizeof stack);
  print_results();
  _exit(0);
}
