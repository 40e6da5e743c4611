#include "base/text.hpp"
#include "base/word_list.hpp"
#include "project/scan/package.hpp"

#include <algorithm>

namespace lumen::scan {
namespace {

constexpr WordList k_main_configurations{"implementation api compileOnly runtimeOnly"};
constexpr WordList k_test_configurations{"testImplementation testRuntimeOnly androidTestImplementation"};

// The project's own wrapper script, by its path from the folder, or else the installed program.
std::string launcher(const Folder& folder, const std::string& wrapper, const std::string& installed) {
  const auto holder = folder.nearest_with(wrapper);
  if (!holder) {
    return installed;
  }
  std::string way;
  for (size_t up = fields(holder->path, "/").size(); up < fields(folder.path, "/").size(); ++up) {
    way += "../";
  }
  return (way.empty() ? "./" : way) + wrapper;
}

std::string java_version(const Value& properties) {
  for (const std::string_view key : {"java.version", "maven.compiler.release", "maven.compiler.source"}) {
    if (const std::string& version = properties[key].text; !version.empty() && !version.starts_with('$')) {
      return version;
    }
  }
  return "";
}

std::vector<std::string> gradle_words(std::string_view line) {
  return fields(line, " \t\n()\"',={}");
}

void read_gradle_settings(std::string_view settings, Package& package) {
  bool in_include = false;
  for (const std::string_view line : split(settings, '\n')) {
    const auto words = gradle_words(line);
    if (words.size() > 1 && words[0] == "rootProject.name") {
      package.name = words[1];
    }
    const bool opens = !words.empty() && words[0] == "include";
    for (size_t i = opens ? 1 : 0; (opens || in_include) && i < words.size(); ++i) {
      package.members.push_back(join(fields(words[i], ":"), "/"));
    }
    in_include = (opens || in_include) && (trim(line).ends_with(',') || trim(line).ends_with('('));
  }
}

// Returns the Java version, if the script names one.
std::string read_gradle_script(std::string_view script, Package& package) {
  std::string java;
  const auto words = gradle_words(script);
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string& next = words[i + 1];
    const auto coordinates = fields(next, ":");
    const bool is_library = coordinates.size() > 1 || next.starts_with("libs.");
    if (is_library && (k_main_configurations.has(word) || k_test_configurations.has(word))) {
      (k_main_configurations.has(word) ? package.dependencies : package.development)
          .push_back(coordinates.size() > 1 ? coordinates[1] : next.substr(next.find('.') + 1));
    } else if (word.ends_with("JavaLanguageVersion.of") || word == "jvmToolchain" || word == "sourceCompatibility") {
      java = join(fields(next.substr(std::min(next.find_first_of("0123456789"), next.size())), "_"), ".");
    } else if ((word == "register" || word == "tasks.register") && coordinates.size() == 1) {
      package.commands.push_back({next});
    }
  }
  return java;
}

} // namespace

std::optional<Package> read_maven(const Folder& folder) {
  const auto document = folder.document("pom.xml");
  if (!document) {
    return std::nullopt;
  }
  const Value& project = (*document)["project"];
  Package package{
      .manifest = "pom.xml", .name = project["artifactId"].text, .description = project["description"].text};
  package.stack = {with_version("Java", java_version(project["properties"])), "Maven"};
  if (project["properties"].has("kotlin.version")) {
    package.stack.insert(package.stack.begin(), "Kotlin");
  }
  for (const Value& dependency : project["dependencies"].children) {
    (dependency["scope"].text == "test" ? package.development : package.dependencies)
        .push_back(dependency["artifactId"].text);
  }
  const std::string maven = launcher(folder, "mvnw", "mvn");
  package.usual_commands = {{maven + " test"}, {maven + " package"}};
  if (project["parent"]["artifactId"].text == "spring-boot-starter-parent") {
    package.stack.push_back(with_version("Spring Boot", project["parent"]["version"].text));
  }
  for (const Value& plugin : project["build"]["plugins"].children) {
    if (plugin["artifactId"].text == "spring-boot-maven-plugin") {
      package.commands.push_back({maven + " spring-boot:run"});
    }
  }
  package.members = project["modules"].texts();
  return package;
}

std::optional<Package> read_gradle(const Folder& folder) {
  const std::string script_file = folder.first_of({"build.gradle.kts", "build.gradle"});
  const std::string settings_file = folder.first_of({"settings.gradle.kts", "settings.gradle"});
  Package package{.manifest = script_file.empty() ? settings_file : script_file};
  if (package.manifest.empty()) {
    return std::nullopt;
  }
  const std::string script = without_comments(folder.text(script_file).value_or(""), "//");
  const auto mentions = [&](std::string_view part) { return script.contains(part); };
  read_gradle_settings(without_comments(folder.text(settings_file).value_or(""), "//"), package);
  package.stack = {with_version("Java", read_gradle_script(script, package)), "Gradle"};
  if (mentions("kotlin(") || mentions("jetbrains.kotlin") || mentions("plugins.kotlin")) {
    package.stack.insert(package.stack.begin(), "Kotlin");
  }
  if (mentions("com.android") || mentions("android {")) {
    package.stack.emplace_back("Android");
  }
  if (mentions("org.springframework.boot")) {
    package.stack.emplace_back("Spring Boot");
    package.commands.push_back({"bootRun"});
  }
  const std::string gradle = launcher(folder, "gradlew", "gradle") + " ";
  package.usual_commands = {{gradle + "build"}, {gradle + "test"}};
  for (Command& task : package.commands) {
    task.line.insert(0, gradle);
  }
  return package;
}

} // namespace lumen::scan
