// Keys and tokens that have their issuer's prefix.
#include "base/secrets/scanning.hpp"

#include <bit>

namespace lumen::secrets {
namespace {

constexpr ByteSet k_dotted = k_url64.with(".");
constexpr ByteSet k_key_id = k_upper.with("0123456789");
constexpr ByteSet k_path = k_alnum.with("/");

struct Shape {
  std::string_view prefix;
  Secret kind;
  size_t least;                    // The prefix is followed by this many bytes...
  const ByteSet* start = &k_alnum; // ...of these,
  const ByteSet* rest = &k_url64;  // and the key runs on over these.
};

// The first that fits names the kind.
constexpr Shape k_shapes[] = {
    {"sk-ant-", Secret::anthropic_key, 24, &k_url64},
    {"sk-proj-", Secret::openai_key, 24, &k_url64},
    {"sk-svcacct-", Secret::openai_key, 24, &k_url64},
    {"sk-admin-", Secret::openai_key, 40, &k_url64},
    {"sk-", Secret::openai_key, 48},
    {"sk-", Secret::api_key, 32, &k_url64},
    {"ghp_", Secret::github_token, 30},
    {"gho_", Secret::github_token, 30},
    {"ghu_", Secret::github_token, 30},
    {"ghr_", Secret::github_token, 30},
    {"ghs_", Secret::github_token, 30, &k_dotted, &k_dotted},
    {"github_pat_", Secret::github_token, 40, &k_url64},
    {"glpat-", Secret::gitlab_token, 20, &k_url64, &k_dotted},
    {"glrt-", Secret::gitlab_token, 20, &k_url64, &k_dotted},
    {"gldt-", Secret::gitlab_token, 20, &k_url64},
    {"glft-", Secret::gitlab_token, 20, &k_url64},
    {"glsoat-", Secret::gitlab_token, 20, &k_url64},
    {"glptt-", Secret::gitlab_token, 20, &k_url64},
    {"gloas-", Secret::gitlab_token, 20, &k_url64},
    {"glagent-", Secret::gitlab_token, 20, &k_url64},
    {"glcbt-", Secret::gitlab_token, 20, &k_url64},
    {"AKIA", Secret::aws_key, 16, &k_key_id, &k_alnum},
    {"ASIA", Secret::aws_key, 16, &k_key_id, &k_alnum},
    {"ABIA", Secret::aws_key, 16, &k_key_id, &k_alnum},
    {"ACCA", Secret::aws_key, 16, &k_key_id, &k_alnum},
    {"ABSK", Secret::aws_key, 100, &k_base64, &k_base64},
    {"AIza", Secret::google_key, 35, &k_url64},
    {"GOCSPX-", Secret::google_key, 28, &k_url64},
    {"ya29.", Secret::google_key, 30, &k_dotted, &k_dotted},
    {"xoxb-", Secret::slack_token, 16, &k_url64},
    {"xoxp-", Secret::slack_token, 16, &k_url64},
    {"xoxa-", Secret::slack_token, 16, &k_url64},
    {"xoxr-", Secret::slack_token, 16, &k_url64},
    {"xoxs-", Secret::slack_token, 16, &k_url64},
    {"xoxe-", Secret::slack_token, 16, &k_url64},
    {"xapp-", Secret::slack_token, 16, &k_url64},
    {"hooks.slack.com/services/", Secret::slack_token, 40, &k_path, &k_path},
    {"sk_live_", Secret::stripe_key, 10},
    {"sk_test_", Secret::stripe_key, 10},
    {"sk_prod_", Secret::stripe_key, 10},
    {"rk_live_", Secret::stripe_key, 10},
    {"rk_test_", Secret::stripe_key, 10},
    {"rk_prod_", Secret::stripe_key, 10},
    {"whsec_", Secret::stripe_key, 32, &k_base64, &k_base64},
    {"npm_", Secret::npm_token, 36},
    {"pypi-AgE", Secret::pypi_token, 50, &k_url64},
    {"hf_", Secret::hugging_face_token, 34},
    {"api_org_", Secret::hugging_face_token, 34},
    {"tskey-", Secret::tailscale_key, 20, &k_url64},
};

// For each first and each second byte, the shapes that have it: nearly every word is ruled out by two loads.
constexpr auto k_shapes_by_byte = [] {
  std::array<std::array<uint64_t, 256>, 2> masks{};
  for (size_t i = 0; i < std::size(k_shapes); ++i) {
    for (size_t place = 0; place < masks.size(); ++place) {
      masks[place][static_cast<unsigned char>(k_shapes[i].prefix[place])] |= uint64_t{1} << i;
    }
  }
  return masks;
}();

// "sk-circle-fade-with-a-long-name", "xoxb-your-token-goes-here".
bool is_slug(std::string_view body) {
  constexpr size_t longest_word = 15;
  size_t at = 0;
  for (size_t end = 0; at < body.size(); at = end + 1) {
    end = k_digits.skip(body, k_lower.skip(body, at), 2);
    if (end - at > longest_word || (end < body.size() && k_alnum.has(body[end]))) {
      return false;
    }
  }
  return body.find_first_of("-_") != k_none;
}

std::optional<Match> shape_at(std::string_view text, size_t at, const Shape& shape) {
  const size_t body = at + shape.prefix.size();
  if (!text.substr(at).starts_with(shape.prefix) || shape.start->skip(text, body, shape.least) - body < shape.least ||
      is_slug(text.substr(body, k_url64.skip(text, body, 48) - body))) {
    return std::nullopt;
  }
  // Words in capitals start this way too: ASIAPACIFICSOUTHEAST.
  if (shape.prefix == "ASIA" && has_at(text, body, "pacific")) {
    return std::nullopt;
  }
  size_t end = shape.rest->skip(text, body);
  while (text[end - 1] == '.') {
    --end;
  }
  return Match{shape.prefix.ends_with('/') ? body : at, end, shape.kind};
}

std::optional<Match> jwt_at(std::string_view text, size_t at, size_t word_end) {
  constexpr size_t least_part = 19;
  const size_t claims = word_end + 1;
  if (word_end - at < least_part || !text.substr(word_end).starts_with(".ey") ||
      k_url64.skip(text, claims, least_part) - claims < least_part) {
    return std::nullopt;
  }
  const size_t claims_end = k_url64.skip(text, claims);
  return Match{at, byte_at(text, claims_end) == '.' ? k_url64.skip(text, claims_end + 1) : claims_end, Secret::jwt};
}

} // namespace

std::optional<Match> issued_key_at(std::string_view text, size_t at, size_t word_end) {
  const char first = byte_at(text, at);
  const char second = byte_at(text, at + 1);
  if (first == 'e' && second == 'y') {
    return jwt_at(text, at, word_end);
  }
  uint64_t candidates =
      k_shapes_by_byte[0][static_cast<unsigned char>(first)] & k_shapes_by_byte[1][static_cast<unsigned char>(second)];
  for (; candidates != 0; candidates &= candidates - 1) {
    if (const auto match = shape_at(text, at, k_shapes[std::countr_zero(candidates)])) {
      return match;
    }
  }
  return std::nullopt;
}

} // namespace lumen::secrets
