#include "memory/evidence/claim.hpp"

#include "base/text.hpp"
#include "memory/evidence/grammar.hpp"
#include "search/tokenizer.hpp"

#include <algorithm>

namespace lumen::evidence {
namespace {

constexpr size_t k_max_sentence_bytes = 600;
constexpr size_t k_max_terms = 48;

bool looks_like_name(const Word& word, size_t at) {
  const std::string_view text = word.text;
  return text.starts_with('-') || text.find_first_of("_/.:0123456789") != std::string_view::npos ||
         std::ranges::any_of(text.substr(at == 0 ? 1 : 0), is_upper);
}

class Parser {
public:
  explicit Parser(std::string_view text) : m_words(split_words(prefix(text, k_max_sentence_bytes))) {
    m_claim.text = text;
    m_claim.is_cut = text.size() > k_max_sentence_bytes;
    m_claim.is_tentative = text.ends_with('?');
    m_claim.terms.reserve(std::min(m_words.size(), k_max_terms));
  }

  Claim parse() {
    for (; m_at < m_words.size() && m_claim.terms.size() < k_max_terms; ++m_at) {
      if (auto quantity = word() == "one" && !is_count_of_one() ? std::nullopt : read_quantity(m_words, m_at)) {
        add_quantity(std::move(*quantity));
      } else if (!read_boundary() && !read_retirement()) {
        note_mood();
        if (m_next.part == Part::subject) {
          look_for_verb();
        }
        read_word();
      }
    }
    end_subject(Part::rest);
    m_claim.is_cut |= m_at < m_words.size();
    return std::move(m_claim);
  }

private:
  // Empty past either end.
  std::string_view word(ptrdiff_t offset = 0) const {
    const size_t at = m_at + static_cast<size_t>(offset);
    return at < m_words.size() ? std::string_view(m_words[at].folded) : "";
  }

  bool is_count_of_one() const {
    return !k_articles.has(word(-1)) && word(-1) != "no" && !word(1).empty() && !is_stop_word(word(1));
  }

  std::span<Term> clause_terms() {
    return {std::ranges::find(m_claim.terms, m_next.clause, &Term::clause), m_claim.terms.end()};
  }

  void open_phrase(std::string_view link) {
    ++m_next.phrase;
    m_next.link = link;
    m_next.has_article = false;
  }

  // What was taken for the subject becomes `part`.
  void end_subject(Part part) {
    if (m_next.part == Part::subject) {
      for (Term& term : m_claim.terms) {
        term.part = term.part == Part::subject ? part : term.part;
      }
      m_next.part = Part::rest;
    }
  }

  bool read_boundary() {
    const bool is_break = word() == ",";
    const bool gives_reason =
        k_reason_words.has(word()) || (word() == "as" && word(-1) == ",") || (word() == "so" && word(1) == "that");
    if (!is_break && !gives_reason && !k_clause_words.has(word())) {
      return false;
    }
    m_claim.is_restricted |= k_restrictions.has(word());
    open_phrase("");
    if (word() == "and" && !k_speakers.has(word(1)) && !k_articles.has(word(1)) && m_next.stance == Stance::affirmed) {
      return true;
    }
    ++m_next.clause;
    m_next.is_condition = k_conditions.has(word());
    m_next.is_excluded = false;
    m_next.stance = Stance::affirmed;
    m_is_moving = false;
    if (gives_reason && !m_claim.terms.empty()) {
      end_subject(Part::rest);
      m_next.part = Part::aside;
    } else if (is_break && m_next.part == Part::subject && !m_claim.terms.empty() &&
               (k_prepositions.has(m_words[0].folded) || k_times.has(m_words[0].folded))) {
      end_subject(Part::rest);
      m_next.part = Part::subject;
    }
    return true;
  }

  // The words in a verb of removal that starts here, or 0.
  size_t removal_size() const {
    if ((k_particle_verbs.has(word()) && k_particles.has(word(1))) || (word() == "gave" && word(1) == "up")) {
      return 2;
    }
    const bool takes_out =
        (word() == "took" || word() == "ripped") && std::ranges::count(m_words, "out", &Word::folded) > 0;
    return takes_out || k_removals.has(word()) ? 1 : 0;
  }

  bool is_timing_out() const { return (word() == "time" || word() == "times") && word(1) == "out"; }

  bool is_no_longer() const { return word(-1) == "no" && word() == "longer"; }

  // "X was removed", "X is gone", "X is no longer used".
  bool retires_what_came_before() const {
    return (removal_size() > 0 && k_past.has(word(-1))) ||
           (k_lasting_ends.has(word()) && (k_present.has(word(-1)) || word(-1) == "now")) ||
           (is_no_longer() && k_in_use.has(word(1)) && (word(2).empty() || word(2) == ","));
  }

  // "Removed X", "moved from X", "we no longer use X"; but not "removed fields are reserved".
  bool retires_what_follows() {
    const bool is_active = clause_terms().empty() || k_speakers.has(word(-1));
    const bool removes = removal_size() > 0 && !k_auxiliaries.has(word(2)) && !k_auxiliaries.has(word(3));
    const bool leaves = m_is_moving && (word() == "from" || word() == "off" || (word(-1) == "out" && word() == "of"));
    return leaves || (is_active && (removes || (is_no_longer() && word(1) == "use")));
  }

