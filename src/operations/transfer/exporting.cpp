#include "operations/transfer/exporting.hpp"

#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/version.hpp"
#include "memory/session.hpp"
#include "operations/connected/relay.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

#include <future>

namespace lumen {
namespace {

struct ExportedStore {
  Json address;
  std::optional<size_t> project;
  size_t count;
};

Json ask_service(Service& service, const Caller& caller, std::string_view operation, const Json& arguments) {
  return parse_json(service.call(operation_named(operation), arguments, caller, Form::json));
}

std::vector<Json> addresses_of(Service& service, const Caller& caller, const ExportChoice& choice,
                               std::string& caveat) {
  if (choice.reach != ExportChoice::Reach::all) {
    return {Json{{"project", choice.project}, {"scope", choice.reach == ExportChoice::Reach::global ? "global" : ""}}};
  }
  std::vector<Json> addresses;
  const Json listed = ask_service(service, caller, "projects", Json::object());
  caveat = describe_other_places(listed);
  for (const Json& project : listed.at("projects")) {
    addresses.push_back({{"project", project.at("id")}, {"scope", "project"}});
  }
  try {
    ask_service(service, caller, "export", {{"scope", "global"}, {"count", true}});
    addresses.push_back({{"scope", "global"}});
  } catch (const Error& error) {
    // For a token without global memory, its projects are all.
    if (error.code() != ErrorCode::refused || addresses.empty()) {
      throw;
    }
  }
  return addresses;
}

// The store reads the next page while this one is visited.
void for_each_page(Service& service, const Caller& caller, Json arguments,
                   const std::function<void(const Json& records)>& visit) {
  const auto fetch = [&] {
    return std::async(std::launch::async, [&, arguments] {
      return service.call(operation_named("export"), arguments, caller, Form::json);
    });
  };
  for (std::future<std::string> coming = fetch(); coming.valid();) {
    const Json page = parse_json(coming.get());
    if (!page.at("next").is_null()) {
      arguments["after"] = page.at("next");
      coming = fetch();
    }
    visit(page.at("records"));
  }
}

} // namespace

Source stored_source(Service& service, const Caller& caller, const ExportChoice& choice) {
  Source source;
  std::vector<ExportedStore> stores;
  size_t total = 0;
  for (Json& address : addresses_of(service, caller, choice, source.caveat)) {
    Json question = address;
    question["count"] = true;
    const Json outline = ask_service(service, caller, "export", question);
    address.update({{"scope", outline.at("scope")}, {"no_history", !choice.has_history}});
    stores.push_back({std::move(address), std::nullopt, outline.value("count", size_t{0})});
    total += stores.back().count;
    source.description = choice.reach == ExportChoice::Reach::all
                             ? (outline.contains("of") ? "all projects" : "all projects and global memory")
                             : place_name(string_at(member(outline, "of"), "name"));
    source.description += outline.contains("server") ? formatted(" at {}", string_at(outline, "server")) : "";
    if (outline.contains("of")) {
      stores.back().project = source.projects.size();
      source.projects.push_back(project_from_json(outline.at("of")));
    }
  }
  source.read = [&service, &caller, stores, total](const Intake& intake) {
    size_t done = 0;
    for (const ExportedStore& store : stores) {
      for (const std::string_view kind : {"", "persona", "skill"}) {
        Json arguments = store.address;
        arguments["kind"] = kind;
        for_each_page(service, caller, std::move(arguments), [&](const Json& records) {
          caller.progress("Reading", done, std::max<size_t>(total, 1));
          done += records.size();
          for (const Json& object : records) {
            Record record = record_from_json(object);
            record.position = record.document.empty() ? record.memory.id : record.document.back().name;
            record.project = store.project;
            record.scope = store.project ? Scope::project : Scope::global;
            intake.add(std::move(record));
          }
        });
      }
    }
  };
  return source;
}

size_t write_export(const Source& source, Time now, const std::function<void(std::string_view)>& write) {
  constexpr size_t piece_bytes = size_t{256} << 10U;
  std::string text = formatted("{{\n\"format\": \"{}\",\n\"format_version\": {},\n\"exported_at\": \"{}\",\n"
                               "\"exported_by\": \"lumen {}\",\n\"projects\": [",
                               k_export_format, k_export_version, format_time(now), version());
  for (const SourceProject& project : source.projects) {
    text += (&project == source.projects.data() ? "\n" : ",\n") + dump_json(json_of_project(project));
  }
  text += "\n],\n\"records\": [";
  size_t count = 0;
  Remarks none;
  const auto add = [&](const Record& record) {
    Json object = json_of_record(record);
    if (record.project) {
      object["project"] = *record.project;
    }
    text += count++ == 0 ? "\n" : ",\n";
    text += dump_json(object);
    if (text.size() > piece_bytes) {
      write(escaped(std::exchange(text, {})));
    }
  };
  source.read({add, none});
  write(escaped(text + "\n]\n}\n"));
  return count;
}

} // namespace lumen
