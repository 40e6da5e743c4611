#pragma once

#include "base/files.hpp"

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace lumen {

// Fills a buffer with what comes next and returns how much that was; 0 is the end.
using ByteSource = std::function<size_t(std::span<char>)>;

// Throws if the file cannot be opened.
ByteSource open_file(const Path& path, int64_t offset = 0);

// The bytes must outlive it.
ByteSource from_memory(std::string_view bytes);

// The source's text as UTF-8 without a byte order mark, also where the mark says that it is UTF-16.
ByteSource decoded(ByteSource source);

// Throws, calling the source `name`, as soon as it passes `limit` bytes.
std::string read_all(const ByteSource& source, size_t limit, std::string_view name);

// As `decoded`, for bytes that are in memory.
std::string decode_text(std::string_view bytes, size_t limit, std::string_view name);

// As read_file, and decoded.
std::optional<std::string> read_text_file(const Path& path, size_t limit = size_t{4} << 20U);

struct Line {
  std::string_view text; // Without its line ending. Valid until the next line is read.
  bool is_cut = false;   // The line was past the limit, and `text` may lack its middle.
};

// Splits a source of any size into lines, holding little more than `limit` bytes of one.
class LineReader {
public:
  LineReader(ByteSource source, size_t limit) : m_source(std::move(source)), m_limit(limit) {}

  std::optional<Line> next();

  // Whether the next line has been read from the source already.
  bool has_line() const { return m_buffer.find('\n', m_begin) != std::string::npos; }

private:
  ByteSource m_source;
  size_t m_limit;
  std::string m_buffer;
  size_t m_begin = 0;
};

} // namespace lumen