  bool read_retirement() {
    m_is_swapping |= word() == "swapped";
    if (retires_what_came_before()) {
      for (Term& term : clause_terms()) {
        term.stance = Stance::retired;
      }
      m_at += is_no_longer() ? 1 : 0;
    } else if (retires_what_follows()) {
      m_next.stance = Stance::retired;
      m_at += removal_size() == 2 ? 1 : 0;
    } else {
      return false;
    }
    m_claim.tells_of_change = true;
    m_claim.has_verb = true;
    end_subject(Part::rest);
    open_phrase("");
    m_retired_from = m_claim.terms.size();
    return true;
  }

  // Without an auxiliary or a known verb: a word after the subject that ends as verbs do and leads on to something.
  bool looks_like_verb() const {
    const std::string_view next = word(1);
    if (m_claim.terms.empty() || m_claim.terms.back().phrase != m_next.phrase || is_upper(m_words[m_at].text[0]) ||
        next.empty() || next == "," || next == "of" || k_auxiliaries.has(next) || k_verbs.has(next)) {
      return false;
    }
    const auto is_plural = [](std::string_view text) { return text.ends_with('s') && !text.ends_with("ss"); };
    const bool has_verb_later =
        std::ranges::any_of(std::span(m_words).subspan(m_at, std::min<size_t>(6, m_words.size() - m_at)),
                            [](const Word& later) { return k_auxiliaries.has(later.text); });
    const bool leads_on =
        is_stop_word(next) || k_light_words.has(next) || is_digit(next[0]) || is_upper(m_words[m_at + 1].text[0]);
    return !has_verb_later && (is_plural(word(-1)) || (is_plural(word()) && (leads_on || is_plural(next))) ||
                               (word().ends_with("ed") && leads_on));
  }

  // "Are moved" is a habit, not a change.
  bool is_habit() const { return k_present.has(word(-1)) && word() != "now" && !word().ends_with("ing"); }

  void note_mood() {
    const std::string_view text = word();
    const bool changes = k_changes.has(text) && !is_habit() && (text != "went" || k_ways.has(word(1)));
    m_is_moving |= k_moves.has(text) && !is_habit();
    m_claim.is_past |= text == "ago";
    m_claim.tells_of_change |= changes || text == "anymore" || is_no_longer();
    m_claim.is_restricted |= k_restrictions.has(text) && word(-1) != "at";
    m_claim.has_choice |= text == "or";
    m_claim.is_tentative |= k_doubts.has(text);
    const bool denies = k_negations.has(text) && word(1) != "only" && word(2) != "than";
    const bool contrasts = (text == "instead" && word(1) == "of") || (text == "rather" && word(1) == "than");
    m_next.clause += contrasts ? 1 : 0;
    m_next.stance = denies || contrasts ? Stance::denied : m_next.stance;
    if (denies || k_negative_words.has(text) || (text == "out" && word(1) == "of")) {
      m_claim.is_negative |= m_next.part != Part::aside;
      m_next.is_excluded = true;
      for (Term& term : clause_terms()) {
        term.is_excluded = true;
      }
    }
  }

  void look_for_verb() {
    const std::string_view text = word();
    const bool is_first = m_claim.terms.empty();
    if (k_auxiliaries.has(text) || k_speakers.has(text) ||
        (!is_first && k_verbs.has(text) && !k_auxiliaries.has(word(1))) || is_timing_out() || looks_like_verb()) {
      end_subject(Part::subject);
    } else if (is_first && !is_stop_word(text) &&
               (k_verbs.has(text) || k_changes.has(text) || k_articles.has(word(1)) || k_totals.has(word(1)))) {
      end_subject(Part::rest);
    } else {
      return;
    }
    const std::string_view verb = k_speakers.has(text) ? word(1) : text;
    m_expects_verb = m_claim.has_verb = true;
    m_claim.is_past |= (verb.ends_with("ed") && !verb.ends_with("eed")) || k_irregular_past.has(verb);
  }

  void read_word() {
    const std::string_view text = word();
    const bool is_acronym = m_words[m_at].text == "US" || m_words[m_at].text == "IT";
    const bool is_switch = (text == "on" || text == "off") &&
                           (word(1).empty() || word(1) == "," || k_prepositions.has(word(1))) &&
                           (k_auxiliaries.has(word(-1)) || word(-1) == "turned");
    if (is_switch) {
      add_term({m_words[m_at].text, text == "on" ? "enabled" : "disabled"});
    } else if (is_timing_out()) {
      add_term({m_words[m_at].text, "timeout"});
    } else if (word(-1) == "this" && k_here.has(text)) {
      open_phrase("");
    } else if (text == "hand" && word(-1) == "by") {
      add_term({m_words[m_at].text, "manually"});
    } else if (k_articles.has(text)) {
      open_phrase(std::string(m_next.link));
      m_next.has_article = true;
      m_expects_verb = false;
    } else if ((is_stop_word(text) && !is_acronym && text != "before" && text != "after") || k_light_words.has(text) ||
               (k_changes.has(text) && !is_habit()) || (text.starts_with("need") && word(1) == "to")) {
      read_small_word();
    } else {
      add_term(m_words[m_at]);
    }
  }

