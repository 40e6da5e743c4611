#include "install/descriptor.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"

#include <algorithm>
#include <array>

namespace lumen {
namespace {

struct DescriptorSource {
  std::string_view id;
  std::string_view text;
};

constexpr std::array k_sources{
#include "descriptors.inc"
};

Strings strings_at(const Json& table, std::string_view key) {
  const Json& list = member(table, key);
  return list.is_null() ? Strings() : list.get<Strings>();
}

std::string text_at(const Json& table, std::string_view key) {
  return std::string(string_at(table, key));
}

KeyPath to_key_path(std::string_view dotted) {
  const auto steps = split(dotted, '.');
  return {steps.begin(), steps.end()};
}

Places read_places(const Json& table) {
  return {strings_at(table, "user"), strings_at(table, "project"), member(table, "all") == true,
          member(table, "optional") == true};
}

ServerSpec read_server(const Json& table) {
  ServerSpec server{.places = read_places(table),
                    .entry = member(table, "entry"),
                    .nested = text_at(table, "nested"),
                    .args = strings_at(table, "args")};
  std::ranges::transform(strings_at(table, "keys"), std::back_inserter(server.keys), to_key_path);
  return server;
}

ApprovalSpec read_approvals(const Json& table, const ServerSpec& server) {
  ApprovalSpec approvals{read_places(table), to_key_path(string_at(table, "key")), member(table, "item"),
                         member(table, "value"), member(table, "needs_list") == true};
  if (approvals.places.user.empty()) {
    approvals.places = {.user = server.places.user, .takes_all = server.places.takes_all};
  }
  return approvals;
}

HookSpec read_hooks(const Json& table) {
  return {.places = read_places(table),
          .events = table.at("events").get<std::map<std::string, std::string>>(),
          .entry = member(table, "entry"),
          .defaults = member(table, "defaults"),
          .windows_shell = text_at(table, "windows_shell"),
          .prompt_after = text_at(table, "prompt_after"),
          .reply = member(table, "reply"),
          .guests = member(table, "guests")};
}

} // namespace

Strings descriptor_ids() {
  Strings ids;
  for (const DescriptorSource& source : k_sources) {
    ids.emplace_back(source.id);
  }
  return ids;
}

ClientDescriptor load_descriptor(std::string_view id) {
  const auto* source =
      std::ranges::find(k_sources.data(), k_sources.data() + k_sources.size(), id, &DescriptorSource::id);
  if (source == k_sources.data() + k_sources.size()) {
    const std::string near = suggestion(id, descriptor_ids());
    fail(ErrorCode::not_found, "there is no client named {}{}", quote(id),
         near.empty() ? "; 'lumen install --list' shows them all" : near);
  }
  const Json table = read_toml(source->text);
  ClientDescriptor client{.id = std::string(id),
                          .name = text_at(table, "name"),
                          .commands = strings_at(table, "commands"),
                          .detect = strings_at(table, "detect"),
                          .unsafe = strings_at(table, "unsafe"),
                          .unsafe_on_windows = strings_at(table, "unsafe_on_windows"),
                          .lock_suffix = text_at(table, "lock_suffix"),
                          .link = text_at(table, "link"),
                          .note = text_at(table, "note"),
                          .project_note = text_at(table, "project_note"),
                          .hooks_note = text_at(member(table, "hooks"), "note")};
  for (const auto& [name, alternatives] : member(table, "paths").items()) {
    client.paths[name] = alternatives.get<Strings>();
  }
  std::ranges::transform(table.at("server"), std::back_inserter(client.servers), read_server);
  if (table.contains("approve")) {
    client.approvals = read_approvals(table["approve"], client.servers[0]);
  }
  if (table.contains("hooks")) {
    client.hooks = read_hooks(table["hooks"]);
  }
  if (const Json& plugin = member(table, "plugin"); !plugin.is_null()) {
    client.plugin = {read_places(plugin), to_key_path(string_at(plugin, "key"))};
  }
  return client;
}

Json fill_template(const Json& shape, const std::map<std::string, Json>& values) {
  Json filled = shape;
  if (shape.is_structured()) {
    for (Json& item : filled) {
      item = fill_template(item, values);
    }
  } else if (shape.is_string()) {
    const auto& text = shape.get_ref<const std::string&>();
    for (const auto& [placeholder, value] : values) {
      if (text.contains(placeholder)) {
        return text == placeholder ? value : Json(replace_all(text, placeholder, value.get<std::string>()));
      }
    }
  }
  return filled;
}

} // namespace lumen
