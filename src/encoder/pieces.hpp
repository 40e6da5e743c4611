#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace lumen::encoder {

using PieceId = uint16_t;

// An entry of the model's vocabulary, and the bytes of the text that it stands for. The pieces of one character, such
// as the letters of a Korean syllable, share its bytes.
struct Piece {
  PieceId id;
  uint32_t begin;
  uint32_t end;
};

// The first `most` pieces of the text, as BERT's uncased tokenizer cuts it, without the markers for start and end.
// "[SEP]" and its like are plain text, and invalid bytes are skipped. Reads no further than it must.
// Marks and punctuation newer than the reference's Unicode tables count as such, where it sees unknown letters.
std::vector<Piece> word_pieces(std::string_view text, size_t most = SIZE_MAX);

} // namespace lumen::encoder
