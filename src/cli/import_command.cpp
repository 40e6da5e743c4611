#include "base/streams.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "memory/upkeep.hpp"
#include "memory/vectors.hpp"
#include "operations/review/rules.hpp"
#include "transfer/json_lines.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

ByteSource open_source(const Invocation& invocation) {
  const std::string& name = invocation.arguments.text("file");
  const Path path = invocation.environment.resolve(name);
  if (name != "-" && is_folder(path)) {
    fail(ErrorCode::invalid, "{} is a folder; give a JSON Lines file", to_utf8(path));
  }
  std::error_code unknown;
  const uintmax_t size = fs::file_size(path, unknown);
  return [source = name == "-" ? ByteSource(read_input) : open_file(path), total = unknown ? 0 : size, done = size_t{0},
          &progress = invocation.caller.progress](std::span<char> buffer) mutable {
    progress("Importing", done, total);
    const size_t read = source(buffer);
    done += read;
    return read;
  };
}

void report(const ImportSummary& summary, Session& session, Form form) {
  const std::string project = session.target().name();
  const Redactions& redactions = session.redactor().tally();
  if (form == Form::json) {
    Json skips = Json::array();
    for (const auto& [line, reason] : summary.first_skipped) {
      skips.push_back({{"line", line}, {"reason", reason}});
    }
    print(pretty_json({{"project", project.empty() ? Json() : Json(project)},
                       {"added", summary.added},
                       {"added_to_global", summary.added_to_global},
                       {"already_stored", summary.already_stored},
                       {"erased", summary.erased},
                       {"skipped", summary.skipped},
                       {"skips", skips},
                       {"redacted", redactions},
                       {"ignored_fields", summary.ignored_fields}}));
    return;
  }
  for (const auto& [line, reason] : summary.first_skipped) {
    print_note(formatted("lumen: skipped line {}: {}", line, reason));
  }
  if (const size_t more = summary.skipped - summary.first_skipped.size(); more > 0) {
    print_note(formatted("lumen: skipped {} more", more));
  }
  if (summary.erased > 0) {
    print_note(formatted("lumen: left out {} that had been erased", count_of(summary.erased, "memory", "memories")));
  }
  if (!summary.ignored_fields.empty()) {
    const std::vector<std::string> names(summary.ignored_fields.begin(), summary.ignored_fields.end());
    print_note(formatted("lumen: ignored these fields: {}", quote(join(names, ", "))));
  }
  print(formatted("Added {} to {}{}; {} already stored, {} skipped.", count_of(summary.added, "memory", "memories"),
                  place_name(project),
                  summary.added_to_global > 0 && !project.empty()
                      ? formatted(" ({} of them to global memory)", summary.added_to_global)
                      : "",
                  summary.already_stored, summary.skipped));
  if (!redactions.empty()) {
    print(describe_redactions(redactions));
  }
}

int run_import(Invocation& invocation) {
  Caller caller = invocation.caller;
  caller.door = Door::import;
  bool has_begun = false;
  size_t skipped = 0;
  invocation.service.with_session(caller, invocation.arguments.text("project"), [&](Session& session) {
    if (std::exchange(has_begun, true) && invocation.arguments.text("file") == "-") {
      fail(ErrorCode::system, "the store was merged, moved or removed during the import; run it again");
    }
    refuse_if_blocked(decide("remember", session), "import", caller);
    Importer importer(session);
    try {
      read_json_lines(open_source(invocation), session.now(), importer);
    } catch (const Error& error) {
      log_job(session, "import", "error");
      fail(error.code(), "{}{}", error.what(),
           importer.written().empty() ? "" : ". Part of the file is imported; importing it again adds the rest");
    }
    const ImportSummary summary = importer.finish();
    log_job(session, "import", "ok");
    skipped = summary.skipped;
    report(summary, session, invocation.form);
    if (session.settings().meaning && !invocation.arguments.flag("no_vectors")) {
      for (const CollectionPtr& collection : importer.written()) {
        fill_vectors(*collection, caller.progress);
      }
    }
  });
  return skipped == 0 ? 0 : 1;
}

} // namespace

Command import_command() {
  using Type = Parameter::Type;
  return {.name = "import",
          .group = "Moving data",
          .summary = "Add memories from a JSON Lines file",
          .examples = "lumen import notes.jsonl\necho '{\"content\": \"CI runs on Node 22\"}' | lumen import -",
          .parameters = {{"file", Type::text, "One JSON object a line; only content is required",
                          Parameter::Need::required},
                         {"no_vectors", Type::flag, "Leave the vectors to a running server"},
                         {"project", Type::text, "Name or folder; default: current"}},
          .positional = {"file"},
          .run = run_import};
}

} // namespace lumen::cli
