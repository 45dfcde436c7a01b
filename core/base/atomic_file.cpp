#include "core/base/atomic_file.h"

#include "core/base/file_claim.h"

namespace patchscope {

void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path&)>& write) {
  const FileClaim claim(path);
  const Draft draft(claim);
  write(draft.path());
  draft.commit();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const FileClaim claim(path);
  const Draft draft(claim);
  draft.write(bytes);
  draft.commit();
}

void require_writable(const std::filesystem::path& path) {
  const FileClaim claim(path);
  const Draft trial(claim);
}

}  // namespace patchscope
