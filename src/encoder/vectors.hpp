#pragma once

#include "encoder/encoder.hpp"

// The small forms in which embeddings are stored and compared.
namespace lumen::encoder {

// `scale` times `values` has unit length.
struct PackedVector {
  float scale;
  std::array<int8_t, k_dimensions> values;
};

PackedVector pack(const Embedding& embedding);

// The vector that the model starts from, before it reads any context.
PackedVector out_of_context(PieceId piece);

// Within 0.003 of the embeddings' own.
float cosine(const PackedVector& a, const PackedVector& b);

// A bit for each dimension, set where it is positive.
using SignBits = std::array<uint64_t, k_dimensions / 64>;

SignBits sign_bits(const Embedding& embedding);

// The likeliest direction of an embedding with those signs. Its cosines are about four fifths of the embedding's.
PackedVector unfold(const SignBits& signs);

// Writes how many bits of each row differ from the query's. `distances` must be at least as long as `rows`.
void hamming_distances(const SignBits& query, std::span<const SignBits> rows, std::span<uint16_t> distances);

} // namespace lumen::encoder
