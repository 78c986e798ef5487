// The arguments of a `main` that takes them as memrefs, as Polygeist writes it.
#include <stdint.h>
#include <string.h>

struct vector {
  void *allocated, *aligned;
  intptr_t offset, size, stride;
};

// Describes a list of `count` pointers in `room[0]`. If they are to be memrefs, those follow it, and a null one.
void __mlirc_describe_arguments(struct vector *room, int32_t count, char **list, int32_t as_memrefs) {
  void *elements = as_memrefs ? (void *)(room + 1) : (void *)list;
  room[0] = (struct vector){elements, elements, 0, (intptr_t)count + 1, 1};
  for (int32_t at = 0; as_memrefs && at <= count; at++)
    room[1 + at] = (struct vector){list[at], list[at], 0, list[at] ? (intptr_t)strlen(list[at]) + 1 : 0, 1};
}
