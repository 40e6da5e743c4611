#include "memory/capture.hpp"

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "memory/cues.hpp"
#include "memory/prose.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace lumen {
namespace {

constexpr size_t k_title_bytes = 90;
constexpr size_t k_max_sentence_bytes = 600;

constexpr WordList k_fillers{"ok okay alright yes yeah yep sure great good cool fine thanks please pls also and but oh "
                             "well hmm btw fyi just then hey right ugh"};
constexpr WordList k_interjections{"no nope actually wrong so"};

// Words that say nothing about a project. A sentence of these alone is chatter, whatever its cue.
constexpr WordList k_empty_words{
    "a an the this that these those it its i we you your my our me us they them is are was were be been am do does did "
    "have has had will would can should not no nope to of in on at for with by from as so if or one two first second "
    "option lets go going went use what there here now again all thing things way idea approach plan like prefer "
    "always never actually wrong right correct quite true how told said mistake sorry decided agreed sounds works work "
    "worked fix fixed found root cause problem issue bug out turns turned much very really about catch perfect think "
    "absolutely apologies applied place done got see suggestion version better"};

constexpr WordList k_log_words{"ERROR WARN WARNING INFO DEBUG TRACE FATAL FAIL FAILED Traceback npm at error: warning: "
                               "fatal: panic: hint: note: $ // + -"};

enum class Speaker { user, assistant };

struct Kind {
  std::string_view name;
  Category category;
  int importance;
};

constexpr Kind k_correction{"correction", Category::note, 4};
constexpr Kind k_decision{"decision", Category::decision, 4};
constexpr Kind k_preference{"preference", Category::pattern, 4};
constexpr Kind k_fix{"fix", Category::note, 3};

// A sentence in the form that cues are matched against.
class Remark {
public:
  explicit Remark(const Sentence& sentence) : m_sentence(sentence) {
    if (sentence.is_quoted || sentence.text.size() > k_max_sentence_bytes || is_machine_output(sentence.text)) {
      return;
    }
    m_words = " ^ ";
    bool has_begun = false;
    for (const Word& word : split_words(sentence.text)) {
      const bool opens_clause = m_words.ends_with("^ ");
      if (word.is_break()) {
        m_words += opens_clause ? "" : "^ ";
        if (!has_begun) {
          m_opening = static_cast<size_t>(word.text.data() - sentence.text.data()) + word.text.size();
        }
      } else if (!opens_clause || !k_fillers.has(word.folded)) {
        m_words += word.folded + " ";
        m_substance += k_empty_words.has(word.folded) || k_fillers.has(word.folded) ? 0 : 1;
        has_begun |= !k_interjections.has(word.folded);
      }
    }
    m_words += "$ ";
  }

  bool has(std::string_view phrases) const {
    for (size_t begin = 0; begin < phrases.size();) {
      const std::string_view phrase = phrases.substr(begin, phrases.find('|', begin) - begin);
      if (has_phrase(phrase, 0)) {
        return true;
      }
      begin += phrase.size() + 1;
    }
    return false;
  }

  bool is_lasting() const { return m_substance > 0 && is_firm(); }

  // Whether it is said with conviction, and for longer than this turn.
  bool is_firm() const { return !m_sentence.text.ends_with('?') && !has(cues::k_doubt) && !has(cues::k_passing); }

  size_t substance() const { return m_substance; }
  size_t paragraph() const { return m_sentence.paragraph; }
  const std::string& words() const { return m_words; }

  // Without the "Okay," or "No," before it, and without bold marks.
  std::string text() const {
    std::string line = one_line(m_sentence.text.substr(m_opening));
    return line.starts_with("**") ? replace_all(line, "**", "") : line;
  }

private:
  bool has_phrase(std::string_view phrase, size_t from) const {
    const std::string_view head = phrase.substr(0, phrase.find(" *"));
    const std::string_view tail = phrase.substr(head.size());
    for (size_t at = m_words.find(head, from); at != std::string::npos; at = m_words.find(head, at + 1)) {
      const size_t end = at + head.size();
      if (m_words[at - 1] != ' ' || m_words[end] != ' ') {
        continue;
      }
      if (tail.starts_with(" * ")) {
        return has_phrase(tail.substr(3), end);
      }
      if (tail.empty() || std::string_view(m_words).substr(0, m_words.find(' ', end + 1)).ends_with(tail.substr(2))) {
        return true;
      }
    }
    return false;
  }

