#include "encoder/model.hpp"

#include "base/format.hpp"

#if defined(__APPLE__)
#define LUMEN_READ_ONLY_SECTION "__TEXT,__const"
#elif defined(_WIN32)
#define LUMEN_READ_ONLY_SECTION ".rdata,\"dr\""
#else
#define LUMEN_READ_ONLY_SECTION ".rodata.lumen_model,\"a\""
#endif

// The assembler for Windows has no .pushsection, so this ends in the section where compilers expect to be.
asm(".section " LUMEN_READ_ONLY_SECTION "\n"
    ".balign 64\n"
    ".globl lumen_model, lumen_model_end\n"
    "lumen_model:\n"
    ".incbin \"" LUMEN_PACKED_MODEL "\"\n"
    "lumen_model_end:\n"
    ".byte 0\n"
    ".text\n");

namespace lumen::encoder {

extern const Model k_model asm("lumen_model");
extern const char k_model_end asm("lumen_model_end");

const Model& model() {
  if (reinterpret_cast<uintptr_t>(&k_model_end) - reinterpret_cast<uintptr_t>(&k_model) != sizeof(Model)) {
    fail(ErrorCode::damaged, "this program was built with a model that another version of Lumen packed");
  }
  return k_model;
}

} // namespace lumen::encoder
