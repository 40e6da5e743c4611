#include "base/text.hpp"
#include "memory/evidence.hpp"
#include "memory/evidence/contradiction.hpp"

#include <algorithm>
#include <cctype>

namespace lumen {
namespace evidence {
namespace {

// Cosines of all-MiniLM-L6-v2.
constexpr float k_related_cosine = 0.25F;
constexpr float k_related_by_word_cosine = 0.15F; // With a word in common.
constexpr float k_same_topic_cosine = 0.4F;
constexpr float k_same_meaning_cosine = 0.6F;

// The model puts any two scraps of text close together: "y" and "first" at 0.35, "a" and "b" at 0.64.
constexpr size_t k_one_word_bytes = 8;
constexpr size_t k_few_words_bytes = 16;
constexpr float k_related_one_word_cosine = 0.65F;
constexpr float k_related_few_words_cosine = 0.4F;

constexpr size_t k_max_claims_of_shorter = 100;
constexpr size_t k_max_claims_of_longer = 5000;
constexpr size_t k_max_partners = 4;

// Up to this many claims, a note is about one thing, and its cosine speaks for each of them.
constexpr size_t k_short_note_claims = 3;

bool has_quantity(const Claim& claim) {
  return std::ranges::any_of(claim.terms, [](const Term& term) { return term.quantity.has_value(); });
}

bool is_label(const Claim& claim) {
  return !claim.has_verb && !has_quantity(claim);
}

struct Note {
  std::vector<Claim> claims; // The content's, then the title if it is one of its own.
  std::vector<size_t> topic;
  size_t bytes = 0;
  bool has_title = false;
  bool is_whole = true; // The claims hold all that it says.

  Note(const Statement& statement, size_t most) {
    std::vector<Sentence> sentences = split_sentences(statement.content);
    is_whole = sentences.size() <= most && !statement.content.contains("```") && !statement.content.contains("~~~");
    sentences.resize(std::min(sentences.size(), most));
    std::string_view title = trim(statement.title);
    title.remove_suffix(title.ends_with("…") ? std::string_view("…").size() : 0);
    const std::string_view opening = sentences.empty() ? "" : sentences[0].text;
    has_title = !one_line(prefix(statement.content, title.size() * 2)).starts_with(one_line(title)) &&
                !opening.starts_with(title);
    bytes = trim(statement.content).size() + (has_title ? title.size() : 0);
    if (has_title) {
      sentences.push_back({title});
    }
    claims.reserve(sentences.size());
    for (const Sentence& sentence : sentences) {
      claims.push_back(read_claim(sentence));
      topic.insert(topic.end(), claims.back().topic.begin(), claims.back().topic.end());
      is_whole &= !claims.back().is_cut;
    }
    std::ranges::sort(topic);
    topic.erase(std::ranges::unique(topic).begin(), topic.end());
    // Under the title "Upload limit", "Set to 10 MB" is about that.
    for (Claim& claim : claims) {
      const Claim* context = context_of(claim);
      if (context != nullptr && is_label(*context) && has_quantity(claim) && claim.topic.size() <= 1) {
        std::vector<size_t> both;
        std::ranges::set_union(claim.topic, context->topic, std::back_inserter(both));
        claim.topic = std::move(both);
      }
    }
  }

  bool has_term(const std::function<bool(const Term&)>& fits) const {
    return std::ranges::any_of(claims, [&](const Claim& claim) { return std::ranges::any_of(claim.terms, fits); });
  }

