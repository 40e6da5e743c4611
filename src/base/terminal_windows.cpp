#include "base/format.hpp"
#include "base/terminal.hpp"

#include <windows.h>

namespace lumen {

struct RawTerminal::Modes {
  DWORD input;
  DWORD errors;
};

TerminalSize terminal_size() {
  CONSOLE_SCREEN_BUFFER_INFO info{};
  if (GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &info) == 0) {
    return {};
  }
  return {static_cast<size_t>(info.srWindow.Right - info.srWindow.Left + 1),
          static_cast<size_t>(info.srWindow.Bottom - info.srWindow.Top + 1)};
}

RawTerminal::RawTerminal() : m_saved(std::make_unique<Modes>()) {
  if (GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &m_saved->input) == 0 ||
      GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &m_saved->errors) == 0) {
    fail(ErrorCode::system, "cannot read keys from the terminal");
  }
  SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), ENABLE_VIRTUAL_TERMINAL_INPUT);
  SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), m_saved->errors | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

RawTerminal::~RawTerminal() {
  SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), m_saved->input);
  SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), m_saved->errors);
}

} // namespace lumen
