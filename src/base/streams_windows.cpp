#include "base/streams.hpp"
#include "base/wide_windows.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

#include <io.h>

namespace lumen {
namespace {

HANDLE reserved_output = nullptr;
std::atomic<bool> is_input_ended = false;

HANDLE handle_of(Stream stream) {
  if (stream == Stream::output) {
    return reserved_output != nullptr ? reserved_output : GetStdHandle(STD_OUTPUT_HANDLE);
  }
  return GetStdHandle(stream == Stream::input ? STD_INPUT_HANDLE : STD_ERROR_HANDLE);
}

// What was typed and did not fit the reader's buffer.
std::string& unread() {
  static std::string text;
  return text;
}

// A console speaks UTF-16, whatever its code page. Ctrl-Z at the start of a line ends its input.
size_t read_console(std::span<char> buffer) {
  if (unread().empty()) {
    std::array<wchar_t, 4096> typed{};
    DWORD size = 0;
    if (ReadConsoleW(handle_of(Stream::input), typed.data(), typed.size(), &size, nullptr) != 0 && typed[0] != 0x1A) {
      unread() = from_wide({typed.data(), size});
    }
  }
  const size_t size = unread().copy(buffer.data(), buffer.size());
  unread().erase(0, size);
  return size;
}

// A console is also signalled by events that give no text, such as the release of a key.
bool has_key() {
  std::array<INPUT_RECORD, 64> events{};
  DWORD count = 0;
  PeekConsoleInputW(handle_of(Stream::input), events.data(), events.size(), &count);
  return std::any_of(events.begin(), events.begin() + count, [](const INPUT_RECORD& event) {
    return event.EventType == KEY_EVENT && event.Event.KeyEvent.bKeyDown != 0 &&
           event.Event.KeyEvent.uChar.UnicodeChar != 0;
  });
}

// Peeking fails on a file and on a pipe that has ended, and a read of either returns at once.
bool has_input() {
  DWORD waiting = 0;
  return is_input_ended ||
         (is_terminal(Stream::input)
              ? !unread().empty() || has_key()
              : PeekNamedPipe(handle_of(Stream::input), nullptr, 0, nullptr, &waiting, nullptr) == 0 || waiting > 0);
}

BOOL WINAPI end_input(DWORD /*event*/) {
  is_input_ended = true;
  CancelIoEx(handle_of(Stream::input), nullptr);
  return TRUE;
}

} // namespace

bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0;
}

bool write_stream(Stream stream, std::string_view bytes) {
  if (is_terminal(stream)) {
    const std::wstring wide = to_wide(bytes);
    DWORD written = 0;
    return WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr) != 0;
  }
  if (write_fully(handle_of(stream), bytes)) {
    return true;
  }
  const DWORD cause = GetLastError();
  const bool reader_left = cause == ERROR_BROKEN_PIPE || cause == ERROR_NO_DATA || cause == ERROR_PIPE_NOT_CONNECTED;
  errno = reader_left ? EPIPE : cause == ERROR_DISK_FULL ? ENOSPC : EIO;
  return false;
}

size_t read_input(std::span<char> buffer) {
  if (!is_input_ended && is_terminal(Stream::input)) {
    return read_console(buffer);
  }
  const auto most = static_cast<DWORD>(std::min<size_t>(buffer.size(), size_t{1} << 20U));
  DWORD size = 0;
  // While a pipe is open, zero bytes are the writer's empty write. For anything else, a socket too, they are the end.
  while (!is_input_ended && ReadFile(handle_of(Stream::input), buffer.data(), most, &size, nullptr) != 0 && size == 0 &&
         PeekNamedPipe(handle_of(Stream::input), nullptr, 0, nullptr, nullptr, nullptr) != 0) {
  }
  return size;
}

bool wait_for_input(std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!has_input()) {
    if (std::chrono::steady_clock::now() >= deadline) {
      return false;
    }
    Sleep(1);
  }
  return true;
}

void reserve_streams_for_protocol() {
  DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_OUTPUT_HANDLE), GetCurrentProcess(), &reserved_output, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  _dup2(2, 1);
  SetConsoleCtrlHandler(end_input, TRUE);
}

} // namespace lumen