  static bool is_machine_output(std::string_view text) {
    const std::string_view first = text.substr(0, text.find(' '));
    const auto marks =
        std::ranges::count_if(text, [](char byte) { return std::string_view("{}[]=<>|\\").contains(byte); });
    return (k_log_words.has(first) && (first != "npm" || text.starts_with("npm ERR")) &&
            (first != "at" || text.ends_with(')'))) ||
           first.starts_with('[') || (first.size() > 7 && is_digit(first[0])) || first.ends_with("Error:") ||
           text.contains("Exception:") || text.starts_with("Caused by:") || text.ends_with(';') ||
           text.ends_with('{') || static_cast<size_t>(marks) * 10 > text.size();
  }

  Sentence m_sentence;
  size_t m_opening = 0;
  std::string m_words;
  size_t m_substance = 0;
};

struct Find {
  Suggestion suggestion;
  int rank;
};

class Reader {
public:
  Reader(std::string_view text, Speaker speaker) : m_speaker(speaker) {
    for (const Sentence& sentence : split_sentences(text)) {
      m_remarks.emplace_back(sentence);
    }
  }

  std::vector<Find> read() const {
    std::vector<Find> finds;
    std::set<std::string_view> seen;
    for (size_t at = 0, unused = 0; at < m_remarks.size(); ++at) {
      const Kind* kind = kind_at(at);
      if (kind == nullptr || !seen.insert(m_remarks[at].words()).second) {
        continue;
      }
      // A remedy means little without what it remedies, or "go with it" without "it".
      const bool looks_back = kind == &k_fix ? !m_remarks[at].has(cues::k_cause) : m_remarks[at].has(cues::k_pointer);
      const size_t first = looks_back && at > unused && m_remarks[at - 1].is_lasting() ? at - 1 : at;
      for (const size_t last = at + 2; at < last && continues(*kind, at);) {
        ++at;
      }
      unused = at + 1;
      if (auto find = make_find(*kind, first, at)) {
        finds.push_back(std::move(*find));
      }
    }
    return finds;
  }

private:
  const Kind* kind_at(size_t at) const {
    const Remark& remark = m_remarks[at];
    const bool points_back = remark.has(cues::k_pointer) && at > 0 && m_remarks[at - 1].is_lasting();
    if (!remark.is_firm() || (remark.substance() == 0 && !points_back)) {
      return nullptr;
    }
    // "Found it." says nothing, but announces a cause.
    if (at > 0 && m_remarks[at - 1].substance() == 0 && m_remarks[at - 1].has(cues::k_cause)) {
      return &k_fix;
    }
    if (remark.has(cues::k_cause) || remark.has(cues::k_remedy)) {
      return &k_fix;
    }
    const bool is_standing =
        remark.has(cues::k_preference) || (remark.has(cues::k_order) && remark.has(cues::k_general));
    if (m_speaker == Speaker::user && is_standing) {
      return remark.has(cues::k_objection) || remark.has("anymore|no longer") ? &k_correction : &k_preference;
    }
    if (remark.has(cues::k_decision)) {
      return &k_decision;
    }
    const std::string_view opener = m_speaker == Speaker::user ? cues::k_objection : cues::k_admission;
    const bool objects = remark.has(opener) ||
                         (at > 0 && m_remarks[at - 1].substance() <= 1 && m_remarks[at - 1].has(opener)) ||
                         (m_speaker == Speaker::user && remark.has(cues::k_contrast));
    if (objects && remark.substance() >= 2 && remark.has(cues::k_assertion) &&
        (m_speaker == Speaker::user || remark.has(cues::k_contrast))) {
      return &k_correction;
    }
    const bool is_argued = remark.has(cues::k_alternative) || remark.has(cues::k_reason);
    return remark.has(cues::k_choice) && is_argued ? &k_decision : nullptr;
  }

