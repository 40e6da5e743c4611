#include "base/files.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "encoder/kernels.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

using namespace lumen;
using namespace lumen::encoder;

namespace {

struct Case {
  std::string text;
  std::vector<PieceId> pieces;
  Embedding vector;
};

// make_reference.py writes the file.
std::vector<Case> reference_cases() {
  const std::string lines = read_file("reference.jsonl").value();
  std::vector<Case> cases;
  for (const std::string_view line : split(trim(lines), '\n')) {
    const Json entry = parse_json(line);
    cases.push_back({entry.at("text").get<std::string>(), entry.at("pieces").get<std::vector<PieceId>>(),
                     entry.at("vector").get<Embedding>()});
  }
  return cases;
}

double dot(const Embedding& a, const Embedding& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

} // namespace

TEST_CASE("word pieces equal the reference tokenizer's") {
  for (const Case& expected : reference_cases()) {
    CAPTURE(expected.text);
    std::vector<PieceId> ids;
    for (const Piece& piece : word_pieces(expected.text)) {
      ids.push_back(piece.id);
    }
    CHECK(ids == expected.pieces);
  }
}

TEST_CASE("every set of kernels gives the reference model's vectors") {
  const std::vector<Case> cases = reference_cases();
  for (const Kernels& kernels : supported_kernels()) {
    const std::string name = kernels.name;
    CAPTURE(name);
    double sum = 0;
    for (const Case& expected : cases) {
      CAPTURE(expected.text);
      const Embedding vector = encode(word_pieces(expected.text, k_max_pieces - 2), Threads::two, kernels);
      const double likeness = dot(vector, expected.vector) / std::sqrt(dot(expected.vector, expected.vector));
      CHECK(dot(vector, vector) == doctest::Approx(1));
      CHECK(likeness > 0.99);
      sum += likeness;
    }
    CHECK(sum / static_cast<double>(cases.size()) > 0.998);
  }
}
