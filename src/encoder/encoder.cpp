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

// How finely the work is shared out. The cuts are the same for one thread as for two, and so is the result.
constexpr size_t k_rows_per_task = 8;
constexpr size_t k_columns_per_task = 32;

// All that one text needs, in one allocation: the C library then keeps it for the next text, which spares page faults.
class Workspace {
public:
  explicit Workspace(size_t count)
      : m_rows((count + k_attention_rows - 1) / k_attention_rows * k_attention_rows),
        m_space(m_rows * k_row_bytes + k_alignment), m_memory(new std::byte[m_space]) {}

  // Room for `Width` values in each row. The parts together must not pass k_row_bytes.
  template <typename Value, size_t Width>
  Value* take() {
    const size_t bytes = m_rows * Width * sizeof(Value);
    auto* part = static_cast<Value*>(std::align(64, bytes, m_next, m_space));
    m_next = part + m_rows * Width;
    m_space -= bytes;
    return part;
  }

  size_t rows() const { return m_rows; }

private:
  static constexpr size_t k_row_bytes =
      2 * sizeof(Row) + 2 * k_block_size * sizeof(float) + (k_row_blocks + k_inner_blocks) * sizeof(InputBlock);
  static constexpr size_t k_alignment = 128;

  size_t m_rows;
  size_t m_space;
  std::unique_ptr<std::byte[]> m_memory;
  void* m_next = m_memory.get();
};

// One text on its way through the model, with a row for each piece.
class Pass {
public:
  Pass(std::span<const Piece> pieces, Threads threads, const Kernels& kernels)
      : m_team(threads), m_kernels(kernels), m_pieces(pieces) {
    // Attention reads the rows that pad the last tile, and ignores what comes of them.
    for (const Strided<float>& scratch : m_scratch) {
      std::fill(scratch[m_count], scratch[m_space.rows()], 0.0F);
    }
  }

  Embedding run() {
    for (size_t row = 0; row < m_count; ++row) {
      look_up(row);
    }
    normalize(m_model.text_type, m_model.input_norm, &m_model.layers.front().heads.balance);
    for (size_t index = 0; index < k_layers; ++index) {
      const Layer& layer = m_model.layers[index];
      attend(layer);
      add_to_state(m_inputs, layer.merge);
      normalize(layer.merge.bias, layer.attention_norm, &layer.expand.balance);
      expand(layer);
      add_to_state(m_inner, layer.contract);
      normalize(layer.contract.bias, layer.output_norm,
                index + 1 < k_layers ? &m_model.layers[index + 1].heads.balance : nullptr);
    }
    return unit_mean();
  }

private:
  void look_up(size_t row) {
    const PieceId id = row == 0 ? k_start_id : row == m_count - 1 ? k_end_id : m_pieces[row - 1].id;
    const PieceRow& piece = m_model.pieces.at(id);
    Row sum = m_model.positions[row];
    for (size_t i = 0; i < k_dimensions; ++i) {
      sum[i] += piece.scale * static_cast<float>(piece.values[i]);
    }
    std::ranges::copy(sum, m_state[row]);
  }

  template <typename Task>
  void for_rows(const Task& task) {
    m_team.run((m_count + k_rows_per_task - 1) / k_rows_per_task, [&](size_t index, size_t /*member*/) {
      const size_t first = index * k_rows_per_task;
      task(first, std::min(k_rows_per_task, m_count - first));
    });
  }

  void make_inputs(Strided<float> rows, size_t first, size_t count, const Row& balance) {
    for (size_t block = 0; block < k_row_blocks; ++block) {
      const size_t column = block * k_block_size;
      m_kernels.quantize({rows[first] + column, rows.stride}, &balance[column],
                         {m_inputs + block * m_count + first, count});
    }
  }

  // Also makes the state the input of the product that has `next_balance`, if one follows.
  void normalize(const Row& addend, const Norm& norm, const Row* next_balance) {
    for_rows([&](size_t first, size_t count) {
      for (size_t row = first; row < first + count; ++row) {
        m_kernels.normalize(m_state[row], addend, norm);
      }
      if (next_balance != nullptr) {
        make_inputs(m_state, first, count, *next_balance);
      }
    });
  }

  template <size_t Outputs>
  void project(const Linear<k_dimensions, Outputs>& linear, size_t column, size_t width, Strided<float> result) {
    m_kernels.multiply({m_inputs,
                        m_count,
                        k_row_blocks,
                        linear.panels[column / k_panel_width],
                        width / k_panel_width,
                        {&linear.bias[column], 0},
                        result});
  }

  // Leaves out the bias, which `normalize` adds.
  template <size_t Inputs>
  void add_to_state(const InputBlock* inputs, const Linear<Inputs, k_dimensions>& linear) {
    m_team.run(k_dimensions / k_columns_per_task, [&](size_t index, size_t /*member*/) {
      const size_t column = index * k_columns_per_task;
      float* const state = m_state[0] + column;
      m_kernels.multiply({inputs,
                          m_count,
                          Inputs / k_block_size,
                          linear.panels[column / k_panel_width],
                          k_columns_per_task / k_panel_width,
                          {state, m_state.stride},
                          {state, m_state.stride}});
    });
  }

  void attend(const Layer& layer) {
    m_team.run(k_heads, [&](size_t head, size_t member) {
      constexpr size_t width = 3 * k_head_size;
      const Strided<float> scratch = m_scratch[member];
      project(layer.heads, head * width, width, scratch);
      m_kernels.attend({scratch.first, scratch.stride}, m_count, {m_context[0] + head * k_head_size, m_context.stride});
    });
    for_rows([&](size_t first, size_t count) { make_inputs(m_context, first, count, layer.merge.balance); });
  }

  void expand(const Layer& layer) {
    m_team.run(k_inner_blocks, [&](size_t block, size_t member) {
      const size_t column = block * k_block_size;
      const Strided<float> scratch = m_scratch[member];
      project(layer.expand, column, k_block_size, scratch);
      m_kernels.gelu({scratch[0], scratch[m_count]});
      m_kernels.quantize({scratch.first, scratch.stride}, &layer.contract.balance[column],
                         {m_inner + block * m_count, m_count});
    });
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
  Workspace m_space{m_count};
  Strided<float> m_state{m_space.take<float, k_dimensions>(), k_dimensions};
  Strided<float> m_context{m_space.take<float, k_dimensions>(), k_dimensions};
  std::array<Strided<float>, 2> m_scratch{
      {{m_space.take<float, k_block_size>(), k_block_size}, {m_space.take<float, k_block_size>(), k_block_size}}};
  InputBlock* m_inputs = m_space.take<InputBlock, k_row_blocks>();
  InputBlock* m_inner = m_space.take<InputBlock, k_inner_blocks>();
};

} // namespace

Embedding encode(std::span<const Piece> pieces, Threads threads, const Kernels& kernels) {
  if (pieces.size() > k_max_pieces - 2) {
    fail(ErrorCode::invalid, "cannot encode {} word pieces at once; the limit is {}", pieces.size(), k_max_pieces - 2);
  }
  return Pass(pieces, threads, kernels).run();
}

Embedding encode(std::span<const Piece> pieces, Threads threads) {
  return encode(pieces, threads, best_kernels());
}

} // namespace lumen::encoder
