#include "base/process.hpp"
#include "base/text.hpp"
#include "base/wide_windows.hpp"

#include <array>
#include <future>
#include <vector>

namespace lumen {
namespace {

// As CommandLineToArgvW reads it: backslashes are plain, except before a quote, where each pair stands for one.
std::string quote_argument(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) {
    return word;
  }
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char byte : word) {
    quoted.append(byte == '"' ? backslashes + 1 : 0, '\\') += byte;
    backslashes = byte == '\\' ? backslashes + 1 : 0;
  }
  return quoted.append(backslashes, '\\') + '"';
}

// cmd.exe runs a batch file, and has no way to take these characters as text.
std::string quote_for_batch(const std::string& word) {
  if (word.find_first_of("\"%\r\n") != std::string::npos) {
    fail(ErrorCode::invalid, "a batch file cannot be given {} as plain text", quote(word));
  }
  return '"' + word + '"';
}

Path command_interpreter() {
  std::wstring folder(MAX_PATH, L'\0');
  folder.resize(GetSystemDirectoryW(folder.data(), MAX_PATH));
  return Path(folder) / "cmd.exe";
}

struct CommandLine {
  Path program;
  std::string text;
};

CommandLine through_interpreter(std::string_view line) {
  return {command_interpreter(), formatted(R"(cmd.exe /d /v:off /s /c "{}")", line)};
}

CommandLine command_line_of(std::span<const std::string> command, const Environment& environment) {
  const auto program =
      command[0].find_first_of("/\\") != std::string::npos ? to_path(command[0]) : environment.find_program(command[0]);
  if (!program) {
    fail(ErrorCode::not_found, "cannot run {}: it is not on the PATH", command[0]);
  }
  const std::string ending = to_lower_ascii(to_utf8(program->extension()));
  const bool is_batch = ending == ".cmd" || ending == ".bat";
  std::string text = '"' + to_utf8(Path(*program).make_preferred()) + '"';
  for (const std::string& word : command.subspan(1)) {
    text += ' ' + (is_batch ? quote_for_batch(word) : quote_argument(word));
  }
  return is_batch ? through_interpreter(text) : CommandLine{*program, text};
}

// `streams` become the child's standard input, output and error, and are all that it inherits; with none it shares
// our console. It starts inside `job`, if there is one.
HANDLE spawn(const CommandLine& command, const Environment& environment, std::span<HANDLE> streams, HANDLE job) {
  std::wstring variables;
  for (const auto& [name, value] : environment.variables) {
    variables += to_wide(name + "=" + value) + L'\0';
  }
  variables += L'\0';
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof start;
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
  DWORD flags = CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED;
  if (!streams.empty()) {
    for (HANDLE stream : streams) {
      SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(streams.data()), streams.size_bytes(), nullptr, nullptr);
    start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    start.StartupInfo.hStdInput = streams[0];
    start.StartupInfo.hStdOutput = streams[1];
    start.StartupInfo.hStdError = streams[2];
    flags |= CREATE_NO_WINDOW;
  }
  PROCESS_INFORMATION child{};
  const Path& folder = environment.working_folder;
  const BOOL has_started =
      CreateProcessW(command.program.c_str(), to_wide(command.text).data(), nullptr, nullptr, TRUE, flags,
                     variables.data(), folder.empty() ? nullptr : folder.c_str(), &start.StartupInfo, &child);
  const DWORD cause = GetLastError();
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (has_started == 0) {
    fail_with_code(cause, "run", to_utf8(command.program));
  }
  if (job != nullptr) {
    AssignProcessToJobObject(job, child.hProcess);
  }
  ResumeThread(Handle(child.hThread).get());
  return child.hProcess;
}

std::optional<int> wait_for(const Handle& child, DWORD milliseconds) {
  DWORD status = 0;
  return WaitForSingleObject(child.get(), milliseconds) == WAIT_OBJECT_0 &&
                 GetExitCodeProcess(child.get(), &status) != 0
             ? std::optional(static_cast<int>(status))
             : std::nullopt;
}

struct Pipe {
  Handle read_end;
  Handle write_end;

  Pipe() {
    std::array<HANDLE, 2> ends{};
    if (CreatePipe(&ends[0], &ends[1], nullptr, 0) == 0) {
      fail_with_code(GetLastError(), "create", "a pipe");
    }
    read_end.reset(ends[0]);
    write_end.reset(ends[1]);
  }
};

std::string read_to_end(HANDLE from) {
  std::string text;
  std::array<char, 16384> buffer{};
  for (DWORD size = 0; ReadFile(from, buffer.data(), buffer.size(), &size, nullptr) != 0;) {
    text.append(buffer.data(), size);
  }
  return text;
}

} // namespace

// These pipes cannot be polled, so each has a thread. The job ends whatever still holds one open.
ProcessResult run_process(std::span<const std::string> command, const Environment& environment, std::string_view input,
                          std::chrono::milliseconds limit) {
  Pipe in;
  Pipe out;
  Pipe err;
  const Handle job(CreateJobObjectW(nullptr, nullptr));
  std::array streams{in.read_end.get(), out.write_end.get(), err.write_end.get()};
  const Handle child(spawn(command_line_of(command, environment), environment, streams, job.get()));
  in.read_end.reset();
  out.write_end.reset();
  err.write_end.reset();
  const auto writing = std::async(std::launch::async, [&] {
    write_fully(in.write_end.get(), input);
    in.write_end.reset();
  });
  auto output = std::async(std::launch::async, read_to_end, out.read_end.get());
  auto errors = std::async(std::launch::async, read_to_end, err.read_end.get());
  const std::optional<int> status = wait_for(child, static_cast<DWORD>(std::max<int64_t>(limit.count(), 0)));
  TerminateProcess(child.get(), 1);
  TerminateJobObject(job.get(), 1);
  return {status, output.get(), errors.get()};
}

void start_detached(std::span<const std::string> command, const Environment& environment) {
  const Pipe in;
  const Pipe out;
  const Pipe err;
  std::array streams{in.read_end.get(), out.write_end.get(), err.write_end.get()};
  const Handle child(spawn(command_line_of(command, environment), environment, streams, nullptr));
}

// cmd.exe expands a variable once, and a path holds no quote.
bool run_on_file(const std::string& command_line, const Path& file, const Environment& environment) {
  Environment with_file = environment;
  with_file.variables["LUMEN_FILE"] = to_utf8(file);
  const Handle child(spawn(through_interpreter(command_line + R"( "%LUMEN_FILE%")"), with_file, {}, nullptr));
  return wait_for(child, INFINITE) == 0;
}

} // namespace lumen
