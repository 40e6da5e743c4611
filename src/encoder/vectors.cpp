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

PackedVector with_unit_length(PackedVector packed) {
  const float square = dot_product(packed, packed);
  packed.scale = square > 0 ? 1 / std::sqrt(square) : 0;
  return packed;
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
  }
  return with_unit_length(packed);
}

PackedVector out_of_context(PieceId piece) {
  return with_unit_length({.values = model().pieces.at(piece).values});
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

PackedVector unfold(const SignBits& signs) {
  PackedVector packed{};
  for (size_t i = 0; i < k_dimensions; ++i) {
    packed.values[i] = ((signs[i / 64] >> (i % 64)) & 1U) != 0 ? 1 : -1;
  }
  return with_unit_length(packed);
}

void hamming_distances(const SignBits& query, std::span<const SignBits> rows, std::span<uint16_t> distances) {
  best_kernels().hamming_distances(query, rows, distances.first(rows.size()).data());
}

} // namespace lumen::encoder
