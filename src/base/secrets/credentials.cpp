// One walk over the words of a text, which finds issued keys and the values that their surroundings give away.
#include "base/secrets/scanning.hpp"

namespace lumen::secrets {
namespace {

constexpr ByteSet k_not_url64 = k_url64.inverse();
constexpr ByteSet k_quotes("\"'`");
constexpr ByteSet k_emphasis("`*");
constexpr ByteSet k_bare = ByteSet(" \t\r\n\"'`<\\").inverse();
constexpr size_t k_longest_password = 100; // Where only what follows can show that it is one.
constexpr SecretName k_password{Secret::password, true};

struct Value {
  size_t begin;
  size_t end;
  Standing standing;
};

class CredentialScanner {
public:
  CredentialScanner(std::string_view text, Matches& matches) : m_text(text), m_matches(matches) {}

  void run() {
    for (size_t at = 0; (at = k_not_url64.skip(m_text, at)) < m_text.size();) {
      const size_t end = read_word(at);
      at = m_matches.empty() ? end : std::max(end, m_matches.back().end);
    }
  }

private:
  char at(size_t offset) const { return byte_at(m_text, offset); }
  std::string_view between(size_t begin, size_t end) const { return m_text.substr(begin, end - begin); }

  // Returns where to go on.
  size_t read_word(size_t begin) {
    // In escaped text a word starts after "\n" or "%3D".
    const char before = at(begin - 1);
    const size_t escaped = before == '\\' ? 1 : before == '%' ? 2 : 0;
    const size_t end = k_url64.skip(m_text, begin);
    if (before == '[' && m_text.substr(begin - 1).starts_with(k_marker_start)) {
      return k_url64.skip(m_text, end + 1);
    }
    if (escaped > 0 && begin + escaped < end && take_issued_key(begin + escaped, end)) {
      return end;
    }
    for (size_t part = begin; part < end; part = k_alnum.skip(m_text, part) + 1) {
      if (take_issued_key(part, end)) {
        return end;
      }
    }
    if (has_at(m_text, begin, "-p")) {
      read_password_flag(begin, end);
    }
    if (has_at(m_text, end, "://")) {
      read_url(end + 3);
    } else if (at(end) == ':' && read_go_address(end + 1)) {
      return end;
    } else if (const auto value = assigned_at(end)) {
      read_assignment(between(begin, end), *value);
    } else if (at(k_blanks.skip(m_text, k_emphasis.skip(m_text, end, 3), 32)) == '|') {
      read_cell(begin, end);
    } else if (at(end) == ' ') {
      read_phrase(begin, end);
    } else if (before == '<' && at(end) == '>') {
      read_element(between(begin, end), end + 1);
    }
    return end;
  }

  bool take_issued_key(size_t begin, size_t word_end) {
    const auto match = issued_key_at(m_text, begin, word_end);
    if (match) {
      m_matches.push_back(*match);
    }
    return match.has_value();
  }

  void take(const Value& value, SecretName name) {
    if (is_secret_value(between(value.begin, value.end), name, value.standing)) {
      const std::string_view found = between(value.begin, value.end);
      const auto issued = issued_key_at(found, 0, k_url64.skip(found, 0));
      m_matches.push_back({value.begin, value.end, issued ? issued->kind : name.kind});
    }
  }

  // Where the value starts, if an operator follows the name: `: `, `"] = `, `**: `, `=>`.
  std::optional<size_t> assigned_at(size_t name_end) const {
    static constexpr ByteSet closers("\"'`]*\\");
    size_t sign = k_blanks.skip(m_text, closers.skip(m_text, name_end, 3), 32);
    if ((at(sign) != '=' && at(sign) != ':') || at(sign + 1) == at(sign)) {
      return std::nullopt;
    }
    sign += at(sign + 1) == '=' || (at(sign) == '=' && at(sign + 1) == '>') ? 2 : 1;
    return k_blanks.skip(m_text, has_at(m_text, sign, "** ") ? sign + 2 : sign, 32);
  }

