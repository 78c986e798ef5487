// What LLVM knows of a target machine, and its C API does not tell. `subtarget.rs` declares these.
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

extern "C" {

// Each name lasts as long as the process. Past the last one, it is null.
const char *mlirc_cpu_name(const llvm::TargetMachine *machine, size_t number) {
  auto cpus = machine->getMCSubtargetInfo()->getAllProcessorDescriptions();
  return number < cpus.size() ? cpus[number].Key : nullptr;
}

const char *mlirc_feature_name(const llvm::TargetMachine *machine, size_t number) {
  auto features = machine->getMCSubtargetInfo()->getAllProcessorFeatures();
  return number < features.size() ? features[number].Key : nullptr;
}

bool mlirc_has_feature(const llvm::TargetMachine *machine, size_t number) {
  const llvm::MCSubtargetInfo *subtarget = machine->getMCSubtargetInfo();
  return subtarget->hasFeature(subtarget->getAllProcessorFeatures()[number].Value);
}

void mlirc_separate_sections(llvm::TargetMachine *machine) {
  machine->Options.FunctionSections = machine->Options.DataSections = true;
}

void mlirc_list_stack_sizes(llvm::TargetMachine *machine) { machine->Options.EmitStackSizeSection = true; }
}
