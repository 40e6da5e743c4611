#include "project/anchors/inspector.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "store/anchors.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace lumen {
namespace {

constexpr size_t k_most_sightings = 8;

// For all the searches of a read, which leaves a hook most of its two seconds; and for each search otherwise.
constexpr std::chrono::milliseconds k_quick_search_time(500);
constexpr std::chrono::milliseconds k_thorough_search_time(5000);

uint32_t number_in(std::string_view text) {
  uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

} // namespace

Inspector::Inspector(const Workspace& workspace, const Environment& environment, SearchCache& cache, Effort effort)
    : m_workspace(workspace), m_cache(cache), m_effort(effort), m_files(workspace),
      m_renames(workspace, environment, m_files) {}

uint64_t Inspector::question(std::string_view kind, std::string_view subject) const {
  return stable_hash(formatted("{}\n{}\n{}", to_utf8(m_workspace.root), kind, subject));
}

// What was not found is looked for again after a commit or a switch of branch, and on the next day.
uint64_t Inspector::checkout_stamp() {
  if (!m_checkout_stamp) {
    m_checkout_stamp = stable_hash(format_day(system_time()) +
                                   (m_workspace.repository ? read_head(*m_workspace.repository).commit : ""));
  }
  return *m_checkout_stamp;
}

bool Inspector::may_search() {
  if (!std::exchange(m_has_searched, true) || m_effort == Effort::thorough) {
    m_renames.allow(m_effort == Effort::quick ? k_quick_search_time : k_thorough_search_time);
  }
  return !m_renames.is_out_of_time();
}

// As RenameFinder::follow. An answer is kept as the checkout, the old path and the new path, one to a line.
const std::string& Inspector::follow(const Sighting& sighting) {
  const std::string& path = sighting.place.path;
  const Sketch sketch = Fingerprint::read(sighting.fingerprint).file;
  const std::string subject = path + Fingerprint{sketch}.write();
  const auto [followed, is_new] = m_followed.try_emplace(subject);
  std::string& found = followed->second;
  if (!is_new) {
    return found;
  }
  const uint64_t asked = question("rename", subject);
  if (const auto known = m_cache.find(asked)) {
    found = split(known->answer, '\n').back();
    const bool is_found = !found.empty() && found != path;
    if (is_found ? m_files.at(found).exists() : m_effort == Effort::quick && known->stamp == checkout_stamp()) {
      return found;
    }
  }
  const bool had_time = !m_has_searched;
  // The next read takes up a search that others left no time for.
  found = may_search() ? m_renames.follow(path, sketch) : "";
  if (had_time || !m_renames.is_out_of_time()) {
    m_cache.put(asked, {checkout_stamp(), formatted("{}\n{}\n{}", question("", ""), path, found)});
  } else if (found.empty() && m_effort == Effort::quick) {
    found = path;
  }
  return found;
}

Verdict Inspector::check_at(const std::string& path, const Sighting& sighting) {
  Verdict verdict{Freshness::unchecked, {path, sighting.place.first_line, sighting.place.last_line}};
  const LinesPrint print = Fingerprint::read(sighting.fingerprint).lines;
  if (!m_files.at(path).exists() || (sighting.place.first_line != 0 && print.count == 0)) {
    return verdict;
  }
  if (print.count == 0 || m_files.at(path).kind == Presence::Kind::folder) {
    return {print.count == 0 ? Freshness::current : Freshness::changed, verdict.place};
  }
  const uint64_t asked = question(sighting.fingerprint, formatted("{}:{}", path, sighting.place.first_line));
  const auto stamp = m_effort == Effort::quick ? file_stamp(m_files.at(path).real) : std::nullopt;
  if (const auto known = stamp ? m_cache.find(asked) : std::nullopt; known && known->stamp == stamp) {
    if (const auto parts = split(known->answer, ' '); parts.size() == 3) {
      return {from_name<Freshness>(k_freshness_names, parts[0]).value_or(Freshness::unchecked),
              {path, number_in(parts[1]), number_in(parts[2])}};
    }
  }
  try {
    verdict.freshness = find_lines(m_files.lines(path), print, verdict.place) ? Freshness::current : Freshness::changed;
  } catch (const Error&) {
    return verdict;
  }
  if (stamp) {
    m_cache.put(asked, {*stamp, formatted("{} {} {}", k_freshness_names.at(static_cast<size_t>(verdict.freshness)),
                                          verdict.place.first_line, verdict.place.last_line)});
  }
  return verdict;
}

Verdict Inspector::check(const Anchor& anchor) {
  Verdict best{Freshness::gone, anchor.place()};
  const auto consider = [&](const std::string& path, const Sighting& sighting) {
    if (Verdict verdict = check_at(path, sighting); verdict.freshness < best.freshness) {
      best = std::move(verdict);
    }
  };
  const auto is_missing = [&](const Sighting& one) {
    return m_files.at(one.place.path).kind == Presence::Kind::missing;
  };
  const auto present = std::ranges::find_if_not(anchor.sightings, is_missing);
  // Where the file stands under one of its names, that is the file for every sighting.
  const std::string& path = present != anchor.sightings.end() ? present->place.path : follow(anchor.sightings.front());
  if (path.empty()) {
    return {anchor.may_be_absent ? Freshness::unchecked : Freshness::gone, anchor.place()};
  }
  for (const Sighting& sighting : anchor.sightings) {
    if (best.freshness != Freshness::current) {
      consider(is_missing(sighting) ? path : sighting.place.path, sighting);
    }
  }
  return best;
}

Sighting Inspector::sight(Citation place) {
  const Presence::Kind kind = m_files.at(place.path).kind;
  if (kind == Presence::Kind::missing) {
    fail(ErrorCode::not_found, "there is no file or folder {} in {}", quote(place.path), to_utf8(m_workspace.root));
  }
  if (kind == Presence::Kind::unseen) {
    fail(ErrorCode::refused, "{} leads out of the project, or is no file that Lumen may read", quote(place.path));
  }
  Fingerprint print{m_files.sketch(place.path)};
  if (place.first_line != 0) {
    std::span<const CodeLine> lines;
    try {
      lines = m_files.lines(place.path);
    } catch (const Error& error) {
      fail(error.code(), "{}; cite it without lines", error.what());
    }
    print.lines = print_lines(lines, place);
    if (print.lines.count == 0) {
      fail(ErrorCode::invalid, "{} has no text at line {}; its text ends at line {}", quote(place.path),
           place.first_line, lines.empty() ? 0 : lines.back().number);
    }
  }
  return {std::move(place), print.write()};
}

void Inspector::confirm(Anchor& anchor) {
  Verdict verdict = check(anchor);
  if (verdict.freshness == Freshness::gone) {
    anchor.may_be_absent = true;
    return;
  }
  try {
    add_sighting(anchor, sight(verdict.place));
  } catch (const Error&) {
    // No lines are left to cite, so the memory is about the file as such.
    if (verdict.freshness == Freshness::changed) {
      anchor.sightings = {sight({verdict.place.path})};
    }
  }
}

std::vector<std::string> Inspector::former_paths(const std::string& path) {
  std::error_code no_index;
  const auto staged_at = m_workspace.repository
                             ? fs::last_write_time(m_workspace.repository->git_folder / "index", no_index)
                             : fs::file_time_type();
  const uint64_t stamp = checkout_stamp() + static_cast<uint64_t>(staged_at.time_since_epoch().count());
  const uint64_t asked = question("former", path);
  auto known = m_cache.find(asked);
  if (!known || known->stamp != stamp) {
    known = {stamp, may_search() ? join(m_renames.former_paths(path), "\n") : ""};
    m_cache.put(asked, *known);
  }
  const auto from_git = split(known->answer, '\n');
  std::vector<std::string> paths(from_git.begin(), from_git.end());
  for (const std::string& answer : m_cache.answers_starting_with(formatted("{}\n", question("", "")))) {
    const auto parts = split(answer, '\n');
    if (parts.size() == 3 && is_within(parts[2], path)) {
      paths.emplace_back(parts[1]);
    }
  }
  std::erase_if(paths, [&](const std::string& former) { return m_files.at(former).kind != Presence::Kind::missing; });
  return paths;
}

void add_sighting(Anchor& anchor, Sighting sighting) {
  const uint32_t hash = Fingerprint::read(sighting.fingerprint).lines.hash;
  std::erase_if(anchor.sightings, [&](const Sighting& earlier) {
    return earlier.fingerprint.empty() ||
           (earlier.place.path == sighting.place.path && Fingerprint::read(earlier.fingerprint).lines.hash == hash);
  });
  anchor.sightings.insert(anchor.sightings.begin(), std::move(sighting));
  anchor.sightings.resize(std::min(anchor.sightings.size(), k_most_sightings));
}

} // namespace lumen
