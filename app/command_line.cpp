#include "app/command_line.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <map>

#include "app/man_page.h"

// This also implements options.h, so that no subcommand includes CLI11.

namespace patchscope {
namespace {

constexpr int kMostThreads = 1024;

struct Enrolled {
  std::string summary;
  std::unique_ptr<Command> command;
  Options::Files files;
};

std::map<std::string, Enrolled>& enrolled_commands() {
  static std::map<std::string, Enrolled> commands;
  return commands;
}

/// CLI11 takes "[a,b]" for a list of two. An argument that ends in a bracket therefore travels
/// through it with this mark after it, as does one that ends in the mark itself.
constexpr char kAsTyped = '\x1F';

/// Last first, as CLI11 takes them.
std::vector<std::string> marked_arguments(int argc, char** argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    std::string& argument = arguments.emplace_back(argv[i]);
    if (argument.ends_with(']') || argument.ends_with(kAsTyped)) argument += kAsTyped;
  }
  return arguments;
}

std::string unmarked(std::string argument) {
  if (argument.ends_with(kAsTyped)) argument.pop_back();
  return argument;
}

/// CLI11 reads "010" as octal, and wraps "-1" round.
template <typename Integer>
std::string in_decimal(const std::string& text) {
  Integer value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error == std::errc() && stop == end) return std::to_string(value);
  throw CLI::ValidationError(
      fmt::format("should be a whole number in its range, not \"{}\"", text));
}

template <typename T>
CLI::Option* bind(CLI::App& app, const std::string& name, T& target, const std::string& help) {
  CLI::Option* option = app.add_option(name, target, help);
  if constexpr (std::is_integral_v<T>) option->transform(in_decimal<T>);
  if constexpr (std::is_same_v<T, std::vector<int>>) option->transform(in_decimal<int>);
  option->transform(unmarked);
  if constexpr (std::is_same_v<T, std::vector<std::string>>)
    option->allow_extra_args(!name.starts_with("-"));
  return option;
}

CLI::Option* bind(CLI::App& app, const std::string& name, bool& target, const std::string& help) {
  return app.add_flag(name, target, help);
}

void add_threads(Options options, Invocation& invocation) {
  options.add("--threads", &invocation.threads, "Threads to use (default: every CPU allowed)")
      .value_name("N")
      .range(1, kMostThreads);
}

void note_files(const Options::Files& files, Invocation& invocation) {
  for (const Options::Target& input : files.inputs) {
    if (const auto* const* path = std::get_if<Options::Path*>(&input)) {
      invocation.inputs.push_back(**path);
    } else {
      std::ranges::copy(*std::get<std::vector<Options::Path>*>(input),
                        std::back_inserter(invocation.inputs));
    }
  }
  for (const Options::Path* output : files.outputs) {
    if (output->empty()) continue;
    std::error_code unreachable;
    const Options::Path place = weakly_canonical(absolute(*output), unreachable);
    if (!unreachable && std::ranges::count(invocation.outputs, place) > 0) {
      throw CLI::ValidationError(output->string() + " is named as two outputs.");
    }
    invocation.outputs.push_back(place);
  }
}

}  // namespace

bool enrol_command(const char* name, const char* summary,
                   std::unique_ptr<Command> (*make)()) noexcept {
  return enrolled_commands().emplace(name, Enrolled{summary, make()}).second;
}

Option& Option::required() {
  option_->required();
  return *this;
}

// CLI::Range would let NaN through.
Option& Option::range(double low, double high) {
  option_->check([low, high](const std::string& text) -> std::string {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= low && value <= high) return {};
    return fmt::format("should be a number from {} to {}, not \"{}\"", low, high, text);
  });
  return *this;
}

Option& Option::choices(const std::vector<std::string>& allowed) {
  option_->check(CLI::IsMember(allowed))->type_name("");
  return *this;
}

Option& Option::value_name(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Option& Option::show_default() {
  option_->capture_default_str();
  return *this;
}

Option& Option::excludes(const Option& other) {
  option_->excludes(other.option_);
  return *this;
}

Option Options::add(const std::string& name, Target target, const std::string& help) {
  Option option(std::visit([&](auto* value) { return bind(app_, name, *value, help); }, target));
  if (std::holds_alternative<Path*>(target) || std::holds_alternative<std::vector<Path>*>(target)) {
    option.value_name("PATH");
    files_.inputs.push_back(target);
  }
  return option;
}

Option Options::add_output(const std::string& name, Path* path, const std::string& help) {
  files_.outputs.push_back(path);
  return Option(bind(app_, name, *path, help)).value_name("PATH");
}

void Options::add_run_file(Path* path) {
  add("run", path, "A run file").value_name("RUN.h5").required();
}

Invocation parse_command_line(int argc, char** argv) {
  Invocation invocation;
  CLI::App app(
      "Learns probabilistic models of image patches. With no subcommand, opens the window.",
      "patchscope");
  app.set_version_flag("--version", "patchscope " PATCHSCOPE_VERSION);
  app.require_subcommand(0, 1);
  Options::Files opened;
  Options window(app, opened);
  window.add("paths", &invocation.paths, "Run files to open, or data to train on");
  window.add("--demo", &invocation.demo, "Train on the bundled photographs");
  window.add("--preset", &invocation.preset, "Settings for the demo or the data")
      .value_name("NAME");
  add_threads(window, invocation);

  for (auto& [name, entry] : enrolled_commands()) {
    CLI::App* subcommand = app.add_subcommand(name, entry.summary);
    Options options(*subcommand, entry.files);
    Command* command = entry.command.get();
    command->declare(options);
    add_threads(options, invocation);
    options.add("--json", &invocation.json, "Print one JSON object on standard output");
    subcommand->callback([&invocation, command, files = &entry.files] {
      invocation.command = command;
      note_files(*files, invocation);
    });
  }

  // For the build, and so hidden from the help.
  const auto print_manual = [&app] {
    std::cout << man_page(app);
    throw CLI::Success();
  };
  app.add_flag_callback("--man-page", print_manual)->group("");

  try {
    app.parse(marked_arguments(argc, argv));
    if (invocation.command && (invocation.demo || !invocation.preset.empty())) {
      throw CLI::ValidationError("Options of a subcommand go after its name.");
    }
    if (invocation.command && !invocation.paths.empty()) {
      throw CLI::ExtrasError({invocation.paths.front().string()});
    }
  } catch (const CLI::ParseError& error) {
    invocation.exit_status = app.exit(error) == 0 ? 0 : 2;
  }
  return invocation;
}

}  // namespace patchscope
