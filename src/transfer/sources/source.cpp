#include "transfer/sources/source.hpp"

#include "base/text.hpp"
#include "lumen/error.hpp"

namespace lumen {

void Remarks::skip(std::string position, std::string reason) {
  if (++skipped <= k_most_listed) {
    first_skipped.emplace_back(std::move(position), std::move(reason));
  }
}

void Remarks::warn(std::string text) {
  if (warnings.size() <= k_most_listed) {
    warnings.push_back(warnings.size() < k_most_listed ? std::move(text) : "further warnings are not shown");
  }
}

void Remarks::ignore_field(const std::string& name) {
  if (ignored_fields.size() < k_most_listed) {
    ignored_fields.insert(name);
  }
}

void Intake::read(const std::string& position, const std::function<std::optional<Record>()>& make) const {
  std::optional<Record> record;
  const size_t warned = remarks.warnings.size();
  try {
    record = make();
  } catch (const Error& error) {
    remarks.skip(position, error.what());
  }
  for (size_t at = warned; at < std::min(remarks.warnings.size(), Remarks::k_most_listed); ++at) {
    remarks.warnings[at].insert(0, position + ": ");
  }
  if (record && record->document.empty() && trim(record->memory.content).empty()) {
    leave_out("empty");
  } else if (record) {
    record->position = position;
    add(std::move(*record));
  }
}

std::nullopt_t Intake::leave_out(const std::string& reason) const {
  ++remarks.left_out[reason];
  return std::nullopt;
}

} // namespace lumen
