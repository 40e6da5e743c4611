#include "base/text.hpp"
#include "project/scan/package.hpp"

#include <algorithm>
#include <utility>

namespace lumen::scan {
namespace {

struct Call {
  std::string name; // In lower case.
  std::vector<std::string> arguments;

  std::string after(std::string_view keyword) const {
    const auto found = std::ranges::find(arguments, keyword);
    return arguments.end() - found > 1 ? *(found + 1) : "";
  }
};

std::vector<Call> calls_in(std::string_view text) {
  std::vector<Call> calls;
  for (const std::string_view statement : split(text, ')')) {
    const size_t open = statement.find('(');
    const auto before = fields(statement.substr(0, open));
    if (open == std::string_view::npos || before.empty()) {
      continue;
    }
    Call call{.name = to_lower_ascii(before.back())};
    bool is_quoted = false;
    for (const std::string_view part : split(statement.substr(open + 1), '"')) {
      call.arguments.append_range(is_quoted ? std::vector{std::string(part)} : fields(part));
      is_quoted = !is_quoted;
    }
    calls.push_back(std::move(call));
  }
  return calls;
}

// Without those that only a run of CMake could spell out.
void drop_variables(std::vector<std::string>& names) {
  std::erase_if(names, [](const std::string& name) { return name.contains('$'); });
}

void read_project_call(const Call& call, Package& package) {
  package.name = call.arguments[0].starts_with('$') ? "" : call.arguments[0];
  package.description = call.after("DESCRIPTION");
  for (const std::string& argument : call.arguments) {
    if (argument == "CXX" || argument == "C" || argument == "CUDA" || argument == "Fortran") {
      package.stack.push_back(argument == "CXX" ? "C++" : argument);
    }
  }
}

} // namespace

std::optional<Package> read_cmake(const Folder& folder) {
  Package package{.manifest = "CMakeLists.txt"};
  bool is_project = false;
  bool has_tests = false;
  std::string version;
  std::string standard;
  for (const Call& call : calls_in(without_comments(folder.text(package.manifest).value_or(""), "#"))) {
    const std::string first = call.arguments.empty() ? "" : call.arguments[0];
    has_tests |= call.name == "enable_testing" || call.name == "add_test" || first == "CTest";
    if (call.name == "project" && !first.empty() && !std::exchange(is_project, true)) {
      read_project_call(call, package);
    } else if (call.name == "cmake_minimum_required") {
      version = call.after("VERSION");
    } else if (call.name == "set" && first == "CMAKE_CXX_STANDARD") {
      standard = call.after(first);
    } else if (call.name == "find_package" || call.name == "fetchcontent_declare") {
      package.dependencies.push_back(first);
    }
  }
  if (!is_project) {
    return std::nullopt;
  }
  if (!standard.empty() && !standard.starts_with('$')) {
    std::erase(package.stack, "C++");
    package.stack.insert(package.stack.begin(), "C++" + standard);
  }
  package.stack.push_back(with_version("CMake", version.substr(0, version.find("..."))));
  drop_variables(package.dependencies);

  package.usual_commands = {{"cmake -B build && cmake --build build"}};
  if (has_tests) {
    package.usual_commands.push_back({"ctest --test-dir build"});
  }
  const Value presets = folder.document("CMakePresets.json").value_or(Value());
  for (const Value& preset : presets["configurePresets"].children) {
    if (preset["hidden"].text != "true") {
      package.commands.push_back({"cmake --preset " + preset["name"].text, preset["displayName"].text});
    }
  }
  return package;
}

} // namespace lumen::scan
