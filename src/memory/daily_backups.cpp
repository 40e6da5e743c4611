#include "memory/daily_backups.hpp"

#include "base/process.hpp"
#include "base/system.hpp"
#include "store/backups/backups.hpp"

namespace lumen {
namespace {

constexpr uintmax_t k_largest_copied_in_process = uintmax_t{8} << 20U;

void back_up_if_due(const std::set<Path>& stores, const Environment& environment) {
  for (const Path& store : stores) {
    try {
      if (fs::file_size(store) <= k_largest_copied_in_process) {
        take_daily_backup(store, system_time());
      } else if (is_backup_due(store, system_time())) {
        start_detached(
            std::vector<std::string>{to_utf8(executable_path()), "backup", "create", "--daily", to_utf8(store)},
            environment);
      }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): `lumen doctor` shows a backup's age.
    }
  }
}

} // namespace

DailyBackups::~DailyBackups() {
  if (m_running.valid()) {
    m_running.wait();
  }
  note_changed_stores();
  back_up_if_due(m_changed, m_library.environment());
}

void DailyBackups::note_changed_stores() {
  for (const CollectionPtr& collection : m_library.opened()) {
    if (std::exchange(collection->has_changed, false)) {
      m_changed.insert(collection->store.database().path());
    }
  }
}

void DailyBackups::start() {
  const bool is_running = m_running.valid() && m_running.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (!m_changed.empty() && !is_running) {
    m_running = std::async(std::launch::async, back_up_if_due, std::exchange(m_changed, {}), m_library.environment());
  }
}

} // namespace lumen
