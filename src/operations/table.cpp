#include "base/format.hpp"
#include "base/text.hpp"
#include "operations/activity/entries.hpp"
#include "operations/conversations/entries.hpp"
#include "operations/documents/documents.hpp"
#include "operations/entries.hpp"
#include "operations/review/entries.hpp"
#include "operations/tasks/tasks.hpp"
#include "operations/transfer/entries.hpp"

#include <algorithm>

namespace lumen {

std::span<const Operation> all_operations() {
  static const std::vector<Operation> table = [] {
    std::vector<Operation> operations{
        activate_operation(),     remember_operation(),     recall_operation(),
        list_operation(),         get_operation(),          update_operation(),
        forget_operation(),       supersede_operation(),    check_conflicts_operation(),
        capture_turn_operation(), init_project_operation(), update_persona_operation(),
        resources_operation(),    schedule_operation(),     opening_brief_operation(),
        hints_operation(),        status_operation(),       projects_operation(),
        reindex_operation(),      graph_operation(),        related_operation(),
        citations_operation(),    predecessors_operation(), audit_operation(),
        dismiss_operation(),
    };
    operations.append_range(document_reading_operations());
    operations.append_range(document_writing_operations());
    std::ranges::move(history_operations(), std::back_inserter(operations));
    operations.insert(operations.end(), {review_list_operation(), review_approve_operation(), review_reject_operation(),
                                         activity_operation(), usage_operation(), move_operation()});
    operations.push_back(search_conversations_operation());
    operations.insert(operations.end(), {import_operation(), export_operation(), lacking_operation()});
    for (Operation& operation : operations) {
      operation.parameters.push_back({"project", Type::text, "Name or folder; default: current"});
    }
    return operations;
  }();
  return table;
}

const Operation& operation_named(std::string_view name) {
  const auto found = std::ranges::find(all_operations(), name, &Operation::name);
  if (found == all_operations().end()) {
    fail(ErrorCode::not_found, "there is no operation {}", quote(name));
  }
  return *found;
}

std::vector<std::string> harmless_tools() {
  std::vector<std::string> names;
  for (const Operation& operation : all_operations()) {
    if (operation.listing != Listing::command && operation.effect <= Effect::add && operation.is_on == nullptr) {
      names.emplace_back(operation.name);
    }
  }
  return names;
}

} // namespace lumen
