#pragma once

#include "base/format.hpp"
#include "base/settings.hpp"
#include "lumen/service.hpp"
#include "memory/session.hpp"
#include "operations/operation.hpp"
#include "support/scratch.hpp"

#include <nlohmann/json.hpp>

namespace lumen::test {

// A project that may write global memories, with a clock that tests move, and two services that share its folder as
// two processes would.
class Shop {
public:
  Shop() {
    m_scratch.write("shop/.lumen.json", R"({"allowGlobal": true})");
    Environment environment = m_scratch.environment();
    environment.working_folder = m_scratch / "shop";
    environment.variables["LUMEN_MEANING"] = "off";
    for (auto& service : m_services) {
      service.emplace(FolderFlags{}, environment, [this] { return now; });
    }
    with_session([](Session& session) {
      ProjectDirectory& projects = session.library().projects();
      projects.change(projects.find_or_create(*session.target().workspace).id,
                      [](Project& project) { project.allow_global = true; });
    });
  }

  const Scratch& scratch() const { return m_scratch; }
  Service& service() { return *m_services[0]; }

  Json call(std::string_view operation, const Json& arguments, size_t service = 0) {
    return parse_json(m_services.at(service)->call(operation_named(operation), arguments, caller, Form::json));
  }

  Json show(const std::string& id) { return call("get_memory", {{"id", id}})["memories"][0]; }

  void with_session(const std::function<void(Session&)>& action) { m_services[0]->with_session({}, "", action); }

  Caller caller;
  Time now = from_milliseconds(1'800'000'000'000);

private:
  Scratch m_scratch;
  std::array<std::optional<Service>, 2> m_services;
};

} // namespace lumen::test
