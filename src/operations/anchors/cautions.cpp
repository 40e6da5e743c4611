// What replies say of cited files and side branches.
#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/anchors/checkout.hpp"
#include "project/anchors/citation.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_most_named = 3;

bool is_stale(const Json& file) {
  return string_at(file, "state") == "changed" || string_at(file, "state") == "gone";
}

std::string place_text(const Json& file) {
  const auto line = [&file](std::string_view key) {
    return member(file, key).is_null() ? 0 : member(file, key).get<uint32_t>();
  };
  return to_text({escaped_line(string_at(file, "path"), 160), line("first_line"), line("last_line")});
}

std::string first_few(std::vector<std::string> parts) {
  if (const size_t count = parts.size(); count > k_most_named) {
    parts.resize(k_most_named);
    parts.push_back(formatted("{} more", count - k_most_named));
  }
  return join(parts, ", ");
}

std::string branch_caution(const Json& summary) {
  std::vector<std::string> predecessors;
  for (const Json& old : member(summary, "superseded_there")) {
    predecessors.push_back(formatted("{} \"{}\"", string_at(old, "id"), escaped_line(string_at(old, "title"), 100)));
  }
  return formatted("written on branch {}, which is not checked out{}{}",
                   escaped_line(string_at(summary, "side_branch"), 60), predecessors.empty() ? "" : "; it superseded ",
                   first_few(predecessors));
}

} // namespace

bool has_stale_files(const Json& summary) {
  const Json& files = member(summary, "files");
  return std::any_of(files.begin(), files.end(), is_stale);
}

std::string files_of(const Json& summary) {
  std::vector<std::string> places;
  for (const Json& file : member(summary, "files")) {
    places.push_back(place_text(file));
  }
  return join(places, ", ");
}

std::string files_line(const Json& summary) {
  return summary.contains("files") ? "\nFiles: " + shorten(files_of(summary), 1000) : "";
}

std::string cautions_of(const Json& summary) {
  std::vector<std::string> cautions;
  if (has_stale_files(summary)) {
    for (const std::string_view state : {"changed", "gone"}) {
      std::vector<std::string> places;
      for (const Json& file : summary["files"]) {
        if (string_at(file, "state") == state) {
          places.push_back(place_text(file));
        }
      }
      if (!places.empty()) {
        cautions.push_back(formatted("{}: {}", state, first_few(std::move(places))));
      }
    }
  }
  if (summary.contains("superseded_there")) {
    cautions.push_back(branch_caution(summary));
  }
  return join(cautions, "; ");
}

std::string caution_line(const Json& summary) {
  const std::string cautions = cautions_of(summary);
  return cautions.empty() ? "" : "\n  ! " + cautions;
}

std::string caution_advice(const Json& summaries, const Caller& caller) {
  if (std::none_of(summaries.begin(), summaries.end(), has_stale_files)) {
    return "";
  }
  return formatted("\nWhere cited code has changed or is gone, verify the memory first. {}",
                   caller.is_agent() ? "Then correct it with update_memory, or confirm it by passing its id alone."
                                     : "If it still holds: lumen edit ID --confirm");
}

} // namespace lumen
