#pragma once

#include "base/files.hpp"
#include "base/format.hpp"

#include <system_error>
#include <utility>

#include <windows.h>

// What the Windows files of this layer share.
namespace lumen {

// Both turn what is malformed into U+FFFD.
inline std::wstring to_wide(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(static_cast<size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

inline std::string from_wide(std::wstring_view wide) {
  std::string text(wide.size() * 3, '\0');
  const int size = static_cast<int>(wide.size());
  text.resize(
      static_cast<size_t>(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), size * 3, nullptr, nullptr)));
  return text;
}

[[noreturn]] inline void fail_with_code(DWORD code, std::string_view verb, std::string_view subject) {
  fail(ErrorCode::system, "cannot {} {}: {}", verb, subject, std::system_category().message(static_cast<int>(code)));
}

// Owns a handle. Both of the values by which Windows says "none" become null.
class Handle {
public:
  explicit Handle(HANDLE handle = nullptr) { reset(handle); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { reset(); }

  HANDLE get() const { return m_handle; }
  bool is_open() const { return m_handle != nullptr; }
  HANDLE release() { return std::exchange(m_handle, nullptr); }

  void reset(HANDLE handle = nullptr) {
    if (HANDLE old = std::exchange(m_handle, handle == INVALID_HANDLE_VALUE ? nullptr : handle)) {
      CloseHandle(old);
    }
  }

private:
  HANDLE m_handle = nullptr;
};

inline constexpr DWORD k_share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// Opens a file or a folder without standing in anybody's way.
inline HANDLE open_for_attributes(const Path& path, DWORD access = 0, DWORD flags = 0) {
  return CreateFileW(path.c_str(), access, k_share_all, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags,
                     nullptr);
}

// With every link followed, and the prefix that lifts the limit on its length. Empty if there is no such file.
inline std::wstring final_name(const Path& path) {
  const Handle file(open_for_attributes(path));
  std::wstring name(32768, L'\0');
  name.resize(file.is_open() ? GetFinalPathNameByHandleW(file.get(), name.data(), 32768, 0) : 0);
  return name;
}

inline bool write_fully(HANDLE handle, std::string_view bytes) {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min<size_t>(bytes.size(), size_t{1} << 20U));
    if (WriteFile(handle, bytes.data(), size, &written, nullptr) == 0) {
      return false;
    }
  }
  return true;
}

} // namespace lumen
