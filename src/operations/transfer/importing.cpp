#include "operations/transfer/importing.hpp"

#include "base/ids.hpp"
#include "base/text.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <future>
#include <thread>

namespace lumen {
namespace {

constexpr size_t k_batch_records = 2000;

// As a string inside a message it can take twice as much, which is still under that one's limit.
constexpr size_t k_batch_bytes = size_t{1} << 20U;
constexpr size_t k_most_waiting_bytes = size_t{16} << 20U;
constexpr size_t k_fewest_worth_tidying = 500;

std::string label_of(const SourceProject& project) {
  return project.folders.empty() ? project.name : project.folders.front();
}

std::string labels_of(const Source& source) {
  std::vector<std::string> labels;
  std::ranges::transform(source.projects, std::back_inserter(labels), label_of);
  return shorten(one_line(join(labels, ", ")), 1000);
}

std::optional<size_t> chosen_project(const Source& source, const ImportOptions& options) {
  const std::string_view kind = source.has_users ? "users" : "projects";
  if (options.only.empty()) {
    if (source.projects.size() > 1 && (source.has_users || !options.project.empty())) {
      fail(ErrorCode::invalid, "the source holds several {}; choose one with --only: {}", kind, labels_of(source));
    }
    return std::nullopt;
  }
  const auto is_meant = [&](const SourceProject& project) {
    return fold(project.name) == fold(options.only) || std::ranges::contains(project.folders, options.only);
  };
  if (std::ranges::count_if(source.projects, is_meant) != 1) {
    fail(ErrorCode::not_found, "--only must name one of the source's {}, which are: {}", kind,
         source.projects.empty() ? "none" : labels_of(source));
  }
  return static_cast<size_t>(std::ranges::find_if(source.projects, is_meant) - source.projects.begin());
}

// The arguments that lead to a source's project: the one that has its remote, or the checkout in its folder, or else
// whichever the store finds or starts for it.
Json address_of(const SourceProject& source, Library& library) {
  if (!source.local_id.empty()) {
    return {{"project", source.local_id}};
  }
  const auto is_checked_out = [](const std::string& folder) { return is_folder(to_path(folder)); };
  SourceProject elsewhere = source;
  std::erase_if(elsewhere.folders, is_checked_out);
  if (!source.remotes.empty()) {
    if (const auto project = find_project_of(library.projects(), {.remotes = source.remotes})) {
      return {{"project", project->id}};
    }
  }
  for (const std::string& folder : source.folders) {
    try {
      const auto workspace = to_path(folder).is_absolute() && is_checked_out(folder)
                                 ? resolve_target(folder, {}, library.projects(), library.environment()).workspace
                                 : std::nullopt;
      if (workspace && (source.remotes.empty() || workspace->remote.empty() ||
                        std::ranges::contains(source.remotes, workspace->remote))) {
        return {{"project", folder}};
      }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is the home folder, say, and the name must do.
    }
  }
  const auto project = find_project_of(library.projects(), elsewhere);
  return project ? Json{{"project", project->id}} : Json{{"into", dump_json(json_of_project(elsewhere))}};
}

// The records on their way to one store.
struct Lane {
  Json address;
  Destination destination;
  std::string batch;
  std::vector<std::string> positions;
  std::set<int64_t> texts; // For a dry run, in which the store cannot tell what the source holds twice.
  std::optional<Error> refusal;
  bool is_answered = false;
};

class Feed {
public:
  Feed(Service& service, const Caller& caller, const Source& source, const ImportOptions& options)
      : m_service(service), m_caller(caller), m_source(source), m_options(options),
        m_chosen(chosen_project(source, options)) {
    m_summary.change = options.change.empty() ? random_id("c_") : options.change;
    bool has_project = !options.project.empty();
    service.with_session(caller, "", [&](Session& session) { has_project = has_project || session.target().exists(); });
    m_maps_projects = !source.has_users && options.project.empty() &&
                      (options.keeps_projects || !has_project || (source.projects.size() > 1 && !m_chosen));
    m_usual_scope = has_project ? Scope::project : Scope::global;
  }

  ImportSummary run() && {
    try {
      m_source.read({[this](Record record) { add(std::move(record)); }, m_summary.remarks});
      send_all();
      settle();
    } catch (const Error& error) {
      // A batch takes several transactions on a slow machine, so even a first one that failed may have left records.
      const bool has_begun = m_sent_from != nullptr && !m_options.is_dry_run;
      fail(error.code(), "{}{}", error.what(),
           has_begun ? ". Part of it may be imported; importing it again adds the rest" : "");
    }
    for (auto& [key, lane] : m_lanes) {
      if (lane.refusal && !m_has_stored) {
        throw Error(*lane.refusal);
      }
      if (lane.is_answered) {
        tidy(lane);
        m_summary.destinations.push_back(lane.destination);
      }
      for (const auto& [name, count] : k_import_counts) {
        m_summary.counts.*count += lane.destination.counts.*count;
      }
    }
    return std::move(m_summary);
  }

private:
  Lane& lane_for(const Record& record) {
    auto project = m_maps_projects ? record.project : std::nullopt;
    const Scope scope = m_options.scope.value_or(record.scope.value_or(project ? Scope::project : m_usual_scope));
    project = scope == Scope::project ? project : std::nullopt;
    const auto [entry, is_new] = m_lanes.try_emplace({scope, project});
    Lane& lane = entry->second;
    if (is_new) {
      lane.address = {{"project", m_options.project}};
      if (project) {
        const SourceProject& source = m_source.projects.at(*project);
        lane.destination.from = label_of(source);
        m_service.with_session(m_caller, "", [&](Session& here) { lane.address = address_of(source, here.library()); });
      }
      lane.address.update({{"scope", name_of(scope)},
                           {"change", m_summary.change},
                           {"tool", m_source.tool},
                           {"dry_run", m_options.is_dry_run}});
    }
    return lane;
  }

