/* Upstream's functions that print a memref, or compare two. */
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "mlirc_runtime.h"

struct element {
  size_t bytes;
  void (*print)(FILE *, const void *);
  /* Null if only equal bytes match. */
  bool (*matches)(const void *actual, const void *expected);
};

static bool is_close(double actual, double expected, double tolerance) {
  return isfinite(actual) && isfinite(expected) && fabs(actual - expected) <= tolerance * fabs(expected);
}

static bool f32_matches(const void *a, const void *b) { return is_close(*(const float *)a, *(const float *)b, 1e-6); }
static bool f64_matches(const void *a, const void *b) { return is_close(*(const double *)a, *(const double *)b, 1e-12); }

static bool c32_matches(const void *a, const void *b) { return *(const float _Complex *)a == *(const float _Complex *)b; }
static bool c64_matches(const void *a, const void *b) { return *(const double _Complex *)a == *(const double _Complex *)b; }

#define ELEMENT(name, type, parts, matches, ...)                                \
  static void print_##name(FILE *out, const void *address) {                    \
    const type *at = address;                                                   \
    fprintf(out, __VA_ARGS__);                                                  \
  }                                                                             \
  static const struct element name = {sizeof(type) * parts, print_##name, matches};

ELEMENT(I8, char, 1, NULL, "%c", *at)
ELEMENT(I16, int16_t, 1, NULL, "%d", *at)
ELEMENT(I32, int32_t, 1, NULL, "%" PRId32, *at)
ELEMENT(I64, int64_t, 1, NULL, "%" PRId64, *at)
ELEMENT(Ind, uintptr_t, 1, NULL, "%" PRIuPTR, *at)
ELEMENT(F16, uint16_t, 1, NULL, "%g", __mlirc_f16_to_float(*at))
ELEMENT(BF16, uint16_t, 1, NULL, "%g", __mlirc_bf16_to_float(*at))
ELEMENT(F32, float, 1, f32_matches, "%g", *at)
ELEMENT(F64, double, 1, f64_matches, "%g", *at)
ELEMENT(C32, float, 2, c32_matches, "(%g,%g)", at[0], at[1])
ELEMENT(C64, double, 2, c64_matches, "(%g,%g)", at[0], at[1])

static void print_vector4x4(FILE *out, const void *address) {
  const float *at = address;
  const char *before[] = {"((", ",   (", ",   (", ",  ("};
  for (int row = 0; row < 4; row++, at += 4)
    fprintf(out, "%s%g, %g, %g, %g)", before[row], at[0], at[1], at[2], at[3]);
  fputc(')', out);
}

static const struct element Vector4x4 = {16 * sizeof(float), print_vector4x4, NULL};

static void print_shape(FILE *out, const char *title, struct mlirc_unranked view) {
  fprintf(out, "%sbase@ = %#" PRIxPTR " rank = %" PRIdPTR " offset = %" PRIdPTR, title, (uintptr_t)view.memref->aligned,
          view.rank, view.memref->offset);
  for (int list = 0; list < 2; list++) {
    fputs(list ? " strides = [" : " sizes = [", out);
    for (intptr_t dim = 0; dim < view.rank; dim++)
      fprintf(out, "%s%" PRIdPTR, dim ? ", " : "", view.memref->extents[list * view.rank + dim]);
    fputc(']', out);
  }
}

static void print_rows(const struct element *element, struct mlirc_unranked view, intptr_t dim, intptr_t offset) {
  if (dim == view.rank) {
    element->print(stdout, view.memref->aligned + offset * (intptr_t)element->bytes);
    return;
  }
  putchar('[');
  for (intptr_t row = 0; row < view.memref->extents[dim]; row++) {
    if (row > 0)
      printf(", %s%*s", dim + 1 < view.rank ? "\n" : "", (int)dim + 1, "");
    print_rows(element, view, dim + 1, offset + row * view.memref->extents[view.rank + dim]);
  }
  putchar(']');
}

static void print_memref(const struct element *element, const char *title, struct mlirc_unranked view) {
  print_shape(stdout, title, view);
  fputs(view.rank ? " data = \n" : " data = \n[", stdout);
  print_rows(element, view, 0, view.memref->offset);
  puts(view.rank ? "" : "]");
  fflush(stdout);
}

static int64_t count_differences(const struct element *element, struct mlirc_unranked actual, const char *expected,
                                 intptr_t dim, intptr_t offset, int64_t so_far) {
  enum { SHOWN = 10 };
  if (dim < actual.rank) {
    for (intptr_t row = 0; row < actual.memref->extents[dim]; row++) {
      intptr_t start = offset + row * actual.memref->extents[actual.rank + dim];
      so_far = count_differences(element, actual, expected, dim + 1, start, so_far);
    }
    return so_far;
  }
  const char *a = actual.memref->aligned + offset * (intptr_t)element->bytes;
  const char *b = expected + offset * (intptr_t)element->bytes;
  if (element->matches ? element->matches(a, b) : memcmp(a, b, element->bytes) == 0)
    return so_far;
  if (so_far < SHOWN) {
    element->print(stderr, a);
    fputs(" != ", stderr);
    element->print(stderr, b);
    fprintf(stderr, " offset = %" PRIdPTR "\n", offset);
  }
  return so_far + 1;
}

/* The number of elements that differ, or -1 if the layouts do. */
static int64_t verify(const struct element *element, struct mlirc_unranked actual, struct mlirc_unranked expected) {
  if (actual.rank != expected.rank || actual.memref->offset != expected.memref->offset ||
      memcmp(actual.memref->extents, expected.memref->extents, 2 * (size_t)actual.rank * sizeof(intptr_t)) != 0) {
    print_shape(stderr, "", actual);
    print_shape(stderr, "", expected);
    return -1;
  }
  return count_differences(element, actual, expected.memref->aligned, 0, actual.memref->offset, 0);
}

typedef struct mlirc_unranked unranked;

#define RANKED_PRINTER(name, element, rank)                                                                    \
  MLIRC_REPLACEABLE void _mlir_ciface_printMemref##name(struct mlirc_memref *memref) {                         \
    print_memref(&element, "Memref ", (unranked){rank, memref});                                               \
  }

