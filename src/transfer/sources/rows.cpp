#include "transfer/sources/rows.hpp"

#include "base/format.hpp"
#include "base/json_stream.hpp"
#include "base/surrogates.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace lumen {
namespace {

bool is_same_name(std::string_view a, std::string_view b) {
  const auto letters = std::views::filter([](char byte) { return byte != '_' && byte != '-' && byte != ' '; });
  return std::ranges::equal(a | letters, b | letters, [](char x, char y) { return (x | 0x20) == (y | 0x20); });
}

Json parsed_row(std::string text, bool is_cut, size_t limit, std::string_view what) {
  if (is_cut) {
    fail(ErrorCode::invalid, "the {} is over the limit of {} MiB", what, limit >> 20U);
  }
  mend_surrogates(text);
  try {
    Json row = parse_json(text);
    if (!row.is_object()) {
      fail(ErrorCode::invalid, "the {} is not a JSON object", what);
    }
    return row;
  } catch (const Error& error) {
    // The parser is given one row, and counts its lines from there.
    throw Error(error.code(), replace_all(error.what(), "at line 1, column", "at column"));
  }
}

std::optional<Json> row_if_sound(std::string_view text) try {
  return parsed_row(std::string(text), false, 0, "");
} catch (const Error&) {
  return std::nullopt;
}

void for_each_line(ByteSource source, const std::function<void(std::string_view, bool is_cut, size_t number)>& visit) {
  LineReader lines(std::move(source), k_max_message_bytes);
  for (size_t number = 1; const auto line = lines.next(); ++number) {
    if (const std::string_view text = trim(line->text); !text.empty()) {
      visit(text, line->is_cut, number);
    }
  }
}

} // namespace

const Json& field_of(const Json& row, std::string_view name) {
  const Json& exact = member(row, name);
  for (auto entry = row.begin(); exact.is_null() && row.is_object() && entry != row.end(); ++entry) {
    if (is_same_name(entry.key(), name)) {
      return *entry;
    }
  }
  return exact;
}

std::string text_of(const Json& row, std::string_view name) {
  const Json& value = field_of(row, name);
  if (value.is_structured() && !value.empty()) {
    fail(ErrorCode::invalid, "{} must be text, not {}", name, value.is_array() ? "a list" : "an object");
  }
  return value.is_string() ? value.get<std::string>() : value.empty() ? "" : dump_json(value);
}

std::optional<double> number_of(const Json& row, std::string_view name) {
  const Json& value = field_of(row, name);
  const Json number =
      value.is_string() ? Json::parse(prefix(value.get_ref<const std::string&>(), 40), nullptr, false) : value;
  return number.is_number() ? std::optional(number.get<double>()) : std::nullopt;
}

std::vector<std::string> list_of(const Json& row, std::string_view name) {
  const Json& value = field_of(row, name);
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  const Json list = trim(text).starts_with('[') ? parse_json(text) : value;
  std::vector<std::string> items;
  for (const Json& item : list.is_array() ? list : Json(split(text, ','))) {
    if (const std::string word = item.is_string()   ? item.get<std::string>()
                                 : item.is_number() ? item.dump()
                                                    : "";
        !trim(word).empty()) {
      items.emplace_back(trim(word));
    }
  }
  return items;
}

std::optional<Time> time_of(const Json& row, std::string_view name, Remarks& remarks, DayEdge edge) {
  const Json& value = field_of(row, name);
  const std::string text = value.is_string() ? value.get<std::string>() : value.is_null() ? "" : dump_json(value);
  const auto time = parse_time(text, edge);
  if (!time && !trim(text).empty()) {
    remarks.warn(formatted("{} {} was left out, as it is no date such as 2027-03-31", name, quote(text)));
  }
  return time;
}

