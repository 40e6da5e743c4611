#include "encoder/encoder.hpp"

#include "base/format.hpp"
#include "encoder/kernels.hpp"
#include "encoder/team.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace lumen::encoder {
namespace {

constexpr size_t k_row_blocks = k_dimensions / k_block_size;
constexpr size_t k_inner_blocks = k_inner_size / k_block_size;
constexpr size_t k_head_width = 3 * k_head_size;

// Enough rows to pay for reading a layer's weights, and few enough to be shared out evenly.
constexpr size_t k_batch_rows = 12;

size_t round_up(size_t value, size_t unit) {
  return (value + unit - 1) / unit * unit;
}

// Uninitialised, and starting on a cache line.
class AlignedFloats {
public:
  explicit AlignedFloats(size_t count) : m_floats(new float[count + k_line / sizeof(float)]) {}

  float* data() const { return m_floats.get() + -reinterpret_cast<uintptr_t>(m_floats.get()) % k_line / sizeof(float); }

private:
  static constexpr size_t k_line = 64;

  std::unique_ptr<float[]> m_floats;
};

// One text on its way through the model, with a row for each piece. Each layer has two steps: attention, which is
// shared out by head, and the rest, which is shared out by row. No result depends on who computed it.
class Pass {
public:
  Pass(std::span<const Piece> pieces, Threads threads, const Kernels& kernels)
      : m_team(threads), m_kernels(kernels), m_pieces(pieces) {
    // Attention reads the rows that pad its last tile, and ignores what comes of them.
    for (const Strided<float>& head : m_heads) {
      std::fill(head[m_count], head[m_padded_count], 0.0F);
    }
  }

  Embedding run(std::span<Embedding> in_context) {
    for_batches([&](Batch batch) {
      look_up(batch);
      prepare_attention(batch, m_model.layers.front());
    });
    for (size_t index = 0; index < k_layers; ++index) {
      const Layer& layer = m_model.layers[index];
      m_team.run(k_heads, [&](size_t head, size_t member) { attend(layer, head, m_heads[member]); });
      for_batches([&](Batch batch) {
        merge_heads(batch, layer);
        feed_forward(batch, layer);
        if (index + 1 < k_layers) {
          prepare_attention(batch, m_model.layers[index + 1]);
        }
      });
    }
    for (size_t piece = 0; piece < std::min(in_context.size(), m_pieces.size()); ++piece) {
      std::copy_n(m_state[piece + 1], k_dimensions, in_context[piece].begin());
    }
    return unit_mean();
  }

private:
  struct Batch {
    size_t first;
    size_t count;
  };

  template <typename Task>
  void for_batches(const Task& task) {
    const size_t batches = round_up(m_count, m_team.size() * k_batch_rows) / k_batch_rows;
    m_team.run(batches, [&](size_t index, size_t /*member*/) {
      const size_t first = m_count * index / batches;
      task(Batch{first, m_count * (index + 1) / batches - first});
    });
  }

  void look_up(Batch batch) {
    for (size_t row = batch.first; row < batch.first + batch.count; ++row) {
      const PieceId id = row == 0 ? k_start_id : row == m_count - 1 ? k_end_id : m_pieces[row - 1].id;
      const PieceRow& piece = m_model.pieces[id];
      Row sum = m_model.positions[row];
      for (size_t i = 0; i < k_dimensions; ++i) {
        sum[i] += piece.scale * static_cast<float>(piece.values[i]);
      }
      std::ranges::copy(sum, m_state[row]);
    }
    normalize(batch, m_model.text_type, m_model.input_norm);
  }

  void normalize(Batch batch, const Row& addend, const Norm& norm) {
    for (size_t row = batch.first; row < batch.first + batch.count; ++row) {
      m_kernels.normalize(m_state[row], addend, norm);
    }
  }

  // `inputs` has a run of blocks for each block of a row.
  void make_inputs(Batch batch, Strided<float> rows, const Row& balance, Strided<InputBlock> inputs) {
    for (size_t block = 0; block < k_row_blocks; ++block) {
      const size_t column = block * k_block_size;
      m_kernels.quantize({rows[batch.first] + column, rows.stride}, &balance[column], {inputs[block], batch.count});
    }
  }

