#include "cli/sharing/upload.hpp"

#include "base/format.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/sharing/local_memories.hpp"
#include "cli/transfer/commands.hpp"
#include "memory/session.hpp"
#include "store/sharing/outbox.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

bool agrees_to_send(const Invocation& invocation, const std::string& what) {
  const Arguments& arguments = invocation.arguments;
  if (arguments.flag("upload")) {
    return true;
  }
  if (!arguments.flag("no_upload") && invocation.form == Form::text && can_ask()) {
    return ask_yes_no(formatted("This machine has {}. Upload?", what), Answer::yes);
  }
  if (invocation.form == Form::text) {
    print(formatted("This machine has {}. To send that, run this again with --upload.", what));
  }
  return false;
}

// What this server refused gets another try. What was meant for another one goes only where the user agrees.
size_t send_queued(Invocation& invocation, const Connections& connections, const std::string& url) {
  std::vector<Letter> letters;
  Path data_dir;
  invocation.service.with_session(invocation.caller, "", [&](Session& session) {
    data_dir = session.settings().data_dir;
    letters = path_exists(Outbox::file_in(data_dir)) ? Outbox(data_dir).all() : std::vector<Letter>();
    std::erase_if(letters, [&](const Letter& letter) {
      const Connection* now = connections.find(
          {.project = session.library().projects().with_id(letter.project_id), .new_name = letter.project});
      return now == nullptr || now->url != url;
    });
  });
  const auto is_astray = [&url](const Letter& letter) { return letter.url != url; };
  if (const auto astray = static_cast<size_t>(std::ranges::count_if(letters, is_astray));
      astray > 0 && !agrees_to_send(invocation, count_of(astray, "memory that was", "memories that were") +
                                                    " queued for another address")) {
    std::erase_if(letters, is_astray);
  }
  for (const Letter& letter : letters) {
    Outbox(data_dir).send_again(letter.id, url);
  }
  if (!letters.empty()) {
    invocation.ask("projects", {{"project", invocation.arguments.text("project")}});
  }
  return letters.size();
}

} // namespace

Json offer_upload(Invocation& invocation, const Connections& connections, const Target& target, const Json& token) {
  const Connection* connection = connections.find(target);
  const bool may_send = connection != nullptr && member(token, "may_write") == true;
  Json result{{"queued", may_send ? send_queued(invocation, connections, connection->url) : 0}};
  LocalMemories local(invocation, connections, target, member(token, "global") == true);
  result.update({{"lacking", local.lacking()}, {"upload", nullptr}});
  if (local.lacking() == 0) {
    return result;
  }
  const bool is_text = invocation.form == Form::text;
  const std::string what =
      formatted("{} that the server lacks ({})", count_of(local.lacking(), "memory", "memories"), local.places());
  if (!may_send && is_text) {
    print(formatted("This machine has {}. The token is read-only, so that stays here.", what));
  }
  if (may_send && agrees_to_send(invocation, what)) {
    const ImportSummary summary = local.upload();
    result["upload"] = json_of_import(summary);
    if (is_text) {
      print_import(summary, false);
    }
  }
  return result;
}

} // namespace lumen::cli
