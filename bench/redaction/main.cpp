// Reads texts from standard input, each ended by a NUL byte. Prints every redaction in its context, then the speed on
// those texts and on texts made to be slow. docs/benchmarks.md has the commands.
#include "base/format.hpp"
#include "base/secrets/secrets.hpp"
#include "base/text.hpp"

#include <chrono>
#include <iostream>
#include <vector>

namespace {

using namespace lumen;

double megabytes_a_second(std::vector<std::string> texts, RedactionRules rules) {
  size_t bytes = 0;
  const auto start = std::chrono::steady_clock::now();
  for (std::string& text : texts) {
    bytes += text.size();
    redact_text(text, rules);
  }
  return static_cast<double>(bytes) / 1e6 /
         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void print_speed(std::string_view name, const std::vector<std::string>& texts) {
  std::cout << formatted("{:6.0f} MB/s, {:6.0f} with personal data: {}\n", megabytes_a_second(texts, {}),
                         megabytes_a_second(texts, {.personal = true}), name);
}

void print_redactions(const std::vector<std::string>& texts, RedactionRules rules) {
  size_t count = 0;
  for (const std::string& text : texts) {
    std::string copy = text;
    redact_text(copy, rules, [&](Secret kind, std::string_view value) {
      const size_t at = std::min(text.find(value), text.size());
      const size_t lead = std::min<size_t>(at, 50);
      std::cout << formatted("{}\t{}«{}»\n", name_of(kind), one_line(text.substr(at - lead, lead)),
                             shorten(one_line(value), 80));
      ++count;
    });
  }
  std::cout << formatted("{} redactions in {} texts\n", count, texts.size());
}

} // namespace

int main(int count, char** arguments) {
  std::vector<std::string> texts;
  for (std::string text; std::getline(std::cin, text, '\0');) {
    texts.push_back(text);
  }
  print_redactions(texts, {.personal = count > 1 && std::string_view(arguments[1]) == "--personal"});
  print_speed("the input", texts);
  for (const std::string_view unit : {"a",
                                      "a=",
                                      "key=",
                                      "pw:",
                                      "password=",
                                      "password=\"",
                                      "a_pw=a.",
                                      "secret is ",
                                      "token=a1b2c3d4 ",
                                      "sk-",
                                      "ey-",
                                      "ghs_a-",
                                      "a://a:",
                                      "a://a:a@",
                                      "-u a:",
                                      "cookie:a=",
                                      "<private>",
                                      "<pw>",
                                      "-----BEGIN PRIVATE KEY-----x ",
                                      "a@",
                                      "1.",
                                      "1-",
                                      "+1 ",
                                      "aaaa:"}) {
    std::string text;
    while (text.size() < size_t{2} << 20U) {
      text += unit;
    }
    print_speed(formatted("2 MiB of \"{}\"", unit), {text});
  }
}
