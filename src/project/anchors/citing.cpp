#include "project/anchors/citing.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "project/anchors/citation.hpp"
#include "store/anchors.hpp"

#include <algorithm>

namespace lumen {
namespace {

// A text that lists more is an inventory, and is not made wrong by any one of them.
constexpr ptrdiff_t k_most_from_text = 8;

// An empty list counts as not given, so it cannot clear the field.
std::span<const std::string> without_none(std::span<const std::string> files) {
  if (files.size() > k_max_anchors) {
    fail(ErrorCode::invalid, "there are {} files; the limit is {}", files.size(), k_max_anchors);
  }
  return files.size() == 1 && to_lower_ascii(files[0]) == "none" ? files.first(0) : files;
}

[[noreturn]] void refuse_path(std::string_view typed) {
  fail(ErrorCode::invalid, "{} is not a path inside the project; give one from the project's top", quote(typed));
}

// The same lines, or for a path that is only mentioned, any lines of it.
bool is_covered(const Anchor& anchor, std::span<const Anchor> anchors) {
  const Citation& place = anchor.place();
  return std::ranges::any_of(anchors, [&](const Anchor& other) {
    return other.place() == place ||
           (!anchor.mention.empty() && place.first_line == 0 && other.place().path == place.path);
  });
}

std::optional<Anchor> mentioned_by(const std::string& word, const Cited& cited, Inspector& inspector) {
  Citation place;
  try {
    place = read_citation(word);
  } catch (const Error&) {
    return std::nullopt;
  }
  const auto path = inspector.files().locate(cited.local_path(place.path));
  if (!path || *path == "." || is_within(*path, ".git") || !inspector.files().at(*path).exists()) {
    return std::nullopt;
  }
  // Line numbers that have stood in the text for some time may no longer be those of the lines that it means.
  place = std::ranges::count(cited.earlier_words, word) == 0 ? Citation{*path, place.first_line, place.last_line}
                                                             : Citation{*path};
  try {
    return Anchor{{inspector.sight(place)}, word};
  } catch (const Error&) {
    return Anchor{{inspector.sight({*path})}, word};
  }
}

// What git ignores, such as the output of a build, comes and goes.
void drop_ignored(std::vector<Anchor>& anchors, const Workspace& workspace, const Environment& environment) {
  if (anchors.empty() || !workspace.repository) {
    return;
  }
  std::string asked;
  for (const Anchor& anchor : anchors) {
    asked += "./" + anchor.place().path + '\0';
  }
  const std::string output =
      run_git_in(workspace.root, {"check-ignore", "-z", "--stdin"}, environment, asked, std::chrono::seconds(1))
          .value_or("");
  const std::vector<std::string_view> ignored = split(output, '\0');
  std::erase_if(anchors,
                [&](const Anchor& anchor) { return std::ranges::count(ignored, "./" + anchor.place().path) > 0; });
}

// Lines that are cited anew keep what other checkouts confirmed of them. What still holds here is other lines, which
// would hide a change of these.
void inherit(Anchor& anchor, std::vector<Anchor>& replaced, Inspector& inspector) {
  const auto predecessor = std::ranges::find_if(replaced, [&](const Anchor& old) {
    const Verdict verdict = inspector.check(old);
    const Citation& place = anchor.place();
    return verdict.place.path == place.path && (verdict.place.first_line == 0) == (place.first_line == 0) &&
           (verdict.freshness == Freshness::changed || verdict.place == place);
  });
  if (predecessor != replaced.end()) {
    add_sighting(*predecessor, std::move(anchor.sightings.front()));
    anchor.sightings = std::move(predecessor->sightings);
    anchor.may_be_absent = predecessor->may_be_absent;
    replaced.erase(predecessor);
  }
}

} // namespace

std::vector<Anchor> anchors_for(Cited cited, Inspector& inspector, const Workspace& workspace,
                                const Environment& environment) {
  std::vector<std::string>& words = cited.words;
  std::vector<Anchor> kept;
  std::vector<Anchor> replaced;
  for (Anchor& anchor : cited.earlier) {
    if (anchor.mention.empty() ? cited.files.empty() : std::erase(words, anchor.mention) > 0) {
      inspector.confirm(anchor);
      kept.push_back(std::move(anchor));
    } else {
      replaced.push_back(std::move(anchor));
    }
  }

  std::vector<Anchor> anchors;
  const auto add = [&](Anchor& anchor) {
    if (anchors.size() < k_max_anchors && !is_covered(anchor, anchors)) {
      inherit(anchor, replaced, inspector);
      anchors.push_back(std::move(anchor));
    }
  };
  for (const std::string& typed : without_none(cited.files)) {
    Citation place = read_citation(typed);
    const auto path = inspector.files().locate(cited.local_path(place.path));
    if (!path) {
      refuse_path(typed);
    }
    place.path = *path;
    Anchor named{{inspector.sight(std::move(place))}};
    add(named);
  }
  std::ranges::for_each(kept, add);

  std::vector<Anchor> mentioned;
  for (const std::string& word : words) {
    if (auto anchor = mentioned_by(word, cited, inspector); anchor && !is_covered(*anchor, anchors)) {
      mentioned.push_back(std::move(*anchor));
    }
  }
  drop_ignored(mentioned, workspace, environment);
  std::ranges::stable_partition(mentioned, [](const Anchor& anchor) { return anchor.place().first_line != 0; });
  for (Anchor& anchor : mentioned) {
    if (std::ranges::count_if(anchors, [](const Anchor& one) { return !one.mention.empty(); }) < k_most_from_text) {
      add(anchor);
    }
  }
  return anchors;
}

void merge_anchors(std::vector<Anchor>& anchors, std::span<const Anchor> more) {
  for (const Anchor& anchor : more) {
    const Sighting& sighting = anchor.sightings.front();
    const auto same = std::ranges::find_if(anchors, [&](const Anchor& known) {
      return anchor.mention.empty() ? known.place() == sighting.place : known.mention == anchor.mention;
    });
    if (same == anchors.end() && !is_covered(anchor, anchors)) {
      anchors.push_back(anchor);
    } else if (same != anchors.end() && anchor.mention.empty() && !sighting.fingerprint.empty()) {
      add_sighting(*same, sighting);
    }
  }
}

std::vector<Anchor> unseen_anchors(std::span<const std::string> files) {
  std::vector<Anchor> anchors;
  for (const std::string& typed : without_none(files)) {
    Citation place = read_citation(typed);
    const auto path = stored_path(place.path);
    if (!path) {
      refuse_path(typed);
    }
    place.path = *path;
    if (Anchor anchor{{{std::move(place)}}}; !is_covered(anchor, anchors)) {
      anchors.push_back(std::move(anchor));
    }
  }
  return anchors;
}

} // namespace lumen