  std::optional<Value> quoted_at(size_t begin) const {
    const size_t width = at(begin) == '\\' ? 2 : 1;
    const char mark = at(begin + width - 1);
    if (!k_quotes.has(mark)) {
      return std::nullopt;
    }
    for (size_t end = begin + width; end < m_text.size() && m_text[end] != '\n'; ++end) {
      if (m_text[end] == mark && (width == 2 || m_text[end - 1] != '\\')) {
        const size_t last = std::max(begin + width, end - (m_text[end - 1] == '\\' ? 1 : 0));
        // In `"password: " + name + "!"`, the first quote closes a string.
        return k_blanks.has(at(begin + width)) ? std::nullopt
                                               : std::optional(Value{begin + width, last, Standing::literal});
      }
    }
    return std::nullopt;
  }

  // The end of a bare value is kept, so that "a=b=c=..." is walked once.
  size_t bare_end(size_t begin) {
    if (begin >= m_bare_end) {
      for (m_bare_end = begin; m_bare_end < m_text.size() && k_bare.has(m_text[m_bare_end]); ++m_bare_end) {
        const char byte = m_text[m_bare_end];
        // The next pair of a query or a connection string.
        if ((byte == '&' || byte == ';' || byte == ',') && at(k_url64.skip(m_text, m_bare_end + 1)) == '=') {
          break;
        }
      }
    }
    return m_bare_end;
  }

  Value value_at(size_t begin) {
    static constexpr ByteSet trailing(".,;:)]}>");
    // SQL Server writes N'text'.
    if (const auto quoted = quoted_at(begin + (at(begin) == 'N' && at(begin + 1) == '\'' ? 1 : 0))) {
      return *quoted;
    }
    begin += k_quotes.has(at(begin)) ? 1 : 0;
    const size_t last = bare_end(begin);
    size_t end = last;
    while (end > begin && last - end < 4 && trailing.has(m_text[end - 1])) {
      --end;
    }
    const char next = at(k_blanks.skip(m_text, last, 8));
    const bool is_argument = at(end) == ',' || at(end) == ')';
    const bool ends_line = end == last && (next == '\0' || next == '\n' || next == '\r' || next == '#');
    return {begin, end,
            at(begin - 1) == '=' && !is_argument ? Standing::literal
            : ends_line                          ? Standing::line_end
                                                 : Standing::running};
  }

  void read_assignment(std::string_view name, size_t begin) {
    if (name.size() >= 6 && has_at(name, name.size() - 6, "cookie")) {
      read_cookies(begin);
    } else if (const auto secret = read_name(name)) {
      // The credential of an Authorization header follows the name of its scheme.
      const size_t word = begin + (k_quotes.has(at(begin)) ? 1 : 0);
      for (const std::string_view scheme : {"bearer ", "basic ", "token "}) {
        if (secret->kind == Secret::token && has_at(m_text, word, scheme)) {
          Value value = value_at(word + scheme.size());
          value.standing = Standing::literal;
          take(value, *secret);
          return;
        }
      }
      take(value_at(begin), *secret);
    }
  }

  // "a=1; session=...": the values that are long enough to be more than a preference.
  void read_cookies(size_t begin) {
    static constexpr ByteSet cookie_name = k_url64.with(".");
    static constexpr ByteSet cookie_value = k_base64.with("-_.%:|~");
    begin += k_quotes.has(at(begin)) ? 1 : 0;
    for (size_t sign = 0; begin >= m_cookies_end && at(sign = cookie_name.skip(m_text, begin)) == '=';) {
      m_cookies_end = cookie_value.skip(m_text, sign + 1);
      take({sign + 1, m_cookies_end, Standing::running}, {Secret::cookie, true});
      if (at(m_cookies_end) != ';') {
        return;
      }
      begin = k_blanks.skip(m_text, m_cookies_end + 1);
    }
  }

