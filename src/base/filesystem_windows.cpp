#include "base/filesystem.hpp"
#include "base/wide_windows.hpp"

namespace lumen::fs {
namespace {

namespace standard = std::filesystem;

// Windows counts these from 1601.
using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
constexpr std::chrono::sys_days k_first_day = std::chrono::year(1601) / 1 / 1;

std::error_code outcome(bool has_worked) {
  return has_worked ? std::error_code() : std::error_code(static_cast<int>(GetLastError()), std::system_category());
}

template <typename Result>
Result or_throw(Result (*ask)(const path&, std::error_code&), const path& file) {
  std::error_code error;
  Result result = ask(file, error);
  if (error) {
    throw filesystem_error("cannot resolve the path", file, error);
  }
  return result;
}

// Other reparse points, such as OneDrive's, stand for the file itself.
bool names_another_file(const path& file) {
  const Handle handle(open_for_attributes(file, 0, FILE_FLAG_OPEN_REPARSE_POINT));
  FILE_ATTRIBUTE_TAG_INFO info{};
  return handle.is_open() &&
         GetFileInformationByHandleEx(handle.get(), FileAttributeTagInfo, &info, sizeof info) != 0 &&
         (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(info.ReparseTag) != 0;
}

} // namespace

path canonical(const path& file, std::error_code& error) {
  // It begins \\?\C:\ on a drive, and \\?\UNC\ on a share.
  const std::wstring name = final_name(file);
  if (name.size() < 6 || name[5] != L':') {
    return standard::canonical(file, error);
  }
  error.clear();
  return name.substr(4);
}

path canonical(const path& file) {
  return or_throw<path>(canonical, file);
}

path weakly_canonical(const path& file, std::error_code& error) {
  if (exists(file, error)) {
    return fs::canonical(file, error);
  }
  return file.has_relative_path() && file.has_parent_path()
             ? (fs::weakly_canonical(file.parent_path(), error) / file.filename()).lexically_normal()
             : file;
}

path weakly_canonical(const path& file) {
  return or_throw<path>(weakly_canonical, file);
}

file_status symlink_status(const path& file, std::error_code& error) {
  error.clear();
  return names_another_file(file) ? file_status(file_type::symlink) : status(file, error);
}

file_status symlink_status(const path& file) {
  return names_another_file(file) ? file_status(file_type::symlink) : status(file);
}

bool is_symlink(const path& file) {
  return names_another_file(file);
}

path read_symlink(const path& file) {
  return fs::weakly_canonical(file);
}

file_time_type last_write_time(const path& file, std::error_code& error) {
  const Handle handle(open_for_attributes(file, FILE_READ_ATTRIBUTES));
  FILE_BASIC_INFO info{};
  error =
      outcome(handle.is_open() && GetFileInformationByHandleEx(handle.get(), FileBasicInfo, &info, sizeof info) != 0);
  return error ? file_time_type::min()
               : file_time_type::clock::from_sys(k_first_day + Ticks(info.LastWriteTime.QuadPart));
}

void last_write_time(const path& file, file_time_type time, std::error_code& error) {
  const Handle handle(open_for_attributes(file, FILE_WRITE_ATTRIBUTES));
  FILE_BASIC_INFO info{}; // A field of zero is left as it is.
  info.LastWriteTime.QuadPart = (std::chrono::floor<Ticks>(file_time_type::clock::to_sys(time)) - k_first_day).count();
  error = outcome(handle.is_open() && SetFileInformationByHandle(handle.get(), FileBasicInfo, &info, sizeof info) != 0);
}

} // namespace lumen::fs
