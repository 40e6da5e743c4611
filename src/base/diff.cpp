#include "base/diff.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <vector>

namespace lumen {
namespace {

constexpr size_t k_max_edits = 1000;
constexpr size_t k_long_line = 300;

using Lines = std::vector<std::string_view>;

// Lines [old_begin, old_end) became [new_begin, new_end).
struct Change {
  size_t old_begin;
  size_t old_end;
  size_t new_begin;
  size_t new_end;
};

// With their endings, so that a change of ending is a change.
Lines to_lines(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

template <typename Sequence>
std::pair<size_t, size_t> common_ends(const Sequence& a, const Sequence& b) {
  const auto head = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto tail = std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
  return {head, tail};
}

// Myers' algorithm. reach[d][i] is how many old lines a path of d edits, i of them removals, can consume.
std::vector<Change> find_changes(const Lines& a, const Lines& b) {
  std::vector<std::vector<size_t>> reach;
  const auto ends_in_insertion = [&](size_t d, size_t i) {
    return i == 0 || (i < d && reach[d - 1][i - 1] < reach[d - 1][i]);
  };
  const auto after_edit = [&](size_t d, size_t i) {
    return d == 0 ? 0 : ends_in_insertion(d, i) ? reach[d - 1][i] : reach[d - 1][i - 1] + 1;
  };
  const auto trace_back = [&](size_t d, size_t i) {
    std::vector<Change> changes;
    for (; d > 0; --d) {
      const size_t x = after_edit(d, i);
      const size_t y = x + d - 2 * i;
      if (changes.empty() || changes.back().old_begin != x || changes.back().new_begin != y) {
        changes.push_back({x, x, y, y});
      }
      if (ends_in_insertion(d, i)) {
        --changes.back().new_begin;
      } else {
        --changes.back().old_begin;
        --i;
      }
    }
    std::ranges::reverse(changes);
    return changes;
  };
  for (size_t d = 0; d <= k_max_edits; ++d) {
    reach.emplace_back();
    for (size_t i = 0; i <= d; ++i) {
      size_t x = after_edit(d, i);
      size_t y = x + d - 2 * i;
      for (; x < a.size() && y < b.size() && a[x] == b[y]; ++x, ++y) {
      }
      reach[d].push_back(x);
      if (x == a.size() && y == b.size()) {
        return trace_back(d, i);
      }
    }
  }
  const auto [head, tail] = common_ends(a, b);
  return {{head, a.size() - tail, head, b.size() - tail}};
}

std::string_view without_ending(std::string_view line) {
  return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

bool is_subsequence(std::string_view part, std::string_view whole) {
  for (const char byte : whole) {
    part.remove_prefix(part.starts_with(byte) ? 1 : 0);
  }
  return part.empty();
}

// The line with "…" for what it shares with `other`, if it only grew or shrank, or is too long to read.
std::string without_kept_part(std::string_view line, std::string_view other) {
  line = without_ending(line);
  other = without_ending(other);
  if (!is_subsequence(line, other) && !is_subsequence(other, line) && line.size() < k_long_line) {
    return std::string(line) + "\n";
  }
  auto [head, tail] = common_ends(line, other);
  head = prefix(line, head).size();
  const size_t end = prefix(line, line.size() - tail).size();
  const auto hide = [](std::string_view kept) {
    return trim(kept).size() <= 4 ? std::string(kept)
                                  : std::string(kept.substr(0, kept.find_first_not_of(" \t"))) + "…";
  };
  return hide(line.substr(0, head)) + std::string(line.substr(head, end - head)) + hide(line.substr(end)) + "\n";
}

void write_line(std::string& diff, char mark, std::string_view line) {
  diff.append(1, mark).append(without_ending(line)).append("\n");
  diff += line.ends_with('\n') ? "" : "\\ No newline at end of file\n";
}

std::string range_text(size_t begin, size_t end) {
  return end == begin + 1 ? formatted("{}", end) : formatted("{},{}", end == begin ? begin : begin + 1, end - begin);
}

} // namespace

std::string unified_diff(std::string_view before, std::string_view after, DiffDetail detail) {
  const Lines a = to_lines(before);
  const Lines b = to_lines(after);
  const std::vector<Change> changes = find_changes(a, b);
  const size_t context = detail == DiffDetail::with_context ? 3 : 0;
  std::string diff;
  for (auto first = changes.begin(); first != changes.end();) {
    auto last = first;
    while (last + 1 != changes.end() && (last + 1)->old_begin - last->old_end <= 2 * context) {
      ++last;
    }
    const size_t lead = std::min(context, first->old_begin);
    const size_t trail = std::min(context, a.size() - last->old_end);
    diff += formatted("@@ -{} +{} @@\n", range_text(first->old_begin - lead, last->old_end + trail),
                      range_text(first->new_begin - lead, last->new_end + trail));
    size_t at = first->old_begin - lead;
    for (; first != last + 1; ++first) {
      const auto [old_begin, old_end, new_begin, new_end] = *first;
      const bool hides = detail == DiffDetail::changes_only && old_begin < old_end && new_begin < new_end;
      for (; at < old_end; ++at) {
        write_line(diff, at < old_begin ? ' ' : '-',
                   hides && at == old_begin ? without_kept_part(a[at], b[new_begin]) : a[at]);
      }
      for (size_t added = new_begin; added < new_end; ++added) {
        write_line(diff, '+', hides && added == new_begin ? without_kept_part(b[added], a[old_begin]) : b[added]);
      }
    }
    for (; at < last->old_end + trail; ++at) {
      write_line(diff, ' ', a[at]);
    }
  }
  return diff;
}

std::string text_diff(std::string_view before, std::string_view after) {
  const auto as_lines = [](std::string_view text) {
    return formatted("{}{}", text, text.empty() || text.ends_with('\n') ? "" : "\n");
  };
  return unified_diff(as_lines(before), as_lines(after));
}

} // namespace lumen
