#include "store/anchors.hpp"

#include "base/format.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

uint32_t line_at(const Json& seen, const char* key) {
  const double line = seen.value(key, 0.0);
  if (line < 0 || line > UINT32_MAX) {
    fail(ErrorCode::invalid, "an anchor's {} cannot be {}", key, line);
  }
  return static_cast<uint32_t>(line);
}

Anchor anchor_from_json(const Json& entry) {
  Anchor anchor{.mention = entry.value("mention", ""), .may_be_absent = entry.value("may_be_absent", false)};
  for (const Json& seen : entry.at("sightings")) {
    anchor.sightings.push_back(
        {{seen.at("path").get<std::string>(), line_at(seen, "first_line"), line_at(seen, "last_line")},
         seen.value("fingerprint", "")});
  }
  if (anchor.sightings.empty()) {
    fail(ErrorCode::invalid, "an anchor has no sightings");
  }
  return anchor;
}

} // namespace

Json anchors_to_json(std::span<const Anchor> anchors) {
  Json list = Json::array();
  for (const Anchor& anchor : anchors) {
    Json& entry = list.emplace_back();
    entry["mention"] = anchor.mention;
    entry["may_be_absent"] = anchor.may_be_absent;
    for (const auto& [place, fingerprint] : anchor.sightings) {
      Json& seen = entry["sightings"].emplace_back();
      seen["path"] = place.path;
      seen["first_line"] = place.first_line;
      seen["last_line"] = place.last_line;
      seen["fingerprint"] = fingerprint;
    }
  }
  return list;
}

std::vector<Anchor> anchors_from_json(const Json& list) {
  std::vector<Anchor> anchors;
  try {
    for (const Json& entry : list) {
      anchors.push_back(anchor_from_json(entry));
    }
  } catch (const Json::exception&) {
    fail(ErrorCode::invalid, "anchors must be as Lumen writes them; name files with `files`");
  }
  return anchors;
}

std::string write_anchors(std::span<const Anchor> anchors) {
  return anchors.empty() ? "" : dump_json(anchors_to_json(anchors));
}

std::vector<Anchor> read_anchors(std::string_view text) {
  return text.empty() ? std::vector<Anchor>() : anchors_from_json(parse_json(text));
}

bool is_within(std::string_view path, std::string_view folder) {
  return folder == "." || (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

std::vector<Row> rows_citing(Store& store, std::span<const std::string> paths) {
  // Parsing each row's JSON would take ten times as long. A cited path holds no character that JSON escapes.
  constexpr std::string_view key = R"("path":")";
  std::vector<Row> rows;
  for (SqlStatement found = store.database().query("SELECT row, anchors FROM memories WHERE anchors != ''");
       found.step();) {
    std::string_view rest = found.view(1);
    for (size_t at = rest.find(key); at != std::string_view::npos; at = rest.find(key)) {
      rest.remove_prefix(at + key.size());
      const std::string_view cited = rest.substr(0, rest.find('"'));
      if (std::ranges::any_of(paths,
                              [&](const auto& path) { return is_within(cited, path) || is_within(path, cited); })) {
        rows.push_back(found.row(0));
        break;
      }
    }
  }
  return rows;
}

} // namespace lumen
