#include "project/scan/tree.hpp"

#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/secrets/secrets.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"

#include <algorithm>

namespace lumen::scan {
namespace {

constexpr size_t k_max_file_bytes = size_t{1} << 20U;
constexpr size_t k_max_entries = 5000;
constexpr size_t k_max_patterns = 300;
constexpr size_t k_max_pattern_parts = 16;
constexpr size_t k_max_warnings = 20;

// In entries looked at; reading costs one for every 64 bytes.
constexpr size_t k_budget = 300'000;

constexpr WordList k_generated{"node_modules bower_components __pycache__ venv target dist"};

// `*` stands for any run of characters.
bool matches(std::string_view pattern, std::string_view name) {
  const size_t first = pattern.find('*');
  if (first == std::string_view::npos) {
    return pattern == name;
  }
  if (!name.starts_with(pattern.substr(0, first))) {
    return false;
  }
  name.remove_prefix(first);
  const size_t last = pattern.rfind('*');
  for (const std::string_view part : split(pattern.substr(first, last - first), '*')) {
    const size_t at = name.find(part);
    if (at == std::string_view::npos) {
      return false;
    }
    name.remove_prefix(at + part.size());
  }
  return name.ends_with(pattern.substr(last + 1));
}

std::string parent_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string::npos ? 0 : slash);
}

} // namespace

Tree::Tree(const Path& root) {
  std::error_code error;
  m_root = fs::canonical(root, error);
  if (error || !is_folder(m_root)) {
    fail(ErrorCode::not_found, "cannot scan {}: it is not a folder", to_utf8(root));
  }
  const std::string ignore_file = text(".gitignore").value_or("");
  for (const std::string_view line : split(ignore_file, '\n')) {
    std::string_view pattern = trim(line);
    pattern.remove_suffix(pattern.ends_with('/') ? 1 : 0);
    if (!pattern.empty() && !pattern.starts_with('#') && m_ignored.size() < k_max_patterns) {
      m_ignored.emplace_back(pattern.substr(pattern.starts_with("**/") ? 3 : 0));
    }
  }
}

std::optional<Path> Tree::resolve(const std::string& relative) const {
  std::error_code error;
  const Path path = fs::canonical(m_root / to_path(relative), error);
  return !error && is_inside(path, m_root) ? std::optional(path) : std::nullopt;
}

// As in git, the last pattern that matches decides.
bool Tree::is_ignored(const std::string& folder, std::string_view name) const {
  const std::string path = formatted("{}{}{}", folder, folder.empty() ? "" : "/", name);
  const auto last = std::find_if(m_ignored.rbegin(), m_ignored.rend(), [&](std::string_view pattern) {
    pattern.remove_prefix(pattern.starts_with('!') ? 1 : 0);
    const bool is_anchored = pattern.contains('/');
    return matches(pattern.substr(pattern.starts_with('/') ? 1 : 0), is_anchored ? path : name);
  });
  return name.starts_with('.') || k_generated.has(name) || (last != m_ignored.rend() && !last->starts_with('!'));
}

bool Tree::spend(size_t cost) {
  if (m_spent <= k_budget && m_spent + cost > k_budget) {
    m_warnings.emplace_back("the project is too large to scan whole; some packages are left out");
  }
  m_spent += cost;
  return m_spent <= k_budget;
}

const Listing& Tree::list(const std::string& folder) {
  auto [place, is_new] = m_listings.try_emplace(folder);
  Listing& listing = place->second;
  const auto path = is_new && spend(10) ? resolve(folder) : std::nullopt;
  if (!path) {
    return listing;
  }
  size_t count = 0;
  std::error_code error;
  for (fs::directory_iterator entry(*path, error);
       !error && entry != fs::directory_iterator() && ++count <= k_max_entries; entry.increment(error)) {
    std::error_code gone;
    std::string name = to_utf8(entry->path().filename());
    if (!entry->is_directory(gone)) {
      listing.files.push_back(std::move(name));
    } else if (!is_link(*entry) && !is_ignored(folder, name)) {
      listing.folders.push_back(std::move(name));
    }
  }
  spend(count);
  // The system gives entries in any order, so a part of them would differ from run to run.
  if (count > k_max_entries) {
    warn(folder + "/", formatted("not read, being past the limit of {} entries", k_max_entries));
    listing = {};
  }
  std::ranges::sort(listing.files);
  std::ranges::sort(listing.folders);
  return listing;
}

