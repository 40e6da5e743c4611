#include "base/format.hpp"
#include "base/stopping.hpp"
#include "cli/command_line.hpp"
#include "cli/sharing/commands.hpp"
#include "http/sharing/server.hpp"

namespace lumen::cli {
namespace {

constexpr int k_usual_port = 4318;
constexpr size_t k_short_token = 16;

http::ListenOptions listen_options(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (arguments.has("tls_cert") != arguments.has("tls_key")) {
    throw UsageError("give both --tls-cert and --tls-key");
  }
  std::string host = arguments.has("host") ? arguments.text("host") : "127.0.0.1";
  std::erase_if(host, [](char byte) { return byte == '[' || byte == ']'; });
  return {host, arguments.integer("port").value_or(k_usual_port), text_of_file(invocation, "tls_cert"),
          text_of_file(invocation, "tls_key")};
}

http::Hosts hosts_of(const Arguments& arguments, const http::Listener& listener) {
  http::Hosts hosts{http::Hosts::Reach::network, {}, http::host_name(listener.url())};
  std::ranges::transform(arguments.list("allow_host"), std::back_inserter(hosts.names), http::host_name);
  return hosts;
}

int serve_http(Invocation& invocation) {
  const http::ListenOptions options = listen_options(invocation);
  const std::string startup_token = given_token(invocation);
  catch_stop_requests();
  http::Listener listener(options);
  http::Tokens tokens(invocation.folders, invocation.environment);
  if (tokens.all().empty() && startup_token.empty()) {
    print(formatted("There was no token, so here is one, named owner. It is not shown again:\n{}",
                    tokens.add("owner", Rights::of_owner())));
  }
  if (!startup_token.empty() && startup_token.size() < k_short_token) {
    print_note("The token is short enough to be guessed. 'lumen token add' makes strong ones.");
  }
  if (options.certificate.empty() && !http::is_loopback(options.host)) {
    print_note("Tokens and memories travel unencrypted unless the network encrypts them, as a tailnet does.");
  }
  http::Gate gate(tokens, startup_token, system_time);
  invocation.service.start_upkeep({.remote = Remote{Rights::of_owner()}});
  print(formatted("Listening on {0}, with MCP at {0}/mcp", listener.url()));
  http::serve_shared_memory(listener, hosts_of(invocation.arguments, listener), gate, invocation.service, print_note);
  return 0;
}

} // namespace

Command serve_http_command() {
  std::vector<Parameter> parameters{
      {"host", Type::text, "The address to listen on; default 127.0.0.1"},
      {.name = "port", .type = Type::integer, .description = "Default 4318; 0 takes a free one", .most = 65535},
      {"allow_host", Type::list, "Also answer to these names, such as a reverse proxy's"},
      {"tls_cert", Type::text, "Serve HTTPS with the certificate chain in this PEM file"},
      {"tls_key", Type::text, "The PEM file with its private key"}};
  std::ranges::copy(token_parameters(), std::back_inserter(parameters));
  return {.name = "serve-http",
          .group = k_sharing_group,
          .summary = "Share this machine's memory over MCP and REST",
          .examples =
              "lumen serve-http --host \"$(tailscale ip -4)\"\nlumen serve-http --allow-host memory.example.com",
          .parameters = std::move(parameters),
          .run = serve_http,
          .prints_results = false};
}

} // namespace lumen::cli
