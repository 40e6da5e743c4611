#include "encoder/vectors.hpp"

#include "encoder/kernels.hpp"

#include <algorithm>
#include <cmath>

namespace lumen::encoder {
namespace {

float dot_product(const PackedVector& a, const PackedVector& b) {
  int32_t sum = 0;
  for (size_t i = 0; i < k_dimensions; ++i) {
    sum += a.values[i] * b.values[i];
  }
  return static_cast<float>(sum);
}

} // namespace

PackedVector pack(const Embedding& embedding) {
  float largest = 0;
  for (const float value : embedding) {
    largest = std::max(largest, std::abs(value));
  }
  PackedVector packed{};
  if (largest > 0) {
    for (size_t i = 0; i < k_dimensions; ++i) {
      packed.values[i] = static_cast<int8_t>(std::lrint(embedding[i] / largest * INT8_MAX));
    }
    packed.scale = 1 / std::sqrt(dot_product(packed, packed));
  }
  return packed;
}

float cosine(const PackedVector& a, const PackedVector& b) {
  return a.scale * b.scale * dot_product(a, b);
}

SignBits sign_bits(const Embedding& embedding) {
  SignBits bits{};
  for (size_t i = 0; i < k_dimensions; ++i) {
    bits[i / 64] |= uint64_t{embedding[i] > 0} << (i % 64);
  }
  return bits;
}

void hamming_distances(const SignBits& query, std::span<const SignBits> rows, std::span<uint16_t> distances) {
  best_kernels().hamming_distances(query, rows, distances.first(rows.size()).data());
}

} // namespace lumen::encoder