  // The password ends at the last "@" before the path. People paste ones with "/" and "@" in them too, so after a word
  // that may be no host, a slash may start no path.
  void read_url(size_t authority) {
    static constexpr ByteSet user = ByteSet(" \t\r\n\"'`<>/:?#[").inverse();
    static constexpr ByteSet password = ByteSet(" \t\r\n\"`<>").inverse();
    const auto is_surely_host = [](std::string_view word) {
      return word.contains('.') || word.starts_with("localhost");
    };
    const bool is_web = has_at(m_text, authority - 7, "http://") || has_at(m_text, authority - 8, "https://");
    const size_t colon = user.skip(m_text, authority);
    const size_t port_end = k_digits.skip(m_text, colon + 1);
    const bool has_port = port_end > colon + 1 && (at(port_end) == '/' || at(port_end) == ',' || at(port_end) == '?');
    if (at(colon) != ':' || (has_port && (is_web || is_surely_host(between(authority, colon))))) {
      return;
    }
    size_t end = colon;
    bool may_be_path = has_port;
    for (size_t next = colon + 1; next < m_text.size() && password.has(m_text[next]); ++next) {
      const char byte = m_text[next];
      if (byte == '/' && end > colon && !may_be_path && is_surely_host(between(end, next))) {
        break;
      }
      if ((byte == '/' && m_text[next - 1] == ':') ||
          (may_be_path && (byte == '?' || next > colon + k_longest_password))) {
        break;
      }
      if (byte == '@' && (!may_be_path || starts_host(next + 1, end > colon ? "" : between(colon + 1, next)))) {
        end = next;
        may_be_path = false;
      }
      may_be_path = may_be_path || (byte == '/' && end > colon);
    }
    if (end > colon) {
      take({colon + 1, end, Standing::literal}, k_password);
    }
  }

  // Paths have "/@scope", "@main" and "@sha256:". `doubtful` is all before the "@", where that may be a port and a
  // path.
  bool starts_host(size_t begin, std::string_view doubtful) const {
    const char after = at(k_url64.skip(m_text, begin, k_longest_password));
    return (after == '/' || after == ':' || after == '.') && at(begin - 2) != '/' && k_letters.has(at(begin)) &&
           !has_at(m_text, begin, "sha256:") && (doubtful.empty() || looks_generated(doubtful));
  }

  // "user:x@tcp(host)/name", as Go's MySQL driver takes it.
  bool read_go_address(size_t begin) {
    const std::string_view rest = between(begin, k_bare.skip(m_text, begin, k_longest_password));
    const size_t size = std::min(rest.find("@tcp("), rest.find("@unix("));
    if (size != k_none) {
      take({begin, begin + size, Standing::literal}, k_password);
    }
    return size != k_none;
  }

  // "| password | x |", in a table of Markdown.
  void read_cell(size_t begin, size_t end) {
    constexpr size_t reach = 200;
    const auto starts_row = [&] {
      const std::string_view before = between(begin - std::min(begin, reach), begin);
      return byte_at(before, k_blanks.skip(before, before.rfind('\n') + 1)) == '|';
    };
    if (const auto secret = read_name(between(begin, end)); secret && starts_row()) {
      Value value = value_at(k_blanks.skip(m_text, m_text.find('|', end) + 1, 32));
      value.standing = Standing::running;
      if (at(k_blanks.skip(m_text, value.end + (k_quotes.has(at(value.end)) ? 1 : 0), 64)) == '|') {
        take(value, *secret);
      }
    }
  }

  // Where SQL gives a password after this word: "WITH PASSWORD 'x'", "IDENTIFIED BY 'x'", "SET PASSWORD FOR a = 'x'".
  // Prose has such words too, so they must be in capitals or follow the start of a statement about a user.
  std::optional<size_t> sql_password_after(size_t begin, size_t end) const {
    constexpr size_t reach = 120;
    const auto is = [&](std::string_view word) { return end - begin == word.size() && has_at(m_text, begin, word); };
    if (!is("by") && !is("password")) {
      return std::nullopt;
    }
    std::string_view before = between(begin - std::min(begin, reach), begin);
    before.remove_prefix(before.find_last_of(";\n") + 1);
    const auto follows = [&](std::string_view words) {
      return std::ranges::contains_subrange(before, words, {}, lower_case);
    };
    const bool is_sql = k_upper.has(at(begin + 1)) || follows("create user ") || follows("alter user ") ||
                        follows("create role ") || follows("alter role ");
    if (!is_sql || (is("by") && !follows("identified "))) {
      return std::nullopt;
    }
    const size_t sign = has_at(m_text, end, " for ") ? m_text.substr(end, reach).find(" = ") : k_none;
    const size_t value = sign != k_none ? end + sign + 3 : end + 1;
    return is("by") || k_quotes.has(at(value)) ? std::optional(value) : std::nullopt;
  }

