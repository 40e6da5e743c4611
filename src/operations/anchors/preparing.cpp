// What is taken from the project's files before a memory is saved, updated or looked for by path.
#include "base/text.hpp"
#include "memory/changes.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/anchors/checkout.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "project/anchors/citation.hpp"
#include "project/anchors/citing.hpp"
#include "store/anchors.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

constexpr std::array<std::string_view, 6> k_text_edits{"id", "title", "content", "append", "old_text", "new_text"};

std::string text_of(const Memory& memory) {
  return memory.title + "\n" + memory.content;
}

void refuse_global_files(const Arguments& arguments) {
  if (arguments.has("files")) {
    fail(ErrorCode::invalid, "a global memory cannot cite files, which belong to one project");
  }
}

void set_side_branch(const Site& site, Arguments& arguments) {
  const auto& repository = site.target.workspace->repository;
  std::string branch = repository ? read_head(*repository).branch : "";
  arguments.set("side_branch", repository && is_side_branch(*repository, branch) ? std::move(branch) : "");
}

void set_anchors(const Site& site, Cited cited, Arguments& arguments) {
  cited.files = arguments.list("files");
  cited.local_path = site.caller.local_path;
  OpenCheckout checkout(site, Effort::thorough);
  arguments.set("anchors", write_anchors(anchors_for(std::move(cited), checkout.inspector, *site.target.workspace,
                                                     site.library.environment())));
}

Json execute_citations(Session& session, const Arguments& arguments) {
  const auto [collection, memory] = session.locate(arguments.text("id"));
  const std::string text = text_of(edited(session, memory, arguments));
  return {{"words", path_words(text)},
          {"earlier_words", path_words(text_of(memory))},
          {"changes_text", text != text_of(memory)},
          {"scope", name_of(collection->scope())},
          {"anchors", anchors_to_json(memory.anchors)}};
}

} // namespace

void prepare_remember(const Site& site, Arguments& arguments) {
  if (arguments.text("scope") == "global" || (!site.target.exists() && !site.caller.is_agent())) {
    refuse_global_files(arguments);
  } else if (site.target.workspace) {
    set_side_branch(site, arguments);
    set_anchors(site, {.words = path_words(arguments.text("title") + "\n" + arguments.text("content"))}, arguments);
  }
}

void prepare_update(const Site& site, Arguments& arguments) {
  if (!site.target.workspace && !arguments.has("files")) {
    return;
  }
  Json edit;
  for (const std::string_view name : k_text_edits) {
    edit[name] = arguments.text(name);
  }
  const Json stored = site.ask("citations", edit);
  if (arguments.has("scope") ? arguments.text("scope") == "global" : stored["scope"] == "global") {
    refuse_global_files(arguments);
  } else if (site.target.workspace) {
    if (stored["changes_text"] == true) {
      set_side_branch(site, arguments);
    }
    set_anchors(site,
                {.words = stored["words"].get<std::vector<std::string>>(),
                 .earlier_words = stored["earlier_words"].get<std::vector<std::string>>(),
                 .earlier = anchors_from_json(stored["anchors"])},
                arguments);
  }
}

void prepare_file_filter(const Site& site, Arguments& arguments) {
  if (!arguments.has("file")) {
    return;
  }
  const std::string typed = site.caller.local_path(read_citation(trim(arguments.text("file"))).path);
  std::optional<OpenCheckout> checkout;
  if (site.target.workspace) {
    checkout.emplace(site, Effort::quick);
  }
  const auto path = checkout ? checkout->inspector.files().locate(typed) : stored_path(typed);
  if (!path) {
    fail(ErrorCode::invalid, "file {} is not a path inside the project", quote(typed));
  }
  std::vector<std::string> paths = checkout ? checkout->inspector.former_paths(*path) : std::vector<std::string>();
  paths.push_back(*path);
  arguments.set("paths", std::move(paths));
}

void prepare_recall(const Site& site, Arguments& arguments) {
  if (!arguments.has("query") && !arguments.has("file")) {
    fail(ErrorCode::invalid, "query is required and must not be empty, unless file is given");
  }
  if (arguments.has("file") && arguments.flag("all_projects")) {
    fail(ErrorCode::invalid, "a file belongs to one project, so give file or all_projects, not both");
  }
  prepare_file_filter(site, arguments);
}

Operation citations_operation() {
  std::vector<Parameter> parameters;
  parameters.reserve(k_text_edits.size());
  for (const std::string_view name : k_text_edits) {
    parameters.push_back({name, Type::text});
  }
  return {.name = "citations",
          .description = "A memory's anchors, and the paths in its text before and after an update",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"update_memory"},
          .parameters = std::move(parameters),
          .execute = execute_citations,
          .render = render_as_json};
}

} // namespace lumen
