#pragma once

#include "http/message.hpp"

namespace lumen::http {

// Which names a server answers to. A web page can point a name of its own at any address, and so call the server as
// its own origin; it cannot do that with an address, a name without a dot, or one that Tailscale resolves.
struct Hosts {
  enum class Reach {
    loopback, // localhost, 127.0.0.1 and [::1].
    network,  // Also any address, any name without a dot, and those under ts.net and local.
  };

  Reach reach = Reach::loopback;
  std::vector<std::string> names; // More, such as a reverse proxy's, as host_name gives them.
  std::string bound;              // The name that the listener was given.
};

// Throws a Refusal unless the Host is one of these, and the Origin, if there is one, is that same host and port or
// one of `names`.
void check_host_and_origin(const Request& request, const Hosts& hosts);

// "example.com" for "https://Example.com.:443/mcp". An IPv6 address keeps its brackets.
std::string host_name(std::string_view url_or_authority);

bool is_loopback(std::string_view host);

// Whether neither TLS nor a tailnet would encrypt what leaves this machine for that server.
bool travels_in_the_clear(const std::string& url);

} // namespace lumen::http
