#include "encoder/model.hpp"

#include <doctest/doctest.h>

#include <random>
#include <string>

using namespace lumen::encoder;

namespace {

// Each piece as "spelling=the text that it stands for ".
std::string describe(std::string_view text, size_t most = SIZE_MAX) {
  std::string description;
  for (const Piece& piece : word_pieces(text, most)) {
    description.append(model().vocabulary.spelling_of(piece.id)).append("=");
    description.append(text.substr(piece.begin, piece.end - piece.begin)).append(" ");
  }
  return description;
}

} // namespace

TEST_CASE("a piece knows the bytes that it came from") {
  CHECK(describe("  Café, REDIS!") == "cafe=Café ,=, red=RED ##is=IS !=! ");
  CHECK(describe("中文ok") == "中=中 文=文 ok=ok ");
  CHECK(describe("a b🙂c d") == "a=a [UNK]=b🙂c d=d ");
  CHECK(describe("한") == "ᄒ=한 ##ᅡ=한 ##ᆫ=한 ");
  CHECK(describe("ta\xff\xc3"
                 "ble \xe4\xb8") == "table=ta\xff\xc3"
                                    "ble ");
}

TEST_CASE("a word of any length is one unknown piece") {
  const std::string word(100'000, 'x');
  CHECK(describe(word + " end") == "[UNK]=" + word + " end=end ");
}

TEST_CASE("every piece of the vocabulary is found by its spelling") {
  const Vocabulary& vocabulary = model().vocabulary;
  size_t found = 0;
  for (size_t id = 0; id < k_vocabulary_size; ++id) {
    found += vocabulary.slots[vocabulary.slot_of(vocabulary.spelling_of(static_cast<PieceId>(id)))] == id ? 1 : 0;
  }
  CHECK(found == k_vocabulary_size);
}

TEST_CASE("the pieces of any bytes lie in order inside them, and a limit keeps the first ones") {
  std::mt19937 random(1);
  const std::string parts[] = {"un", "Table", "xq", " ",    ".",    "é",    "\u0301",
                               "語", "한",    "🙂", "\xff", "\xe4", "\x01", "ᾂ"};
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (auto count = random() % 20; count > 0; --count) {
      text += parts[random() % std::size(parts)];
    }
    CAPTURE(text);
    const std::vector<Piece> pieces = word_pieces(text);
    uint32_t begin = 0;
    for (const Piece& piece : pieces) {
      CHECK((begin <= piece.begin && piece.begin < piece.end && piece.end <= text.size()));
      begin = piece.begin;
    }
    const size_t most = random() % 12;
    CHECK(word_pieces(text, most).size() == std::min(most, pieces.size()));
    CHECK(describe(text).starts_with(describe(text, most)));
  }
}
