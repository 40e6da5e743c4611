#pragma once

#include <cstddef>
#include <thread>

namespace lumen {

// The cores that this process may run on.
size_t usable_cores();

enum class Cores { callers, others };

// Confines a thread to the core that the caller is on, or to the caller's other cores. Does nothing except on Linux,
// which in a virtual machine tends to wake a thread on its waker's core even while another is idle.
void confine(std::thread& thread, Cores cores);

// For a process that is about to fill megabytes of memory in small pieces, as a first search of a large store does.
// Taking them from the system a page at a time costs a tenth of that search. Acts once, and only with glibc.
void prepare_heap(size_t bytes);

// Each x86 set stands also for the smaller extensions that came with it, in Haswell and in Ice Lake.
enum class Instructions { avx2, avx512_vnni, arm_dot_product };

bool processor_has(Instructions instructions);

} // namespace lumen
