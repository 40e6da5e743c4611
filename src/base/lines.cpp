#include "base/lines.hpp"

#include "base/format.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <utility>

namespace lumen {
namespace {

constexpr size_t k_kept_end = 256;

bool append_chunk(const ByteSource& source, std::string& buffer) {
  std::array<char, 32768> chunk;
  const size_t size = source(chunk);
  buffer.append(chunk.data(), size);
  return size > 0;
}

class Decoder {
public:
  explicit Decoder(ByteSource source) : m_source(std::move(source)) {
    while (m_raw.size() < 3 && append_chunk(m_source, m_raw)) {
    }
    if (m_raw.starts_with("\xFF\xFE") || m_raw.starts_with("\xFE\xFF")) {
      m_high_byte = m_raw[0] == '\xFE' ? 0 : 1;
      m_raw.erase(0, 2);
    } else if (m_raw.starts_with("\xEF\xBB\xBF")) {
      m_raw.erase(0, 3);
    }
    convert();
  }

  size_t operator()(std::span<char> buffer) {
    while (m_text.empty() && append_chunk(m_source, m_raw)) {
      convert();
    }
    if (m_text.empty() && !m_raw.empty()) {
      fail(ErrorCode::invalid, "the UTF-16 text ends inside a character");
    }
    const size_t size = m_text.copy(buffer.data(), buffer.size());
    m_text.erase(0, size);
    return size;
  }

private:
  void convert() {
    if (!m_high_byte) {
      m_text = std::exchange(m_raw, {});
      return;
    }
    const auto byte = [&](size_t at) { return static_cast<unsigned>(static_cast<unsigned char>(m_raw[at])); };
    std::u16string units;
    for (size_t at = 0; at + 1 < m_raw.size(); at += 2) {
      units += static_cast<char16_t>(byte(at + *m_high_byte) << 8U | byte(at + 1 - *m_high_byte));
    }
    // The first half of a surrogate pair waits for the next chunk.
    if (!units.empty() && (units.back() & 0xFC00U) == 0xD800U) {
      units.pop_back();
    }
    m_raw.erase(0, units.size() * 2);
    try {
      m_text = utf8::utf16to8(units);
    } catch (const utf8::exception&) {
      fail(ErrorCode::invalid, "the text is not valid UTF-16");
    }
  }

  ByteSource m_source;
  std::optional<size_t> m_high_byte; // Within a UTF-16 unit; absent for UTF-8.
  std::string m_raw;
  std::string m_text;
};

} // namespace

ByteSource open_file(const Path& path, int64_t offset) {
  auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  if (!*file || (offset != 0 && !file->seekg(offset))) {
    fail_with_errno("read", to_utf8(path));
  }
  return [file, path](std::span<char> buffer) {
    if (file->read(buffer.data(), static_cast<std::streamsize>(buffer.size())).bad()) {
      fail_with_errno("read", to_utf8(path));
    }
    return static_cast<size_t>(file->gcount());
  };
}

ByteSource decoded(ByteSource source) {
  return Decoder(std::move(source));
}

std::string read_all(const ByteSource& source, size_t limit, std::string_view name) {
  std::string text;
  while (append_chunk(source, text)) {
    if (text.size() > limit) {
      fail(ErrorCode::invalid, "{} is over the limit of {} KiB", name, limit / 1024);
    }
  }
  return text;
}

ByteSource from_memory(std::string_view bytes) {
  return [bytes](std::span<char> buffer) mutable {
    const size_t size = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(size);
    return size;
  };
}

std::string decode_text(std::string_view bytes, size_t limit, std::string_view name) {
  return read_all(decoded(from_memory(bytes)), limit, name);
}

std::optional<std::string> read_text_file(const Path& path, size_t limit) {
  const auto bytes = read_file(path, limit);
  return bytes ? std::optional(decode_text(*bytes, limit, to_utf8(path))) : std::nullopt;
}

std::optional<Line> LineReader::next() {
  bool is_cut = false;
  size_t end = m_buffer.find('\n', m_begin);
  while (end == std::string::npos) {
    m_buffer.erase(0, std::exchange(m_begin, 0));
    if (m_buffer.size() > m_limit + k_kept_end) {
      m_buffer.erase(m_limit, m_buffer.size() - m_limit - k_kept_end);
      is_cut = true;
    }
    const size_t searched = m_buffer.size();
    if (append_chunk(m_source, m_buffer)) {
      end = m_buffer.find('\n', searched);
    } else if (m_buffer.empty()) {
      return std::nullopt;
    } else {
      end = m_buffer.size();
    }
  }
  std::string_view text = std::string_view(m_buffer).substr(m_begin, end - m_begin);
  m_begin = std::min(end + 1, m_buffer.size());
  text.remove_suffix(text.ends_with('\r') ? 1 : 0);
  return Line{text, is_cut || text.size() > m_limit};
}

} // namespace lumen
