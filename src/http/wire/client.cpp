#include "http/client.hpp"

#include "base/format.hpp"
#include "base/name_lookup.hpp"
#include "base/text.hpp"
#include "http/origins.hpp"
#include "http/wire/library.hpp"

#include <charconv>

namespace lumen::http {
namespace {

constexpr time_t k_connect_seconds = 5;
constexpr time_t k_answer_seconds = 3600;
constexpr size_t k_largest_answer = size_t{256} << 20U;

struct Address {
  bool is_secure = false;
  std::string host; // An IPv6 address has its brackets.
  int port = 0;
  std::string path; // Under which a proxy offers the server.
};

Address address_of(std::string_view typed) {
  std::string_view rest = trim(typed);
  const size_t scheme_end = rest.find("://");
  const std::string scheme = scheme_end == std::string_view::npos ? "" : to_lower_ascii(rest.substr(0, scheme_end));
  rest.remove_prefix(scheme.empty() ? 0 : scheme.size() + 3);
  const std::string_view authority = rest.substr(0, rest.find('/'));
  std::string_view path = rest.substr(authority.size());
  path.remove_suffix(path.ends_with('/') ? 1 : 0);
  path.remove_suffix(path.ends_with("/mcp") ? 4 : 0);
  Address address{scheme == "https", host_name(authority),
                  scheme.empty()      ? 4318
                  : scheme == "https" ? 443
                                      : 80,
                  std::string(path)};
  const size_t colon = authority.find(':', address.host.size());
  const char* end = authority.data() + authority.size();
  if (colon != std::string_view::npos &&
      std::from_chars(authority.data() + colon + 1, end, address.port) != std::from_chars_result{end, std::errc()}) {
    address.port = 0;
  }
  // The text is not repeated, since it may hold a password.
  if ((!scheme.empty() && scheme != "http" && scheme != "https") || address.host.empty() || address.port < 1 ||
      address.port > 65535 || !is_ascii(rest) || rest.find_first_of("@?# \t\r\n") != std::string_view::npos) {
    fail(ErrorCode::invalid, "a server's address looks like http://desk:4318, with no user, password or query");
  }
  return address;
}

// For a host that is an address, cpp-httplib 0.43 tells Mbed TLS to verify nothing. So this does, for every host.
httplib::SSLVerifierResponse verify_server(httplib::tls::session_t session, const std::string& host) {
  mbedtls_ssl_context& ssl = static_cast<httplib::tls::impl::MbedTlsSession*>(session)->ssl;
  auto* chain = const_cast<mbedtls_x509_crt*>(mbedtls_ssl_get_peer_cert(&ssl));
  mbedtls_x509_crt* trusted = mbedtls_ssl_context_get_config(&ssl)->MBEDTLS_PRIVATE(ca_chain);
  uint32_t faults = 0;
  return chain != nullptr && with_tls_lock(mbedtls_x509_crt_verify, chain, trusted, nullptr, host.c_str(), &faults,
                                           nullptr, nullptr) == 0
             ? httplib::SSLVerifierResponse::CertificateAccepted
             : httplib::SSLVerifierResponse::CertificateRejected;
}

std::unique_ptr<httplib::ClientImpl> connection_to(const Address& address, const std::string& trusted) {
  prepare_name_lookup();
  const std::string host =
      address.host.starts_with('[') ? address.host.substr(1, address.host.size() - 2) : address.host;
  if (!address.is_secure) {
    return std::make_unique<httplib::ClientImpl>(host, address.port);
  }
  auto secure = std::make_unique<httplib::SSLClient>(host, address.port);
  if (!trusted.empty()) {
    secure->load_ca_cert_store(trusted.c_str(), trusted.size());
  }
  secure->set_session_verifier([host](httplib::tls::session_t session) { return verify_server(session, host); });
  return secure;
}

std::string_view cause_of(httplib::Error error) {
  switch (error) {
  case httplib::Error::Connection:
    return "its name is unknown, or nothing listens there";
  case httplib::Error::ConnectionTimeout:
    return "the connection timed out";
  case httplib::Error::SSLConnection:
    return "TLS could not be started; does it serve https?";
  case httplib::Error::SSLLoadingCerts:
  case httplib::Error::SSLServerVerification:
  case httplib::Error::SSLServerHostnameVerification:
    return "its certificate is not trusted for that name; 'lumen connect --ca FILE' trusts a private one";
  default:
    return "the connection broke before it answered";
  }
}

} // namespace

std::string checked_url(std::string_view typed) {
  const Address address = address_of(typed);
  const bool is_usual_port = address.port == (address.is_secure ? 443 : 80);
  return formatted("{}://{}{}{}", address.is_secure ? "https" : "http", address.host,
                   is_usual_port ? "" : formatted(":{}", address.port), address.path);
}

struct Client::Parts {
  std::string path;
  std::unique_ptr<httplib::ClientImpl> connection;
};

Client::Client(const std::string& url, const std::string& trusted) {
  const Address address = address_of(url);
  m_parts = std::make_unique<Parts>(Parts{address.path, connection_to(address, trusted)});
  httplib::ClientImpl& connection = *m_parts->connection;
  connection.set_keep_alive(true);
  connection.set_tcp_nodelay(true);
  connection.set_connection_timeout(k_connect_seconds);
  connection.set_read_timeout(k_answer_seconds);
  connection.set_write_timeout(k_answer_seconds);
  connection.set_payload_max_length(k_largest_answer);
}

Client::~Client() = default;

Response Client::send(std::string_view path, const std::string& token, const std::string& body) {
  httplib::Request request;
  request.method = body.empty() ? "GET" : "POST";
  request.path = m_parts->path + std::string(path);
  request.body = body;
  request.set_header("Content-Type", "application/json");
  if (!token.empty()) {
    request.set_header("Authorization", "Bearer " + token);
  }
  httplib::Result result = m_parts->connection->send(request);
  if (!result) {
    fail(ErrorCode::system, "{}", cause_of(result.error()));
  }
  Response response{.status = result->status, .body = std::move(result->body)};
  for (const auto& [name, value] : result->headers) {
    response.headers.emplace(to_lower_ascii(name), value);
  }
  return response;
}

void Client::abort() {
  m_parts->connection->stop();
}

} // namespace lumen::http
