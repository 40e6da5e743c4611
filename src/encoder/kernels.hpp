#pragma once

#include "encoder/model.hpp"
#include "encoder/vectors.hpp"

// The arithmetic of the model, compiled once for each instruction set.
namespace lumen::encoder {

// Inputs of a matrix product, rounded as model.hpp describes. Only the kernels that wrote a block can read it.
struct InputBlock {
  std::array<int8_t, k_block_size> values;
  float scale;
};

// Rows of floats that lie `stride` apart.
template <typename Float>
struct Strided {
  Float* first;
  size_t stride;

  Float* operator[](size_t row) const { return first + row * stride; }
};

// result = start + inputs × weights, for `rows` rows and `panels` panels of outputs.
struct Product {
  const InputBlock* inputs; // The first block of every row, then the second of every row, and so on.
  size_t rows;
  size_t blocks;
  const WeightBlock* weights;
  size_t panels;
  Strided<const float> start;
  Strided<float> result;
};

// `attend` works on this many rows at a time, so its inputs and outputs have room for a multiple of it.
inline constexpr size_t k_attention_rows = 4;

struct Kernels {
  const char* name;

  // Rounds one block of each row, times `balance`.
  void (*quantize)(Strided<const float> rows, const float* balance, std::span<InputBlock> blocks);

  void (*multiply)(const Product& product);

  // One head's attention. Each of the `count` rows of `head` holds a query, a key and a value.
  void (*attend)(Strided<const float> head, size_t count, Strided<float> result);

  // The size is a multiple of k_block_size.
  void (*gelu)(std::span<float> values);

  // Adds `addend` to the row, then applies layer normalisation.
  void (*normalize)(float* row, const Row& addend, const Norm& norm);

  void (*hamming_distances)(const SignBits& query, std::span<const SignBits> rows, uint16_t* distances);
};

// Those that this processor can run, fastest first. The last runs on any.
std::vector<Kernels> supported_kernels();

const Kernels& best_kernels();

Embedding encode(std::span<const Piece> pieces, Threads threads, const Kernels& kernels,
                 std::span<Embedding> in_context = {});

} // namespace lumen::encoder
