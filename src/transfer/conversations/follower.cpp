#include "transfer/conversations/follower.hpp"

#include "store/conversations/conversation_store.hpp"
#include "transfer/conversations/indexer.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace lumen {

std::jthread follow_conversations(FolderFlags folders, Environment environment) {
  return std::jthread(
      [folders = std::move(folders), environment = std::move(environment)](const std::stop_token& stop) {
        using std::chrono::steady_clock;
        using namespace std::chrono_literals;
        std::optional<Settings> settings;
        std::mutex mutex;
        std::condition_variable_any never;
        for (std::unique_lock lock(mutex); !stop.stop_requested();) {
          const auto began = steady_clock::now();
          try {
            if (!settings || is_outdated(*settings)) {
              settings = load_settings(environment, folders);
            }
            if (are_conversations_on(settings->data_dir)) {
              index_conversations(*settings, environment, {.durability = Durability::background, .stop = stop});
            }
          } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): `lumen conversations index` reports it.
          }
          // With thousands of transcripts, looking at them is what costs, so the rest grows with it.
          const auto rest = std::clamp<steady_clock::duration>(100 * (steady_clock::now() - began), 3s, 30s);
          never.wait_for(lock, stop, rest, [] { return false; });
        }
      });
}

} // namespace lumen
