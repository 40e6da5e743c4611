#pragma once

#include "encoder/pieces.hpp"

#include <array>
#include <span>

namespace lumen::encoder {

inline constexpr size_t k_dimensions = 384;

// Counts the two markers that `encode` adds.
inline constexpr size_t k_max_pieces = 256;

// Has unit length.
using Embedding = std::array<float, k_dimensions>;

// `two` borrows the process's one helper thread, if it is free. The result is the same either way.
enum class Threads { one, two };

// The meaning of a text. Throws if there are more than `k_max_pieces - 2` pieces. Safe to call from any thread.
// `in_context` is empty or as long as `pieces`, and then receives what each piece means in this text, at any length.
Embedding encode(std::span<const Piece> pieces, Threads threads, std::span<Embedding> in_context = {});

} // namespace lumen::encoder
