#include "values.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool skip(const char **at, const char *word) {
  bool is_there = strncmp(*at, word, strlen(word)) == 0;
  *at += is_there ? strlen(word) : 0;
  return is_there;
}

struct mlirc_type __mlirc_parse_type(const char *text, size_t index_bytes) {
  struct mlirc_type type = {.text = text, .index_bytes = index_bytes};
  struct mlirc_array *array = &type.array;
  const char *at = text;
  type.is_scalar = !skip(&at, "tensor<") && !skip(&at, "memref<") && !skip(&at, "vector<");
  for (; *at == '?' || (*at >= '0' && *at <= '9'); at = strchr(at, 'x') + 1)
    array->shape[array->rank++] = *at == '?' ? -1 : strtoll(at, NULL, 10);
  bool is_complex = skip(&at, "complex<"), is_index = skip(&at, "index");
  type.is_bf16 = skip(&at, "b");
  type.is_signless = is_index || *at == 'i';
  type.bits = is_index ? 8 * (int)index_bytes : atoi(at + strcspn(at, "0123456789")) << is_complex;
  for (type.bytes = 1; 8 * (int)type.bytes < type.bits;)
    type.bytes *= 2;
  array->kind = is_complex ? 'c' : *at == 'f' ? 'f' : type.bits == 1 ? 'b' : *at == 'u' ? 'u' : 'i';
  array->bytes = is_index ? 8 : type.is_bf16 ? 4 : type.bytes;
  return type;
}

static int64_t load_integer(const char *address, size_t bytes) {
  return bytes == 1   ? *(const int8_t *)address
         : bytes == 2 ? *(const int16_t *)address
         : bytes == 4 ? *(const int32_t *)address
                      : *(const int64_t *)address;
}

void __mlirc_store_integer(char *address, size_t bytes, int64_t value) {
  bool is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
  memcpy(address, (const char *)&value + (is_big_endian ? sizeof value - bytes : 0), bytes);
}

static int64_t extend(int64_t value, int bits, bool is_signed) {
  uint64_t top = (uint64_t)value << (64 - bits);
  return is_signed ? (int64_t)top >> (64 - bits) : (int64_t)(top >> (64 - bits));
}

int64_t __mlirc_integer_at(const struct mlirc_array *array, size_t at) {
  return extend(load_integer(array->data + at * array->bytes, array->bytes), 8 * (int)array->bytes, array->kind == 'i');
}

double __mlirc_float_at(const struct mlirc_array *array, size_t at) {
  size_t bytes = array->kind == 'c' ? array->bytes / 2 : array->bytes;
  const char *address = array->data + at * bytes;
  return bytes == 2 ? __mlirc_f16_to_float(*(const uint16_t *)address) : bytes == 4 ? *(const float *)address : *(const double *)address;
}

/* The bits of the nearest 16-bit float that has this many bits of mantissa. */
static int64_t to_16_bits(double value, int mantissa) {
  int bias = (1 << (14 - mantissa)) - 1, infinity = 0x7fff >> mantissa << mantissa, sign = signbit(value) ? 0x8000 : 0;
  if (!isfinite(value))
    return sign | infinity | (isnan(value) ? 1 << (mantissa - 1) : 0);
  int exponent = value != 0 && ilogb(value) > -bias ? ilogb(value) : 1 - bias;
  double bits = rint(ldexp(fabs(value), mantissa - exponent)) + ldexp(exponent + bias - 1, mantissa);
  return sign | (bits < infinity ? (int)bits : infinity);
}

float __mlirc_nearest_bf16(double value) {
  uint32_t bits = (uint32_t)to_16_bits(value, 7) << 16;
  float nearest;
  memcpy(&nearest, &bits, sizeof nearest);
  return nearest;
}

void __mlirc_store_float(char *address, size_t bytes, double value) {
  if (bytes == 2)
    __mlirc_store_integer(address, 2, to_16_bits(value, 10));
  else if (bytes == 4)
    *(float *)address = (float)value;
  else
    *(double *)address = value;
}

bool __mlirc_float_fits(const struct mlirc_type *type, double value) {
  size_t bytes = type->bytes >> (type->array.kind == 'c');
  if (!isfinite(value) || bytes == 8)
    return true;
  if (bytes == 4)
    return isfinite((float)value);
  int mantissa = type->is_bf16 ? 7 : 10;
  return to_16_bits(fabs(value), mantissa) != to_16_bits(INFINITY, mantissa);
}

bool __mlirc_element_fits(const struct mlirc_type *type, const struct mlirc_array *array, size_t at) {
  if (array->kind == 'f' || array->kind == 'c')
    return !type->is_bf16 || __mlirc_float_fits(type, __mlirc_float_at(array, at));
  /* As in MLIR's text, a signless integer takes both the signed and the unsigned values of its width. */
  int64_t value = __mlirc_integer_at(array, at);
  bool fits_signed = extend(value, type->bits, true) == value, fits_unsigned = extend(value, type->bits, false) == value;
  return array->kind == 'i' ? fits_signed || (type->is_signless && fits_unsigned) : fits_unsigned;
}

/* Where field `number` is, counting the offset, the sizes and the strides; an `index` need not be as wide as a pointer. */
static size_t field_offset(const struct mlirc_type *type, int number) {
  return 2 * sizeof(void *) + (size_t)number * type->index_bytes;
}