std::optional<std::string> Tree::text(const std::string& file) {
  const auto path = resolve(file);
  if (!path) {
    if (path_exists(m_root / to_path(file))) {
      warn(file, "not read, being a link out of the project");
    }
    return std::nullopt;
  }
  // Secrets live in hidden files and folders, and a link can give them any name.
  const std::string target = "/" + to_generic_utf8(path->lexically_relative(m_root));
  if (target != "/" + file && target.contains("/.") && !target.starts_with("/.github/")) {
    warn(file, "not read, being a link to a hidden file");
    return std::nullopt;
  }
  try {
    const auto content = spend(10) ? read_text_file(*path, k_max_file_bytes) : std::nullopt;
    if (content && spend(content->size() / 64)) {
      return repair_utf8(with_plain_lines(*content));
    }
  } catch (const Error& error) {
    warn(file, replace_all(error.what(), to_utf8(*path), "the file"));
  }
  return std::nullopt;
}

std::optional<Value> Tree::document(const std::string& file) {
  try {
    const auto content = text(file);
    return content ? std::optional(parse_document(file, *content)) : std::nullopt;
  } catch (const Error& error) {
    warn(file, error.what());
    return std::nullopt;
  }
}

void Tree::descend(const std::string& folder, std::span<const std::string_view> parts,
                   std::vector<std::string>& found) {
  if (!spend(1)) {
    return;
  }
  if (parts.empty()) {
    found.push_back(folder);
    return;
  }
  const std::string_view part = parts.front();
  if (part == "..") {
    if (!folder.empty()) {
      descend(parent_of(folder), parts.subspan(1), found);
    }
    return;
  }
  if (part.empty() || part == "." || part == "**") {
    descend(folder, parts.subspan(1), found);
  }
  const std::vector<std::string>& names = list(folder).folders;
  spend(names.size() / 16);
  for (const std::string& name : names) {
    if (matches(part, name)) {
      descend(Folder{*this, folder} / name, parts.subspan(part == "**" ? 0 : 1), found);
    }
  }
}

std::vector<std::string> Tree::expand(const std::string& base, std::span<const std::string> patterns) {
  std::vector<std::string> found;
  std::vector<std::string> excluded;
  for (const std::string_view pattern : patterns) {
    const bool excludes = pattern.starts_with('!');
    const auto parts = split(pattern.substr(excludes ? 1 : 0), '/');
    if (!pattern.starts_with('/') && parts.size() <= k_max_pattern_parts) {
      descend(base, parts, excludes ? excluded : found);
    }
  }
  std::ranges::sort(excluded);
  std::erase_if(found, [&](const std::string& folder) { return std::ranges::binary_search(excluded, folder); });
  return found;
}

void Tree::warn(std::string_view subject, std::string_view cause) {
  std::string warning = formatted("{}: {}", subject, cause);
  redact_text(warning);
  warning = shorten(one_line(warning), 400);
  if (m_warnings.size() == k_max_warnings) {
    m_warnings.emplace_back("further warnings are left out");
  } else if (m_warnings.size() < k_max_warnings && std::ranges::count(m_warnings, warning) == 0) {
    m_warnings.push_back(std::move(warning));
  }
}

std::string Folder::operator/(std::string_view name) const {
  return formatted("{}{}{}", path, path.empty() ? "" : "/", name);
}

bool Folder::has(std::string_view file) const {
  return std::ranges::binary_search(tree.list(path).files, file, std::less<std::string_view>());
}

std::string Folder::first_of(std::initializer_list<std::string_view> files) const {
  const auto* found = std::ranges::find_if(files, [this](std::string_view file) { return has(file); });
  return std::string(found == files.end() ? "" : *found);
}

std::optional<Folder> Folder::nearest_with(std::string_view file) const {
  if (has(file)) {
    return *this;
  }
  return path.empty() ? std::nullopt : Folder{tree, parent_of(path)}.nearest_with(file);
}

std::optional<std::string> Folder::text(std::string_view file) const {
  return has(file) ? tree.text(*this / file) : std::nullopt;
}

std::optional<Value> Folder::document(std::string_view file) const {
  return has(file) ? tree.document(*this / file) : std::nullopt;
}

} // namespace lumen::scan
