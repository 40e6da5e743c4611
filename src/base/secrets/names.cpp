// Which names promise a secret, and which values keep the promise.
#include "base/secrets/scanning.hpp"
#include "base/word_list.hpp"

namespace lumen::secrets {
namespace {

constexpr size_t k_judged_bytes = 48;

constexpr WordList k_password_words("pass pw pwd passphrase passcode storepass keypass");
// Before "key" or "token", these make it one that opens nothing.
constexpr WordList k_harmless_before("public pub publishable primary foreign cache partition sort row object unique "
                                     "idempotency index map hash lookup routing host gpg pgp site page next "
                                     "continuation cursor issue project config property");
// After the telling word, these make the name one of a fact about the secret.
constexpr WordList k_harmless_after("file path dir url uri name id ids length len size count type kind env var hash "
                                    "digest fingerprint provider class method header field prefix format version "
                                    "algorithm endpoint arn ttl expiry timeout policy helper store");
constexpr WordList
    k_no_values("string str text varchar bytes char int bool boolean number any object optional required "
                "none null nil undefined true false yes no on off empty blank unset unknown default same "
                "hidden masked redacted removed omitted todo tbd password passwd pass pwd pw value "
                "prompt ask incorrect invalid wrong missing expired unchanged");

// The first bytes of a text in lower case, without an allocation.
class Lowered {
public:
  explicit Lowered(std::string_view text) : m_size(std::min(text.size(), m_bytes.size())) {
    std::ranges::transform(text.substr(0, m_size), m_bytes.begin(), lower_case);
  }

  std::string_view view() const { return {m_bytes.data(), m_size}; }

private:
  std::array<char, k_judged_bytes> m_bytes{};
  size_t m_size;
};

// The end of the part of a name that starts at `at`: "API", "Key" and "2" in "APIKey2".
size_t part_end(std::string_view name, size_t at) {
  if (k_digits.has(name[at])) {
    return k_digits.skip(name, at);
  }
  const size_t capitals = k_upper.skip(name, at);
  if (capitals - at > 1) {
    return k_lower.has(byte_at(name, capitals)) ? capitals - 1 : capitals;
  }
  return std::max(k_lower.skip(name, capitals), at + 1);
}

std::optional<SecretName> read_word(std::string_view word, std::string_view before) {
  if (word.ends_with("password") || word.ends_with("passwd") || k_password_words.has(word)) {
    // "second pass: 3ms", "PWD=/home".
    return SecretName{Secret::password, word.size() > 4 || !before.empty()};
  }
  if (word.ends_with("secret") || word == "credential" || word == "credentials" || word == "creds") {
    return SecretName{Secret::secret, true};
  }
  if (k_harmless_before.has(before)) {
    return std::nullopt;
  }
  if (word.ends_with("token") || word == "auth" || word == "authorization" || word == "bearer") {
    return SecretName{Secret::token, true};
  }
  if (word == "key" || word == "apikey" || word == "secretkey" || word == "accesskey" || word == "privatekey") {
    return SecretName{Secret::api_key, word != "key" || !before.empty()};
  }
  return std::nullopt;
}

bool holds_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [text](std::string_view part) { return text.find(part) != k_none; });
}

// Stands for a value, or says where one is: "$TOKEN", "<your key>", "****", "/run/secrets/db".
bool is_placeholder(std::string_view value, std::string_view lower) {
  static constexpr ByteSet openers("<[{(%");
  static constexpr ByteSet masks("*xX.#-_?•…");
  static constexpr ByteSet variable = k_alnum.with("_:.");
  static constexpr ByteSet path = k_url64.with("/.~");
  const bool is_variable = value[0] == '$' && !k_digits.has(byte_at(value, 1)) && variable.has_all(value.substr(1)) &&
                           !looks_generated(value);
  const bool is_path = (value[0] == '/' || value[0] == '~' || value[0] == '.') && path.has_all(value) &&
                       value.find('/') != k_none && !looks_generated(value);
  return openers.has(value[0]) || masks.has_all(value) || is_variable || is_path || k_no_values.has(lower) ||
         lower.starts_with("your") || lower.ends_with("here") ||
         holds_any(lower,
                   {"${", "$(", "{{", "#{", "://", ":\\", "...", "…", "***", "xxxx", "[redacted", "placeholder"});
}

