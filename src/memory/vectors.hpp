#pragma once

#include "lumen/caller.hpp"
#include "memory/library.hpp"

// Computes the vectors that writes left pending. The model runs with no lock held.
namespace lumen {

struct VectorJob {
  Memory memory;
  PassageVectors vectors;
};

std::vector<VectorJob> pending_jobs(Collection& collection, VectorIndex::End from, size_t limit);

// Stores the vectors of the jobs that are complete, except where the memory's text has changed since.
void finish_jobs(Collection& collection, std::span<const VectorJob> jobs, Durability durability);

// Held by the one process that is filling a store's vectors.
Path vector_lock_file(Collection& collection);

// On all cores, in short transactions, until none is pending. Returns how many memories it did.
size_t fill_vectors(Collection& collection, const Progress& progress);

} // namespace lumen
