#pragma once

// cpp-httplib with Mbed TLS. Only the files of this folder include it, so it is compiled once.

#include <mutex>

// cpp-httplib needs Windows 10, and some builds of MinGW aim lower.
#if defined(_WIN32_WINNT) && _WIN32_WINNT < 0x0A00
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00
#endif

#include <mbedtls/ssl.h>

// Mbed TLS is usually built without locks, yet its sessions share a key store and a random generator. So one thread at
// a time is inside it, and leaves while it waits for the network.
namespace lumen::http {

inline std::mutex& tls_mutex() {
  static std::mutex mutex;
  return mutex;
}

template <typename Function, typename... Values>
auto with_tls_lock(Function function, Values... values) {
  const std::lock_guard lock(tls_mutex());
  return function(values...);
}

template <auto Transfer, typename Byte>
int without_tls_lock(void* socket, Byte* bytes, size_t size) {
  tls_mutex().unlock();
  const int result = Transfer(socket, bytes, size);
  tls_mutex().lock();
  return result;
}

inline int read_tls(mbedtls_ssl_context* ssl, unsigned char* bytes, size_t size) {
  return with_tls_lock(mbedtls_ssl_read, ssl, bytes, size);
}

// To see whether the peer has gone, cpp-httplib 0.43 reads a byte and drops it, which spoils an answer that came
// quickly. That call alone gives its size as an int. This one looks, and takes nothing.
inline int read_tls(mbedtls_ssl_context* ssl, unsigned char* bytes, int /*size*/) {
  const int result = read_tls(ssl, bytes, size_t{0});
  return result == 0 && mbedtls_ssl_get_bytes_avail(ssl) > 0 ? 1 : result;
}

} // namespace lumen::http

#define mbedtls_ssl_setup(...) lumen::http::with_tls_lock(mbedtls_ssl_setup, __VA_ARGS__)
#define mbedtls_ssl_handshake(...) lumen::http::with_tls_lock(mbedtls_ssl_handshake, __VA_ARGS__)
#define mbedtls_ssl_read(...) lumen::http::read_tls(__VA_ARGS__)
#define mbedtls_ssl_write(...) lumen::http::with_tls_lock(mbedtls_ssl_write, __VA_ARGS__)
#define mbedtls_ssl_close_notify(...) lumen::http::with_tls_lock(mbedtls_ssl_close_notify, __VA_ARGS__)
#define mbedtls_ssl_free(...) lumen::http::with_tls_lock(mbedtls_ssl_free, __VA_ARGS__)
#define mbedtls_ssl_set_bio(ssl, socket, send, receive, receive_timed)                                                 \
  mbedtls_ssl_set_bio(ssl, socket, lumen::http::without_tls_lock<send>, lumen::http::without_tls_lock<receive>,        \
                      receive_timed)

#define CPPHTTPLIB_MBEDTLS_SUPPORT
#define CPPHTTPLIB_EXPECT_100_THRESHOLD 0
#define CPPHTTPLIB_LISTEN_BACKLOG 512
#define CPPHTTPLIB_HEADER_MAX_LENGTH 8192
#define CPPHTTPLIB_HEADER_MAX_COUNT 64

// A query of 64 KiB must fit, percent-encoded.
#define CPPHTTPLIB_REQUEST_URI_MAX_LENGTH (200 * 1024)
#define CPPHTTPLIB_MAX_LINE_LENGTH (256 * 1024)

#include <httplib.h>
