#include "project/scan/package.hpp"

namespace lumen::scan {

std::optional<Package> read_rust(const Folder& folder) {
  const auto document = folder.document("Cargo.toml");
  if (!document) {
    return std::nullopt;
  }
  const Value& manifest = *document;
  const Value& workspace = manifest["workspace"];
  const auto field = [&](std::string_view key) {
    const std::string& own = manifest["package"][key].text;
    return own.empty() ? workspace["package"][key].text : own;
  };
  Package package{.manifest = "Cargo.toml", .name = field("name"), .description = field("description")};
  package.stack = {with_version("Rust", field("rust-version")), "Cargo"};
  if (!field("edition").empty()) {
    package.stack.push_back("edition " + field("edition"));
  }
  package.dependencies = manifest["dependencies"].names();
  package.dependencies.append_range(workspace["dependencies"].names());
  package.development = manifest["dev-dependencies"].names();
  package.members = workspace_members(workspace);

  const std::string scope = package.members.empty() ? "" : " --workspace";
  package.usual_commands = {{"cargo build" + scope}, {"cargo test" + scope}, {"cargo clippy" + scope}};
  for (const Value& binary : manifest["bin"].children) {
    package.commands.push_back({"cargo run --bin " + binary["name"].text});
  }
  if (package.commands.empty() && Folder{folder.tree, folder / "src"}.has("main.rs")) {
    package.commands.push_back({"cargo run"});
  }
  return package;
}

} // namespace lumen::scan
