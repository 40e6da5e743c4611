#pragma once

#include "base/json.hpp"
#include "base/lines.hpp"

#include <vector>

// Reads the JSON records of a transcript in little memory. Most of its bytes are tool output and images, in lines of
// any length, so the members that nobody asks for are dropped as they pass and only the rest is parsed.
namespace lumen {

inline constexpr size_t k_longest_said = size_t{4} << 20U;
inline constexpr size_t k_longest_record = size_t{8} << 20U;

// From `offset` on, or for a name that ends in .zst, decompressed from its start.
ByteSource open_transcript(const Path& file, int64_t offset);

enum class Framing { lines, whole };

class RecordReader {
public:
  // `keys` are the members to keep, at any depth.
  RecordReader(ByteSource source, std::span<const std::string_view> keys, Framing framing)
      : m_source(std::move(source)), m_keys(keys), m_framing(framing) {}

  enum class Step {
    record,
    more, // A piece of a long line went by. The caller gets its turn to report progress or to stop.
    end,
  };

  // A record is null if it is not JSON, holds the result of a tool, or is over the limit without what was dropped.
  // A longer string than k_longest_said is cut, and says so.
  Step next(Json& record);

  size_t bytes_read() const { return m_bytes_read; }

  // Leaves out a last line that has no line end, which its writer may not have finished.
  size_t bytes_in_lines() const { return m_bytes_in_lines; }

private:
  void thin(std::string_view piece);
  size_t pass_string(std::string_view piece, size_t at);
  void end_string();
  void pass_structure(char byte);
  Json take_record();

  ByteSource m_source;
  std::span<const std::string_view> m_keys;
  Framing m_framing;
  std::vector<char> m_chunk = std::vector<char>(size_t{64} << 10U);
  std::string_view m_unread;
  size_t m_bytes_read = 0;
  size_t m_bytes_in_lines = 0;
  std::string m_kept;

  struct {
    bool in_string = false;
    bool after_backslash = false;
    bool is_string_cut = false;
    bool is_too_long = false;
    size_t string_start = 0;
    std::optional<size_t> dropped_depth; // Present inside a value that is dropped.
  } m_state;
};

} // namespace lumen
