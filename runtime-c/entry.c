/* The command line of an executable whose entry function has arguments or results.
 *
 * The compiler's `main` calls __mlirc_start, __mlirc_input for each argument, the entry,
 * __mlirc_output for each result, and __mlirc_finish if there were any of either. */
#define _POSIX_C_SOURCE 200809L
/* Or `stat` fails on a 32-bit system for a file with a large number. */
#define _FILE_OFFSET_BITS 64
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "values.h"

#ifndef _WIN32
#include <sys/stat.h>

static struct file_identity identify(int failure, const struct stat *status) {
  if (failure)
    return (struct file_identity){0};
  return (struct file_identity){S_ISREG(status->st_mode), (uint64_t)status->st_dev, status->st_ino};
}

struct file_identity __mlirc_identify_stream(FILE *stream) {
  struct stat status;
  return identify(fstat(fileno(stream), &status), &status);
}

struct file_identity __mlirc_identify_path(const char *path) {
  struct stat status;
  return identify(stat(path, &status), &status);
}

struct file_identity __mlirc_identify_program(const char *name) {
  struct file_identity own = __mlirc_identify_path("/proc/self/exe");
  return own.is_regular ? own : __mlirc_identify_path(name);
}

bool __mlirc_is_special_file(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool __mlirc_replace_file(const char *from, const char *to) { return rename(from, to) == 0; }
FILE *__mlirc_as_binary(FILE *stream) { return stream; }
#endif

/* Of a dynamic dimension, when an input is made up. */
enum { MADE_UP_SIZE = 8 };

struct slot {
  /* What followed --input or --output, if anything. */
  const char *word;
  struct mlirc_memref *input;
  struct mlirc_type type;
  struct mlirc_array result;
};

struct contents {
  unsigned char *bytes;
  size_t size, used;
};

static struct {
  struct contents standard_input;
  struct slot *inputs, *outputs;
  int input_count, output_count;
  size_t index_bytes;
  bool is_benchmark;
} entry;

static void write_between(FILE *out, const char *before, const char *users_text, const char *after) {
  fputs(before, out);
  __mlirc_write_printable(out, users_text, strlen(users_text));
  fputs(after, out);
}

static void usage(FILE *out, const char *program, const char *signature) {
  write_between(out, "usage: ", program, " [--input FILE.npy|NUMBER]... [--output FILE.npy]...\n");
  write_between(out, "Runs ", signature, ".\nGive one --input for each argument. Without --output the results are printed.\n");
  fputs("A file named - is standard input or output.\n", out);
}

static bool is_stream(const char *path) { return strcmp(path, "-") == 0; }

/* Where an output is written first, so that a failure leaves an existing file alone. Null for a device or a pipe. */
static char *temporary_path(const char *path) {
  if (is_stream(path) || __mlirc_is_special_file(path))
    return NULL;
  char *temporary = __mlirc_alloc(strlen(path) + sizeof ".mlirc-partial", 0);
  return strcat(strcpy(temporary, path), ".mlirc-partial");
}

static bool is_same_file(const char *output, struct file_identity input) {
  struct file_identity own = is_stream(output) ? __mlirc_identify_stream(stdout) : __mlirc_identify_path(output);
  return own.is_regular && input.is_regular && own.device == input.device && own.number == input.number;
}

/* Ends the program if an output would replace this file, by whatever name. */
static void protect(struct file_identity file, const char *role) {
  for (struct slot *slot = entry.outputs; slot < entry.outputs + entry.output_count && slot->word; slot++) {
    char *temporary = temporary_path(slot->word);
    bool is_replaced = is_same_file(slot->word, file) || (temporary && is_same_file(temporary, file));
    free(temporary);
    if (is_replaced)
      __mlirc_fatal("error: cannot write '%s': it is also %s", slot->word, role);
  }
}

/* The value of `--name VALUE` or `--name=VALUE` at *word, which moves to the last word used. */
static const char *option(char ***word, const char *name) {
  size_t length = strlen(name);
  if (strncmp(**word, name, length) != 0)
    return NULL;
  return (**word)[length] == '=' ? **word + length + 1 : (**word)[length] == '\0' && (*word)[1] ? *++*word : NULL;
}

static void require_count(const char *flag, const char *of, int found, int expected, const char *signature) {
  if (found != expected)
    __mlirc_fatal("error: expected %d %s, one for each %s of %s, found %d", expected, flag, of, signature, found);
}

void __mlirc_start(char **argv, const char *signature, int64_t inputs, int64_t outputs, int64_t index_bytes, int64_t is_benchmark) {
  size_t bytes = (size_t)(inputs + outputs) * sizeof(struct slot);
  static struct slot none;
  entry.inputs = bytes ? memset(__mlirc_alloc(bytes, 0), 0, bytes) : &none;
  entry.outputs = entry.inputs + inputs;
  entry.input_count = (int)inputs;
  entry.output_count = (int)outputs;
  entry.index_bytes = (size_t)index_bytes;
  entry.is_benchmark = is_benchmark;
  int inputs_given = 0, outputs_given = 0;
  for (char **word = argv + (*argv != NULL); *word; word++) {
    const char *value;
    if ((value = option(&word, "--input"))) {
      if (inputs_given++ < inputs)
        entry.inputs[inputs_given - 1].word = value;
    } else if ((value = option(&word, "--output"))) {
      if (outputs_given++ < outputs)
        entry.outputs[outputs_given - 1].word = value;
    } else {
      bool asks = strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0;
      if (!asks)
        write_between(stderr, "error: unexpected argument '", *word, "'\n");
      usage(asks ? stdout : stderr, argv[0], signature);
      exit(asks ? 0 : 2);
    }
  }
  if (inputs_given || !is_benchmark)
    require_count("--input", "argument", inputs_given, entry.input_count, signature);
  if (outputs_given)
    require_count("--output", "result", outputs_given, entry.output_count, signature);
  if (outputs_given)
    protect(__mlirc_identify_program(argv[0]), "this program");
}

/* As NumPy would: "float32". Returns the length. */
static int name_dtype(char *text, const struct mlirc_array *array) {
  const char *kinds = "biufc", *names[] = {"bool", "int", "uint", "float", "complex"};
  return sprintf(text, array->kind == 'b' ? "%s" : "%s%d", names[strchr(kinds, array->kind) - kinds], 8 * (int)array->bytes);
}

/* "float32 of shape (2, 3)". */
static void describe(char *text, const struct mlirc_array *array) {
  text += name_dtype(text, array);
  text += sprintf(text, " of shape (");
  for (int dim = 0; dim < array->rank; dim++)
    text += sprintf(text, array->shape[dim] < 0 ? "%s?" : "%s%lld", dim ? ", " : "", (long long)array->shape[dim]);
  sprintf(text, ")");
}

static struct contents read_all(int number, const char *path, const struct mlirc_type *type) {
  FILE *file = is_stream(path) ? __mlirc_as_binary(stdin) : fopen(path, "rb");
  if (file)
    protect(__mlirc_identify_stream(file), "an input");
  struct contents contents = {0};
  for (size_t room = 1 << 16; file && !feof(file) && !ferror(file); room *= 2) {
    if (!(contents.bytes = realloc(contents.bytes, room)))
      __mlirc_fatal("error: out of memory: cannot read '%s'", path);
    contents.size += fread(contents.bytes + contents.size, 1, room - contents.size, file);
  }
  if (!file || ferror(file))
    __mlirc_fatal("error: cannot read input %d (%s) from '%s': %s", number, type->text, path, strerror(errno));
  if (file != stdin)
    fclose(file);
  return contents;
}

static void require_type(int number, const char *path, const struct mlirc_type *type, const struct mlirc_array *array) {
  const struct mlirc_array *wanted = &type->array;
  bool has_dtype = array->bytes == wanted->bytes &&
                   (array->kind == wanted->kind || (type->is_signless && wanted->kind == 'i' && array->kind == 'u'));
  bool has_shape = array->rank == wanted->rank;
  for (int dim = 0; has_shape && dim < array->rank; dim++)
    has_shape = wanted->shape[dim] < 0 || wanted->shape[dim] == array->shape[dim];
  if (has_dtype && has_shape)
    return;
  char expected[32 + 24 * MLIRC_MAX_RANK], found[sizeof expected], dtype[32], advice[96] = "";
  describe(expected, wanted);
  describe(found, array);
  name_dtype(dtype, wanted);
  if (!has_dtype)
    sprintf(advice, "; convert it with .astype('%s')", dtype);
  __mlirc_fatal("error: input %d is a %s: expected %s, found %s in '%s'%s", number, type->text, expected, found, path, advice);
}

static void require_range(int number, const char *path, const struct mlirc_type *type, const struct mlirc_array *array) {
  if (type->bits == 8 * (int)array->bytes)
    return;
  for (size_t at = 0, length = __mlirc_array_length(array); at < length; at++) {
    if (__mlirc_element_fits(type, array, at))
      continue;
    char value[32];
    if (array->kind == 'f')
      sprintf(value, "%g", __mlirc_float_at(array, at));
    else
      sprintf(value, array->kind == 'i' ? "%lld" : "%llu", (long long)__mlirc_integer_at(array, at));
    __mlirc_fatal("error: input %d is a %s: element %zu of '%s' is %s, which does not fit", number, type->text, at, path, value);
  }
}

/* Standard input holds one array after another, for each input that names it. */
static struct mlirc_array read_file(int number, const char *path, const struct mlirc_type *type) {
  struct contents own = {0}, *contents = is_stream(path) ? &entry.standard_input : &own;
  if (!contents->bytes)
    *contents = read_all(number, path, type);
  struct mlirc_array array;
  char problem[200];
  size_t length = __mlirc_npy_decode(contents->bytes + contents->used, contents->size - contents->used, &array, problem);
  if (!length)
    __mlirc_fatal("error: cannot read input %d (%s) from '%s': %s", number, type->text, path, problem);
  contents->used += length;
  free(own.bytes);
  require_type(number, path, type, &array);
  require_range(number, path, type, &array);
  return array;
}

/* False if `word` is no number, and so names a file. */
static bool read_number(int number, const char *word, const struct mlirc_type *type, struct mlirc_array *array) {
  char *end;
  word = strcmp(word, "true") == 0 ? "1" : strcmp(word, "false") == 0 ? "0" : word;
  errno = 0;
  double real = strtod(word, &end);
  bool overflows = errno == ERANGE && isinf(real);
  if (end == word || *end || array->rank > 0)
    return false;
  array->data = memset(__mlirc_alloc(array->bytes, MLIRC_ARRAY_ALIGNMENT), 0, array->bytes);
  if (array->kind == 'f' || array->kind == 'c') {
    if (!__mlirc_float_fits(type, real) || overflows)
      __mlirc_fatal("error: input %d: expected a number that fits in %s, found '%s'", number, type->text, word);
    if (type->is_bf16)
      real = __mlirc_nearest_bf16(real);
    __mlirc_store_float(array->data, array->bytes >> (array->kind == 'c'), real);
    return true;
  }
  errno = 0;
  int base = strpbrk(word, "xX") ? 16 : 10, spare = 64 - type->bits;
  uint64_t value = real < 0 ? (uint64_t)strtoll(word, &end, base) : strtoull(word, &end, base);
  uint64_t most = UINT64_MAX >> spare >> (array->kind == 'i' && !type->is_signless);
  if (*end || errno || (real < 0 ? array->kind != 'i' || (int64_t)value < INT64_MIN >> spare : value > most))
    __mlirc_fatal("error: input %d: expected an integer that fits in %s, found '%s'", number, type->text, word);
  __mlirc_store_integer(array->data, array->bytes, (int64_t)value);
  return true;
}

/* Floats between 0 and 1, and ones for integers, which are valid as indices, masks and divisors. */
static void make_up(struct mlirc_array *array) {
  static uint32_t seed = 1;
  for (int dim = 0; dim < array->rank; dim++)
    array->shape[dim] = array->shape[dim] < 0 ? MADE_UP_SIZE : array->shape[dim];
  size_t bytes = __mlirc_array_length(array) * array->bytes, step = array->bytes >> (array->kind == 'c');
  array->data = __mlirc_alloc(bytes, MLIRC_ARRAY_ALIGNMENT);
  for (size_t at = 0; at < bytes; at += step) {
    seed = seed * 1664525 + 1013904223;
    if (array->kind == 'f' || array->kind == 'c')
      __mlirc_store_float(array->data + at, step, ((seed >> 8) + 1) * 0x1p-24);
    else
      __mlirc_store_integer(array->data + at, step, 1);
  }
}

struct mlirc_memref *__mlirc_input(int64_t number, const char *type_text) {
  struct slot *slot = &entry.inputs[number];
  slot->type = __mlirc_parse_type(type_text, entry.index_bytes);
  struct mlirc_array array = slot->type.array;
  if (!slot->word)
    make_up(&array);
  else if (!read_number((int)number + 1, slot->word, &slot->type, &array))
    array = read_file((int)number + 1, slot->word, &slot->type);
  if (number == entry.input_count - 1)
    free(entry.standard_input.bytes);
  return slot->input = __mlirc_to_memref(&slot->type, &array);
}

void __mlirc_output(int64_t number, const char *type_text, const struct mlirc_memref *memref) {
  if (entry.is_benchmark)
    return;
  struct slot *slot = &entry.outputs[number];
  slot->type = __mlirc_parse_type(type_text, entry.index_bytes);
  slot->result = __mlirc_from_memref(&slot->type, memref);
}

static void write_outputs(void) {
  const char *failed = NULL;
  int reason = 0;
  for (int pass = 0; pass < 2; pass++)
    for (struct slot *slot = entry.outputs; slot < entry.outputs + entry.output_count; slot++) {
      char *temporary = temporary_path(slot->word);
      bool is_done = true;
      if (pass == 0 && !failed && is_stream(slot->word)) {
        is_done = __mlirc_npy_write(__mlirc_as_binary(stdout), &slot->result) && fflush(stdout) == 0;
        if (!is_done)
          clearerr(stdout);
      } else if (pass == 0 && !failed) {
        FILE *file = fopen(temporary ? temporary : slot->word, "wb");
        is_done = file && __mlirc_npy_write(file, &slot->result);
        is_done = file && fclose(file) == 0 && is_done;
      } else if (pass == 1 && temporary && !failed) {
        is_done = __mlirc_replace_file(temporary, slot->word);
      }
      if (!is_done) {
        failed = slot->word;
        reason = errno;
      }
      if (pass == 1 && temporary && failed)
        remove(temporary);
      free(temporary);
    }
  if (failed)
    __mlirc_fatal("error: cannot write '%s': %s", failed, strerror(reason));
}

void __mlirc_finish(void) {
  if (entry.output_count && entry.outputs->word && !entry.is_benchmark)
    write_outputs();
  for (struct slot *slot = entry.inputs; slot < entry.outputs + entry.output_count; slot++) {
    if (slot->result.data && !slot->word)
      __mlirc_print_value(&slot->type, &slot->result);
    free(slot->result.data);
    /* The entry may have freed or reallocated a memref. So that is left alone, and stays reachable through `entry`. */
    if (slot->input && strncmp(slot->type.text, "memref<", strlen("memref<")) != 0) {
      free(slot->input->allocated);
      free(slot->input);
    }
  }
}
