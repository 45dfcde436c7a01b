#include <cerrno>
#include <iostream>

#include "app/command_line.h"
#include "app/signals.h"
#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "core/storage/data_files.h"

#ifdef PATCHSCOPE_WINDOW
#include "ui/window/launch.h"
#endif

namespace patchscope {
namespace {

int open_window([[maybe_unused]] char** argv, [[maybe_unused]] const Invocation& invocation,
                [[maybe_unused]] const std::stop_token& stop) {
#ifdef PATCHSCOPE_WINDOW
  save_before_stopping();
  int argc = 1;
  return launch_window(argc, argv, {invocation.demo, invocation.preset, invocation.paths, stop});
#else
  throw InputError("This build has no window. Run patchscope --help for the subcommands.");
#endif
}

void print(const Report& report, bool as_json) {
  // File names need not be valid UTF-8, which JSON demands.
  std::cout << (as_json ? report.json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'
                        : printable(report.text));
  // A reader such as `head` may leave early.
  if (!std::cout.flush() && errno != EPIPE) throw InputError("Cannot write to standard output.");
}

int run_program(int argc, char** argv) {
  const std::stop_token stop = stop_on_signals();
  Console console(stop);
  try {
    const Invocation invocation = parse_command_line(argc, argv);
    if (invocation.exit_status) return *invocation.exit_status;
    set_thread_count(invocation.threads);
    if (!invocation.command) return open_window(argv, invocation, stop);
    const auto protection =
        invocation.outputs.empty() ? nullptr : protect_inputs(invocation.inputs, {stop});
    const Report report = invocation.command->run(console);
    console.clear();
    print(report, invocation.json);
    return stop.stop_requested() ? signal_exit_status() : report.exit_status;
  } catch (const InputError& error) {
    console.note(std::string("patchscope: ") + error.what());
    return 2;
  } catch (const Cancelled&) {
    console.note("patchscope: stopped.");
    return signal_exit_status();
  } catch (const std::bad_alloc&) {
    console.note("patchscope: there is not enough memory for this job.");
    return 1;
  } catch (const std::exception& error) {
    console.note(std::string("patchscope: ") + error.what());
    return 1;
  }
}

}  // namespace
}  // namespace patchscope

int main(int argc, char** argv) try {
  return patchscope::run_program(argc, argv);
} catch (const std::exception& error) {
  // Setting up the signals can fail before there is a console to say so.
  std::cerr << "patchscope: " << error.what() << '\n';
  return 1;
}
