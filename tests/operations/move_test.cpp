#include "memory/writer.hpp"
#include "shop.hpp"

#include <doctest/doctest.h>

using namespace lumen;
using test::contains;

namespace {

std::string save_tabs(test::Shop& shop) {
  return shop.call("remember", {{"content", "Use tabs"}})["id"].get<std::string>();
}

size_t count_in(test::Shop& shop, std::string_view scope) {
  return shop.call("recall", {{"query", "tabs"}, {"scope", scope}}, 1)["hits"].size();
}

} // namespace

TEST_CASE("a memory keeps its id and history through a move and back, and a repeat changes nothing") {
  test::Shop shop;
  const std::string id = save_tabs(shop);
  shop.call("update_memory", {{"id", id}, {"append", "Width 4"}});
  for (const std::string scope : {"global", "project", "global"}) {
    CHECK(shop.call("update_memory", {{"id", id}, {"scope", scope}})["changed"] == Json::array({"scope"}));
    CHECK(shop.call("update_memory", {{"id", id}, {"scope", scope}})["changed"].empty());
    CHECK(count_in(shop, "global") == (scope == "global" ? 1 : 0));
    CHECK(count_in(shop, "project") == (scope == "project" ? 1 : 0));
    CHECK(shop.call("get_memory", {{"id", id}, {"revision", 1}})["memories"][0]["content"] == "Use tabs");
  }
}

TEST_CASE("an edit that is made with a move stays in the history, and access counts go along") {
  test::Shop shop;
  const std::string id = save_tabs(shop);
  shop.with_session([&](Session& session) {
    const Located located = session.locate(id);
    located.collection->store.add_usage(located.memory.row, 7, shop.now);
  });
  shop.call("update_memory", {{"id", id}, {"scope", "global"}, {"content", "Use spaces"}});
  CHECK(shop.show(id)["access_count"] == 7);
  shop.call("update_memory", {{"id", id}, {"scope", "project"}, {"content", "Use either"}});
  CHECK(shop.show(id)["access_count"] == 7);
  CHECK(shop.call("get_memory", {{"id", id}, {"revision", 2}})["memories"][0]["content"] == "Use spaces");
}

TEST_CASE("a move that was cut short between its two commits is finished by a repeat") {
  test::Shop shop;
  const std::string id = save_tabs(shop);
  shop.with_session([&](Session& session) {
    const Memory memory = session.locate(id).memory;
    Writer target(*session.writable(Scope::global), session.stamp());
    target.adopt(memory, {}, {});
    target.commit();
  });
  REQUIRE(count_in(shop, "global") + count_in(shop, "project") == 2);
  shop.call("update_memory", {{"id", id}, {"scope", "global"}});
  CHECK(count_in(shop, "global") == 1);
  CHECK(count_in(shop, "project") == 0);
}

TEST_CASE("a grant counts only while the project's file asks for it") {
  test::Shop shop;
  const std::string id = save_tabs(shop);
  shop.scratch().write("shop/.lumen.json", R"({"allowGlobal": false})");
  const auto move = [&] { shop.call("update_memory", {{"id", id}, {"scope", "global"}}); };
  CHECK(contains(test::error_of(move), "lumen init --allow-global"));
  CHECK(count_in(shop, "project") == 1);
}

TEST_CASE("naming a project does not lend its grant to a caller in another") {
  test::Shop shop;
  shop.caller.folders = {to_utf8(shop.scratch().write("blog/.lumen.json", "{}").parent_path())};
  const auto save = [&] { shop.call("remember", {{"content", "x"}, {"scope", "global"}, {"project", "../shop"}}); };
  CHECK(contains(test::error_of(save), "project blog may not change global memories"));
}
