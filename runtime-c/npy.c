#include "npy.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_BYTES = 6, BIG_ENDIAN_HOST = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

size_t __mlirc_array_length(const struct mlirc_array *array) {
  size_t length = 1;
  for (int dim = 0; dim < array->rank; dim++)
    length *= (size_t)array->shape[dim];
  return length;
}

void __mlirc_array_gather(struct mlirc_array *array, const char *source, const int64_t *strides) {
  size_t length = __mlirc_array_length(array), run = 1;
  int outer = array->rank;
  while (outer > 0 && strides[outer - 1] == (int64_t)run)
    run *= (size_t)array->shape[--outer];
  int64_t position[MLIRC_MAX_RANK] = {0}, offset = 0;
  for (size_t done = 0; done < length; done += run) {
    memcpy(array->data + done * array->bytes, source + offset * (int64_t)array->bytes, run * array->bytes);
    for (int dim = outer - 1; dim >= 0; dim--) {
      offset += strides[dim];
      if (++position[dim] < array->shape[dim])
        break;
      offset -= strides[dim] * position[dim];
      position[dim] = 0;
    }
  }
}

/* What follows `key` and its colon in the header's dictionary, or an empty string. */
static const char *value_of(const char *header, const char *key) {
  const char *at = strstr(header, key);
  return at ? at + strlen(key) + strspn(at + strlen(key), "'\" :") : "";
}

static bool parse_shape(const char *at, struct mlirc_array *array) {
  if (*at++ != '(')
    return false;
  for (array->rank = 0; *(at += strspn(at, " ,L")) != ')'; array->rank++) {
    size_t digits = strspn(at, "0123456789");
    if (digits == 0 || digits > 18 || array->rank == MLIRC_MAX_RANK)
      return false;
    array->shape[array->rank] = strtoll(at, NULL, 10);
    at += digits;
  }
  return true;
}

static bool parse_dtype(const char *at, struct mlirc_array *array, bool *is_swapped) {
  *is_swapped = *at == (BIG_ENDIAN_HOST ? '<' : '>');
  at += *at && strchr("<>|=", *at);
  if (!*at || !strchr("biufc", *at))
    return false;
  array->kind = *at;
  size_t bytes = array->bytes = strtoul(at + 1, NULL, 10);
  size_t least = *at == 'c' ? 8 : *at == 'f' ? 2 : 1, most = *at == 'c' ? 16 : *at == 'b' ? 1 : 8;
  return bytes >= least && bytes <= most && (bytes & (bytes - 1)) == 0;
}

static void swap_bytes(struct mlirc_array *array) {
  size_t word = array->kind == 'c' ? array->bytes / 2 : array->bytes;
  char *end = array->data + __mlirc_array_length(array) * array->bytes;
  for (char *at = array->data; at < end; at += word)
    for (size_t byte = 0; byte < word / 2; byte++) {
      char kept = at[byte];
      at[byte] = at[word - 1 - byte];
      at[word - 1 - byte] = kept;
    }
}

/* The bytes that the shape needs, or UINT64_MAX if its sizes other than 0 are too large to multiply. */
static uint64_t data_bytes(const struct mlirc_array *array) {
  uint64_t bytes = array->bytes;
  for (int dim = 0; dim < array->rank; dim++) {
    uint64_t size = array->shape[dim] ? (uint64_t)array->shape[dim] : 1;
    if (bytes > PTRDIFF_MAX / size)
      return UINT64_MAX;
    bytes *= size;
  }
  return __mlirc_array_length(array) ? bytes : 0;
}

#define REFUSE(...) (snprintf(problem, 200, __VA_ARGS__), 0)

size_t __mlirc_npy_decode(const unsigned char *file, size_t size, struct mlirc_array *array, char problem[static 200]) {
  if (size == 0)
    return REFUSE("it is empty");
  if (size >= 2 && memcmp(file, "PK", 2) == 0)
    return REFUSE("it is an .npz archive; save each array with numpy.save");
  if (size < MAGIC_BYTES || memcmp(file, MAGIC, MAGIC_BYTES) != 0)
    return REFUSE("it is not an .npy file; save the array with numpy.save");
  if (size < 12)
    return REFUSE("it is truncated in its header");
  if (file[6] < 1 || file[6] > 3)
    return REFUSE("it is of .npy version %d; versions 1 to 3 can be read", file[6]);
  size_t start = file[6] == 1 ? 10 : 12, length = 0;
  for (size_t byte = start; byte-- > 8;)
    length = length << 8 | file[byte];
  if (length > size - start)
    return REFUSE("it is truncated in its header");

  char header[4096] = {0};
  memcpy(header, file + start, length < sizeof header ? length : sizeof header - 1);
  const char *dtype = value_of(header, "descr");
  bool is_swapped, is_fortran = *value_of(header, "fortran_order") == 'T';
  if (!parse_dtype(dtype, array, &is_swapped))
    return REFUSE("its dtype '%.*s' is not a bool, an integer, a float or a complex number", (int)strcspn(dtype, "'\","), dtype);
  if (!parse_shape(value_of(header, "shape"), array) || data_bytes(array) == UINT64_MAX)
    return REFUSE("its header holds no valid shape");
  size_t needed = (size_t)data_bytes(array), found = size - start - length;
  if (found < needed)
    return REFUSE("it is truncated: expected %zu bytes of data, found %zu", needed, found);

  int64_t strides[MLIRC_MAX_RANK], stride = 1;
  for (int step = 0; step < array->rank; step++) {
    int dim = is_fortran ? step : array->rank - 1 - step;
    strides[dim] = stride;
    stride *= array->shape[dim];
  }
  array->data = __mlirc_alloc(needed, MLIRC_ARRAY_ALIGNMENT);
  __mlirc_array_gather(array, (const char *)file + start + length, strides);
  if (is_swapped)
    swap_bytes(array);
  return start + length + needed;
}

bool __mlirc_npy_write(FILE *out, const struct mlirc_array *array) {
  char header[128 + 24 * MLIRC_MAX_RANK];
  char order = array->bytes == 1 ? '|' : BIG_ENDIAN_HOST ? '>' : '<';
  int length = sprintf(header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (", order, array->kind, array->bytes);
  for (int dim = 0; dim < array->rank; dim++)
    length += sprintf(header + length, "%lld%s", (long long)array->shape[dim], array->rank == 1 ? "," : dim + 1 < array->rank ? ", " : "");
  length += sprintf(header + length, "), }");
  /* The data starts at a multiple of 64 bytes. */
  int padded = (10 + length + 1 + 63) / 64 * 64 - 10;
  size_t count = __mlirc_array_length(array);
  return fprintf(out, MAGIC "%c%c%c%c%-*s\n", 1, 0, padded & 255, padded >> 8, padded - 1, header) > 0 &&
         fwrite(array->data, array->bytes, count, out) == count;
}
