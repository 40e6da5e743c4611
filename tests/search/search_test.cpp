#include "base/ids.hpp"
#include "base/text.hpp"
#include "search/excerpt.hpp"
#include "search/search.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

using namespace lumen;
using namespace lumen::test;

namespace {

constexpr Time k_now{std::chrono::days(20000)};

struct Indexed {
  // A memory that has a row replaces the stored one.
  void add(std::vector<Memory> memories) {
    WriteTransaction transaction(store.database());
    Head head = index.head();
    for (Memory& memory : memories) {
      const auto before = memory.row != 0 ? std::optional(store.at(memory.row)) : std::nullopt;
      memory.id = before ? before->id : random_id("m_");
      memory.revision = before ? before->revision + 1 : 1;
      store.put(memory);
      store.add_revision({memory}, ++head.seq);
      index.update(before ? &*before : nullptr, memory, {});
    }
    index.flush(head.seq);
    store.set_head(head);
    transaction.commit();
  }

  SearchResult find(std::string_view text, Filter filter = {}) {
    return search(std::array{&index}, {.text = text, .filter = std::move(filter), .now = k_now});
  }

  Scratch scratch;
  Store store{scratch / "memories.db"};
  Index index{store};
};

} // namespace

TEST_CASE_FIXTURE(Indexed, "title and tags weigh more than the body") {
  add({{.title = "cache", .content = "one two"},
       {.title = "one", .content = "two", .tags = {"cache"}},
       {.title = "one", .content = "two cache"}});
  const std::vector<Hit> hits = find("cache").hits;
  REQUIRE(hits.size() == 3);
  CHECK(hits[2].memory.row == 3);
  CHECK(hits[2].words > 0); // Although every row has the word.
}

TEST_CASE_FIXTURE(Indexed, "importance and recency break a tie and never beat relevance") {
  add({{.title = "a", .content = "retry budget", .importance = 1},
       {.title = "b", .content = "retry later", .importance = 5, .updated_at = k_now},
       {.title = "c", .content = "retry later", .importance = 5},
       {.title = "d", .content = "retry later"}});
  std::string order;
  for (const Hit& hit : find("retry budget").hits) {
    order += hit.memory.title;
  }
  CHECK(order == "abcd");
}

TEST_CASE_FIXTURE(Indexed, "filters and retirement apply before the cut") {
  add({{.title = "x", .content = "deploy with many other words around it", .tags = {"Rare"}}});
  add(std::vector<Memory>(1100, {.title = "deploy", .content = "deploy", .expires_at = k_now}));
  const SearchResult result = find("deploy");
  CHECK(result.hits.size() == 1);
  CHECK(result.expired);
  add(std::vector<Memory>(200, {.title = "deploy", .content = "deploy"}));
  CHECK(find("deploy", {.tags = {"rare"}}).hits.at(0).memory.row == 1);
}

TEST_CASE_FIXTURE(Indexed, "a process that keeps postings finds what a new one does, whatever was saved or edited") {
  std::mt19937 random(9);
  const std::string words[] = {"alpha", "alpha", "alpha", "beta", "gamma", "delta"};
  const auto invent = [&](Row row) {
    return Memory{.row = row, .title = words[random() % 6], .content = words[random() % 6] + " " + words[random() % 6]};
  };
  Row rows = 0;
  for (int step = 0; step < 40; ++step) {
    std::vector<Memory> saved(step % 10 == 3 ? 90 : 1 + random() % 2);
    std::ranges::generate(saved, [&] { return invent(0); });
    rows += static_cast<Row>(saved.size());
    add(saved);
    if (random() % 6 == 0) {
      add({invent(static_cast<Row>(1 + random() % rows))});
    }
    const std::string& word = words[random() % 6];
    Store reopened(scratch / "memories.db");
    Index fresh(reopened);
    const Query expected = search(std::array{&fresh}, {.text = word, .now = k_now}).query;
    const Query kept = find(word).query;
    REQUIRE(kept.terms.size() == expected.terms.size());
    for (size_t term = 0; term < kept.terms.size(); ++term) {
      CHECK(std::ranges::equal(*kept.terms[term].postings[0], *expected.terms[term].postings[0],
                               [](Posting a, Posting b) { return a.row == b.row && a.frequency == b.frequency; }));
    }
  }
}

TEST_CASE("memories score the same in one store as spread over two") {
  std::mt19937 random(4);
  const std::string words[] = {"alpha", "beta", "gamma", "delta", "queue", "cache"};
  Indexed whole;
  std::array<Indexed, 2> halves;
  for (int i = 0; i < 30; ++i) {
    Memory memory{.title = "t"};
    for (auto count = 1 + random() % 8; count > 0; --count) {
      memory.content += words[random() % 6] + " ";
    }
    whole.add({memory});
    halves.at(random() % 4 / 3).add({memory});
  }
  const std::vector<Hit> one = whole.find("beta queue").hits;
  const std::vector<Hit> two =
      search(std::array{&halves[0].index, &halves[1].index}, {.text = "beta queue", .now = k_now}).hits;
  REQUIRE(one.size() == 10);
  REQUIRE(two.size() == 10);
  for (size_t i = 0; i < one.size(); ++i) {
    CHECK(one[i].score() == doctest::Approx(two[i].score()));
  }
}

TEST_CASE_FIXTURE(Indexed,
                  "stop words count only when nothing else is left, and a long query keeps its telling words") {
  add({{.title = "a", .content = "to be or not to be"}, {.title = "b", .content = "the yak"}});
  CHECK(find("not to be").hits.at(0).memory.title == "a");
  CHECK(find("not the yak").hits.size() == 1);
  std::string query;
  for (int i = 0; i < 100; ++i) {
    query += "filler" + std::to_string(i * 7919) + " ";
  }
  CHECK(find(query + "yak").hits.at(0).memory.title == "b");
}

TEST_CASE_FIXTURE(Indexed, "an excerpt is valid, short, marked where it is cut, and holds the match") {
  add({{.title = "t", .content = "needle"}});
  const Query query = find("needles").query;
  std::mt19937 random(5);
  const std::string pieces[] = {"hay ", "ñ", "語", ". ", "\n", "x"};
  const auto hay = [&] {
    std::string text;
    for (auto count = random() % 300; count > 0; --count) {
      text += pieces[random() % 6];
    }
    return text;
  };
  for (int round = 0; round < 100; ++round) {
    const std::string content = "<" + hay() + " Needle " + hay() + ">";
    const std::string shown = excerpt(content, query, std::nullopt, 100);
    CAPTURE(shown);
    CHECK((is_valid_utf8(shown) && shown.size() <= 103 && contains(shown, "Needle") && !contains(shown, "\n")));
    CHECK((shown.starts_with('<') || shown.starts_with("…")));
    CHECK((shown.ends_with('>') || shown.ends_with("…")));
  }
}

TEST_CASE("passages cover a text without a gap, and stop when told to") {
  std::string content;
  for (int i = 0; i < 45; ++i) {
    content += "Sentence " + std::to_string(i) + " says little. ";
  }
  const PassageVectors all = encode_passages("Title", content, encoder::Threads::one, [](size_t) { return true; });
  REQUIRE(all.passages.size() == 2);
  CHECK(all.is_complete);
  CHECK(content[all.passages[0].range.end - 1] == '.');
  CHECK(all.passages[1].range.begin == all.passages[0].range.end + 1);
  CHECK(all.passages[1].range.end == trim(content).size());
  CHECK(!encode_passages("Title", content, encoder::Threads::one, [](size_t) { return false; }).is_complete);
}
