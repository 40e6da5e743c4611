#include "encoder/kernels.hpp"
#include "lumen/error.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>
#include <random>

using namespace lumen;
using namespace lumen::encoder;

namespace {

std::vector<Piece> random_pieces(size_t count) {
  std::mt19937 random(count);
  std::vector<Piece> pieces(count);
  for (Piece& piece : pieces) {
    piece.id = static_cast<PieceId>(random() % k_vocabulary_size);
  }
  return pieces;
}

} // namespace

TEST_CASE("two threads give the same bits as one, whoever else is encoding") {
  const auto count_differences = [](size_t first) {
    int differences = 0;
    for (size_t count = first; count < 36; count += 3) {
      const std::vector<Piece> pieces = random_pieces(count);
      differences += encode(pieces, Threads::two) == encode(pieces, Threads::one) ? 0 : 1;
    }
    return differences;
  };
  CHECK(count_differences(0) == 0);
  auto other = std::async(std::launch::async, count_differences, 1);
  CHECK(count_differences(2) == 0);
  CHECK(other.get() == 0);
}

TEST_CASE("too many pieces, or one outside the vocabulary, are refused") {
  CHECK_THROWS_WITH_AS(encode(random_pieces(k_max_pieces - 1), Threads::one),
                       "cannot encode 255 word pieces at once; the limit is 254", Error);
  const Piece outside[] = {{k_vocabulary_size, 0, 1}};
  CHECK_THROWS_AS(encode(outside, Threads::one), Error);
}

TEST_CASE("a product does not overflow on the inputs that push its sums furthest") {
  const auto& panels = model().layers.back().contract.panels;
  const std::vector<float> balance(k_block_size, 1);
  const std::array<float, k_panel_width> zeros{};
  for (const Kernels& kernels : supported_kernels()) {
    double worst_error = 0;
    for (const auto& panel : panels) {
      const WeightBlock& weights = panel[0];
      for (size_t column = 0; column < k_panel_width; ++column) {
        // A sum is largest for an input that is parallel to the weights.
        const float sign = column % 2 == 0 ? 1 : -1;
        std::array<float, k_block_size> input{};
        for (size_t i = 0; i < k_block_size; ++i) {
          const int8_t weight = weights.values[i / k_quad][column][i % k_quad];
          input[i] = sign * static_cast<float>(weight);
        }
        InputBlock block{};
        std::array<float, k_panel_width> result{};
        kernels.quantize({input.data(), 0}, balance.data(), {&block, 1});
        kernels.multiply({&block, 1, 1, &weights, 1, {zeros.data(), 0}, {result.data(), 0}});
        const double expected =
            std::inner_product(input.begin(), input.end(), input.begin(), 0.0) * weights.scales[column] * sign;
        worst_error = std::max(worst_error, std::abs(result[column] / expected - 1));
      }
    }
    CHECK(worst_error < 0.02);
  }
}

TEST_CASE("packed vectors keep their cosines") {
  const Embedding first = encode(random_pieces(1), Threads::one);
  for (size_t count = 1; count < 20; ++count) {
    const Embedding other = encode(random_pieces(count), Threads::one);
    const float exact = std::inner_product(first.begin(), first.end(), other.begin(), 0.0F);
    CHECK(std::abs(cosine(pack(first), pack(other)) - exact) < 0.003);
  }
  CHECK(cosine(pack(first), pack(Embedding{})) == 0);
}

TEST_CASE("the Hamming distance counts the dimensions whose signs differ") {
  std::vector<size_t> order(k_dimensions);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(1));
  Embedding vector = encode(random_pieces(5), Threads::one);
  std::vector<SignBits> rows{sign_bits(vector)};
  for (const size_t dimension : order) {
    vector[dimension] = vector[dimension] > 0 ? -1 : 1;
    rows.push_back(sign_bits(vector));
  }
  std::vector<uint16_t> expected(rows.size());
  std::iota(expected.begin(), expected.end(), 0);

  std::vector<uint16_t> distances(rows.size());
  hamming_distances(rows.front(), rows, distances);
  CHECK(distances == expected);
  for (const Kernels& kernels : supported_kernels()) {
    std::ranges::fill(distances, 0);
    kernels.hamming_distances(rows.front(), rows, distances.data());
    CHECK(distances == expected);
  }
}
