#pragma once

#include "project/anchors/renames.hpp"
#include "store/searches.hpp"

namespace lumen {

// Best first: of an anchor's sightings, the best decides.
enum class Freshness { current, unchecked, changed, gone };
inline constexpr std::array<std::string_view, 4> k_freshness_names{"current", "unchecked", "changed", "gone"};

struct Verdict {
  Freshness freshness;
  Citation place; // Where it is now, or was last seen.
};

enum class Effort {
  quick,    // For a read: trusts earlier searches, and gives new ones little time.
  thorough, // Looks again for what was not found before.
};

// Compares anchors with one checkout. It is for one call.
class Inspector {
public:
  Inspector(const Workspace& workspace, const Environment& environment, SearchCache& cache, Effort effort);

  CitedFiles& files() { return m_files; }

  Verdict check(const Anchor& anchor);

  // What is at the place now. Throws, naming the cause, if it is not in the project or lacks those lines.
  Sighting sight(Citation place);

  // Adds what is there now to what the anchor accepts, also if that is nothing.
  void confirm(Anchor& anchor);

  // Paths that are no longer there, and were renamed to this one or into it.
  std::vector<std::string> former_paths(const std::string& path);

private:
  Verdict check_at(const std::string& path, const Sighting& sighting);
  const std::string& follow(const Sighting& sighting);
  bool may_search();
  uint64_t question(std::string_view kind, std::string_view subject) const;
  uint64_t checkout_stamp();

  const Workspace& m_workspace;
  SearchCache& m_cache;
  Effort m_effort;
  CitedFiles m_files;
  RenameFinder m_renames;
  bool m_has_searched = false;
  std::optional<uint64_t> m_checkout_stamp;
  std::map<std::string, std::string> m_followed;
};

// Makes the sighting the anchor's latest. It takes the place of an earlier one of the same lines in the same file.
void add_sighting(Anchor& anchor, Sighting sighting);

} // namespace lumen
