#include "ui/state/file_watch.h"

#include "core/storage/run_file.h"

namespace patchscope {
namespace {

constexpr int kWatchMs = 1000;

struct Sighting {
  std::filesystem::file_time_type written;
  std::optional<Run> run;
};

Sighting read_if_changed(const std::filesystem::path& file, std::filesystem::file_time_type known) {
  Sighting sighting{std::filesystem::last_write_time(file)};
  if (sighting.written != known) sighting.run = load_run(file);
  return sighting;
}

}  // namespace

FileWatch::FileWatch(Document& document, std::filesystem::file_time_type written)
    : QObject(&document), document_(document), written_(written) {
  connect(&ticks_, &QTimer::timeout, this, &FileWatch::look);
  ticks_.start(kWatchMs);
  // The file is read again after a save, which may have merged another program's work.
  connect(&document, &Document::saved, &reading_, &Job::cancel);
}

// A file that is missing or half copied fails the job quietly, and is tried again.
void FileWatch::look() {
  if (!document_.mirrors_file()) return;
  reading_.keep_up([file = document_.file(),
                    known = written_](const Progress&) { return read_if_changed(file, known); },
                   [this](Sighting sighting) {
                     if (!sighting.run || sighting.written == written_ || !document_.mirrors_file())
                       return;
                     written_ = sighting.written;
                     document_.follow(std::move(*sighting.run));
                   });
}

}  // namespace patchscope

#include "moc_file_watch.cpp"
