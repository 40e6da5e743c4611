#include "base/prompts.hpp"

#include "base/format.hpp"
#include "base/settings.hpp"
#include "base/streams.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace lumen {
namespace {

enum class Key { up, down, toggle, toggle_all, accept, cancel, other };

// One at a time, so that what was typed ahead stays for the next question.
std::optional<char> read_byte() {
  char byte = 0;
  return read_input({&byte, 1}) == 1 ? std::optional(byte) : std::nullopt;
}

// Escape alone cancels. The arrows are Escape, "[" or "O", and a letter.
Key read_escape_sequence() {
  if (!wait_for_input(std::chrono::milliseconds(50))) {
    return Key::cancel;
  }
  std::optional<char> byte = read_byte();
  if (byte != '[' && byte != 'O') {
    return Key::other;
  }
  while ((byte = read_byte()) && *byte < '@') {
  }
  return byte == 'A' ? Key::up : byte == 'B' ? Key::down : Key::other;
}

Key read_key() {
  switch (read_byte().value_or('q')) {
  case '\x1B':
    return read_escape_sequence();
  case 'k':
    return Key::up;
  case 'j':
    return Key::down;
  case ' ':
    return Key::toggle;
  case 'a':
    return Key::toggle_all;
  case '\r':
  case '\n':
    return Key::accept;
  case 'q':
  case '\x03':
  case '\x04':
    return Key::cancel;
  default:
    return Key::other;
  }
}

// Rows that fit the terminal: one that wrapped or scrolled away could not be drawn over.
std::string draw(std::string_view question, std::span<const std::string> choices, const std::vector<bool>& ticked,
                 size_t cursor) {
  const TerminalSize size = terminal_size();
  const size_t shown = std::min(choices.size(), std::max<size_t>(size.rows, 4) - 3);
  const size_t first = std::min(cursor - std::min(cursor, shown / 2), choices.size() - shown);
  std::string screen;
  const auto add_row = [&](std::string_view row) { screen.append(prefix(row, size.columns - 1)).append("\n"); };
  add_row(question);
  for (size_t i = first; i < first + shown; ++i) {
    add_row(formatted("{} [{}] {}", i == cursor ? '>' : ' ', ticked[i] ? 'x' : ' ', choices[i]));
  }
  add_row(formatted("{} of {}. Space: tick, a: all, Enter: accept, Esc: cancel", std::ranges::count(ticked, true),
                    choices.size()));
  return screen;
}

// Row by row: some terminals copy the screen to their history when all of it is cleared at once.
std::string erasure_of(std::string_view screen) {
  std::string codes;
  for (auto rows = std::ranges::count(screen, '\n'); rows > 0; --rows) {
    codes += "\x1B[A\x1B[2K";
  }
  return codes;
}

} // namespace

bool can_ask() {
  return is_terminal(Stream::input) && is_terminal(Stream::errors);
}

std::optional<std::string> ask_line(std::string_view question) {
  write_stream(Stream::errors, formatted("{} ", question));
  std::string line;
  while (const auto byte = read_byte()) {
    if (*byte == '\n') {
      return std::string(trim(line));
    }
    line += *byte;
  }
  write_stream(Stream::errors, "\n");
  return std::nullopt;
}

bool ask_yes_no(std::string_view question, Answer usual) {
  while (const auto line = ask_line(formatted("{} [{}]", question, usual == Answer::yes ? "Y/n" : "y/N"))) {
    const std::string word = to_lower_ascii(*line);
    if (word.empty()) {
      return usual == Answer::yes;
    }
    if (const auto answer = word == "y" || word == "n" ? std::optional(word == "y") : parse_boolean(word)) {
      return *answer;
    }
  }
  return false;
}

std::optional<std::vector<size_t>> ask_which(std::string_view question, std::span<const std::string> choices) {
  const RawTerminal raw;
  std::vector<bool> ticked(choices.size(), true);
  size_t cursor = 0;
  for (Key key = Key::other; key != Key::accept && !choices.empty();) {
    const std::string screen = draw(question, choices, ticked, cursor);
    write_stream(Stream::errors, screen);
    key = read_key();
    write_stream(Stream::errors, erasure_of(screen));
    if (key == Key::cancel) {
      return std::nullopt;
    }
    if (key == Key::up || key == Key::down) {
      cursor = (cursor + (key == Key::down ? 1 : choices.size() - 1)) % choices.size();
    } else if (key == Key::toggle) {
      ticked[cursor].flip();
    } else if (key == Key::toggle_all) {
      ticked.assign(choices.size(), std::ranges::count(ticked, false) > 0);
    }
  }
  std::vector<size_t> chosen;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (ticked[i]) {
      chosen.push_back(i);
    }
  }
  return chosen;
}

} // namespace lumen
