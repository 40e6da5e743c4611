#include "operations/history/entries.hpp"

#include "base/text.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"

#include <nlohmann/json.hpp>

namespace lumen {

std::vector<Operation> history_operations() {
  return {history_operation(), restore_operation(), undo_operation(), erase_operation()};
}

Json authorship_of(const Author& author, std::string_view change, Time time) {
  Json entry;
  entry["change"] = change;
  entry["at"] = format_time(time);
  entry["client"] = author.client;
  entry["door"] = author.door;
  entry["branch"] = author.branch;
  entry["commit"] = author.commit;
  entry["run"] = author.run;
  return entry;
}

std::string render_authorship(const Json& entry) {
  const auto part = [&entry](std::string_view key, size_t bytes) {
    return std::string(prefix(one_line(string_at(entry, key)), bytes));
  };
  const std::string client = part("client", 60);
  std::string text = formatted("{} by {}", format_minute(parse_time(string_at(entry, "at")).value_or(Time())),
                               client.empty() ? part("door", 20) : formatted("{} ({})", client, part("door", 20)));
  text += string_at(entry, "branch").empty() ? "" : " on " + part("branch", 60);
  text += string_at(entry, "commit").empty() ? "" : " at " + part("commit", 7);
  // A command is a run of its own, with one change.
  text += client.empty() ? "" : ", run " + part("run", 40);
  return formatted("{}, change {}", text, part("change", 40));
}

} // namespace lumen
