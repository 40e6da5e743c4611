#include "base/stopping.hpp"

#include <windows.h>

namespace lumen {
namespace {

HANDLE stop_event = nullptr;

BOOL WINAPI on_console_event(DWORD /*event*/) {
  const bool is_first = WaitForSingleObject(stop_event, 0) != WAIT_OBJECT_0;
  request_stop();
  return is_first ? TRUE : FALSE;
}

} // namespace

void catch_stop_requests() {
  stop_event = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

void wait_for_stop_request() {
  WaitForSingleObject(stop_event, INFINITE);
}

void request_stop() {
  SetEvent(stop_event);
}

} // namespace lumen