bool means_retired(std::string_view status) {
  constexpr std::array<std::string_view, 10> words{"superseded", "superceded", "deprecated", "rejected", "archived",
                                                   "trashed",    "deleted",    "obsolete",   "retired",  "removed"};
  const std::string lowered = to_lower_ascii(trim(status));
  return std::ranges::contains(words, lowered.substr(0, lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz")));
}

void set_dates(Memory& memory, const Json& row, Remarks& remarks) {
  memory.created_at = time_of(row, "created_at", remarks).value_or(Time());
  memory.updated_at = time_of(row, "updated_at", remarks).value_or(Time());
}

void set_text(Memory& memory, std::string title, std::string content) {
  const bool is_blank = trim(content).empty();
  const bool is_too_long = count_characters(title) > k_max_title_characters;
  memory.content = is_blank ? title : is_too_long ? title + "\n\n" + content : std::move(content);
  memory.title = is_too_long ? "" : std::move(title);
}

void set_kind(Memory& memory, std::string_view kind) {
  const auto category = from_name<Category>(k_category_names, to_lower_ascii(trim(kind)));
  memory.category = category.value_or(Category::note);
  if (!category && !trim(kind).empty()) {
    memory.tags.emplace_back(kind);
  }
}

void look_at_lists(const Input& input, const RowVisitor& visit) {
  for_each_json_piece(input.look(), k_max_message_bytes, [&](const JsonPiece& piece) {
    try {
      if (piece.is_element) {
        visit(piece.path, parsed_row(repair_utf8(piece.text), piece.is_cut, 0, ""));
      }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): reading meets it again, and reports it.
    }
    return true;
  });
}

void read_lists(const Input& input, const Intake& intake, size_t limit,
                const std::function<bool(std::string_view)>& is_wanted,
                const std::function<std::optional<Record>(std::string_view, const Json&)>& make) {
  size_t number = 0;
  for_each_json_piece(input.read(), limit, [&](const JsonPiece& piece) {
    if (piece.is_element && is_wanted(piece.path)) {
      intake.read(formatted("record {}, line {}", ++number, piece.line),
                  [&] { return make(piece.path, parsed_row(repair_utf8(piece.text), piece.is_cut, limit, "record")); });
    }
    return true;
  });
}

void read_list(const Input& input, const Intake& intake, std::string_view list, const RowReader& make) {
  read_lists(
      input, intake, k_max_message_bytes, [&](std::string_view path) { return is_same_name(path, list); },
      [&](std::string_view /*list*/, const Json& row) { return make(row); });
}

void look_at_lines(const Input& input, const std::function<void(const Json&)>& visit) {
  for_each_line(input.look(), [&](std::string_view text, bool /*is_cut*/, size_t /*number*/) {
    if (const auto row = row_if_sound(text)) {
      visit(*row);
    }
  });
}

void read_lines(const Input& input, const Intake& intake, const RowReader& make) {
  for_each_line(input.read(), [&](std::string_view text, bool is_cut, size_t number) {
    intake.read(formatted("line {}", number),
                [&] { return make(parsed_row(std::string(text), is_cut, k_max_message_bytes, "line")); });
  });
}

void read_table(ForeignDatabase& database, std::string_view table, const std::string& place, const Progress& progress,
                const Intake& intake, const RowReader& make) {
  const size_t total = database.count_rows(table);
  size_t done = 0;
  database.for_each_row(table, "*", [&](const Json& row) {
    progress("Importing", done, total);
    intake.read(formatted("{}row {}", place, ++done), [&] { return make(row); });
  });
}

size_t project_named(std::vector<SourceProject>& projects, const std::string& name) {
  const auto at = static_cast<size_t>(std::ranges::find(projects, name, &SourceProject::name) - projects.begin());
  if (at == projects.size()) {
    projects.push_back({name});
  }
  return at;
}

std::string folder_name(std::string_view path) {
  path = path.substr(0, path.find_last_not_of("/\\") + 1);
  return std::string(path.substr(path.find_last_of("/\\") + 1));
}

} // namespace lumen
