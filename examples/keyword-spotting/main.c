// model.mlir is a DS-CNN for keyword spotting, as tosa-converter-for-tflite wrote it. Its weights are random, so the
// word means nothing: convert your own trained model in its place.
#include <stdio.h>
#include <unistd.h>

#include "kws.h"

_Static_assert(kws_main_STACK_BYTES + 512 <= 4096, "the Makefile gives too little stack");

static const char *const WORDS[] = {"down",  "go",   "left", "no",  "off",     "on",
                                    "right", "stop", "up",   "yes", "silence", "unknown"};
enum { WORD_COUNT = sizeof WORDS / sizeof *WORDS };

// 49 frames of 10 coefficients, which a device would compute from its microphone. 128 bytes are the file's header.
__asm__(".pushsection .rodata\nfeatures: .incbin \"input0.npy\", 128\n.popsection");
extern const int8_t features[49 * 10];

int main(void) {
  static char arena[kws_main_ARENA_BYTES];
  int8_t embedding[64], logits[WORD_COUNT], scores[WORD_COUNT];
  mlirc_error error;
  if (kws_main_try(arena, features, embedding, logits, scores, &error)) {
    puts(error.message);
    _exit(1);
  }
  int best = 0;
  for (int word = 1; word < WORD_COUNT; word++)
    if (scores[word] > scores[best]) best = word;
  fputs("heard: ", stdout);
  puts(WORDS[best]);
  _exit(0);
}
