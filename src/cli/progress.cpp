#include "cli/progress.hpp"

#include "base/format.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace lumen::cli {
namespace {

using std::chrono::steady_clock;

constexpr size_t k_bar_width = 24;
constexpr size_t k_line_width = 76;

struct Shown {
  std::string step;
  steady_clock::time_point since;
  steady_clock::time_point last;
};

Shown& shown() {
  static Shown line;
  return line;
}

// Spaces and a carriage return work on any terminal, however dumb.
void rewrite_line(std::string_view text) {
  write_stream(Stream::errors, formatted("\r{:{}}\r", text, k_line_width));
}

} // namespace

void show_progress(std::string_view step, size_t done, size_t total) {
  const auto now = steady_clock::now();
  Shown& line = shown();
  if ((line.step == step && now - line.last < std::chrono::milliseconds(100)) || !is_terminal(Stream::errors)) {
    return;
  }
  line = {std::string(step), line.step == step ? line.since : now, now};
  if (total == 0) {
    rewrite_line(formatted("{} {} MB", step, done >> 20U));
    return;
  }
  const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(total));
  const double spent = std::chrono::duration<double>(now - line.since).count();
  rewrite_line(formatted("{} [{:{}}] {:3.0f}%{}", shorten(step, 28),
                         std::string(static_cast<size_t>(share * k_bar_width), '='), k_bar_width, 100 * share,
                         spent > 1 && share > 0 ? formatted(", {:.0f} s left", spent / share - spent) : ""));
}

void clear_progress() {
  if (!shown().step.empty()) {
    rewrite_line("");
    shown().step.clear();
  }
}

} // namespace lumen::cli
