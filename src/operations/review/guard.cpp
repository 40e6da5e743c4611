#include "operations/review/guard.hpp"

#include "base/ids.hpp"
#include "base/text.hpp"
#include "memory/documents/skills.hpp"
#include "memory/writer.hpp"
#include "operations/review/recorder.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_most_proposals = 500;

// Unwinds a call whose changes need review, which rolls them back.
struct NeedsReview : std::exception {
  explicit NeedsReview(Scope store) : scope(store) {}

  Scope scope;
};

// Holds each change to the rule of the tool whose work it is, as well as to that of the tool that was called.
class PermissionGate : public Recorder {
public:
  PermissionGate(Session& session, const Operation& operation, Ruling ruling)
      : Recorder(session), m_operation(operation), m_ruling(std::move(ruling)) {}

  const Ruling& ruling() const { return m_ruling; }

  void before_commit(Collection& collection) override {
    for (const std::string_view tool : tools()) {
      Ruling own = tool == m_operation.name ? m_ruling : decide(tool, session());
      if (own.permission > m_ruling.permission) {
        m_ruling = std::move(own);
        session().rule = m_ruling.rule();
      }
      if (m_ruling.permission == Permission::block) {
        session().outcome = "blocked";
        fail(ErrorCode::refused, "nothing was changed: part of this call is the work of {}, which is blocked by {}",
             tool, m_ruling.origin());
      }
    }
    if (m_ruling.permission == Permission::ask && !tools().empty()) {
      throw NeedsReview(collection.scope());
    }
  }

private:
  const Operation& m_operation;
  Ruling m_ruling;
};

// A passage can be a secret only together with the text around it, so the edited whole is kept instead. That is the
// same change, since approval insists on the same base.
Arguments arguments_to_keep(Arguments arguments, const Recorder& recorder, Redactor redactor) {
  if (arguments.has("append") || arguments.has("old_text")) {
    arguments.set("content", recorder.last_content());
  }
  for (const std::string_view name : {"append", "old_text", "new_text", "project"}) {
    arguments.remove(name);
  }
  Arguments kept;
  for (auto [name, value] : arguments.values()) {
    if (auto* text = std::get_if<std::string>(&value)) {
      redactor.redact(*text);
    } else if (auto* list = std::get_if<std::vector<std::string>>(&value)) {
      std::ranges::for_each(*list, [&](std::string& item) { redactor.redact(item); });
    }
    kept.set(name, std::move(value));
  }
  // Their bytes are redacted already, and their JSON must stay whole.
  if (const auto& document = recorder.document(); document && kept.has("files")) {
    kept.set("files", dump_json(attachments_to_json(document->files)));
  }
  return kept;
}

Json propose(const Operation& operation, Session& session, const Arguments& arguments, const PermissionGate& gate,
             Scope scope) {
  session.guard_with(nullptr);
  const CollectionPtr collection = session.writable(scope);
  // The project's brief counts what waits, so it must have an id.
  if (session.target().exists() && !session.target().project) {
    session.writable(Scope::project);
  }
  const auto& project = session.target().project;
  const Proposal proposal{.id = random_id("q_"),
                          .proposed_at = session.now(),
                          .operation = std::string(operation.name),
                          .project = project ? project->id : "",
                          .folder = session.subfolder(),
                          .author = session.stamp().author,
                          .changes = gate.changes(),
                          .arguments = arguments_to_keep(arguments, gate, session.redactor())};
  Writer writer(*collection, session.stamp());
  Proposals queue(collection->store);
  const std::string id = queue.add(proposal);
  if (id == proposal.id && queue.count() > k_most_proposals) {
    fail(ErrorCode::refused,
         "nothing was changed: this needs review, and {} changes wait in {} already. Ask the user "
         "to run 'lumen review'",
         k_most_proposals, place_name(*collection));
  }
  writer.commit();
  session.outcome = "proposed";
  session.touched = {id};
  for (const ProposedChange& change : proposal.changes) {
    if (is_memory_id(change.subject)) {
      session.touched.push_back(change.subject);
    }
  }
  return {{"proposed",
           {{"id", id},
            {"is_new", id == proposal.id},
            {"place", place_name(*collection)},
            {"rule", gate.ruling().origin()}}}};
}

// A hook has nobody to report an error to. The opening one says once that the project is paused.
Json withheld_from_hook(const Operation& operation, const Ruling& ruling) {
  const bool tells = ruling.source == Ruling::Source::paused && operation.name == "opening_brief";
  return {{"withheld", tells ? formatted("Lumen is paused{}: nothing is saved or recalled, so do not call its tools.",
                                         ruling.project.empty() ? "" : " for project " + ruling.project)
                             : ""}};
}

} // namespace

Json execute_guarded(const Operation& operation, Session& session, const Arguments& arguments) {
  const Caller& caller = session.caller();
  const Ruling ruling = decide(operation, caller, session.library().settings(), session.target());
  session.rule = ruling.rule();
  if (ruling.permission == Permission::block) {
    session.outcome = ruling.source == Ruling::Source::paused ? "paused" : "blocked";
    if (caller.door == Door::hook) {
      return withheld_from_hook(operation, ruling);
    }
    refuse_if_blocked(ruling, operation.name, caller);
  }
  if (!caller.is_bound() || operation.effect == Effect::read) {
    return operation.execute(session, arguments);
  }
  if (ruling.permission == Permission::ask) {
    session.waive_grant();
  }
  PermissionGate gate(session, operation, ruling);
  try {
    return operation.execute(session, arguments);
  } catch (const NeedsReview& stopped) {
    return propose(operation, session, arguments, gate, stopped.scope);
  }
}

bool is_operations_own(const Json& result) {
  return !result.contains("proposed") && !result.contains("withheld");
}

std::string render_guarded(const Operation& operation, const Json& result, const Arguments& arguments,
                           const Caller& caller) {
  if (result.contains("withheld")) {
    return std::string(string_at(result, "withheld"));
  }
  const Json& proposed = member(result, "proposed");
  if (proposed.is_null()) {
    return operation.render(result, arguments, caller);
  }
  return formatted("Nothing has changed yet: this {} for the user's review as {} in {}, by {}.\n"
                   "It takes effect once they approve it with 'lumen review'. Tell them so, and do not send it again.",
                   proposed["is_new"] == true ? "waits" : "already waits", string_at(proposed, "id"),
                   string_at(proposed, "place"), string_at(proposed, "rule"));
}

} // namespace lumen
