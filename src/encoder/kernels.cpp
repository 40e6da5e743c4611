#include "encoder/kernels.hpp"

#include "base/processor.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

// Highway compiles this file once for each of these targets and for the compiler's own, by including it again.
#define HWY_HEADER_ONLY
#define HWY_BROKEN_EMU128 0
#define HWY_DISABLED_TARGETS (~(HWY_AVX3_DL | HWY_AVX2 | HWY_SSE2 | HWY_NEON_BF16 | HWY_NEON_WITHOUT_AES | HWY_EMU128))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lumen::encoder::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The kernels work on tiles that are two vectors wide, and two vectors must fit in a panel.
using Floats = hn::CappedTag<float, k_panel_width / 2>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
constexpr Floats k_floats;
constexpr Ints k_ints;
constexpr size_t k_lanes = hn::MaxLanes(k_floats);
constexpr size_t k_tile_width = 2 * k_lanes;

// Adding this to a small float rounds it, and leaves the integer in the low bits of the sum.
constexpr float k_rounder = 0x1.8p23F;

HWY_INLINE FloatVector load(const float* values) {
  return hn::LoadU(k_floats, values);
}

HWY_INLINE void store(FloatVector vector, float* values) {
  hn::StoreU(vector, k_floats, values);
}

HWY_INLINE FloatVector all(float value) {
  return hn::Set(k_floats, value);
}

// The coefficients run from the constant up.
template <typename... Higher>
HWY_INLINE FloatVector polynomial(FloatVector x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return all(constant);
  } else {
    return hn::MulAdd(polynomial(x, higher...), x, all(constant));
  }
}

#include "encoder/kernels/attention.hpp"
#include "encoder/kernels/product.hpp"
#include "encoder/kernels/rows.hpp"

[[maybe_unused]] Kernels kernels() {
  return {hwy::TargetName(HWY_TARGET), quantize, multiply, attend, gelu, normalize, hamming_distances};
}

} // namespace
} // namespace lumen::encoder::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lumen::encoder {

std::vector<Kernels> supported_kernels() {
  std::vector<Kernels> supported;
#if HWY_TARGETS & HWY_AVX3_DL
  if (processor_has(Instructions::avx512_vnni)) {
    supported.push_back(N_AVX3_DL::kernels());
  }
#endif
#if HWY_TARGETS & HWY_AVX2
  if (processor_has(Instructions::avx2)) {
    supported.push_back(N_AVX2::kernels());
  }
#endif
#if HWY_TARGETS & HWY_NEON_BF16
  // Of all that this target allows, the kernels use only the dot product, which many more processors have.
  if (processor_has(Instructions::arm_dot_product)) {
    supported.push_back(N_NEON_BF16::kernels());
  }
#endif
  supported.push_back(HWY_STATIC_DISPATCH(kernels)());
  return supported;
}

const Kernels& best_kernels() {
  static const Kernels best = supported_kernels().front();
  return best;
}

} // namespace lumen::encoder
#endif