  // The heading or title that a claim stands under.
  const Claim* context_of(const Claim& claim) const {
    const Claim* context = claim.heading > 0 ? &claims[claim.heading - 1] : has_title ? &claims.back() : nullptr;
    return context == &claim ? nullptr : context;
  }
};

struct Match {
  const Claim* older = nullptr;
  const Claim* newer = nullptr;
  double score = 0;
  bool is_apart = false; // They stand under titles or headings that name two things.
  bool is_restated = false;
};

double dice(const std::vector<size_t>& a, const std::vector<size_t>& b) {
  return 2.0 * static_cast<double>(count_shared(a, b)) / static_cast<double>(std::max<size_t>(a.size() + b.size(), 1));
}

// What terms lose, in the order written: signs of comparison, the letters in "service A", and the b or B of "Mb".
std::string notation_of(std::string_view text) {
  const auto is_letter = [&](size_t at) {
    return at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string notation;
  for (size_t at = 1; at < text.size(); ++at) {
    const char byte = text[at];
    const bool is_sign = byte == '<' || byte == '>' || text.substr(at, 2) == "!=" || text.substr(at, 2) == "==";
    const bool is_label = byte >= 'A' && byte <= 'Z' && byte != 'I' && text[at - 1] == ' ' && is_letter(at - 2);
    const bool is_unit = (byte == 'b' || byte == 'B') && std::string_view("KMGT").contains(text[at - 1]);
    if (is_sign || ((is_label || is_unit) && !is_letter(at + 1))) {
      notation += byte;
    }
  }
  return notation;
}

class Judge {
public:
  Judge(const Statement& older, const Statement& newer, std::optional<float> cosine)
      : m_older(older, older.content.size() < newer.content.size() ? k_max_claims_of_shorter : k_max_claims_of_longer),
        m_newer(newer, older.content.size() < newer.content.size() ? k_max_claims_of_longer : k_max_claims_of_shorter),
        m_cosine(cosine), m_shared(count_shared(m_older.topic, m_newer.topic)) {
    const std::string old_notation = notation_of(older.content);
    const std::string new_notation = notation_of(newer.content);
    m_differs_in_notation = !old_notation.empty() && !new_notation.empty() && old_notation != new_notation;
    for (const Claim& claim : m_newer.claims) {
      if (const auto alike = most_alike(claim); !alike.empty()) {
        m_matches.push_back(alike[0]);
      }
    }
    std::ranges::stable_sort(m_matches, std::greater(), &Match::score);
    m_matches.resize(std::min(m_matches.size(), k_max_claims_of_shorter));
    for (Match& match : m_matches) {
      match = partner_of(*match.newer);
    }
  }

  Judgement decide() const {
    const std::string_view passage = m_matches.empty() ? "" : m_matches[0].older->text;
    if (auto conflict = find_conflict()) {
      return std::move(*conflict);
    }
    if (is_duplicate() && !m_differs_in_notation) {
      return {Relation::duplicate, "says the same", passage};
    }
    if (m_cosine && *m_cosine >= related_floor()) {
      return {Relation::related, "close in meaning", passage};
    }
    return shares_enough_words() ? Judgement{Relation::related, "shares its key words", passage} : Judgement{};
  }

private:
  // The few older claims with most words in common, best first.
  std::vector<Match> most_alike(const Claim& claim) const {
    std::vector<Match> alike;
    for (const Claim& candidate : m_older.claims) {
      const double score = dice(claim.topic, candidate.topic);
      if (score > (alike.size() < k_max_partners ? 0 : alike.back().score)) {
        alike.insert(std::ranges::upper_bound(alike, score, std::greater(), &Match::score),
                     {&candidate, &claim, score});
        alike.resize(std::min(alike.size(), k_max_partners));
      }
    }
    return alike;
  }

  // Of those, one that says the same comes first, and then a whole statement under a like heading.
  Match partner_of(const Claim& claim) const {
    std::vector<Match> alike = most_alike(claim);
    for (Match& match : alike) {
      match.is_apart = have_two_contexts(*match.older, claim);
      match.is_restated = match.score > 0.5 && restates({*match.older, claim, Support::none});
    }
    return std::ranges::max(alike, {}, [](const Match& match) {
      return std::tuple(match.is_restated && !match.is_apart,
                        match.score > 0.3 && !match.is_apart && !is_label(*match.older), match.score);
    });
  }

  double coverage() const {
    return static_cast<double>(m_shared) /
           static_cast<double>(std::max<size_t>(std::min(m_older.topic.size(), m_newer.topic.size()), 1));
  }

  float related_floor() const {
    const size_t bytes = std::min(m_older.bytes, m_newer.bytes);
    // "MySQL" and "Postgres" bear on each other, however short.
    const auto has_alternative = [&](const Term& a) {
      return a.sense.family != 0 && m_newer.has_term([&](const Term& b) { return a.sense.family == b.sense.family; });
    };
    if (bytes >= k_few_words_bytes || m_older.has_term(has_alternative)) {
      return k_related_cosine;
    }
    return bytes < k_one_word_bytes ? k_related_one_word_cosine : k_related_few_words_cosine;
  }

  bool shares_enough_words() const {
    const double best = m_matches.empty() ? 0 : m_matches[0].score;
    return coverage() >= 0.15 && best >= 0.12 && (!m_cosine || *m_cosine >= k_related_by_word_cosine || best >= 0.4);
  }

  bool have_two_contexts(const Claim& older, const Claim& newer) const {
    const Claim* old_context = m_older.context_of(older);
    const Claim* new_context = m_newer.context_of(newer);
    if (old_context == nullptr && new_context == nullptr) {
      return false;
    }
    const Comparison contexts(old_context != nullptr ? *old_context : older,
                              new_context != nullptr ? *new_context : newer, Support::none);
    return std::ranges::any_of(contexts.only_older, [&](const Term* a) {
      return std::ranges::any_of(contexts.only_newer, [&](const Term* b) {
        const bool are_scopes = a->sense.rivalry == Rivalry::scope && a->sense.family == b->sense.family;
        // "Billing service" and "Search service", where neither is the value that the sentences differ in.
        const bool are_things = old_context != nullptr && new_context != nullptr && !a->quantity && !b->quantity &&
                                contexts.likeness(1) >= 1 &&
                                a - contexts.older.terms.data() == b - contexts.newer.terms.data() && !older.has(*a) &&
                                !newer.has(*b);
        return are_scopes || are_things;
      });
    });
  }

  Support support() const {
    using enum Support;
    if (std::max(m_older.claims.size(), m_newer.claims.size()) > k_short_note_claims) {
      return none;
    }
    if (!m_cosine) {
      return m_shared >= 2 && coverage() >= 0.4 ? topic : coverage() >= 0.25 ? brevity : none;
    }
    // With more sentences, less of the likeness is owed to any one.
    const float cosine = *m_cosine - (m_older.claims.size() + m_newer.claims.size() > 4 ? 0.2F : 0);
    return cosine >= k_same_meaning_cosine ? meaning
           : cosine >= k_same_topic_cosine ? topic
           : cosine >= k_related_cosine    ? brevity
                                           : none;
  }

  std::optional<Judgement> find_conflict() const {
    const size_t fewest = std::min(m_older.claims.size(), m_newer.claims.size());
    // Long notes on different things share stock sentences, such as a line of a form or of a log.
    if (fewest > k_short_note_claims && coverage() < (fewest > 2 * k_short_note_claims ? 0.6 : 0.3)) {
      return std::nullopt;
    }
    for (const Match& match : m_matches) {
      // "Meeting 3" and "Meeting 4" head two notes, unless those go on alike.
      const bool are_labels = !match.older->has_verb && !match.newer->has_verb && fewest > 1 && coverage() < 0.6;
      if (match.is_restated || match.is_apart || are_labels) {
        continue;
      }
      if (auto reason = find_contradiction({*match.older, *match.newer, support()})) {
        return Judgement{Relation::conflict, std::move(*reason), match.older->text};
      }
    }
    return std::nullopt;
  }

  bool is_duplicate() const {
    const bool may_be_reworded = m_newer.claims.size() <= 2 && m_older.claims.size() <= 2 && m_cosine;
    const auto says_nothing_new = [&](const Match& match) {
      return !match.is_apart &&
             (match.is_restated || (may_be_reworded && rewords({*match.older, *match.newer, support()}, *m_cosine)));
    };
    return m_newer.is_whole && !m_matches.empty() && m_matches.size() == m_newer.claims.size() &&
           std::ranges::all_of(m_matches, says_nothing_new);
  }

  Note m_older;
  Note m_newer;
  std::optional<float> m_cosine;
  size_t m_shared;
  bool m_differs_in_notation = false;
  std::vector<Match> m_matches; // For each newer claim the older one most like it, best first.
};

} // namespace
} // namespace evidence

Judgement judge(const Statement& older, const Statement& newer, std::optional<float> cosine) {
  if (trim(older.content) == trim(newer.content) && trim(older.title) == trim(newer.title)) {
    return {Relation::duplicate, "the same text", older.title};
  }
  return evidence::Judge(older, newer, cosine).decide();
}

} // namespace lumen
