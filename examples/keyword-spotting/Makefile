# Firmware for a Cortex-M that runs a model from LiteRT with no heap. `make run` starts it in qemu; CORE is m4 or m55.
# On Debian: apt install gcc-arm-none-eabi picolibc-arm-none-eabi qemu-system-arm
MLIRC ?= mlirc
CORE ?= m4

BOARD_m4 = mps2-an386
RAM_m4 = 0x20000000
BOARD_m55 = mps3-an547
RAM_m55 = 0x21000000

MODEL_FLAGS = --target arm-none-eabihf -mcpu=cortex-$(CORE) --arena --prefix kws_
# picolibc brings the start-up code and the linker script, and prints through the debugger.
C_LIBRARY = --specs=picolibc.specs --oslib=semihost --crt0=semihost
MEMORY = --defsym=__flash=0,--defsym=__flash_size=256K,--defsym=__ram=$(RAM_$(CORE)),--defsym=__ram_size=32K

$(CORE)/firmware.elf: main.c input0.npy $(CORE)/libkws.a $(CORE)/kws.h
	arm-none-eabi-gcc -mcpu=cortex-$(CORE) -mfloat-abi=hard -Os -Wall -Wextra -Werror $(C_LIBRARY) -I$(CORE) \
	    main.c $(CORE)/libkws.a -lm -Wl,--gc-sections,-z,noexecstack,$(MEMORY),--defsym=__stack_size=4K -o $@

$(CORE)/libkws.a: model.mlir | $(CORE)
	$(MLIRC) $< $(MODEL_FLAGS) --emit static -o $@

$(CORE)/kws.h: model.mlir | $(CORE)
	$(MLIRC) $< $(MODEL_FLAGS) --emit header -o $@

$(CORE):
	mkdir $@

run: $(CORE)/firmware.elf
	qemu-system-arm -M $(BOARD_$(CORE)) -nographic -monitor none -serial none -semihosting -kernel $<

.PHONY: run
