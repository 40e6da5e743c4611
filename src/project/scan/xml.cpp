#include "base/format.hpp"
#include "base/text.hpp"
#include "project/scan/document.hpp"

#include <algorithm>

namespace lumen::scan {
namespace {

constexpr size_t k_max_open_elements = 64;

std::string unescape(std::string_view text) {
  const std::string quoted = replace_all(replace_all(text, "&quot;", "\""), "&apos;", "'");
  return replace_all(replace_all(replace_all(quoted, "&lt;", "<"), "&gt;", ">"), "&amp;", "&");
}

} // namespace

Value parse_xml(std::string_view text) {
  std::vector<Value> open(1);
  size_t at = 0;
  const auto reject = [&](std::string_view cause) {
    fail(ErrorCode::invalid, "invalid XML at line {}: {}", std::ranges::count(text.substr(0, at), '\n') + 1, cause);
  };
  const auto take_until = [&](std::string_view closer) {
    const size_t end = text.find(closer, at);
    if (end == std::string_view::npos) {
      reject(formatted("expected '{}'", closer));
    }
    const std::string_view taken = text.substr(at, end - at);
    at = end + closer.size();
    return taken;
  };
  while (text.find('<', at) != std::string_view::npos) {
    open.back().text += unescape(take_until("<"));
    if (text.substr(at).starts_with("!--")) {
      take_until("-->");
      continue;
    }
    if (constexpr std::string_view opener = "![CDATA["; text.substr(at).starts_with(opener)) {
      open.back().text += take_until("]]>").substr(opener.size());
      continue;
    }
    const std::string_view tag = take_until(">");
    if (tag.starts_with('/')) {
      if (open.size() == 1 || trim(tag.substr(1)) != open.back().name) {
        reject(formatted("{} closes no open element", quote(tag)));
      }
      Value closed = std::move(open.back());
      open.pop_back();
      closed.text = one_line(closed.text);
      open.back().children.push_back(std::move(closed));
    } else if (open.size() > k_max_open_elements) {
      reject(formatted("nested past the limit of {} levels", k_max_open_elements));
    } else if (!tag.starts_with('?') && !tag.starts_with('!') && !tag.ends_with('/')) {
      open.push_back({.name = std::string(tag.substr(0, tag.find_first_of(" \t\r\n")))});
    }
  }
  if (open.size() > 1) {
    reject(formatted("{} is never closed", quote(open.back().name)));
  }
  return std::move(open.front());
}

} // namespace lumen::scan
