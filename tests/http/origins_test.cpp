#include "http/origins.hpp"

#include <doctest/doctest.h>

TEST_CASE("plain HTTP is in the clear, except on this machine and in a tailnet") {
  for (const std::string url :
       {"http://100.63.255.255:4318", "http://100.128.0.1", "http://192.0.2.1", "http://100.64.example.com",
        "http://[2001:db8::1]:4318", "http://ts.net.example.com"}) {
    CAPTURE(url);
    CHECK(lumen::http::travels_in_the_clear(url));
  }
  for (const std::string url :
       {"http://100.64.0.1:4318", "http://100.127.255.255", "http://[fd7a:115c:a1e0::1]", "http://desk:4318",
        "http://desk.example.ts.net", "http://127.0.0.1", "https://example.com"}) {
    CAPTURE(url);
    CHECK_FALSE(lumen::http::travels_in_the_clear(url));
  }
}
