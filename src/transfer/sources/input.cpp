#include "transfer/sources/input.hpp"

#include "base/format.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "project/workspace.hpp"

#include <utility>

namespace lumen {
namespace {

ByteSource plain_text(ByteSource bytes) {
  return [source = decoded(std::move(bytes)), previous = '\0'](std::span<char> buffer) mutable {
    size_t kept = 0;
    for (size_t size = 1; kept == 0 && size > 0;) {
      size = source(buffer);
      for (const char byte : buffer.first(size)) {
        if (std::exchange(previous, byte) != '\r' || byte != '\n') {
          buffer[kept++] = byte == '\r' ? '\n' : byte;
        }
      }
    }
    return kept;
  };
}

} // namespace

Input::Input(std::string_view name, const SourceOptions& options)
    : m_path(name == "-" ? Path() : options.environment.resolve(name)),
      m_name(name == "-" ? "the input" : to_utf8(m_path)), m_options(&options) {
  if (std::error_code missing; m_path.empty() || !fs::is_regular_file(m_path, missing)) {
    m_pipe = std::make_shared<Pipe>(m_path.empty() ? ByteSource(read_input) : open_file(m_path));
    m_path.clear();
  }
}

ByteSource Input::bytes(bool holds) const {
  constexpr size_t most_held = size_t{256} << 20U;
  if (!m_pipe) {
    return open_file(m_path);
  }
  return [pipe = m_pipe, holds, at = size_t{0}](std::span<char> buffer) mutable {
    size_t size = at < pipe->held.size() ? pipe->held.copy(buffer.data(), buffer.size(), at) : 0;
    if (size == 0) {
      size = pipe->rest(buffer);
      pipe->held.append(buffer.data(), holds ? size : 0);
    }
    if (pipe->held.size() > most_held) {
      fail(ErrorCode::invalid, "this format is read twice, so past 256 MiB it must come as a file and not by a pipe");
    }
    at += size;
    return size;
  };
}

ByteSource Input::look() const {
  return plain_text(bytes(true));
}

ByteSource Input::read() const {
  return plain_text([source = bytes(false), total = m_pipe ? 0 : fs::file_size(m_path), done = size_t{0},
                     &progress = m_options->progress](std::span<char> buffer) mutable {
    progress("Importing", done, total);
    const size_t size = source(buffer);
    done += size;
    return size;
  });
}

std::string identity_of(const Path& file, const Environment& environment) {
  if (file.empty()) {
    return "-";
  }
  const Path real = fs::canonical(file);
  const auto workspace =
      find_workspace(is_folder(real) ? real : real.parent_path(), environment, [](const Path&) { return false; });
  const std::string identity =
      !workspace ? to_utf8(real)
                 : formatted("{}/{}", workspace->remote.empty() ? to_utf8(workspace->main_root) : workspace->remote,
                             real == workspace->root ? "" : to_utf8(real.lexically_relative(workspace->root)));
  const std::string plain = replace_all(identity, "\\", "/");
  return plain.ends_with('/') ? plain.substr(0, plain.size() - 1) : plain;
}

Time modified_time(const Path& file) {
  std::error_code missing;
  const fs::file_time_type time = fs::last_write_time(file, missing);
  return missing ? Time() : std::chrono::floor<std::chrono::milliseconds>(fs::file_time_type::clock::to_sys(time));
}

} // namespace lumen
