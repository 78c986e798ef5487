/* Upstream's functions that print one scalar or one piece of punctuation. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mlirc_runtime.h"

float __mlirc_bf16_to_float(uint16_t bits) {
  uint32_t wide = (uint32_t)bits << 16;
  float value;
  memcpy(&value, &wide, sizeof value);
  return value;
}

float __mlirc_f16_to_float(uint16_t bits) {
  int exponent = bits >> 10 & 31, mantissa = bits & 1023;
  float magnitude = exponent == 31  ? (mantissa ? NAN : INFINITY)
                    : exponent == 0 ? (float)mantissa * 0x1p-24f
                                    : (float)(1024 + mantissa) * (float)(1 << exponent) * 0x1p-25f;
  return bits >> 15 ? -magnitude : magnitude;
}

static void print_float(double value) { printf("%g", value); }

MLIRC_REPLACEABLE void printI64(int64_t value) { printf("%" PRId64, value); }
MLIRC_REPLACEABLE void printU64(uint64_t value) { printf("%" PRIu64, value); }
MLIRC_REPLACEABLE void printF32(float value) { print_float(value); }
MLIRC_REPLACEABLE void printF64(double value) { print_float(value); }
/* Compiled code passes 16 bits and leaves the rest of the register undefined. */
MLIRC_REPLACEABLE void printF16(uintptr_t bits) { print_float(__mlirc_f16_to_float((uint16_t)bits)); }
MLIRC_REPLACEABLE void printBF16(uintptr_t bits) { print_float(__mlirc_bf16_to_float((uint16_t)bits)); }
MLIRC_REPLACEABLE void printString(const char *text) { fputs(text, stdout); }
/* The name of `printString` in older releases of MLIR. */
MLIRC_REPLACEABLE void printCString(const char *text) { fputs(text, stdout); }
MLIRC_REPLACEABLE void printOpen(void) { fputs("( ", stdout); }
MLIRC_REPLACEABLE void printClose(void) { fputs(" )", stdout); }
MLIRC_REPLACEABLE void printComma(void) { fputs(", ", stdout); }
MLIRC_REPLACEABLE void printNewline(void) { putchar('\n'); }
MLIRC_REPLACEABLE void printFlops(double flops) { fprintf(stderr, "%lf GFLOPS\n", flops / 1e9); }
