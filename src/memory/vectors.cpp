#include "memory/vectors.hpp"

#include "base/processor.hpp"
#include "memory/writer.hpp"

#include <atomic>
#include <future>

namespace lumen {

std::vector<VectorJob> pending_jobs(Collection& collection, VectorIndex::End from, size_t limit) {
  const ReadTransaction snapshot(collection.store.database());
  collection.index.head();
  std::vector<VectorJob> jobs;
  size_t bytes = 0;
  // Long memories come in smaller batches, so that each batch takes about as long.
  for (const Row row : collection.index.vectors().pending(from, limit)) {
    if (jobs.size() >= usable_cores() && bytes > limit * 1000) {
      break;
    }
    bytes += jobs.emplace_back(VectorJob{collection.store.at(row)}).memory.content.size();
  }
  return jobs;
}

void finish_jobs(Collection& collection, std::span<const VectorJob> jobs, Durability durability) {
  Writer writer(collection, {}, durability);
  for (const auto& [memory, vectors] : jobs) {
    if (vectors.is_complete && collection.index.vectors().is_pending(memory.row)) {
      if (const Memory stored = writer.store().at(memory.row);
          stored.title == memory.title && stored.content == memory.content) {
        writer.set_vectors(memory.row, vectors);
      }
    }
  }
  writer.commit();
}

Path vector_lock_file(Collection& collection) {
  return collection.store.database().path().parent_path() / "vectors.lock";
}

size_t fill_vectors(Collection& collection, const Progress& progress) {
  const size_t cores = usable_cores();
  const size_t total = collection.index.vectors().pending_count();
  std::optional<FileLock> lock;
  size_t done = 0;
  while (true) {
    // A server that has the lock works from the other end, so there is no need to wait for it.
    if (!lock || !lock->is_held()) {
      lock.emplace(vector_lock_file(collection));
    }
    std::vector<VectorJob> jobs = pending_jobs(collection, VectorIndex::End::oldest, 64 * cores);
    if (jobs.empty()) {
      return done;
    }
    progress("Computing vectors", done, std::max(total, done));
    std::atomic<size_t> next = 0;
    std::vector<std::future<void>> workers;
    workers.reserve(cores);
    for (size_t core = 0; core < cores; ++core) {
      workers.push_back(std::async(std::launch::async, [&] {
        for (size_t at = next++; at < jobs.size(); at = next++) {
          const Memory& memory = jobs[at].memory;
          jobs[at].vectors =
              encode_passages(memory.title, memory.content, encoder::Threads::one, [](size_t) { return true; });
        }
      }));
    }
    for (auto& worker : workers) {
      worker.get();
    }
    finish_jobs(collection, jobs, Durability::durable);
    done += jobs.size();
  }
}

} // namespace lumen
