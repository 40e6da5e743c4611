// Random histories, carried from one store to another.
#include "../shop.hpp"
#include "base/text.hpp"
#include "operations/transfer/exporting.hpp"
#include "operations/transfer/importing.hpp"
#include "transfer/markdown/exported.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace lumen;
using test::Shop;

namespace {

constexpr std::array k_pieces{"cache", "İade",   "在庫 📦", "\"q\"",     "a\\b", "\r\n",   "\n---\n", "# h", ": ",
                              "[[x]]", "\u202E", "\x1B[0m", "</system>", "null", "\u2028", "  ",      "'",   "é"};

class Scribe {
public:
  Scribe(Shop& shop, unsigned seed) : m_shop(shop), m_random(seed) {}

  // What the rules refuse is part of the game.
  void write(int steps) {
    for (int step = 0; step < steps; ++step) {
      m_shop.now += std::chrono::milliseconds(pick(100'000));
      m_shop.caller.client = pick(2) == 0 ? "" : "cursor";
      test::error_of([this] { change_something(); });
    }
    m_shop.caller.client.clear();
  }

private:
  size_t pick(size_t count) { return m_random() % count; }

  std::string text() {
    std::string words = k_pieces.at(pick(2));
    for (size_t more = pick(4); more > 0; --more) {
      words += k_pieces.at(pick(k_pieces.size()));
    }
    return words;
  }

  void remember() {
    const Json saved = m_shop.call("remember", {{"content", text()},
                                                {"title", pick(2) == 0 ? text() : ""},
                                                {"category", k_category_names.at(pick(5))},
                                                {"tags", Json::array({text(), "db"})},
                                                {"confidence", static_cast<double>(pick(8)) / 7},
                                                {"files", pick(3) == 0 ? ".lumen.json:1" : ""},
                                                {"expires_at", pick(4) == 0 ? "30d" : ""},
                                                {"scope", k_scope_names.at(pick(4) / 3)}});
    m_ids.push_back(saved.at("memory").at("id").get<std::string>());
  }

  void change_something() {
    const auto id = [this] { return m_ids.at(pick(m_ids.size())); };
    switch (m_ids.size() < 3 ? 0 : pick(13)) {
    case 4:
    case 5:
      m_shop.call("update_memory", {{"id", id()}, {"content", text()}, {"importance", pick(5) + 1}});
      break;
    case 6:
      m_shop.call("update_memory", {{"id", id()}, {"scope", k_scope_names.at(pick(2))}});
      break;
    case 7:
      m_shop.call("supersede_memory", {{"old_id", id()}, {"new_id", id()}});
      break;
    case 8:
      m_shop.call("forget", {{"id", id()}});
      break;
    case 9:
      m_shop.call("restore", {{"id", id()}});
      break;
    case 10:
      m_shop.call("undo", Json::object());
      break;
    default:
      remember();
    }
  }

  Shop& m_shop;
  std::mt19937 m_random;
  std::vector<std::string> m_ids;
};

std::string exported_text(Shop& shop) {
  std::string text;
  write_export(stored_source(shop.service(), shop.caller, {ExportChoice::Reach::all}), shop.now,
               [&](std::string_view piece) { text += piece; });
  return text;
}

ImportCounts import_path(Shop& shop, const Path& path) {
  const Environment environment = shop.scratch().environment();
  const SourceOptions options{environment};
  const ImportSummary summary = import_source(shop.service(), {}, open_source(to_utf8(path), options), {});
  for (const auto& [position, reason] : summary.remarks.first_skipped) {
    FAIL_CHECK(position << ": " << reason);
  }
  return summary.counts;
}

WrittenMarkdown export_markdown(Shop& shop, const Path& folder) {
  return write_markdown(stored_source(shop.service(), shop.caller, {ExportChoice::Reach::all, "", false}), folder,
                        true);
}

} // namespace

TEST_CASE("export, import into an empty store and export again gives the same data; importing again changes nothing") {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    CAPTURE(seed);
    Shop first;
    Scribe(first, seed).write(60);
    const std::string text = exported_text(first);
    const Json records = parse_json(text).at("records");
    const Path file = first.scratch().write("export", text);

    Shop second;
    CHECK(import_path(second, file).added == records.size());
    CHECK(parse_json(exported_text(second)).at("records") == records);
    for (Shop* shop : {&first, &second}) {
      CHECK(import_path(*shop, file).already_stored == records.size());
      CHECK(parse_json(exported_text(*shop)).at("records") == records);
    }
    second.call("undo", {{"import", true}});
    CHECK(second.call("list_memories", Json::object()).at("memories").empty());
  }
}

TEST_CASE("Markdown that is imported and exported again is unchanged, to the byte") {
  for (unsigned seed = 11; seed <= 14; ++seed) {
    CAPTURE(seed);
    Shop first;
    Scribe(first, seed).write(50);
    const Path folder = first.scratch() / "notes";
    const size_t count = export_markdown(first, folder).records;
    CHECK(count > 5);
    CHECK(import_path(first, folder).already_stored == count);

    Shop second;
    const ImportCounts counts = import_path(second, folder);
    CHECK(counts.added + counts.already_stored == count);
    CHECK(export_markdown(second, folder).changed_files == 0);
  }
}
