#pragma once

#include <functional>
#include <string>

namespace lumen::test {

struct Trial {
  std::function<void()> prepare;                       // On a sound disk.
  std::function<void()> act;                           // On a disk that fails.
  std::function<void(const std::string& error)> check; // On a sound disk again. No error means that `act` returned.
};

// Repeats the trial with SQLite's first write failing, then its second, and so on until `act` makes no more: with one
// I/O error, with lasting ones, and with a full disk. Each error must name the file and the cause. Only databases that
// are opened inside the trial are affected.
//
// It tries one write in `stride`, or each of them where LUMEN_EVERY_WRITE is set, as by `./dev faults`.
void fail_each_write(int stride, const Trial& trial);

} // namespace lumen::test
