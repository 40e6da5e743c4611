#include "cli/sharing/local_memories.hpp"

#include "base/text.hpp"
#include "memory/session.hpp"
#include "operations/operation.hpp"
#include "operations/transfer/exporting.hpp"
#include "transfer/records/marks.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

constexpr size_t k_marks_at_once = 5000;

} // namespace

LocalMemories::LocalMemories(const Invocation& invocation, const Connections& connections, const Target& target,
                             bool has_global)
    : m_caller(invocation.caller), m_here(invocation.folders, invocation.environment, system_time),
      m_there(invocation.service) {
  std::vector<Part> parts;
  m_here.with_session(m_caller, "", [&](Session& session) {
    parts.clear();
    for (const Project& project : session.library().projects().all()) {
      if (target.exists() ? target.project && target.project->id == project.id
                          : connections.find({project}) == connections.find(target)) {
        parts.push_back({project.id, project.name});
      }
    }
    // A call reaches the global memory of the server that its project uses.
    if (!target.exists() && connections.find(session.target()) != connections.find(target)) {
      print_note("This project has a connection of its own. Run this outside it to upload global memory too.");
    } else if (!target.exists() && has_global) {
      parts.emplace_back();
    }
  });
  for (Part& part : parts) {
    count(std::move(part));
  }
}

Source LocalMemories::source_of(const Part& part, bool has_history) {
  using Reach = ExportChoice::Reach;
  return stored_source(m_here, m_caller,
                       {part.project.empty() ? Reach::global : Reach::project, part.project, has_history});
}

void LocalMemories::count(Part part) try {
  std::vector<std::string> marks;
  const auto ask = [&] {
    const Json question{{"marks", std::exchange(marks, {})},
                        {"project", part.project},
                        {"scope", name_of(part.project.empty() ? Scope::global : Scope::project)}};
    part.lacking += parse_json(m_there.call(operation_named("lacking"), question, m_caller, Form::json))
                        .at("lacking")
                        .get<size_t>();
  };
  Remarks none;
  source_of(part, false)
      .read({[&](const Record& record) {
               if (record.document.empty() || !record.document.back().is_removed) {
                 marks.push_back(mark_of(record));
               }
               if (marks.size() == k_marks_at_once) {
                 ask();
               }
             },
             none});
  if (!marks.empty()) {
    ask();
  }
  if (part.lacking > 0) {
    m_lacking += part.lacking;
    m_parts.push_back(part);
  }
} catch (const Error& error) {
  print_note(formatted("lumen: this machine's memories of {} cannot be uploaded: {}", place_name(part.name),
                       one_line(error.what())));
}

std::string LocalMemories::places() const {
  std::vector<std::string> places;
  places.reserve(m_parts.size());
  for (const Part& part : m_parts) {
    places.push_back(formatted("{} in {}", part.lacking, place_name(part.name)));
  }
  return shorten(join(places, ", "), 600);
}

ImportSummary LocalMemories::upload() {
  Source all;
  for (const Part& part : m_parts) {
    all.projects.push_back({.name = part.name, .local_id = part.project});
  }
  all.read = [this](const Intake& intake) {
    for (size_t at = 0; at < m_parts.size(); ++at) {
      source_of(m_parts[at], true)
          .read({[&](Record record) {
                   record.project = at;
                   intake.add(std::move(record));
                 },
                 intake.remarks});
    }
  };
  return import_source(m_there, m_caller, all, {.keeps_projects = true});
}

} // namespace lumen::cli
