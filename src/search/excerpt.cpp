#include "search/excerpt.hpp"

#include "base/text.hpp"
#include "search/tokenizer.hpp"

#include <algorithm>

namespace lumen {
namespace {

struct Match {
  size_t begin;
  size_t end;
  size_t term;
};

struct Window {
  size_t begin = 0;
  size_t end = 0;
  float idf = 0;
};

std::vector<Match> find_matches(std::string_view content, const Query& query) {
  std::vector<Match> matches;
  Beginnings wanted;
  for (const QueryTerm& term : query.terms) {
    wanted.add(term.term);
  }
  tokenize(
      content,
      [&](const WordToken& token) {
        const auto term = std::ranges::find(query.terms, token.term, &QueryTerm::term);
        if (term != query.terms.end()) {
          matches.push_back({token.begin, token.end, static_cast<size_t>(term - query.terms.begin())});
        }
      },
      wanted);
  return matches;
}

// The first stretch of at most `bytes` with the most weight of distinct terms.
Window thickest(std::span<const Match> matches, const Query& query, size_t bytes) {
  Window best;
  std::vector<size_t> counts(query.terms.size());
  float idf = 0;
  for (size_t first = 0, last = 0; last < matches.size(); ++last) {
    idf += counts[matches[last].term]++ == 0 ? query.terms[matches[last].term].idf : 0;
    for (; first < last && (matches[last].end > matches[first].begin + bytes || counts[matches[first].term] > 1);
         ++first) {
      idf -= --counts[matches[first].term] == 0 ? query.terms[matches[first].term].idf : 0;
    }
    if (idf > best.idf * 1.001F) {
      best = {matches[first].begin, std::max(matches[first].end, matches[last].end), idf};
    }
  }
  return best;
}

// The start of the sentence that `at` is in, or failing that of a word, no earlier than `earliest`.
size_t natural_start(std::string_view content, size_t earliest, size_t at) {
  if (earliest == 0) {
    return 0;
  }
  for (size_t start = at; start > earliest && start >= 2; --start) {
    if (content[start - 1] == '\n' || (content[start - 1] == ' ' && content[start - 2] == '.')) {
      return start;
    }
  }
  const size_t middle = (earliest + at) / 2;
  const size_t space = content.find(' ', middle);
  return space < at ? space + 1 : prefix(content, middle).size();
}

} // namespace

std::string excerpt(std::string_view content, const Query& query, std::optional<uint32_t> focus, size_t bytes) {
  if (content.size() <= bytes) {
    return one_line(content);
  }
  const size_t room = bytes * 4 / 5;
  Window window = thickest(find_matches(content, query), query, room);
  if (focus && window.idf < query.total_idf / 2) {
    const size_t at = prefix(content, *focus).size();
    window = {at, at + room / 4};
  }
  const size_t start =
      window.end > room ? natural_start(content, std::min(window.begin, window.end - room), window.begin) : 0;
  return (start > 0 ? "…" : "") + one_line(shorten(content.substr(start), bytes));
}

} // namespace lumen