#define FUNCTIONS_OF(element)                                                                                  \
  RANKED_PRINTER(1d##element, element, 1)                                                                      \
  MLIRC_REPLACEABLE void printMemref##element(intptr_t rank, struct mlirc_memref *memref) {                    \
    print_memref(&element, "Unranked Memref ", (unranked){rank, memref});                                      \
  }                                                                                                            \
  MLIRC_REPLACEABLE void _mlir_ciface_printMemref##element(unranked *view) {                                   \
    print_memref(&element, "Unranked Memref ", *view);                                                         \
  }                                                                                                            \
  MLIRC_REPLACEABLE void _mlir_ciface_printMemrefShape##element(unranked *view) {                              \
    print_shape(stdout, "Unranked Memref ", *view);                                                            \
    putchar('\n');                                                                                             \
  }                                                                                                            \
  MLIRC_REPLACEABLE int64_t verifyMemRef##element(intptr_t rank, struct mlirc_memref *actual,                  \
                                                  struct mlirc_memref *expected) {                             \
    return verify(&element, (unranked){rank, actual}, (unranked){rank, expected});                             \
  }                                                                                                            \
  MLIRC_REPLACEABLE int64_t _mlir_ciface_verifyMemRef##element(unranked *actual, unranked *expected) {         \
    return verify(&element, *actual, *expected);                                                               \
  }

FUNCTIONS_OF(I8)
FUNCTIONS_OF(I16)
FUNCTIONS_OF(I32)
FUNCTIONS_OF(I64)
FUNCTIONS_OF(Ind)
FUNCTIONS_OF(F16)
FUNCTIONS_OF(BF16)
FUNCTIONS_OF(F32)
FUNCTIONS_OF(F64)
FUNCTIONS_OF(C32)
FUNCTIONS_OF(C64)
RANKED_PRINTER(0dF32, F32, 0)
RANKED_PRINTER(2dF32, F32, 2)
RANKED_PRINTER(3dF32, F32, 3)
RANKED_PRINTER(4dF32, F32, 4)
RANKED_PRINTER(Vector4x4xf32, Vector4x4, 2)
