// Run by the build: turns the published model into the bytes of one Model. The same on every machine.
//
// Usage: pack_model MODEL.safetensors VOCAB.txt OUTPUT

#include "base/files.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "encoder/model.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>

namespace lumen::encoder {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors and the packed model are little-endian");

using Tensor = std::vector<float>;

std::string read_input(const std::string& path) {
  std::optional<std::string> bytes = read_file(to_path(path), size_t{128} << 20U);
  if (!bytes) {
    fail(ErrorCode::not_found, "{} does not exist", path);
  }
  return std::move(*bytes);
}

// A safetensors file: the size of a JSON header, the header, then the data. The build has checked its hash.
class Tensors {
public:
  explicit Tensors(std::string bytes) : m_bytes(std::move(bytes)) {
    uint64_t size = 0;
    std::memcpy(&size, m_bytes.data(), sizeof size);
    m_header = parse_json(std::string_view(m_bytes).substr(sizeof size, size));
    m_data = sizeof size + size;
  }

  Tensor get(const std::string& name) const {
    const Json& offsets = m_header.at(name).at("data_offsets");
    const auto begin = offsets.at(0).get<size_t>();
    Tensor tensor((offsets.at(1).get<size_t>() - begin) / sizeof(float));
    m_bytes.copy(reinterpret_cast<char*>(tensor.data()), tensor.size() * sizeof(float), m_data + begin);
    return tensor;
  }

private:
  std::string m_bytes;
  Json m_header;
  size_t m_data = 0;
};

template <size_t Size>
void copy_row(const Tensor& tensor, size_t row, std::array<float, Size>& target) {
  std::copy_n(&tensor.at(row * Size), Size, target.begin());
}

float byte_scale(std::span<const float> values) {
  float largest = 0x1p-60F;
  for (const float value : values) {
    largest = std::max(largest, std::abs(value));
  }
  return largest / INT8_MAX;
}

int8_t to_byte(float value, float scale) {
  return static_cast<int8_t>(std::lrint(value / scale));
}

// Writes one output's weights at `scale`. Returns how many times too large they are for the limits in model.hpp.
float round_column(std::span<const float> weights, float scale, WeightBlock& block, size_t column) {
  std::array<int, 2> sums{};
  std::array<int, 2> squares{};
  int largest_pair = 0;
  for (size_t i = 0; i < k_block_size; i += 2) {
    int8_t* const pair = &block.values[i / k_quad][column][i % k_quad];
    pair[0] = to_byte(weights[i], scale);
    pair[1] = to_byte(weights[i + 1], scale);
    sums[i / 2 % 2] += pair[0] + pair[1];
    squares[i / 2 % 2] += pair[0] * pair[0] + pair[1] * pair[1];
    largest_pair = std::max(largest_pair, std::abs(pair[0] + pair[1]));
  }
  block.scales[column] = scale;
  for (size_t half = 0; half < 2; ++half) {
    block.negated_half_sums[column][half] = static_cast<int16_t>(-sums[half]);
  }
  return std::max(std::sqrt(static_cast<float>(std::max(squares[0], squares[1]))) / k_max_half_length,
                  static_cast<float>(largest_pair) / k_max_pair_sum);
}

void pack_column(std::span<const float> weights, WeightBlock& block, size_t column) {
  float scale = byte_scale(weights);
  for (float excess = 0; (excess = round_column(weights, scale, block, column)) > 1;) {
    scale *= excess + 0.001F;
  }
}

// The square root of each input's typical weight, which splits its range evenly between the two factors.
template <size_t Inputs>
void find_balance(const Tensor& weights, std::array<float, Inputs>& balance) {
  for (size_t i = 0; i < weights.size(); ++i) {
    balance[i % Inputs] += weights[i] * weights[i];
  }
  for (float& value : balance) {
    value = std::sqrt(std::sqrt(value * Inputs / static_cast<float>(weights.size())));
  }
}

// `weights` has a row of inputs for each output. The balance has been found.
template <size_t Inputs, size_t Outputs>
void pack_weights(Tensor weights, const Tensor& bias, Linear<Inputs, Outputs>& linear) {
  copy_row(bias, 0, linear.bias);
  for (size_t i = 0; i < weights.size(); ++i) {
    weights[i] /= linear.balance[i % Inputs];
  }
  for (size_t output = 0; output < Outputs; ++output) {
    for (size_t block = 0; block < Inputs / k_block_size; ++block) {
      pack_column({&weights.at(output * Inputs + block * k_block_size), k_block_size},
                  linear.panels[output / k_panel_width][block], output % k_panel_width);
    }
  }
}

template <size_t Inputs, size_t Outputs>
void pack_linear(const Tensors& tensors, const std::string& name, Linear<Inputs, Outputs>& linear) {
  Tensor weights = tensors.get(name + ".weight");
  find_balance(weights, linear.balance);
  pack_weights(std::move(weights), tensors.get(name + ".bias"), linear);
}

void pack_norm(const Tensors& tensors, const std::string& name, Norm& norm) {
  copy_row(tensors.get(name + ".LayerNorm.weight"), 0, norm.gain);
  copy_row(tensors.get(name + ".LayerNorm.bias"), 0, norm.bias);
}

Tensor by_head(const Tensors& tensors, const std::string& layer, std::string_view kind) {
  Tensor joined;
  for (size_t head = 0; head < k_heads; ++head) {
    for (const char* role : {"query", "key", "value"}) {
      const Tensor tensor = tensors.get(formatted("{}attention.self.{}.{}", layer, role, kind));
      const auto part = std::span(tensor).subspan(head * tensor.size() / k_heads, tensor.size() / k_heads);
      joined.insert(joined.end(), part.begin(), part.end());
    }
  }
  return joined;
}

void pack_layer(const Tensors& tensors, const std::string& name, Layer& layer) {
  // An error in a value costs more than one in a query or a key.
  find_balance(tensors.get(name + "attention.self.value.weight"), layer.heads.balance);
  pack_weights(by_head(tensors, name, "weight"), by_head(tensors, name, "bias"), layer.heads);
  pack_linear(tensors, name + "attention.output.dense", layer.merge);
  pack_norm(tensors, name + "attention.output", layer.attention_norm);
  pack_linear(tensors, name + "intermediate.dense", layer.expand);
  pack_linear(tensors, name + "output.dense", layer.contract);
  pack_norm(tensors, name + "output", layer.output_norm);
}

void pack_embeddings(const Tensors& tensors, Model& packed) {
  pack_norm(tensors, "embeddings", packed.input_norm);
  copy_row(tensors.get("embeddings.token_type_embeddings.weight"), 0, packed.text_type);
  const Tensor positions = tensors.get("embeddings.position_embeddings.weight");
  for (size_t position = 0; position < k_max_pieces; ++position) {
    copy_row(positions, position, packed.positions[position]);
  }
  const Tensor pieces = tensors.get("embeddings.word_embeddings.weight");
  for (size_t id = 0; id < k_vocabulary_size; ++id) {
    const std::span values(&pieces.at(id * k_dimensions), k_dimensions);
    PieceRow& row = packed.pieces[id];
    row.scale = byte_scale(values);
    std::ranges::transform(values, row.values.begin(), [&](float value) { return to_byte(value, row.scale); });
  }
}

void pack_vocabulary(std::string_view text, Vocabulary& vocabulary) {
  const std::vector<std::string_view> lines = split(text, '\n');
  uint32_t end = 0;
  for (size_t id = 0; id < k_vocabulary_size; ++id) {
    const std::string_view spelling = lines.at(id);
    for (const char byte : spelling) {
      vocabulary.spellings.at(end++) = byte;
    }
    vocabulary.offsets[id + 1] = end;
    vocabulary.slots[vocabulary.slot_of(spelling)] = static_cast<PieceId>(id);
    vocabulary.longest_spelling = std::max(vocabulary.longest_spelling, static_cast<uint32_t>(spelling.size()));
  }
}

void pack_model(const std::vector<std::string>& arguments) {
  if (arguments.size() != 3) {
    fail(ErrorCode::invalid, "usage: pack_model MODEL.safetensors VOCAB.txt OUTPUT");
  }
  const Tensors tensors(read_input(arguments[0]));
  const auto packed = std::make_unique<Model>();
  for (size_t index = 0; index < k_layers; ++index) {
    pack_layer(tensors, formatted("encoder.layer.{}.", index), packed->layers[index]);
  }
  pack_embeddings(tensors, *packed);
  pack_vocabulary(read_input(arguments[1]), packed->vocabulary);
  replace_file(to_path(arguments[2]), {reinterpret_cast<const char*>(packed.get()), sizeof(Model)}, fs::perms(0644));
}

} // namespace
} // namespace lumen::encoder

int main(int argc, char** argv) {
  try {
    lumen::encoder::pack_model(lumen::start_process(argc, argv));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pack_model: %s\n", error.what());
    return 1;
  }
}
