#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/sharing/commands.hpp"
#include "http/sharing/courier.hpp"
#include "store/sharing/outbox.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

using Verdict = Check::Verdict;

Check check_server(const Connections::Entry& entry) {
  const Connection& connection = entry.connection;
  const std::string subject = entry.is_for_all() ? "all projects" : "project " + entry.name;
  if (connection.url.empty()) {
    return {Verdict::ok, subject, "on this machine"};
  }
  try {
    return {Verdict::ok, subject,
            formatted("on {}, with {}", connection.url, describe_rights(http::Courier().ask_about_token(connection)))};
  } catch (const Error& error) {
    return {Verdict::failed, subject, error.what(),
            "check the server, the network and the token, or go back to this machine with 'lumen connect --off'"};
  }
}

void check_outbox(const Path& data_dir, Checks& checks) {
  std::map<std::string, size_t> waiting;
  for (const Letter& letter : path_exists(Outbox::file_in(data_dir)) ? Outbox(data_dir).all() : std::vector<Letter>()) {
    if (letter.refusal.empty()) {
      ++waiting[letter.url];
    } else {
      const Json sent = parse_json(Outbox(data_dir).envelope_of(letter.id));
      checks.push_back({Verdict::warning, "outbox",
                        formatted("{} refused {}: {}. It says: {}", letter.url, letter.id, letter.refusal,
                                  shorten(string_at(member(sent, "arguments"), "content"), 2000)),
                        formatted("mend the cause and run 'lumen connect {}', or drop it with 'lumen erase {}'",
                                  letter.url, letter.id)});
    }
  }
  for (const auto& [url, count] : waiting) {
    checks.push_back({Verdict::warning, "outbox",
                      formatted("{} for {}", count_of(count, "memory waits", "memories wait"), url),
                      formatted("'lumen connect {}' sends them, as does any call that goes there", url)});
  }
}

} // namespace

std::string describe_rights(const Json& token) {
  const std::string name = one_line(string_at(token, "name"));
  if (member(token, "owner") == true) {
    return formatted("the owner's token {}", name);
  }
  return formatted("token {} ({}, {} projects, {} global memory)", name,
                   member(token, "may_write") == true ? "read-write" : "read-only",
                   member(token, "all_projects") == true ? "all" : "named",
                   member(token, "global") == true ? "with" : "without");
}

Checks check_connections(const Settings& settings) {
  Checks checks;
  try {
    const Connections connections(settings.config_file, {});
    std::ranges::transform(connections.entries(), std::back_inserter(checks), check_server);
    check_outbox(settings.data_dir, checks);
  } catch (const Error& error) {
    checks.push_back({Verdict::failed, "connections", error.what(), "mend that file"});
  }
  return checks;
}

} // namespace lumen::cli
