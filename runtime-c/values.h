/* The arguments and results of an entry function, between compiled code's form and NumPy's. */
#ifndef MLIRC_VALUES_H
#define MLIRC_VALUES_H

#include "npy.h"

struct mlirc_type {
  /* As MLIR writes it: "f32" or "tensor<?x3xi8>". */
  const char *text;
  bool is_scalar, is_signless, is_bf16;
  int bits;
  /* The bytes of an element in compiled code, and of an `index` there. */
  size_t bytes, index_bytes;
  /* The NumPy array that holds such a value, without data; a dynamic size is -1. */
  struct mlirc_array array;
};

struct mlirc_type __mlirc_parse_type(const char *text, size_t index_bytes);

/* Element `at` of an array of integers or bools; of floats; of the parts of complex numbers. */
int64_t __mlirc_integer_at(const struct mlirc_array *array, size_t at);
double __mlirc_float_at(const struct mlirc_array *array, size_t at);
void __mlirc_store_integer(char *address, size_t bytes, int64_t value);
void __mlirc_store_float(char *address, size_t bytes, double value);

/* Whether a finite number stays finite in the type's floats. */
bool __mlirc_float_fits(const struct mlirc_type *type, double value);
float __mlirc_nearest_bf16(double value);
/* Whether element `at` of an array with the type's dtype is a value of the type, which may be narrower. */
bool __mlirc_element_fits(const struct mlirc_type *type, const struct mlirc_array *array, size_t at);

/* Takes over the array's data, and returns a descriptor of it for compiled code. */
struct mlirc_memref *__mlirc_to_memref(const struct mlirc_type *type, struct mlirc_array *array);
/* A copy of what compiled code's descriptor refers to. */
struct mlirc_array __mlirc_from_memref(const struct mlirc_type *type, const struct mlirc_memref *memref);

void __mlirc_print_value(const struct mlirc_type *type, const struct mlirc_array *array);

#endif
