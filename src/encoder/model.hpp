#pragma once

#include "encoder/encoder.hpp"
#include "encoder/vocabulary.hpp"

// all-MiniLM-L6-v2, laid out as the kernels read it. The build writes one Model to a file and links that in.
namespace lumen::encoder {

inline constexpr size_t k_layers = 6;
inline constexpr size_t k_heads = 12;
inline constexpr size_t k_head_size = k_dimensions / k_heads;
inline constexpr size_t k_inner_size = 4 * k_dimensions;

// Matrix products multiply bytes. Weights and inputs are cut into blocks with a scale each, and blocks into quads.
//
// AVX2 goes twice as fast if it may keep its sums in 16 bits: one for the first two products of every quad of a block,
// and one for the last two. So each of those halves of a block is scaled to a Euclidean length of at most
// k_max_half_length. By the Cauchy-Schwarz inequality no sum can then pass its square, which fits.
inline constexpr size_t k_block_size = 128;
inline constexpr size_t k_quad = 4;
inline constexpr int k_max_half_length = 181;
static_assert(k_max_half_length * k_max_half_length <= INT16_MAX);

// x86 wants one factor unsigned, so there this is added to each input. Its instruction saturates the sum of a pair of
// products, which no pair of weights that adds up to k_max_pair_sum or less can make it do.
inline constexpr int k_input_offset = 128;
inline constexpr int k_max_pair_sum = INT16_MAX / UINT8_MAX;

inline constexpr size_t k_panel_width = 16;

// The weights from one block of inputs to a panel of outputs.
struct alignas(64) WeightBlock {
  int16_t negated_half_sums[k_panel_width][2]; // To take k_input_offset out again.
  float scales[k_panel_width];
  int8_t values[k_block_size / k_quad][k_panel_width][k_quad];
};

template <size_t Inputs, size_t Outputs>
struct Linear {
  // Each input is multiplied by this before it is rounded, and its weights have been divided by it. That spends the
  // precision on the inputs that count, and not on the few huge ones that the weights all but ignore.
  std::array<float, Inputs> balance;
  std::array<float, Outputs> bias;
  WeightBlock panels[Outputs / k_panel_width][Inputs / k_block_size];
};

using Row = std::array<float, k_dimensions>;

struct Norm {
  Row gain;
  Row bias;
};

struct Layer {
  Linear<k_dimensions, 3 * k_dimensions> heads; // For each head in turn: its queries, keys and values.
  Linear<k_dimensions, k_dimensions> merge;
  Norm attention_norm;
  Linear<k_dimensions, k_inner_size> expand;
  Linear<k_inner_size, k_dimensions> contract;
  Norm output_norm;
};

struct PieceRow {
  float scale;
  std::array<int8_t, k_dimensions> values;
};

struct Model {
  std::array<Layer, k_layers> layers;
  Norm input_norm;
  Row text_type;
  std::array<Row, k_max_pieces> positions;
  Vocabulary vocabulary;
  std::array<PieceRow, k_vocabulary_size> pieces;
};

const Model& model();

} // namespace lumen::encoder