/* An `i24` takes the first three bytes of its four, which on a big-endian target are the high ones. */
static int padding_bits(const struct mlirc_type *type) {
  return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 8 * ((int)type->bytes - (type->bits + 7) / 8) : 0;
}

struct mlirc_memref *__mlirc_to_memref(const struct mlirc_type *type, struct mlirc_array *array) {
  int rank = array->rank;
  bool needs_recoding = type->bytes != array->bytes || (type->bits != 8 * (int)type->bytes && array->kind != 'b');
  for (size_t at = 0, length = __mlirc_array_length(array); needs_recoding && at < length; at++) {
    int64_t bits = type->is_bf16 ? to_16_bits(__mlirc_float_at(array, at), 7) : __mlirc_integer_at(array, at);
    uint64_t stored = (uint64_t)extend(bits, type->bits, false) << padding_bits(type);
    __mlirc_store_integer(array->data + at * type->bytes, type->bytes, (int64_t)stored);
  }
  struct mlirc_memref *memref = __mlirc_alloc(field_offset(type, 1 + 2 * rank) + sizeof *memref, 0);
  memref->allocated = array->data;
  memref->aligned = __mlirc_aligned(array->data, MLIRC_ARRAY_ALIGNMENT);
  if (memref->aligned != array->data)
    memmove(memref->aligned, array->data, __mlirc_array_length(array) * type->bytes);
  __mlirc_store_integer((char *)memref + field_offset(type, 0), type->index_bytes, 0);
  int64_t stride = 1;
  for (int dim = rank; dim-- > 0; stride *= array->shape[dim]) {
    __mlirc_store_integer((char *)memref + field_offset(type, 1 + dim), type->index_bytes, array->shape[dim]);
    __mlirc_store_integer((char *)memref + field_offset(type, 1 + rank + dim), type->index_bytes, stride);
  }
  return memref;
}

struct mlirc_array __mlirc_from_memref(const struct mlirc_type *type, const struct mlirc_memref *memref) {
  struct mlirc_array array = type->array;
  int64_t fields[1 + 2 * MLIRC_MAX_RANK] = {0};
  for (int number = 0; number <= 2 * array.rank; number++)
    fields[number] = load_integer((const char *)memref + field_offset(type, number), type->index_bytes);
  memcpy(array.shape, fields + 1, (size_t)array.rank * sizeof *fields);
  size_t length = __mlirc_array_length(&array);
  array.data = __mlirc_alloc((uint64_t)length * array.bytes, 0);
  array.bytes = type->bytes;
  __mlirc_array_gather(&array, memref->aligned + fields[0] * (int64_t)type->bytes, fields + 1 + array.rank);
  array.bytes = type->array.bytes;
  /* Backwards, because the elements may grow. */
  for (size_t at = length; (type->bytes != array.bytes || type->bits != 8 * (int)type->bytes) && at-- > 0;) {
    int64_t bits = load_integer(array.data + at * type->bytes, type->bytes) >> padding_bits(type);
    __mlirc_store_integer(array.data + at * array.bytes, array.bytes, type->is_bf16 ? bits * 65536 : extend(bits, type->bits, array.kind == 'i'));
  }
  return array;
}

static void print_float(double value) { printf(value != 0 && fabs(value) < 1e-4 ? "%e" : "%f", value); }

static void print_element(const struct mlirc_array *array, size_t at) {
  if (array->kind == 'f') {
    print_float(__mlirc_float_at(array, at));
  } else if (array->kind == 'c') {
    putchar('(');
    print_float(__mlirc_float_at(array, 2 * at));
    fputs(", ", stdout);
    print_float(__mlirc_float_at(array, 2 * at + 1));
    putchar(')');
  } else {
    printf(array->kind == 'u' ? "%llu" : "%lld", (long long)__mlirc_integer_at(array, at));
  }
}

static void print_rows(const struct mlirc_array *array, int dim, size_t row_number) {
  enum { ABRIDGED_FROM = 1000, EDGE = 3 };
  if (dim == array->rank) {
    print_element(array, row_number);
    return;
  }
  size_t size = (size_t)array->shape[dim];
  bool is_abridged = __mlirc_array_length(array) > ABRIDGED_FROM && size > 2 * EDGE;
  putchar('[');
  for (size_t row = 0; row < size; row++) {
    if (row > 0)
      printf(dim + 1 < array->rank ? ",\n%*s" : ",%*s", dim + 1 < array->rank ? dim + 1 : 1, "");
    if (is_abridged && row == EDGE) {
      fputs("...", stdout);
      row = size - EDGE - 1;
    } else {
      print_rows(array, dim + 1, row_number * size + row);
    }
  }
  putchar(']');
}

void __mlirc_print_value(const struct mlirc_type *type, const struct mlirc_array *array) {
  if (!type->is_scalar) {
    const char *at = strchr(type->text, '<') + 1;
    printf("%.*s", (int)(at - type->text), type->text);
    for (int dim = 0; dim < array->rank; dim++, at = strchr(at, 'x') + 1)
      printf("%lldx", (long long)array->shape[dim]);
    puts(at);
  }
  print_rows(array, 0, 0);
  putchar('\n');
  if (fflush(stdout) == 0 && !ferror(stdout))
    return;
  /* Or the check at exit would report it again. */
  clearerr(stdout);
  __mlirc_fatal("error: cannot write to standard output: %s", strerror(errno));
}
