#include "base/format.hpp"
#include "base/text.hpp"
#include "project/scan/package.hpp"

#include <algorithm>
#include <array>

namespace lumen::scan {
namespace {

constexpr std::array<std::string_view, 6> k_python_frameworks{"Django",    "FastAPI",    "Flask",
                                                              "Streamlit", "SQLAlchemy", "Celery"};

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> k_checkers{
    {{"pytest", "pytest"}, {"ruff", "ruff check"}, {"mypy", "mypy ."}, {"pyright", "pyright"}, {"tox", "tox"}}};

// Options, paths and addresses, which may hold credentials, name no package and are left out.
std::vector<std::string> requirement_names(const std::vector<std::string>& requirements) {
  std::vector<std::string> names;
  for (const std::string& requirement : requirements) {
    const std::string_view line = trim(requirement);
    const std::string_view name = line.substr(0, line.find_first_of(" \t[<>=!~;@("));
    if (!name.empty() && name[0] != '-' && name[0] != '.' && name.find_first_of(":/+") == std::string_view::npos) {
      names.push_back(to_lower_ascii(name));
    }
  }
  return names;
}

std::vector<std::string> requirements_in(const Folder& folder, std::string_view file) {
  return requirement_names(fields(without_comments(folder.text(file).value_or(""), "#"), "\n"));
}

void add_dependencies(const Folder& folder, const Value& manifest, Package& package) {
  const Value& poetry = manifest["tool"]["poetry"];
  package.dependencies = requirement_names(manifest["project"]["dependencies"].texts());
  package.dependencies.append_range(requirement_names(poetry["dependencies"].names()));
  std::erase(package.dependencies, "python");
  if (package.dependencies.empty()) {
    package.dependencies = requirements_in(folder, "requirements.txt");
  }

  package.development = requirements_in(folder, folder.first_of({"requirements-dev.txt", "dev-requirements.txt"}));
  package.development.append_range(requirement_names(manifest["tool"]["uv"]["dev-dependencies"].texts()));
  package.development.append_range(poetry["dev-dependencies"].names());
  for (const Value& group : manifest["dependency-groups"].children) {
    package.development.append_range(requirement_names(group.texts()));
  }
  for (const std::string_view extra : {"dev", "test", "tests"}) {
    package.development.append_range(requirement_names(manifest["project"]["optional-dependencies"][extra].texts()));
  }
  for (const Value& group : poetry["group"].children) {
    package.development.append_range(group["dependencies"].names());
  }
}

std::string manager_of(const Folder& folder, const Value& tools) {
  for (const std::string name : {"uv", "poetry", "pdm"}) {
    if (folder.has(name + ".lock")) {
      return name;
    }
  }
  if (tools.has("poetry")) {
    return "poetry";
  }
  return tools.has("uv") || folder.nearest_with("uv.lock") ? "uv" : "pip";
}

} // namespace

std::optional<Package> read_python(const Folder& folder) {
  Package package{.manifest = "pyproject.toml"};
  const Value manifest = folder.document("pyproject.toml").value_or(Value());
  const Value& tools = manifest["tool"];
  // A pyproject.toml may only configure a linter, in a project of another language.
  if (!manifest.has("project") && !tools.has("poetry") && !tools.has("uv")) {
    package.manifest = folder.first_of({"requirements.txt", "setup.py"});
  }
  if (package.manifest.empty()) {
    return std::nullopt;
  }
  const Value& project = manifest.has("project") ? manifest["project"] : tools["poetry"];
  package.name = project["name"].text;
  package.description = project["description"].text;
  add_dependencies(folder, manifest, package);
  const auto uses = [&](std::string_view name) {
    return std::ranges::count(package.dependencies, name) + std::ranges::count(package.development, name) > 0;
  };

  const std::string manager = manager_of(folder, tools);
  const Value& version =
      project.has("requires-python") ? project["requires-python"] : project["dependencies"]["python"];
  package.stack = {with_version("Python", version.text), manager};
  for (const std::string_view framework : k_python_frameworks) {
    if (std::ranges::count(package.dependencies, to_lower_ascii(framework)) > 0) {
      package.stack.emplace_back(framework);
    }
  }

  const std::string run = manager == "pip" ? "" : manager + " run ";
  if (manager == "pip") {
    package.usual_commands = {
        {package.manifest == "requirements.txt" ? "pip install -r requirements.txt" : "pip install -e ."}};
  } else {
    package.usual_commands = {{manager + (manager == "uv" ? " sync" : " install")}};
  }
  for (const auto& [name, command] : k_checkers) {
    if (uses(name) || tools.has(name) || folder.has(formatted("{}.ini", name))) {
      package.commands.push_back({run + std::string(command)});
    }
  }
  if (folder.has("manage.py")) {
    package.commands.push_back({run + "python manage.py runserver"});
    package.commands.push_back({run + "python manage.py test"});
  }
  for (const Value& script : project["scripts"].children) {
    package.commands.push_back({run + script.name, script.text});
  }

  package.members = workspace_members(tools["uv"]["workspace"]);
  return package;
}

} // namespace lumen::scan
