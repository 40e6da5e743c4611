#pragma once

#include <cstddef>
#include <memory>

namespace lumen {

struct TerminalSize {
  size_t columns = 80;
  size_t rows = 24;
};

// Of the terminal that the error stream is on.
TerminalSize terminal_size();

// While one lives, read_input gives each key as it is pressed, unechoed and in VT100 form, Ctrl-C included; and the
// error stream understands VT100 sequences.
class RawTerminal {
public:
  RawTerminal();
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;
  ~RawTerminal();

private:
  struct Modes;
  std::unique_ptr<Modes> m_saved;
};

} // namespace lumen
