#include "base/ids.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/progress.hpp"
#include "cli/transfer/commands.hpp"
#include "memory/vectors.hpp"
#include "transfer/backfill.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

// A server fills in its own.
void compute_vectors(const Invocation& invocation, const ImportSummary& summary) {
  if (invocation.arguments.flag("no_vectors") || invocation.arguments.flag("dry_run")) {
    return;
  }
  invocation.service.with_session(invocation.caller, "", [&](Session& session) {
    Library& library = session.library();
    for (const Destination& destination : summary.destinations) {
      const auto project = library.projects().with_id(destination.id);
      const bool is_here = destination.server.empty() && (project || destination.id.empty());
      if (const CollectionPtr collection = is_here ? library.open(project) : nullptr;
          collection && settings_in(library.settings(), project, std::nullopt).meaning) {
        fill_vectors(*collection, invocation.caller.progress);
      }
    }
  });
}

ImportOptions import_options(const Arguments& arguments) {
  return {.project = arguments.text("project"),
          .scope = arguments.choice<Scope>("scope", k_scope_names),
          .only = arguments.text("only"),
          .change = random_id("c_"),
          .keeps_projects = !arguments.has("path"),
          .is_dry_run = arguments.flag("dry_run")};
}

int import_path(const Invocation& invocation, const SourceOptions& reading) {
  const ImportOptions options = import_options(invocation.arguments);
  const Source source = open_source(invocation.arguments.text("path"), reading);
  const ImportSummary summary = import_source(invocation.service, invocation.caller, source, options);
  if (invocation.form == Form::json) {
    Json result = json_of_import(summary);
    result["source"] = source.description;
    print(pretty_json(result));
  } else {
    print_import(summary, options.is_dry_run);
  }
  compute_vectors(invocation, summary);
  return summary.remarks.skipped == 0 ? 0 : 1;
}

struct Finding {
  std::string path;
  Source source;
  size_t news; // Records that an import would add or update.

  std::string label() const { return formatted("{}, {} new or changed: {}", source.description, news, one_line(path)); }
};

std::vector<Finding> find_sources(const Invocation& invocation, const SourceOptions& reading, ImportOptions options) {
  options.is_dry_run = true;
  std::vector<Finding> findings;
  for (const Path& path : usual_sources(invocation.environment)) {
    try {
      Source source = open_source(to_utf8(path), reading);
      const ImportCounts counts = import_source(invocation.service, invocation.caller, source, options).counts;
      findings.push_back({to_utf8(path), std::move(source), counts.added + counts.updated});
    } catch (const Error& error) {
      print_note(formatted("lumen: passed over {}: {}", to_utf8(path), one_line(error.what())));
    }
  }
  return findings;
}

// Shows what there is, and returns what to import of it.
std::vector<Finding> chosen_findings(const Invocation& invocation, std::vector<Finding> findings) {
  const bool is_text = invocation.form == Form::text;
  const bool is_agreed = invocation.arguments.flag("yes") || invocation.arguments.flag("dry_run");
  const bool asks = !is_agreed && is_text && can_ask();
  for (const Finding& finding : findings) {
    if (is_text && (finding.news == 0 || (!asks && !is_agreed))) {
      print(finding.label());
    }
  }
  if (is_text && findings.empty()) {
    print("Found no other tool's memories in their usual places. 'lumen import PATH' reads a file or a folder.");
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.news == 0; });
  if (is_agreed || findings.empty()) {
    return findings;
  }
  if (!asks) {
    print_note("Nothing was imported. --yes imports all of these, and 'lumen import PATH' one.");
    return {};
  }
  std::vector<std::string> labels;
  std::ranges::transform(findings, std::back_inserter(labels), &Finding::label);
  clear_progress();
  std::vector<Finding> chosen;
  for (const size_t at : ask_which("Import these?", labels).value_or(std::vector<size_t>())) {
    chosen.push_back(std::move(findings[at]));
  }
  return chosen;
}

int import_found(const Invocation& invocation, const SourceOptions& reading) {
  const ImportOptions options = import_options(invocation.arguments);
  const std::vector<Finding> findings = find_sources(invocation, reading, options);
  Json result{{"found", Json::array()}, {"imported", Json::array()}};
  for (const Finding& finding : findings) {
    result["found"].push_back({{"path", finding.path}, {"source", finding.source.description}, {"new", finding.news}});
  }
  size_t skipped = 0;
  for (const Finding& finding : chosen_findings(invocation, findings)) {
    const ImportSummary summary = import_source(invocation.service, invocation.caller, finding.source, options);
    result["imported"].emplace_back(json_of_import(summary))["path"] = finding.path;
    if (invocation.form == Form::text) {
      print(formatted("{}: {}", finding.source.description, one_line(finding.path)));
      print_import(summary, options.is_dry_run);
    }
    compute_vectors(invocation, summary);
    skipped += summary.remarks.skipped;
  }
  if (invocation.form == Form::json) {
    print(pretty_json(result));
  }
  return skipped == 0 ? 0 : 1;
}

int run_import(Invocation& invocation) {
  if (invocation.given.contains("path") && !invocation.arguments.has("path")) {
    fail(ErrorCode::invalid, "the path is empty");
  }
  SourceOptions reading{
      invocation.environment, invocation.caller.progress, {}, invocation.arguments.flag("everything")};
  invocation.service.with_session(invocation.caller, "",
                                  [&](Session& session) { reading.known_folders = known_folders(session.library()); });
  return invocation.arguments.has("path") ? import_path(invocation, reading) : import_found(invocation, reading);
}

} // namespace

Command import_command() {
  return {.name = "import",
          .group = k_transfer_group,
          .summary = "Bring memories from another tool, an export or Markdown",
          .examples = "lumen import\nlumen import ~/.engram/engram.db --dry-run\nlumen import docs/decisions\n"
                      "echo '{\"content\": \"CI runs on Node 22\"}' | lumen import -",
          .parameters =
              {{"path", Type::text,
                "A file or folder of Lumen, LumenCore, Engram, server-memory, mcp-memory-service, Basic "
                "Memory, mem0, Claude Code, OpenClaw or Hermes; JSON Lines; or Markdown. Without one, looks "
                "in those tools' usual places"},
               {"dry_run", Type::flag, "Only show what would change"},
               {"project", Type::text, "Name or folder; default: current"},
               {.name = "scope", .type = Type::choice, .description = "For every record", .choices = k_scope_names},
               {"only", Type::text, "Only this project or user of the source"},
               {"everything", Type::flag, "Also old project scans, daily logs and a workspace's skills"},
               {"yes", Type::flag, "Import all that is found, without asking"},
               {"no_vectors", Type::flag, "Leave the vectors to a running server"}},
          .positional = {"path"},
          .run = run_import};
}

} // namespace lumen::cli
