#include "project/anchors/fingerprint.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <charconv>

namespace lumen {
namespace {

constexpr uint64_t k_odd_multiplier = 0x9E3779B97F4A7C15;
constexpr size_t k_sketch_digits = 4 * Sketch().size();
constexpr size_t k_lines_digits = 40;

enum Edge : uint8_t { before_first, at_first, at_last, after_last };

// FNV leaves the last bytes of a text out of the high bits.
uint64_t mixed(uint64_t hash) {
  hash = (hash ^ hash >> 32U) * k_odd_multiplier;
  return hash ^ hash >> 29U;
}

// 0 past either end of the file, where `index` has wrapped around.
uint16_t edge_at(std::span<const CodeLine> lines, size_t index) {
  return index < lines.size() ? static_cast<uint16_t>(lines[index].hash >> 48U) : 0;
}

// Calls `visit` with the index and the hash of each run of `count` lines, in linear time.
template <typename Visit>
void for_each_run(std::span<const CodeLine> lines, size_t count, Visit visit) {
  uint64_t sum = 0;
  uint64_t weight_of_oldest = 1;
  for (size_t at = 0; at < lines.size(); ++at) {
    sum = sum * k_odd_multiplier + lines[at].hash;
    if (at < count) {
      weight_of_oldest *= k_odd_multiplier;
    } else {
      sum -= lines[at - count].hash * weight_of_oldest;
    }
    if (at + 1 >= count) {
      visit(at + 1 - count, static_cast<uint32_t>(mixed(sum)));
    }
  }
}

std::vector<size_t> runs_like(std::span<const CodeLine> lines, const LinesPrint& print) {
  std::vector<size_t> starts;
  for_each_run(lines, print.count, [&](size_t start, uint32_t hash) {
    if (hash == print.hash) {
      starts.push_back(start);
    }
  });
  return starts;
}

size_t index_from(std::span<const CodeLine> lines, uint32_t number) {
  return static_cast<size_t>(std::ranges::lower_bound(lines, number, {}, &CodeLine::number) - lines.begin());
}

// The index in [begin, end) with the highest score, and of those the nearest to `near`.
template <typename Score>
size_t best_index(size_t begin, size_t end, size_t near, Score score) {
  const auto rank = [&](size_t at) { return std::pair(score(at), -std::abs(static_cast<ptrdiff_t>(at - near))); };
  size_t best = begin;
  for (size_t at = begin + 1; at < end; ++at) {
    best = rank(at) > rank(best) ? at : best;
  }
  return best;
}

} // namespace

std::vector<CodeLine> code_lines(std::string_view text) {
  std::vector<CodeLine> lines;
  for (uint32_t number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    if (const std::string_view line = trim(text.substr(0, end)); !line.empty()) {
      lines.push_back({mixed(stable_hash(line)), number});
    }
    text.remove_prefix(end);
  }
  return lines;
}

// MinHash with one permutation: each slot stands for the least hash among the lines that fall to it.
Sketch sketch_of(std::span<const CodeLine> lines) {
  Sketch sketch{};
  std::array<uint64_t, Sketch().size()> least{};
  for (const CodeLine& line : lines) {
    const size_t slot = line.hash % sketch.size();
    if (sketch[slot] == 0 || line.hash < least[slot]) {
      least[slot] = line.hash;
      sketch[slot] = static_cast<uint16_t>(line.hash >> 8U | 1U);
    }
  }
  return sketch;
}

double likeness(const Sketch& a, const Sketch& b) {
  int same = 0;
  int used = 0;
  for (size_t slot = 0; slot < a.size(); ++slot) {
    used += a[slot] != 0 || b[slot] != 0 ? 1 : 0;
    same += a[slot] != 0 && a[slot] == b[slot] ? 1 : 0;
  }
  return static_cast<double>(same) / std::max(used, 1);
}

Fingerprint Fingerprint::read(std::string_view text) {
  Fingerprint print;
  const auto take = [&text](auto& value) {
    const std::string_view digits = text.substr(0, 2 * sizeof value);
    std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
    text.remove_prefix(digits.size());
  };
  if (text.size() == k_sketch_digits || text.size() == k_sketch_digits + k_lines_digits) {
    std::ranges::for_each(print.file, take);
    take(print.lines.hash);
    take(print.lines.count);
    take(print.lines.copies);
    std::ranges::for_each(print.lines.edges, take);
  }
  return print;
}

std::string Fingerprint::write() const {
  std::string text;
  const auto put = [&text](auto value) { text += formatted("{:0{}x}", value, 2 * sizeof value); };
  std::ranges::for_each(file, put);
  if (lines.count > 0) {
    put(lines.hash);
    put(lines.count);
    put(lines.copies);
    std::ranges::for_each(lines.edges, put);
  }
  return text;
}

LinesPrint print_lines(std::span<const CodeLine> lines, Citation& place) {
  const size_t begin = index_from(lines, place.first_line);
  const auto end =
      static_cast<size_t>(std::ranges::upper_bound(lines, place.last_line, {}, &CodeLine::number) - lines.begin());
  if (begin >= end) {
    return {};
  }
  LinesPrint print{
      .count = static_cast<uint32_t>(end - begin),
      .edges = {edge_at(lines, begin - 1), edge_at(lines, begin), edge_at(lines, end - 1), edge_at(lines, end)}};
  for_each_run(lines.subspan(begin, print.count), print.count, [&](size_t, uint32_t hash) { print.hash = hash; });
  print.copies = static_cast<uint32_t>(runs_like(lines, print).size());
  place.first_line = lines[begin].number;
  place.last_line = lines[end - 1].number;
  return print;
}

bool find_lines(std::span<const CodeLine> lines, const LinesPrint& print, Citation& place) {
  if (lines.empty()) {
    return false;
  }
  const size_t count = print.count;
  const size_t near = index_from(lines, place.first_line);
  const auto has = [&](Edge edge, size_t at) { return edge_at(lines, at) == print.edges[edge] ? 1 : 0; };
  const auto neighbours = [&](size_t start) { return has(before_first, start - 1) + has(after_last, start + count); };
  const auto move_to = [&](size_t first, size_t last) {
    place.first_line = lines[first].number;
    place.last_line = lines[last].number;
  };

  // With fewer copies than before, the one that was edited may be the one that was cited.
  const std::vector<size_t> copies = runs_like(lines, print);
  std::vector<size_t> starts = copies;
  if (starts.size() < print.copies) {
    std::erase_if(starts, [&](size_t start) { return neighbours(start) < (start == near ? 1 : 2); });
  }
  if (!starts.empty()) {
    const size_t start = std::ranges::max(
        starts, {}, [&](size_t at) { return std::pair(neighbours(at), -std::abs(static_cast<ptrdiff_t>(at - near))); });
    move_to(start, start + count - 1);
    return true;
  }

  const size_t first = best_index(0, lines.size(), near, [&](size_t at) {
    return std::ranges::binary_search(copies, at) ? 0
                                                  : 2 * (has(before_first, at - 1) + has(at_first, at)) +
                                                        has(at_last, at + count - 1) + has(after_last, at + count);
  });
  const auto next_copy = std::ranges::upper_bound(copies, first);
  const size_t reach = std::min(next_copy == copies.end() ? lines.size() : *next_copy, first + 2 * count + 20);
  move_to(first, best_index(first, reach, first + count - 1,
                            [&](size_t at) { return has(at_last, at) + 2 * has(after_last, at + 1); }));
  return false;
}

} // namespace lumen
