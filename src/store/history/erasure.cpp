#include "store/history/erasure.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "store/columns.hpp"
#include "store/whole_file.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <thread>

namespace lumen {
namespace {

// Case, accents and the kind of white space make no difference, so that a name is found across the end of a line.
std::string comparable(std::string_view text) {
  return fold(one_line(text));
}

void add_forms(std::vector<std::string>& forms, std::string_view text) {
  const std::string plain = comparable(text);
  if (std::string in_json = replace_all(replace_all(plain, "\\", "\\\\"), "\"", "\\\""); in_json != plain) {
    forms.push_back(std::move(in_json));
  }
  if (!plain.empty()) {
    forms.push_back(plain);
  }
}

bool holds_any(std::string_view text, std::span<const std::string> forms) {
  const auto holds = [forms](std::string_view whole) {
    return std::ranges::any_of(forms,
                               [folded = comparable(whole)](const std::string& form) { return folded.contains(form); });
  };
  if (forms.empty()) {
    return false;
  }
  return holds(text) || (text.contains('\\') &&
                         holds(replace_all(replace_all(replace_all(text, "\\n", " "), "\\r", " "), "\\t", " ")));
}

} // namespace

// The SQL functions, each of one text.
struct EraserFunctions {
  static bool names_erased(const Eraser& eraser, std::string_view text) {
    for (size_t at = 0; (at = text.find("m_", at)) != std::string_view::npos; ++at) {
      if (eraser.m_erasure.ids.contains(text.substr(at, k_memory_id_size))) {
        return true;
      }
    }
    return false;
  }

  static bool is_erased_project(const Eraser& eraser, std::string_view id) { return eraser.m_erasure.project == id; }
  static bool holds_erased(const Eraser& eraser, std::string_view text) { return holds_any(text, eraser.m_matching); }
  static bool quotes_erased(const Eraser& eraser, std::string_view text) { return holds_any(text, eraser.m_contents); }

  template <auto Test>
  static void call(sqlite3_context* context, int /*count*/, sqlite3_value** values) noexcept {
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(values[0]));
    const auto size = static_cast<size_t>(sqlite3_value_bytes(values[0]));
    try {
      sqlite3_result_int(context, Test(*static_cast<const Eraser*>(sqlite3_user_data(context)), {text, size}) ? 1 : 0);
    } catch (...) {
      sqlite3_result_error_nomem(context);
    }
  }

  // With no eraser, takes them away. One that could not be added fails the first query that names it.
  static void attach(Database& database, Eraser* eraser) {
    for (const auto& [name, function] : {std::pair("names_erased", &call<names_erased>),
                                         {"is_erased_project", &call<is_erased_project>},
                                         {"holds_erased", &call<holds_erased>},
                                         {"quotes_erased", &call<quotes_erased>}}) {
      sqlite3_create_function(database.handle(), name, 1, SQLITE_UTF8, eraser, eraser != nullptr ? function : nullptr,
                              nullptr, nullptr);
    }
  }
};

Eraser::Eraser(Database& database, const Erasure& erasure, std::optional<std::string> owner)
    : m_database(database), m_erasure(erasure), m_owner(std::move(owner)) {
  add_forms(m_matching, erasure.matching);
  for (const std::string& content : erasure.contents) {
    add_forms(m_contents, content);
  }
  EraserFunctions::attach(database, this);
}

Eraser::~Eraser() {
  EraserFunctions::attach(m_database, nullptr);
}

// The condition for a row that goes because of its project or its text. "0" if none can.
std::string Eraser::covered(std::string_view project_column, std::string_view text) const {
  std::vector<std::string> terms;
  if (m_erasure.project) {
    if (m_owner ? m_owner != m_erasure.project : project_column.empty()) {
      return "0";
    }
    terms.push_back(m_owner ? "1" : formatted("is_erased_project({})", project_column));
  }
  if (!m_erasure.matching.empty()) {
    terms.push_back(text.empty() ? "0" : formatted("holds_erased({})", text));
  }
  return terms.empty() ? "0" : join(terms, " AND ");
}

std::string Eraser::condition(const Holder& holder) const {
  return formatted("{}{}{}", covered(holder.project, holder.text),
                   holder.ids.empty() ? "" : formatted(" OR names_erased({})", holder.ids),
                   holder.may_quote && !m_contents.empty() && !m_erasure.project
                       ? formatted(" OR quotes_erased({})", holder.text)
                       : "");
}

std::vector<Row> Eraser::memory_rows() {
  return m_database.rows(formatted("SELECT row FROM memories "
                                   "WHERE names_erased(id) UNION SELECT row FROM revisions WHERE {} ORDER BY 1",
                                   covered("", text_of_revision())));
}

void Eraser::delete_memory(Row row) {
  m_database.run("DELETE FROM memories WHERE row = ?", row);
  m_database.run("DELETE FROM revisions WHERE row = ?", row);
  m_database.run("DELETE FROM usage WHERE row = ?", row);
}

size_t Eraser::count(const Holder& holder) {
  return has_table(m_database, holder.table)
             ? static_cast<size_t>(
                   m_database.number(formatted("SELECT count(*) FROM {} WHERE {}", holder.table, condition(holder))))
             : 0;
}

std::vector<Row> Eraser::rows(const Holder& holder) {
  return m_database.rows(formatted("SELECT rowid FROM {} WHERE {}", holder.table, condition(holder)));
}

std::vector<std::string> Eraser::labels(const Holder& holder) {
  if (holder.label.empty() || !has_table(m_database, holder.table)) {
    return {};
  }
  return texts_of(m_database.query(
      formatted("SELECT DISTINCT {} FROM {} WHERE {}", holder.label, holder.table, condition(holder))));
}

void Eraser::delete_from(const Holder& holder) {
  if (has_table(m_database, holder.table) &&
      m_database.run(formatted("DELETE FROM {} WHERE {}", holder.table, condition(holder))) > 0 &&
      holder.afterwards != nullptr) {
    holder.afterwards(m_database);
  }
}

void scrub(const Path& file) {
  using namespace std::chrono_literals;
  Database database(file);
  database.exec("VACUUM");
  // A checkpoint that waits keeps writers waiting too, so it tries in short turns.
  sqlite3_busy_timeout(database.handle(), 100);
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (database.number("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
    if (std::chrono::steady_clock::now() > deadline) {
      fail(ErrorCode::busy, "another program is in the middle of reading {}, which keeps the old pages; close it",
           to_utf8(file));
    }
    std::this_thread::sleep_for(50ms);
  }
}

} // namespace lumen
