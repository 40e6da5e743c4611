#include "base/files.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"

#include <cerrno>
#include <fstream>

namespace lumen {

Path to_path(std::string_view utf8) {
  return std::u8string_view(reinterpret_cast<const char8_t*>(utf8.data()), utf8.size());
}

std::string to_utf8(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string to_generic_utf8(const Path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

bool is_inside(const Path& path, const Path& folder) {
  const Path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

void fail_with_errno(std::string_view verb, std::string_view subject) {
  const int cause = errno;
  fail(ErrorCode::system, "cannot {} {}: {}", verb, subject, std::generic_category().message(cause));
}

bool path_exists(const Path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

bool is_folder(const Path& path) {
  std::error_code unreachable;
  return fs::is_directory(path, unreachable);
}

bool is_same_file(const Path& a, const Path& b) {
  std::error_code unreachable;
  return fs::equivalent(a, b, unreachable);
}

std::optional<uint64_t> file_stamp(const Path& file) {
  constexpr std::chrono::seconds coarsest_file_time(2); // FAT's.
  std::error_code no_time;
  std::error_code no_size;
  const auto written = fs::last_write_time(file, no_time);
  const uintmax_t size = fs::file_size(file, no_size);
  if (no_time || no_size || std::chrono::abs(fs::file_time_type::clock::now() - written) < coarsest_file_time) {
    return std::nullopt;
  }
  return stable_hash(formatted("{} {}", static_cast<int64_t>(written.time_since_epoch().count()), size));
}

std::optional<std::string> read_file(const Path& path, size_t limit) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) {
    return std::nullopt;
  }
  if (error) {
    fail(ErrorCode::system, "cannot read {}: {}", to_utf8(path), error.message());
  }
  if (size > limit) {
    fail(ErrorCode::invalid, "{} is over the limit of {} KiB", to_utf8(path), limit / 1024);
  }
  std::string content(size, '\0');
  std::ifstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0); // One read takes it all.
  file.open(path, std::ios::binary);
  if (!file || file.read(content.data(), static_cast<std::streamsize>(size)).bad()) {
    fail_with_errno("read", to_utf8(path));
  }
  content.resize(static_cast<size_t>(file.gcount()));
  return content;
}

} // namespace lumen
