#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/transfer/commands.hpp"
#include "memory/session.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

Json json_of_counts(const ImportCounts& counts) {
  Json object;
  for (const auto& [name, count] : k_import_counts) {
    object[name] = counts.*count;
  }
  return object;
}

std::string place_of_import(const Destination& destination) {
  return place_name(destination.name) + (destination.server.empty() ? "" : " at " + destination.server);
}

std::string describe_added(size_t added, size_t documents) {
  return count_of(added - documents, "memory", "memories") +
         (documents == 0 ? "" : " and " + count_of(documents, "persona file or skill", "persona files or skills"));
}

void print_remarks(const ImportSummary& summary) {
  const Remarks& remarks = summary.remarks;
  for (const auto& [position, reason] : remarks.first_skipped) {
    print_note(formatted("lumen: skipped {}: {}", one_line(position), reason));
  }
  if (const size_t more = remarks.skipped - remarks.first_skipped.size(); more > 0) {
    print_note(formatted("lumen: skipped {} more", more));
  }
  for (const std::string& warning : remarks.warnings) {
    print_note("lumen: " + one_line(warning));
  }
  auto left_out = remarks.left_out;
  left_out.insert({{"erased here before", summary.counts.erased}, {"deleted in the source", summary.counts.deleted}});
  for (const auto& [reason, count] : left_out) {
    if (count > 0) {
      print_note(formatted("lumen: left out {}: {}", count, reason));
    }
  }
  if (!remarks.ignored_fields.empty()) {
    const std::vector<std::string> names(remarks.ignored_fields.begin(), remarks.ignored_fields.end());
    print_note(formatted("lumen: ignored these fields: {}", quote(join(names, ", "))));
  }
}

} // namespace

Json json_of_import(const ImportSummary& summary) {
  const Remarks& remarks = summary.remarks;
  Json result = json_of_counts(summary.counts);
  result.update({{"change", summary.change},
                 {"skipped", remarks.skipped},
                 {"skips", Json::array()},
                 {"left_out", remarks.left_out},
                 {"warnings", remarks.warnings},
                 {"ignored_fields", remarks.ignored_fields},
                 {"redacted", summary.redactions},
                 {"destinations", Json::array()}});
  for (const auto& [position, reason] : remarks.first_skipped) {
    result["skips"].push_back({{"position", position}, {"reason", reason}});
  }
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  for (const Destination& destination : summary.destinations) {
    result["destinations"]
        .emplace_back(json_of_counts(destination.counts))
        .update({{"from", or_null(destination.from)},
                 {"project", or_null(destination.name)},
                 {"id", or_null(destination.id)},
                 {"server", or_null(destination.server)}});
  }
  return result;
}

void print_import(const ImportSummary& summary, bool is_dry_run) {
  print_remarks(summary);
  const ImportCounts& counts = summary.counts;
  const std::vector<Destination>& destinations = summary.destinations;
  const bool shows_mapping = destinations.size() > 1 || (destinations.size() == 1 && !destinations[0].from.empty());
  size_t documents = 0;
  for (const Destination& one : destinations) {
    documents += one.documents;
    if (shows_mapping) {
      print(formatted("  {}{}: {} added, {} updated, {} already stored",
                      one.from.empty() ? "" : one_line(one.from) + " → ", place_of_import(one), one.counts.added,
                      one.counts.updated, one.counts.already_stored));
    }
  }
  print(formatted("{} {}{}; {} updated, {} already stored, {} skipped.", is_dry_run ? "Would add" : "Added",
                  describe_added(counts.added, documents),
                  destinations.size() == 1 && !shows_mapping ? " to " + place_of_import(destinations[0]) : "",
                  counts.updated, counts.already_stored, summary.remarks.skipped));
  if (!summary.redactions.empty()) {
    print(describe_redactions(summary.redactions));
  }
  if (std::ranges::any_of(destinations,
                          [](const Destination& one) { return one.name.starts_with(k_unnamed_prefix); })) {
    print("LumenCore kept only a hash of some projects' folders. 'lumen backfill' looks for them.");
  }
  if (!is_dry_run && counts.added + counts.updated > 0) {
    print(formatted("'lumen undo --change {}' takes it back.", summary.change));
  }
}

} // namespace lumen::cli
