#include "base/files.hpp"
#include "base/terminal.hpp"

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

namespace lumen {

struct RawTerminal::Modes {
  termios input;
};

TerminalSize terminal_size() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0
             ? TerminalSize{size.ws_col, size.ws_row}
             : TerminalSize{};
}

RawTerminal::RawTerminal() : m_saved(std::make_unique<Modes>()) {
  if (tcgetattr(STDIN_FILENO, &m_saved->input) != 0) {
    fail_with_errno("read keys from", "the terminal");
  }
  termios raw = m_saved->input;
  raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ISIG);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

RawTerminal::~RawTerminal() {
  tcsetattr(STDIN_FILENO, TCSANOW, &m_saved->input);
}

} // namespace lumen
