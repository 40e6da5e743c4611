#include "http/origins.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <charconv>

namespace lumen::http {
namespace {

std::string_view authority_of(std::string_view url) {
  const size_t scheme_end = url.find("://");
  url.remove_prefix(scheme_end == std::string_view::npos ? 0 : scheme_end + 3);
  return url.substr(0, url.find('/'));
}

bool is_address(std::string_view name) {
  return name.starts_with('[') || name.find_first_not_of("0123456789.") == std::string_view::npos;
}

bool is_named(const Hosts& hosts, std::string_view name) {
  return std::ranges::find(hosts.names, name) != hosts.names.end();
}

bool answers_to(const Hosts& hosts, std::string_view name) {
  if (is_loopback(name) || is_named(hosts, name) || (!name.empty() && name == hosts.bound)) {
    return true;
  }
  return hosts.reach == Hosts::Reach::network && !name.empty() &&
         (is_address(name) || !name.contains('.') || name.ends_with(".ts.net") || name.ends_with(".local"));
}

// Tailscale's addresses are in 100.64.0.0/10 and fd7a:115c:a1e0::/48.
bool is_tailnet_address(std::string_view host) {
  int second_octet = 0;
  if (host.starts_with("100.") && host.find_first_not_of("0123456789.") == std::string_view::npos) {
    std::from_chars(host.data() + 4, host.data() + host.size(), second_octet);
  }
  return (second_octet >= 64 && second_octet < 128) || host.starts_with("[fd7a:115c:a1e0");
}

} // namespace

std::string host_name(std::string_view url_or_authority) {
  std::string_view name = authority_of(trim(url_or_authority));
  name = name.starts_with('[') ? name.substr(0, name.find(']') + 1) : name.substr(0, name.find(':'));
  name.remove_suffix(name.ends_with('.') ? 1 : 0);
  return to_lower_ascii(name);
}

bool is_loopback(std::string_view host) {
  return host == "localhost" || host == "127.0.0.1" || host == "[::1]" || host == "::1";
}

// A tailnet's short names have no dot.
bool travels_in_the_clear(const std::string& url) {
  const std::string host = host_name(url);
  return url.starts_with("http:") && !is_loopback(host) && !host.ends_with(".ts.net") && !is_tailnet_address(host) &&
         host.find_first_of(".:") != std::string::npos;
}

void check_host_and_origin(const Request& request, const Hosts& hosts) {
  const std::string_view host = request.header("host");
  if (host.contains('/') || !answers_to(hosts, host_name(host))) {
    throw Refusal(403,
                  formatted("this server does not answer to the name {}{}", quote(host),
                            hosts.reach == Hosts::Reach::network ? "; start it with --allow-host to add one" : ""));
  }
  const std::string_view origin = request.header("origin");
  const bool is_own = origin.contains("://") && (to_lower_ascii(authority_of(origin)) == to_lower_ascii(host) ||
                                                 is_named(hosts, host_name(origin)));
  if (request.headers.contains("origin") && !is_own) {
    throw Refusal(403, formatted("pages from {} may not call this server", quote(origin)));
  }
}

} // namespace lumen::http