  // Computes `result.stride` outputs from `column` on.
  template <size_t Outputs>
  void project(const InputBlock* inputs, size_t count, const Linear<k_dimensions, Outputs>& linear, size_t column,
               Strided<float> result) {
    m_kernels.multiply({inputs,
                        count,
                        k_row_blocks,
                        linear.panels[column / k_panel_width],
                        result.stride / k_panel_width,
                        {&linear.bias[column], 0},
                        result});
  }

  template <size_t Inputs>
  void add_and_normalize(Batch batch, const InputBlock* inputs, const Linear<Inputs, k_dimensions>& linear,
                         const Norm& norm) {
    float* const state = m_state[batch.first];
    m_kernels.multiply({inputs,
                        batch.count,
                        Inputs / k_block_size,
                        linear.panels[0],
                        k_dimensions / k_panel_width,
                        {state, m_state.stride},
                        {state, m_state.stride}});
    normalize(batch, linear.bias, norm);
  }

  void prepare_attention(Batch batch, const Layer& layer) {
    make_inputs(batch, m_state, layer.heads.balance, {&m_inputs[batch.first], m_count});
  }

  void attend(const Layer& layer, size_t head, Strided<float> scratch) {
    project(m_inputs.data(), m_count, layer.heads, head * k_head_width, scratch);
    m_kernels.attend({scratch.first, scratch.stride}, m_count, {m_context[0] + head * k_head_size, m_context.stride});
  }

  void merge_heads(Batch batch, const Layer& layer) {
    InputBlock inputs[k_row_blocks * k_batch_rows];
    make_inputs(batch, m_context, layer.merge.balance, {inputs, batch.count});
    add_and_normalize(batch, inputs, layer.merge, layer.attention_norm);
  }

  void feed_forward(Batch batch, const Layer& layer) {
    InputBlock inputs[k_row_blocks * k_batch_rows];
    InputBlock inner[k_inner_blocks * k_batch_rows];
    alignas(64) float values[k_block_size * k_batch_rows];
    make_inputs(batch, m_state, layer.expand.balance, {inputs, batch.count});
    for (size_t block = 0; block < k_inner_blocks; ++block) {
      const size_t column = block * k_block_size;
      project(inputs, batch.count, layer.expand, column, {values, k_block_size});
      m_kernels.gelu({values, batch.count * k_block_size});
      m_kernels.quantize({values, k_block_size}, &layer.contract.balance[column],
                         {inner + block * batch.count, batch.count});
    }
    add_and_normalize(batch, inner, layer.contract, layer.output_norm);
  }

  Embedding unit_mean() const {
    Embedding sum{};
    for (size_t row = 0; row < m_count; ++row) {
      for (size_t i = 0; i < k_dimensions; ++i) {
        sum[i] += m_state[row][i];
      }
    }
    const float length = std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0F));
    for (float& value : sum) {
      value /= length;
    }
    return sum;
  }

  Team m_team;
  const Model& m_model = model();
  const Kernels& m_kernels;
  std::span<const Piece> m_pieces;
  size_t m_count = m_pieces.size() + 2;
  size_t m_padded_count = round_up(m_count, k_attention_rows);
  std::vector<InputBlock> m_inputs{m_count * k_row_blocks};
  // One allocation, which the C library keeps for the next text. Several would go back to the system and fault again.
  AlignedFloats m_floats{m_padded_count * 2 * (k_dimensions + k_head_width)};
  Strided<float> m_state{m_floats.data(), k_dimensions};
  Strided<float> m_context{m_state[m_padded_count], k_dimensions};
  std::array<Strided<float>, 2> m_heads{{{m_context[m_padded_count], k_head_width},
                                         {m_context[m_padded_count] + m_padded_count * k_head_width, k_head_width}}};
};

} // namespace

Embedding encode(std::span<const Piece> pieces, Threads threads, const Kernels& kernels,
                 std::span<Embedding> in_context) {
  if (pieces.size() > k_max_pieces - 2) {
    fail(ErrorCode::invalid, "cannot encode {} word pieces at once; the limit is {}", pieces.size(), k_max_pieces - 2);
  }
  if (std::ranges::any_of(pieces, [](const Piece& piece) { return piece.id >= k_vocabulary_size; })) {
    fail(ErrorCode::invalid, "cannot encode a word piece that is not in the vocabulary");
  }
  return Pass(pieces, threads, kernels).run(in_context);
}

Embedding encode(std::span<const Piece> pieces, Threads threads, std::span<Embedding> in_context) {
  return encode(pieces, threads, best_kernels(), in_context);
}

} // namespace lumen::encoder
