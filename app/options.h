#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace patchscope {

/// Refines an option just declared.
class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option& required();
  Option& range(double low, double high);
  Option& choices(const std::vector<std::string>& allowed);
  /// Names the value in the help: "RUN.h5".
  Option& value_name(const std::string& name);
  /// Shows the variable's present value in the help.
  Option& show_default();
  Option& excludes(const Option& other);

 private:
  CLI::Option* option_;
};

/// CLI11 behind plain functions, since its templates cost every file that uses them ten seconds.
class Options {
 public:
  using Path = std::filesystem::path;
  using Target = std::variant<bool*, int*, std::int64_t*, std::uint64_t*, double*, std::string*,
                              Path*, std::vector<std::string>*, std::vector<Path>*,
                              std::vector<double>*, std::vector<int>*>;

  /// The variables of a subcommand that hold paths.
  struct Files {
    std::vector<Target> inputs;
    std::vector<const Path*> outputs;
  };

  Options(CLI::App& app, Files& files) : app_(app), files_(files) {}

  /// "--count" is an option and "run" a positional argument. A bool is a flag. A list of paths or
  /// numbers takes several values at once, and a list of strings one each time it is named.
  /// A path is an input, and no output may replace a file that it leads to.
  Option add(const std::string& name, Target target, const std::string& help);
  Option add_output(const std::string& name, Path* path, const std::string& help);
  /// The required first argument of most subcommands.
  void add_run_file(Path* path);

 private:
  CLI::App& app_;
  Files& files_;
};

}  // namespace patchscope
