#include "project/git.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

using namespace lumen;

TEST_CASE("every way to write a remote gives one form, without its password") {
  for (const std::string address :
       {"git@example.com:team/app.git", "Example.com:/Team/App", "ssh://git@example.com:2222/team/app.git",
        "https://example.com/team/app/", "https://me:p@ss@example.com/team/app.git/", "git://example.com/team/app",
        "https://example.com/team/app.git?token=secret"}) {
    CAPTURE(address);
    CHECK(normalise_remote(address, "/") == "example.com/team/app");
  }
  CHECK(normalise_remote("ssh://[::1]:22/app.git", "/") == "[::1]/app");
  CHECK(normalise_remote("git@example.com:team/app.github", "/") == "example.com/team/app.github");
}

TEST_CASE("a local remote is the folder of its checkout") {
  const test::Scratch scratch;
  const std::string app = to_utf8(scratch / "App");
  for (const std::string& address : {app, app + "/", app + "/.git", "file://" + app, std::string("../App")}) {
    CAPTURE(address);
    CHECK(normalise_remote(address, scratch / "clone") == app);
  }
}
