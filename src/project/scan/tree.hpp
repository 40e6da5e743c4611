#pragma once

#include "base/files.hpp"
#include "project/scan/document.hpp"

#include <map>
#include <optional>
#include <span>

namespace lumen::scan {

struct Listing {
  std::vector<std::string> files;
  std::vector<std::string> folders; // Without links, and without hidden, generated and ignored ones.
};

// The scan's only way to the disk: it stays inside the root and within a budget. Paths are relative to the root, with
// forward slashes, and the root itself is "".
class Tree {
public:
  explicit Tree(const Path& root);

  // Sorted. Empty for a folder that is missing or enormous.
  const Listing& list(const std::string& folder);

  // These two give nullopt for a missing file, and also, with a warning, for one that cannot be used.
  std::optional<std::string> text(const std::string& file);
  std::optional<Value> document(const std::string& file);

  // The folders that workspace patterns name from `base`. They may hold `*` and `**`; a leading `!` excludes.
  std::vector<std::string> expand(const std::string& base, std::span<const std::string> patterns);

  void warn(std::string_view subject, std::string_view cause);
  const std::vector<std::string>& warnings() const { return m_warnings; }

private:
  std::optional<Path> resolve(const std::string& relative) const;
  bool is_ignored(const std::string& folder, std::string_view name) const;
  bool spend(size_t cost);
  void descend(const std::string& folder, std::span<const std::string_view> parts, std::vector<std::string>& found);

  Path m_root;
  std::vector<std::string> m_ignored;
  std::map<std::string, Listing> m_listings;
  std::vector<std::string> m_warnings;
  size_t m_spent = 0;
};

// A folder of the tree, as a reader sees it.
struct Folder {
  Tree& tree;
  std::string path;

  std::string operator/(std::string_view name) const;
  bool has(std::string_view file) const;

  // The first of `files` that is there, or "".
  std::string first_of(std::initializer_list<std::string_view> files) const;

  // The closest folder that has the file, from this one up to the root.
  std::optional<Folder> nearest_with(std::string_view file) const;

  std::optional<std::string> text(std::string_view file) const;
  std::optional<Value> document(std::string_view file) const;
};

} // namespace lumen::scan