  // Whether the sentence after `at` belongs with it.
  bool continues(const Kind& kind, size_t at) const {
    if (at + 1 == m_remarks.size() || !m_remarks[at + 1].is_lasting()) {
      return false;
    }
    const Remark& next = m_remarks[at + 1];
    const bool is_close = next.paragraph() == m_remarks[at].paragraph();
    if (&kind == &k_fix) {
      const bool has_remedy = m_remarks[at].has(cues::k_remedy) || m_remarks[at].has(cues::k_change);
      return (next.has(cues::k_cause) && !m_remarks[at].has(cues::k_cause)) ||
             (!has_remedy && (next.has(cues::k_remedy) || next.has(cues::k_change))) ||
             (is_close && m_remarks[at].substance() < 3);
    }
    return is_close && kind_at(at + 1) == nullptr && (next.has(cues::k_reason) || next.has(cues::k_follow_up));
  }

  std::optional<Find> make_find(const Kind& kind, size_t first, size_t last) const {
    std::vector<std::string> texts;
    size_t substance = 0;
    bool has_reason = last > first;
    for (size_t at = first; at <= last; ++at) {
      texts.push_back(m_remarks[at].text());
      substance += m_remarks[at].substance();
      has_reason |= m_remarks[at].has(cues::k_reason);
    }
    if (&kind == &k_fix && substance < 3) {
      return std::nullopt;
    }
    std::string_view title = texts[texts.size() > 1 && &kind == &k_fix && m_remarks[first].substance() < 3 ? 1 : 0];
    title.remove_suffix(title.ends_with('.') || title.ends_with('!') || title.ends_with(':') ? 1 : 0);
    // The user's word outranks the assistant's.
    const int importance = m_speaker == Speaker::user ? kind.importance : 3;
    return Find{{kind.category, std::string(kind.name), shorten(title, k_title_bytes), join(texts, " "), importance},
                importance * 4 + (&kind == &k_correction ? 2 : 0) + (has_reason ? 1 : 0)};
  }

  Speaker m_speaker;
  std::vector<Remark> m_remarks;
};

std::set<std::string> topic_of(std::string_view text) {
  std::set<std::string> topic;
  for (Word& word : split_words(text)) {
    if (!word.is_break() && !k_empty_words.has(word.folded)) {
      topic.insert(std::move(word.folded));
    }
  }
  return topic;
}

// As when the assistant says back what the user has just said.
bool repeats(const Suggestion& later, const Suggestion& earlier) {
  const auto topic = topic_of(later.content);
  const auto known = topic_of(earlier.content);
  const auto shared = std::ranges::count_if(topic, [&](const std::string& word) { return known.contains(word); });
  return static_cast<size_t>(shared) * 3 >= (later.importance < earlier.importance && later.kind != k_fix.name
                                                 ? std::min(topic.size(), known.size())
                                                 : topic.size() * 3);
}

} // namespace

std::vector<Suggestion> suggest_memories(std::string_view user_text, std::string_view assistant_text) {
  std::vector<Find> finds = Reader(user_text, Speaker::user).read();
  std::ranges::move(Reader(assistant_text, Speaker::assistant).read(), std::back_inserter(finds));
  std::ranges::stable_sort(finds, std::greater(), &Find::rank);
  std::vector<Suggestion> suggestions;
  for (Find& find : finds) {
    if (suggestions.size() < k_max_suggestions && std::ranges::none_of(suggestions, [&](const Suggestion& earlier) {
          return repeats(find.suggestion, earlier);
        })) {
      suggestions.push_back(std::move(find.suggestion));
    }
  }
  return suggestions;
}

} // namespace lumen
