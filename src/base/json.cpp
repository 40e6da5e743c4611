#include "base/json.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

// The place of the quote that closes the string which opens at `at`, or the end of the text.
size_t closing_quote(std::string_view text, size_t at) {
  do {
    at = text.find('"', at + 1);
  } while (at != std::string_view::npos && (at - text.find_last_not_of('\\', at - 1)) % 2 == 0);
  return std::min(at, text.size());
}

// nlohmann/json copies, compares and prints by recursion, and its own depth callback takes quadratic time.
void check_depth(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    if (byte == '"') {
      i = closing_quote(text, i);
    } else if (byte == ']' || byte == '}') {
      --depth;
    } else if ((byte == '[' || byte == '{') && ++depth > k_max_json_depth) {
      fail(ErrorCode::invalid, "the JSON is nested past the limit of {} levels", k_max_json_depth);
    }
  }
}

} // namespace

Json parse_json(std::string_view text) {
  check_depth(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    std::string_view cause = error.what();
    cause = cause.substr(cause.find("] ") + 2);
    // What was last read can be megabytes long, and private.
    fail(ErrorCode::invalid, "invalid JSON: {}", shorten(one_line(cause.substr(0, cause.find("; last read"))), 300));
  }
}

std::string dump_json(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string pretty_json(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, std::string_view key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string_view string_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : std::string_view();
}

} // namespace lumen
