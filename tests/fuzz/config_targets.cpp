#include "base/text.hpp"
#include "install/parts.hpp"
#include "targets.hpp"

namespace lumen::fuzz {
namespace {

// Some byte of the text picks a value at each level.
KeyPath path_picked_by(std::string_view text, const Json& root) {
  KeyPath path;
  for (const Json* at = &root; at->is_structured() && !at->empty();) {
    const size_t pick = static_cast<unsigned char>(text[text.size() / (path.size() + 2)]) + text.size();
    const auto child = std::next(at->begin(), static_cast<ptrdiff_t>(pick % at->size()));
    path.push_back(at->is_object() ? child.key() : std::to_string(pick % at->size()));
    at = &*child;
    if (pick % 5 == 0) {
      break;
    }
  }
  return path;
}

void check_edit(Document document, Syntax syntax, const KeyPath& path, const Json* value) {
  const std::string before = document.text();
  if (!succeeds([&] { value != nullptr ? document.set(path, *value) : document.remove(path); })) {
    require(syntax != Syntax::json, "any JSON can be edited");
    require_same(document.text(), before, "a refused edit changes nothing");
  } else if (value != nullptr) {
    require(Document(document.text(), syntax).at(path) == *value, "a value reads back");
  }
}

std::string without_space(std::string text) {
  std::erase_if(text, [](char byte) { return trim({&byte, 1}).empty(); });
  return text;
}

void check_way_back(Document document, Syntax syntax, const KeyPath& table) {
  const std::string before = document.text();
  const KeyPath path = table / "lumen";
  if (!document.at(table).is_object() || document.at(table).contains("lumen") ||
      std::ranges::contains(path, k_append)) {
    return;
  }
  const bool was_empty = document.at(table).empty();
  if (!succeeds([&] { document.set(path, {{"command", "/my apps/lumen"}, {"args", {"serve"}}}); })) {
    require(syntax != Syntax::json, "any JSON table takes an entry");
    return;
  }
  require(succeeds([&] { document.remove(path); }), "an entry that was added can be removed");
  // How an empty table was spelt is known only to the backup.
  if (!was_empty) {
    const bool has_one_ending = !before.contains('\r') || !replace_all(before, "\r\n", "").contains('\n');
    require_same(has_one_ending ? document.text() : without_space(document.text()),
                 has_one_ending ? before : without_space(before), "removing an entry gives the original bytes");
  }
}

void check_install(Document document, const ClientDescriptor& client, const Parts& parts) {
  const Wiring wiring{.client = client.id, .command = {"/opt/lumen"}, .tools = {"recall"}};
  const Json original = document.root();
  if (!succeeds([&] { add_parts(document, parts, wiring); })) {
    return;
  }
  const Strings command = recorded_command(document, *parts.server).value_or(Strings());
  require(!command.empty() && command.front() == "/opt/lumen", "the entry starts Lumen");
  const std::string installed = document.text();
  add_parts(document, parts, wiring);
  require_same(document.text(), installed, "a second install changes nothing");
  if (succeeds([&] { remove_parts(document, parts, wiring, original); })) {
    require(!recorded_command(document, *parts.server), "an uninstall leaves no entry");
  }
}

void edit_config(std::string_view input, Syntax syntax, const ClientDescriptor& client, const Parts& parts) {
  std::optional<Document> document;
  if (!succeeds([&] { document.emplace(input, syntax); })) {
    return;
  }
  require_same(document->text(), input, "reading changes nothing");
  const KeyPath path = path_picked_by(input, document->root());
  const Json value = input.size() % 2 == 0 ? Json("it's \"#1\": {a}") : Json{{"a", {1, true}}};
  if (!path.empty()) {
    check_edit(*document, syntax, path, nullptr);
    if (!std::ranges::contains(path, k_append)) {
      check_edit(*document, syntax, path, &value);
    }
    check_way_back(*document, syntax, KeyPath(path.begin(), path.end() - 1));
  }
  check_install(*document, client, parts);
}

} // namespace

void edit_json_config(std::string_view input) {
  static const ClientDescriptor client = load_descriptor("claude-code");
  edit_config(input, Syntax::json, client, {&client.servers.front(), &*client.approvals, &*client.hooks});
}

void edit_toml_config(std::string_view input) {
  static const ClientDescriptor client = load_descriptor("codex");
  edit_config(input, Syntax::toml, client, {&client.servers.front(), &*client.approvals});
}

void edit_yaml_config(std::string_view input) {
  static const ClientDescriptor client = load_descriptor("goose");
  edit_config(input, Syntax::yaml, client, {&client.servers.front()});
}

} // namespace lumen::fuzz
