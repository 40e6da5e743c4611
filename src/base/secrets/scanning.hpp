#pragma once

#include "base/secrets/secrets.hpp"

#include <algorithm>
#include <optional>
#include <vector>

// What the scanners of this folder share.
namespace lumen::secrets {

inline constexpr std::string_view k_marker_start = "[REDACTED:";
inline constexpr size_t k_none = std::string_view::npos;

struct Match {
  size_t begin;
  size_t end;
  Secret kind;
};

// In order. One may begin before the last has ended.
using Matches = std::vector<Match>;

// A set of bytes that takes one load to ask.
class ByteSet {
public:
  consteval explicit ByteSet(std::string_view bytes) { add(bytes); }

  consteval ByteSet with(std::string_view bytes) const {
    ByteSet wider = *this;
    wider.add(bytes);
    return wider;
  }

  consteval ByteSet inverse() const {
    ByteSet others = *this;
    for (bool& is_member : others.m_members) {
      is_member = !is_member;
    }
    return others;
  }

  constexpr bool has(char byte) const { return m_members[static_cast<unsigned char>(byte)]; }

  // Where the run of these bytes that starts at `at` ends, looking at no more than `most` of them.
  constexpr size_t skip(std::string_view text, size_t at, size_t most = k_none) const {
    const size_t end = at + std::min(most, text.size() - std::min(at, text.size()));
    while (at < end && has(text[at])) {
      ++at;
    }
    return at;
  }

  constexpr bool has_all(std::string_view text) const { return skip(text, 0) == text.size(); }
  constexpr bool has_any(std::string_view text) const {
    return std::ranges::any_of(text, [this](char byte) { return has(byte); });
  }

private:
  constexpr void add(std::string_view bytes) {
    for (const char byte : bytes) {
      m_members[static_cast<unsigned char>(byte)] = true;
    }
  }

  std::array<bool, 256> m_members{};
};

inline constexpr ByteSet k_digits("0123456789");
inline constexpr ByteSet k_hex = k_digits.with("abcdefABCDEF");
inline constexpr ByteSet k_lower("abcdefghijklmnopqrstuvwxyz");
inline constexpr ByteSet k_upper("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
inline constexpr ByteSet k_letters = k_lower.with("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
inline constexpr ByteSet k_alnum = k_letters.with("0123456789");
inline constexpr ByteSet k_url64 = k_alnum.with("-_");
inline constexpr ByteSet k_base64 = k_alnum.with("+/=");
inline constexpr ByteSet k_blanks(" \t");

// 0 outside the text, which includes the place before its start.
constexpr char byte_at(std::string_view text, size_t at) {
  return at < text.size() ? text[at] : '\0';
}

constexpr char lower_case(char byte) {
  return k_upper.has(byte) ? static_cast<char>(byte + ('a' - 'A')) : byte;
}

// Whether `wanted`, which is in lower case, stands at `at` in any case.
constexpr bool has_at(std::string_view text, size_t at, std::string_view wanted) {
  return at <= text.size() && std::ranges::equal(text.substr(at, wanted.size()), wanted, {}, lower_case);
}

void find_private_text(std::string_view text, Matches& matches);
void find_private_keys(std::string_view text, Matches& matches);
void find_credentials(std::string_view text, Matches& matches);
void find_emails(std::string_view text, Matches& matches);
void find_personal_numbers(std::string_view text, Matches& matches);

// A key that its issuer's prefix gives away, at `at`. `word_end` is where the run of url64 bytes there ends.
std::optional<Match> issued_key_at(std::string_view text, size_t at, size_t word_end);

// How much a name says about the value that it is given.
struct SecretName {
  Secret kind;
  bool is_certain; // "api_key" is; "key" and "token_for_ci" are not.
};

std::optional<SecretName> read_name(std::string_view name);

// Where a value stands, which decides how much it must look like a secret.
enum class Standing {
  literal,  // In quotes, in a URL, or straight after "=": whatever it is, it is a value.
  line_end, // Bare and last on its line, as in YAML.
  running,  // Bare, in prose or code.
};

// Both judge by the value's first bytes, and so take constant time.
bool is_secret_value(std::string_view value, SecretName name, Standing standing);
bool looks_generated(std::string_view value);

} // namespace lumen::secrets