  void read_small_word() {
    const std::string_view text = word();
    const bool uses = text.starts_with("us") && text != "us";
    if (k_prepositions.has(text) || uses) {
      m_expects_verb = false;
      if (m_next.stance == Stance::retired && m_claim.terms.size() > m_retired_from) {
        m_next.stance = Stance::affirmed;
      }
    }
    std::string link = k_prepositions.has(text) ? std::string(text) : m_next.link;
    if (uses || k_auxiliaries.has(text)) {
      link = uses ? "use" : "is";
    } else if (m_is_swapping && text == "for") {
      link = "with";
    }
    open_phrase(link);
  }

  void add_term(const Word& source) {
    Term term = m_next;
    term.text = source.text;
    term.sense = sense_of(source);
    term.is_name = term.sense.rivalry == Rivalry::tool || looks_like_name(source, m_at);
    if (source.folded == "before" || source.folded == "after") {
      open_phrase(source.folded);
    } else if (m_expects_verb && !term.is_name && term.part == Part::rest) {
      term.part = Part::verb;
      term.phrase = ++m_next.phrase;
      open_phrase("verb");
    }
    m_expects_verb = false;
    m_claim.terms.push_back(std::move(term));
  }

  void add_quantity(Quantity quantity) {
    Term term = m_next;
    term.text = span_of(m_words[m_at].text, m_words[m_at + quantity.words - 1].text);
    term.sense.key = "#";
    for (const ptrdiff_t back : {-3, -2, -1}) {
      const std::string_view before = word(back);
      const bool is_near =
          back == -1 || word(-1) == "than" || (back == -2 && word(-1) == "to") || k_firm_bounds.has(before);
      if (is_near && (k_lower_bounds.has(before) || k_upper_bounds.has(before))) {
        term.bound = k_lower_bounds.has(before) != k_negations.has(word(back - 1)) ? Bound::lower : Bound::upper;
        term.link = k_firm_bounds.has(before) ? "limit" : term.link;
      }
    }
    // "After 14 days", "port 80" and "above 5" are part of the quantity.
    if (!m_claim.terms.empty() && m_at > 0 && m_claim.terms.back().text.data() == m_words[m_at - 1].text.data() &&
        (word(-1) == "after" || word(-1) == "port" || term.bound != Bound::none)) {
      m_claim.terms.pop_back();
    }
    m_at += quantity.words - 1;
    term.quantity = std::move(quantity);
    m_expects_verb = false;
    m_claim.terms.push_back(std::move(term));
  }

  std::vector<Word> m_words;
  size_t m_at = 0;
  Claim m_claim;
  Term m_next{.part = Part::subject}; // What the next term inherits.
  size_t m_retired_from = 0;
  bool m_expects_verb = false;
  bool m_is_moving = false;
  bool m_is_swapping = false;
};

} // namespace

const Term* Claim::beside(const Term& term, ptrdiff_t side) const {
  const auto at = static_cast<size_t>(&term - terms.data() + side);
  return at < terms.size() && terms[at].phrase == term.phrase ? &terms[at] : nullptr;
}

const Term* Claim::find(const Term& like) const {
  const auto found = std::ranges::find_if(terms, [&](const Term& term) {
    return term.key() == like.key() &&
           (!like.quantity || (term.quantity->equals(*like.quantity) &&
                               (term.bound == like.bound || term.bound == Bound::none || like.bound == Bound::none)));
  });
  return found == terms.end() ? nullptr : &*found;
}

std::string_view Claim::phrase_of(const Term& term) const {
  const auto phrase = std::ranges::equal_range(terms, term.phrase, {}, &Term::phrase);
  return span_of(phrase.front().text, phrase.back().text);
}

Claim read_claim(const Sentence& sentence) {
  Claim claim = Parser(sentence.text).parse();
  claim.heading = sentence.heading;
  for (const Term& term : claim.terms) {
    if (term.part != Part::aside && (!term.quantity || term.quantity->dimension == "port")) {
      claim.topic.push_back(std::hash<std::string_view>()(term.quantity ? term.quantity->dimension : term.key()));
    }
  }
  // "Use npm" and "use yarn" are on one topic without a word in common.
  if (claim.terms.size() == 1 && claim.terms[0].sense.is_sole && claim.terms[0].link == "use") {
    claim.topic.push_back(claim.terms[0].sense.family);
  }
  std::ranges::sort(claim.topic);
  claim.topic.erase(std::ranges::unique(claim.topic).begin(), claim.topic.end());
  return claim;
}

size_t count_shared(const std::vector<size_t>& topic, const std::vector<size_t>& other) {
  return static_cast<size_t>(
      std::ranges::count_if(topic, [&](size_t key) { return std::ranges::binary_search(other, key); }));
}

std::string_view span_of(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}

} // namespace lumen::evidence
