#include "base/environment.hpp"
#include "base/system.hpp"
#include "base/wide_windows.hpp"

#include <bcrypt.h>
#include <shellapi.h>
#include <shlobj.h>

namespace lumen {

// The streams are read and written through their handles, which change no bytes. `argv` is in the ANSI code page.
std::vector<std::string> start_process(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) {
    arguments.push_back(from_wide(words[i]));
  }
  LocalFree(static_cast<void*>(words));
  return arguments;
}

Path executable_path() {
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

uint64_t random_bits() {
  uint64_t bits = 0;
  if (BCryptGenRandom(nullptr, reinterpret_cast<PUCHAR>(&bits), sizeof bits, BCRYPT_USE_SYSTEM_PREFERRED_RNG) != 0) {
    fail(ErrorCode::system, "cannot get random bytes for an id");
  }
  return bits;
}

Environment Environment::of_process() {
  Environment environment;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; entry != nullptr && *entry != L'\0'; entry += wcslen(entry) + 1) {
    const std::wstring_view text = entry;
    // cmd.exe keeps each drive's folder under a name that starts with "=".
    if (const size_t equals = text.find(L'='); equals != 0 && equals != std::wstring_view::npos) {
      std::wstring name(text.substr(0, equals));
      CharUpperW(name.data());
      environment.variables.emplace(from_wide(name), from_wide(text.substr(equals + 1)));
    }
  }
  FreeEnvironmentStringsW(block);
  // Some clients pass nothing but PATH, and must still reach the user's store.
  std::wstring profile(MAX_PATH, L'\0');
  if (!environment.get("USERPROFILE") && SHGetFolderPathW(nullptr, CSIDL_PROFILE, nullptr, 0, profile.data()) == S_OK) {
    environment.variables["USERPROFILE"] = from_wide(profile.c_str());
  }
  std::error_code folder_is_gone;
  environment.working_folder = fs::current_path(folder_is_gone);
  return environment;
}

} // namespace lumen
