#include "transfer/conversations/records.hpp"

#include "base/format.hpp"
#include "base/surrogates.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>
#include <utility>

#include <zstd.h>

namespace lumen {
namespace {

// Claude Code keeps a tool's output under the same keys as words. These quotes cannot stand inside a string.
constexpr std::string_view k_tool_result = R"("type":"tool_result")";

class Decompressor {
public:
  explicit Decompressor(const Path& file) : m_file(file), m_source(open_file(file)) {}

  size_t read(std::span<char> buffer) {
    ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
    while (out.pos == 0) {
      if (m_in.pos == m_in.size) {
        m_in = {m_packed.data(), m_source(m_packed), 0};
      }
      if (m_in.size == 0 && m_is_between_frames) {
        break;
      }
      const size_t code = ZSTD_decompressStream(m_context.get(), &out, &m_in);
      if (ZSTD_isError(code) != 0 || (m_in.size == 0 && out.pos == 0)) {
        fail(ErrorCode::damaged, "cannot decompress {}: {}", to_utf8(m_file),
             std::string_view(ZSTD_isError(code) != 0 ? ZSTD_getErrorName(code) : "it ends too early"));
      }
      m_is_between_frames = code == 0;
    }
    return out.pos;
  }

private:
  Path m_file;
  ByteSource m_source;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> m_context{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<char> m_packed = std::vector<char>(ZSTD_DStreamInSize());
  ZSTD_inBuffer m_in{};
  bool m_is_between_frames = true;
};

} // namespace

ByteSource open_transcript(const Path& file, int64_t offset) {
  if (file.extension() == ".zst") {
    return [packed = std::make_shared<Decompressor>(file)](std::span<char> buffer) { return packed->read(buffer); };
  }
  return open_file(file, offset);
}

RecordReader::Step RecordReader::next(Json& record) {
  if (m_unread.empty()) {
    m_unread = {m_chunk.data(), m_source(m_chunk)};
  }
  if (m_unread.empty()) {
    if (m_kept.empty()) {
      return Step::end;
    }
    record = take_record();
    return Step::record;
  }
  const size_t end = m_framing == Framing::lines ? m_unread.find('\n') : std::string_view::npos;
  thin(m_unread.substr(0, end));
  const size_t size = end == std::string_view::npos ? m_unread.size() : end + 1;
  m_unread.remove_prefix(size);
  m_bytes_read += size;
  if (end == std::string_view::npos) {
    return Step::more;
  }
  m_bytes_in_lines = m_bytes_read;
  record = take_record();
  return Step::record;
}

void RecordReader::thin(std::string_view piece) {
  for (size_t at = 0; at < piece.size() && !m_state.is_too_long;) {
    if (m_state.in_string) {
      at = pass_string(piece, at);
    } else {
      pass_structure(piece[at++]);
    }
    m_state.is_too_long = m_kept.size() > k_longest_record;
  }
}

// Returns where it stopped: after the closing quote, or at the end of the piece.
size_t RecordReader::pass_string(std::string_view piece, size_t at) {
  const size_t from = at + (m_state.after_backslash ? 1 : 0);
  const auto is_escaped = [&](size_t place) {
    size_t start = place;
    while (start > from && piece[start - 1] == '\\') {
      --start;
    }
    return (place - start) % 2 == 1;
  };
  size_t end = piece.find('"', from);
  while (end != std::string_view::npos && is_escaped(end)) {
    end = piece.find('"', end + 1);
  }
  end = std::min(end, piece.size());
  m_state.after_backslash = is_escaped(end);
  if (!m_state.dropped_depth) {
    const size_t room = m_state.string_start + k_longest_said - m_kept.size();
    m_kept += piece.substr(at, std::min(end - at, room));
    m_state.is_string_cut = m_state.is_string_cut || end - at > room;
  }
  if (end == piece.size()) {
    return end;
  }
  end_string();
  return end + 1;
}

void RecordReader::end_string() {
  m_state.in_string = false;
  if (m_state.dropped_depth) {
    return;
  }
  if (std::exchange(m_state.is_string_cut, false)) {
    // Neither an escape nor a key, which redaction must see whole, has a space or the start of a wide character.
    const auto is_safe = [](char byte) { return byte == ' ' || static_cast<unsigned char>(byte) >= 0xC0; };
    size_t size = m_kept.size() - 1;
    while (size > m_state.string_start && !is_safe(m_kept[size])) {
      --size;
    }
    m_kept.resize(size);
    m_kept += formatted(" [cut at {} MiB]", k_longest_said >> 20U);
  }
  m_kept += '"';
}

void RecordReader::pass_structure(char byte) {
  m_state.in_string = byte == '"';
  if (auto& depth = m_state.dropped_depth) {
    if (*depth > 0 || (byte != ',' && byte != '}')) {
      *depth += byte == '{' || byte == '[' ? 1 : 0;
      *depth -= *depth > 0 && (byte == '}' || byte == ']') ? 1 : 0;
      return;
    }
    depth.reset();
  }
  if (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t') {
    return;
  }
  if (byte == ':' && m_kept.ends_with('"')) {
    const size_t start = m_state.string_start;
    if (!std::ranges::contains(m_keys, std::string_view(m_kept).substr(start, m_kept.size() - 1 - start))) {
      m_kept.resize(start);
      m_kept += "\":0";
      m_state.dropped_depth = 0;
      return;
    }
  }
  m_kept += byte;
  m_state.string_start = byte == '"' ? m_kept.size() : m_state.string_start;
}

Json RecordReader::take_record() {
  Json record;
  if (!m_state.is_too_long && !m_kept.empty() && !m_kept.contains(k_tool_result)) {
    mend_surrogates(m_kept);
    if (!is_valid_utf8(m_kept)) {
      m_kept = repair_utf8(m_kept);
    }
    try {
      record = parse_json(m_kept);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a bad line must not hide the others.
    }
  }
  m_kept.clear();
  m_state = {};
  return record;
}

} // namespace lumen
