#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/secrets/secrets.hpp"
#include "base/text.hpp"

#include <doctest/doctest.h>

#include <random>

namespace lumen {
namespace {

std::string redacted(std::string text, RedactionRules rules = {}) {
  redact_text(text, rules);
  return text;
}

// Keys are built here, so that no file holds one.
std::string filler(size_t size, std::string_view unit = "Zq7Kp2Xv9") {
  std::string text;
  while (text.size() < size) {
    text += unit;
  }
  return text.substr(0, size);
}

std::string key_line(std::string_view edge) {
  return formatted("-----{} RSA PRIVATE KEY-----", edge);
}

std::string national_id(std::string digits) {
  int odd = 0;
  int even = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    (i % 2 == 0 ? odd : even) += digits[i] - '0';
  }
  const int tenth = (((7 * odd - even) % 10) + 10) % 10;
  return formatted("{}{}{}", digits, tenth, (odd + even + tenth) % 10);
}

TEST_CASE("each issuer's key becomes the marker of its kind, wherever it stands") {
  const std::vector<std::pair<std::string, std::string_view>> keys{
      {"sk-proj-" + filler(140), "openai-key"},
      {"sk-svcacct-" + filler(140), "openai-key"},
      {"sk-" + filler(48), "openai-key"},
      {"sk-" + filler(32), "api-key"},
      {"sk-ant-api03-" + filler(93) + "AA", "anthropic-key"},
      {"sk-ant-oat01-" + filler(95), "anthropic-key"},
      {"ghp_" + filler(36), "github-token"},
      {"ghs_" + filler(200) + "." + filler(320), "github-token"},
      {"github_pat_" + filler(22) + "_" + filler(59), "github-token"},
      {"glpat-" + filler(20), "gitlab-token"},
      {"glrt-" + filler(290) + "." + filler(9), "gitlab-token"},
      {"AKIA" + filler(16, "Q7ZK2"), "aws-key"},
      {"ABSK" + filler(130) + "==", "aws-key"},
      {"AIza" + filler(35), "google-key"},
      {"GOCSPX-" + filler(28), "google-key"},
      {"ya29." + filler(120), "google-key"},
      {"xoxb-" + filler(11, "3917") + "-" + filler(24), "slack-token"},
      {"sk_live_" + filler(24), "stripe-key"},
      {"whsec_" + filler(32), "stripe-key"},
      {"npm_" + filler(36), "npm-token"},
      {"pypi-AgE" + filler(70), "pypi-token"},
      {"hf_" + filler(34), "hugging-face-token"},
      {"tskey-auth-" + filler(12) + "-" + filler(32), "tailscale-key"},
      {"ey" + filler(30) + ".ey" + filler(60) + "." + filler(43), "jwt"},
  };
  for (const auto& [key, kind] : keys) {
    for (const std::string_view frame :
         {"@", "Use @.", "(`@`)", "X=@\r\n", R"({"a":"b\n@"})", "?next=%3D@&b=1", "é@ü"}) {
      CHECK(redacted(replace_all(frame, "@", key)) == replace_all(frame, "@", formatted("[REDACTED:{}]", kind)));
    }
  }
}

TEST_CASE("a value that its surroundings give away goes, and they stay") {
  const std::string generated = filler(24);
  const std::vector<std::tuple<std::string_view, std::string, std::string_view>> cases{
      {"postgres://shop:¤@db.example.com/shop", "p@ss-w0rd", "password"},
      {"postgres://app:¤@db.example.com/shop", "Xk9@2m/QzLw8", "password"},
      {"postgres://u:¤@db/x", "p@ss/w0rd#1", "password"},
      {"postgres://u:¤@db/x?user=me@example.com", "hunter2", "password"},
      {"https://me:¤@registry/@scope/name", "hunter2", "password"},
      {"https://me:¤@example.com/team/app@main", "hunter2", "password"},
      {"amqp://app:¤@mq/x", "2024/Xk9mQz", "password"},
      {"app:¤@tcp(db:3306)/shop", "hunter2", "password"},
      {"CREATE USER a WITH PASSWORD '¤';", "swordfish", "password"},
      {"alter role a with password '¤';", "swordfish", "password"},
      {"CREATE USER a IDENTIFIED WITH caching_sha2_password BY '¤';", "swordfish", "password"},
      {"alter user a identified by \"¤\";", "swordfish", "password"},
      {"CREATE USER a IDENTIFIED BY ¤;", "hunter2x", "password"},
      {"CREATE LOGIN a WITH PASSWORD = N'¤'", "swordfish", "password"},
      {"SET PASSWORD FOR 'a'@'b' = '¤';", "swordfish", "password"},
      {"The password has been changed to ¤", "Xk39fjw02Lq", "password"},
      {"https://ci:¤@gitlab/group/repo.git@main", "Xk39fjw02Lq", "password"},
      {"| **Password** | ¤ |", "Xk39fjw02Lq", "password"},
      {"| password | ¤ |", "Sup3rS3cret", "password"},
      {"| `DB_PASSWORD` | `¤` | staging |", "hunter2", "password"},
      {"the staging password was changed to ¤", "hunter2", "password"},
      {"The password is now ¤.", "hunter2", "password"},
      {"I set the password to ¤.", "Xk92mQzLw8", "password"},
      {"redis://:¤@cache:6379", "hunter2", "password"},
      {"DB_PASSWORD=¤", "hunter2", "password"},
      {"password: ¤\nuser: shop", "swordfish", "password"},
      {R"({"password": "¤"})", "correct horse battery", "password"},
      {"Server=db;Password=¤;Pooling=true", "hunter2", "password"},
      {"<password>¤</password>", "hunter2", "password"},
      {"The staging password is ¤.", "hunter2", "password"},
      {"mysql --password ¤ shop", "hunter2", "password"},
      {"The password for the staging database is ¤", "Xk29fjq8Lm", "password"},
      {"The API key for Stripe is ¤", generated, "api-key"},
      {"mysql -u root -p¤ shop", "S3cr3tPass9", "password"},
      {"mysql -u root -p¤ shop", "S3cr3tPassword=hunter2", "password"},
      {"docker login -u me -p ¤", "Xk29fjq8Lm", "password"},
      {"curl -u shop:¤ example.com", "hunter2", "password"},
      {"Authorization: Bearer ¤", generated, "token"},
      {"Authorization: Basic ¤", generated + "==", "token"},
      {"X-Api-Key: ¤", generated, "api-key"},
      {"_authToken=¤", generated, "token"},
      {"aws_secret_access_key = ¤", filler(20) + "/" + filler(19), "api-key"},
      {"clientSecret => '¤'", generated, "secret"},
      {"Cookie: theme=dark; session=¤", generated, "cookie"},
      {"https://hooks.slack.com/services/¤", "T0" + filler(9) + "/B0" + filler(9) + "/" + generated, "slack-token"},
      {"a\n¤\nb", key_line("BEGIN") + "\r\n" + filler(64) + "\r\n" + key_line("END"), "private-key"},
      {R"("¤")", key_line("BEGIN") + "\\n" + filler(64) + "\\n" + key_line("END"), "private-key"},
      {"cut off: ¤", key_line("BEGIN") + "\n" + filler(64), "private-key"},
      {"a ¤ b", "<private>x <PRIVATE>y</private> z</Private>", "private-text"},
      {"a ¤ b", "<private> tags <private>x</private> y</private>", "private-text"},
      {"a ¤", "<private>never closed", "private-text"},
  };
  for (const auto& [frame, value, kind] : cases) {
    CHECK(redacted(replace_all(frame, "¤", value)) == replace_all(frame, "¤", formatted("[REDACTED:{}]", kind)));
  }
}

TEST_CASE("what only looks like a secret stays") {
  const std::string lines =
      read_text_file("must-not-redact.txt").value() +
      "Wrap it in `<private>` to keep it out\n/*<private>*/ int count;\n"
      "docker://registry:5000/shop@sha256:0a1b and http://cache:8080/npm/preact@latest\n"
      "| Password | Description |\n| password | varchar(255) |\n| token | v2 of the header |\n"
      "jq -r .password | base64 | pbcopy\n"
      "Orders are identified by 'order_id' in the API\n| password | argon2id |\nThe password is now argon2id-hashed\n"
      "http://api:8080/v1/users/a1B2c3D4e5@shop/profile\n"
      "Send the password to db01\nThe password was changed to something longer\nGROUP BY 'password1'\n"
      "password = config.password\ndocker run -u 1000:1000 shop\nThe password is wrong\n"
      "docker run --name mysql -p3306:3306 db\nmysql -u root -p shop2027\nThe token for this call is missing\n";
  REQUIRE(lines.size() > 1000);
  for (const RedactionRules rules : {RedactionRules{}, RedactionRules{.personal = true}}) {
    CHECK(redacted(lines, rules) == lines);
    for (const std::string_view line : split(lines, '\n')) {
      CHECK(redacted(std::string(line), rules) == line);
    }
  }
}

TEST_CASE("personal data goes only when asked") {
  // In the second, the even digits outweigh the odd ones, which makes C++'s remainder negative.
  const std::vector<std::pair<std::string, std::string_view>> values{{"ayse.k+shop@example.com", "email"},
                                                                     {"+90 555 000 00 00", "phone"},
                                                                     {"(202) 555-0143", "phone"},
                                                                     {"192.0.2.17", "ip-address"},
                                                                     {"2001:db8::17", "ip-address"},
                                                                     {national_id("100000001"), "national-id"},
                                                                     {national_id("190909090"), "national-id"}};
  for (const auto& [value, kind] : values) {
    const std::string text = formatted("Ask {}.", value);
    CHECK(redacted(text) == text);
    CHECK(redacted(text, {.personal = true}) == formatted("Ask [REDACTED:{}].", kind));
  }
  CHECK(redacted("Call +90 555 000 00 00 10am", {.personal = true}) == "Call [REDACTED:phone] 10am");
  const std::string others = formatted("logo@2x.png 127.0.0.1 1.2.3.4.5 std::add::bad 7{}", national_id("100000001"));
  CHECK(redacted(others, {.personal = true}) == others);
}

TEST_CASE("a key is found among any other text") {
  const std::vector<std::string_view> pieces{
      "password", "key", "=",          ":", " ", "\n",  "\"",      "'",       "\\", "://", "@", "a1",  "é",
      "<",        ">",   "</private>", "[", ";", "-u ", "Bearer ", "Cookie:", ".",  "ey",  "%", "sk-", " is "};
  const std::string body = filler(36);
  std::mt19937 random(6);
  const auto noise = [&] {
    std::string text;
    for (size_t count = random() % 10; count > 0; --count) {
      text += pieces[random() % pieces.size()];
    }
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string text = formatted("{} ghp_{} {}", noise(), body, noise());
    const std::string result = redacted(text, {.personal = true});
    CAPTURE(text);
    REQUIRE(!result.contains(body));
    REQUIRE(is_valid_utf8(result));
  }
}

} // namespace
} // namespace lumen
