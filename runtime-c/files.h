/* What a program's command line needs of the file system. windows.c has the same for Windows. */
#ifndef MLIRC_FILES_H
#define MLIRC_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Tells a regular file from all others, whatever its name. */
struct file_identity {
  bool is_regular;
  uint64_t device, number;
};

struct file_identity __mlirc_identify_stream(FILE *stream);
struct file_identity __mlirc_identify_path(const char *path);
/* `name` is what the running program was started by. */
struct file_identity __mlirc_identify_program(const char *name);

/* A device, a pipe or a link: what is written in place, and not replaced. */
bool __mlirc_is_special_file(const char *path);
/* Sets `errno` if it fails. */
bool __mlirc_replace_file(const char *from, const char *to);
/* Keeps a standard stream from changing the ends of lines, and returns it. */
FILE *__mlirc_as_binary(FILE *stream);

#endif
