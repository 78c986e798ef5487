MLIRC ?= mlirc
CFLAGS = -std=c99 -Wall -Wextra -Werror

main: main.c embedding.h libembedding.a
	$(CC) $(CFLAGS) main.c libembedding.a -lm -pthread -o $@

%.h: %.mlir
	$(MLIRC) $< --emit header -o $@

lib%.a: %.mlir
	$(MLIRC) $< --emit static -o $@

lib%.so: %.mlir
	$(MLIRC) $< --emit shared -o $@
