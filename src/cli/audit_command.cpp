#include "cli/command_line.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

int run_audit(Invocation& invocation) {
  const bool dismisses = invocation.given.erase("dismiss") > 0;
  if (invocation.arguments.list("ids").size() != (dismisses ? 2 : 0)) {
    throw UsageError("--dismiss goes with the ids of two memories that are both true");
  }
  return invocation.call(dismisses ? "dismiss" : "audit");
}

} // namespace

Command audit_command() {
  Command command = operation_command("audit", {.name = "audit",
                                                .group = "History and trust",
                                                .examples = "lumen audit\nlumen audit --dismiss m_4k2 m_9tq",
                                                .positional = {"ids"},
                                                .run = run_audit});
  command.parameters.push_back({"ids", Type::list, "Two ids, with --dismiss"});
  command.parameters.push_back({"dismiss", Type::flag, "Record that two memories are both true"});
  return command;
}

} // namespace lumen::cli
