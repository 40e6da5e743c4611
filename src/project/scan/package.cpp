#include "project/scan/package.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace lumen::scan {

std::vector<std::string> workspace_members(const Value& workspace) {
  std::vector<std::string> patterns = workspace["members"].texts();
  for (const std::string& excluded : workspace["exclude"].texts()) {
    patterns.push_back("!" + excluded);
  }
  return patterns;
}

std::string with_version(std::string_view name, std::string_view version) {
  return formatted("{}{}{}", name, version.empty() ? "" : " ", version);
}

std::vector<std::string> fields(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (size_t begin = 0; (begin = text.find_first_not_of(separators, begin)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(begin, text.find_first_of(separators, begin) - begin));
    begin += parts.back().size();
  }
  return parts;
}

std::string without_comments(std::string_view text, std::string_view marker) {
  std::string kept;
  for (const std::string_view line : split(text, '\n')) {
    size_t at = line.find(marker);
    while (at != 0 && at != std::string_view::npos && line[at - 1] != ' ' && line[at - 1] != '\t') {
      at = line.find(marker, at + 1);
    }
    kept.append(line.substr(0, at)).append("\n");
  }
  return kept;
}

} // namespace lumen::scan
