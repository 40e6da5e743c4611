#include "install/parts.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <ranges>

namespace lumen {
namespace {

constexpr const char* k_server_name = "lumen";

KeyPath parent_of(KeyPath path) {
  path.pop_back();
  return path;
}

size_t comment_marks(const Document& document) {
  return static_cast<size_t>(
      std::ranges::count_if(document.text(), [](char byte) { return byte == '#' || byte == '/'; }));
}

// An empty table that holds a comment stays.
void remove_and_prune(Document& document, KeyPath path, const Json& original) {
  document.remove(path);
  for (path.pop_back(); !path.empty() && document.at(path).empty() && find_value(original, path) == nullptr;
       path.pop_back()) {
    Document pruned = document;
    pruned.remove(path);
    if (comment_marks(pruned) == comment_marks(document)) {
      document = std::move(pruned);
    }
  }
}

KeyPath entry_path(const Document& document, const ServerSpec& server) {
  const auto used = std::ranges::find_if(server.keys, [&](const KeyPath& key) { return document.at(key).is_object(); });
  return (used == server.keys.end() ? server.keys[0] : *used) / k_server_name;
}

// The table that holds the command.
KeyPath launch_path(const Document& document, const ServerSpec& server) {
  const KeyPath entry = entry_path(document, server);
  return !server.nested.empty() && document.at(entry / server.nested).is_object() ? entry / server.nested : entry;
}

bool is_launch_field(const Json& shape) {
  return shape == "{command}" || shape == "{args}" || shape == "{argv}";
}

void add_server(Document& document, const ServerSpec& server, const Wiring& wiring) {
  const Json entry = server_entry(server, wiring);
  // The keys of another transport, such as a URL, must not stay beside a command.
  if (recorded_command(document, server).value_or(Strings()).empty()) {
    document.set(entry_path(document, server), entry);
    return;
  }
  const KeyPath path = launch_path(document, server);
  for (const auto& [key, value] : entry.items()) {
    if (is_launch_field(server.entry[key]) || document.at(path / key).is_null()) {
      document.set(path / key, value);
    }
  }
}

KeyPath approval_path(const ApprovalSpec& approvals, const std::string& tool) {
  return fill_template(approvals.key, {{"{tool}", tool}}).get<KeyPath>();
}

// Whether a plain value stands where a table should, as in `"permission": "allow"`: a decision about every tool.
bool is_decided_above(const Document& document, KeyPath path) {
  while (!path.empty() && document.at(path).is_null()) {
    path.pop_back();
  }
  return !document.at(path).is_structured();
}

void add_approvals(Document& document, const ApprovalSpec& approvals, const Strings& tools) {
  if (approvals.item.is_null()) {
    for (const std::string& tool : tools) {
      if (const KeyPath path = approval_path(approvals, tool);
          document.at(path).is_null() && !is_decided_above(document, path)) {
        document.set(path, approvals.value);
      }
    }
    return;
  }
  const Json list = document.at(approvals.key);
  Json missing = Json::array();
  for (const std::string& tool : tools) {
    if (Json item = fill_template(approvals.item, {{"{tool}", tool}});
        std::count(list.begin(), list.end(), item) == 0) {
      missing.push_back(std::move(item));
    }
  }
  if (!list.is_null()) {
    for (const Json& item : missing) {
      document.set(approvals.key / k_append, item);
    }
  } else if (!approvals.needs_list && !missing.empty()) {
    document.set(approvals.key, missing);
  }
}

void remove_approvals(Document& document, const ApprovalSpec& approvals, const Strings& tools, const Json& original) {
  for (const std::string& tool : std::views::reverse(tools)) {
    const KeyPath path = approval_path(approvals, tool);
    const Json found = document.at(path);
    if (!approvals.value.is_null() && found == approvals.value) {
      remove_and_prune(document, path, original);
    }
    const Json item = fill_template(approvals.item, {{"{tool}", tool}});
    for (size_t index = found.is_array() ? found.size() : 0; index-- > 0;) {
      if (found[index] == item) {
        remove_and_prune(document, path / std::to_string(index), original);
      }
    }
  }
}

Strings hook_arguments(const std::string& event, const Wiring& wiring) {
  return {"hook", event, "--client", wiring.client};
}

// Lumen's hooks for an event, last first. A client lists hooks, or groups that list them under "hooks" again.
std::vector<KeyPath> find_hooks(const Document& document, const KeyPath& list, const std::string& event,
                                const Wiring& wiring) {
  const std::string arguments = " " + join(hook_arguments(event, wiring), " ");
  std::vector<KeyPath> found;
  for (size_t index = document.at(list).is_array() ? document.at(list).size() : 0; index-- > 0;) {
    const KeyPath item = list / std::to_string(index);
    const std::string_view line = string_at(document.at(item), "command");
    if (line.contains(arguments) &&
        (to_lower_ascii(line).contains(k_server_name) || line.starts_with(shell_line(wiring.command, wiring.shell)))) {
      found.push_back(item);
    }
    std::ranges::move(find_hooks(document, item / "hooks", event, wiring), std::back_inserter(found));
  }
  return found;
}

void add_hooks(Document& document, const HookSpec& hooks, const Wiring& wiring) {
  for (const auto& [key, value] : hooks.defaults.items()) {
    if (document.at({key}).is_null()) {
      document.set({key}, value);
    }
  }
  for (const auto& [event, name] : std::views::reverse(hooks.events)) {
    const std::string line = shell_line(wiring.command, wiring.shell) + " " + join(hook_arguments(event, wiring), " ");
    const KeyPath list{"hooks", name};
    const std::vector<KeyPath> found = find_hooks(document, list, event, wiring);
    for (const KeyPath& hook : found) {
      document.set(hook / "command", line);
    }
    if (found.empty()) {
      document.set(list / k_append, fill_template(hooks.entry, {{"{command}", line}}));
    }
  }
}

void remove_hooks(Document& document, const HookSpec& hooks, const Wiring& wiring, const Json& original) {
  bool has_removed = false;
  for (const auto& [event, name] : hooks.events) {
    const KeyPath list{"hooks", name};
    for (const KeyPath& hook : find_hooks(document, list, event, wiring)) {
      const bool is_whole_group = parent_of(hook) != list && document.at(parent_of(hook)).size() == 1;
      remove_and_prune(document, is_whole_group ? parent_of(parent_of(hook)) : hook, original);
      has_removed = true;
    }
  }
  if (has_removed && document.root() == hooks.defaults && original.empty()) {
    for (const auto& field : hooks.defaults.items()) {
      document.remove({field.key()});
    }
  }
}

} // namespace

Json server_entry(const ServerSpec& server, const Wiring& wiring) {
  Strings argv = wiring.command;
  argv.emplace_back("serve");
  argv.insert(argv.end(), server.args.begin(), server.args.end());
  return fill_template(server.entry,
                       {{"{command}", argv[0]}, {"{args}", Strings(argv.begin() + 1, argv.end())}, {"{argv}", argv}});
}

std::optional<Strings> recorded_command(const Document& document, const ServerSpec& server) {
  if (find_value(document.root(), entry_path(document, server)) == nullptr) {
    return std::nullopt;
  }
  Strings argv;
  for (const char* placeholder : {"{command}", "{argv}", "{args}"}) {
    for (const auto& [key, shape] : server.entry.items()) {
      if (shape != placeholder || (shape == "{args}" && argv.empty())) {
        continue;
      }
      // A string iterates as itself.
      const Json& words = document.at(launch_path(document, server) / key);
      for (const Json& word : words) {
        if (word.is_string() && !words.is_object()) {
          argv.push_back(word.get<std::string>());
        }
      }
    }
  }
  return argv;
}

std::optional<Json> other_entry(const Document& document, const ServerSpec& server, const Wiring& wiring) {
  const Json& entry = document.at(entry_path(document, server));
  const Strings command = recorded_command(document, server).value_or(Strings());
  const auto is_lumen = [&](const std::string& program) {
    return program == wiring.command.front() ||
           to_lower_ascii(program.substr(program.find_last_of("/\\") + 1)).contains(k_server_name);
  };
  const bool is_own = std::ranges::contains(command, "serve") && is_lumen(command.front());
  return is_own || entry.empty() ? std::nullopt : std::make_optional<Json>(entry);
}

void put_back(Document& document, const ServerSpec& server, const Json& entry) {
  document.set(entry_path(document, server), entry);
}

bool is_turned_off(const Document& document, const ServerSpec& server) {
  const KeyPath entry = entry_path(document, server);
  return document.at(entry / "enabled") == false || document.at(entry / "disabled") == true;
}

bool has_stale_hook(const Document& document, const HookSpec& hooks, const Wiring& wiring) {
  const std::string start = shell_line(wiring.command, wiring.shell) + " ";
  for (const auto& [event, name] : hooks.events) {
    for (const KeyPath& hook : find_hooks(document, {"hooks", name}, event, wiring)) {
      if (!string_at(document.at(hook), "command").starts_with(start)) {
        return true;
      }
    }
  }
  return false;
}

std::map<std::string, std::string> recorded_variables(const Document& document, const ServerSpec& server) {
  std::map<std::string, std::string> variables;
  for (const char* table : {"env", "envs", "environment"}) {
    for (const auto& [name, value] : document.at(launch_path(document, server) / table).items()) {
      if (value.is_string() && (name.starts_with("LUMEN_") || name.starts_with("XDG_"))) {
        variables[name] = value.get<std::string>();
      }
    }
  }
  return variables;
}

void add_parts(Document& document, const Parts& parts, const Wiring& wiring) {
  if (parts.server != nullptr) {
    add_server(document, *parts.server, wiring);
  }
  if (parts.approvals != nullptr) {
    add_approvals(document, *parts.approvals, wiring.tools);
  }
  if (parts.hooks != nullptr) {
    add_hooks(document, *parts.hooks, wiring);
  }
}

void remove_parts(Document& document, const Parts& parts, const Wiring& wiring, const Json& original) {
  if (parts.hooks != nullptr) {
    remove_hooks(document, *parts.hooks, wiring, original);
  }
  if (parts.server != nullptr && recorded_command(document, *parts.server) &&
      !other_entry(document, *parts.server, wiring)) {
    remove_and_prune(document, entry_path(document, *parts.server), original);
  }
  if (parts.approvals != nullptr) {
    remove_approvals(document, *parts.approvals, wiring.tools, original);
  }
}

} // namespace lumen