// Says how passwords are kept: "argon2id".
bool is_hash_scheme(std::string_view value, std::string_view lower) {
  constexpr std::array schemes{"argon2", "bcrypt", "scrypt", "pbkdf2", "sha256", "sha512", "sha-"};
  return std::ranges::any_of(schemes, [lower](const char* scheme) { return lower.starts_with(scheme); }) &&
         !looks_generated(value);
}

// Reads a variable or calls a function: "config.password", "getToken()", "SHOP_API_KEY".
bool is_code(std::string_view value) {
  static constexpr ByteSet identifier = k_alnum.with("_$@&*");
  static constexpr ByteSet constant = k_upper.with("0123456789_");
  const size_t end = identifier.skip(value, 0);
  const char next = byte_at(value, end);
  const bool is_member =
      (next == '.' && k_letters.has(byte_at(value, end + 1))) || has_at(value, end, "::") || has_at(value, end, "->");
  return ((is_member || next == '(' || next == '[') && !looks_generated(value)) ||
         (constant.has_all(value) && value.find('_') != k_none);
}

// A digest, a UUID, an address or the path of an object: generated, and no secret.
bool is_identifier(std::string_view value) {
  static constexpr ByteSet digest = k_hex.with("-x");
  return digest.has_all(value) || (value.find('/') != k_none && !k_base64.has_all(value));
}

bool is_password(std::string_view value, std::string_view lower, Standing standing) {
  static constexpr ByteSet wordy = k_letters.with("_-'/; ");
  constexpr size_t shortest = 4;
  if (value.size() < shortest) {
    return false;
  }
  if (!wordy.has_all(value) || looks_generated(value)) {
    // Not a word of another script, and in prose not a count or a version.
    static constexpr ByteSet numeric = k_digits.with(".-");
    return k_alnum.has_any(value) &&
           (standing != Standing::running || !numeric.has_all(value) || k_digits.has_all(value));
  }
  // "password=db_password" passes a variable on, and "Enter your password" is a label.
  const bool names_one = holds_any(lower, {"pass", "pwd"}) && !k_lower.has_all(value);
  return standing != Standing::running && !names_one;
}

} // namespace

std::optional<SecretName> read_name(std::string_view name) {
  name.remove_prefix(name.size() - std::min(name.size(), k_judged_bytes));
  const Lowered lowered(name);
  std::optional<SecretName> found;
  std::string_view before;
  for (size_t at = 0, end = 0; at < name.size(); at = end) {
    end = part_end(name, at);
    if (!k_letters.has(name[at])) {
      continue;
    }
    const std::string_view word = lowered.view().substr(at, end - at);
    if (const auto telling = read_word(word, before)) {
      found = telling;
    } else if (found && k_harmless_after.has(word)) {
      found.reset();
    } else if (found) {
      // DB_PASSWORD_PROD and SECRET_KEY_BASE, but not passwordRules.
      found->is_certain = found->is_certain && !k_lower.has_any(name);
    }
    before = word;
  }
  return found;
}

// Names are made of words; in generated text, digits and changes of case come every two or three characters.
bool looks_generated(std::string_view value) {
  value = value.substr(0, k_judged_bytes);
  size_t parts = 0;
  size_t bytes = 0;
  for (size_t at = 0, end = 0; at < value.size(); at = end) {
    end = part_end(value, at);
    parts += k_alnum.has(value[at]) ? 1 : 0;
    bytes += k_alnum.has(value[at]) ? end - at : 0;
  }
  return bytes >= 10 && bytes < 3 * parts && bytes * 5 >= value.size() * 4;
}

bool is_secret_value(std::string_view value, SecretName name, Standing standing) {
  static constexpr ByteSet token = k_url64.with("+/=.~:|!@#$%^&*");
  value = value.substr(0, k_judged_bytes);
  const bool is_password_name = name.kind == Secret::password;
  if (value.empty() || (!is_password_name && (value.size() < 8 || !token.has_all(value)))) {
    return false;
  }
  if (!name.is_certain && (!looks_generated(value) || is_identifier(value))) {
    return false;
  }
  const Lowered lowered(value);
  if (is_placeholder(value, lowered.view()) || is_hash_scheme(value, lowered.view()) || is_code(value)) {
    return false;
  }
  if (is_password_name) {
    return is_password(value, lowered.view(), standing);
  }
  const bool is_one_long_word = value.size() >= 20 && part_end(value, 0) == value.size();
  const bool is_mixed = k_digits.has_any(value) && k_letters.has_any(value) && value.find(':') == k_none;
  return looks_generated(value) || is_one_long_word ||
         (is_mixed && (standing != Standing::running || value.size() >= 12));
}

} // namespace lumen::secrets
