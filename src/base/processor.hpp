#pragma once

#include <cstddef>

namespace lumen {

// The cores that this process may run on.
size_t usable_cores();

// Each x86 set stands also for the smaller extensions that came with it, in Haswell and in Ice Lake.
enum class Instructions { avx2, avx512_vnni, arm_dot_product };

bool processor_has(Instructions instructions);

} // namespace lumen
