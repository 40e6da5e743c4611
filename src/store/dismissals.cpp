#include "store/dismissals.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"

namespace lumen {
namespace {

uint64_t pair_key(const Memory& a, const Memory& b) {
  const auto key = [](const Memory& one) {
    return stable_hash(formatted("{}{}", fingerprint(one.title, one.content), one.id));
  };
  return key(a) + key(b);
}

} // namespace

bool is_dismissed(Store& store, const Memory& a, const Memory& b) {
  return store.database().number("SELECT 1 FROM dismissed WHERE pair = ?", pair_key(a, b)) != 0;
}

void add_dismissal(Store& store, const Memory& a, const Memory& b) {
  store.database().run("INSERT OR IGNORE INTO dismissed VALUES (?)", pair_key(a, b));
}

} // namespace lumen