  // Where the value starts after "is", "was changed to" and their like.
  size_t after_verb(size_t verb) const {
    size_t begin = m_text.find(' ', verb + 1) + 1;
    for (const std::string_view more :
         {"been ", "now ", "changed to ", "set to ", "reset to ", "updated to ", "rotated to "}) {
      begin += has_at(m_text, begin, more) ? more.size() : 0;
    }
    return begin;
  }

  // Only after the commands where -p is the password, and not a port or "parents".
  void read_password_flag(size_t begin, size_t end) {
    constexpr size_t reach = 120;
    std::string_view command = between(begin - std::min(begin, reach), begin);
    command.remove_prefix(command.find_last_of("\n;|&") + 1);
    const bool is_apart = end == begin + 2 && at(end) == ' ';
    if (is_apart ? command.contains("docker login") || command.contains("podman login") || command.ends_with("sshpass ")
                 : (command.contains("mysql") || command.contains("mariadb")) && !command.contains(" run ")) {
      Value value = value_at(begin + (is_apart ? 3 : 2));
      value.standing = Standing::running;
      take(value, k_password);
    }
  }

  // Where " is " or " was " stands, right after a name or after a few words that say whose it is. Absent if nowhere.
  std::optional<size_t> verb_after(size_t end) const {
    static constexpr ByteSet owner = k_url64.with(".@");
    const bool is_owned = has_at(m_text, end, " for ") || has_at(m_text, end, " of ") || has_at(m_text, end, " to ");
    for (int words = is_owned ? 5 : 1; words > 0 && at(end) == ' '; --words, end = owner.skip(m_text, end + 1, 64)) {
      if (has_at(m_text, end, " is ") || has_at(m_text, end, " was ") || has_at(m_text, end, " has been ")) {
        return end;
      }
    }
    return std::nullopt;
  }

  // Without an operator: "--password x", "curl -u me:x", "Bearer x", "the password is x".
  void read_phrase(size_t begin, size_t end) {
    const std::string_view word = between(begin, end);
    const std::optional<size_t> verb = verb_after(end);
    const bool is_stated = verb.has_value();
    if (word == "-u" || word == "--user") {
      const size_t colon = k_url64.skip(m_text, end + (k_quotes.has(at(end + 1)) ? 2 : 1));
      // `docker run -u 1000:1000` and `-u app:staff` name a group.
      if (Value value = value_at(colon + 1); at(colon) == ':' && !k_digits.has(at(end + 1))) {
        value.standing = Standing::running;
        take(value, k_password);
      }
    } else if (const auto start = sql_password_after(begin, end)) {
      Value value = value_at(*start);
      value.standing = k_quotes.has(at(*start)) ? Standing::literal : Standing::running;
      take(value, k_password);
    } else if (word == "password" && !is_stated && has_at(m_text, end, " to ")) {
      take(value_at(end + 4), {Secret::password, false});
    } else if (is_stated || word.starts_with("--") || word == "Bearer" || word == "password") {
      const bool is_api_key = word == "key" && begin >= 4 && has_at(m_text, begin - 4, "API ");
      if (const auto name = read_name(is_api_key ? "api_key" : word)) {
        Value value = value_at(is_stated ? after_verb(*verb) : end + 1);
        const bool is_quoted = value.standing == Standing::literal && at(value.end) != '`' &&
                               (is_stated ? verb == end : word != "password");
        value.standing = is_quoted ? Standing::literal : Standing::running;
        if (at(value.begin) != '-') {
          take(value, *name);
        }
      }
    }
  }

  // "<password>x</password>".
  void read_element(std::string_view name, size_t begin) {
    if (const auto secret = read_name(name); secret && has_at(m_text, bare_end(begin), "</")) {
      take({begin, m_bare_end, Standing::literal}, *secret);
    }
  }

  std::string_view m_text;
  Matches& m_matches;
  size_t m_bare_end = 0;
  size_t m_cookies_end = 0;
};

} // namespace

void find_credentials(std::string_view text, Matches& matches) {
  CredentialScanner(text, matches).run();
}

} // namespace lumen::secrets
