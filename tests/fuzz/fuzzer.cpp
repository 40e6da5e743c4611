// The program that libFuzzer drives. It runs the target that LUMEN_FUZZ_TARGET names, and without one lists them.
#include "base/environment.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "targets.hpp"

#include <nlohmann/json.hpp>

#include <random>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace lumen::fuzz {
namespace {

const Target* chosen = nullptr;

// A changed byte seldom leaves JSON valid, and so seldom gets past the parser. This changes a value.
class JsonMutator {
public:
  explicit JsonMutator(unsigned seed) : m_random(seed) {}

  size_t below(size_t limit) { return m_random() % limit; }

  // Throws if it is no JSON.
  std::string mutated(std::string_view text, int indent) {
    Json root = parse_json(text);
    gather(root);
    Json& value = *m_values[below(m_values.size())];
    Json other = *m_values[below(m_values.size())];
    if (value.is_structured() && !value.empty() && below(4) != 0) {
      change_members(value, std::move(other));
    } else if (value.is_string() && below(3) != 0) {
      value = with_bytes_changed(value.get<std::string>());
    } else {
      value = below(2) == 0 ? std::move(other) : awkward_value();
    }
    return root.dump(indent, ' ', false, Json::error_handler_t::replace);
  }

private:
  void gather(Json& value) {
    m_values.push_back(&value);
    for (auto child = value.begin(); value.is_structured() && child != value.end(); ++child) {
      gather(*child);
    }
  }

  void change_members(Json& container, Json other) {
    if (below(3) == 0) {
      container.erase(std::next(container.begin(), static_cast<ptrdiff_t>(below(container.size()))));
    } else if (container.is_array()) {
      container.push_back(below(2) == 0 ? Json(container.front()) : std::move(other));
    } else {
      // libFuzzer often answers an empty text with a word of the dictionary.
      container[with_bytes_changed("")] = below(2) == 0 ? std::move(other) : awkward_value();
    }
  }

  Json awkward_value() {
    static const Json values = parse_json(R"([null, true, false, 0, -1, 1, 0.5, 1e300, -1e300, 2147483648, 4294967296,
      9223372036854775807, 18446744073709551615, "", " ", "\u0000", "9999-12-31T23:59:59-23:59", "1000-01-01T00:00+23:59",
      "9999y", [], {}, [null], [[]], [{}], [""], {"": null}])");
    return values[below(values.size())];
  }

  static std::string with_bytes_changed(std::string text) {
    const size_t size = text.size();
    text.resize(size + 64);
    text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
    return text;
  }

  std::minstd_rand m_random;
  std::vector<Json*> m_values;
};

// Empty where the bytes are to be changed.
std::string with_value_changed(std::string_view text, unsigned seed) try {
  JsonMutator mutator(seed);
  if (chosen->shape == Shape::bytes || mutator.below(4) == 0) {
    return "";
  }
  if (chosen->shape == Shape::json) {
    return mutator.mutated(text, mutator.below(4) == 0 ? 1 : -1);
  }
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::string_view line = trim(lines[mutator.below(lines.size())]);
  return std::string(text).replace(static_cast<size_t>(line.data() - text.data()), line.size(),
                                   mutator.mutated(line, -1));
} catch (const Error&) {
  return "";
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const auto name = Environment::of_process().get("LUMEN_FUZZ_TARGET");
  if (const auto found = std::ranges::find(all_targets(), name.value_or(""), &Target::name);
      found != all_targets().end()) {
    chosen = &*found;
    return 0;
  }
  for (const Target& target : all_targets()) {
    write_stream(Stream::output, formatted("{}|{}|{}\n", target.name, target.source, target.seeds));
  }
  std::_Exit(name ? 2 : 0);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  const std::string changed = with_value_changed({reinterpret_cast<const char*>(data), size}, seed);
  return changed.empty() || changed.size() > capacity ? LLVMFuzzerMutate(data, size, capacity)
                                                      : changed.copy(reinterpret_cast<char*>(data), capacity);
}

} // namespace lumen::fuzz
