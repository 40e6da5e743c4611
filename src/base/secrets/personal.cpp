// Emails, IP addresses, phone numbers and Turkish national IDs.
#include "base/secrets/scanning.hpp"
#include "base/word_list.hpp"

namespace lumen::secrets {
namespace {

// What "logo@2x.png" and "getty@tty1.service" end in.
constexpr WordList k_file_endings("png jpg jpeg gif svg webp js ts css json patch service socket timer");

// Whether a number that ends here stands free, and is no part of a version, a decimal or a name.
bool ends_freely(std::string_view text, size_t end) {
  const char next = byte_at(text, end);
  return !k_alnum.has(next) && next != '_' && (next != '.' || !k_digits.has(byte_at(text, end + 1)));
}

std::optional<size_t> ipv4_end(std::string_view text, size_t at) {
  const size_t begin = at;
  for (int octet = 0; octet < 4; ++octet) {
    if (octet > 0 && byte_at(text, at++) != '.') {
      return std::nullopt;
    }
    const std::string_view digits = text.substr(at, k_digits.skip(text, at, 3) - at);
    if (digits.empty() || (digits.size() == 3 && digits > "255")) {
      return std::nullopt;
    }
    at += digits.size();
  }
  // These are everybody's.
  const bool is_nobodys = has_at(text, begin, "127.") || has_at(text, begin, "0.") || has_at(text, begin, "255.");
  return is_nobodys ? std::nullopt : std::optional(at);
}

std::optional<size_t> ipv6_end(std::string_view text, size_t at) {
  const size_t begin = at;
  size_t groups = 0;
  bool is_abridged = false;
  for (size_t end = 0; groups < 8 && (end = k_hex.skip(text, at, 4)) > at;) {
    ++groups;
    at = end;
    if (!is_abridged && has_at(text, at, "::")) {
      is_abridged = true;
      at += 2;
    } else if (groups < 8 && byte_at(text, at) == ':' && k_hex.has(byte_at(text, at + 1))) {
      ++at;
    } else {
      break;
    }
  }
  // The first group of an address in use has four characters; "add::bad" is C++.
  const bool is_address = (groups == 8 || (is_abridged && groups >= 2)) && k_hex.skip(text, begin, 4) == begin + 4;
  return is_address && k_digits.has_any(text.substr(begin, at - begin)) ? std::optional(at) : std::nullopt;
}

std::optional<size_t> national_id_end(std::string_view text, size_t at) {
  constexpr size_t length = 11;
  if (k_digits.skip(text, at, length) != at + length || text[at] == '0' || byte_at(text, at - 1) == '-') {
    return std::nullopt;
  }
  const auto digit = [&](size_t place) { return text[at + place - 1] - '0'; };
  const int odd = digit(1) + digit(3) + digit(5) + digit(7) + digit(9);
  const int even = digit(2) + digit(4) + digit(6) + digit(8);
  // Nine times the even ones is their negative, modulo 10.
  const bool is_valid = (7 * odd + 9 * even) % 10 == digit(10) && (odd + even + digit(10)) % 10 == digit(11);
  return is_valid ? std::optional(at + length) : std::nullopt;
}

std::optional<size_t> international_phone_end(std::string_view text, size_t at) {
  static constexpr ByteSet separators(" -.()");
  if (text[at] != '+' || !k_digits.has(byte_at(text, at + 1)) || text[at + 1] == '0') {
    return std::nullopt;
  }
  // The last groups may be the start of what follows the number, such as "10am" or an address.
  std::optional<size_t> found;
  for (size_t next = at + 1, digits = 0, end = 0; k_digits.has(byte_at(text, next));
       next = separators.skip(text, end, 2)) {
    end = k_digits.skip(text, next, 16);
    digits += end - next;
    if (digits > 15) {
      break;
    }
    found = digits >= 9 && ends_freely(text, end) ? end : found;
  }
  return found;
}

// Without a country code, only the usual groupings tell a phone number from any other. "d" is a digit.
std::optional<size_t> national_phone_end(std::string_view text, size_t at) {
  static constexpr std::string_view layouts[] = {
      "(ddd) ddd-dddd", "(ddd) ddd dddd", "ddd-ddd-dddd",   "ddd.ddd.dddd",     "0ddd ddd dd dd",
      "0ddd ddd dddd",  "05ddddddddd",    "0ddd-ddd-dd-dd", "(0ddd) ddd dd dd", "0 (ddd) ddd dd dd",
      "0dd dddd dddd",  "0dddd dddddd",   "0d dd dd dd dd"};
  const auto fits = [](char byte, char wanted) { return wanted == 'd' ? k_digits.has(byte) : byte == wanted; };
  for (const std::string_view layout : layouts) {
    if (byte_at(text, at - 1) != '-' && std::ranges::equal(text.substr(at, layout.size()), layout, fits)) {
      return at + layout.size();
    }
  }
  return std::nullopt;
}

std::optional<Match> personal_number_at(std::string_view text, size_t at) {
  for (const auto& [end_of, kind] : {std::pair(&ipv4_end, Secret::ip_address),
                                     {&ipv6_end, Secret::ip_address},
                                     {&national_id_end, Secret::national_id},
                                     {&international_phone_end, Secret::phone},
                                     {&national_phone_end, Secret::phone}}) {
    if (const auto end = end_of(text, at); end && ends_freely(text, *end)) {
      return Match{at, *end, kind};
    }
  }
  return std::nullopt;
}

} // namespace

void find_emails(std::string_view text, Matches& matches) {
  static constexpr ByteSet local = k_url64.with(".+%");
  static constexpr ByteSet domain = k_alnum.with(".-");
  for (size_t sign = 0; (sign = text.find('@', sign)) != k_none; ++sign) {
    const size_t earliest = matches.empty() ? 0 : matches.back().end;
    size_t begin = sign;
    while (begin > earliest && local.has(text[begin - 1])) {
      --begin;
    }
    size_t end = domain.skip(text, sign + 1);
    while (end > sign + 1 && !k_alnum.has(text[end - 1])) {
      --end;
    }
    const std::string_view host = text.substr(sign + 1, end - sign - 1);
    const std::string_view ending = host.substr(host.rfind('.') + 1);
    const std::string_view user = text.substr(begin, sign - begin);
    if (!user.empty() && user != "git" && ending.size() >= 2 && ending.size() < host.size() &&
        k_letters.has_all(ending) && !k_file_endings.has(ending)) {
      matches.push_back({begin, end, Secret::email});
    }
  }
}

void find_personal_numbers(std::string_view text, Matches& matches) {
  static constexpr ByteSet starts = k_hex.with("+(");
  static constexpr ByteSet joined = k_alnum.with("_.");
  for (size_t at = 0; at < text.size();) {
    const auto match = starts.has(text[at]) ? personal_number_at(text, at) : std::nullopt;
    if (match) {
      matches.push_back(*match);
    }
    at = match ? match->end : std::max(joined.skip(text, at), at + 1);
  }
}

} // namespace lumen::secrets
