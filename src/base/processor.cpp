#include "base/processor.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace lumen {

size_t usable_cores() {
#ifdef __linux__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) {
    return static_cast<size_t>(CPU_COUNT(&cores));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

void confine([[maybe_unused]] std::thread& thread, [[maybe_unused]] Cores cores) {
#ifdef __linux__
  const int current = sched_getcpu();
  cpu_set_t allowed{};
  if (current < 0 || (cores == Cores::others && sched_getaffinity(0, sizeof allowed, &allowed) != 0)) {
    return;
  }
  if (cores == Cores::others) {
    CPU_CLR(current, &allowed);
  } else {
    CPU_SET(current, &allowed);
  }
  // If this fails, the thread runs where it did before.
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
}

void prepare_heap([[maybe_unused]] size_t bytes) {
#ifdef __GLIBC__
  static std::once_flag once;
  std::call_once(once, [bytes] {
    constexpr size_t most = size_t{8} << 20U;
    constexpr int populate_write = 23; // Of Linux 5.14, which glibc names from 2.35 on. An older kernel refuses it.
    // With these the block comes from the heap, and stays in it once freed. NOLINTBEGIN(concurrency-mt-unsafe)
    mallopt(M_MMAP_THRESHOLD, 2 * most);
    mallopt(M_TRIM_THRESHOLD, 2 * most);
    // NOLINTEND(concurrency-mt-unsafe)
    const size_t page = getauxval(AT_PAGESZ);
    void* block = std::aligned_alloc(page, most);
    // Huge pages would be quicker on average, but in a virtual machine one can take 5 ms to arrive.
    madvise(block, std::min(bytes, most), populate_write);
    std::free(block);
  });
#endif
}

bool processor_has([[maybe_unused]] Instructions instructions) {
#if defined(__x86_64__) || defined(__i386__)
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  if (instructions == Instructions::avx512_vnni) {
    return has_avx2 && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
           __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vpopcntdq") &&
           __builtin_cpu_supports("gfni");
  }
  return instructions == Instructions::avx2 && has_avx2;
#elif defined(__ARM_FEATURE_DOTPROD)
  return instructions == Instructions::arm_dot_product;
#elif defined(__aarch64__) && defined(__linux__)
  return instructions == Instructions::arm_dot_product && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

} // namespace lumen
