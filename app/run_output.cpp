#include "app/run_output.h"

#include <fmt/format.h>

#include "core/storage/run_file.h"

namespace patchscope {

void RunOutput::declare(Options& options, const std::string& help) {
  options.add_output("--out", &path_, help).value_name("RUN.h5");
  options.add("--overwrite", &overwrite_, "Replace the file that --out names, if it exists");
}

void RunOutput::reserve() {
  writer_ = std::make_shared<RunWriter>(path_, overwrite_ ? Existing::overwrite : Existing::refuse);
  try {
    writer_->reserve(command_);
  } catch (const FileExists& error) {
    throw InputError(
        fmt::format("{} Choose another name, or add --overwrite to replace it.", error.what()));
  }
}

Run RunOutput::load(const std::filesystem::path& source, RunPart part) {
  if (path_.empty()) path_ = source;
  std::error_code missing;
  if (path_ == source || equivalent(path_, source, missing)) {
    writer_ = std::make_shared<RunWriter>(path_);
    return writer_->load_to_change(part, command_);
  }
  // The run comes first, so that its data are protected.
  Run run = load_run(source);
  reserve();
  return run;
}

}  // namespace patchscope
