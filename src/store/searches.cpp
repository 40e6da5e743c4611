#include "store/searches.hpp"

#include "store/columns.hpp"

namespace lumen {
namespace {

constexpr int64_t k_most_searches = 5000;

} // namespace

void SearchCache::attempt(const std::function<void(Database&)>& action) noexcept {
  try {
    if (!m_opened) {
      m_opened = nullptr;
      m_opened = m_log();
    }
    if (*m_opened != nullptr) {
      action((*m_opened)->database());
    }
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the search is only done again.
  }
}

SearchCache::~SearchCache() {
  if (m_new.empty()) {
    return;
  }
  attempt([this](Database& database) {
    WriteTransaction transaction(database, Durability::background);
    for (const auto& [question, entry] : m_new) {
      database.run("REPLACE INTO searches VALUES (NULL, ?, ?, ?, ?)", question, entry.stamp, m_project_id,
                   entry.answer);
    }
    database.run("DELETE FROM searches WHERE number <= ?", database.last_row() - k_most_searches);
    transaction.commit();
  });
}

std::optional<SearchCache::Entry> SearchCache::find(uint64_t question) {
  std::optional<Entry> entry;
  attempt([&](Database& database) {
    if (SqlStatement found = database.query("SELECT stamp, answer FROM searches WHERE question = ?", question);
        found.step()) {
      entry = {static_cast<uint64_t>(found.integer(0)), found.text(1)};
    }
  });
  return entry;
}

std::vector<std::string> SearchCache::answers_starting_with(std::string_view start) {
  std::vector<std::string> answers;
  attempt([&](Database& database) {
    answers = texts_of(database.query("SELECT answer FROM searches WHERE instr(answer, ?) = 1", start));
  });
  return answers;
}

} // namespace lumen