  void add(Record record) {
    if (m_chosen && record.project != m_chosen) {
      ++m_summary.remarks.left_out["not what --only names"];
      return;
    }
    Lane& lane = lane_for(record);
    const Memory& memory = record.memory;
    if (m_options.is_dry_run && record.document.empty() && record.change_set.empty() && !record.is_deleted &&
        memory.state == State::active && !lane.texts.insert(fingerprint(memory.title, memory.content)).second) {
      ++lane.destination.counts.already_stored;
      return;
    }
    const std::string text = dump_json(json_of_record(record));
    if (lane.positions.size() == k_batch_records || lane.batch.size() + text.size() > k_batch_bytes) {
      send(lane);
    }
    lane.batch += lane.batch.empty() ? '[' : ',';
    lane.batch += text;
    lane.positions.push_back(std::move(record.position));
    m_waiting_bytes += text.size() + 1;
    if (m_waiting_bytes > k_most_waiting_bytes) {
      send_all();
    }
  }

  Json call(const Json& arguments) const {
    return parse_json(m_service.call(operation_named("import"), arguments, m_caller, Form::json));
  }

  // The store works on one batch while the next is read.
  void send(Lane& lane) {
    if (lane.positions.empty()) {
      return;
    }
    settle();
    m_waiting_bytes -= lane.batch.size();
    Json arguments = lane.address;
    arguments["records"] = std::exchange(lane.batch, {}) + ']';
    m_sent_from = &lane;
    m_sent_positions = std::exchange(lane.positions, {});
    m_sent = std::async(std::launch::async, &Feed::call, this, std::move(arguments));
  }

  void send_all() {
    for (auto& [key, lane] : m_lanes) {
      send(lane);
    }
  }

  // A store that refuses its records, as for a token that does not reach it, does not stop those of the others.
  void settle() try {
    if (m_sent.valid()) {
      count(m_sent.get(), m_sent_from->destination);
      m_sent_from->is_answered = true;
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::system || error.code() == ErrorCode::busy || error.code() == ErrorCode::moved) {
      throw;
    }
    m_sent_from->refusal = error;
    for (std::string& position : m_sent_positions) {
      m_summary.remarks.skip(std::move(position), error.what());
    }
  }

  void count(const Json& result, Destination& destination) {
    m_has_stored = true;
    destination.id = string_at(member(result, "into"), "id");
    destination.name = string_at(member(result, "into"), "name");
    destination.server = string_at(result, "server");
    destination.documents += result.at("documents").get<size_t>();
    for (const auto& [name, count] : k_import_counts) {
      destination.counts.*count += result.at(name).get<size_t>();
    }
    for (const Json& skip : result.at("skips")) {
      m_summary.remarks.skip(m_sent_positions.at(skip.at(0).get<size_t>()), skip.at(1).get<std::string>());
    }
    for (const Json& warning : result.at("warnings")) {
      m_summary.remarks.warn(warning.get<std::string>());
    }
    for (const auto& [kind, values] : result.at("redacted").get<Redactions>()) {
      m_summary.redactions[kind] += values;
    }
    if (result.at("unlinked") != 0) {
      m_summary.remarks.ignore_field("supersedes, where it names no current memory");
    }
  }

  void tidy(const Lane& lane) const {
    Json arguments = lane.address;
    arguments.update({{"records", "[]"}, {"tidy", true}});
    while (lane.destination.counts.added >= k_fewest_worth_tidying && call(arguments).at("is_tidy") != true) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  Service& m_service;
  const Caller& m_caller;
  const Source& m_source;
  const ImportOptions& m_options;
  std::optional<size_t> m_chosen;
  bool m_maps_projects;
  Scope m_usual_scope;
  std::map<std::pair<Scope, std::optional<size_t>>, Lane> m_lanes;
  size_t m_waiting_bytes = 0;
  bool m_has_stored = false;
  ImportSummary m_summary;
  Lane* m_sent_from = nullptr;
  std::vector<std::string> m_sent_positions;
  std::future<Json> m_sent;
};

} // namespace

ImportSummary import_source(Service& service, Caller caller, const Source& source, const ImportOptions& options) {
  caller.door = Door::import;
  return Feed(service, caller, source, options).run();
}

} // namespace lumen
