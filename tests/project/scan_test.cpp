#include "base/format.hpp"
#include "base/text.hpp"
#include "project/scan.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

#include <map>
#include <random>

using namespace lumen;
using test::contains;

namespace {

using Files = std::map<std::string, std::string>;

Scan scan_of(const Files& files) {
  const test::Scratch scratch;
  for (const auto& [name, content] : files) {
    scratch.write(name, content);
  }
  return scan_project(scratch.path());
}

std::string text_of(const Scan& scan) {
  std::string text;
  for (const ScanNote& note : scan.notes) {
    text += note.content + "\n";
  }
  return text + join(scan.warnings, "\n");
}

struct Sample {
  Files files;
  std::vector<std::string> present;
  std::vector<std::string> absent;
};

std::vector<Sample> samples() {
  return {
      {{{"package.json", R"({"name": "shop", "description": "Sells tea", "engines": {"node": ">=22"},
           "scripts": {"test": "vitest run", "pretest": "tsc", "prepare": "husky"},
           "devDependencies": {"typescript": "^5", "@types/node": "22"}})"},
        {"pnpm-workspace.yaml", "packages:\n  - 'apps/*'\n  - '!apps/old'\n  - libs/**\n"},
        {"apps/web/package.json",
         R"({"name": "@shop/web", "scripts": {"dev": "next"}, "dependencies": {"next": "^15.1"}})"},
        {"apps/old/package.json", R"({"name": "retired"})"},
        {"libs/a/b/package.json", R"({"name": "deep"})"},
        {"libs/node_modules/x/package.json", R"({"name": "installed"})"}},
       {"shop: Sells tea\n", "Built with TypeScript, Node.js >=22, pnpm", "Next.js 15", "`pnpm run test`: vitest run",
        "`apps/web/`: `pnpm run dev`", "`libs/a/b/`: deep"},
       {"pretest", "husky", "@types", "retired", "installed"}},
      {{{"package.json", R"({"packageManager": "yarn@4.1.0+sha512.abc", "workspaces": {"packages": ["p/*"]}})"},
        {"p/a/package.json", R"({"scripts": {"build": "tsc"}})"}},
       {"yarn 4.1.0", "`yarn install`", "`p/a/`: `yarn run build`"},
       {"sha512", "npm"}},
      {{{"pyproject.toml", "[project]\nname = 'api'\nrequires-python = '>=3.12'\ndependencies = ['FastAPI[all]>=0.1']\n"
                           "[dependency-groups]\ndev = ['pytest']\n[tool.uv.workspace]\nmembers = ['a/b/*']\n"},
        {"a/b/core/pyproject.toml", "[project]\nname = 'core'\n"}},
       {"Python >=3.12, uv, FastAPI", "uses fastapi; for development pytest", "`uv run pytest`", "`a/b/core/`: core"}},
      {{{"pyproject.toml", "[tool.poetry.dependencies]\npython = '^3.11'\nDjango = '5'\n"}, {"manage.py", ""}},
       {"Python ^3.11, poetry, Django", "`poetry run python manage.py test`"}},
      {{{"backend/requirements.txt", "# pinned\nflask==3.0 # web\n-r base.txt\ngit+https://example.com/x.git\n"},
        {"examples/one/package.json", "{}"},
        {"pyproject.toml", "[tool.ruff]\n"}},
       {"uses flask\n", "`pip install -r requirements.txt` in `backend/`"},
       {"Node.js", "pip install -e"}},
      {{{"Cargo.toml", "[workspace]\nmembers = ['crates/*']\n[workspace.package]\nrust-version = '1.80'\n"},
        {"crates/cli/Cargo.toml", "[package]\nname = 'tool'\nedition.workspace = true\n[dependencies]\nclap = '4'\n"},
        {"crates/cli/src/main.rs", ""}},
       {"Rust 1.80, Cargo", "uses clap", "`cargo test --workspace`", "`crates/cli/`: `cargo run`"}},
      {{{"go.work", "go 1.23\n\nuse (\n\t./a/b/svc // main\n)\n"},
        {"a/b/svc/go.mod",
         "module example.com/svc\nrequire (\n\texample.com/chi v5\n\texample.com/sys v1 // indirect\n)\n"},
        {"a/b/svc/cmd/serve/main.go", ""}},
       {"Go 1.23", "uses example.com/chi\n", "`go test ./...`", "`go run ./cmd/serve`"}},
      {{{"pom.xml", "<?xml version='1.0'?><project xmlns='x'><!-- <a> --><parent><artifactId>base</artifactId></parent>"
                    "<artifactId>bank</artifactId><description>Loans &amp; <![CDATA[<more>]]></description>"
                    "<properties><java.version>21</java.version></properties><modules><module>a/b/c</module></modules>"
                    "<dependencies><dependency><artifactId>junit</artifactId><scope>test</scope><optional/>"
                    "</dependency></dependencies></project>"},
        {"mvnw", ""},
        {"a/b/c/pom.xml", "<project><artifactId>ledger</artifactId></project>"}},
       {"bank: Loans & <more>", "Java 21, Maven", "for development junit", "`./mvnw test`", "`a/b/c/`: ledger"}},
      {{{"settings.gradle.kts", "rootProject.name = \"app\"\ninclude(\n  \":a:b:net\",\n)\n"},
        {"gradlew", ""},
        {"a/b/net/build.gradle.kts", "plugins { kotlin(\"jvm\") }\ntasks.register(\"stage\")\ndependencies {\n"
                                     "  implementation(\"io.ktor:ktor-core:3\")\n  // api(\"a:gone:1\")\n}\n"}},
       {"Kotlin", "uses ktor-core\n", "`./gradlew test`", "`../../../gradlew stage`"}},
      {{{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.20...3.30)\nPROJECT(ray DESCRIPTION \"Traces rays\" "
                           "LANGUAGES CXX)\nset(CMAKE_CXX_STANDARD 20)\nfind_package(fmt)\n# find_package(Old)\n"
                           "enable_testing()\n"},
        {"CMakePresets.json", R"({"configurePresets": [{"name": "base", "hidden": true}, {"name": "asan"}]})"}},
       {"ray: Traces rays", "C++20, CMake 3.20.", "uses fmt\n", "`ctest --test-dir build`", "--preset asan"},
       {"--preset base"}},
      {{{"Makefile",
         "CC := gcc\nURL = a:b\n# Runs all\n.PHONY: test\ntest: x\n\techo a: b\nlint: ## Checks\n%.o: %.c\n"},
        {"justfile", "set shell := ['sh']\n# Ships it\ndeploy env='prod':\n  ship\n_helper:\n"},
        {"compose.yaml", "services:\n  db:\n    image: postgres:16\n    environment: {PASSWORD: hunter2}\n"}},
       {"`make test`: Runs all", "`make lint`: Checks", "`just deploy`: Ships it", "uses postgres:16"},
       {"CC", "URL", "echo", "helper", "shell", "hunter2"}},
      {{{"README.md",
         "<!-- a\nnote to the editors -->\n# Kite\n[![CI](a.svg)](b)\n\nA **small** [queue](http://q) for\n"
         "background jobs.\n\n## Usage\nCall it from your own code.\n```\nnpm i kite\n```\n"
         "## Development\n```sh\n$ ./run tests # all of them\nok\n```\n"},
        {".gitignore", "/out/\n*.egg-info\n"},
        {"out/a", ""},
        {"kite.egg-info/a", ""},
        {"src/jobs/a", ""}},
       {"Kite: A small queue for background jobs.\n", "`./run tests`: all of them",
        "folders: `src/`.\n- `src/`: jobs/"},
       {"editors", "own code", "npm"}},
  };
}

} // namespace

TEST_CASE("a scan reports what each kind of manifest says") {
  for (const Sample& sample : samples()) {
    const Scan scan = scan_of(sample.files);
    const std::string text = text_of(scan);
    CAPTURE(text);
    CHECK(scan.warnings.empty());
    for (const std::string& part : sample.present) {
      CHECK_MESSAGE(contains(text, part), part);
    }
    for (const std::string& part : sample.absent) {
      CHECK_MESSAGE(!contains(text, part), part);
    }
  }
}

TEST_CASE("a scan is the same in another folder, and for files saved on Windows") {
  for (const Sample& sample : samples()) {
    Files saved = sample.files;
    for (auto& [name, content] : saved) {
      content = "\xEF\xBB\xBF" + replace_all(content, "\n", "\r\n");
    }
    CHECK(text_of(scan_of(saved)) == text_of(scan_of(sample.files)));
  }
}

TEST_CASE("an empty folder gives no notes, and a missing one an error") {
  const test::Scratch scratch;
  CHECK(scan_project(scratch.path()) == Scan());
  CHECK(contains(test::error_of([&] { scan_project(scratch / "gone"); }), "not a folder"));
}

TEST_CASE("a manifest that cannot be used is named, and the rest is still read") {
  const std::string wide = "[" + replace_all(std::string(30, 'x'), "x", "*@, ") + "]\n";
  const std::string aliases = "a: &a [x]\nb: &b " + replace_all(wide, "@", "a") + "c: &c " +
                              replace_all(wide, "@", "b") + "d: &d " + replace_all(wide, "@", "c") +
                              "e: " + replace_all(wide, "@", "d");
  const std::vector<std::array<std::string, 3>> cases{
      {"package.json", "{\"name\": }", "package.json: invalid JSON"},
      {"Cargo.toml", "[package]\nname = \n", "Cargo.toml: invalid TOML at line 2"},
      {"Cargo.toml", "[=]\n", "Cargo.toml: invalid TOML at line 1"},
      {"Cargo.toml", replace_all(std::string(50000, 'a'), "a", "a.") + "a = 1", "Cargo.toml: a line is past the limit"},
      {"pom.xml", "<project>\n<a></b>", "pom.xml: invalid XML at line 2"},
      {"compose.yaml", "services: [", "compose.yaml: invalid YAML"},
      {"compose.yaml", aliases, "compose.yaml: line 1: the YAML nests or repeats itself too much"},
      {"README.md", std::string(2 << 20, 'a'), "README.md: the file is over the limit"},
  };
  for (const auto& [file, content, warning] : cases) {
    const Scan scan = scan_of({{file, content}, {"go.mod", "module a\ngo 1.23\n"}});
    CAPTURE(text_of(scan));
    REQUIRE(scan.warnings.size() == 1);
    CHECK(scan.warnings[0].starts_with(warning));
    CHECK(contains(text_of(scan), "Go 1.23"));
  }
}

TEST_CASE("a scan reads nothing outside the root, and copies no credentials" * doctest::skip(test::k_on_windows)) {
  const test::Scratch scratch;
  scratch.write("outside/package.json", R"({"name": "hunter2"})");
  scratch.write("outside/go.mod", "module hunter2\ngo hunter2\n");
  scratch.write("root/.env", "The password here is hunter2\n");
  scratch.write("root/requirements.txt", "https://me:hunter2@example.com/a.zip\nb @ https://hunter2@example.com/b\n");
  scratch.write("root/package.json", formatted(R"({{"workspaces": ["../outside", "linked", "*", "{}"], "scripts": {{
      "a": "DB=postgres://me:hunter2@db/x API_KEY=hunter2 go", "b": "get https://example.com/?t=hunter2 --token hunter2",
      "c": "PASSWORD='my hunter2' go"}}}})",
                                               to_utf8(scratch / "outside")));
  fs::create_directory_symlink(scratch / "outside", scratch / "root/linked");
  fs::create_directory_symlink(scratch / "root", scratch / "root/loop");
  fs::create_symlink(scratch / "outside/go.mod", scratch / "root/go.mod");
  fs::create_symlink(".env", scratch / "root/README.md");
  const std::string text = text_of(scan_project(scratch / "root"));
  CAPTURE(text);
  CHECK(!contains(text, "hunter2"));
  CHECK(contains(text, "DB=postgres://db/x API_KEY=… go"));
  CHECK(contains(text, "go.mod: not read, being a link out of the project"));
}

TEST_CASE("the notes of a large workspace stay small and say what they left out") {
  Files files{{"package.json", R"({"workspaces": ["p/*"]})"}};
  for (int i = 0; i < 250; ++i) {
    files[formatted("p/{}/package.json", i)] =
        R"({"name": "a-package", "scripts": {"test": "x"}, "dependencies": {"a": ""}})";
  }
  const Scan scan = scan_of(files);
  REQUIRE(scan.notes.size() == 3);
  for (const ScanNote& note : scan.notes) {
    CHECK(note.content.size() < 4000);
    CHECK(note.content.ends_with("more, left out"));
  }
}

TEST_CASE("damaged manifests still give valid notes") {
  std::mt19937 random(1);
  constexpr std::string_view bytes = "[]{}()<>=:\"'`#*!/\\.,\n \xFF\xC3";
  for (int round = 0; round < 15; ++round) {
    for (Sample& sample : samples()) {
      for (auto& [name, content] : sample.files) {
        for (int i = 0; i < 2 && !content.empty(); ++i) {
          const size_t at = random() % content.size();
          content.replace(at, random() % 8, 1, bytes[random() % bytes.size()]);
        }
      }
      CHECK(is_valid_utf8(text_of(scan_of(sample.files))));
    }
  }
}
