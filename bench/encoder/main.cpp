// Times the encoder. Piece counts include the two markers.
//
//   ./dev build && ./dev exec cmake --build build/release --target encoder_bench
//   build/release/bench/encoder/encoder_bench [MICROSECONDS_BETWEEN_CALLS]

#include "encoder/kernels.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <string>
#include <thread>

using namespace lumen::encoder;

namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view k_sentence =
    "Why does the nightly export time out when the orders table is being vacuumed? ";

template <typename Call>
void report(const std::string& what, size_t rounds, std::chrono::microseconds gap, const Call& call) {
  std::vector<double> times;
  for (size_t round = 0; round < rounds; ++round) {
    std::this_thread::sleep_for(gap);
    const auto start = Clock::now();
    call();
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  std::printf("%-36s %8.3f %8.3f\n", what.c_str(), times[rounds / 2], times[rounds * 95 / 100]);
}

void measure(std::chrono::microseconds gap) {
  std::string text;
  while (text.size() < 100'000) {
    text += k_sentence;
  }
  std::printf("%-36s %8s %8s\n", "milliseconds", "median", "95%");
  report("first call, 12 pieces, two threads", 1, gap, [&] { encode(word_pieces(text, 10), Threads::two); });
  for (const size_t count : {12, 70, 128, 256}) {
    for (const Threads threads : {Threads::one, Threads::two}) {
      report(std::to_string(count) + " pieces, " + (threads == Threads::one ? "one thread" : "two threads"),
             4000 / count, gap, [&] { encode(word_pieces(text, count - 2), threads); });
    }
  }
  for (const Kernels& kernels : supported_kernels()) {
    report(std::string("12 pieces, one thread, ") + kernels.name, 50, gap,
           [&] { encode(word_pieces(text, 10), Threads::one, kernels); });
  }
  report("word pieces of 100 kB", 20, gap, [&] { word_pieces(text); });

  std::mt19937_64 random(1);
  std::vector<SignBits> rows(100'000);
  for (SignBits& row : rows) {
    std::ranges::generate(row, std::ref(random));
  }
  std::vector<uint16_t> distances(rows.size());
  report("100,000 Hamming distances", 100, gap, [&] { hamming_distances(rows.front(), rows, distances); });
}

} // namespace

int main(int argc, char** argv) {
  try {
    measure(std::chrono::microseconds(argc > 1 ? std::stoi(argv[1]) : 0));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "encoder_bench: %s\n", error.what());
    return 1;
  }
}
