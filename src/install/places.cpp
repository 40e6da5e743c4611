#include "install/places.hpp"

#include "base/lines.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace lumen {
namespace {

std::string_view name_of(Platform platform) {
  return platform == Platform::windows ? "windows" : platform == Platform::macos ? "macos" : "linux";
}

// The folders in `parent` whose names match a step with one "*".
std::vector<Path> matching_folders(const Path& parent, std::string_view step) {
  const size_t star = step.find('*');
  std::vector<Path> found;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, unreadable)) {
    const std::string name = to_utf8(entry.path().filename());
    if (name.starts_with(step.substr(0, star)) && name.ends_with(step.substr(star + 1)) && is_folder(entry.path())) {
      found.push_back(entry.path());
    }
  }
  std::ranges::sort(found);
  return found;
}

// The folder that a pointer file names, as plain text or as a JSON string.
std::optional<Path> read_pointer(const Path& file, const Host& host) {
  const std::string text = read_text_file(file).value_or("");
  const Json quoted = Json::parse(text, nullptr, false);
  const Path folder = to_path(quoted.is_string() ? quoted.get<std::string>() : std::string(trim(text)));
  const Path reachable =
      host.is_windows_side() ? to_path(from_windows_path(to_utf8(folder), host.environment)) : folder;
  return reachable.is_absolute() ? std::optional(reachable) : std::nullopt;
}

} // namespace

std::optional<PlaceFinder::Match> PlaceFinder::start_of(std::string_view step) const {
  if (const auto folder = m_host.folders.find(step); folder != m_host.folders.end()) {
    return Match{folder->second, true};
  }
  if (step.starts_with('$')) {
    const auto value = m_host.environment.get(step.substr(1));
    return value ? std::optional(Match{m_host.environment.resolve(*value), true}) : std::nullopt;
  }
  if (step == ".") {
    return Match{m_project.value(), true};
  }
  const auto named = m_client.paths.find(step.substr(1, step.size() - 2));
  const std::vector<Match> matches = named == m_client.paths.end() ? std::vector<Match>() : expand_all(named->second);
  const auto present = std::ranges::find_if(matches, &Match::is_present);
  return matches.empty() ? std::nullopt : std::optional(present == matches.end() ? matches.back() : *present);
}

std::vector<PlaceFinder::Match> PlaceFinder::expand(std::string_view pattern) const {
  if (const size_t colon = pattern.find(':'); colon != std::string_view::npos) {
    return pattern.substr(0, colon) == name_of(m_host.platform) ? expand(pattern.substr(colon + 1))
                                                                : std::vector<Match>();
  }
  if (pattern.starts_with('@')) {
    const auto folder = read_pointer(expand(pattern.substr(1)).at(0).path, m_host);
    if (!folder) {
      return {};
    }
    return {{*folder, true}};
  }
  const bool must_exist = pattern.ends_with('?');
  pattern.remove_suffix(must_exist ? 1 : 0);
  std::vector<Match> matches;
  if (const size_t slash = pattern.rfind('/'); slash != std::string_view::npos) {
    const std::string_view step = pattern.substr(slash + 1);
    for (const Match& parent : expand(pattern.substr(0, slash))) {
      for (Path& path :
           !step.contains('*') ? std::vector{parent.path / to_path(step)} : matching_folders(parent.path, step)) {
        matches.push_back({std::move(path), parent.is_present});
      }
    }
  } else if (const auto start = start_of(pattern)) {
    matches.push_back(*start);
  }
  for (Match& match : matches) {
    match.is_present = match.is_present && (!must_exist || path_exists(match.path));
  }
  return matches;
}

std::vector<PlaceFinder::Match> PlaceFinder::expand_all(const Strings& patterns) const {
  std::vector<Match> matches;
  for (const std::string& pattern : patterns) {
    std::ranges::move(expand(pattern), std::back_inserter(matches));
  }
  return matches;
}

bool PlaceFinder::is_client_installed() const {
  return std::ranges::any_of(expand_all(m_client.detect), path_exists, &Match::path) ||
         (!m_host.is_windows_side() && std::ranges::any_of(m_client.commands, [&](const std::string& command) {
           return m_host.environment.find_program(command).has_value();
         }));
}

std::vector<Path> PlaceFinder::files(const Places& places) const {
  const std::vector<Match> matches = expand_all(m_project ? places.project : places.user);
  std::vector<Path> chosen;
  for (const Match& match : matches) {
    if (match.is_present && (places.takes_all ? std::ranges::count(chosen, match.path) == 0 : chosen.empty())) {
      chosen.push_back(match.path);
    }
  }
  if (chosen.empty() && !matches.empty() && !places.is_optional) {
    chosen.push_back(matches.back().path);
  }
  return chosen;
}

std::vector<Path> PlaceFinder::candidates(const Places& places) const {
  std::vector<Path> existing;
  for (const Match& match : expand_all(m_project ? places.project : places.user)) {
    if (path_exists(match.path) && std::ranges::count(existing, match.path) == 0) {
      existing.push_back(match.path);
    }
  }
  return existing;
}

} // namespace lumen
