#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

// Finds what must not be stored or repeated, and puts a marker of its kind in its place: "[REDACTED:password]".
namespace lumen {

enum class Secret : uint8_t {
  private_text,
  private_key,
  openai_key,
  anthropic_key,
  github_token,
  gitlab_token,
  aws_key,
  google_key,
  slack_token,
  stripe_key,
  npm_token,
  pypi_token,
  hugging_face_token,
  tailscale_key,
  jwt,
  api_key,
  token,
  password,
  cookie,
  secret,
  email,
  phone,
  ip_address,
  national_id,
};

inline constexpr std::array<std::string_view, 24> k_secret_names{
    "private-text", "private-key", "openai-key",         "anthropic-key", "github-token",
    "gitlab-token", "aws-key",     "google-key",         "slack-token",   "stripe-key",
    "npm-token",    "pypi-token",  "hugging-face-token", "tailscale-key", "jwt",
    "api-key",      "token",       "password",           "cookie",        "secret",
    "email",        "phone",       "ip-address",         "national-id"};

constexpr std::string_view name_of(Secret kind) {
  return k_secret_names.at(static_cast<size_t>(kind));
}

// Text inside <private> tags is always replaced.
struct RedactionRules {
  bool credentials = true; // Keys, tokens, private keys and passwords.
  bool personal = false;   // Emails, phone numbers, IP addresses and Turkish national IDs.
};

using SecretObserver = std::function<void(Secret kind, std::string_view value)>;

// Takes time linear in the text, and leaves markers as they are. `observer` is told of each value that goes.
void redact_text(std::string& text, RedactionRules rules = {}, const SecretObserver& observer = {});

} // namespace lumen
